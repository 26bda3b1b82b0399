"""Seeded policies: long ones shaped like a handbook, and short tangled ones.

Each topic of a handbook has ten rules: tiers, an exception and an exception to it, and amounts
that follow. All topics read the same few inputs, so the policy is one connected whole.
"""

import json
import random
from pathlib import Path

from guardrail.files import write_atomically

RULES_PER_TOPIC = 10
SHARED = """format: 1
name: generated
variables:
  grade: {type: enum, description: The employee's grade, values: [junior, senior, lead]}
  service: {type: int, unit: months, min: 0, description: Months of service}
  suspended: {type: bool, assume: false, description: The employee is suspended}
"""


def generated_policy(rules: int, seed: int = 0) -> str:
    """The text of a policy.yaml. Topic N has cost_N, urgent_N, allowed_N, paid_N and review_N."""
    chance = random.Random(seed)
    variables, lines = [], []
    for n in range(rules // RULES_PER_TOPIC):
        months, cap = chance.randrange(3, 36), chance.randrange(2, 40) * 50
        variables += [
            f"  cost_{n}: {{type: real, min: 0, description: The cost of benefit {n}}}",
            f"  urgent_{n}: {{type: bool, description: The need for benefit {n} is urgent}}",
            f"  allowed_{n}: {{type: bool, role: outcome, otherwise: false,"
            f" description: Benefit {n} is allowed}}",
            f"  paid_{n}: {{type: real, role: outcome, otherwise: 0,"
            f" description: The amount paid for benefit {n}}}",
            f"  review_{n}: {{type: bool, role: outcome, otherwise: false,"
            f" description: A manager must review benefit {n}}}",
        ]
        topic = [
            ("junior", f"grade == junior and service >= {months + 12}", f"allowed_{n}", ""),
            ("senior", f"grade == senior and service >= {months}", f"allowed_{n}", ""),
            ("lead", "grade == lead", f"allowed_{n}", ""),
            ("barred", "suspended", f"not allowed_{n}", f"junior_{n}, senior_{n}, lead_{n}"),
            ("mercy", f"suspended and urgent_{n}", f"allowed_{n}", f"barred_{n}"),
            ("full", f"allowed_{n} and cost_{n} <= {cap}", f"paid_{n} == cost_{n}", ""),
            ("capped", f"allowed_{n} and cost_{n} > {cap}", f"paid_{n} == {cap}", ""),
            ("rushed", f"allowed_{n} and urgent_{n}", f"review_{n}", ""),
            ("large", f"paid_{n} > {cap // 2}", f"review_{n}", ""),
            (
                "exempt",
                f"grade == lead and cost_{n} < {cap}",
                f"not review_{n}",
                f"rushed_{n}, large_{n}",
            ),
        ]
        lines += [
            f"  - {{id: {id}_{n}, if: {condition}, then: {then}, overrides: [{overrides}]}}"
            for id, condition, then, overrides in topic
        ]
    return SHARED + "\n".join([*variables, "rules:", *lines, ""])


def write_generated(folder: Path, rules: int, seed: int = 0) -> Path:
    write_atomically(folder / "policy.yaml", generated_policy(rules, seed))
    return folder


INPUTS = {
    "a": {"type": "bool"},
    "b": {"type": "bool", "assume": False},
    "tier": {"type": "enum", "values": ["low", "mid", "high"]},
    "n": {"type": "int", "min": 0},
    "m": {"type": "int", "min": 1, "max": 4},
    "cost": {"type": "real", "min": 0},
    "day": {"type": "date"},
    "at": {"type": "datetime"},
}
OUTCOMES = {
    "ok": {"type": "bool"},
    "level": {"type": "enum", "values": ["high", "mid", "low"]},
    "size": {"type": "int", "min": 0, "max": 5},
    "extra": {"type": "bool"},
    "fee": {"type": "real"},
    "due": {"type": "date"},
    "far": {"type": "bool"},
}
VALUES = {
    "bool": ["false", "true"],
    "enum": ["low", "mid", "high"],
    "int": ["0", "1", "2", "3", "4", "6"],
    "real": ["0", "0.5", "2", "2.25", "3", "7"],
    "date": ["2026-02-27", "2026-02-28", "2026-03-01", "2026-03-03"],
    "datetime": ["2026-03-01T09:00:00", "2026-03-01T09:00:01", "2026-03-01T11:30:00"],
}
TERMS = {
    "bool": ["a", "not b", "(n > 2)", "(if a then b else ok)"],
    "enum": ["tier", "(if a then tier else tier)"],
    "int": ["n", "m + 1", "n - m", "2 * m", "min(n, 3)", "-m", "(day - 2026-02-28)", "size"],
    "real": ["cost", "cost * 0.9", "n / 2", "6 / m", "max(cost, m, 2)", "3 - cost - n",
             "(if b then cost else 1.5)", "(at - 2026-03-01T08:00:00)", "size + 0.5"],
    "date": ["day", "day + 2", "day - m"],
    "datetime": ["2026-03-01T09:00:00 + 0.0001", "2026-03-01T09:00:00 + m"],
}  # fmt: skip


class Tangle:
    """Every type and operator, with overrides, gaps, circles and rules that contradict others."""

    def __init__(self, chance):
        self.chance, self.variables = chance, INPUTS | OUTCOMES
        self.outcomes = [name for name in OUTCOMES if chance.random() < 0.6] or ["ok"]

    def policy(self):
        chance, variables, rules = self.chance, dict(INPUTS), []
        for name, shape in OUTCOMES.items():
            default = {"otherwise": VALUES[shape["type"]][0]} if chance.random() < 0.7 else {}
            variables[name] = shape | {"role": "outcome"} | default
        for index, name in enumerate(self.outcomes):
            earlier = []
            for _ in range(chance.randint(1, 3)):
                read = self.outcomes if chance.random() < 0.1 else self.outcomes[:index]
                rule = {"id": f"r{len(rules)}", "if": self.formula([*INPUTS, *read])}
                beaten = [id for id in earlier if chance.random() < 0.8]
                rules.append(rule | {"then": self.conclusion(name), "overrides": beaten})
                earlier.append(rule["id"])
        if chance.random() < 0.3:  # often a contradiction, and on whatever subject
            one, other = (chance.choice(list(self.variables)) for _ in range(2))
            then = chance.choice(["{}", "({}) and ({})", "if a then {} else {}"])
            then = then.format(self.conclusion(one), self.conclusion(other))
            rules.append({"id": "stray", "if": self.formula(list(INPUTS)), "then": then})
        return json.dumps({"format": 1, "name": "tangle", "variables": variables, "rules": rules})

    def premises(self):
        chance = self.chance
        share = chance.choice([0.3, 0.8, 1, 1])
        known = [name for name in INPUTS if chance.random() < share]
        return [
            self.atom(name) if chance.random() < 0.05 else f"{name} == {self.value(name, 0.02)}"
            for name in known
        ]

    def claim(self):
        if self.chance.random() < 0.8:
            return self.atom(self.chance.choice(self.outcomes))
        return self.formula(list(self.variables))

    def bound(self):
        name = self.chance.choice(["n", "cost", "day", "size", "fee"])
        return f"{name} {self.chance.choice(['<', '<=', '>', '>='])} {self.value(name)}"

    def formula(self, names, depth=2):
        chance = self.chance
        if not depth or chance.random() < 0.5:
            return self.atom(chance.choice(names))
        form = chance.choice(
            ["({}) and ({})"] * 4
            + ["({}) or ({})", "not (({}) or ({}))", "({}) implies ({})", "({}) != ({})"]
        )
        return form.format(self.formula(names, depth - 1), self.formula(names, depth - 1))

    def conclusion(self, name):
        if self.chance.random() < 0.15:
            return self.atom(name)
        value = self.term(name)
        return {"true": name, "false": f"not {name}"}.get(value, f"{name} == ({value})")

    def atom(self, name):
        chance, kind = self.chance, self.variables[name]["type"]
        if kind == "bool" and chance.random() < 0.9:
            return chance.choice([name, f"not {name}"])
        if chance.random() < 0.1:
            return f"{name} in [{self.value(name)}, {self.value(name)}]"
        ops = ["==", "!="] + ["<", "<=", ">", ">="] * (kind not in ("bool", "enum"))
        term = self.term(chance.choice(["n", "cost"]) if kind in ("int", "real") else name)
        if kind in ("int", "real") and chance.random() < 0.1:
            name = chance.choice(["1 - 2 * {}", "{0} - {0}", "{} / 3 + m"]).format(name)
        left, right = (name, f"({term})")[:: chance.choice([1, 1, -1])]
        return f"{left} {chance.choice(ops)} {right}"

    def term(self, name):
        if self.chance.random() < 0.75:
            return self.value(name)
        return self.chance.choice(TERMS[self.variables[name]["type"]])

    def value(self, name, out_of_range=0.2):
        values = VALUES[self.variables[name]["type"]]
        narrow = name == "m" and self.chance.random() > out_of_range
        return self.chance.choice(values[1:5] if narrow else values)
