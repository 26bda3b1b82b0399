"""Sentences and clauses of plain text or Markdown, with their offsets."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sentencex import get_sentence_boundaries

_MARKER = re.compile(r"[ \t>]*(?:(?P<item>[-*+•–]|\d{1,2}[.)]|[a-z]\))[ \t]+|#{1,6}[ \t]+)?")
_EMPHASIS = re.compile(r"\*+|`+|(?<!\w)_+|_+(?!\w)")
_PLAIN = str.maketrans("’‘“”\u00a0\t\r", "''\"\"   ")
# Ends that the sentence splitter takes for abbreviations, or misses before a small letter.
_MISSED_END = re.compile(
    r"(?i:(?:^|(?<=, ))(?:no|yes)\.|(?<=[a-z]{4})\.|[!?]+)\s+(?=\S)|"
    r"(?:(?<=\d\.)|(?<=[A-Z]{2}\.))\s+(?=[A-Z])"
)
_CLAUSE_BREAK = re.compile(
    r"\s*[;—]\s*|\s[-–]+\s|,?\s(?=(?:but|because|so|although|whereas|however)\b)|,\s(?=and\b)"
)


@dataclass(frozen=True)
class Segment:
    text: str  # verbatim
    span: tuple[int, int]
    item: bool = False  # it is in an item of a list


def plain(text: str) -> str:
    """Straight quotes and blanks for Markdown emphasis; every offset stays the same."""
    return _EMPHASIS.sub(lambda found: " " * len(found[0]), text.translate(_PLAIN))


def sentences(text: str) -> list[Segment]:
    """Every sentence, heading and list item, without its list marker. No word is left out."""
    found: list[Segment] = []
    flat = plain(re.sub(r"[\ud800-\udfff]", "\ufffd", text)).replace("\n", " ")
    for start, end, item in _blocks(text):
        block = flat[start:end]
        cuts = {0, len(block)}
        for boundary in get_sentence_boundaries("en", block):
            opening = boundary["start_index"]
            cuts.add(opening)
            cuts.update(opening + missed.end() for missed in _MISSED_END.finditer(boundary["text"]))
        ordered = sorted(cuts)
        for left, right in itertools.pairwise(ordered):
            found.extend(_trimmed(text, flat, start + left, start + right, item))
    return found


def clauses(text: str) -> list[Segment]:
    """The sentences, cut where a new statement plainly begins."""
    found: list[Segment] = []
    flat = plain(text)
    for sentence in sentences(text):
        start, end = sentence.span
        for gap in _CLAUSE_BREAK.finditer(flat, start, end):
            found.extend(_trimmed(text, flat, start, gap.start(), sentence.item))
            start = gap.end()
        found.extend(_trimmed(text, flat, start, end, sentence.item))
    return found


def _blocks(text: str) -> list[tuple[int, int, bool]]:
    """Lines, joined again where a sentence was wrapped."""
    blocks: list[tuple[int, int, bool]] = []
    wrapped = False
    for line in re.finditer(r"[^\n]*\n?", text):
        marker = _MARKER.match(line[0])
        assert marker is not None
        words = line[0][marker.end() :].strip()
        if wrapped and not marker[0].strip() and re.match(r"[a-z\d$€£]", words):
            blocks[-1] = (blocks[-1][0], line.end(), blocks[-1][2])
        elif words:
            blocks.append((line.start() + marker.end(), line.end(), bool(marker["item"])))
        wrapped = bool(words) and "#" not in marker[0] and words[-1] not in ".!?:|"
    return blocks


def _trimmed(text: str, flat: str, start: int, end: int, item: bool) -> Iterator[Segment]:
    piece = flat[start:end]
    if any(character.isalnum() for character in piece):
        start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        yield Segment(text[start:end], (start, end), item)
