"""Proofs and audits on a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from guardrail.actions.proofs import Checked, Proofs
from guardrail.audit.episodes import Audit
from guardrail.cli.output import field, print_rule, say
from guardrail.logic.values import spell
from guardrail.results import JsonValue

_COLOURS = {"PROVED": "green", "BROKEN": "red", "UNKNOWN": "yellow"}
_SHOWN_OF_A_KIND = 5


def print_proofs(proofs: Proofs) -> None:
    failed = [check for check in proofs.checks if check.status != "PROVED"]
    for found in (*proofs.properties, *failed):
        _print_checked(found)
    if proofs.warnings:
        field("Warning", *proofs.warnings, colour="yellow")
    counts = Counter(found.status for found in proofs.properties)
    tally = ", ".join(f"{counts[s]} {s}" for s in ("PROVED", "BROKEN", "UNKNOWN") if counts[s])
    passed = f"{len(proofs.checks) - len(failed)} of {len(proofs.checks)}"
    mode = ", with two workers" if proofs.concurrent else ""
    say()
    say(
        f"{proofs.policy.name}{mode}: {tally or 'no properties'}; {passed} supporting checks pass.",
        "green" if proofs.ok else "red",
        bold=True,
    )


def print_audit(audit: Audit, headline: str) -> None:
    shown: Counter[str] = Counter()
    for finding in audit.findings:
        shown[finding.kind] += 1
        if shown[finding.kind] > _SHOWN_OF_A_KIND:
            continue
        colour = "yellow" if finding.kind in ("failed_call", "not_checked") else "red"
        say(f"{finding.kind}  ({finding.conversation})", colour, bold=True)
        field("Where", finding.place)
        field("The answer" if finding.kind == "false_success" else "Call", finding.quote)
        field("Why", finding.explanation)
        for rule in finding.rules if colour == "red" else ():
            print_rule(rule)
        say()
    say(headline, "green" if audit.ok else "red", bold=True)
    for kind, count in audit.counts.items():
        say(f"  {count:>7,}  {kind}")
    if max(shown.values(), default=0) > _SHOWN_OF_A_KIND:
        say(f"The first {_SHOWN_OF_A_KIND} of each kind are shown. --report and --json have all.")
    if not audit.policy.approved:
        field("Warning", "The policy is a draft: it is not approved.", colour="yellow")


def _print_checked(found: Checked) -> None:
    say(f"{found.status:<8} {found.id.removesuffix(':')}", _COLOURS[found.status], bold=True)
    if found.status == "PROVED":
        return
    field("Property", found.text)
    if found.source:
        field("Source", f'"{found.source.quote}"')
    field("Why", found.explanation)
    if found.start:
        field("Start", _listed(found.start))
    for number, step in enumerate(found.run or [], 1):
        lines = [f"{step.tool}({_listed(step.arguments)})"]
        if step.concurrent:
            lines.append(f"by a second worker, before call {number - 1} took effect")
        if step.facts:
            lines.append(f"allowed on {_listed(step.facts)}")
        if step.sets:
            lines.append(f"sets {_listed(step.sets)}")
        field(f"Call {number}", *lines)
    if found.counterexample:
        field("Counterexample", _listed(found.counterexample))


def _listed(values: Mapping[str, JsonValue]) -> str:
    return ", ".join(f"{name}={spell(value)}" for name, value in values.items())
