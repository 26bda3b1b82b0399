"""What a verdict is called for someone who knows no logic."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from guardrail.results import Finding, Result, Verdict

UNSUPPORTED, ASIDE, ERROR = "UNSUPPORTED", "ASIDE", "ERROR"


@dataclass(frozen=True)
class Outcome:
    key: str
    title: str
    meaning: str
    tone: Literal["bad", "doubt", "neutral", "good"]  # a bad answer is a wrong one


# From worst to best.
_ALL = (
    Outcome(Verdict.INVALID, "Against policy", "The rules say otherwise", "bad"),
    Outcome(UNSUPPORTED, "Unsupported promise", "No rule grants or demands it", "bad"),
    Outcome(Verdict.IMPOSSIBLE, "Impossible case", "The facts cannot all be true", "doubt"),
    Outcome(Verdict.TRANSLATION_AMBIGUOUS, "Not read", "Its meaning is not certain", "doubt"),
    Outcome(Verdict.TOO_COMPLEX, "Too complex", "The check ran out of time", "doubt"),
    Outcome(Verdict.SATISFIABLE, "Not settled", "True or false, on facts not given", "doubt"),
    Outcome(ERROR, "Faulty record", "Nothing in it was checked", "doubt"),
    Outcome(Verdict.NO_TRANSLATIONS, "Outside the policy", "Part or all has no rule", "neutral"),
    Outcome(Verdict.VALID, "Confirmed", "Every claim follows from the rules", "good"),
    Outcome(ASIDE, "Let through", "Advice or a remark, not proved", "neutral"),
)
OUTCOMES = {str(outcome.key): outcome for outcome in _ALL}


def outcome_of(found: Finding | Result) -> Outcome:
    """A promise that the policy does not make is wrong, though no rule forbids it."""
    findings = found.findings if isinstance(found, Result) else [found]
    invented = any(finding.reason == "unsupported" for finding in findings)
    return OUTCOMES[UNSUPPORTED if invented and found.verdict != Verdict.INVALID else found.verdict]
