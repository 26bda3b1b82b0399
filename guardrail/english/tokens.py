"""A sentence as words and amounts, with contractions, idioms and bounds worked out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from guardrail.english import senses
from guardrail.english.quantities import Quantity, quantities
from guardrail.english.words import SUBJECTS, split_name

_TOKEN = re.compile(r"(?i)(?:(?:co|pre|re)-)?[^\W_]+(?:['_][^\W_]+)*|'s\b|[^\s\w]")
_NAME = re.compile(r"[a-z]{2}[A-Z]|_")
_ADDED = re.compile(r"(?i)\b(?:more|extra|additional|further)\b")  # in "2 extra days"
_TO_COME = ("left", "remaining", "out")  # after a time
# Marks that say nothing. Any other symbol is a word that nobody knows.
_SILENT = frozenset(".!\"'…🙂😊😀😃🎉🙏👋\ufe0f")
_HAS_IS = SUBJECTS | {"that", "what", "here", "who", "how"}
_NEAR_DAYS = {"yesterday": "ago", "tomorrow": "away"}
_LONGEST = 5


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    span: tuple[int, int]
    amount: Quantity | None = None
    bound: str = "=="  # of an amount: a comparison, or "~" for a rough one

    @property
    def sense(self) -> str:
        return self.word if self.amount else senses.sense(self.word)


def tokens(text: str, offset: int = 0) -> list[Token]:
    """Of text with straight quotes. No word or symbol that could matter is left out."""
    found: list[Token] = []
    position = 0
    for amount in quantities(text):
        start, end = amount.span
        found += _words(text, position, start, offset)
        spelt = f"{amount.value} {amount.unit or ''}".strip()
        found.append(Token(spelt, (start + offset, end + offset), amount))
        if "+" in text[start:end]:
            found[-1] = replace(found[-1], bound=">=")
        if _ADDED.search(text, start, end):
            found.append(Token("extra", found[-1].span))
        position = end
    found += _words(text, position, len(text), offset)
    return _idioms(_bounds(found))


def _words(text: str, start: int, end: int, offset: int) -> Iterator[Token]:
    for match in _TOKEN.finditer(text, start, end):
        span = (match.start() + offset, match.end() + offset)
        word = match[0].lower()
        word = word.replace("-", "") or word
        if match.start() <= start + 1 and start:  # just after an amount
            word = "." if word == "'s" else "before" if word in _TO_COME else word
        if word in _SILENT or (word == "-" and text[match.start() - 1 : match.start()].isalnum()):
            continue
        if word in _NEAR_DAYS:
            yield Token("1 days", span, Quantity(Fraction(1), "days", span, ambiguous=True))
            word = _NEAR_DAYS[word]
        elif word in senses.CONTRACTIONS:
            word = senses.CONTRACTIONS[word]
        elif ending := next((e for e in senses.ENDINGS if word.endswith(e)), None):
            word = f"{word.removesuffix(ending)} {senses.ENDINGS[ending]}"
        elif word.endswith("'s"):
            verb = word[:-2] in _HAS_IS or (end < len(text) and not text[match.end() : end].strip())
            word = word[:-2] + (" is" if verb else " 's")
        elif _NAME.search(match[0]):
            word = split_name(match[0])
        yield from (Token(part, span) for part in word.split())


def _run(found: Sequence[Token], start: int, table: Mapping[str, str]) -> tuple[int, str]:
    """The length and meaning of the longest entry of the table that starts here."""
    words = [token.word for token in found[start : start + _LONGEST]]
    for length in range(len(words), 0, -1):
        if meaning := table.get(" ".join(words[:length])):
            return length, meaning
    return 0, ""


def _bounds(found: list[Token]) -> list[Token]:
    kept, index = [], 0
    while index < len(found):
        token = found[index]
        length, bound = _run(found, index, senses.BOUND_BEFORE)
        bounded = found[index + length] if length and index + length < len(found) else None
        if bounded and bounded.amount and bounded.bound == "==":
            token = replace(bounded, bound=bound, span=(token.span[0], bounded.span[1]))
            index += length
        index += 1
        length, bound = _run(found, index, senses.BOUND_AFTER) if token.amount else (0, "")
        if length and token.bound == "==":
            index += length
            token = replace(token, bound=bound, span=(token.span[0], found[index - 1].span[1]))
        kept.append(token)
    return kept


def _idioms(found: list[Token]) -> list[Token]:
    kept, index = [], 0
    while index < len(found):
        length, meaning = _run(found, index, senses.IDIOMS)
        if length:
            span = (found[index].span[0], found[index + length - 1].span[1])
            kept += [Token(word, span) for word in meaning.split()]
        elif found[index].word == "per" and index + 1 < len(found):
            length, rate = 2, found[index + 1]
            kept.append(Token(f"per-{rate.sense}", (found[index].span[0], rate.span[1])))
        else:
            kept.append(found[index])
        index += length or 1
    return kept
