"""Whether what the user says of a variable can be taken as so."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from guardrail.english import units
from guardrail.logic.tree import Formula
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.concepts import Concept, Concepts
from guardrail.translation.embedded.formulas import formula
from guardrail.translation.embedded.grammar import word_set
from guardrail.translation.embedded.matching import Match, Matcher, explains
from guardrail.translation.embedded.roles import is_misplaced
from guardrail.translation.embedded.statements import Statement
from guardrail.translation.embedded.syntax import has_verb
from guardrail.translation.embedded.words import (
    WEAK,
    Word,
    Words,
    after,
    before,
    content,
    definite,
    has,
    related,
    senses,
    spoken,
    stem,
    stems,
)

_UNREAL = word_set(
    "formerly previously originally planning considering thinking wish wanted former ex"
)
_INTENDING = word_set("want wants like going plan planning need hope hoping trying about intend")
_MOVING = word_set("upgrade upgrading downgrade switch change")
_HAVING = grammar.LOSING | word_set("filed signed enrolled paying paid sorry needs while")
_FAINTLY = 0.3  # the same, for initials and for what the user denies being
_STORY = 0.35  # and for a whole clause, where it tells of things that the policy has no word for
_SUSPICIOUS = 0.5  # the cosine at which unread words may be about a rare exception


def told(matcher: Matcher, statement: Statement) -> Iterator[tuple[Match, Formula | None]]:
    """Each fact with what it says, or with None where that is in doubt."""
    for match in statement.facts:
        if match.amount and match.negative and match.amount.op == "==":
            continue  # "18 months, not 8"
        if match.concept.measured and not match.amount and not match.negative:
            continue
        if match.concept.value and _is_a_place(match, statement.words):
            continue
        if not match.amount and not match.concept.value and has(statement.left, grammar.LOSING):
            match = replace(match, negative=not match.negative)  # a lost receipt is none
        misplaced = is_misplaced(matcher, match, statement)
        doubtful = misplaced or _is_doubtful(matcher.concepts, match, statement)
        yield match, None if doubtful else formula(match)


def is_presupposed(match: Match, question: Words) -> bool:
    """To ask what the protection plan covers is not to have it."""
    if not has(match.concept.phrasings[0].words[:1], {"has"}):
        return True
    is_subject = has(question[1:2], {"the"})
    return has(question, {"my", "our", "without", "have", "no"}) or (
        has(question, {"with"}) and not is_subject
    )


def suspected(matcher: Matcher, statement: Statement, names: Words) -> Iterator[str]:
    """The variables that words left unread may be about, so that none of them is assumed.

    `names` are the words that were written with a capital.
    """
    concepts = matcher.concepts
    left = [word for word in content(statement.left) if word.stem not in WEAK]
    for match in statement.near:
        telling = [word for word in match.anchors if word in left and not concepts.is_common(word)]
        described = {root for said in match.concept.phrasings[:2] for root in stems(said.words)}
        if (
            telling
            and not match.concept.decided
            and (match.recall >= 0.5 or described & related(telling))
        ):
            yield match.concept.name
    unknown = [word for word in left if not concepts.knows(word)]
    places = [
        word
        for word in unknown
        if word in names and has(before(word, statement.words), {"in", "to"})
    ]
    initials = [word for word in unknown if word in names and 2 < len(word.text) < 5]
    denies = statement.negated and not statement.matches and has(statement.words, {"i", "we"})
    # "I owe $40" may be of an unpaid balance, even where a fee has taken the number.
    priced = (w for match in statement.outcomes if match.amount for w in match.anchors)
    loose = stems([*left, *priced]) - WEAK
    unsure = has(statement.words, {"unsure"}) and bool(left) and not statement.mode
    barred = unsure or _reports_a_ban(concepts, statement)
    for concept in (concept for concept in concepts.all if concept.variable.assume is not None):
        if (
            barred
            or any(concepts.weight(root) == 1 for root in loose & concept.stems)
            or (unknown and _may_be_about(matcher, concept, unknown))
            or (places and not concept.stems.isdisjoint(senses([stem("abroad")])))
            or (initials and matcher.likeness(concept, initials) >= _FAINTLY)
            or (len(unknown) > 1 and matcher.likeness(concept, statement.words) >= _STORY)
            or (denies and matcher.likeness(concept, statement.words) >= _FAINTLY)
        ):
            yield concept.name


def unsettles(word: Word, words: Words, match: Match) -> bool:
    """Whether an unread word may be more of the number that a match took for the whole."""
    quantity, unit = word.quantity, match.concept.unit
    if quantity is None:
        return word.text == "half" and unit in units.CURRENCIES
    if quantity.unit is None:
        lead = before(word, words, 2)
        is_age = has(lead[-1:], {"am", "is", "are", "'s"}) and not has(lead, {"it", "that"})
        return (
            not is_age and quantity.within(None) is not None and bool(units.dimension(unit or ""))
        )
    if word.text.startswith(("last", "yesterday")) and units.canonical(unit or "") == "hours":
        return False
    size = units.convert(Fraction(1), quantity.unit, unit) if unit else None
    # Days are not more of an age in years.
    return size is not None and (not match.concept.is_time or Fraction(1, 20) < size.high < 40)


def _reports_a_ban(concepts: Concepts, statement: Statement) -> bool:
    """A tag that says "no returns" tells of some exception, though not of which."""
    words = statement.words
    if has(words, {"i", "we"}) and not has(words, {"it", "was"}):
        return False
    cannot = statement.mode == "can" and has(words, {"not"}) and not has(words, {"i", "we"})
    denied = [w for w in content(words) if cannot or w.negative or has(before(w, words), {"no"})]
    return any(
        concept.decided and concept.mode == "can" and concept.named & related(denied)
        for concept in concepts.near(denied)
    )


def _may_be_about(matcher: Matcher, concept: Concept, words: Words) -> bool:
    initials = " ".join(
        "".join(word.text[0] for word in said.words) for said in concept.phrasings[:2]
    )
    return (
        any(len(word.text) > 2 and word.text in initials for word in words)
        or matcher.likeness(concept, words) >= _SUSPICIOUS
        or any(matcher.word_likeness(concept, word, own=True) >= _SUSPICIOUS for word in words)
    )


def _is_doubtful(concepts: Concepts, match: Match, statement: Statement) -> bool:
    words, left = statement.words, statement.left
    if statement.hedged or statement.tangled or has(left, _UNREAL):
        return True
    if has(words, {"nobody"}) and "nobody" not in match.concept.texts:
        return True  # that nobody else did may mean that the user did
    if statement.negated and left and not statement.outcomes:
        return True  # the "not" belongs to words that were not read
    if has(words, {"or"}) and len(statement.facts) > 1 and not match.negative:
        return True
    if match.amount:
        return _is_intended(match, words) or _is_another_measure(
            concepts, match, match.amount, statement
        )
    if _is_intended(match, words) or has(left, grammar.UNDOING):
        return True
    return (
        _is_a_modifier(concepts, match, statement)
        if match.concept.value
        else _is_of_something_else(match, statement)
    )


def _is_a_place(match: Match, words: Words) -> bool:
    """A taxi to the hotel is no hotel."""
    lead = before(match.anchors[0], words, 2)
    return has(lead[:1], {"outside", "near", "from", "to", "at"}) and has(lead[1:], {"the"})


def _is_a_modifier(concepts: Concepts, match: Match, statement: Statement) -> bool:
    """Nor is the hotel spa."""
    following = content(after(match.anchors[-1], statement.words))
    nouns = [
        word
        for word in following
        if word in statement.left and not word.text.endswith(("ed", "s", "ing"))
    ]
    is_thing = definite(match.anchors[-1], statement.words) and has_verb(
        after(match.anchors[-1], statement.words, 2)
    )
    return is_thing and any(
        concepts.is_strange(w) and w.text not in grammar.DEALINGS for w in nouns
    )


def _is_of_something_else(match: Match, statement: Statement) -> bool:
    """Whether unread words lead up to it: "the box was damaged", "I was worried it was broken"."""
    words = statement.words
    earlier = [word for word in content(statement.left) if word.span[1] <= match.start]
    own_thing = [word for word in earlier[:1] if has(before(word, words), {"my", "our"})]
    telling = [
        w for w in earlier if w not in own_thing and w.stem not in WEAK and w.text not in _HAVING
    ]
    return bool(telling) or has(earlier, {"old", "other", "last"})


def _is_intended(match: Match, words: Words) -> bool:
    """To be going to resign is no resignation, but to want to borrow $500 is a request."""
    concept = match.concept
    earlier = [word for word in words if word.span[1] <= match.start]
    if concept.value and has(earlier[-2:], {"to"}) and has(earlier, _MOVING):
        return True
    is_past = any(text.endswith("ed") for text in concept.described)
    aims = [word for word in earlier if word.text == "to" and has(before(word, words), _INTENDING)]
    if not aims:
        return has(earlier[:2], {"should"}) or (has(earlier[-1:], {"will"}) and is_past)
    verb = after(aims[-1], words)
    if concept.variable.type.kind != "bool":
        return has(verb, {"reach", "become", "upgrade"}) or has(earlier, {"hope", "hoping"})
    is_state = is_past or bool(concept.described & {"has", "have"})
    brings_it_about = any(
        word in match.anchors or explains(concept, word) for word in content(verb)
    )
    return has(verb, {"get", "become", "buy", "add", "join", "be"}) or (
        is_state and brings_it_about
    )


def _is_another_measure(
    concepts: Concepts, match: Match, amount: Word, statement: Statement
) -> bool:
    """My high school GPA is not the GPA that the policy means, nor last year's this year's."""
    words = statement.words
    if "last year" in spoken(words) and not match.anchors:
        return True
    strange = [word for word in content(statement.left) if concepts.is_strange(word)]
    named = [word for word in match.anchors if word.stem in match.concept.named]
    if any(modifier in strange for word in named for modifier in before(word, words)):
        return True
    if (
        has(before(amount, words), {"by"})
        and "by" not in match.concept.texts
        and not match.concept.is_time
    ):
        return True  # "it dropped by 20"
    # What follows a number qualifies it, except the thing that a price or an age is of.
    following = after(amount, words, len(words))
    thing = list(takewhile(lambda word: word.kind == "content", following))
    labels = has(before(amount, words), grammar.DEFINITE | {"a", "an"}) or has(thing[:1], {"ago"})
    priced = (
        match.concept.unit in units.CURRENCIES | {units.MONEY}
        and has(following[:1], {"for", "on", "at", "with"})
        and not has(following[:2], {"top"})
    )
    qualifiers = [
        word
        for word in following
        if word in strange
        and not (labels and word in thing)
        and not any(noun in match.anchors for noun in after(word, words))  # "the Denver office"
    ]
    return has(statement.left, grammar.UNDOING) or (
        bool(qualifiers) and not priced and not statement.outcomes
    )
