"""The review on a terminal."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from guardrail.cli.findings import ask, choose, print_lint_finding
from guardrail.cli.output import field, quoted, say
from guardrail.errors import Diagnostic, InputError
from guardrail.files import read_text
from guardrail.onboarding.approval import Desk
from guardrail.onboarding.cards import card, default_case, in_review_order
from guardrail.onboarding.lint.findings import LintFinding, listed
from guardrail.policy.editing import replace_file
from guardrail.policy.loading import parse_policy
from guardrail.policy.review import Contested, Status

_PLAIN_EDITOR = "notepad" if os.name == "nt" else "vi"
_WAITING = {
    "new": "Not reviewed",
    "changed": "Changed",
    "deleted": "Deleted",
    "rejected": "Rejected",
}
_KINDS = {"not_formalized": "passage left out", None: "deleted item"}


def review_in_terminal(desk: Desk) -> bool:
    """Each decision is saved at once, so a review can be left and taken up again."""
    passed: set[str] = set()
    while True:
        pending = desk.review.pending(desk.policy)
        waiting = in_review_order(desk.policy, [id for id in pending if id not in passed])
        if not waiting:
            break
        id = waiting[0]
        _show(desk, id, pending[id], f"[{len(passed) + 1:,} of {len(passed) + len(waiting):,}]")
        changes = ["reject", "edit"] if id in desk.policy.items else []
        choice = choose("", ["approve", *changes, "skip", "quit"])
        say()
        if choice == "quit":
            say("Your decisions are saved. Run the same command to carry on.")
            break
        if choice == "edit":
            desk = _edit(desk, id)
            continue
        if choice == "approve":
            _approve(desk, id)
        elif choice == "reject":
            desk.decide([id], "rejected", ask("What is wrong with it? (optional)") or None)
            say()
        passed.add(id)
    if not desk.review.pending(desk.policy):
        _weigh_conflicts(desk)
    latest = Desk(desk.policy.folder, desk.reviewer) if desk.outdated() else desk
    return conclude(latest, explain=latest is not desk)


def _approve(desk: Desk, id: str) -> None:
    try:
        desk.decide([id], "approved")
    except Contested as error:
        if choose(f"{error.diagnostics[0].message}.", ["overrule", "skip"]) == "overrule":
            desk.decide([id], "approved", ask("Why? (optional)") or None, overrule=True)
        say()


def _show(desk: Desk, id: str, status: Status, progress: str) -> None:
    shown = card(desk.theory, id)
    kind = _KINDS.get(shown.kind, shown.kind)
    name = "" if shown.kind == "not_formalized" else f" {id.removeprefix(f'{kind}:')}"
    say(f"{progress} {kind}{name}  ({_WAITING[status].lower()})", bold=True)
    field("Says", shown.text, colour="cyan")
    for label, text in shown.details:
        field(label, text)
    field("Source", *map(quoted, shown.sources))
    field("Likely source", *(f'"{quote.quote}"' for quote in desk.likely_sources(id)[:1]))
    field("For example", *default_case(desk.graph, id))
    review = desk.review
    field("Back in review", *desk.shifts(review, id), colour="yellow")
    if change := desk.change(review, id):
        field("Before", *change[0], colour="red")
        field("Now", *change[1], colour="green")
    for signed in review.objections(desk.policy, id):
        field("Rejected by", ": ".join(filter(None, [signed.reviewer, signed.note])))
    for found in desk.findings():
        if id in found.items and not found.accepted and found.kind != "no-source":
            _warn(found)


def _warn(found: LintFinding) -> None:
    label, colour = ("Blocks", "red") if found.blocking else ("Warning", "yellow")
    field(label, found.message, colour=colour)
    field("Case", *(found.case.text if found.case else ()))


def _edit(desk: Desk, id: str) -> Desk:
    path = desk.policy.items[id].path
    text = original = desk.editor.excerpt(path).text
    while True:
        try:
            text = _in_editor(text)
            if text != original:
                whole = desk.editor.changed({path: text})
                parse_policy(whole, desk.policy.folder)
                desk.remember_wording()
                replace_file(desk.policy.file, whole, replacing=desk.text)
            return Desk(desk.policy.folder, desk.reviewer)
        except InputError as error:
            say(f"{error}\n", "red")
        if desk.outdated() or choose("Not saved.", ["edit", "discard"]) != "edit":
            say(f"This was not saved:\n{text}")
            return Desk(desk.policy.folder, desk.reviewer)


def _in_editor(text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or _PLAIN_EDITOR
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "item.yaml")
        file.write_text(text, encoding="utf-8")
        try:
            subprocess.run([*shlex.split(editor), str(file)], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            help = "set EDITOR to an editor that you have, or use `guardrail review --web`"
            raise InputError(Diagnostic(f"the editor `{editor}` failed", help=help)) from error
        return read_text(file)


def _weigh_conflicts(desk: Desk) -> None:
    for found in desk.obstacles():
        if found.kind != "contradiction":
            print_lint_finding(found, desk.policy.file)
            reply = ask("If this can never happen, type the finding's name to accept it (or Enter)")
            say()
            if reply is None:
                return
            if reply == found.name:
                desk.accept([found.name])


def conclude(desk: Desk, *, explain: bool = True) -> bool:
    """Sign the policy off if nothing is in the way, and say how it stands."""
    policy = desk.policy
    if desk.sign_off():
        say(f"Policy {policy.name} is approved: {len(policy.items):,} items.", "green", bold=True)
        return True
    waiting = defaultdict(list)
    review = desk.review
    for id, status in review.pending(policy).items():
        waiting[status].append(id)
    obstacles = [] if waiting else desk.obstacles()
    for found in obstacles:
        if explain or found.kind == "contradiction":
            print_lint_finding(found, policy.file)
    say(f"Policy {policy.name} is not approved yet.", "yellow", bold=True)
    for status, ids in waiting.items():
        field(_WAITING[status], listed(ids))
    for why in dict.fromkeys(why for id in review.reopened for why in desk.shifts(review, id)):
        field("Because", why)
    if "rejected" in waiting:
        field("Help", "edit or remove what was rejected, then review it again")
    if obstacles:
        field("Blocked by", listed([found.name for found in obstacles]))
    if acceptable := [found.name for found in obstacles if found.kind != "contradiction"]:
        field("Help", "mend the rules or, if such a case cannot occur, accept the finding by name:")
        command = ["guardrail", "approve", str(policy.folder), "--reviewer", desk.reviewer]
        say("    " + shlex.join([*command, "--accept", acceptable[0]]))
    if not policy.items:
        field("Help", "it is empty: add variables and rules")
    return False
