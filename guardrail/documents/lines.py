"""Lines of plain text or of a PDF into passages: which lines wrap, and which are headings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from guardrail.documents.document import CELL_SEPARATOR, LIST_LABEL, Kind, Passage

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\u202a-\u202e\u2066-\u2069\ud800-\udfff"
    r"\U000e0000-\U000e007f]"
)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st"})
_BULLET = re.compile(r"[•◦▪▫■●○‣⁃➢►·\uf0a7\uf0b7\uf0d8] ?|[-*+–o] ")
_CLOSED = re.compile(r"[.!?:][\"'’”)\]]*$")
_OPEN = re.compile(r"(?:[,(/–-]|\b(?:a|an|the|of|to|and|or|in|for|by|with|than|at|least|most))$")
_RULER = re.compile(r"[-=_*+|:~ ]{3,}")
_MODAL = re.compile(r"\b(?:must|shall|may|cannot|will|is|are|not|no|only|never)\b|[$£€%]", re.I)


def tidy(text: str) -> str:
    """Text on one line, with single spaces and nothing that a reader could not see."""
    return " ".join(_INVISIBLE.sub("", text).translate(_LIGATURES).split())


def is_marker(word: str) -> bool:
    """A bullet, or the number or letter of a list item."""
    return _starts_item(word + " A", alone=True)


def without_bullet(text: str) -> str:
    return text[bullet.end() :] if (bullet := _BULLET.match(text)) else text


def could_be_heading(text: str) -> bool:
    """Headings need no rule, so a line that might state one is never guessed to be a heading."""
    label = LIST_LABEL.match(text)
    words = text[label.end() :] if label else text
    return (
        0 < len(words.split()) <= 10
        and words[0].isupper()
        and words[-1] not in ".,;"
        and (words.endswith("?") or not _MODAL.search(words))
    )


@dataclass(frozen=True, slots=True)
class Line:
    text: str  # tidied; empty for a gap between paragraphs
    page: int | None = None
    indent: float = 0
    emphasis: int = 0  # the heading level that its type suggests, or 0 for body text
    is_row: bool = False


def text_lines(text: str) -> list[Line]:
    """A form feed turns the page, and tabs or runs of spaces part the cells of a row."""
    lines: list[Line] = []
    pages = text.split("\f")
    for page, content in enumerate(pages, 1):
        for raw in content.splitlines():
            body = raw.strip()
            number = page if len(pages) > 1 else None
            if _RULER.fullmatch(body):
                lines.append(Line("", number))
            elif heading := re.match(r"(#{1,6}) +(\S.*)", body):
                lines.append(Line(tidy(heading[2]), number, emphasis=len(heading[1])))
            else:
                cells = re.split(r"\t|\||(?<![.:!? ]) {3,}", body.strip("|"))
                is_row = len(cells) > 1 and not is_marker(tidy(cells[0]))
                shown = CELL_SEPARATOR.join(cells) if is_row else body
                indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
                lines.append(Line(tidy(shown), number, indent, is_row=is_row))
    return lines


def _starts_item(text: str, alone: bool = False) -> bool:
    marker = _BULLET.match(text) or LIST_LABEL.match(text)
    return marker is not None and (not alone or marker.end() == len(text) - 1)


def _wrap_width(lines: Sequence[Line]) -> int | None:
    """The length of a full line, or None if each line is a paragraph."""
    lengths = sorted(len(line.text) for line in lines if line.text and not line.is_row)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    full = [line for line in lines if len(line.text) >= 0.8 * width]
    broken = sum(not _CLOSED.search(line.text) for line in full)
    return width if 40 <= width <= 160 and broken * 2 > len(full) else None


def _continues(last: Line, line: Line, width: int | None) -> bool:
    if last.is_row or line.is_row or _BULLET.match(line.text):
        return False
    if line.page != last.page and (line.page or 0) != (last.page or 0) + 1:
        return False
    closed = _CLOSED.search(last.text[-8:])
    full = width is not None and len(last.text) + len(line.text.split()[0]) >= 0.85 * width
    if LIST_LABEL.match(line.text):
        # As in "... no later than day" / "30. After that ...".
        return full and not closed and not re.search(r"(?:;|\band|\bor)$", last.text[-8:])
    if line.emphasis > last.emphasis == 0 and not full and could_be_heading(line.text):
        return False
    if not closed and (line.text[0].islower() or _OPEN.search(last.text[-8:])):
        return True
    if line.emphasis != last.emphasis:
        return False
    return full and not (closed and (last.text.endswith(":") or could_be_heading(line.text)))


def _groups(lines: Sequence[Line]) -> Iterator[list[Line]]:
    width = _wrap_width(lines)
    group: list[Line] = []
    for line in lines:
        # A narrow column has a width of its own, which shows once it has wrapped.
        narrow = max(len(last.text) for last in group[-5:]) if len(group) > 2 else None
        wraps = min(narrow, width) if narrow and width else width
        if group and not (line.text and _continues(group[-1], line, wraps)):
            yield group
            group = []
        if line.text:
            group.append(line)
    if group:
        yield group


def _join(group: list[Line], first: str) -> tuple[str, tuple[int, ...]]:
    parts, length, turns = [first], len(first), []
    for last, line in pairwise(group):
        # The hyphen stays: "part-" / "time" cannot be told from "em-" / "ployee".
        glue = "" if re.search(r"[^\W\d]-$", last.text[-2:]) and line.text[0].islower() else " "
        if line.page != last.page:
            turns.append(length + len(glue))
        parts += glue, line.text
        length += len(glue) + len(line.text)
    return "".join(parts), tuple(turns)


def _is_title(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    capitalised = all(word[0].isupper() for word in words) if words else text.isupper()
    return capitalised and not re.search(r": |\s\d", text)


def assemble(lines: Sequence[Line]) -> tuple[Passage, ...]:
    passages = []
    indents: list[float] = []  # of the open lists
    groups = list(_groups(lines))
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        head = group[0]
        bullet = _BULLET.match(head.text)
        text, turns = _join(group, without_bullet(head.text))
        kind: Kind = "paragraph"
        level = 0
        # Where nothing but capitals marks a heading, a sentence or a list has to follow it.
        titled = following is not None and _is_title(text) and not _is_title(following[0].text)
        if head.is_row:
            kind = "row"
        elif not bullet and could_be_heading(text) and (head.emphasis or titled):
            kind, level = "heading", head.emphasis or 2
        elif _starts_item(head.text):
            while indents and indents[-1] >= head.indent:
                indents.pop()
            indents.append(head.indent)
            kind, level = "item", min(len(indents), 9)
        if kind != "item":
            indents = []
        if text:
            passages.append(Passage(kind, text, head.page, level, turns))
    return tuple(passages)
