"""The CPU time that lint, diff and approve take on generated policies, start-up included.

python -m benchmarks.lint [--rules 150 1500]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.generated import RULES_PER_TOPIC, generated_policy
from guardrail.files import write_atomically
from guardrail.onboarding.approval import Desk
from guardrail.server.review.workspace import About, Edit, Workspace

SHAPES = ("bands", "table", "grants", "ladder", "exceptions", "codes", "lists", "chain")
FAULTY_TOPICS = 10  # one topic in this many loses an `overrides`


def timed(*args: object) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = os.times()
    command = [sys.executable, "-m", "guardrail", *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    end = os.times()
    return sum(end[2:4]) - sum(start[2:4]), done


def save_on_the_page(folder: Path) -> float:
    """The server's part, from the click until the page can show the edit."""
    work = Workspace(Desk(folder, "benchmark"))
    work.state()
    original = work.item(About(id="junior_0"))["yaml"]
    start = time.process_time()
    work.save(Edit(id="junior_0", original=original, fields={"if": "service > 99"}))
    return time.process_time() - start


def measure(rules: int, root: Path) -> list[float]:
    clean, faulty = root / "clean", root / "faulty"
    text = generated_policy(rules)
    write_atomically(clean / "policy.yaml", text)
    topics = range(0, rules // RULES_PER_TOPIC, FAULTY_TOPICS)
    for n in topics:
        text = text.replace(f"[rushed_{n}, large_{n}]", f"[rushed_{n}]")
    write_atomically(faulty / "policy.yaml", text)
    seconds = []
    for folder, planted in ((clean, ()), (faulty, topics)):
        took, done = timed("lint", folder, "--json")
        found = {finding["name"] for finding in json.loads(done.stdout)["findings"]}
        if found != {f"conflict:exempt_{n}+large_{n}" for n in planted}:
            sys.exit(f"lint did not find exactly what was planted: {sorted(found)}")
        seconds.append(took)
    edited = root / "edited"
    write_atomically(
        edited / "policy.yaml", generated_policy(rules).replace("cost_0 <=", "cost_0 <")
    )
    for args, code in (
        (("approve", clean, "--reviewer", "benchmark", "--all"), 0),
        (("diff", clean, edited), 1),
    ):
        took, done = timed(*args)
        if done.returncode != code or done.stderr:
            sys.exit(f"{args[0]} failed: {done.stdout}{done.stderr}")
        seconds.append(took)
    return [*seconds, save_on_the_page(clean)]


def one_outcome(rules: int, shape: str) -> str:
    """A policy in which every rule decides the same outcome."""
    zones = [f"z{n}" for n in range(rules // 10 + 1)]
    rule = {
        "bands": lambda n: f"if: weight > {n} and weight <= {n + 1}, then: fee == {n + 5}",
        "table": lambda n: (
            f"if: zone == z{n // 10} and weight > {n % 10} and weight <= {n % 10 + 1},"
            f" then: fee == {n % 97 + 5}"
        ),
        "ladder": lambda n: f"if: has_{n} and weight >= {n}, then: allowed",
        "exceptions": lambda n: (
            f"if: code == {n} and weight > {n % 50}, then: not allowed, overrides: [r0]"
            if n
            else "if: weight > 0, then: allowed"
        ),
        "chain": lambda n: (
            f"if: code >= {n}, then: {'not ' * (n % 2)}allowed"
            + f", overrides: [r{n - 1}]" * bool(n)
        ),
        "lists": lambda n: f"if: 'code in [{n}, {n + rules}]', then: fee == {n}",
        "codes": lambda n: f"if: code == {n}, then: fee == {n % 97 + 5}",
        "grants": lambda n: f"if: has_{n // 3} and weight == {n}, then: {'not ' * (n % 2)}allowed",
    }[shape]
    lines = [
        "format: 1\nname: one\nvariables:",
        "  weight: {type: real, min: 0}",
        "  code: {type: int}",
        f"  zone: {{type: enum, values: [{', '.join(zones)}]}}",
        "  fee: {type: real, role: outcome}",
        "  allowed: {type: bool, role: outcome, otherwise: false}",
        *(f"  has_{n}: {{type: bool}}" for n in range(rules) if shape in ("grants", "ladder")),
        "rules:",
        *(f"  - {{id: r{n}, {rule(n)}}}" for n in range(rules)),
    ]
    return "\n".join(lines) + "\n"


def measure_one_outcome(rules: int, root: Path) -> list[float]:
    seconds = []
    for shape in SHAPES:
        write_atomically(root / shape / "policy.yaml", one_outcome(rules, shape))
        took, done = timed("lint", root / shape, "--json")
        kinds = {finding["kind"] for finding in json.loads(done.stdout)["findings"]}
        if kinds - {"unused", "undecided"}:
            sys.exit(f"lint found what was not planted in {shape}: {sorted(kinds)}")
        seconds.append(took)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, nargs="+", default=[150, 1500])
    sizes = parser.parse_args().rules
    print("| Rules | lint, clean | lint, a conflict per 100 rules | approve | diff | save |")
    print("|---" * 6 + "|")
    for rules in sizes:
        with tempfile.TemporaryDirectory() as root:
            cells = " | ".join(f"{took:.2f} s" for took in measure(rules, Path(root)))
        print(f"| {rules:,} | {cells} |", flush=True)
    print(f"\n| Rules on one outcome | {' | '.join(f'lint, {shape}' for shape in SHAPES)} |")
    print("|---" * (len(SHAPES) + 1) + "|")
    for rules in sizes:
        with tempfile.TemporaryDirectory() as root:
            cells = " | ".join(f"{took:.1f} s" for took in measure_one_outcome(rules, Path(root)))
        print(f"| {rules:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
