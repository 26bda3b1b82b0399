"""One clause into the outcomes that it speaks of, the facts that it names, and what is left."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from guardrail.english import units
from guardrail.english.quantities import Quantity
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.amounts import match_amounts
from guardrail.translation.embedded.candidates import candidates, choose
from guardrail.translation.embedded.concepts import Concepts
from guardrail.translation.embedded.matching import Context, Match, Matcher, explains
from guardrail.translation.embedded.negation import apply_negation
from guardrail.translation.embedded.words import (
    WEAK,
    Mode,
    Word,
    Words,
    after,
    before,
    content,
    has,
    mode_of,
)

LONGEST_CLAUSE = 80  # words; no longer one would be read right
_MOST_UNKNOWN = 4  # words of a clause that are worth looking up in the embedder
_SAME_WORD = 0.66  # the cosine at which an unknown word is taken for a known one
_SAME_KIND = 0.55  # and at which it is taken for an instance of an enum's value
_SHARES = {"full": 100, "fully": 100, "half": 50}
_OUTSIDE = grammar.word_set("outside out")
_JOINTS = grammar.word_set("and or nor plus , ( without to")


@dataclass(frozen=True)
class Statement:
    words: Words
    outcomes: tuple[Match, ...]
    facts: tuple[Match, ...]
    near: tuple[Match, ...]  # concepts that were only partly said
    left: tuple[Word, ...]  # words and numbers that no match accounts for
    mode: Mode | None
    negated: bool  # of the clause as a whole; the matches have it already
    tangled: bool

    @property
    def matches(self) -> tuple[Match, ...]:
        return self.outcomes + self.facts

    @property
    def hedged(self) -> bool:
        return any(word.kind == "hedge" for word in self.words)

    @property
    def crowded(self) -> bool:
        """Whether there are more matches than the clause has joints to hang them on."""
        joints = sum(word.text in _JOINTS for word in self.words)
        named = [match for match in self.outcomes if not match.concept.measured]
        exact = [m.concept.name for m in self.matches if m.amount and m.amount.op == "=="]
        return len(named) > joints + 1 or len(self.facts) > 3 or len(exact) > len(set(exact))

    def rival(self) -> Statement:
        """With every close call taken the other way."""
        outcomes = tuple(match.rival or match for match in self.outcomes)
        return replace(self, outcomes=outcomes, facts=tuple(m.rival or m for m in self.facts))


def interpret(matcher: Matcher, words: Words, context: Context) -> Statement:
    amounts = match_amounts(matcher, words, context)
    offered = candidates(matcher, words, context)
    chosen = [
        _as_share(match, words) for match in (*amounts, *choose(matcher, offered, amounts, words))
    ]
    chosen = [_turned_outside(match, words) for match in chosen]
    left = _left(chosen, words)
    unknown = [w for w in content(left) if not w.negative and not matcher.concepts.near([w])]
    if len(unknown) <= _MOST_UNKNOWN:
        chosen += _instances(matcher, unknown, chosen, words)
        paraphrases = [word for word in unknown if _is_paraphrase(matcher, word, chosen)]
        left = [word for word in _left(chosen, words) if word not in paraphrases]
    negation = apply_negation(chosen, words)
    named = {match.concept.name for match in chosen}
    return Statement(
        words,
        outcomes=tuple(match for match in negation.matches if match.concept.decided),
        facts=tuple(match for match in negation.matches if not match.concept.decided),
        near=tuple(match for match in offered if match.concept.name not in named),
        left=tuple(left),
        mode=mode_of(words),
        negated=negation.whole,
        tangled=negation.tangled,
    )


def elliptical(concepts: Concepts, statement: Statement, context: Context) -> Match | None:
    """The outcome that "you can" or "you don't need one" leaves unsaid."""
    mode = statement.mode
    outcomes = [concept for concept in concepts.all if concept.decided]
    fitting = [
        topic
        for topic in context.topics
        if topic.decided
        and (topic.mode or mode) == mode
        and not (mode == "can" and topic.is_charge)
    ]
    if has(statement.words, grammar.QUALIFYING):
        named = [c for c in outcomes if c.texts & grammar.QUALIFYING and not c.measured]
        plain = [concept for concept in named if not concept.phrasings[0].slots]
        fitting = [topic for topic in fitting if topic in named] or plain or fitting or named
    elif not fitting:
        fitting = [concept for concept in outcomes if concept.mode == mode]
        fitting = fitting if len(fitting) == 1 else []
    if fitting and fitting[0] in context.topics:
        fitting = fitting[:1]
    if not 1 <= len(fitting) <= 2:
        return None
    first, *others = (
        Match(c, negative=statement.negated ^ c.phrasings[0].negative) for c in fitting
    )
    return replace(first, rival=next(iter(others), None))


def _as_share(match: Match, words: Words) -> Match:
    """A full refund and half pay are percentages."""
    share = next((word for word in words if word.text in _SHARES), None)
    if (
        share is None
        or match.amount
        or not match.concept.decided
        or units.canonical(match.concept.unit or "") != "percent"
    ):
        return match
    quantity = Quantity(Fraction(_SHARES[share.text]), "percent", share.span)
    return replace(match, anchors=(*match.anchors, share), amount=replace(share, quantity=quantity))


def _turned_outside(match: Match, words: Words) -> Match:
    """To live outside the county is not to live in it."""
    if match.concept.variable.type.kind != "bool" or match.concept.texts & _OUTSIDE:
        return match
    for anchor in match.anchors:
        lead = [w for w in before(anchor, words, 3) if w.text not in grammar.DEFINITE | {"of"}]
        if has(lead[-1:], {"outside"}) and lead[-1] not in match.anchors:
            return replace(match, anchors=(*match.anchors, lead[-1]), negative=not match.negative)
    return match


def _left(chosen: list[Match], words: Words) -> list[Word]:
    def is_read(word: Word, match: Match) -> bool:
        concept = match.concept
        if word.lacking and match.lacking:  # "without travel insurance"
            word = word if word in match.words else replace(word, lacking=False)
        return word in match.words or (
            concept.mentions(word) if word.quantity else explains(concept, word)
        )

    meaningful = (w for w in words if w.kind in ("content", "amount") and not _is_light(w, words))
    return [word for word in meaningful if not any(is_read(word, match) for match in chosen)]


def _is_light(word: Word, words: Words) -> bool:
    """That staff can return it is about returns; that you can return it to staff says more."""
    if word.text not in grammar.PARTIES:
        return word.text in grammar.LIGHT
    links = before(word, words, 4)
    reaches = has(links, {"to"}) and not has(words, {"available", "applies", "apply"})
    return not reaches and not has(links, {"with", "by"})


def _instances(matcher: Matcher, unknown: Words, chosen: list[Match], words: Words) -> list[Match]:
    """A word that the vocabulary lacks may still be a case of one of an enum's values."""
    settled = {match.concept.name for match in chosen}
    values = [
        c
        for c in matcher.concepts.all
        if c.value and c.named - WEAK and not c.decided and c.name not in settled
    ]
    found = []
    for word in unknown if values else ():
        is_verb = word.text.endswith("ed") or has(before(word, words), {"i", "never", "not", "we"})
        modifies = any(noun in unknown for noun in after(word, words))
        if is_verb or modifies or word.stem in WEAK or len(word.text) < 3:
            continue
        likeness = {value: matcher.word_likeness(value, word) for value in values}
        best = max(values, key=likeness.__getitem__)
        score, second = likeness.pop(best), max(likeness.values(), default=0)
        if score >= _SAME_KIND and score - second >= 0.15:
            found.append(Match(best, (word,), score, word.lacking, score))
    return found


def _is_paraphrase(matcher: Matcher, word: Word, chosen: list[Match]) -> bool:
    outcomes = (match.concept for match in chosen if match.concept.decided)
    return not word.lacking and any(matcher.word_likeness(c, word) >= _SAME_WORD for c in outcomes)
