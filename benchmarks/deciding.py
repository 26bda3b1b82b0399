"""Deciding a claim, evidence included, against a fresh Z3 solver for each query.

    python -m benchmarks.deciding [COMMIT]

The baseline builds its terms once, and makes each query on a new solver that holds the whole
policy. It is timed twice: to the bare verdict, and on to a minimal set of rules for a proof.
With a commit, loading 10,000 rules and checking one claim is also timed against that version.
All times are CPU time.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import z3

from benchmarks.generated import RULES_PER_TOPIC, write_generated
from guardrail import Guard
from guardrail.logic.smtlib import script
from guardrail.logic.tree import all_of, equals
from guardrail.policy.facts import read_facts
from guardrail.policy.loading import load_policy
from guardrail.policy.theory import Theory

ROOT = Path(__file__).parents[1]
FIRST_CHECK = """
import sys, time
from guardrail import Guard
start = time.process_time()
facts = {"grade": "senior", "service": 20, "cost_7": 400, "urgent_7": False}
Guard(sys.argv[1], draft=True).check(claim="paid_7 == cost_7", facts=facts).model_dump_json()
print(time.process_time() - start)
"""


def question(chance, topics, about=1):
    facts = {"grade": chance.choice(["junior", "senior", "lead"]), "suspended": False}
    if chance.random() < 0.8:
        facts["service"] = chance.randrange(60)
    for n in chance.sample(range(topics), about):
        facts |= {f"cost_{n}": chance.randrange(2500), f"urgent_{n}": chance.random() < 0.3}
    return facts, chance.choice([f"allowed_{n}", f"not review_{n}", f"paid_{n} == cost_{n}"])


class FreshSolvers:
    def __init__(self, policy):
        self.policy, self.theory = policy, Theory(policy)
        rules = [(c.id, c.formula) for c in self.theory.constraints]
        self.rules = list(z3.parse_smt2_string(script(self.theory.types, rules)))
        self.switches = [z3.Bool(str(index)) for index in range(len(self.rules))]
        self.guarded = [*map(z3.Implies, self.switches, self.rules)]

    def term(self, formula):
        # Naming `grade` first gives its values the codes that they have in the rules.
        grade = self.theory.types["grade"].domain("grade")
        return z3.parse_smt2_string(script(self.theory.types, [("", grade), ("", formula)]))[-1]

    def possible(self, *terms):
        solver = z3.Solver()
        solver.add(*self.rules, *terms)
        return solver.check() == z3.sat

    def timed(self, facts, claim):
        values = read_facts(facts, self.policy.variables)
        given = self.term(all_of(equals(name, value) for name, value in values.items()))
        claim = self.term(self.policy.variables.formula(claim))
        start = time.process_time()
        if not self.possible(given):
            verdict = "IMPOSSIBLE"
        elif not self.possible(given, z3.Not(claim)):
            verdict = "VALID"
        else:
            verdict = "SATISFIABLE" if self.possible(given, claim) else "INVALID"
        bare = time.process_time() - start
        if verdict != "SATISFIABLE":
            self.minimal_rules(given, z3.Not(claim) if verdict == "VALID" else claim)
        return verdict, bare, time.process_time() - start

    def core(self, indexes, terms):
        solver = z3.Solver()
        solver.add(*terms, *(self.guarded[index] for index in indexes))
        if solver.check(*(self.switches[index] for index in indexes)) == z3.sat:
            return None
        return [int(str(switch)) for switch in solver.unsat_core()]

    def minimal_rules(self, *terms):
        needed = self.core(range(len(self.rules)), terms)
        for index in list(needed):
            if index in needed:
                needed = self.core([i for i in needed if i != index], terms) or needed
        return needed


def timed(guard, facts, claim):
    start = time.process_time()
    result = guard.check(claim=claim, facts=facts)
    result.model_dump_json()
    return result.verdict, time.process_time() - start


def against(commit, repeats=3):
    with tempfile.TemporaryDirectory() as earlier, tempfile.TemporaryDirectory() as policy:
        archive = subprocess.check_output(["git", "archive", commit, "guardrail"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=earlier, check=True)
        command = [sys.executable, "-c", FIRST_CHECK, write_generated(Path(policy), 10_000)]
        runs = [
            [float(subprocess.check_output(command, cwd=code)) for code in (ROOT, earlier)]
            for _ in range(repeats)
        ]
    now, then = map(statistics.median, zip(*runs, strict=True))
    print(f"load and first check: {now:.1f} s, {now / then:.2f} of the {then:.1f} s at {commit}")


def main():
    print("rules | load s | first check s | check ms | 40 facts ms | fresh ms, bare and with rules")
    for size, sample in ((100, 200), (1_500, 40), (10_000, 6)):
        chance, topics = random.Random(size), size // RULES_PER_TOPIC
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            guard = Guard(write_generated(Path(folder), size), draft=True)
            load = time.process_time() - start
            baseline = FreshSolvers(load_policy(folder))
        first = timed(guard, *question(chance, topics))[1]
        questions = [question(chance, topics) for _ in range(200)]
        verdicts, seconds = zip(*(timed(guard, *each) for each in questions), strict=True)
        expected, *runs = zip(*(baseline.timed(*each) for each in questions[:sample]), strict=True)
        assert verdicts[:sample] == expected, "the verdicts differ"
        verdict, many = timed(guard, *question(chance, topics, about=min(topics, 19)))
        assert verdict != "TOO_COMPLEX"
        mean = statistics.mean(seconds)
        fresh = (f"{m * 1e3:.0f} ({m / mean:.1f}x)" for m in map(statistics.mean, runs))
        print(
            size,
            f"{load:.1f}",
            f"{first:.2f}",
            f"{mean * 1e3:.2f}",
            f"{many * 1e3:.0f}",
            *fresh,
            sep=" | ",
        )


if __name__ == "__main__":
    main()
    for commit in sys.argv[1:]:
        against(commit)
