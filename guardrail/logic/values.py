"""Types, and the values that they hold."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Literal

from guardrail.logic.tree import Formula, Op, Value, Var, all_of, constant

Kind = Literal["bool", "int", "real", "enum", "date", "datetime"]
EPOCH = datetime(1970, 1, 1)
SECONDS_PER_HOUR = 3600


@dataclass(frozen=True)
class Type:
    kind: Kind
    values: tuple[str, ...] = ()  # an enum's
    min: Value | None = None
    max: Value | None = None

    def domain(self, name: str) -> Formula:
        """What a variable of this type can be."""
        variable = Var(name)
        if self.kind == "enum":
            return Op("in", (variable, *map(constant, self.values)))
        low, high = self.min, self.max
        if self.kind == "date":
            low, high = low or date.min, high or date.max
        if self.kind == "datetime":
            low, high = low or datetime.min, high or datetime.max.replace(microsecond=0)
        bounds: list[Formula] = [] if low is None else [Op(">=", (variable, constant(low)))]
        return all_of(bounds if high is None else [*bounds, Op("<=", (variable, constant(high)))])


def in_utc(moment: datetime) -> datetime:
    """Naive UTC, to the second. A time with no zone is taken to be in UTC."""
    if moment.tzinfo:
        moment = moment.astimezone(UTC)
    return moment.replace(tzinfo=None, microsecond=0)


def magnitude(value: Value) -> int | Fraction:
    """A value as arithmetic sees it: a date in days and a datetime in hours."""
    if isinstance(value, datetime):
        return Fraction((value - EPOCH) // timedelta(seconds=1), SECONDS_PER_HOUR)
    if isinstance(value, date):
        return (value - EPOCH.date()).days
    if isinstance(value, str):
        raise TypeError(f"{value!r} has no magnitude")
    return value


def from_magnitude(number: int | Fraction, kind: Kind) -> Value:
    if kind == "date":
        return EPOCH.date() + timedelta(days=int(number))
    if kind == "datetime":
        return EPOCH + timedelta(seconds=int(number * SECONDS_PER_HOUR))
    return int(number) if kind == "int" else Fraction(number)


def spell(value: Value) -> str:
    """Exact text: a real is a decimal where it has one, and otherwise a fraction such as 1/3."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Fraction) and value.denominator > 1:
        with localcontext(prec=value.numerator.bit_length() + value.denominator.bit_length()):
            decimal = Decimal(value.numerator) / value.denominator
        if Fraction(decimal) == value:
            return f"{decimal:f}"
    return str(value)


def to_json(value: Value) -> bool | int | str:
    """Reals become strings, so that no digit is lost."""
    return value if isinstance(value, int) else spell(value)
