"""The exact value of an expression over JSON. What is missing or ill-typed is unknown."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, Protocol

from guardrail.facts.exchanges import as_key
from guardrail.logic.expression_english import path_of
from guardrail.logic.expressions import Expression
from guardrail.logic.values import from_magnitude, in_utc, magnitude
from guardrail.policy.facts import read_number

MAX_STEPS = 200_000
_MAX_BITS = 1024
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction}

Items = Mapping[str, Any]  # what each loop's variable holds


class Unknown(Exception):
    """The text says why. In a list, one stands in for each element that is not known."""


class _TooCostly(Exception):
    pass


class Data(Protocol):
    """Any method may raise Unknown."""

    def arguments(self) -> object: ...
    def record(self, name: str, key: str | None = None) -> object: ...
    def variable(self, name: str) -> object: ...
    def history(self, tools: Sequence[str], with_arguments: bool) -> list[Any]: ...


def evaluate(expression: Expression, data: Data) -> Any:
    """Raises Unknown."""
    try:
        return _Evaluation(data).value(expression, {})
    except (_TooCostly, RecursionError):
        raise Unknown(f"working it out takes more than the limit of {MAX_STEPS:,} steps") from None
    except ArithmeticError:
        raise Unknown("it divides by zero, or comes to a number that is too large") from None


class _Evaluation:
    def __init__(self, data: Data) -> None:
        self._data, self._steps = data, 0
        self._paths: dict[int, Any] = {}  # a loop must not walk the same path again each time

    def _spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise _TooCostly

    def value(self, node: Expression, items: Items) -> Any:
        self._spend()
        op, args = node.op, node.args
        match op:
            case "constant":
                return node.value
            case "item":
                return _known(items[node.value])
            case "field" if args[0].op == "item":
                return _known(self._field(items[args[0].value], node.value, args[0]))
            case "args":
                return self._data.arguments()
            case "record":
                return self._data.record(node.value)
            case "variable":
                return self._data.variable(node.value)
            case "field" | "results" | "calls":
                return self._path(node, items)
            case "index":
                return self._index(args[0], self.value(args[1], items), items)
            case "list":
                return [self._attempt(arg, items) for arg in args]
            case "zip":
                lists = [[*map(_known, self._elements(arg, items))] for arg in args]
                if len({*map(len, lists)}) > 1:
                    raise Unknown("the lists that it pairs up differ in length")
                return [[*row] for row in zip(*lists, strict=True)]
            case "each":
                return list(self._each(args[0], args[1:], items))
            case "and" | "or":
                return _settled(op == "or", (self._attempt(arg, items) for arg in args))
            case "implies":
                unmet = Expression("not", args[:1])
                return _settled(True, (self._attempt(arg, items) for arg in (unmet, args[1])))
            case "not":
                return not _truth(self.value(args[0], items))
            case "if":
                return self.value(args[1 if _truth(self.value(args[0], items)) else 2], items)
            case "all" | "any":
                return _settled(op == "any", self._elements(args[0], items))
            case "len" | "sum" | "min" | "max":
                return _aggregate(op, [*map(_known, self._elements(args[0], items))])
        left, right = self.value(args[0], items), self.value(args[1], items)
        if op == "in":
            return self._contains(right, left, written=args[0].op == "constant")
        if op in ("==", "!="):
            return _truth(self._equal(left, right)) == (op == "==")
        if op in _ORDER:
            return _ORDER[op](*_comparable(left, right))
        return _calculate(op, left, right)

    def _attempt(self, node: Expression, items: Items) -> Any:
        try:
            return self.value(node, items)
        except Unknown as unknown:
            return unknown

    def _path(self, node: Expression, items: Items) -> Any:
        if id(node) in self._paths:
            return self._paths[id(node)]
        if node.op == "field":
            found = _known(self._field(self.value(node.args[0], items), node.value, node.args[0]))
        else:
            found = self._data.history(node.value, node.op == "calls")
        if items and path_of(node):
            self._paths[id(node)] = found
        return found

    def _field(self, owner: Any, name: str, written: Expression) -> Any:
        if isinstance(owner, dict | Mapping) and name in owner:
            return owner[name]
        if isinstance(owner, list):
            self._spend(len(owner))
            found = (self._field(element, name, written) for element in owner)
            return [each for part in found for each in (part if isinstance(part, list) else [part])]
        if isinstance(owner, Unknown):
            return owner
        path = path_of(written)
        return Unknown(f"`{path}` has no `{name}`" if path else f"there is no `{name}` to read")

    def _index(self, written: Expression, index: Any, items: Items) -> Any:
        if isinstance(index, Fraction) and index.denominator == 1:
            index = int(index)
        if (key := as_key(index)) is None:
            raise Unknown(f"{_noun(index)} cannot be a key")
        if written.op == "record":
            return self._data.record(written.value, key)
        owner = self.value(written, items)
        if not isinstance(owner, list) or isinstance(index, str):
            return _known(self._field(owner, key, written))
        # An element that is not known may stand for several, or for none.
        self._spend(len(owner))
        if not -len(owner) <= index < len([*map(_known, owner)]):
            raise Unknown(f"`{path_of(written) or 'the list'}` has no element {index}")
        return owner[index]

    def _elements(self, node: Expression, items: Items) -> Iterable[Any]:
        if node.op == "each":
            return self._each(node.args[0], node.args[1:], items)
        found = self.value(node, items)
        if not isinstance(found, list | Mapping):
            raise Unknown(f"`{path_of(node) or 'a value'}` is {_noun(found)}, not a list")
        self._spend(len(found))
        return found

    def _each(self, body: Expression, clauses: Sequence[Expression], items: Items) -> Iterator[Any]:
        try:
            if not clauses:
                yield self.value(body, items)
            elif clauses[0].op == "for":
                for element in self._elements(clauses[0].args[0], items):
                    named = _unpacked(clauses[0].value.split(", "), element)
                    if isinstance(named, Unknown):
                        yield named
                    else:
                        yield from self._each(body, clauses[1:], {**items, **named})
            elif _truth(self.value(clauses[0].args[0], items)):
                yield from self._each(body, clauses[1:], items)
        except Unknown as unknown:
            yield unknown

    def _contains(self, whole: Any, part: Any, written: bool) -> bool:
        if isinstance(whole, list):
            return _settled(True, (self._equal(part, element) for element in whole))
        if isinstance(whole, Mapping) and (key := as_key(part)) is not None:
            return key in whole
        # An id is not "in" a text that happens to hold it, as "A1" would be in "A12".
        if written and isinstance(whole, str) and isinstance(part, str):
            self._spend(len(whole) // 1000)
            return part in whole
        raise Unknown(f"{_noun(part)} cannot be looked for in {_noun(whole)}")

    def _equal(self, left: Any, right: Any) -> bool | Unknown:
        self._spend()
        if type(left) is type(right) and isinstance(left, str | int):
            return bool(left == right)
        try:
            if _known(left) is None or _known(right) is None:
                return _known(left) is _known(right)
            if isinstance(left, Mapping) and isinstance(right, Mapping):
                same = (self._equal(left[key], right[key]) for key in left)
                return left.keys() == right.keys() and _settled(False, same)
            if isinstance(left, list) and isinstance(right, list):
                alike = len([*map(_known, left)]) == len([*map(_known, right)])
                return alike and _settled(False, map(self._equal, left, right))
            if any(isinstance(side, str) and re.match(r"0\d", side) for side in (left, right)):
                return False  # "007" is an id, and not the number 7
            return bool(operator.eq(*_comparable(left, right)))
        except Unknown as unknown:
            return unknown


def _unpacked(names: Sequence[str], element: Any) -> Items | Unknown:
    if isinstance(element, Unknown):
        return element
    if len(names) == 1:
        return {names[0]: element}
    if isinstance(element, list) and len(element) == len(names):
        return dict(zip(names, element, strict=True))
    return Unknown(f"an element does not have {len(names)} parts")


def _known(value: Any) -> Any:
    if isinstance(value, Unknown):
        raise Unknown(*value.args)
    return value


def _truth(value: Any) -> bool:
    if not isinstance(_known(value), bool):
        raise Unknown(f"there is {_noun(value)} where true or false is needed")
    return bool(value)


def _settled(decisive: bool, values: Iterable[Any]) -> bool:
    """`any` or `all`: one decisive value settles it, even beside others that are not known."""
    doubts = []
    for value in values:
        if not isinstance(value, bool):
            doubts.append(value)
        elif value == decisive:
            return decisive
    return _truth(doubts[0]) if doubts else not decisive


def _measure(value: Any) -> int | Fraction | date:
    """A number or a date, also where JSON holds it as text."""
    if isinstance(value, date | Fraction | int) and not isinstance(value, bool):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return Fraction(Decimal(repr(value)))
    with suppress(ValueError, OverflowError):
        if isinstance(value, str) and _ISO_DATE.match(value):
            timed = len(value) > len("2026-03-31")
            return in_utc(datetime.fromisoformat(value)) if timed else date.fromisoformat(value)
        if (number := read_number(value)) is not None:
            return number
    raise Unknown(f"there is {_noun(value)} where a number or a date is needed")


def _comparable(*values: Any) -> list[Any]:
    """Beside a date, a date and time counts by its day."""
    measures = [*map(_measure, values)]
    if len({isinstance(measure, date) for measure in measures}) > 1:
        raise Unknown("a date cannot be compared with a number")
    if any(type(measure) is date for measure in measures):
        return [m.date() if isinstance(m, datetime) else m for m in measures]
    return measures


def _calculate(op: str, left: Any, right: Any) -> Any:
    first, second = _measure(left), _measure(right)
    apply: Callable[[Any, Any], Any] = _ARITHMETIC[op]
    if op == "+" and isinstance(second, date):
        first, second = second, first
    if not isinstance(first, date) and not isinstance(second, date):
        result = apply(first, second)
        if result.numerator.bit_length() + result.denominator.bit_length() > _MAX_BITS:
            raise OverflowError
        return result
    if op == "-" and isinstance(second, date):
        return apply(*map(magnitude, _comparable(first, second)))
    if op in "+-" and isinstance(first, date) and not isinstance(second, date):
        if isinstance(first, datetime):
            return from_magnitude(apply(magnitude(first), second), "datetime")
        if second.denominator == 1:
            return from_magnitude(apply(magnitude(first), second), "date")
    raise Unknown(f"`{op}` cannot be done on {_noun(first)} and {_noun(second)}")


def _aggregate(op: str, values: list[Any]) -> Any:
    if op == "len":
        return len(values)
    if op == "sum":
        return reduce(lambda total, value: _calculate("+", total, value), values, 0)
    if not values:
        raise Unknown(f"an empty list has no `{op}`")
    return (min if op == "min" else max)(_comparable(*values))


def _noun(value: Any) -> str:
    nouns = {
        bool: "true or false",
        str: "text",
        list: "a list",
        Mapping: "an object",
        date: "a date",
    }
    found = (noun for kind, noun in nouns.items() if isinstance(value, kind))
    return "null" if value is None else next(found, "a number")
