"""A page's words as printed lines, with the cells of its tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from guardrail.documents.document import CELL_SEPARATOR
from guardrail.documents.lines import is_marker, tidy
from guardrail.documents.pdf_words import Box, Sheet, Word

_CELL_GAP, _SURE_GAP = 0.6, 2.5  # in ems: between cells that line up, and between any
_LARGEST_CELL, _LARGEST_MERGED = 150, 12  # words; with more, it is a frame around prose
_LABEL = re.compile(
    r"[^\w\s]|o|\(?\w{1,3}[.)]|\d\d?(?:\.\d\d?){2,}"
)  # stands apart, but is no cell
_LOOK_BACK = 100  # lines


@dataclass(eq=False)
class Printed:
    """One line as it is set on the page, or one row of a ruled table."""

    words: list[Word]
    cells: set[Word] = field(default_factory=set)  # the words that open a further cell
    bullet: bool = False  # a drawn one
    ruled: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        if self.ruled:
            return tidy(CELL_SEPARATOR.join(self.ruled))
        parts = (CELL_SEPARATOR * (w in self.cells) + " " + w.text for w in self.words)
        return tidy("• " * self.bullet + "".join(parts))

    @property
    def is_row(self) -> bool:
        return bool(self.cells or self.ruled)

    @cached_property
    def _lead(self) -> Word:
        return max(self.words, key=lambda word: len(word.text))

    @property
    def y(self) -> float:
        return self._lead.middle

    @property
    def size(self) -> float:
        return self._lead.size

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if any(map(str.isalpha, word.text)))


def printed_lines(sheet: Sheet, ruled_page: Callable[[], Any]) -> list[Printed]:
    """`ruled_page` gives pdfplumber's page, which is slow, so only pages with cells ask for it."""
    lines = _lines(sheet.words)
    _find_cells(lines)
    for line in lines:
        first = line.words[0]
        line.bullet = not line.is_row and not is_marker(first.text) and sheet.has_bullet(first)
    if sheet.has_shapes and sum(line.is_row for line in lines) > 1:
        page = ruled_page()
        x, y = page.cropbox[:2]
        for table in page.find_tables():
            lines = _with_table(lines, [(a - x, b - y, c - x, d - y) for a, b, c, d in table.cells])
        page.close()
    return [line for line in lines if line.text]


def _lines(words: Sequence[Word]) -> list[Printed]:
    """In the file's order, which keeps columns apart. Words drawn later go back into their line."""
    runs: list[list[Word]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        if last and last.is_level(word) and word.left > last.left - word.size:
            runs[-1].append(word)
        else:
            runs.append([word])
    lines: list[list[Word]] = []
    for run in runs:
        if line := next((line for line in lines[-_LOOK_BACK:] if _fits(run, line)), None):
            line[:] = sorted([*line, *run], key=lambda word: word.left)
        else:
            lines.append(run)
    return [Printed(line) for line in lines]


def _fits(run: Sequence[Word], line: Sequence[Word]) -> bool:
    """Whether the run fills a hole in the line, or adjoins it as a bullet or a word would."""
    if not line[0].is_level(run[0]):
        return False
    reach = run[0].size * (3 if len(run) == 1 and is_marker(run[0].text) else _CELL_GAP)
    near = run[0].left < line[-1].right + reach and line[0].left < run[-1].right + reach
    return near and not any(
        a.left < b.right - 1 and b.left < a.right - 1 for a in run for b in line
    )


def _gaps(line: Printed) -> list[tuple[Word, float]]:
    """The words that stand well apart from the one before, each with its gap in ems."""
    words = line.words[bool(_LABEL.fullmatch(line.words[0].text)) :]
    gaps = [(b, (b.left - a.right) / max(b.size, 1)) for a, b in pairwise(words)]
    widths = sorted(gap for _, gap in gaps)
    justified = len(gaps) > 2 and widths[-1] < widths[0] + 0.15 and widths[-1] < _SURE_GAP
    return [] if justified else [(word, gap) for word, gap in gaps if gap > _CELL_GAP]


def _find_cells(lines: Sequence[Printed]) -> None:
    gaps = [_gaps(line) for line in lines]
    for index, line in enumerate(lines):
        beside = [w for n in (index - 1, index + 1) if 0 <= n < len(lines) for w, _ in gaps[n]]
        lefts, rights = ({round(getattr(w, side)) for w in beside} for side in ("left", "right"))
        line.cells = {
            word
            for word, gap in gaps[index]
            if gap > _SURE_GAP or round(word.left) in lefts or round(word.right) in rights
        }


def _with_table(lines: list[Printed], cells: Sequence[Box]) -> list[Printed]:
    """The rows of a ruled table in place of its lines, so that a cell that wraps keeps its row."""
    words = [word for line in lines for word in line.words]
    held = {cell: _lines([word for word in words if word.within(cell)]) for cell in cells}
    rows = [sorted(c for c in cells if c[1] <= top < c[3]) for top in sorted({c[1] for c in cells})]
    inside = {word for each in held.values() for line in each for word in line.words}
    if (
        not inside
        or max(map(len, rows)) < 2
        or any(_size(each) > _LARGEST_CELL for each in held.values())
        or any(_size(held[c]) > _LARGEST_MERGED for a, b in pairwise(rows) for c in {*a} & {*b})
        or any(sum(_is_stack(cell, held[cell]) for cell in row) > 1 for row in rows)
    ):
        return lines
    first = next(n for n, line in enumerate(lines) if not inside.isdisjoint(line.words))
    rest = [
        line
        if inside.isdisjoint(line.words)
        else Printed([w for w in line.words if w not in inside])
        for line in lines[first:]
    ]
    return [*lines[:first], *_rows(rows, held), *(line for line in rest if line.words)]


def _size(lines: Sequence[Printed]) -> int:
    return sum(len(line.words) for line in lines)


def _is_stack(cell: Box, lines: Sequence[Printed]) -> bool:
    """Its lines did not wrap, so they may be rows that have no rule between them."""
    widths = (
        (a.words[-1].right - a.words[0].left) + (b.words[0].right - b.words[0].left) + 2 * b.size
        for a, b in pairwise(lines)
    )
    return any(width < cell[2] - cell[0] for width in widths)


def _rows(rows: Sequence[Sequence[Box]], held: dict[Box, list[Printed]]) -> Iterator[Printed]:
    for row in rows:
        words = [word for cell in row for line in held[cell] for word in line.words]
        if words:
            yield Printed(words, ruled=[" ".join(line.text for line in held[cell]) for cell in row])
