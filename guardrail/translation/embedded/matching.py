"""How well some words say a concept, and whether they say it or its opposite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from guardrail.english.quantities import Quantity
from guardrail.models.embedder import Embedder
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.concepts import Concept, Concepts, Phrasing
from guardrail.translation.embedded.words import (
    WEAK,
    Word,
    Words,
    after,
    before,
    content,
    has,
    mode_of,
    relatives,
    siblings,
    spoken,
    stems,
)

_CLOSE_CALL = 0.05  # scores no further apart than this give rival readings
_SYNONYM = 0.85  # what a synonym counts for, against the word itself
_IMPLIED = 0.6  # and a word that is left out, but was said just before
_HAVING = grammar.word_set("with without no have has had got")


@dataclass(frozen=True)
class Context:
    """What the conversation so far makes a clause likely to be about."""

    implied: frozenset[str] = frozenset()  # stems of the question being answered
    topics: tuple[Concept, ...] = ()  # what was last asked or claimed, the latest first
    given: dict[str, Quantity] = field(default_factory=dict)  # the user's numbers, by variable
    telling: bool = False  # the user is stating facts, so an outcome is not in question
    asking: bool = False
    answering: bool = False  # nothing else has come between the user's question and this clause


@dataclass(frozen=True)
class Match:
    concept: Concept
    anchors: tuple[Word, ...] = ()  # the words that point to it
    recall: float = 0  # how much of its best phrasing was said
    negative: bool = False
    score: float = 0
    amount: Word | None = None
    partial: bool = False  # a word that it cannot do without was not said
    rival: Match | None = None  # another concept that fits about as well

    @property
    def words(self) -> tuple[Word, ...]:
        # A share, such as "full", is an anchor already.
        return (
            (*self.anchors, self.amount)
            if self.amount and self.amount.kind == "amount"
            else self.anchors
        )

    @property
    def start(self) -> int:
        return min((word.span[0] for word in self.words), default=0)

    @property
    def lacking(self) -> bool:
        return any(word.lacking for word in self.anchors)


class Matcher:
    def __init__(self, concepts: Concepts, embedder: Embedder) -> None:
        self.concepts = concepts
        self._embedder = embedder
        self._weights = cache(self._slot_weights)

    def align(
        self, concept: Concept, words: Words, implied: frozenset[str], flips: bool = True
    ) -> Match:
        """The best of the concept's phrasings. With `flips`, an opposite word counts, negated."""
        tried = (self._align(concept, said, words, implied, flips) for said in concept.phrasings)
        return max(tried, key=lambda match: match.recall + 0.08 * len(match.anchors))

    def settle(self, close: list[Match], words: Words, weight: float) -> Match:
        """The best of matches that are close by their words, once the embedder has had a say."""
        if len(close) == 1:
            return close[0]
        scored = (
            replace(m, score=m.score + weight * self.likeness(m.concept, words)) for m in close
        )
        best, second = sorted(scored, key=lambda match: -match.score)[:2]
        return replace(best, rival=second if best.score - second.score < _CLOSE_CALL else None)

    def likeness(self, concept: Concept, words: Words) -> float:
        """The cosine between the words and the nearest of the concept's phrasings."""
        return self._nearest(spoken(words), [said.text for said in concept.phrasings])

    def word_likeness(self, concept: Concept, word: Word, own: bool = False) -> float:
        """With `own`, against only those of its words that no other variable has."""
        terms = {
            term.text
            for said in concept.phrasings
            for slot in said.slots
            for term in slot
            if term.stem not in WEAK
            and not siblings(term.stem, word.stem)
            and not (own and self.concepts.weight(term.stem) < 1)
        }
        return self._nearest(word.text, terms) if terms else 0

    def _nearest(self, text: str, others: Iterable[str]) -> float:
        vectors = self._embedder.embed([text, *others])
        return float((vectors[1:] @ vectors[0]).max())

    def _align(
        self, concept: Concept, said: Phrasing, words: Words, implied: frozenset[str], flips: bool
    ) -> Match:
        total = found = 0.0
        anchors: dict[Word, bool] = {}  # and whether each is the opposite of its term
        for slot, weight in zip(said.slots, self._weights(said), strict=True):
            total += weight
            if fills := list(_fillings(concept, said, slot, words, flips)):
                exact, straight, word = max(fills, key=lambda fill: fill[:2])
                found += weight * (1 if exact else _IMPLIED if word in anchors else _SYNONYM)
                anchors.setdefault(word, not straight)
            elif any(term.stem in implied for term in slot):
                found += weight * _IMPLIED
        if not anchors:
            return Match(concept, recall=found / (total or 1) / 2)
        telling = any(term.stem not in WEAK for slot in said.slots for term in slot)
        if telling and all(word.stem in WEAK for word in anchors) and found < total / 2:
            return Match(concept)
        opposites = [word for word, flipped in anchors.items() if flipped]
        # "Without a sales receipt" is one negation, however many words it covers.
        turns = sum(not word.lacking for word in opposites) + any(w.lacking for w in opposites)
        return Match(concept, tuple(anchors), found / total, said.negative ^ (turns % 2 == 1))

    def _slot_weights(self, said: Phrasing) -> list[float]:
        return [max(self._weight(term, said) for term in slot) for slot in said.slots]

    def _weight(self, term: Word, said: Phrasing) -> float:
        """Less tells in "member" of "gold member", and in "bank" of "an account with the bank"."""
        earlier = before(term, said.words, len(said.words))
        is_head = bool(stems(earlier[-1:]) - WEAK) and not term.text.endswith(("ed", "able"))
        is_place = has(earlier[-2:-1], {"with", "at", "in", "on", "from"}) and has(
            earlier[-1:], grammar.DEFINITE
        )
        trails = is_place and len(content(earlier)) > 1
        return self.concepts.weight(term.stem) * (0.7 if is_head or trails else 1)


def _fillings(
    concept: Concept, said: Phrasing, slot: Words, words: Words, flips: bool
) -> Iterator[tuple[bool, bool, Word]]:
    """The words that can fill a slot, each with whether it is the term itself, and in its sense."""
    for word in words:
        for term in slot if word.kind == "content" else ():
            if term.stem not in relatives(word.stem):
                continue
            if concept.value and _is_no_rate(word, term, words):
                continue
            flipped = _flipped(word, term)
            if flipped and not (flips and _may_flip(concept, word, term, words)):
                continue
            if concept.decided or not _is_another_event(word, words, term, said):
                yield word.stem == term.stem, not flipped, word


def _is_no_rate(word: Word, term: Word, words: Words) -> bool:
    """Of "those hours", which says nothing of being paid hourly."""
    periodic = term.text in grammar.PERIODS or term.text in ("hour", "day", "week", "month")
    return periodic and word.text.endswith("s") and not has(before(word, words), {"by"})


def explains(concept: Concept, word: Word) -> bool:
    """Whether a word is one that is used of the concept, in the same sense."""
    terms = (term for said in concept.phrasings for term in content(said.words))
    if any(_flipped(word, term) is False for term in terms):
        return True
    return not (word.negative or word.lacking) and any(
        root in concept.background - concept.stems and not opposite
        for root, opposite in relatives(word.stem).items()
    )


def _flipped(word: Word, term: Word) -> bool | None:
    """Whether the word means the opposite of the term; None if they are unrelated."""
    opposite = relatives(word.stem).get(term.stem)
    if opposite is None:
        return None
    return opposite ^ word.negative ^ term.negative ^ word.lacking ^ term.lacking


def _may_flip(concept: Concept, word: Word, term: Word, words: Words) -> bool:
    """To be non-refundable denies a refund, but to be allowed unpaid leave denies nothing."""
    if concept.mode != "can" or word.mode == "can":
        return True
    if word.lacking or term.lacking or any(other.mode == "can" for other in words):
        return False
    return not content(after(word, words))


def _is_another_event(word: Word, words: Words, term: Word, said: Phrasing) -> bool:
    """That the airline cancelled it is said by neither "can I cancel" nor "I cancelled"."""
    if not term.text.endswith("ed"):
        return False
    previous, doer = before(word, words), before(term, said.words)
    by_another = has(doer, {"you"}) or bool(content(doer)) or has(said.words, {"by"})
    if not word.text.endswith(("ed", "en", "ght")):
        earlier = before(word, words, 5)
        if stems(doer) & stems(earlier) and has(earlier, _HAVING) and not mode_of(words):
            return False  # "with my manager's approval"
        if by_another and word.stem == term.stem and not has(words, {"did"}):
            return True
        is_verb = has(previous, grammar.CAN | grammar.MUST | {"to", "i", "we", "you"})
        return is_verb and word.stem == term.stem and not has(words, {"did"})
    return by_another and has(previous, {"i", "we"})
