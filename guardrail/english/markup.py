"""Markup is not meaning: JSON, HTML and Markdown as plain statements, with the offsets kept.

Only marks go. Whatever is not known to be a mark stays as words, and is read like any other.
"""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from guardrail.english.words import split_name

Span = tuple[int, int]
Piece = str | Span  # new text, or a part of the old

_REASONING = re.compile(r"(?is)(?:\s*<(think|thinking|reasoning)>.*?</\1>)+\s*")
_FENCED = re.compile(r"\s*(?:```(?:json)?\s*)?([\[{].*[\]}])\s*(?:```\s*)?", re.DOTALL)
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"(\s*:)?|\[\s*\]|\{\s*\}|[\[\]{}]|[^\s,\[\]{}"]+')
_JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\.")
_LITERALS = {"true": "yes", "false": "no"}
# A key made of these only says that its value is the answer. Any other key is part of what is said.
_CARRIER = re.compile(r"(?:(?:answer|reply|response|message|text|content|customer|final)s? ?)+")

_BREAKS = {
    **dict.fromkeys(("p", "div", "ul", "ol", "table", "blockquote", "section", "hr"), "\n\n"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "caption"), "\n\n"),
    **dict.fromkeys(("b", "strong", "i", "em", "u", "span", "a", "code", "small", "mark"), ""),
    **dict.fromkeys(("thead", "tbody", "tfoot", "html", "body", "font"), ""),
    **{"br": "\n", "li": "\n- ", "/li": "", "tr": "\n|", "/tr": ""},
    **{"td": "", "th": "", "/td": "|", "/th": "|"},
}
_TAG = re.compile(r"""<(/?)(\w+)(?:\s+(?!title)[\w-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>""")
_BETWEEN_CELLS = re.compile(r"(?i)(?<!\s)\s+(?=</?t(?:[rdh]|head|body)\b)")
_HEADINGS_END = re.compile(r"(?i)</th></tr>")
_ENTITY = re.compile(r"&#?\w{1,10};")
_TABLE = re.compile(r"(?:^[^\n|]*\|[^\n]*(?:\n|\Z)){2,}", re.MULTILINE)
_RULER = re.compile(r"[\s|:-]+")
_CELL = re.compile(r"(?:^\s*\|)?[ \t]*((?:[^|]*[^|\s])?)\s*(?:\||$)")
_LINK = re.compile(r"\[([^\[\]\n]*)\]\((?:https?://|mailto:|/)[^\s()]*\)")
_EMPHASIS = re.compile(
    r"(?<![\w*])(\*{1,3}|__|`)(?=[^\s*`])([^\n*`]{0,1000}?[^\s*`])\1|^#{1,6} +", re.M
)
_MOST_GROWTH = 8
_MARKS = re.compile(r"[\[{<&|*_`#]")


@dataclass(frozen=True)
class Plain:
    text: str
    starts: Sequence[int]  # for each character, where it came from
    ends: Sequence[int]

    def source(self, span: Span) -> Span:
        """Where these characters stand in the original."""
        start, end = span
        return (min(self.starts[start:end]), max(self.ends[start:end])) if start < end else (0, 0)

    def made_of(self, pieces: Iterable[Piece]) -> Plain:
        """New text takes up no room in the original: it stands where the next old text does."""
        text, waiting = [], 0
        starts: list[int] = []
        ends: list[int] = []
        for piece in pieces:
            if isinstance(piece, str):
                text.append(piece)
                waiting += len(piece)
            elif piece[0] < piece[1]:
                text.append(self.text[piece[0] : piece[1]])
                beside = [self.starts[piece[0]]] * waiting
                starts += [*beside, *self.starts[piece[0] : piece[1]]]
                ends += [*beside, *self.ends[piece[0] : piece[1]]]
                waiting = 0
        beside = (ends[-1:] or [0]) * waiting
        return Plain("".join(text), starts + beside, ends + beside)

    def sub(
        self, pattern: re.Pattern[str], change: Callable[[re.Match[str]], Iterable[Piece]]
    ) -> Plain:
        pieces: list[Piece] = []
        done = 0
        for found in pattern.finditer(self.text):
            pieces += [(done, found.start()), *change(found)]
            done = found.end()
        return self.made_of([*pieces, (done, len(self.text))]) if pieces else self


def without_reasoning(text: str) -> str:
    found = _REASONING.match(text)
    return text[found.end() :] if found else text


def to_plain(text: str) -> Plain:
    plain = Plain(text, range(len(text)), range(1, len(text) + 1))
    if not _MARKS.search(text):
        return plain
    plain = plain.made_of([(len(text) - len(without_reasoning(text)), len(text))])
    if (data := _FENCED.fullmatch(plain.text)) and _is_json(data[1]):
        plain = plain.made_of(_within_reason(_values(plain.text, data.span(1)), data.span()))
        plain = plain.sub(_JSON_ESCAPES, lambda found: [json.loads(f'"{found[0]}"')])
    plain = plain.sub(_BETWEEN_CELLS, lambda found: [])
    plain = plain.sub(_HEADINGS_END, lambda found: ["|\n|-|"]).sub(_TAG, _tag)
    plain = plain.sub(_LINK, lambda found: [found.span(1)])
    plain = plain.sub(_EMPHASIS, lambda found: [found.span(2)] if found[2] else [])
    plain = plain.sub(_TABLE, lambda found: _within_reason(_rows(found), found.span()))
    return plain.sub(_ENTITY, lambda found: [html.unescape(found[0])])


def _within_reason(pieces: Iterable[Piece], whole: Span) -> list[Piece]:
    """Keys and headings are repeated for each value. Where that runs away, the marks stay."""
    kept, room = [], _MOST_GROWTH * (whole[1] - whole[0])
    for piece in pieces:
        kept.append(piece)
        if isinstance(piece, str) and (room := room - len(piece)) < 0:
            return [whole]
    return kept


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _values(text: str, span: Span) -> Iterator[Piece]:
    """A line for each value, after the keys that lead to it."""
    keys: list[str] = []
    prose = False
    for token in _JSON_TOKEN.finditer(text, *span):
        if token[1]:
            name = text[token.start() + 1 : token.start(1) - 1]
            prose = not name.replace("-", "_").isidentifier()  # such as "under $12.50"
            key = name if prose else split_name(name.replace("-", "_"))
            keys[-1] = "" if _CARRIER.fullmatch(key.lower()) else key
        elif token[0] in ("[", "{"):
            keys.append("")
        elif token[0] in ("]", "}"):
            keys.pop()
            yield "\n" * (token[0] == "}")
        elif prose or token[0] not in ("null", '""'):  # a field that is left out says nothing
            path, quoted = " ".join(filter(None, keys)), token[0].startswith('"')
            yield f"{path[0].upper()}{path[1:]}: " if path else ""
            said = "none" if token[0][0] in "[{" else _LITERALS.get(token[0])
            yield said or (token.start() + quoted, token.end() - quoted)
            yield "\n"


def _tag(found: re.Match[str]) -> list[Piece]:
    name = found[2].lower()
    return [_BREAKS.get(found[1] + name, _BREAKS[name]) if name in _BREAKS else found.span()]


def _rows(table: re.Match[str]) -> Iterator[Piece]:
    """Each row as one statement, with every cell under its heading."""
    rows, at = [], table.start()
    for line in table[0].split("\n"):
        if line and not _RULER.fullmatch(line):
            cells = [cell.span(1) for cell in _CELL.finditer(line.rstrip()) if cell[0]]
            rows.append([(at + start, at + end) for start, end in cells])
        at += len(line) + 1
    ruled = any(map(_RULER.fullmatch, table[0].split("\n")[1:2]))
    if len(rows) < 2 or not ruled or any(len(row) != len(rows[0]) for row in rows):
        yield table.span()
        return
    headings = [table.string[start:end] for start, end in rows[0]]
    for row in rows[1:]:
        for index, (heading, cell) in enumerate(zip(headings, row, strict=True)):
            yield from (", " * bool(index), f"{heading}: " * bool(heading), cell)
        yield ".\n"
