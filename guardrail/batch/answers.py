"""A line of the results, read back beside its turn."""

from __future__ import annotations

import json
from dataclasses import dataclass

from guardrail.policy.model import Policy
from guardrail.results import CitedRule, Finding, Result
from guardrail.transcripts.turns import Turn
from guardrail.views.findings import Card, broken_rules, cards
from guardrail.views.outcomes import ERROR, OUTCOMES, Outcome, outcome_of
from guardrail.views.report import Entry


@dataclass(frozen=True)
class Answer:
    """Either `result` or `error` is set."""

    turn: Turn
    outcome: Outcome
    broken: list[CitedRule]
    result: Result | None = None
    error: str | None = None

    @classmethod
    def of(cls, turn: Turn, line: bytes, policy: Policy) -> Answer:
        found = json.loads(line)
        if "error" in found:
            return cls(turn, OUTCOMES[ERROR], [], error=found["error"])
        result = Result.model_validate(found)
        broken = {rule.id: rule for f in result.findings for rule in broken_rules(f, policy)}
        return cls(turn, outcome_of(result), [*broken.values()], result)

    def passages(self, *reasons: str) -> list[Finding]:
        findings = [] if self.result is None else self.result.findings
        return [finding for finding in findings if finding.reason in reasons]

    def entry(self, policy: Policy) -> Entry:
        turn, result = self.turn, self.result
        faulty = [Card(self.outcome, None, self.error or "")]
        expected = [f"Expected: {turn.expected}"] if turn.expected else []
        return Entry(
            turn.id,
            turn.place,
            self.outcome.key,
            turn.answer,
            faulty if result is None else cards(result, policy.variables, policy),
            turn.history,
            remarks=[*(() if result is None else result.warnings), *expected],
            time=f"{turn.moment.day} {turn.moment:%b %Y, %H:%M}" if turn.moment else "",
        )
