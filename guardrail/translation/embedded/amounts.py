"""Which variable a number is the value of."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from fractions import Fraction

from guardrail.english import units
from guardrail.english.quantities import Quantity
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.concepts import MEASURES, Concept
from guardrail.translation.embedded.grammar import word_set
from guardrail.translation.embedded.matching import Context, Match, Matcher, explains
from guardrail.translation.embedded.syntax import is_verb
from guardrail.translation.embedded.words import (
    WEAK,
    Word,
    Words,
    after,
    before,
    content,
    has,
    is_past,
    related,
    senses,
    stem,
    stems,
)

_PAST = word_set("ago since")
_FUTURE = word_set("until till left before advance notice ahead away")
_SPANS = word_set("length duration long term service tenure stay")
_BEING = word_set("am is are be turn turns turned turning age aged 's")
_PRICED = word_set("amount value limit total allowance pay paid")
_SUMS = frozenset(map(stem, _PRICED | word_set("price cost income salary balance age weight")))
_SPENDING = word_set("cost costs spent paid total weighs earn earns")
_PAST_DAYS = frozenset({"yesterday", "last week", "last month"})
_EVENTS = frozenset(map(stem, ("buy", "order", "purchase", "arrive", "sell", "send")))
_ELAPSED = word_set("been since completed lived employed worked")
_OLDEST = 120


def match_amounts(matcher: Matcher, words: Words, context: Context) -> list[Match]:
    if sum(word.kind == "amount" for word in words) > 1 or has(words, grammar.NEGATORS):
        # In "two claims in the past 3 years", the second number is part of the variable's meaning.
        near = [concept for concept in matcher.concepts.near(words) if concept.measured]
        words = [word for word in words if not any(concept.mentions(word) for concept in near)]
    found = (_best(matcher, amount, near_it, context) for amount, near_it in _windows(words))
    return [match for match in found if match]


def repeats(match: Match, context: Context) -> bool:
    """Whether its number is the one that the user gave."""
    given = context.given.get(match.concept.name)
    said = match.amount.quantity if match.amount else None
    if given is None or said is None:
        return False
    if isinstance(given.value, date):
        return given.value == said.value
    return given.within(match.concept.unit) == said.within(match.concept.unit)


def has_subject(match: Match, words: Words, context: Context) -> bool:
    """Whether it is this price that is meant, among all the prices that a chat may name."""
    concept, said = match.concept, senses(stems(words))
    if concept in context.topics:
        return True
    # Two bags are not two free bags, though a termination fee is the early termination fee.
    is_named = bool((concept.subject - concept.restrictions) & said) and "free" not in concept.texts
    if concept.restrictions - said - context.implied and not (is_named or has(words, {"included"})):
        return False
    synonyms = concept.stems - WEAK - MEASURES - concept.named
    if concept.subject & said or (match.recall >= 0.9 and synonyms & stems(match.anchors)):
        return True
    # Straight after the question, a word of its description will do, or no word at all.
    hinted = match.recall >= 0.3 or all(explains(concept, word) for word in content(words))
    return context.answering and hinted


def _windows(words: Words) -> Iterator[tuple[Word, Words]]:
    """Each number, with the words that go with it rather than with the next."""
    places = [index for index, word in enumerate(words) if word.kind == "amount"]
    start = 0
    for place, following in zip(places, [*places[1:], None], strict=False):
        end = len(words) if following is None else _seam(words, place, following)
        yield words[place], words[start:end]
        start = end


def _seam(words: Words, left: int, right: int) -> int:
    between = range(left + 1, right)
    marks = [i for i in between if words[i].text in (",", "and", "but", "(", "plus", "or")]
    verbs = [i for i in between if words[i].text in grammar.AUXILIARIES | grammar.VERBS]
    links = [i for i in between if words[i].text in grammar.PREPOSITIONS - {"of"}]
    return (marks[-1:] or verbs[:1] or links[-1:] or [right])[0]


def _best(matcher: Matcher, amount: Word, words: Words, context: Context) -> Match | None:
    fitting = sorted(_fitting(matcher, amount, words, context), key=lambda match: -match.score)
    close = [match for match in fitting[:4] if match.score > fitting[0].score - 0.25]
    if not close:
        return None
    best = matcher.settle(close, words, weight=0.6)
    if _is_another_rate(best, words) or not _is_grounded(matcher, best, words, context, fitting):
        return None
    return best


def _fitting(matcher: Matcher, amount: Word, words: Words, context: Context) -> Iterator[Match]:
    rules_on = any(c.decided and not c.measured for c in matcher.concepts.near(words))
    for concept in matcher.concepts.measured:
        fit = _fit(concept, amount, words)
        if fit is None:
            continue
        match = matcher.align(concept, words, context.implied, flips=False)
        match = replace(match, amount=amount, negative=False)
        if fit <= 0 and not concept.decided and _is_a_label(match, words, context):
            continue
        if concept.decided and not context.telling:
            # A number with no unit may be an order's, or a count.
            bare = fit < 0 and concept.unit is not None and concept not in context.topics
            if bare or not has_subject(match, words, context):
                continue
        score = fit + match.recall + _expectation(match, context, rules_on)
        score -= 0.6 * _is_on_another_basis(concept, words)
        if fit > 0 or match.recall >= 0.3 or score > 0.24:
            yield replace(match, score=score)


def _is_a_label(match: Match, words: Words, context: Context) -> bool:
    """Whether a number with no unit may only name something: "building 14", "flight 220"."""
    concept, amount = match.concept, match.amount
    assert amount is not None and amount.quantity is not None
    is_whole = amount.text.isdigit() and amount.quantity.unit is None
    if not is_whole or concept in context.topics or repeats(match, context):
        return False
    if stems(after(amount, words)) & concept.named:
        return False  # "15 credits"
    if concept.is_time and "age" not in concept.stems:
        return True  # people give a time with its unit
    named = concept.named if units.dimension(concept.unit or "") is None else concept.named & _SUMS
    return any(
        not (word.stem in named or word.text in _SPENDING or is_verb(word) or is_past(word))
        for word in content(before(amount, words))
    )


def _is_on_another_basis(concept: Concept, words: Words) -> bool:
    """A total is no amount per person, nor the other way round."""
    total, each = has(words, {"total", "altogether"}), has(words, {"per", "each"})
    name = concept.phrasings[0].words
    if total and not each:
        return "per" in concept.described and not has(name, grammar.PERIODS | {"total"})
    return each and not total and has(name, {"total"}) and not has(words, grammar.PERIODS)


def _expectation(match: Match, context: Context, rules_on: bool) -> float:
    """`rules_on` says that the clause has some other outcome, of which this may be a fact."""
    concept = match.concept
    topical = concept in context.topics
    if context.telling:
        return -0.4 if concept.decided else 0.35 * topical
    if not concept.decided:
        bounds = concept.name in context.given and bool(match.amount and match.amount.op != "==")
        return 0.25 * (bounds or repeats(match, context)) + 0.2 * topical
    if match.recall < 0.4 and (rules_on or context.asking):
        return -0.3 + 0.25 * topical
    return 0.1 + 0.4 * topical


def _fit(concept: Concept, amount: Word, words: Words) -> float | None:
    """How well the number's unit suits the variable; None if it cannot be its value."""
    quantity, kind = amount.quantity, concept.variable.type.kind
    assert quantity is not None
    if isinstance(quantity.value, date):
        fits = kind == "date" or (kind == "datetime" and isinstance(quantity.value, datetime))
        return 0.2 if fits else None
    if kind in ("date", "datetime"):
        return None
    if quantity.unit is None:
        return _fit_without_unit(concept, amount, quantity.value, words)
    if concept.unit is None:
        priced = quantity.unit in units.CURRENCIES and bool(concept.texts & _PRICED)
        return -0.1 if priced or quantity.unit in concept.texts else None
    size = units.convert(Fraction(1), quantity.unit, concept.unit)
    if size is None or _runs_backwards(concept, amount, words):
        return None
    if _only_says_when(concept, amount, words) or _is_still_to_come(concept, amount, words):
        return None
    if "age" in concept.stems and not concept.decided:
        if _says_age(amount, words):
            return 0.45
        return None if _frame(amount, words) == "past" and not _tense(concept) else 0.05
    if "old" in amount.text or has(after(amount, words), {"old"}):
        return 0.02
    # Nobody counts weeks in minutes, so the further apart two units are, the worse the fit.
    apart = abs(math.log10(size.high or 1))
    if (concept.is_time and apart > 3) or (
        not size.exact and apart > (1 if concept.decided else 2)
    ):
        return None
    closeness = max(0.02, 0.3 - 0.04 * apart - 0.15 * (not size.exact))
    return closeness + 0.15 * (_frame(amount, words) == (_tense(concept) or ""))


def _fit_without_unit(
    concept: Concept, amount: Word, value: Fraction, words: Words
) -> float | None:
    has_dimension = units.dimension(concept.unit or "") is not None
    counted = content(after(amount, words, 3)) if content(after(amount, words)) else []
    if has(counted[:1], grammar.DEALINGS) and counted[0].stem not in concept.counted:
        return None  # "two reservations" is no number of passengers on one
    if amount.op != "==" and has(before(amount, words), grammar.CHILDREN | grammar.PARTIES):
        counted = []  # "children under 5 ride free"
    if senses(stems(counted)) & concept.stems:
        return (None if amount.text == "one" else -0.2) if has_dimension else 0.3
    being = has(before(amount, words, 3), _BEING)
    if "age" in concept.stems and not counted:
        if units.canonical(concept.unit or "years") != "years" and not _says_age(amount, words):
            return None
        likely = being or _says_age(amount, words) or amount.op != "==" or not content(words)
        return None if value > _OLDEST or has(after(amount, words), {"of"}) else 0.3 * likely
    if not has_dimension:  # a bare decimal is a grade or a score
        is_score = concept.unit is None and concept.variable.type.kind == "real"
        return 0.3 * (is_score and "." in amount.text and not counted)
    if (
        counted
        or amount.text in ("once", "twice")
        or (being and has(before(amount, words, 2), {"you", "i", "he", "she"}))
    ):
        return None
    labelled = units.canonical(concept.unit or "") in {units.canonical(word.text) for word in words}
    return 0.3 if labelled else -0.1  # "Weeks of leave: 20"


def _only_says_when(concept: Concept, amount: Word, words: Words) -> bool:
    """In "I worked 50 hours last week", last week is no number of hours."""
    return (
        amount.text in _PAST_DAYS
        and units.canonical(concept.unit or "") == "hours"
        and (_tense(concept) != "past")
    )


def _is_still_to_come(concept: Concept, amount: Word, words: Words) -> bool:
    """To want to work abroad for 4 weeks is not to have worked for 4 weeks."""
    if concept.decided or not concept.described & _ELAPSED or _frame(amount, words) != "span":
        return False
    earlier = before(amount, words, len(words))
    happened = any(map(is_past, earlier)) or has(earlier, {"have", "has", "here"})
    return not happened and (
        has(earlier, {"to", "can", "could"})
        or (not has(words, {"i", "we", "you"}) and any(w.text.endswith("ing") for w in earlier))
    )


def _says_age(amount: Word, words: Words) -> bool:
    return has(words, {"old", "age", "aged"}) or amount.text.endswith("yo") or "old" in amount.text


def _tense(concept: Concept) -> str | None:
    tenses = (("past", _PAST), ("future", _FUTURE), ("span", _SPANS))
    return next((tense for tense, signs in tenses if concept.described & signs), None)


def _frame(amount: Word, words: Words) -> str | None:
    if has(after(amount, words), _PAST) or amount.text in _PAST_DAYS:
        return "past"
    ahead = has(before(amount, words), {"in"}) or has(after(amount, words), _FUTURE)
    if ahead or amount.text == "tomorrow":
        return "future"
    return "span" if has(before(amount, words), {"for"}) else None


def _runs_backwards(concept: Concept, amount: Word, words: Words) -> bool:
    """Three days ago is no time until something, and in three days is no time since."""
    tense, frame = _tense(concept), _frame(amount, words)
    begins_later = tense == "span" and not concept.decided and has(before(amount, words), {"in"})
    return {tense, frame} == {"past", "future"} or (
        begins_later and not has(before(amount, words, 2), {"am", "is"})
    )


def _is_another_rate(match: Match, words: Words) -> bool:
    """$2,000 a month is no annual income, and nor is it the size of a loan."""
    said, own = (
        {text.replace("nightly", "daily") for text in grammar.PERIODS.intersection(texts)}
        for texts in ([word.text for word in words], match.concept.texts)
    )
    return bool(said - own) if own else bool(said - {"daily"}) and match.recall < 0.5


def _is_grounded(
    matcher: Matcher, match: Match, words: Words, context: Context, fitting: list[Match]
) -> bool:
    """Whether more than the unit says that the number is this variable's."""
    concept, amount = match.concept, match.amount
    assert amount is not None and amount.quantity is not None
    if repeats(match, context) or (concept.decided and concept in context.topics):
        return True
    if concept.name in context.given and has(words, grammar.LIMITS | {"period"}):
        return True
    if _measures_something_else(matcher, match, after(amount, words)):
        return False
    if concept.is_time and not concept.decided and _times_another_event(matcher, match, words):
        return False
    if match.recall >= 0.4:
        return True
    if amount.text in _PAST_DAYS | {"tomorrow"} and not match.anchors:
        return False
    rivals = [
        m for m in fitting if m.concept is not concept and m.concept.decided == concept.decided
    ]
    contested = any(rival.anchors and rival.score > match.score - 0.1 for rival in rivals)
    if not contested and not _has_foreign_words(matcher, concept, words):
        return True
    alone = all(rival.score < match.score - 0.2 for rival in rivals)
    # Any two sentences with a time in them look alike, so the time is left out.
    said = [word for word in words if word is not amount or not concept.is_time]
    return matcher.likeness(concept, said) >= (_least_likeness(amount.quantity) if alone else 0.5)


def _least_likeness(quantity: Quantity) -> float:
    """Anything can have a price, but a time is the time of some one event."""
    return 0.25 if quantity.unit in units.CURRENCIES else 0.35


def _measures_something_else(matcher: Matcher, match: Match, following: Words) -> bool:
    """As in "$60 off", "a 10-hour layover" and "the flight was 6 hours long"."""
    concept = match.concept
    for word in following:
        if word.text in ("left", "remaining") and _tense(concept) == "future":
            return False
        if word.text in grammar.SHIFTING:
            return word.text not in concept.texts and not explains(concept, word)
        if word.text == "long":
            return not concept.named & {*map(stem, _SPANS), *stems(match.anchors)}
        if (
            concept.is_time
            and not match.anchors
            and word.kind == "content"
            and word.text not in grammar.DEALINGS
        ):
            return matcher.concepts.is_strange(word)
    return False


def _times_another_event(matcher: Matcher, match: Match, words: Words) -> bool:
    """Opened 5 days ago is not delivered 5 days ago, where opening has a variable of its own."""
    verbs = [w for w in content(words) if w.text.endswith("ed") and not explains(match.concept, w)]
    others = matcher.concepts.near(verbs)
    own = match.concept.named & related(match.anchors)
    return (
        not own
        and any(
            c.variable.type.kind == "bool" and not c.decided and c.named <= related(verbs)
            for c in others
        )
        and has(words, {"ago"})
    )


def _has_foreign_words(matcher: Matcher, concept: Concept, words: Words) -> bool:
    concepts = matcher.concepts
    events = [w for w in content(words) if w.stem in _EVENTS and not concepts.near([w])]
    strange = [
        w
        for w in content(words)
        if concepts.is_strange(w)
        and not explains(concept, w)
        and w.text not in _BEING | grammar.CORRECTING
        and not (w.text in grammar.PEOPLE and "age" in concept.stems)
    ]
    if has(words, {"ago"}) and any(not near.decided for near in concepts.near(words)):
        # "A kitchen fire 5 days ago": only a verb could make it the time of another event.
        strange = [word for word in strange if word.text.endswith("ed")]
    # Nor is the length of "the journey" a delay, where the journey is another variable's word.
    others = [
        w
        for w in content(words)
        if w.stem not in WEAK and w.text not in grammar.LIGHT and not explains(concept, w)
    ]
    borrowed = (
        concept.is_time
        and not concept.decided
        and any(not c.value and not c.decided for c in concepts.near(others))
    )
    return bool(events or strange or borrowed)
