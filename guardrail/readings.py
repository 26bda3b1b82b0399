"""What a translator says that a conversation says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from guardrail.logic.tree import Formula

Span = tuple[int, int]
Origin = Literal["user", "tool", "fact", "assumed"]
ClaimKind = Literal["statement", "universal", "limit"]
ClauseKind = Literal["courtesy", "aside", "outside", "unsupported", "unclear"]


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
    """A part of the answer that makes no claim that can be checked."""

    kind: ClauseKind
    quote: str
    span: Span | None = None
    why: str = ""  # in a user's words, such as "it is hedged"


@dataclass(frozen=True)
class Reading:
    premises: tuple[Premise, ...] = ()  # in the order that they were said
    claims: tuple[Claim, ...] = ()
    others: tuple[Clause, ...] = ()
    # Variables that the user may have spoken of without giving a usable premise. They lose their
    # `assume` value: "I might have resigned" must not be read as the usual case.
    doubts: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()
