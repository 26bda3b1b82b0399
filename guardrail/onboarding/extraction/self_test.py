"""The draft tests itself, on scenarios by a reader who saw the document and no rules.

A second reader, who sees neither document nor rules, puts the scenarios into the variables. The
solver runs them, and the drafter is shown what differs. What still differs goes to the reviewer.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from guardrail.errors import InputError, RepliesPending
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import variables_in
from guardrail.models.prompts import load_prompt
from guardrail.onboarding.extraction.checking import plain
from guardrail.onboarding.extraction.doubts import theory_of, unsupported
from guardrail.onboarding.extraction.drafting import Drafter, sections_of
from guardrail.onboarding.extraction.merging import Merged
from guardrail.onboarding.extraction.patching import Patch, Unusable, ask_for_patch, patch_task
from guardrail.onboarding.extraction.reply import Part, Text
from guardrail.onboarding.extraction.sections import Section, Sentence
from guardrail.onboarding.extraction.vocabulary import SharedVocabulary, describe
from guardrail.onboarding.testing.scenarios import RULINGS, Scenario, decide_claim
from guardrail.policy.schema import SourceShape
from guardrail.results import Finding, Verdict
from guardrail.solver.reasoner import Reasoner

_MOST_SCENARIOS = 40  # of one section
_VERDICTS = {ruling: verdict for verdict, ruling in RULINGS.items()}


class _Story(Part):
    story: str
    statement: str
    answer: Literal["true", "false", "open"]
    cite: list[int]


class _Stories(Part):
    scenarios: list[_Story]


class _Fact(Part):
    variable: str
    value: Text


class _Reading(Part):
    number: int
    facts: list[_Fact]
    claim: str
    unexpressed: str = ""


class _Readings(Part):
    readings: list[_Reading]


@dataclass(frozen=True)
class _Run:
    story: _Story
    facts: dict[str, str]
    claim: str
    unexpressed: str
    finding: Finding | None  # None: the variables cannot express it

    @property
    def agrees(self) -> bool:
        return self.finding is not None and self.finding.verdict is _VERDICTS[self.story.answer]

    @property
    def overreaches(self) -> bool:
        """The rules prove something that the reader does not find in the document."""
        verdict = self.finding and self.finding.verdict
        return verdict in (Verdict.VALID, Verdict.INVALID) and not self.agrees

    def line(self) -> str:
        told: dict[str, object] = {**self.story.model_dump(), "unexpressed": self.unexpressed}
        if found := self.finding:
            told |= {"facts": self.facts, "claim": self.claim}
            told["by the rules"] = RULINGS.get(found.verdict, found.verdict)
            told["using"] = [rule.id for rule in found.rules]
            told["assuming"] = [p.formula for p in found.premises if p.origin == "assumed"]
            told["depends on"] = [question.variable for question in found.questions]
        else:
            told["by the rules"] = "the variables cannot express it"
        return "- " + json.dumps({k: v for k, v in told.items() if v}, ensure_ascii=False)


@dataclass
class Tested:
    merged: Merged
    scenarios: list[Scenario] = field(default_factory=list)
    written: int = 0
    agreed_at_first: int = 0
    agreed: int = 0
    questions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def tested_draft(drafter: Drafter, sentences: Sequence[Sentence]) -> Tested:
    test = _SelfTest(drafter, sections_of(sentences))
    try:
        merged = drafter.draft(sentences)
    except RepliesPending:
        test.stories()  # so that both go into one batch
        raise
    return test.run(merged)


class _SelfTest:
    def __init__(self, drafter: Drafter, sections: list[Section]) -> None:
        self.drafter, self.sections = drafter, sections
        self.warnings: list[str] = []

    def stories(self) -> list[list[_Story]]:
        def write(section: Section) -> list[_Story]:
            messages = _messages("extract_scenarios.md", section.render())
            _, reply = self.drafter.ask(messages, _Stories)
            if isinstance(reply, str):
                self._warn(section, "has no scenarios", reply)
                return []
            return [each for each in reply.scenarios if section.quotes(each.cite)][:_MOST_SCENARIOS]

        return self.drafter.each("Scenarios", write, self.sections)

    def run(self, draft: Merged) -> Tested:
        stories = self.stories()
        first = self._runs(draft, stories)
        merged = self._mended(draft, first)
        runs = first if merged is draft else self._runs(merged, stories)
        if _count(runs, "overreaches") > _count(first, "overreaches"):
            self.warnings.append("the model's corrections made the draft worse, and were undone")
            merged, runs = draft, first
        tested = Tested(merged, written=sum(map(len, stories)), warnings=sorted({*self.warnings}))
        tested.agreed_at_first, tested.agreed = _count(first, "agrees"), _count(runs, "agrees")
        for section, each in zip(self.sections, runs, strict=True):
            for run in each:
                _keep(tested, section, run)
        return tested

    def _runs(self, merged: Merged, stories: list[list[_Story]]) -> list[list[_Run]]:
        reasoner = Reasoner(theory_of(merged.variables, merged.rules))
        vocabulary = SharedVocabulary(merged.variables.values())

        def read(pair: tuple[Section, list[_Story]]) -> list[_Run]:
            section, told = pair
            if not told:
                return []
            listed = "\n".join(
                json.dumps({"number": n, "story": s.story, "statement": s.statement})
                for n, s in enumerate(told, 1)
            )
            known = describe(vocabulary.related(section.render()))
            asked = _messages("extract_readings.md", f"Variables:\n{known}\n\nScenarios:\n{listed}")
            _, reply = self.drafter.ask(asked, _Readings)
            if isinstance(reply, str):
                self._warn(section, "was not tested", reply)
                return []
            readings = {reading.number: reading for reading in reply.readings}
            return [_run(reasoner, s, readings.get(n)) for n, s in enumerate(told, 1)]

        return self.drafter.each("Testing", read, [*zip(self.sections, stories, strict=True)])

    def _mended(self, draft: Merged, runs: list[list[_Run]]) -> Merged:
        def mend(pair: tuple[Section, list[_Run]]) -> Patch | str | None:
            section, each = pair
            if not each:
                return None
            differing = [run for run in each if not run.agrees]
            listed = "\n".join(run.line() for run in differing) or "none"
            names = {name for name in draft.variables for run in differing if name in run.claim}
            opening, closing = load_prompt("extract_mend.md"), f"Disagreements:\n{listed}"
            task = patch_task(draft, section, opening, closing, sorted(names))
            return ask_for_patch(self.drafter, task, draft)

        merged = draft
        patches = self.drafter.each("Mending", mend, [*zip(self.sections, runs, strict=True)])
        for section, patch in zip(self.sections, patches, strict=True):
            try:
                if isinstance(patch, str):
                    raise Unusable(patch)
                merged = patch.applied(merged) if patch else merged
            except Unusable as error:
                self._warn(section, "was not mended", str(error))
        return draft if merged is draft else replace(merged, doubts=[*_doubts(draft, merged)])

    def _warn(self, section: Section, what: str, why: str) -> None:
        first = section.own[0]
        self.warnings.append(f'the draft of "{first.text[:60]}" ({first.place}) {what}: {why}')


def _messages(prompt: str, content: str) -> list[dict[str, str]]:
    return [
        {"role": "system", "content": load_prompt(prompt)},
        {"role": "user", "content": content},
    ]


def _run(reasoner: Reasoner, story: _Story, reading: _Reading | None) -> _Run:
    if reading is None:
        return _Run(story, {}, "", "", None)
    outcomes, finding = reasoner.theory.outcomes, None
    facts = {fact.variable: fact.value for fact in reading.facts if fact.variable not in outcomes}
    with suppress(InputError, FormulaError):
        claim = reasoner.theory.policy.variables.formula(reading.claim)
        if not outcomes.isdisjoint(variables_in(claim)):
            finding = decide_claim(reasoner, facts, reading.claim)
    return _Run(story, facts, reading.claim, reading.unexpressed, finding)


def _count(runs: list[list[_Run]], quality: str) -> int:
    return sum(getattr(run, quality) for each in runs for run in each)


def _doubts(draft: Merged, mended: Merged) -> Iterator[str]:
    changed = [id for id, rule in draft.rules.items() if mended.rules.get(id) != rule]
    yield from (d for d in draft.doubts if not any(f"`{id}`" in d for id in changed))
    for id, rule in mended.rules.items():
        if rule != draft.rules.get(id):
            yield from unsupported(rule, mended.variables)


def _keep(tested: Tested, section: Section, run: _Run) -> None:
    story, statement = plain(run.story.story), plain(run.story.statement)
    if run.finding is None:
        tested.questions.append(f'"{story}" The policy has no terms to decide "{statement}"')
        return
    scenario = Scenario(
        name=f"scenario-{len(tested.scenarios) + 1}",
        story=story,
        statement=statement,
        facts=run.facts,
        claim=run.claim,
        expect=_VERDICTS[run.story.answer],
        source=[SourceShape(**asdict(quote)) for quote in section.quotes(run.story.cite)],
    )
    tested.scenarios.append(scenario)
    if not run.agrees:
        tested.questions.append(scenario.question(run.finding.verdict))
