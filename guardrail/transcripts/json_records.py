"""Records from JSON Lines, and from JSON documents of any length."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from guardrail.transcripts.records import MAX_RECORD_CHARACTERS, TOO_LONG, Raw

_BLOCK = 2**18
_SPACE = re.compile(r"[\s\ufeff]*")
_WRAPPERS = ("data", "records", "rows", "items", "results", "conversations", "transcripts", "logs")


class _Repeated(dict[str, Any]):
    """An object that gives one key twice, so that either value might be the one that was meant."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    return found if len(found) == len(pairs) else _Repeated(found)


def _decimal(text: str) -> float | str:
    """A number with more digits than a float holds stays text, which facts read exactly."""
    return float(text) if len(text) <= 16 or repr(float(text)) == text else text


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_decimal, strict=False)


def read_lines(text: TextIO, name: str) -> Iterator[Raw]:
    for number, line in enumerate(bounded_lines(text), 1):
        place = f"{name}:{number}"
        if len(line) >= MAX_RECORD_CHARACTERS:
            yield Raw(place, error=TOO_LONG)
        elif line := line.strip().removeprefix("\ufeff").removesuffix(","):
            try:
                yield from _records(_DECODER.decode(line), place)
            except (ValueError, RecursionError) as error:
                yield Raw(place, error=_fault(error))


def bounded_lines(text: TextIO) -> Iterator[str]:
    """Each line, cut off at the limit for a record."""
    while line := text.readline(MAX_RECORD_CHARACTERS):
        yield line
        while len(line) == MAX_RECORD_CHARACTERS and not line.endswith("\n"):
            line = text.readline(MAX_RECORD_CHARACTERS)


def read_document(text: TextIO, name: str) -> Iterator[Raw]:
    """An array, one element at a time, or objects one after another."""
    stream, in_array = _Stream(text), False
    try:
        while mark := stream.peek():
            if mark == "," or mark == ("]" if in_array else "["):
                in_array ^= mark != ","
                stream.advance(1)
            else:
                place = f"{name}:{stream.line}"
                yield from _records(stream.value(), place)
    except (ValueError, RecursionError) as error:
        fault = _fault(error, column=False)
        yield Raw(f"{name}:{stream.line}", error=f"{fault}; the rest of the file was not read")
    else:
        if in_array:
            yield Raw(f"{name}:{stream.line}", error="ends before its closing `]`: it is cut short")


class _Stream:
    def __init__(self, text: TextIO) -> None:
        self._text, self._buffer, self._at = text, "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            self.advance(len(space[0]) if space else 0)
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def advance(self, count: int) -> None:
        self.line += self._buffer.count("\n", self._at, self._at + count)
        self._at += count

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # Only a fault at the end of what has been read can be mended by reading on.
                cut = error.pos > len(self._buffer) - 16 or error.msg.startswith("Unterminated")
                if cut and len(self._buffer) - self._at >= MAX_RECORD_CHARACTERS:
                    raise _TooLong from None
                if not (cut and self._fill()):
                    self.advance(error.pos - self._at)
                    raise
            else:
                self.advance(end - self._at)
                return value

    def _fill(self) -> bool:
        more = self._text.read(max(_BLOCK, len(self._buffer) - self._at))
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


class _TooLong(ValueError):
    pass


def _fault(error: Exception, column: bool = True) -> str:
    if isinstance(error, json.JSONDecodeError):
        where = f" (column {error.colno})" if column else ""
        return f"is not valid JSON: {error.msg.removesuffix(' at').lower()}{where}"
    return TOO_LONG if isinstance(error, _TooLong) else "is nested too deeply, or has a huge number"


def _records(value: object, place: str) -> Iterator[Raw]:
    """One value as records: a list of them is opened, and so is {"data": [...]}."""
    listed = value
    if isinstance(value, dict) and not {"answer", "messages"} & value.keys():
        lists = [value[key] for key in _WRAPPERS if isinstance(value.get(key), list)]
        if len(lists) == 1 and lists[0] and not _are_messages(lists[0]):
            listed = lists[0] if isinstance(lists[0][0], dict) else value
    if not isinstance(listed, list):
        yield _record(value, place)
    elif _are_messages(listed):
        yield Raw(place, {"messages": listed})
    else:
        yield from (_record(item, f"{place}, item {n}") for n, item in enumerate(listed, 1))


def _are_messages(items: list[Any]) -> bool:
    first = items[0] if items and isinstance(items[0], dict) else {}
    of_several = any(re.match("(?i)conversation|session|chat|thread", key) for key in first)
    return bool({"role", "from"} & first.keys()) and not of_several


def _record(value: object, place: str) -> Raw:
    if not isinstance(value, dict):
        return Raw(place, error="is not a JSON object")
    if isinstance(value, _Repeated):
        return Raw(place, error="gives the same key twice")
    return Raw(place, value)
