"""Where a quote stands in a text, and which words no quote covers."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from guardrail.english.clauses import Segment
from guardrail.english.wording import GLUE
from guardrail.readings import Span

_WORD = re.compile(r"[^\W_]+")


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def touching(span: Span, ordered: Sequence[Span]) -> range:
    """The positions of those that overlap `span`, among spans in order that do not overlap."""
    first = bisect_right(ordered, span[0], key=lambda other: other[1])
    return range(first, bisect_left(ordered, span[1], key=lambda other: other[0]))


def occurrences(quote: str, text: str) -> Iterator[Span]:
    """Exact matches of whole words, or else the same words in another case or punctuation."""
    quote, words = quote.strip(), _WORD.findall(quote)
    found = False
    start = text.find(quote) if quote else -1
    while start >= 0:
        end = start + len(quote)
        if not _inside_word(text, start) and not _inside_word(text, end):
            found = True
            yield start, end
        start = text.find(quote, end)
    if words and not found:
        # A quote may begin at the time in 2026-03-31T14:00.
        loose = r"(?:(?<![^\W_])|(?<=\dT))" + r"[\W_]+".join(map(re.escape, words)) + r"(?![^\W_])"
        yield from (match.span() for match in re.finditer(loose, text, re.IGNORECASE))


def _inside_word(text: str, position: int) -> bool:
    # ASCII only: some scripts put no space between words.
    pair = text[max(0, position - 1) : position + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def place(quotes: Sequence[tuple[str, Span | None]], text: str) -> list[Span | None]:
    """A span for each quote. Longer ones choose first, so "No" does not land on "No problem"."""
    spans: list[Span | None] = [None] * len(quotes)
    covered = bytearray(len(text))
    searches: dict[str, Iterator[Span]] = {}
    for index in sorted(range(len(quotes)), key=lambda index: -len(quotes[index][0])):
        quote, span = quotes[index]
        if span is None or text[span[0] : span[1]] != quote:
            unseen = searches.setdefault(quote, occurrences(quote, text))
            span = next((place for place in unseen if covered.find(0, *place) >= 0), None)
            span = span or next(occurrences(quote, text), None)
        if span:
            spans[index] = span
            covered[span[0] : span[1]] = b"\1" * (span[1] - span[0])
    return spans


def left_over(text: str, sentences: Iterable[Segment], spans: Iterable[Span]) -> Iterator[Span]:
    """The runs of words outside every span."""
    covered = bytearray(len(text))
    for start, end in spans:
        covered[start:end] = b"\1" * (end - start)
    for sentence in sentences:
        offset, end = sentence.span
        for gap in re.finditer(b"\0+", covered[offset:end]):
            words = _WORD.finditer(text, offset + gap.start(), offset + gap.end())
            if unread := [word for word in words if not GLUE.fullmatch(word[0])]:
                yield unread[0].start(), unread[-1].end()
