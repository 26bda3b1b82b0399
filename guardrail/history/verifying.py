"""Follows the chain of digests through a log's files."""

from __future__ import annotations

import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from guardrail.chat.chain import digest_of, log_key, unsealed
from guardrail.errors import Diagnostic, InputError
from guardrail.models.completions import parse_json

Link = dict[str, Any]


class Broken(Exception):
    def __init__(self, file: Path, line: int, why: str) -> None:
        self.problem = Diagnostic(why, str(file), line)


@dataclass
class Stretch:
    """Lines that follow one another without a gap."""

    file: Path
    line: int
    first: Link
    last: int  # the number of its last line in the chain
    head: str


@dataclass
class Verification:
    lines: int = 0
    unchained: int = 0
    cut_short: int = 0  # by a crash
    chains: list[Stretch] = field(default_factory=list)
    problem: Diagnostic | None = None


def verify(files: Sequence[Path]) -> Verification:
    """The files may come in any order, and from several logs."""
    found, key = Verification(), log_key()
    try:
        parts = [part for file in dict.fromkeys(files) if (part := _stretch(file, key, found))]
        for part in sorted(parts, key=lambda part: (part.first["id"], part.first["n"])):
            before = found.chains[-1] if found.chains else None
            if before is None or before.first["id"] != part.first["id"]:
                found.chains.append(part)
            elif before.head in (part.first["previous"], part.first.get("or")):
                before.last, before.head = part.last, part.head
            else:
                why = "does not follow the file before it: lines or a file are missing or repeated"
                raise Broken(part.file, part.line, why)
    except Broken as error:
        found.problem = error.problem
    return found


def _stretch(file: Path, key: bytes, found: Verification) -> Stretch | None:
    stretch, stray = None, b""
    strays: list[int] = []  # the first and the last of the lines without a digest just passed
    for number, line in enumerate(_lines(file), 1):
        if (sealed := unsealed(line)) is None:
            stray, strays, whole = line, [*strays[:1], number], parse_json(line)
            found.unchained += whole is not None
            found.cut_short += whole is None
            if isinstance(whole, dict) and "chain" in whole:
                raise Broken(file, number, "this line was changed, or saved again by an editor")
            # Once the chain has begun, only a crash leaves a line without a digest.
            if stretch and whole is not None:
                raise Broken(file, number, "this line was inserted, or has lost its digest")
            continue
        body, own = sealed
        link = _link(body)
        if link.get("keyed") and not key:
            help = "set GUARDRAIL_LOG_KEY to the key that it was written with"
            raise InputError(Diagnostic("this line is keyed", str(file), number, help=help))
        if not link or digest_of(body, key) != own:
            raise Broken(file, number, "this line was changed" + ", or has another key" * bool(key))
        if link.get("after") != (digest_of(stray, key) if strays else None):
            why = (
                "this line was inserted or changed" if strays else "the line before this is missing"
            )
            raise Broken(file, strays[-1] if strays else number, why)
        if not (stretch or strays or link.get("opens")):
            raise Broken(file, number, "the lines before this one were removed or moved")
        if stretch and link["previous"] != stretch.head:
            why = "this line does not follow the one before: a line was removed, moved or repeated"
            raise Broken(file, number, why)
        stretch = stretch or Stretch(file, number, link, 0, "")
        stretch.last, stretch.head, strays = link["n"], own, []
        found.lines += 1
    if strays and stretch and (strays[0] != strays[-1] or not stray.startswith(b"{")):
        raise Broken(file, strays[0], "this line was inserted or changed")
    if strays and not stray.startswith(b"{"):
        raise InputError(Diagnostic("is not a line of a decision log", str(file), strays[-1]))
    if strays and key and not stretch:
        raise Broken(file, 1, "no line is chained, so the key shows nothing about this file")
    return stretch


def _link(body: bytes) -> Link:
    try:
        link = json.loads(body.rpartition(b',"chain":')[2])
        return link if isinstance(link["n"], int) and link.keys() >= {"id", "previous"} else {}
    except (ValueError, LookupError, TypeError):
        return {}


def _lines(file: Path) -> Iterator[bytes]:
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
            yield from (line.removesuffix(b"\n") for line in lines)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise InputError(Diagnostic(f"cannot be read: {cause}", str(file))) from error
