"""Records from JSON Lines, and from JSON documents of any length."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TextIO

import ijson

from guardrail.errors import Diagnostic, InputError
from guardrail.transcripts.columns import USUAL
from guardrail.transcripts.records import MAX_RECORD_CHARACTERS, TOO_LONG, Raw

MAX_DEPTH = 200
_PIECE = 2**16
_WRAPPERS = """data records rows items results conversations transcripts logs traces runs tickets
    events""".split()  # noqa: SIM905
_NAN = re.compile(r'(?<=[^\\]":)\s*NaN(?=\s*[,}\n])')  # pandas writes it for an empty cell


class _Repeated(dict[str, Any]):
    """An object that gives one key twice, so that either value might be the one that was meant."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    return found if len(found) == len(pairs) else _Repeated(found)


def _decimal(text: str) -> float | str:
    """A number with more digits than a float holds stays text, which facts read exactly."""
    return float(text) if len(text) <= 16 or repr(float(text)) == text else text


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_decimal, parse_constant=lambda _: None, strict=False
)


def read_lines(text: TextIO, name: str) -> Iterator[Raw]:
    for number, line in enumerate(bounded_lines(text), 1):
        place = f"{name}:{number}"
        if len(line) >= MAX_RECORD_CHARACTERS:
            yield Raw(place, error=TOO_LONG)
        elif line := line.strip().removeprefix("\ufeff").removesuffix(","):
            try:
                yield from _records(_DECODER.decode(line), place)
            except json.JSONDecodeError as error:
                fault = f"{error.msg.removesuffix(' at').lower()} (column {error.colno})"
                yield Raw(place, error=f"is not valid JSON: {fault}")
            except (ValueError, RecursionError):
                yield Raw(place, error="is nested too deeply, or has a huge number")


def bounded_lines(text: TextIO) -> Iterator[str]:
    """Each line, cut off at the limit for a record."""
    while line := text.readline(MAX_RECORD_CHARACTERS):
        yield line
        while len(line) == MAX_RECORD_CHARACTERS and not line.endswith("\n"):
            line = text.readline(MAX_RECORD_CHARACTERS)


def read_document(text: TextIO, name: str) -> Iterator[Raw]:
    """An array, one element at a time, or values one after another.

    Past a fault nobody can tell how many records are lost, so the file is refused.
    """
    events = _Events(text)
    try:
        for kind, value in events:
            place = f"{name}:{events.line}"
            if kind != "start_array":
                yield from _records(events.value(kind, value), place)
                events.size = 0
                continue
            messages: list[Any] = []
            for number, event in enumerate(iter(events.__next__, ("end_array", None)), 1):
                own = f"{name}:{events.line}"
                item = events.value(*event)
                if messages or (number == 1 and _are_messages([item])):
                    messages.append(item)
                else:
                    yield from _records(item, f"{own}, item {number}" if own == place else own)
                    events.size = 0
            yield from _records(messages, place)
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        said = error.args[0].decode(errors="replace") if type(error.args[0]) is bytes else error
        cause, near, *_ = *str(said).splitlines(), ""
        if isinstance(error, ijson.JSONError):
            cause = f"is not valid JSON: {cause.partition('error: ')[2].rstrip('.') or cause}"
        help = "nothing was checked; mend it, or save it as JSON Lines, where a fault costs a line"
        problem = Diagnostic(cause, name, events.line, help=help, excerpt=near.strip())
        raise InputError(problem) from error


class _Events(Iterator[tuple[str, Any]]):
    """The parser is fed a line at a time, so that each value has a place."""

    def __init__(self, text: TextIO) -> None:
        self.line, self.size = 1, 0  # the size of the record so far
        self._events = self._parsed(text)

    def __next__(self) -> tuple[str, Any]:
        return next(self._events)

    def value(self, kind: str, scalar: Any, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise ValueError(f"is nested more than {MAX_DEPTH} deep")
        take = self._events.__next__
        if kind == "start_array":
            return [self.value(*event, depth + 1) for event in iter(take, ("end_array", None))]
        if kind == "start_map":
            keys = iter(take, ("end_map", None))
            return _object([(key, self.value(*take(), depth + 1)) for _, key in keys])
        return _decimal(str(scalar)) if isinstance(scalar, Decimal) else scalar

    def _parsed(self, text: TextIO) -> Iterator[tuple[str, Any]]:
        found, held = ijson.sendable_list(), ""
        parser = ijson.basic_parse_coro(found, multiple_values=True)
        while piece := held + (more := text.readline(max(_PIECE, self.size))):
            # A long line is cut after a comma, so that no NaN is cut in two.
            cut = len(piece) if piece.endswith("\n") or not more else piece.rfind(",") + 1
            piece, held = piece[:cut], piece[cut:]
            self.size += len(more)
            if self.size > MAX_RECORD_CHARACTERS:
                raise ValueError(TOO_LONG)
            if piece:
                parser.send(_NAN.sub("null", piece).encode())
            yield from found
            found.clear()
            self.line += piece.endswith("\n")
        parser.close()
        yield from found


def _records(value: object, place: str) -> Iterator[Raw]:
    """One value as records: a list of them is opened, and so is {"data": [...]}."""
    listed = value
    if isinstance(value, dict) and not {"answer", "messages", "output", "outputs"} & value.keys():
        lists = [value[key] for key in _WRAPPERS if isinstance(value.get(key), list)]
        is_pair = USUAL.pick(value).keys() >= {"question", "answer"}  # with, say, search `results`
        if len(lists) == 1 and lists[0] and not is_pair and not _are_messages(lists[0]):
            listed = lists[0] if isinstance(lists[0][0], dict) else value
    if not isinstance(listed, list):
        yield _record(value, place)
    elif _are_messages(listed):
        yield Raw(place, {"messages": listed})
    else:
        yield from (_record(item, f"{place}, item {n}") for n, item in enumerate(listed, 1))


def _are_messages(items: list[Any]) -> bool:
    """Those of one conversation. Messages of several name theirs, or share its id."""
    first = USUAL.pick(items[0]) if items and isinstance(items[0], dict) else {}
    if "role" not in first or first.keys() & {"conversation", "answer", "messages"}:
        return False
    others = (USUAL.pick(item).get("id") for item in items[1:] if isinstance(item, dict))
    ids = [str(id) for id in (first.get("id"), *others) if id is not None]
    return len(set(ids)) == len(ids)


def _record(value: object, place: str) -> Raw:
    if not isinstance(value, dict):
        return Raw(place, error="is not a JSON object")
    if isinstance(value, _Repeated):
        return Raw(place, error="gives the same key twice")
    return Raw(place, value)
