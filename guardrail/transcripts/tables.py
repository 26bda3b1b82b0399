"""Records from CSV, TSV and Excel workbooks."""

from __future__ import annotations

import csv
import warnings
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import IO, TextIO

from guardrail.transcripts.columns import Columns
from guardrail.transcripts.json_records import bounded_lines
from guardrail.transcripts.records import MAX_RECORD_CHARACTERS, Raw

MAX_TITLE_ROWS = 30
MAX_UNPACKED_BYTES = 2**32
_SEPARATORS = ",\t;|"

Row = tuple[str, list[str] | str]  # its place; its cells, or what is wrong with it


def read_separated(text: TextIO, name: str, columns: Columns) -> Iterator[Raw]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    lines = bounded_lines(text)
    opening = list(islice(lines, MAX_TITLE_ROWS))
    separator = _separator(opening, columns)
    return _records(_rows(chain(opening, lines), separator, name), columns)


def _separator(opening: Sequence[str], columns: Columns) -> str:
    """The one that cuts the header into the most columns."""

    def width(separator: str) -> tuple[bool, int]:
        rows = [
            cells for _, cells in _rows(iter(opening), separator, "") if isinstance(cells, list)
        ]
        header = next(filter(columns.is_header, rows), None)
        return header is not None, len(header or next(iter(rows), []))

    return max(_SEPARATORS, key=width)


def _rows(lines: Iterator[str], separator: str, name: str) -> Iterator[Row]:
    """A quote that is never closed costs its own row: the lines that it took are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line

    number = 1
    while True:
        place = f"{name}:{number}"
        try:
            reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
            if (cells := next(reader, None)) is None:
                return
            yield place, [cell.strip() for cell in cells]
            number += len(taken)
        except csv.Error:
            yield place, 'has a quote that is not closed, or not doubled ("") inside a quoted cell'
            again.extendleft(reversed(taken[1:]))
            number += 1
        taken.clear()


def read_workbook(file: IO[bytes], name: str, columns: Columns) -> Iterator[Raw]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            yield Raw(
                name, error=f"unpacks to over {MAX_UNPACKED_BYTES // 2**30} GB; save it as CSV"
            )
            return
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs store a wrong size
            rows = (
                (f"{name}, sheet {sheet.title}, row {number}", [*map(_cell, values)])
                for number, values in enumerate(sheet.iter_rows(values_only=True), 1)
            )
            yield from _records(rows, columns, may_be_notes=len(book.worksheets) > 1)
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        yield Raw(name, error=f"cannot be read as an Excel workbook ({type(error).__name__})")


def _cell(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"  # as Excel shows it
    return "" if value is None else unescape(str(value)).replace("\r\n", "\n").strip()


def _records(rows: Iterable[Row], columns: Columns, may_be_notes: bool = False) -> Iterator[Raw]:
    filled = (row for row in rows if any(row[1]))
    titles: list[tuple[str, list[str]]] = []
    for place, header in islice(filled, MAX_TITLE_ROWS):
        if isinstance(header, list) and columns.is_header(header):
            yield from (_record(header, *row) for row in filled if row[1] != header)
            return
        titles.append((place, header if isinstance(header, list) else []))
    wide = [(place, cells) for place, cells in titles if sum(map(bool, cells)) > 1]
    if len(wide) > 1 or (titles and not may_be_notes):
        place, cells = (wide or titles)[0]
        yield Raw(place, error=f"the header {columns.missing(cells)}")


def _record(header: list[str], place: str, cells: list[str] | str) -> Raw:
    if isinstance(cells, str):
        return Raw(place, error=cells)
    width = max(index for index, name in enumerate(header, 1) if name)
    if any(cells[width:]):  # checking the first half of an answer could pass the whole
        return Raw(place, error="has more cells than the header; quote text that holds a separator")
    record: dict[str, str] = {}
    for name, cell in zip(header[:width], chain(cells, [""] * width), strict=False):
        while name in record:  # both are kept, so that neither is taken silently
            name += " "
        record[name] = cell
    return Raw(place, record)
