"""The outcome of a check. Attribute names are the JSON keys."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, computed_field

JsonValue = bool | int | str


class Verdict(StrEnum):
    """From worst to best."""

    INVALID = "INVALID"
    IMPOSSIBLE = "IMPOSSIBLE"
    TRANSLATION_AMBIGUOUS = "TRANSLATION_AMBIGUOUS"
    TOO_COMPLEX = "TOO_COMPLEX"
    SATISFIABLE = "SATISFIABLE"
    NO_TRANSLATIONS = "NO_TRANSLATIONS"
    VALID = "VALID"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index, default=Verdict.NO_TRANSLATIONS)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Source(Record):
    document: str | None = None
    page: int | None = None
    quote: str


class CitedRule(Record):
    """A rule, or a variable's `otherwise`, which is cited under the variable's name."""

    id: str
    text: str
    source: Source | None = None
    other_sources: list[Source] = []
    unmet: list[CitedRule] = []  # for an `otherwise`: the rules that could have decided instead


class ListedPremise(Record):
    formula: str
    text: str
    origin: Literal["user", "tool", "fact", "assumed"]
    quote: str | None = None
    about: str | None = None


class ListedClaim(Record):
    kind: Literal["statement", "universal", "limit", "meets"]
    when: str | None = None
    then: str
    text: str


class ListedReading(Record):
    verdict: Verdict
    premises: list[ListedPremise]
    claims: list[ListedClaim]


class Question(Record):
    variable: str
    text: str
    trusted: bool = False  # the application must supply it; asking the customer cannot settle it


class Finding(Record):
    verdict: Verdict
    reason: str
    quote: str
    span: tuple[int, int] | None = None
    about: str | None = None  # the person, item or record, where a conversation has several
    claim: ListedClaim | None = None
    explanation: str
    rules: list[CitedRule] = []
    premises: list[ListedPremise] = []
    counterexample: dict[str, JsonValue] | None = None
    example: dict[str, JsonValue] | None = None
    correction: str | None = None
    questions: list[Question] = []
    set_aside: list[ListedPremise] = []
    readings: list[ListedReading] = []


class Aside(Record):
    """Advice or a remark that was let through without a proof."""

    quote: str
    span: tuple[int, int] | None = None


class PolicyStamp(Record):
    name: str
    digest: str
    approved: bool


class Result(Record):
    format: Literal[1] = 1
    verdict: Verdict
    policy: PolicyStamp
    translator: str
    premises: list[ListedPremise] = []
    findings: list[Finding] = []
    asides: list[Aside] = []
    warnings: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return self.verdict is Verdict.VALID

    def __bool__(self) -> bool:
        return self.ok
