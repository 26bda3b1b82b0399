"""`guardrail repair`: edits that make failing cases pass. It changes and approves nothing."""

from __future__ import annotations

import difflib
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal

from pydantic import Field

from guardrail.errors import Diagnostic, InputError
from guardrail.files import read_bytes, write_atomically
from guardrail.logic.printer import to_text
from guardrail.logic.tree import implies
from guardrail.models.prompts import load_prompt
from guardrail.onboarding.agents.cases import run_call_cases
from guardrail.onboarding.approval import Version
from guardrail.onboarding.cards import card
from guardrail.onboarding.diff.changes import Change
from guardrail.onboarding.diff.comparing import compare
from guardrail.onboarding.extraction.drafting import Drafter, sections_of
from guardrail.onboarding.extraction.merging import Merged
from guardrail.onboarding.extraction.patching import ask_for_patch, patch_task
from guardrail.onboarding.extraction.sections import Section, sentences_of
from guardrail.onboarding.extraction.vocabulary import words
from guardrail.onboarding.extraction.writing import revised_text
from guardrail.onboarding.lint.conflicts import find_conflicts
from guardrail.onboarding.lint.findings import listed
from guardrail.onboarding.testing.cases import run_cases
from guardrail.onboarding.testing.mutation import Replay, excerpt, replay_of
from guardrail.onboarding.testing.scenarios import RULINGS
from guardrail.onboarding.testing.small_edits import small_edits
from guardrail.pipeline import Pipeline
from guardrail.policy.loading import parse_policy
from guardrail.policy.theory import Theory
from guardrail.results import Record
from guardrail.solver.reasoner import Reasoner

MOST_CASES = 20  # failing cases that one run looks at
_MOST_TRIED, _MOST_CHECKED, _MOST_OFFERED = 400, 20, 3  # edits, for each of them


class ItemEdit(Record):
    id: str
    before: list[str]  # in English; empty for an item that is added
    after: list[str]


class Repair(Record):
    by: Literal["search", "model"]
    fixes: list[str]  # names of cases
    breaks: list[str]  # only an edit that the reviewer asked for may break any
    edits: list[ItemEdit]
    changes: list[Change]  # the decisions that it changes, as `diff` gives them
    diff: str
    text: str = Field(exclude=True)  # all of policy.yaml


class Repairs(Record):
    format: Literal[1] = 1
    failing: list[str]
    proposals: list[Repair]
    notes: list[str]


def propose_repairs(version: Version, pipeline: Pipeline, wish: str | None = None) -> Repairs:
    """`wish` is a reviewer's sentence. Without one, the failing cases are what is asked for."""
    gateway = pipeline.gateway
    if wish is not None and not (gateway and wish.strip()):
        help = "write the change, and name a model with --model; a failing case needs none"
        raise InputError(Diagnostic("a change in words needs a sentence and a model", help=help))
    shop = _Workshop(version, pipeline)
    found = [] if wish else [*shop.searched()]
    if gateway and (wish or shop.mendable):
        found += shop.by_model(Drafter(gateway), wish)
    distinct = {repair.text: repair for repair in found}.values()
    proposals = sorted(distinct, key=lambda repair: -len(repair.fixes))
    fixed = {name for repair in proposals for name in repair.fixes}
    if left := [case.name for case in shop.mendable if case.name not in fixed and not wish]:
        shop.notes.append(f"No small edit makes {listed(left)} pass and keeps the other cases.")
    return Repairs(failing=shop.failing, proposals=proposals, notes=shop.notes)


class _Workshop:
    def __init__(self, version: Version, pipeline: Pipeline) -> None:
        self.version, self.policy, self.reasoner = version, version.policy, pipeline.reasoner
        trials = run_cases(pipeline, self.policy.folder)
        self.calls = run_call_cases(pipeline, self.policy.folder)
        self.failing = [trial.case.name for trial in trials if not trial.passed]
        self.failing += [call.name for call in self.calls if not call.passed]
        self.cases = [replay_of(trial, self.policy.variables) for trial in trials]
        self.before = [case.verdict(self.reasoner) for case in self.cases]
        self.mendable = [
            case
            for case, trial, verdict in zip(self.cases, trials, self.before, strict=True)
            if case.reading.claims and not trial.passed and verdict is trial.result.verdict
        ]
        self.notes = []
        if others := sorted({*self.failing} - {case.name for case in self.mendable}):
            why = "a tool call, or on how the text was read"
            self.notes.append(
                f"No edit to a rule was tried for {listed(others)}: it fails on {why}."
            )
        if self.mendable[MOST_CASES:]:
            self.notes.append(f"Only the first {MOST_CASES} failing cases were looked at.")
            del self.mendable[MOST_CASES:]

    def searched(self) -> Iterator[Repair]:
        fixed: set[str] = set()
        for case in (case for case in self.mendable if case.name not in fixed):
            checked = (
                self._checked(p, "search") for p in islice(self._passing(case), _MOST_CHECKED)
            )
            for repair in islice(
                (each for each in checked if isinstance(each, Repair)), _MOST_OFFERED
            ):
                fixed.update(repair.fixes)
                yield repair

    def _passing(self, case: Replay) -> Iterator[Merged]:
        """Tried on the part of the policy that bears on the case, which is much quicker."""
        part = excerpt(self.reasoner, case.subject(self.reasoner))
        related = [other for other in self.cases if other.names() <= part.variables.keys()]
        sound = [other for other in related if other.verdict(self.reasoner) is other.expect]
        for edit in small_edits(Theory(part), case)[:_MOST_TRIED]:
            reasoner = Reasoner(Theory(edit.applied(part)))
            if all(each.verdict(reasoner) is each.expect for each in (case, *sound)):
                yield Merged.of(edit.applied(self.policy))

    def by_model(self, drafter: Drafter, wish: str | None) -> list[Repair]:
        cases = [] if wish else self.mendable
        asked = f"The change: {wish}" if wish else "Failing cases:\n" + "\n".join(map(_line, cases))
        names = sorted(self.version.theory.upstream(n for case in cases for n in case.names()))
        current, wanted = Merged.of(self.policy), set(words(asked))
        sentences = sentences_of(self.version.documents)
        sections = sections_of(sentences) or [Section(())]
        section = max(sections, key=lambda each: len(wanted.intersection(words(each.render()))))
        task = patch_task(current, section, load_prompt("repair.md"), asked, names)
        patch = ask_for_patch(drafter, task, current)
        found = (
            patch
            if isinstance(patch, str)
            else self._checked(patch.applied(current), "model", wish)
        )
        if isinstance(found, str):
            self.notes.append(f"The model's edit is not offered: {found}.")
        return [] if isinstance(found, str) else [found]

    def _checked(
        self, merged: Merged, by: Literal["search", "model"], wish: str | None = None
    ) -> Repair | str:
        """The proposal, or why it is none."""
        old = self.policy
        text = revised_text(self.version.editor, old, old.documents, merged)
        try:
            new = parse_policy(text, old.folder)
        except InputError as error:
            return error.diagnostics[0].message
        reasoner = Reasoner(theory := Theory(new))
        fixes, breaks = [], self._broken_calls(text)
        for case, before in zip(self.cases, self.before, strict=True):
            after = case.verdict(reasoner) if case.names() <= new.variables.keys() else None
            if after is case.expect and case in self.mendable:
                fixes.append(case.name)
            elif after not in (before, case.expect) and case.name not in self.failing:
                breaks.append(case.name)
        if not wish and (breaks or not fixes):
            return f"it would break {listed(breaks)}" if breaks else "it makes no case pass"
        if fresh := [f for f in find_conflicts(theory.graph) if f.name not in self._conflicts]:
            return fresh[0].message
        comparison = compare(old, new)
        if not comparison.edited:
            return "it changes nothing"
        edits = [
            ItemEdit(id=id, before=_english(self.version.theory, id), after=_english(theory, id))
            for id in comparison.edited
        ]
        sides = (each.splitlines(keepends=True) for each in (self.version.text, text))
        diff = "".join(difflib.unified_diff(next(sides), next(sides), "policy.yaml", "policy.yaml"))
        changes = comparison.changes
        return Repair(
            by=by, fixes=fixes, breaks=breaks, edits=edits, changes=changes, diff=diff, text=text
        )

    @cached_property
    def _conflicts(self) -> set[str]:
        return {found.name for found in self.version.conflicts}

    def _broken_calls(self, text: str) -> list[str]:
        passing = {call.line: call.name for call in self.calls if call.passed}
        if passing:
            with tempfile.TemporaryDirectory() as copy, suppress(InputError):
                for name in self.policy.documents:
                    write_atomically(Path(copy, name), read_bytes(self.policy.folder / name))
                write_atomically(Path(copy, "policy.yaml"), text)
                calls = run_call_cases(Pipeline(copy, draft=True), self.policy.folder)
                return [call.name for call in calls if call.line in passing and not call.passed]
        return list(passing.values())


def _english(theory: Theory, id: str) -> list[str]:
    return card(theory, id).lines() if id in theory.policy.items else []


def _line(case: Replay) -> str:
    given = " and ".join(to_text(p.formula) for p in (*case.reading.premises, *case.facts))
    claims = (implies(c.when, c.then) if c.when else c.then for c in case.reading.claims)
    ruling = RULINGS.get(case.expect, case.expect)
    return f"- given {given or 'nothing'}, `{' and '.join(map(to_text, claims))}` must be {ruling}"
