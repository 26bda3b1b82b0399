"""Files, folders and standard input, as streams of records."""

from __future__ import annotations

import gzip
import io
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import IO, TextIO, cast

from guardrail.errors import Diagnostic, InputError
from guardrail.files import check_outputs
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.json_records import read_document, read_lines
from guardrail.transcripts.records import Raw
from guardrail.transcripts.tables import read_separated, read_workbook

MAX_UNPACKED_BYTES = 2**32
_LINES = (".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv")
_SUFFIXES = (*_LINES, ".json", *_TABLES, ".xlsx")
_FORMATS = "JSON Lines, JSON, CSV, TSV or xlsx"
_SAMPLE = 2**20
_DOCUMENT_OPENS = re.compile(r'[\[{]|\[.*[{,]|\{".*: ?\[')
_WHOLE_LINE = re.compile(r"\{.*\}|\[.*\]")
# How results, spreadsheets, summaries, and requests or their replies begin.
_OURS = re.compile(
    rb'\{"format": 1, "id": .*"fingerprint": "|(\xef\xbb\xbf)?id,turn,place,verdict,expected,'
    rb'|\{\s+"format": 1,\s+"policy"|.*"custom_id": ?"[0-9a-f]{32}-\d+"'
)


def find_inputs(paths: Sequence[Path], outputs: Iterable[Path | None] = ()) -> list[Path]:
    """The files that `paths` name, less what this program wrote. No output may be one of them."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in _within(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    files = [file for file in found.values() if not _is_ours(file)]
    if not files:
        message = "holds the output of an earlier run, and no chats"
        raise InputError(Diagnostic(message, str(paths[0])))
    check_outputs(outputs, files)
    return files


def _within(folder: Path) -> list[Path]:
    names = _chosen(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    found = [path for name in names if (path := folder / name).is_file() and path.stat().st_size]
    if not found:
        raise InputError(Diagnostic(f"holds no {_FORMATS} file", str(folder)))
    return found


def _chosen(names: Iterable[str]) -> list[str]:
    """Of the files in a folder or an archive. ChatGPT's export has others beside its chats."""
    paths = sorted(map(Path, names))
    exports = {path.parent for path in paths if path.name == "chat.html"}
    exports &= {path.parent for path in paths if path.match("conversations*.json")}
    return [
        path.as_posix()
        for path in paths
        if _suffix(path.name) in _SUFFIXES
        and not any(part.startswith((".", "~$")) for part in path.parts)
        and (path.parent not in exports or path.match("conversations*.json"))
    ]


def _is_ours(path: Path) -> bool:
    with suppress(OSError):  # reported when it is read
        if path.is_file():
            with path.open("rb") as file:
                return bool(_OURS.match(file.readline(_SAMPLE) + file.read(64)))
    return False


def _suffix(name: str) -> str:
    """That of `chats.jsonl.2.gz`, a rotated log, is `.jsonl`."""
    return Path(re.sub(r"([.-][\d-]+)?(\.gz)?$", "", name.lower(), count=1)).suffix


def read_records(path: Path, columns: Columns) -> Iterator[Raw]:
    """Every record is given, if only with an error. Where that cannot be, the file is refused."""
    name = "stdin" if str(path) == "-" else str(path)
    try:
        with ExitStack() as stack:
            file: IO[bytes] = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            )
            if str(path) == "-" or not file.seekable():
                shutil.copyfileobj(file, copy := stack.enter_context(tempfile.TemporaryFile()))
                file = copy
            yield from _read(file, name, columns, may_be_archive=True)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise InputError(Diagnostic(f"cannot be read: {cause}", name)) from error


def _starts_with(file: IO[bytes], mark: bytes) -> bool:
    file.seek(0)
    found = file.read(len(mark))
    file.seek(0)
    return found == mark


def _read(
    file: IO[bytes], name: str, columns: Columns, may_be_archive: bool = False
) -> Iterator[Raw]:
    if _starts_with(file, b"\x1f\x8b"):
        file = cast("IO[bytes]", gzip.GzipFile(fileobj=file, mode="rb"))
    if not _starts_with(file, b"PK\x03\x04"):
        if not (encoding := _encoding(file)):
            raise InputError(Diagnostic("is not text", name, help=f"save it as {_FORMATS}"))
        yield from _read_text(io.TextIOWrapper(file, encoding, errors="replace"), name, columns)
        return
    archive = zipfile.ZipFile(file)
    members = {part.filename: part for part in archive.infolist()}
    chosen = [members[name] for name in _chosen(members) if name in members and may_be_archive]
    if sum(part.file_size for part in chosen or members.values()) > MAX_UNPACKED_BYTES:
        message = f"unpacks to over {MAX_UNPACKED_BYTES // 2**30} GB"
        raise InputError(Diagnostic(message, name, help="unpack it, or save it as CSV"))
    if not chosen:
        yield from read_workbook(file, name, columns)
    for part in chosen:
        try:
            opened = archive.open(part)
        except RuntimeError as error:  # a password, or a method that Python lacks
            raise InputError(Diagnostic("cannot be opened", name, help="unpack it")) from error
        yield from _read(opened, f"{name}/{part.filename}", columns)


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
    first, *rest = [*islice(filter(None, lines), 5)] or [""]
    text.seek(0)
    first, suffix = first.lstrip(), _suffix(name)
    # An array on one line is a document: a fault in it loses more than one record.
    whole = [line for line in (first, *rest) if len(line) < _SAMPLE and _WHOLE_LINE.fullmatch(line)]
    spread = _DOCUMENT_OPENS.fullmatch(first) or (first.startswith("[") and not (rest and whole))
    if suffix in _TABLES:
        return read_separated(text, name, columns)
    if not spread and (suffix in _LINES or (rest and whole)):
        return read_lines(text, name)
    if first and (suffix == ".json" or first.startswith(("{", "["))):
        return read_document(text, name)
    return read_separated(text, name, columns)
