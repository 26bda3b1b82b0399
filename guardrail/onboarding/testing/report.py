"""What `test` reports. Attribute names are the JSON keys."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from guardrail.onboarding.agents.cases import CallResult, run_call_cases
from guardrail.onboarding.testing.cases import run_cases
from guardrail.onboarding.testing.mutation import survivors
from guardrail.onboarding.testing.proposals import Proposal, from_scenarios, proposals
from guardrail.pipeline import Pipeline
from guardrail.results import Record, Result, Verdict

MOST_PROPOSED = 20


class CaseResult(Record):
    name: str
    line: int
    expect: Verdict
    passed: bool
    result: Result


class Untested(Record):
    rule: str
    changes: list[str]  # that no case would notice


class Report(Record):
    format: Literal[1] = 1
    ok: bool  # there are cases, and all pass
    cases: list[CaseResult]
    calls: list[CallResult]
    untested: list[Untested]
    proposals: list[Proposal]


class Examination:
    def __init__(self, pipeline: Pipeline) -> None:
        self.policy, self._reasoner = pipeline.policy, pipeline.reasoner
        self._trials = run_cases(pipeline, self.policy.folder)
        self._calls = run_call_cases(pipeline, self.policy.folder)
        self._survivors = survivors(self._reasoner, self._trials)

    def proposals(self) -> Iterator[Proposal]:
        known = {trial.case.name for trial in self._trials}
        yield from from_scenarios(self._reasoner)
        yield from proposals(self._reasoner, self._survivors, known)

    def report(self) -> Report:
        changes = defaultdict(list)
        for mutant in self._survivors:
            changes[mutant.rule.id].append(str(mutant))
        cases = [
            CaseResult(
                name=t.case.name,
                line=t.line,
                expect=t.case.expect,
                passed=t.passed,
                result=t.result,
            )
            for t in self._trials
        ]
        passed = [case.passed for case in cases] + [call.passed for call in self._calls]
        return Report(
            ok=bool(passed) and all(passed),
            calls=self._calls,
            cases=cases,
            untested=[Untested(rule=id, changes=each) for id, each in changes.items()],
            proposals=list(islice(self.proposals(), MOST_PROPOSED)),
        )
