"""The numbers that a text gives."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from text_to_num import alpha2digit

from guardrail.english.quantities import Quantity, quantities
from guardrail.english.wording import IMPLIED, OR_SO, ROUGHLY
from guardrail.logic.tree import (
    Formula,
    Number,
    walk,
)
from guardrail.policy.model import Vocabulary
from guardrail.readings import Span
from guardrail.translation.quotes import overlap
from guardrail.translation.wording import described

NOWHERE = (0, 0)
_CONTEXT = 60  # characters either side of a quote, so that "2" is still seen to be "2 years"
_NUMERAL = re.compile(r"\d+(?:[.,'\u202f\u00a0 ]\d{3}(?!\d))*(?:[.,]\d+)?")
_MOST_DIGITS = 40


@dataclass(frozen=True)
class Heard:
    quantity: Quantity
    rough: bool = False
    borrowed: bool = False  # it is not in the words that a formula stands for


def heard_in(text: str, span: Span | None = None, english: bool = True) -> list[Heard]:
    """The numbers in a span of a text, with offsets into the whole text."""
    start, end = span or (0, len(text))
    # A number does not go on into another line, where "- 30" would make a range of it.
    offset = max(start - _CONTEXT, text.rfind("\n", max(0, start - _CONTEXT), start) + 1)
    around = text[offset:end] + text[end : end + _CONTEXT].partition("\n")[0]
    heard = []
    for quantity in (quantities if english else numerals)(around):
        left, right = quantity.span[0] + offset, quantity.span[1] + offset
        if overlap((left, right), (start, end)):
            rough = ROUGHLY.search(text, max(0, left - 20), left) or OR_SO.match(text, right)
            heard.append(Heard(replace(quantity, span=(left, right)), bool(rough)))
    if span and english:  # beside another number, "a week" can pass for "per week"
        own = [(h.quantity.span[0] - start, h.quantity.span[1] - start) for h in heard]
        alone = (h for h in heard_in(text[start:end]) if h.quantity.unit)
        heard += elsewhere(h for h in alone if not any(overlap(h.quantity.span, s) for s in own))
    return heard


def numerals(text: str) -> list[Quantity]:
    """Digits in any language, which alone says whether 1.200 is more than a thousand."""
    found = []
    for numeral in _NUMERAL.finditer(text):
        *whole, last = groups = re.findall(r"\d+", numeral[0][:_MOST_DIGITS])
        values = [Fraction(int("".join(groups)), 10 ** len(last))] if whole else []
        if not whole or len(last) == 3:
            values.append(Fraction(int("".join(groups))))
        found += [Quantity(value, None, numeral.span()) for value in values]
    return found


def spelt_past(quote: str, language: str, *formulas: Formula | None) -> bool:
    """Whether the words spell out numbers, in a language that can be read, and none is used."""
    try:
        spelt = {found.value for found in numerals(alpha2digit(quote, language, 0))}
    except ValueError:
        return False
    spelt -= {0, 1, *(found.value for found in numerals(quote))}  # "un" is also an article
    nodes = (node for formula in formulas if formula for node in walk(formula))
    used = {math.floor(node.value) for node in nodes if isinstance(node, Number)}
    return bool(spelt) and used.isdisjoint(n // 1 for n in spelt if isinstance(n, Fraction))


def implied_in(text: str) -> list[Heard]:
    return [
        Heard(Quantity(Fraction(low), unit, NOWHERE, None if high is None else Fraction(high)))
        for words, low, high, unit in IMPLIED
        if words.search(text)
    ]


def borrowed(heard: Iterable[Heard]) -> list[Heard]:
    return [replace(each, borrowed=True) for each in heard]


def elsewhere(heard: Iterable[Heard]) -> list[Heard]:
    """Numbers of another text, moved off this one's offsets."""
    return [
        Heard(replace(each.quantity, span=NOWHERE), each.rough, borrowed=True) for each in heard
    ]


def described_in(vocabulary: Vocabulary, *formulas: Formula | None) -> list[Heard]:
    """The numbers in what the variables mean, such as the 11:00 of "hours past check-out"."""
    return elsewhere(heard_in(described(vocabulary, *formulas)))


def ends(quantity: Quantity) -> list[Quantity]:
    """A range, such as "5-10 days", is two numbers."""
    if quantity.upto is None:
        return [quantity]
    return [replace(quantity, value=end, upto=None) for end in (quantity.value, quantity.upto)]
