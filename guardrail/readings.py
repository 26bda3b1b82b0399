"""What a translator says that a conversation says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from guardrail.logic.tree import Formula

Span = tuple[int, int]
Origin = Literal["user", "tool", "fact", "assumed"]
ClaimKind = Literal["statement", "universal", "limit", "meets"]
ClauseKind = Literal["courtesy", "question", "aside", "done", "outside", "unsupported", "unclear"]

THE_USER = "user"  # the label of the customer's own case, where there are several people


@dataclass(frozen=True)
class Premise:
    formula: Formula
    origin: Origin
    quote: str | None = None
    message: int | None = None  # index into the conversation's history
    about: str | None = None  # the person, item or record; None for what holds of every case


@dataclass(frozen=True)
class Claim:
    then: Formula
    quote: str
    span: Span | None = None  # offsets into the answer; None for a claim given as a formula
    when: Formula | None = None
    kind: ClaimKind = "statement"
    about: str | None = None


@dataclass(frozen=True)
class Clause:
    """A part of the answer that makes no claim that the solver can decide."""

    kind: ClauseKind
    quote: str
    span: Span | None = None
    why: str = ""  # in a user's words, such as "it is hedged"
    # What an aside repeats, or what shows an action done: a message by its index, or a passage.
    cites: tuple[int | str, ...] = ()
    working: Formula | None = None  # the arithmetic behind an amount in it


@dataclass(frozen=True)
class Reading:
    premises: tuple[Premise, ...] = ()  # in the order that they were said
    claims: tuple[Claim, ...] = ()
    others: tuple[Clause, ...] = ()
    # Variables that the user may have spoken of without giving a usable premise. They lose their
    # `assume` value: "I might have resigned" must not be read as the usual case.
    doubts: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()
    shared: frozenset[str] = frozenset()  # variables with one value for all of several cases
    asks: bool = False  # the question that is open is about the policy
    language: str = "en"

    @property
    def english(self) -> bool:
        return self.language == "en"

    @property
    def cases(self) -> list[str | None]:
        return list(dict.fromkeys(claim.about for claim in self.claims)) or [None]
