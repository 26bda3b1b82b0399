"""Which variable a number or a date is the value of."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Set
from datetime import date
from fractions import Fraction
from itertools import pairwise, takewhile
from typing import NamedTuple, cast

from guardrail.english import senses, units
from guardrail.english.senses import AGE, BEFORE, CHILD, COPULAS, DIRECTIONS, FREE, sense
from guardrail.english.tokens import Token
from guardrail.english.words import AUXILIARIES, is_past
from guardrail.logic.tree import Formula, Moment, Number, Op, Operator, Var
from guardrail.translation.embedded.lexicon import Term, content
from guardrail.translation.embedded.parts import Part, Unread
from guardrail.translation.numbers import Measured

_TIMES = ("time", "months", "business days", "nights")
_FAR_APART = ({"months", "hours"}, {"months", "minutes"})


class Fit(NamedTuple):
    explained: int  # words that nothing else accounts for
    cues: int  # words of its own
    named: int  # words of its name
    hints: int


def formula(term: Term, token: Token) -> Op:
    """As it was said. The checks convert the unit, and widen what is rough or inexact."""
    amount = token.amount
    assert amount is not None
    value: Formula
    if isinstance(amount.value, date):
        value = Moment(amount.value)
    else:
        unit = amount.unit or (term.unit if AGE in term.core else None)
        value = Measured(amount.value, unit) if unit else Number(amount.value)
    operator = cast(Operator, "==" if token.bound == "~" else token.bound)
    return Op(operator, (Var(term.variable.name), value))


def fitting(
    part: Part, index: int, terms: Collection[Term], named: Set[str], told: Set[str]
) -> dict[Term, Fit]:
    """The variables that the amount at `index` could give. `named` are words already explained."""
    token = part.tokens[index]
    assert token.amount is not None
    others = [i for i, other in enumerate(part.tokens) if other.amount and i != index]
    start = max((i + 1 for i in others if i < index), default=0)
    end = min((i for i in others if i > index), default=len(part.tokens))
    near = [*part.tokens[start:index], *part.tokens[index + 1 : end]]
    said, light = content(near), {t.sense for t in near if t.word in senses.LIGHT}
    following = next(iter(content(part.tokens[index + 1 : min(end, index + 2)])), None)
    bare = token.amount.unit is None and not isinstance(token.amount.value, date)
    fits: dict[Term, Fit] = {}
    for term in terms:
        known = term.words | also_known(term, token)
        cues = said & term.words - DIRECTIONS
        if not (_measures(term, token) and is_meant(part, term, told)):
            continue
        if following and following not in known | named | {AGE} and (term.outcome or not others):
            continue
        if (following == AGE) > (AGE in term.core) or (bare and not _counts(part, index, term)):
            continue
        if is_time(term) and not (bare or cues - named or said & DIRECTIONS or term.outcome):
            # With no word to go by, it must be the only time here, and in the variable's own unit.
            rivals = [t for t in terms if t is not term and not t.outcome and _measures(t, token)]
            framed = term.tenure or AGE in said or part.has({"in"})
            if rivals and is_converted(term, token) and not framed:
                continue
            if any(_measures(term, part.tokens[i]) for i in others):
                continue
        if term.outcome or _is_given(part, index, term, near, named):
            covered = len(said & known - named) + (following in term.named)
            own = len(said.intersection(term.named))
            fits[term] = Fit(covered, len(cues), own, len(light & term.hints))
    return fits


def best(
    fits: Mapping[Term, Fit], token: Token, asked: Collection[Term], stated: Collection[Formula]
) -> list[Term]:
    """Those that explain most words; of them, what was asked about or said before."""
    if not fits:
        raise Unread("it cannot tell what a number stands for")
    most = max(fit.explained for fit in fits.values())
    terms = [term for term, fit in fits.items() if fit.explained == most]
    givens = [term for term in terms if not term.outcome]
    likely = [term for term in givens if formula(term, token) in stated]
    if token.bound != "==":  # a bound is usually on what the customer brings
        terms = [term for term in givens if fits[term].cues] or terms
        likely = likely if most else [term for term in givens if term in terms]
    elif not any(fits[term].cues or fits[term].hints for term in givens):
        likely = likely or [term for term in terms if term.outcome and _is_money(term)]
    terms = [term for term in terms if term in asked] or likely or terms
    unit = token.amount and token.amount.unit
    rank = {t: (fits[t][1:], bool(t.unit and units.canonical(t.unit) == unit)) for t in terms}
    return [term for term in terms if rank[term] == max(rank.values())]


def also_known(term: Term, token: Token | None) -> frozenset[str]:
    """Words that go with any number of this sort."""
    if term.value is not None:
        return frozenset()
    known = senses.senses("limit minimum after") if token else frozenset()
    if term.outcome and term.charged:
        known |= senses.senses("fee rate") | (set() if token else {FREE, sense("waived")})
    elif term.outcome and term.unit and units.canonical(term.unit) == "percent":
        known |= senses.senses("off" if sense("discount") in term.core else "back")
        known |= set() if token or sense("refund") not in term.core else {sense("full")}
    elif term.outcome and _is_money(term) and sense("discount") in term.core:
        known |= {sense("off")}
    elif term.outcome and sense("refund") in term.core:
        known |= {sense("back")}
    elif term.tenure:
        known |= senses.senses("reach")
    elif _dimension(term.unit) == "length":
        known |= senses.senses("away far live")
    elif not term.outcome and _is_money(term):
        known |= senses.senses("fee paid spent") if _is_price(term) else set()
    return known


def is_meant(part: Part, term: Term, told: Set[str]) -> bool:
    """Money flows the right way, and no "late" or "extra" of the variable's name is missing."""
    if not term.outcome:
        return not part.has(senses.PAY) or part.asks or not _is_money(term) or _is_price(term)
    if part.flow == ("get" if term.charged else "pay") and not is_time(term):
        return False
    spoken = told | {token.sense for token in part.tokens}
    if term.purpose and term.purpose.isdisjoint(spoken):
        return False
    return senses.RESTRICTING.intersection(term.named) - {FREE} <= spoken


def is_sought(part: Part, term: Term, cued: bool) -> bool:
    """Whether "how long", "how much" or "what" could be asking for it."""
    if part.has({"howlong"}):
        return is_time(term) and not part.has(senses.MUST)
    priced = senses.PRICES.intersection(term.named[-1:]) and part.has({"howmuch"})
    if (part.flow or priced) and part.has({"howmuch", "what"}) and _is_money(term):
        return True
    return cued and part.has({"howmuch", "what"}) and not part.has(senses.MUST)


def is_time(term: Term) -> bool:
    return _dimension(term.unit) in _TIMES


def is_converted(term: Term, token: Token) -> bool:
    """It is a time in a unit other than the variable's own."""
    unit = token.amount.unit if token.amount else None
    return is_time(term) and unit != units.canonical(term.unit or "")


def _dimension(unit: str | None) -> str | None:
    return units.dimension(unit) if unit else None


def _is_price(term: Term) -> bool:
    return not senses.senses("fee paid spent bill amount").isdisjoint(term.words | term.hints)


def _is_money(term: Term) -> bool:
    return _dimension(term.unit) in (units.MONEY, *units.CURRENCIES)


def _measures(term: Term, token: Token) -> bool:
    amount, kind = token.amount, term.variable.type.kind
    assert amount is not None
    if isinstance(amount.value, date) or kind in ("date", "datetime"):
        return type(amount.value).__name__ == kind and not amount.ambiguous
    if amount.upto is not None:
        return False
    if amount.ambiguous:  # "yesterday" is one day, but no certain number of hours
        return amount.unit == "days" and units.canonical(term.unit or "") == "days"
    if amount.unit is None:
        return True
    if {_dimension(amount.unit), units.canonical(term.unit or "")} in _FAR_APART:
        return False
    return term.unit is not None and units.convert(Fraction(1), amount.unit, term.unit) is not None


def _counts(part: Part, index: int, term: Term) -> bool:
    """A number with no unit: "3 bags", "a score of 700", "I am 30", or one that stands alone."""
    before = [t for t in part.tokens[:index] if t.word not in senses.LIGHT | {"a", "an", "it"}]
    following = content(part.tokens[index + 1 : index + 3])
    linked = bool(before) and before[-1].word in COPULAS
    label = before[-1 - linked].sense if len(before) > linked else ""
    if AGE in term.core:
        whom = label in senses.PARTIES | {CHILD} and part.tokens[index].bound != "=="
        return label == AGE or whom or (linked and not content(part.tokens[index + 1 : index + 2]))
    if linked and before[-1].word == "at" and not following & term.words:
        return False  # "can I hire at 19?"
    if _dimension(term.unit):  # the variable's name may stand for its unit: "15 credits"
        described = list(takewhile(lambda t: t.sense in term.words, part.tokens[index + 1 :]))
        if any(t.word[-1] == "s" and (t.sense,) == term.named for t in described[:1]):
            return True
        if any(units.canonical(t.word) == units.canonical(term.unit or "") for t in described):
            return True  # "8 free hours"
        named = {token.sense for token in before} >= set(term.named)
        named &= label in (*term.named, sense(term.unit or ""))
        return (linked and named and not following) or (term.outcome and len(part.tokens) == 1)
    if content(part.tokens[index + 1 : index + 2]) or following & set(term.named):
        return not term.words.isdisjoint(following)
    return label in term.named or (linked and label in term.words) or term.outcome


def _is_given(part: Part, index: int, term: Term, near: list[Token], named: Set[str]) -> bool:
    """An age must be worded as one, and any other number go with none but its own events."""
    said, before = {token.sense for token in near}, part.words[index - 1] if index else ""
    if AGE in term.core and not (part.has({"ago"}) and not term.personal):
        return _is_age(part, index, term)
    if term.variable.type.kind in ("date", "datetime"):
        return bool(said & term.core)
    cues = said & term.words - named - DIRECTIONS
    if not is_time(term):
        verb = part.words[index - 2] if index > 1 and before == "for" else ""
        return not is_past(verb) or sense(verb) in term.words | also_known(term, None) | {"buy"}
    onwards = [token for token in part.tokens[index + 1 :] if token in near]
    ways = {t.sense for t in takewhile(lambda t: t.word != "with", onwards[:2])} & DIRECTIONS
    ways = ways or ({BEFORE} if before == "in" else set())
    if onwards and (onwards[0].word in ("of", "from") or onwards[0].sense in DIRECTIONS):
        event = next((t.sense for t in onwards[1:] if content([t])), None)
        if onwards[0].word != "ago" and event and event not in term.words | senses.THINGS:
            return False  # "30 days from purchase" are not days from delivery
    if "late for" in " ".join(part.words) and term.last not in said - {sense("late")}:
        return False  # late for a train is not a late train
    if ways:
        adjectives = [b for a, b in pairwise(near) if a.word in ("a", "an", "the", "my")]
        verbs = (
            t for t in near if (is_past(t.word) or t.word in senses.DOING) and t not in adjectives
        )
        events = {t.sense for t in verbs if t.word not in AUXILIARIES | senses.HAVING}
        return ways <= term.words and (not events or bool(events & (term.core | term.hints)))
    held = term.tenure and sense("held") in term.core and said.intersection(term.named[:1])
    if held and before == "for" and "have had" in " ".join(part.words):
        return True  # "I have had my licence for a year"
    if term.tenure:
        return _is_tenure(part, index, said)
    if before == "for" and (part.has({"had"}) or (part.has({"been"}) and BEFORE in term.core)):
        return False  # how long a thing has been had is neither its length nor the time left
    bounded = part.tokens[index].bound not in ("==", "~") or said & senses.LIMITS
    return bool(cues or bounded or part.subject == "you" or before == "after") or not (
        term.core & DIRECTIONS
    )


def _is_tenure(part: Part, index: int, said: Set[str]) -> bool:
    """Time that has been spent, and not the length of a contract or of a plan for it."""
    before, after = ["", *part.words][index], [*part.words, ""][index + 1]
    if before in ("a", "an") or (part.asks and not said & senses.TENURE):
        return False
    if before in ("with", "after") or after in ("in", "into") or not part.finite:
        return True
    spent = senses.TENURE | senses.senses("here work done need meant")
    spent -= set() if before == "for" else {sense("member")}
    return bool(said & spent) or (before == "reach" and part.subject == "you")


def _is_age(part: Part, index: int, term: Term) -> bool:
    said, before = content(part.tokens), part.words[index - 1] if index else ""
    token = part.tokens[index]
    bounded = token.bound != "==" and token.amount and token.amount.unit is None
    if not (AGE in said or before in COPULAS | {"only"} or bounded):
        return False
    whose = content(part.tokens[index + 2 : index + 3]) if AGE in said else set()
    people = senses.PARTIES | {CHILD}
    thing = before in ("is", "was") and not part.subject and not said & people
    if term.personal or CHILD in term.core:
        thing |= not whose <= people and "am" not in part.words and part.subject != "third"
    mine = part.subject == "i" and part.has({"am", "be"}) and not part.asks
    return not thing if term.personal else not mine and not (thing and CHILD in term.core)
