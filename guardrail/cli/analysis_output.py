"""`test` and `diff` on a terminal."""

from __future__ import annotations

import shlex

from guardrail.cli.findings import choose, counted
from guardrail.cli.output import field, print_result, say
from guardrail.onboarding.diff.changes import Change, Comparison
from guardrail.onboarding.lint.findings import listed
from guardrail.onboarding.testing.cases import add_case, cases_file
from guardrail.onboarding.testing.proposals import Proposal
from guardrail.onboarding.testing.repair import Repairs
from guardrail.onboarding.testing.report import Examination, Report
from guardrail.policy.model import Policy
from guardrail.results import Verdict

_MOST_UNTESTED = 20
_MOST_PROPOSED = 3
_RULINGS = {
    Verdict.VALID: "This is true",
    Verdict.INVALID: "This is false",
    Verdict.SATISFIABLE: "This is left open",
}
_ANSWERS = {"true": Verdict.VALID, "false": Verdict.INVALID, "open": Verdict.SATISFIABLE}


def print_report(report: Report, policy: Policy) -> None:
    file = cases_file(policy.folder)
    if report.untested:
        say(f"{counted(len(report.untested), 'rule')} could change unnoticed", "yellow", bold=True)
        for each in report.untested[:_MOST_UNTESTED]:
            say(f"  {each.rule}: no case would fail if {', or if '.join(each.changes)}")
        if report.untested[_MOST_UNTESTED:]:
            say("  --json lists them all.")
        say()
    for proposal in report.proposals[:_MOST_PROPOSED]:
        _print_proposal(proposal)
        say()
    if report.proposals:
        say("Add --confirm to go through all the proposed cases and keep them.\n")
    failed = [case for case in report.cases if not case.passed]
    for case in failed:
        say(f"FAILED  {case.name}", "red", bold=True)
        field("Expected", f"{case.expect}, not {case.result.verdict} ({file}:{case.line})")
        print_result(case.result, policy.variables)
        say()
    refused = [call for call in report.calls if not call.passed]
    for call in refused:
        say(f"FAILED  {call.name}", "red", bold=True)
        field("Expected", f"{call.expect}, not {call.decision.reason} ({file}:{call.line})")
        field("Why", call.decision.explanation)
        say()
    if failed:
        say(f"For edits that would help: guardrail repair {shlex.quote(str(policy.folder))}")
    total = len(report.cases) + len(report.calls)
    summary = f"{total - len(failed) - len(refused):,} of {counted(total, 'case')} passed."
    say(summary if total else f"No cases in {file}.", "green" if report.ok else "red", bold=True)


def _print_proposal(proposal: Proposal) -> None:
    say(f"Proposed case: {proposal.name}", bold=True)
    field("Story", proposal.story or "")
    field("Given", *proposal.facts_text)
    field("Claim", proposal.claim_text)
    field("Policy says", _ruling(proposal.expect))
    if proposal.reader_expects not in (None, proposal.expect):
        field("A reader says", _ruling(proposal.reader_expects), colour="yellow")


def _ruling(verdict: Verdict) -> str:
    return f"{_RULINGS.get(verdict, 'This is not decided')} ({verdict})."


def confirm_proposals(examination: Examination) -> None:
    """The reviewer's answer is what is kept, so a wrong policy gets a case that fails."""
    policy = examination.policy
    for proposal in examination.proposals():
        _print_proposal(proposal)
        field("Source", *(f'"{quote}"' for quote in proposal.quotes))
        answer = choose("By the document, the claim is", [*_ANSWERS, "skip", "quit"])
        say()
        if answer == "quit":
            break
        if answer != "skip":
            add_case(policy.folder, proposal.as_case(_ANSWERS[answer]))


def print_repairs(repairs: Repairs) -> None:
    for number, repair in enumerate(repairs.proposals, 1):
        say(f"Proposal {number}" + " (by the model)" * (repair.by == "model"), bold=True)
        for edit in repair.edits:
            field("Item", edit.id)
            field("Before", *(line for line in edit.before if line not in edit.after), colour="red")
            field(
                "After", *(line for line in edit.after if line not in edit.before), colour="green"
            )
        field("Makes pass", listed(repair.fixes))
        field("Makes fail", listed(repair.breaks), colour="red")
        say(f"\n{repair.diff}")
        for change in repair.changes:
            _print_change(change)
    field("Note", *repairs.notes, colour="yellow")
    if repairs.proposals:
        count = counted(len(repairs.proposals), "proposal")
        say(
            f"{count}. Nothing was changed: make the edit that is right, then review it.", bold=True
        )
    elif not repairs.notes:
        say("No case fails, so there is nothing to repair.", "green", bold=True)


def _print_change(change: Change) -> None:
    say(change.message, "yellow", bold=True)
    field("Case", *(change.case.text if change.case else ()))
    field("Before", change.before or "", colour="red")
    field("Old rule", *(f"{rule.id}: {rule.text}" for rule in change.old_rules))
    field("After", change.after or "", colour="green")
    field("New rule", *(f"{rule.id}: {rule.text}" for rule in change.new_rules))
    say()


def print_comparison(comparison: Comparison) -> None:
    for change in comparison.changes:
        _print_change(change)
    if comparison.equivalent:
        say("Equivalent: the two versions decide every case alike.", "green", bold=True)
    elif all(change.kind == "unknown" for change in comparison.changes):
        say("Not proved equivalent: the comparison could not be finished.", "red", bold=True)
    else:
        say(f"Not equivalent: {counted(len(comparison.changes), 'change')}.", "red", bold=True)
    for how in ("added", "removed", "changed"):
        field(
            how.capitalize(), listed([id for id, each in comparison.edited.items() if each == how])
        )
