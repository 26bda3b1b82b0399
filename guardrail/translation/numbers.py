"""Ties each number of a formula to the words that it came from, and converts its unit."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from fractions import Fraction

from guardrail.english import units
from guardrail.english.dates import UNKNOWN_YEAR
from guardrail.english.quantities import TIME_OF_DAY, Quantity
from guardrail.english.units import Range
from guardrail.logic.tree import (
    COMPARISONS,
    MIRRORED,
    OPPOSITE,
    TRUE,
    Formula,
    Moment,
    Number,
    Op,
    Operator,
    Var,
    all_of,
    negate,
    variables_in,
)
from guardrail.logic.values import spell
from guardrail.policy.model import Variable, Vocabulary
from guardrail.translation.heard import NOWHERE, Heard, ends

_ROUGH = Fraction(1, 10)  # how far off "about 30 days" may be


@dataclass(frozen=True, slots=True)
class Measured(Number):
    """A number with the unit that a translator heard, which may not be its variable's."""

    unit: str


_CLOCK = Quantity(Fraction(0), TIME_OF_DAY, NOWHERE)


class Ungrounded(Exception):
    """A number that the words do not support. The message completes "it is unclear because"."""


class Unsettled(Ungrounded):
    """The words hold the number, but not one value for it, as in 03/04/2025."""


def unit_of(variable: Variable) -> str | None:
    if variable.type.kind not in ("int", "real"):
        return None
    return variable.unit or units.infer_unit(variable.name, variable.description)


@dataclass
class Grounding:
    """Formulas against one set of heard numbers. Raises Ungrounded.

    Words give some numbers that code cannot hear: "free", "twins", "the night before", and any
    in another language. Those are taken from the reader and listed in `trusted`, so that the
    caller can refuse them where the words hold a number that the formula passes over.
    """

    vocabulary: Vocabulary
    heard: Sequence[Heard]
    years: Collection[int]  # those that the conversation names
    english: bool = True
    used: set[Quantity] = field(default_factory=set)
    trusted: list[str] = field(default_factory=list)

    def exactly(self, formula: Formula, unit: str | None = None) -> Formula:
        """For what is claimed: nothing is rounded either way."""
        match formula:
            case Number():
                return Number(self._exact(formula, unit))
            case Moment(value):
                return Moment(self._date(value, self.years))
            case Op("-", (Moment(later), Moment(earlier))):
                # The days between two dates need no year, if both are given the same one.
                end = self._date(later, {*self.years, earlier.year})
                start = self._date(earlier, {*self.years, later.year})
                return Op("-", (Moment(end), Moment(start)))
            case Op(
                "-", (Measured(unit=_CLOCK.unit) as later, Measured(unit=_CLOCK.unit) as earlier)
            ):
                return self._between(earlier.value, later.value, unit)
            case Op("+", args) if total := self._compound(args):
                return self.exactly(total, unit)
            case Op("*" | "/" as op, args):
                return Op(op, tuple(self._factor(arg, unit) for arg in args))
            case Op(op, args):
                measure = self._unit(*args) or (None if op in COMPARISONS else unit)
                return Op(op, tuple(self.exactly(arg, measure) for arg in args))
        return formula

    def loosely(self, formula: Formula, positive: bool = True) -> Formula:
        """For what is taken as given: an inexact number admits every value that it may mean."""
        match formula:
            case Op("and" | "or" as op, args):
                return Op(op, tuple(self.loosely(arg, positive) for arg in args))
            case Op("not", (inner,)):
                return negate(self.loosely(inner, not positive))
            case Op(op, (term, Op("+", args))) if total := self._compound(args):
                return self.loosely(Op(op, (term, total)), positive)
            case Op(op, (Number() as number, term)) if op in COMPARISONS and variables_in(term):
                return self.loosely(Op(MIRRORED[op], (term, number)), positive)
            case Op(op, (term, Number() as number)) if op in COMPARISONS and variables_in(term):
                if positive:
                    return self._widened(term, op, number)
                return negate(self._widened(term, OPPOSITE[op], number))
        return self.exactly(formula)

    def _widened(self, term: Formula, op: Operator, number: Number) -> Formula:
        if op == ">" and number.value == 0:  # "there is a fee" names no number
            return Op(op, (self.exactly(term), Number(number.value)))
        heard, values = self._match(number, self._unit(term), self.heard)
        if heard.quantity.ambiguous and heard.quantity.upto is None:
            raise Unsettled(f"{spell(number.value)} can be read as more than one number")
        self.used.update(ends(heard.quantity))
        if heard.rough:
            slack = abs(values.high) * _ROUGH
            values = Range(values.low - slack, values.high + slack)
        variable = self.vocabulary[term.name] if isinstance(term, Var) else None
        rounded = _rounded(values, variable) if variable else values
        if rounded != values and op in ("<", ">"):
            op = "<=" if op == "<" else ">="
        term, low, high = self.exactly(term), Number(rounded.low), Number(rounded.high)
        if op == "!=" and not (values.exact and rounded == values):
            return TRUE
        if op == "==" and not rounded.exact:
            return all_of([Op(">=", (term, low)), Op("<=", (term, high))])
        return Op(op, (term, high if op in ("<", "<=") else low))

    def _exact(self, number: Number, unit: str | None) -> Fraction:
        options = [replace(h, quantity=end) for h in self.heard for end in ends(h.quantity)]
        heard, values = self._match(number, unit, options)
        if heard.quantity.ambiguous or not values.exact:
            raise Unsettled(f"{spell(number.value)} gives no exact number of {unit or 'units'}")
        self.used.add(heard.quantity)
        return values.low

    def _between(self, earlier: Fraction, later: Fraction, unit: str | None) -> Number:
        """The time between two readings of the clock, each of which may be said as "3.15"."""
        for time in (earlier, later):
            hour, minute = divmod(time * 60, 60)
            spelt = {h + part for h in (hour, hour % 12 or 12) for part in (0, minute / 100)}
            said = [h.quantity for h in self.heard if h.quantity.value in (time, time % 12, *spelt)]
            if not said and self.english:
                raise Ungrounded(f"these words do not give the time {hour}:{int(minute):02}")
            self.used.update(said, (h.quantity for h in self.heard if h.quantity.value == minute))
        if (length := units.convert(later - earlier, "hours", unit)) is None or not length.exact:
            raise Ungrounded(f"two times of day give no number of {unit}")
        return Number(length.low)

    def _compound(self, terms: Sequence[Formula]) -> Measured | None:
        """`7 hours + 45 minutes` as one number, if it was heard as one."""
        kinds = {units.canonical(term.unit) for term in terms if isinstance(term, Measured)}
        if not isinstance(last := terms[-1], Measured) or len(kinds) < len(terms):
            return None
        parts = [
            units.convert(t.value, t.unit, last.unit) for t in terms if isinstance(t, Measured)
        ]
        exact = [part.low for part in parts if part and part.exact]
        total = Range(sum(exact, Fraction()), sum(exact, Fraction()))
        said = any(h.quantity.unit and h.quantity.within(last.unit) == total for h in self.heard)
        return Measured(total.low, last.unit) if said and len(exact) == len(terms) else None

    def passed_over(self, own: Iterable[Heard]) -> list[Quantity]:
        """Those of these numbers that no formula has used."""
        spans = {quantity.span for quantity in self.used if not self.english}
        values = {quantity.value for quantity in self.used}
        return [
            h.quantity
            for h in own
            # A bare "eight" may have been matched to the "8 months" that it stands for.
            if not (
                h.quantity.unit is None and h.quantity.upto is None and h.quantity.value in values
            )
            and h.quantity.span not in spans
            and not self.used.issuperset(ends(h.quantity))
        ]

    def _factor(self, factor: Formula, unit: str | None) -> Formula:
        """A factor may be in the product's unit, or be a count, a rate or a share."""
        if not isinstance(factor, Number):
            return self.exactly(factor, self._unit(factor) or unit)
        if isinstance(factor, Measured) and units.canonical(factor.unit) == "percent":
            return Number(self._exact(factor, "percent") / 100)
        if not isinstance(factor, Measured) and not any(
            h.quantity.value in (factor.value, factor.value * 100) for h in self.heard
        ):
            return Number(self._exact(factor, None))
        try:
            return Number(self._exact(factor, unit))
        except Unsettled:
            raise
        except Ungrounded:
            if any(h.quantity.value == factor.value for h in self.heard):
                return Number(self._exact(factor, None))
            self._exact(Number(factor.value * 100), "percent")
            return Number(factor.value)

    def _match(
        self, number: Number, unit: str | None, among: Sequence[Heard]
    ) -> tuple[Heard, Range]:
        matches = (
            (rank, heard.quantity in self.used, index, values)
            for index, heard in enumerate(among)
            for rank, values in _meanings(number, heard, unit)
        )
        if best := min(matches, key=lambda match: match[:3], default=None):
            return among[best[2]], best[3]
        said = spell(number.value) + (f" {number.unit}" if isinstance(number, Measured) else "")
        wanted = f" as a number of {unit}" if unit else ""
        problem = f"these words do not give {said}{wanted}"
        measured = unit is not None and units.dimension(unit) not in (None, "percent")
        spoken = Heard(Quantity(number.value, None, NOWHERE))
        named = number.unit if isinstance(number, Measured) else unit
        a_day = units.convert(number.value, named, "days") == Range(Fraction(1), Fraction(1))
        if not (self.english and measured and number.value) or a_day:
            for _, values in _meanings(number, spoken, unit):
                self.trusted.append(problem)
                return spoken, values
        raise Ungrounded(problem)

    def _date(self, value: date, years: Collection[int]) -> date:
        """ "The 24th" can stand for a date, whose month is then the reader's word."""
        parts = (value.day,) if self.english else (value.year, value.month, value.day)
        bare = (h.quantity for h in self.heard if h.quantity.unit is None)
        days = [quantity for quantity in bare if quantity.value in parts]
        if days and value.year in years:
            self.used.update(days)
            return value
        unsettled = bool(days) or not self.english
        for quantity in (heard.quantity for heard in self.heard):
            if isinstance(value, datetime) and type(quantity.value) is date:
                unsettled |= _same_day(value.date(), quantity.value)
            if any(_same_day(value, said) for said in (quantity.value, quantity.alternative)):
                assert isinstance(quantity.value, date)
                dated = quantity.value.year != UNKNOWN_YEAR or value.year in years
                if dated and quantity.alternative is None:
                    self.used.add(quantity)
                    if isinstance(value, datetime) and isinstance(quantity.value, datetime):
                        return value.replace(second=quantity.value.second)
                    return value
                unsettled = True
        if unsettled:
            raise Unsettled(
                "its date lacks a year or a time, or its day and month could be swapped"
            )
        raise Ungrounded(f"these words do not give the date {spell(value)}")

    def _unit(self, *terms: Formula) -> str | None:
        """The unit of a number that is compared with, or added to, these terms."""
        for variable in (self.vocabulary[name] for name in variables_in(*terms)):
            if unit := {"date": "days", "datetime": "hours"}.get(variable.type.kind):
                return unit
            if unit := unit_of(variable):
                return unit
        return None


def _meanings(number: Number, heard: Heard, unit: str | None) -> Iterator[tuple[int, Range]]:
    """How `number` could stand for what was heard, likeliest first, with its values in `unit`."""
    quantity, value = heard.quantity, number.value
    counted = unit is None or units.dimension(unit) is None
    if isinstance(quantity.value, date):
        return
    claimed = number.unit if isinstance(number, Measured) else None
    # The text's own unit wins. A translator's helps with "2 años", or a bare "2" in reply.
    spoken = replace(quantity, unit=quantity.unit or (claimed if value else None))
    values = spoken.within(None if counted else unit)
    if values is None:
        return
    guessed = 0 if quantity.unit else 3
    if claimed and quantity.unit:
        same = units.convert(value, claimed, quantity.unit)
        if same and same.exact and quantity.value <= same.low <= (quantity.upto or quantity.value):
            yield 0, values
    if not claimed and values.exact and values.low == value:
        yield guessed, values
    # Only a formula's own words may set right the unit or the rounding that the reader gave it.
    if value in (quantity.value, quantity.upto) and not (
        heard.borrowed and claimed and quantity.unit
    ):
        yield guessed + 1, values
    if (quantity.unit or not claimed) and not heard.borrowed:
        whole = values.whole()
        if whole.low <= value <= whole.high:
            yield 5, values


def _rounded(values: Range, variable: Variable) -> Range:
    if variable.type.kind != "int":
        return values
    # Someone with 11.5 months has completed 11, and a child of 18 months is 1 year old.
    if re.search(r"(?i)\b(?:completed?|age)\b", variable.description):
        return Range(Fraction(math.floor(values.low)), Fraction(math.floor(values.high)))
    return values.whole()


def _same_day(value: date, said: Fraction | date | None) -> bool:
    if not isinstance(said, date):
        return False
    # A day without a time is not midnight.
    if isinstance(value, datetime) and not (
        isinstance(said, datetime) and (value.hour, value.minute) == (said.hour, said.minute)
    ):
        return False
    same_year = said.year in (value.year, UNKNOWN_YEAR)
    return same_year and (value.month, value.day) == (said.month, said.day)
