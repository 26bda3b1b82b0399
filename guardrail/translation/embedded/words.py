"""Text into words: contractions opened, stems found, and each number joined to its bound."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal, cast

from guardrail.english.clauses import plain
from guardrail.english.quantities import Quantity, quantities
from guardrail.logic.tree import Operator
from guardrail.readings import Span
from guardrail.translation.embedded import grammar, phrases, thesaurus

Kind = Literal["content", "filler", "modal", "not", "hedge", "amount", "mark"]
Mode = Literal["can", "must"]


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    span: Span
    kind: Kind
    stem: str = ""
    negative: bool = False  # "unopened", "optional"
    lacking: bool = False  # it follows "without"
    mode: Mode | None = None  # a content word has one too if it ends in -able
    quantity: Quantity | None = None
    op: Operator = "=="
    rough: bool = False  # "about 3 weeks"


Words = Sequence[Word]

_IRREGULAR = dict(pair.split(":") for pair in thesaurus.IRREGULAR.split())
_SUFFIXES = (
    "ability",
    "able",
    "ible",
    "ation",
    "ment",
    "ship",
    "ing",
    "ion",
    "ed",
    "ally",
    "ly",
    "al",
)
_NOT_ABILITY = grammar.word_set(
    """available reasonable valuable vegetable portable disable comfortable perishable responsible
    flexible deductible variable terrible accessible suitable convertible timetable durable"""
)
_NEGATIVE = re.compile(
    r"non-?(\w{3,})|"
    r"un(?!der|i[tfvoq]|less|til|lock|subscr|freez|enrol|limit)(\w+(?:ed|able|en|ent|aid|orn|id|ful|safe))|"
    r"in(sufficient|valid|complete|active|adequate|correct)|dis(approved|honest)"
)
_TOKEN = re.compile(r"non[- ]\w+|(?:co|pre|re|e|t)-[a-z]+|w/o|[^\W_]+(?:'[a-z]+)?|[^\s'\"]")
_PHRASE = re.compile("|".join(f"({pattern})(?![\\w'])" for pattern, _ in phrases.PHRASES))
_BEFORE = re.compile(
    r"(?<![\w-])(?:"
    + "|".join(f"({pattern})" for pattern, _ in phrases.BEFORE_NUMBER)
    + r")(?: (?:the|our|your|a|an))?(?: (?:first|last|past|age of|age))? *$"
)
_AFTER = re.compile(
    r"(?:[ -]old| of age)?(?:" + "|".join(f"({rule})" for rule, _ in phrases.AFTER_NUMBER) + ")"
)
_RATE = re.compile(r" (?:an?|per) (?:hour|day|night|week|month|year)")
_FURTHER = re.compile(r" (?:extra|additional|more|further) ")
_NTHS = ("first", "second", "third", "fourth", "fifth", "sixth")
_UNSPELT = [
    (re.compile(rf"(?i)\b(?:{words})\b(?!['’])"), low, high, unit)
    for words, low, high, unit in (
        ("yesterday|tomorrow", 1, None, "days"),
        ("last week", 1, 13, "days"),
        (r"once(?= ?(?:[.,;!]|$|before|already|so far|this ))(?<!at once)", 1, None, None),
        ("a single", 1, None, None),
        ("last month", 1, 61, "days"),
        *((rf"(?<=my ){nth}|{nth}(?= time\b)", n, None, None) for n, nth in enumerate(_NTHS, 1)),
    )
]


@lru_cache(20_000)
def stem(word: str) -> str:
    if word not in _IRREGULAR and len(word) > 3:
        word = re.sub(r"(?<=[^aeiou])ie[sd]$", "y", word)
        word = re.sub(r"(?<=[^sui])s$", "", word)
    if word in _IRREGULAR:
        word = _IRREGULAR[word]
    else:
        for suffix in _SUFFIXES:
            shortest = 3 if suffix in ("ing", "ed") else 4
            if word.endswith(suffix) and len(word) - len(suffix) >= shortest:
                word = word.removesuffix(suffix)
                break
    return re.sub(r"(?<=\w\w)([^aeiou])\1$", r"\1", word[:-1] if word[3:].endswith("e") else word)


def _senses() -> dict[str, dict[int, bool]]:
    senses: dict[str, dict[int, bool]] = defaultdict(dict)
    for number, line in enumerate(thesaurus.SYNONYMS.splitlines()):
        for side, members in enumerate(line.split("|")):
            for member in members.split():
                senses[stem(member)][number] = bool(side)
    return dict(senses)


def _kinds() -> dict[str, set[str]]:
    kinds: dict[str, set[str]] = defaultdict(set)
    for line in thesaurus.KINDS.replace("\n    ", " ").strip().splitlines():
        general, particular = line.split(":")
        for member in particular.split():
            kinds[stem(member)].update(map(stem, general.split()))
    return dict(kinds)


_SENSES, _KINDS = _senses(), _kinds()
WEAK = frozenset(map(stem, thesaurus.WEAK.split()))


@lru_cache(20_000)
def relatives(word: str) -> dict[str, bool]:
    """The stems that a stem may stand for, and for each whether it means the opposite."""
    found = {
        other: senses[group] != side
        for group, side in _SENSES.get(word, {}).items()
        for other, senses in _SENSES.items()
        if group in senses
    }
    return found | dict.fromkeys(_KINDS.get(word, ()), False) | {word: False}


def senses(stems: Iterable[str]) -> frozenset[str]:
    """The stems, with their synonyms."""
    return frozenset(
        root for each in stems for root, opposite in relatives(each).items() if not opposite
    )


def siblings(one: str, other: str) -> bool:
    """Whether two stems are different cases of one thing, as "cat" and "dog" are."""
    return bool(_KINDS.get(one, set()) & _KINDS.get(other, set()))


def content(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if word.kind == "content"]


def spoken(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words if word.kind != "mark" and word.text != "~")


def stems(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.stem for word in content(words))


def related(words: Iterable[Word]) -> frozenset[str]:
    """Their stems, with their synonyms and opposites."""
    return frozenset(root for word in words for root in relatives(word.stem))


def mode_of(words: Words) -> Mode | None:
    modes = [word.mode for word in words if word.mode and not word.lacking]
    return "must" if "must" in modes else next(iter(modes), None)


def before(word: Word, words: Words, count: int = 1) -> Words:
    return words[: words.index(word)][-count:]


def after(word: Word, words: Words, count: int = 1) -> Words:
    return words[words.index(word) + 1 :][:count]


def definite(word: Word, words: Words) -> bool:
    """Whether the word is in a noun phrase such as "your new laptop"."""
    earlier = reversed(before(word, words, len(words)))
    opener = next((each for each in earlier if each.kind not in ("content", "amount")), None)
    return opener is not None and opener.text in grammar.DEFINITE


def has(words: Iterable[Word], texts: frozenset[str] | set[str]) -> bool:
    return any(word.text in texts for word in words)


def is_past(word: Word) -> bool:
    return word.text in ("been", "had", "was") or bool(re.search(r"[^e]ed$", word.text))


def extent(words: Words) -> Span:
    said = [word for word in words if word.kind != "mark"] or words
    return min(word.span[0] for word in said), max(word.span[1] for word in said)


@lru_cache(2_000)
def read_words(text: str, offset: int = 0) -> Words:
    """The words of one sentence. `offset` is where it starts in its message."""
    flat = "".join(letter.lower()[0] for letter in plain(text)).replace("\n", " ")
    found: list[Word] = []
    position = 0
    for quantity in _quantities(re.sub(r"(?i)\bone(?= more time)", "   ", plain(text))):
        if quantity.span[0] < position:
            continue
        amount = _amount(flat, quantity, position)
        found += [*_plain_words(flat, position, amount.span[0]), amount]
        position = amount.span[1]
        if _FURTHER.search(flat, *quantity.span):  # "20 extra weeks" are not 20 weeks
            found.append(_word("extra", amount.span))
    found += _plain_words(flat, position, len(flat))
    moved = (replace(w, span=(w.span[0] + offset, w.span[1] + offset)) for w in found)
    return tuple(_mark_lacking(moved))


def _quantities(text: str) -> list[Quantity]:
    """Also the words that give a number without spelling one."""
    found = quantities(text)
    for pattern, low, high, unit in _UNSPELT:
        for said in pattern.finditer(text):
            if not any(q.span[0] < said.end() and said.start() < q.span[1] for q in found):
                found.append(
                    Quantity(Fraction(low), unit, said.span(), Fraction(high) if high else None)
                )
    return sorted(found, key=lambda quantity: quantity.span)


def _amount(flat: str, quantity: Quantity, earliest: int) -> Word:
    start, end = quantity.span
    text, op = flat[start:end], ">=" if "+" in flat[start:end] else "=="
    if lead := _BEFORE.search(flat, max(earliest, start - 40), start):
        start, op = lead.start(), phrases.BEFORE_NUMBER[(lead.lastindex or 1) - 1][1]
    if tail := _AFTER.match(flat, end):
        end, op = tail.end(), phrases.AFTER_NUMBER[(tail.lastindex or 1) - 1][1]
    elif (rate := _RATE.match(flat, end)) and (tail := _AFTER.match(flat, rate.end())):
        op = phrases.AFTER_NUMBER[(tail.lastindex or 1) - 1][1]  # "$900 a month or less"
    text = flat[start:end]
    end += 2 * flat.startswith("'s ", end)  # "a week's notice"
    if quantity.upto is not None and op == "<=":
        op = "=="  # "within 5 to 7 days" gives both ends
    bound = cast(Operator, op.lstrip("~"))
    return Word(text, (start, end), "amount", quantity=quantity, op=bound, rough="~" in op)


def _plain_words(flat: str, position: int, end: int) -> Iterator[Word]:
    while token := _TOKEN.search(flat, position, end):
        if phrase := _PHRASE.match(flat, token.start(), end):
            token, texts = phrase, phrases.PHRASES[(phrase.lastindex or 1) - 1][1].split()
        else:
            texts = _opened(token[0])
        position = token.end()
        joins_words = token[0] == "-" and flat[token.start() - 1 : position + 1].count(" ") == 0
        if not joins_words:
            yield from (_word(text, token.span()) for text in texts)


def _opened(token: str) -> list[str]:
    if token in grammar.CONTRACTIONS:
        return grammar.CONTRACTIONS[token].split()
    for ending, word in grammar.ENDINGS.items():
        if token.endswith(ending) and token != ending:
            return [token.removesuffix(ending), word]
    base = token.removesuffix("'s")
    is_verb = base in grammar.SUBJECTS | grammar.QUESTION_WORDS | {"that", "here"}
    if base == token:
        return [token if token.startswith(("non", "-")) else token.replace("-", "")]
    return [base, "is" if is_verb else "'s"]


def _word(text: str, span: Span) -> Word:
    if text in grammar.CAN or text in grammar.CANNOT:
        return Word(text, span, "modal", text, text in grammar.CANNOT, mode="can")
    if text in grammar.MUST or text in grammar.NEED_NOT:
        return Word(text, span, "modal", text, text in grammar.NEED_NOT, mode="must")
    if text in grammar.NEGATORS:
        return Word(text, span, "not")
    if text in grammar.HEDGES:
        return Word(text, span, "hedge")
    if text in grammar.FILLERS or text in (grammar.ASIDE, "without"):
        return Word(text, span, "filler")
    is_picture = unicodedata.category(text[0]) == "So" and text not in grammar.PLEASANT
    if not (text[0].isalnum() or is_picture):
        return Word(text, span, "mark")
    prefixed = _NEGATIVE.fullmatch(text.replace(" ", "-"))
    base = prefixed[prefixed.lastindex or 0] if prefixed else text
    able = len(base) > 6 and base.endswith(("able", "ible")) and base not in _NOT_ABILITY
    return Word(text, span, "content", stem(base), bool(prefixed), mode="can" if able else None)


def _mark_lacking(words: Iterable[Word]) -> Iterator[Word]:
    """A "without" reaches to the end of its noun phrase."""
    reach = False
    for word in words:
        ends = word.text in grammar.AUXILIARIES | grammar.PREPOSITIONS | grammar.SUBJECTS
        if word.kind == "mark" or ends or word.text in grammar.VERBS | {"and", "but", "so"}:
            reach = False
        yield replace(word, lacking=True) if reach and word.kind != "filler" else word
        reach = reach or word.text == "without"
