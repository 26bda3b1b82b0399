"""HTML into passages. Markdown and DOCX come through here too."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser

from guardrail.documents.document import (
    CELL_SEPARATOR,
    MAX_CHARACTERS,
    Document,
    Kind,
    Passage,
    too_long,
)
from guardrail.documents.fidelity import checked, hidden_text
from guardrail.documents.lines import could_be_heading, tidy
from guardrail.errors import Diagnostic

PAGE_TURN = "\ufdd0"  # a noncharacter, so no document holds it

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl"),
    *("dt", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p"),
    *("pre", "section", "summary", "table", "td", "th", "tr", "ul", "option", "button"),
}
_UNSEEN = {"script", "style", "template", "title", "nav", "svg", "noscript"}
_STRUCK = {"s", "del", "strike"}
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_UNFINISHED = re.compile(r"<(?:(?=!--)|(?![^<>]*>))")
_MAX_COLUMNS = 100
_MAX_LEVEL = 9


def read_html(
    markup: str, name: str, hidden: Sequence[str] = (), source: Iterable[str] | None = None
) -> Document:
    """If the markup holds PAGE_TURN marks, the passages get page numbers.

    `hidden` is the text that was taken out of it, and `source` the text that it was made from.
    """
    reader = _Reader(name, paged=PAGE_TURN in markup)
    # The standard parser takes quadratic time over tags and comments that never end.
    reader.feed(_UNFINISHED.sub("&lt;", _COMMENT.sub("", markup)))
    reader.close()
    warnings = (*hidden_text(name, hidden), *reader.warnings.values())
    document = Document(name, tuple(reader.passages), warnings)
    return checked(document, reader.source if source is None else source)


def _count(text: str | None, most: int) -> int:
    return min(int(text), most) if text and re.fullmatch(r"[0-9]{1,6}", text) else 1


@dataclass
class _Table:
    """A merged cell is repeated in each row and column that it spans, so every row stands alone."""

    cells: list[str] = field(default_factory=list)
    from_above: dict[int, tuple[str, int]] = field(default_factory=dict)  # column: text, rows left
    span: tuple[int, int] | None = None  # the open cell's columns and rows
    in_row: bool = False

    def fill_from_above(self) -> None:
        while (column := len(self.cells)) in self.from_above:
            text, rows = self.from_above.pop(column)
            if rows > 1:
                self.from_above[column] = text, rows - 1
            self.cells.append(text)

    def add(self, text: str) -> None:
        columns, rows = self.span or (1, 1)
        self.fill_from_above()
        for _ in range(columns):
            if rows > 1:
                self.from_above[len(self.cells)] = text.replace(PAGE_TURN, ""), rows - 1
            self.cells.append(text)
            text = text.replace(PAGE_TURN, "")
        self.span = None


class _Reader(HTMLParser):
    def __init__(self, name: str, paged: bool) -> None:
        super().__init__()
        self.name = name
        self.passages: list[Passage] = []
        self.warnings: dict[str, Diagnostic] = {}
        self.source: list[str] = []
        self._page = 1 if paged else None
        self._size = 0
        self._parts: list[str] = []
        self._kind: Kind = "paragraph"
        self._level = 0
        self._label = ""
        self._lists: list[int | None] = []  # the next number of each open list, or None for bullets
        self._table = _Table()
        self._tables_open = 0
        self._skipped, self._skip_depth = "", 0
        self._bold_depth, self._all_bold = 0, True
        self._raised = self._in_pre = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if self._skip_depth:
            self._skip_depth += tag == self._skipped
        elif tag in _UNSEEN or tag in _STRUCK:
            self._skipped, self._skip_depth = tag, 1
        elif tag in _BLOCKS:
            self._open(tag, attributes)
        elif tag == "br":
            self._parts.append(" ")
        elif tag == "img":
            self._warn("has pictures; any text in them is not read")
            self._parts.append(f" {attributes.get('alt') or ''} ")
        elif tag in ("b", "strong"):
            self._bold_depth += 1
        self._raised = tag == "sup" or (self._raised and tag not in _BLOCKS)

    def handle_endtag(self, tag: str) -> None:
        if self._skip_depth:
            self._skip_depth -= tag == self._skipped
        elif tag in ("b", "strong"):
            self._bold_depth = max(0, self._bold_depth - 1)
        elif tag in _BLOCKS:
            self._shut(tag)
        self._raised = self._raised and tag != "sup"

    def handle_data(self, data: str) -> None:
        if self._skip_depth:
            self._parts.append(PAGE_TURN * data.count(PAGE_TURN))
            if self._skipped in _STRUCK:
                self._warn("has struck-out text, which is left out")
            return
        self.source.append(data)
        if self._in_pre and "\n" in data and not self._table.in_row:
            for line in data.split("\n"):
                self._parts.append(line)
                self._all_bold = False
                self._end_passage()
            return
        # A footnote mark must not join the number before it.
        self._parts.append("^" + data if self._raised and data[:1].isdigit() else data)
        self._all_bold &= self._bold_depth > 0 or not data.replace(PAGE_TURN, "").strip()

    def close(self) -> None:
        super().close()
        if self._skip_depth:
            self._warn(f"never closes a <{self._skipped}> tag, so the text after it is not read")
        self._end_row()
        self._end_passage()

    def _open(self, tag: str, attributes: dict[str, str | None]) -> None:
        self._tables_open += tag == "table"
        self._in_pre = tag == "pre"
        if self._tables_open <= 1 and tag in ("tr", "td", "th"):
            if tag == "tr":
                self._end_row()
            self._end_cell()
            if not self._table.in_row:
                self._end_passage()
            self._table.in_row = True
            if tag != "tr":
                columns = _count(attributes.get("colspan"), _MAX_COLUMNS) or 1
                self._table.span = columns, _count(attributes.get("rowspan"), 65_534)
        elif self._table.in_row:
            self._parts.append(" ")
        else:
            self._end_passage()
            self._begin_passage(tag, attributes)

    def _begin_passage(self, tag: str, attributes: dict[str, str | None]) -> None:
        if tag in ("ol", "ul"):
            self._lists.append(_count(attributes.get("start"), 10**6) if tag == "ol" else None)
        elif tag in _HEADINGS:
            self._kind, self._level = "heading", _HEADINGS[tag]
        elif tag == "li":
            self._kind, self._level = "item", min(max(1, len(self._lists)), _MAX_LEVEL)
            if self._lists and (number := self._lists[-1]) is not None:
                self._label, self._lists[-1] = f"{number}. ", number + 1

    def _shut(self, tag: str) -> None:
        self._in_pre = False
        if self._tables_open <= 1 and tag in ("td", "th"):
            self._end_cell()
        elif self._tables_open <= 1 and tag in ("tr", "table"):
            self._end_row()
            self._table = _Table() if tag == "table" else self._table
        elif self._table.in_row:
            self._parts.append({"li": "; ", "tr": "; ", "td": ", ", "th": ", "}.get(tag, " "))
        else:
            self._end_passage()
            if tag == "li" or tag in _HEADINGS:
                self._kind, self._level, self._label = "paragraph", 0, ""
            elif tag in ("ol", "ul") and self._lists:
                self._lists.pop()
        self._tables_open -= tag == "table" and self._tables_open > 0

    def _take_text(self) -> str:
        text, self._parts = tidy("".join(self._parts)), []
        return text

    def _end_cell(self) -> None:
        if self._table.in_row and ((text := self._take_text()) or self._table.span):
            self._table.add(re.sub(r" ?,? ?;(?= |$)", ";", text).rstrip(";").replace(" , ", ", "))

    def _end_row(self) -> None:
        self._end_cell()
        table = self._table
        if table.in_row:
            table.fill_from_above()
            if self._size + sum(map(len, table.cells)) > MAX_CHARACTERS:
                raise too_long(self.name)
            self._add("row", CELL_SEPARATOR.join(table.cells), 0)
        table.cells, table.in_row, self._all_bold = [], False, True

    def _end_passage(self) -> None:
        text, kind, level = self._take_text(), self._kind, self._level
        if kind == "paragraph" and self._all_bold and could_be_heading(text):
            kind, level = "heading", 3
        self._all_bold = True
        if text.strip(PAGE_TURN + " "):
            text = self._label + text
            self._kind, self._level, self._label = "paragraph", 0, ""
        self._add(kind, text, level)

    def _add(self, kind: Kind, marked: str, level: int) -> None:
        self._size += len(marked)
        if self._size > MAX_CHARACTERS:
            raise too_long(self.name)
        body = marked.lstrip(PAGE_TURN + " ")
        text = tidy(body.replace(PAGE_TURN, ""))
        page = self._page
        turns: tuple[int, ...] = ()
        if self._page is not None:
            marks = [found.start() for found in re.finditer(PAGE_TURN, body)]
            turns = tuple(offset - before for before, offset in enumerate(marks))
            self._page += marked.count(PAGE_TURN)
            page = self._page - len(turns)
        if text.strip("| "):
            self.passages.append(Passage(kind, text, page, level, turns))

    def _warn(self, message: str) -> None:
        self.warnings.setdefault(message, Diagnostic(message, self.name))
