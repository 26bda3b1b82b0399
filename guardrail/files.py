"""Reading and writing whole files."""

from __future__ import annotations

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from guardrail.errors import Diagnostic, InputError

MAX_FILE_BYTES = 50 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            if (
                os.fstat(file.fileno()).st_size <= limit
                and len(data := file.read(limit + 1)) <= limit
            ):
                return data
    except OSError as error:
        raise InputError(Diagnostic(f"cannot be read: {error.strerror}", str(path))) from error
    raise InputError(Diagnostic(f"is larger than the limit of {limit // 2**20} MB", str(path)))


def decode(data: bytes, name: str) -> str:
    """Text from bytes in whatever encoding they were saved."""
    import chardet

    encoding = chardet.detect(data, max_bytes=max(1, len(data)))["encoding"]
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(Diagnostic("is not a text file", name, help="save it as UTF-8")) from error


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete.

    Until then it has no name, so a run that is killed leaves nothing behind. A `private` file
    quotes customers, and only its owner may read it.
    """
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    with _writing(path), tempfile.TemporaryFile(dir=path.parent) as content:
        yield content
        content.seek(0)
        try:
            with open(partial, "xb", opener=_as_owner if private else None) as file:
                if path.exists() and not private:
                    shutil.copymode(path, partial)
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def append_privately(path: Path) -> BinaryIO:
    """Open a file to read and add to. If it is new, only its owner may read it."""
    with _writing(path):
        return open(path, "a+b", opener=_as_owner)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, to write over an input or to write one file twice."""
    taken = {_identity(path): "is both an input and an output" for path in inputs if path}
    for path in filter(None, outputs):
        if path.exists() and not path.is_file():
            raise InputError(Diagnostic("is not a file", str(path), help="name a file to write"))
        if problem := taken.get(identity := _identity(path)):
            help = "nothing was changed; name another file to write"
            raise InputError(Diagnostic(problem, str(path), help=help))
        taken[identity] = "is named for two outputs"


def _identity(path: Path) -> object:
    """The same for two names of one file: links, and letter case where the disk ignores it."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def _as_owner(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(Diagnostic(f"cannot be written: {error.strerror}", str(path))) from error
