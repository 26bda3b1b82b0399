"""Records from CSV, TSV and Excel workbooks."""

from __future__ import annotations

import csv
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import IO, TextIO

from guardrail.errors import Diagnostic, InputError
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.json_records import bounded_lines
from guardrail.transcripts.records import MAX_RECORD_CHARACTERS, Raw

MAX_TITLE_ROWS = 30
_SEPARATORS = ",\t;|"
_SEPARATORS_IN_STEP = 5  # fewer can fall so in prose by chance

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
    """A stray quote costs its own row: the lines that it took are read again."""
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
            if _are_rows(taken, cells, separator):
                raise csv.Error
            yield place, [cell.strip() for cell in cells]
            number += len(taken)
        except csv.Error:
            yield place, 'has a quote that is not closed, or not doubled ("") inside a quoted cell'
            again.extendleft(reversed(taken[1:]))
            number += 1
        taken.clear()


def _are_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    """Two stray quotes make one cell of the rows between. Prose does not keep a row's shape."""
    if len(lines) < 2 or any(cell.startswith(("{", "[")) for cell in cells):
        return False
    first, *rest = (line.count(separator) for line in lines if line.strip())
    alike = rest.count(first)
    return alike * first >= _SEPARATORS_IN_STEP and alike >= 0.75 * len(rest)


def read_workbook(file: IO[bytes], name: str, columns: Columns) -> Iterator[Raw]:
    import openpyxl

    try:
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
        message = f"cannot be read as an Excel workbook ({type(error).__name__})"
        raise InputError(Diagnostic(message, name, help="save it again, or as CSV")) from error


def _cell(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"  # as Excel shows it
    return "" if value is None else unescape(str(value)).replace("\r\n", "\n").strip()


def _records(rows: Iterable[Row], columns: Columns, may_be_notes: bool = False) -> Iterator[Raw]:
    filled = (row for row in rows if any(row[1]))
    titles: list[Row] = []
    for place, header in islice(filled, MAX_TITLE_ROWS):
        if isinstance(header, list) and columns.is_header(header):
            yield from (_record(header, *row) for row in filled if row[1] != header)
            return
        titles.append((place, header))
    # No column is known. Each row is still named, with the columns that it has.
    wide = [n for n, (_, row) in enumerate(titles) if type(row) is list and sum(map(bool, row)) > 1]
    if len(wide) > 1 or (titles and not may_be_notes):
        (place, header), *rest = titles[wide[0] if wide else 0 :]
        names = header if isinstance(header, list) else ["?"]
        yield from (_record(names, *row) for row in chain(rest, filled))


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
