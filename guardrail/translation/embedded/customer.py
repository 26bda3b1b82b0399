"""What the user has said: the facts of the case, whose they are, and the question."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from guardrail.english.quantities import Quantity
from guardrail.logic.tree import as_comparison, variables_in
from guardrail.policy.model import Vocabulary
from guardrail.readings import Claim, Premise
from guardrail.translation.embedded.formulas import formula
from guardrail.translation.embedded.matching import Context, Match, Matcher
from guardrail.translation.embedded.questions import Question
from guardrail.translation.embedded.statements import Statement
from guardrail.translation.embedded.words import senses, stems


@dataclass(frozen=True)
class Fact:
    match: Match
    premise: Premise | None  # None where the variable was spoken of to no clear effect
    person: str | None = None  # whose fact it is, if not the speaker's
    correcting: bool = False
    clause: Statement | None = None

    @property
    def name(self) -> str:
        return self.match.concept.name


@dataclass(eq=False)
class Customer:
    looked_up: bool = False  # tools gave results, which the assistant may be reporting
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    doubts: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # those still to be answered
    heard: bool = True  # all of the latest message was read
    obscure: bool = False  # the user told something in words that the vocabulary lacks
    subject: str | None = None  # the person asked about, if not the speaker
    stems: frozenset[str] = frozenset()  # of every message
    latest: frozenset[str] = frozenset()  # and of the latest

    def all_facts(self) -> list[Fact]:
        return [fact for facts in self.facts.values() for fact in facts]

    def premises(self, rival: bool = False) -> tuple[Premise, ...]:
        found = []
        for fact in self.all_facts():
            assert fact.premise is not None
            other = formula(fact.match.rival) if rival and fact.match.rival else None
            found.append(replace(fact.premise, formula=other or fact.premise.formula))
        return tuple(sorted(found, key=lambda premise: premise.message or 0))

    def doubts_given(self, claims: Iterable[Claim], vocabulary: Vocabulary) -> frozenset[str]:
        """An exception that the answer names may be what the user told in words not understood."""
        stated = (name for claim in claims if not claim.when for name in variables_in(claim.then))
        named = {name for name in stated if vocabulary[name].assume is not None}
        return frozenset(self.doubts | (named - self.facts.keys() if self.obscure else set()))

    def context(self) -> Context:
        topics = tuple(match.concept for question in self.questions for match in question.asked)
        said = self.latest.union(*(stems(question.words) for question in self.questions))
        return Context(
            senses(said), topics, numbers(self.all_facts()), answering=not self.looked_up
        )

    def lose_track(self, matcher: Matcher, why: str) -> None:
        """Text that was not read may have corrected any fact, or named any exception."""
        self.heard = False
        self.facts.clear()
        self.doubts.update(concept.name for concept in matcher.concepts.all if not concept.decided)
        self.warnings += [] if why in self.warnings else [why]


def numbers(facts: Iterable[Fact]) -> dict[str, Quantity]:
    amounts = {fact.name: fact.match.amount for fact in facts}
    return {name: amount.quantity for name, amount in amounts.items() if amount and amount.quantity}


def reconcile(facts: list[Fact]) -> list[Fact]:
    """Those that stand, of what one message says of one variable; none if it is left in doubt."""
    standing: list[Fact] = []
    torn = False  # a value is unsure, or there are two: of two orders, or of two people
    for fact in facts:
        clashing = [old for old in standing if not _agree(old, fact)]
        if fact.premise is None:
            standing, torn = [], True
        elif fact.correcting:
            standing, torn = [fact], False
        elif not clashing:
            standing += (
                []
                if any(
                    old.premise and old.premise.formula == fact.premise.formula for old in standing
                )
                else [fact]
            )
        else:
            torn = True
    return [] if torn else standing


def _agree(one: Fact, other: Fact) -> bool:
    """Whether they are the same, or narrow each other as "over 5" and "under 9" do."""
    if one.premise is None or other.premise is None or one.premise.formula == other.premise.formula:
        return True
    first, second = as_comparison(one.premise.formula), as_comparison(other.premise.formula)
    if first is None or second is None:
        return False
    if one.match.concept.value:
        return "!=" in (first[1], second[1]) and first[2] != second[2]
    return "==" not in (first[1], second[1])
