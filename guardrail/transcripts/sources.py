"""Files, folders and standard input, as one stream of records."""

from __future__ import annotations

import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, TextIO, cast

from guardrail.errors import Diagnostic, InputError
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.json_records import read_document, read_lines
from guardrail.transcripts.records import Raw
from guardrail.transcripts.tables import read_separated, read_workbook

_LINES = (".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv")
_SUFFIXES = (*_LINES, ".json", *_TABLES, ".xlsx")
_FORMATS = "JSON Lines, JSON, CSV, TSV or xlsx"
_SAMPLE = 2**20
_DOCUMENT_OPENS = re.compile(r'[\[{]|\[.*[{,]|\{".*: ?\[')
_WHOLE_LINE = re.compile(r"\{.*\}|\[.*\]")


@dataclass(frozen=True)
class Source:
    name: str
    path: Path


@contextmanager
def opened(paths: Sequence[Path], skip: Iterable[Path | None] = ()) -> Iterator[list[Source]]:
    """The files that `paths` name, each of which can be read more than once.

    `skip` are the command's own outputs: they are passed over in a folder, and refused by name.
    """
    outputs = {path.resolve() for path in skip if path}
    with ExitStack() as stack:
        sources = []
        for path in paths:
            try:
                if str(path) == "-":
                    sources.append(Source("stdin", _copy(sys.stdin.buffer, stack)))
                elif path.is_dir():
                    sources += _within(path, outputs)
                elif path.resolve() in outputs:
                    message = "is both an input and an output"
                    raise InputError(Diagnostic(message, str(path), help="name another output"))
                else:
                    with path.open("rb") as file:
                        sources.append(
                            Source(str(path), path if path.is_file() else _copy(file, stack))
                        )
            except OSError as error:
                problem = Diagnostic(f"cannot be read: {error.strerror}", str(path))
                raise InputError(problem) from error
        yield list({source.path.resolve(): source for source in sources}.values())


def _copy(pipe: IO[bytes], stack: ExitStack) -> Path:
    path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="guardrail-"))) / "input"
    with path.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return path


def _within(folder: Path, outputs: set[Path]) -> list[Source]:
    found = [
        Source(str(path), path)
        for path in sorted(folder.rglob("*"))
        if _suffix(path.name) in _SUFFIXES
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and path.is_file()
        and path.resolve() not in outputs
    ]
    if not found:
        raise InputError(Diagnostic(f"holds no {_FORMATS} file", str(folder)))
    return found


def _suffix(name: str) -> str:
    """That of `chats.jsonl.2.gz`, a rotated log, is `.jsonl`."""
    return Path(re.sub(r"([.-][\d-]+)?(\.gz)?$", "", name.lower(), count=1)).suffix


def read_records(sources: Iterable[Source], columns: Columns) -> Iterator[Raw]:
    """Every record in order. What cannot be read is a record with an error, never an exception."""
    for source in sources:
        for number, raw in enumerate(_guarded(source, columns), 1):
            yield replace(raw, file=source.name, number=number)


def _guarded(source: Source, columns: Columns) -> Iterator[Raw]:
    try:
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(source.path.open("rb"))
            if _starts_with(file, b"\x1f\x8b"):
                file = cast("IO[bytes]", stack.enter_context(gzip.open(file)))
            yield from _read(file, source.name, columns)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        yield Raw(source.name, error=f"cannot be read to its end: {cause}")


def _starts_with(file: IO[bytes], mark: bytes) -> bool:
    found = file.read(len(mark))
    file.seek(0)
    return found == mark


def _read(file: IO[bytes], name: str, columns: Columns) -> Iterator[Raw]:
    if _starts_with(file, b"PK\x03\x04"):
        yield from read_workbook(file, name, columns)
    elif encoding := _encoding(file):
        text = io.TextIOWrapper(file, encoding, errors="replace")
        yield from _read_text(text, name, columns)
    else:
        yield Raw(name, error=f"is not text or a workbook; save it as {_FORMATS}")


def _encoding(file: IO[bytes]) -> str | None:
    import chardet

    sample = b""
    with suppress(EOFError, zlib.error, gzip.BadGzipFile):  # reported once the reader gets there
        while sample.isascii() and (block := file.read(_SAMPLE)):
            sample = block
    file.seek(0)
    return chardet.detect(sample, max_bytes=_SAMPLE)["encoding"]


def _read_text(text: TextIO, name: str, columns: Columns) -> Iterator[Raw]:
    lines = (line.rstrip() for line in iter(lambda: text.readline(_SAMPLE), ""))
    opening = list(islice(filter(None, lines), 5))
    text.seek(0)
    first, suffix = opening[0].lstrip() if opening else "", _suffix(name)
    spread = _DOCUMENT_OPENS.fullmatch(first)
    if suffix in _TABLES:
        return read_separated(text, name, columns)
    if not spread and (suffix in _LINES or any(map(_is_whole, opening))):
        return read_lines(text, name)
    if suffix == ".json" or first.startswith(("{", "[")):
        return read_document(text, name)
    return read_separated(text, name, columns)


def _is_whole(line: str) -> bool:
    return len(line) < _SAMPLE and bool(_WHOLE_LINE.fullmatch(line))
