"""A vocabulary as the things that a sentence can be about, each with its ways of being said."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from guardrail.english import units
from guardrail.policy.model import Variable, Vocabulary
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.words import (
    WEAK,
    Mode,
    Word,
    Words,
    content,
    has,
    read_words,
    relatives,
    stem,
)

_PREAMBLE = re.compile(
    r"(?i)^(?:(?:a )?(?:boolean|flag) )?(?:(?:is |set to )?true (?:if|when|indicating)|"
    r"(?:(?:indicates?|indicating|specifies|represents|determines) )?(?:whether(?: or not)?|if))\b"
)
_GLOSS = re.compile(
    r"(?i)[.;:]\s|\s?\(|,? (?:meaning|false|otherwise|i\.e|such as|e\.g|including)\b"
)
_PARTIES = frozenset(map(stem, grammar.PARTIES))
MEASURES = frozenset(
    map(stem, ("price", "fee", "cost", "charge", "rate", "limit", "max", "maximum"))
)
# Whom a description is about says nothing of what it is about.
_ACTOR = re.compile(
    r"(?i)^the (?!manager|employer|doctor|director|supervisor|order|seller)\w+(?:er|or|ant|ent|ee)"
    r"(?:'s|(?= (?:is|has|can|may|must|was|\w+s)\b)) (?!is \w+ed\b)"
)
_INSTANCES = re.compile(r"(?i)\b(?:such as|e\.g\.,?|for example,?) ([^.;)]+)")


@dataclass(frozen=True, eq=False)
class Phrasing:
    """A name, a description or an example."""

    text: str
    words: Words
    slots: tuple[tuple[Word, ...], ...]  # its content words; those joined by "or" share a slot
    negative: bool
    mode: Mode | None
    example: bool = False


@dataclass(frozen=True, eq=False)
class Concept:
    """A variable, or one value of an enum."""

    variable: Variable
    value: str | None
    phrasings: tuple[Phrasing, ...]  # the name comes first
    background: frozenset[str]  # other stems that are used of it, and that do not point to it

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def measured(self) -> bool:
        return self.variable.type.kind not in ("bool", "enum")

    @cached_property
    def mode(self) -> Mode | None:
        said = self.phrasings if self.variable.role == "outcome" else self.phrasings[:1]
        return next((p.mode for p in said if p.mode and not p.example), None)

    @cached_property
    def decided(self) -> bool:
        """Whether the policy decides it. An import may not say so, but its name does."""
        named = self.variable.type.kind == "bool" and self.phrasings[0].mode is not None
        granted = self.measured and has(
            self.phrasings[0].words, {"allowance", "entitlement", "limit", "cap"}
        )
        return self.variable.role == "outcome" or named or granted

    @cached_property
    def unit(self) -> str | None:
        return self.variable.unit or units.infer_unit(self.name, self.variable.description)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(w.stem for p in self.phrasings for slot in p.slots for w in slot)

    @cached_property
    def named(self) -> frozenset[str]:
        return frozenset(word.stem for word in content(self.phrasings[0].words))

    @cached_property
    def family(self) -> frozenset[str]:
        """The telling stems of the variable's name, which for an enum's value is not its own."""
        return _stems(_spaced(self.name)) - WEAK

    @cached_property
    def subject(self) -> frozenset[str]:
        """The stems of its name that say what is measured: "baggage" in "baggage fee"."""
        name = content(self.phrasings[0].words)
        general = WEAK | MEASURES | _PARTIES
        return frozenset(
            w.stem for w in name if w.stem not in general and w.text not in units.SPELLINGS
        )

    @property
    def is_charge(self) -> bool:
        return has(self.phrasings[0].words, {"fee", "charge", "penalty", "surcharge", "fines"})

    @cached_property
    def numbers(self) -> list[Word]:
        """Those that are part of its meaning: "claims in the past 3 years", "aged 65 or over"."""
        return [w for p in self.phrasings if not p.example for w in p.words if w.quantity]

    def mentions(self, word: Word) -> bool:
        """Whether the word is one of those numbers."""
        said = word.quantity
        own = (number.quantity for number in self.numbers if number.quantity)
        return said is not None and any(
            (q.value, q.upto, q.unit) == (said.value, said.upto, said.unit) for q in own
        )

    @cached_property
    def counted(self) -> frozenset[str]:
        """What it is a number of."""
        found = re.search(r"(?i)(?:number of|how many) (\w+)", self.variable.description)
        return self.named | ({stem(found[1].lower())} if found else set())

    @cached_property
    def restrictions(self) -> frozenset[str]:
        return frozenset(w.stem for w in self.phrasings[0].words if w.text in grammar.RESTRICTING)

    @cached_property
    def is_time(self) -> bool:
        return units.dimension(self.unit or "") in ("time", "months", "business days", "nights")

    @property
    def is_eligibility(self) -> bool:
        return has(self.phrasings[0].words, grammar.QUALIFYING)

    @cached_property
    def described(self) -> frozenset[str]:
        """The words of its name and description."""
        return frozenset(w.text for said in self.phrasings if not said.example for w in said.words)

    @cached_property
    def texts(self) -> frozenset[str]:
        return frozenset(word.text for phrasing in self.phrasings for word in phrasing.words)


class Concepts:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.all = [concept for variable in vocabulary.values() for concept in _concepts(variable)]
        self.measured = [concept for concept in self.all if concept.measured]
        self._by_stem: dict[str, list[Concept]] = defaultdict(list)
        for concept in self.all:
            for root in concept.stems:
                self._by_stem[root].append(concept)
        self._shared = Counter(
            root for _, root in {(c.name, r) for c in self.all for r in c.stems | c.background}
        )
        self._outcomes = Counter(
            root for _, root in {(c.name, r) for c in self.all if c.decided for r in c.named}
        )

    def singles_out(self, concept: Concept, word: Word) -> bool:
        """Whether the word is in this outcome's name, and in no other's."""
        return word.stem in concept.named - WEAK and self._outcomes[word.stem] == 1

    def knows(self, word: Word) -> bool:
        return word.stem in self._shared

    def is_common(self, word: Word) -> bool:
        """Whether it is the policy's subject matter, as "ticket" is an airline's."""
        return any(self._shared[root] >= 2 for root in relatives(word.stem))

    def is_strange(self, word: Word) -> bool:
        """Whether it means something, and nothing that the vocabulary has a word for."""
        slight = word.stem in WEAK or word.text in grammar.LIGHT
        return not slight and not self.knows(word) and not self.near([word])

    def is_everywhere(self, word: Word) -> bool:
        return self._shared[word.stem] >= 4

    def weight(self, root: str) -> float:
        """How much a stem tells about which variable is meant."""
        return float(max(1, self._shared[root]) ** -0.5 * (0.35 if root in WEAK else 1))

    def near(self, words: Words) -> list[Concept]:
        """Those that share a word, or a synonym of one, with `words`."""
        roots = (root for word in content(words) for root in relatives(word.stem))
        return list(dict.fromkeys(c for root in roots for c in self._by_stem.get(root, ())))


def _concepts(variable: Variable) -> Iterator[Concept]:
    name = re.sub(r"\bfine\b", "fines", _spaced(variable.name))
    if variable.type.kind != "enum":
        said = [_phrasing(name), *_described(variable.description)]
        said += [_example(text, said) for text in variable.examples]
        # "The customer" is in every description; it tells only where it is in the name.
        parties = _PARTIES - {word.stem for word in said[0].words}
        yield Concept(
            variable, None, tuple(_without(p, parties) for p in said), _stems(variable.description)
        )
        return
    values = {value: _value_phrasings(variable, value) for value in variable.type.values}
    each = [{w.stem for p in said for w in content(p.words)} for said in values.values()]
    common = {root for root in each[0] if len(each) > 1 and all(root in other for other in each)}
    general = _stems(f"{name}. {variable.description}. {'. '.join(variable.examples)}")
    others = set().union(*each) - common
    for value, said in values.items():
        if said[0].text == "other":
            continue  # it is what no words point to
        own = tuple(
            _without(phrasing, common | (_PARTIES - {w.stem for w in said[0].words}))
            for phrasing in said
        )
        background = (
            (general - others) | (general & WEAK) | common | _stems(variable.values.get(value, ""))
        )
        yield Concept(variable, value, own, frozenset(background))


def _value_phrasings(variable: Variable, value: str) -> list[Phrasing]:
    # Bedrock spells a value with its type in front: MealType_LUNCH.
    label = re.sub(r"^(?:[A-Z][a-z0-9]+)+_(?=[A-Z0-9_]+$)", "", value)
    return [_phrasing(_spaced(label)), *_described(variable.values.get(value, ""))]


def _spaced(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])|_", " ", name).lower()
    return re.sub(r"\b(co|pre|re) ", r"\1", spaced)


def _stems(text: str) -> frozenset[str]:
    """Of the first sentence only: later ones tell the rules, and so speak of other variables."""
    return frozenset(word.stem for word in content(read_words(text.split(". ")[0])))


def _described(description: str) -> list[Phrasing]:
    opening = _GLOSS.split(_PREAMBLE.sub("", description.strip()))[0].strip(" ,.")
    listed = _INSTANCES.search(description)
    instances = re.split(r",? (?:or|and) |, ", listed[1]) if listed else []
    return [_phrasing(text) for text in (_ACTOR.sub("", opening), *instances) if text.strip()]


def _phrasing(text: str, example: bool = False) -> Phrasing:
    words = read_words(text)
    # In "the optional cover", "optional" only says which cover.
    described = {after for word, after in pairwise(words) if word.text in ("the", "a", "an")}
    main = [word for word in _main_clause(words) if word.kind == "not" or word not in described]
    modes = [word.mode for word in main if word.mode and not word.lacking]
    flips = sum(word.kind == "not" or (word.kind == "modal" and word.negative) for word in main)
    return Phrasing(text, words, _slots(words), flips % 2 == 1, next(iter(modes), None), example)


def _main_clause(words: Words) -> Iterable[Word]:
    for index, word in enumerate(words):
        if index > 1 and word.text in ("who", "which", "that", "when", "if", "because", "and"):
            return
        yield word


def _slots(words: Words) -> tuple[tuple[Word, ...], ...]:
    slots: list[list[Word]] = []
    listing = any(word.text == "or" for word in words)
    joined = False
    for word in words:
        if word.kind == "content":
            if joined and slots:
                slots[-1].append(word)
            elif all(word.stem != other.stem for slot in slots for other in slot):
                slots.append([word])
            joined = False
        joined = joined or word.text in ("or", "/") or (listing and word.text == ",")
    return tuple(map(tuple, slots))


def _example(text: str, said: list[Phrasing]) -> Phrasing:
    """An example may show the variable being false: "I have no receipt"."""
    example = _phrasing(text, example=True)
    for word in content(example.words):
        for phrasing in said:
            for term in content(phrasing.words):
                opposite = relatives(word.stem).get(term.stem)
                if opposite is None or word.stem in WEAK or phrasing.mode != example.mode:
                    continue
                flipped = (
                    opposite ^ (word.negative or word.lacking) ^ (term.negative or term.lacking)
                )
                if flipped or example.negative != phrasing.negative:
                    return replace(example, negative=phrasing.negative ^ flipped)
    return example


def _without(phrasing: Phrasing, common: Set[str]) -> Phrasing:
    """What all values of an enum share cannot tell them apart."""
    slots = tuple(slot for slot in phrasing.slots if slot[0].stem not in common)
    if phrasing.negative and not slots and not phrasing.example:
        return phrasing  # "no refund", among kinds of refund
    return replace(phrasing, slots=slots)
