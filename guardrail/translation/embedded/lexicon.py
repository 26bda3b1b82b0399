"""The words that a policy has for each of its variables and values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from guardrail.english import senses, units
from guardrail.english.clauses import plain
from guardrail.english.senses import AGE, BEFORE, CHILD, GIVEN_BACK, PARTICLES, QUALIFY, sense
from guardrail.english.tokens import Token, tokens
from guardrail.english.words import AUXILIARIES, FUNCTION_WORDS, NEGATORS, is_past, split_name
from guardrail.policy.model import Variable, Vocabulary
from guardrail.translation.numbers import unit_of

Mode = Literal["can", "must", ""]

_OPENING = re.compile(r"(?i)^(?:whether(?: or not)?|true (?:if|when)|indicates (?:if|whether))\s+")
# What follows these qualifies a description, and may name just what the variable is not.
_ASIDE = re.compile(
    r"(?i)[.;:]\s|\s?\(|,? (?:not counting|not including|excluding|rather than|other than|except|"
    r"as opposed to|instead of)\b|, (?:not|but|false|otherwise|or (?:0|zero))\b"
)
_INSTANCES = re.compile(r"(?i)(?:,? \(?(?:such as|for example|e\.g\.|including),?|:) ([^.;)]*)\)?")
_AGENT = re.compile(
    r"(?i)(?:whether )?the (\w+(?:er|or|ant|ee|ist))(?:'s age| (?:may|must|can) (?!be\b)| is an? )"
)
_MODALS = senses.CAN | senses.MUST | {"will", "do", "does"}
_UNIT_WORDS = frozenset(sense(word) for word in units.SPELLINGS if " " not in word)


@dataclass(frozen=True)
class Phrase:
    """Words that name a term when all of them are in a clause."""

    words: frozenset[str]
    negated: bool = False  # as it stands, it says that the term does not hold
    mode: Mode = ""
    done: frozenset[str] = frozenset()  # its verbs in the past: "cancelled" is not "cancelling"
    deniable: bool = True  # "not a tourist" is not "a resident", nor "no jacket" "no clothing"


class Act(NamedTuple):
    """What a wording says can, must or will be done: "you may keep the hens"."""

    verb: str
    rest: set[str]
    ours: bool  # the business does it


@dataclass(frozen=True, eq=False)
class Term:
    """A bool, one value of an enum, or a number or date."""

    variable: Variable
    value: bool | str | None
    phrases: tuple[Phrase, ...]
    words: frozenset[str]  # that may go with it
    core: frozenset[str]  # those of its name and description, and the events in its examples
    hints: frozenset[str]  # light words of its wording, which only break a tie
    last: str  # the word that its description ends on
    named: tuple[str, ...]  # those of its name
    mode: Mode
    personal: bool  # it says something of the customer, rather than of a thing
    past: bool  # it is something that has happened
    theirs: bool  # somebody other than the customer does it: "The airline cancelled the flight"
    verb: str  # of its description
    unit: str | None = None
    purpose: frozenset[str] = frozenset()  # what a charge is for: one of these must be said
    tenure: bool = False  # how long the customer has been something
    acts: tuple[Act, ...] = ()

    @property
    def outcome(self) -> bool:
        return self.variable.role == "outcome"

    @property
    def charged(self) -> bool:
        """The customer pays it, rather than gets it."""
        named = set(self.named) - {sense("pay")} - ({sense("rent")} if self.value else set())
        gains = senses.BENEFITS | (GIVEN_BACK if self.value else set())
        return gains.isdisjoint(named) and not senses.CHARGES.isdisjoint(named)


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        # Whom and what the policy is about. These words are at home in any clause.
        self.background = _background(vocabulary.values())
        self.parties = senses.PARTIES | _agents(vocabulary.values())
        self.terms = terms = [term for each in vocabulary.values() for term in self._terms(each)]
        self.numbers = [term for term in self.terms if term.value is None]
        self.words = frozenset(word for term in terms for word in term.words)
        named = {word for term in terms if term.outcome for word in term.named}
        self.outcome_words = named - self.background - senses.RESTRICTING - PARTICLES
        self.deciding = {word for term in terms if term.outcome for word in term.words}
        given = (term for term in terms if not term.outcome)
        self.fact_words = {word for t in given for phrase in t.phrases for word in phrase.words}
        kinds = (t for t in terms if isinstance(t.value, str) and not t.outcome)
        self.things = self.background.union(*(p.words for term in kinds for p in term.phrases))
        counts = (t.core for t in self.numbers if not (t.outcome or units.dimension(t.unit or "")))
        single = self.things.difference(self.parties, senses.THINGS, *counts)
        self.each = {f"per-{word}" for word in single}  # of which a case has only one
        self._by_word: dict[str, list[tuple[Term, Phrase]]] = {}
        for term in self.terms:
            for phrase in term.phrases:
                self._by_word.setdefault(min(phrase.words), []).append((term, phrase))

    def tokens(self, text: str, offset: int = 0) -> list[Token]:
        """Where the policy knows "insured", "uninsured" is its denial."""
        found = []
        for token in tokens(text, offset):
            root = token.word.removeprefix("un")
            if token.sense not in self.words and is_past(root) and sense(root) in self.words:
                found += [Token("non", token.span), Token(root, token.span)]
            else:
                found.append(token)
        return found

    def named_in(self, words: Set[str]) -> list[tuple[Term, Phrase]]:
        found = (pair for word in sorted(words) for pair in self._by_word.get(word, ()))
        return [(term, phrase) for term, phrase in found if phrase.words <= words]

    def _terms(self, variable: Variable) -> Iterable[Term]:
        name, description = _read(split_name(variable.name)), _described(variable.description)
        if variable.type.kind == "enum":
            yield from self._values(variable, name, description)
            return
        examples = (said for said in map(_read, variable.examples) if not _is_negated(said))
        said = [*map(_read, variable.phrases), *examples]
        if variable.type.kind != "bool":
            yield self._number(variable, name, description, said)
            return
        denials = [_read(text) for text in variable.value_phrases.get("false", ())]
        mode = mode_of(name) or mode_of(description)
        doer, verb = _subject(description)
        unsaid = doer | senses.THINGS if verb == "will" else set()  # "The council will collect it"
        wordings = (name, *_alternatives(description))
        phrases = [self._phrase(words, mode, unsaid) for words in wordings]
        phrases += [self._phrase(words, typed=True) for words in said]
        phrases += [_opposite(self._phrase(words, typed=True)) for words in denials]
        term = self._term(variable, True, phrases, name, description, said, mode)
        alike = (w for w in (description, *said) if (mode_of(w) == "must") == (mode == "must"))
        acts = (act_of(words, not term.personal) for words in alike if not _is_negated(words))
        term = replace(term, acts=tuple(act for act in acts if act.verb))
        if term.theirs:  # "you cancelled it"
            done = self._phrase(description, skip=doer)
            whole = [self._phrase(words, typed=True) for words in (name, description, *said)]
            whole += [p for p in term.phrases if p.negated]
            term = replace(term, phrases=(*whole, replace(done, words=done.words | {"you"})))
        else:  # a deposit that is returned is refunded
            back = (p for p in term.phrases if p.words & GIVEN_BACK and p.words & senses.CHARGES)
            more = [replace(p, words=p.words - GIVEN_BACK | {w}) for p in back for w in GIVEN_BACK]
            term = replace(term, phrases=(*term.phrases, *more))
        yield term

    def _values(
        self, variable: Variable, name: list[Token], description: list[Token]
    ) -> Iterable[Term]:
        texts = {label: variable.values.get(label, "") for label in variable.type.values}
        described = {label: _described(text) for label, text in texts.items()}
        counts = Counter(word for words in described.values() for word in content(words))
        shared = {word for word, count in counts.items() if count > 1} | content(name)
        general = [_read(text) for text in variable.phrases]
        labels = [content(_read(split_name(label))) - shared for label in texts]
        # An example that names a value, like "I caught a trout", lends its other words to all.
        examples = (
            content(said) for said in map(_read, variable.examples) if not _is_negated(said)
        )
        lent = {w for said in examples if any(set() < own <= said for own in labels) for w in said}
        for label, text in texts.items():
            own = _read(split_name(label))
            said = [_read(phrase) for phrase in variable.value_phrases.get(label, ())]
            said += [w for found in _INSTANCES.findall(text) for w in _split(_read(found), "or")]
            phrases = [self._phrase(words, typed=True) for words in said]
            phrases = [replace(phrase, deniable=phrase.negated) for phrase in phrases]
            if not any(token.word == "other" for token in own):
                phrases.append(self._phrase(own, skip=content(name)))
                phrases += [self._phrase(w, skip=shared) for w in _alternatives(described[label])]
            sentence = described[label] or description
            others = [own, description, *general, *said]
            term = self._term(variable, label, phrases, name, sentence, others, mode_of(sentence))
            yield replace(term, hints=term.hints | lent.difference(*labels))

    def _number(
        self,
        variable: Variable,
        name: list[Token],
        description: list[Token],
        said: list[list[Token]],
    ) -> Term:
        unit = unit_of(variable)
        term = self._term(variable, None, [], name, description, said, "")
        spoken = {token.sense for token in (*name, *description)}
        words = term.words | content(_read(variable.unit or ""))
        core = term.core | content(token for w in said[: len(variable.phrases)] for token in w)
        core |= {BEFORE for token in (*name, *description) if token.word in ("remaining", "left")}
        lasts = unit and units.canonical(unit) in ("days", "weeks", "months", "years")
        tenure = bool(lasts and senses.TENURE & spoken) and not core & {AGE, BEFORE}
        if tenure and not term.outcome:
            core |= senses.senses("begin after work here")
        if "between" in spoken and BEFORE not in core and (ends := _split(description, "and")[1:]):
            later = content(ends[0]) - self.background  # "ago" counts from the first event
            core, words = core - later | {senses.AFTER}, words - later
        named = tuple(word for word in term.named if word not in _UNIT_WORDS) or term.named
        personal = bool(self.parties & spoken or tenure) and CHILD not in spoken
        past = any(is_past(token.word) for token in description) and not tenure
        general = self.background | senses.CHARGES | senses.PERIODS | senses.senses("free rate")
        return replace(
            term,
            words=words | core,
            core=core,
            named=named,
            unit=unit,
            personal=personal,
            past=past and not term.outcome,
            tenure=tenure,
            purpose=words - general if term.charged and set(named) - general else frozenset(),
        )

    def _term(
        self,
        variable: Variable,
        value: bool | str | None,
        phrases: Iterable[Phrase],
        name: list[Token],
        description: list[Token],
        said: Iterable[list[Token]],
        mode: Mode,
    ) -> Term:
        (subject, verb), spoken = _subject(description), [token.word for token in description]
        extra = [t for words in said for t in words if not t.amount or value is not None]
        core = content([*name, *description]) | content(t for t in extra if is_past(t.word))
        personal = bool(subject & self.parties) and "'s" not in spoken[:3]
        return Term(
            variable,
            value,
            phrases=tuple(dict.fromkeys(phrase for phrase in phrases if phrase.words)),
            words=frozenset(core | content(extra)),
            core=frozenset(core),
            hints=frozenset(
                t.sense for t in (*name, *description, *extra) if t.word in senses.EMPTY
            ),
            last=description[-1].sense if description else "",
            named=tuple(t.sense for t in name if content([t]) and t.sense != QUALIFY),
            mode=mode,
            personal=personal,
            past=is_past(verb) or (verb in ("has", "have") and any(map(is_past, spoken))),
            theirs=not personal and is_past(verb) and verb not in AUXILIARIES and value is True,
            verb=verb,
        )

    def _phrase(
        self,
        said: Sequence[Token],
        mode: Mode = "",
        skip: Set[str] = frozenset(),
        typed: bool = False,
    ) -> Phrase:
        """What a description is about may be left unsaid. A phrase that was `typed` is whole."""
        words = content(said)
        light = {t.sense for t in said if t.word in senses.LIGHT - senses.ADVERBS | {"only"}}
        vague = PARTICLES | self.background
        telling = senses.senses("own current only")  # "my own bike" is not "bike"
        words |= light if words <= vague else light & telling
        parties = self.parties & self.background
        for optional in (skip, senses.THINGS) if typed else (skip, parties, self.background):
            if words - optional - PARTICLES:
                words = words - optional
        done = frozenset(content(token for token in said if is_past(token.word)))
        words = words - {QUALIFY} if words - {QUALIFY} - self.background else words
        return Phrase(frozenset(words), _is_negated(said), mode or mode_of(said), done)


def content(said: Iterable[Token]) -> set[str]:
    return {t.sense for t in said if t.word not in senses.EMPTY and t.word[0].isalnum()}


def mode_of(said: Iterable[Token]) -> Mode:
    words = {token.word for token in said}
    if words & senses.MUST:
        return "must"
    can = words & senses.CAN or any(w[3:].endswith("able") or sense(w) == QUALIFY for w in words)
    return "can" if can else ""


def act_of(said: Sequence[Token], ours: bool) -> Act:
    modals = (i for i, token in enumerate(said) if token.word in _MODALS)
    empty = FUNCTION_WORDS | senses.MARKS | senses.ADVERBS
    after = [token for token in said[next(modals, len(said)) :] if token.word not in empty]
    ours = {"we": True, "you": False}.get(said[0].word if said else "", ours)
    return Act(after[0].sense if after else "", content(after[1:]), ours)


def _read(text: str) -> list[Token]:
    return tokens(plain(text))


def _described(text: str) -> list[Token]:
    return _read(_ASIDE.split(_INSTANCES.sub("", _OPENING.sub("", text)))[0])


def _split(said: Sequence[Token], word: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in said:
        if token.word in (word, ","):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _alternatives(said: list[Token]) -> list[list[Token]]:
    """There are two wordings in "it is clothing or shoes", where the last choice is one word."""
    first, *rest = _split(said, "or")
    rest = [[token for token in part if token.word != "other"] for part in rest]
    if not first or _is_negated(first) or any(len(content(part)) > 1 for part in rest[-1:]):
        return [said]
    return [first, *([*first[:-1], *part] for part in rest if part)]


def _is_negated(said: Iterable[Token]) -> bool:
    return any(token.word in NEGATORS for token in said)


def _opposite(phrase: Phrase) -> Phrase:
    return replace(phrase, negated=not phrase.negated, deniable=phrase.negated)


def _subject(said: Sequence[Token]) -> tuple[set[str], str]:
    """What a description that opens with "the" is about, and its verb."""
    for index, token in enumerate(said[2:5] if said and said[0].word in ("the", "a") else (), 2):
        verb = token.word in AUXILIARIES or token.word in senses.MARKS or is_past(token.word)
        if verb or (token.word.endswith("s") and token.word not in FUNCTION_WORDS | {"'s"}):
            return content(said[1:index]), token.word
    return set(), ""


def _background(variables: Iterable[Variable]) -> frozenset[str]:
    definite: Counter[str] = Counter()
    parties, heads, names = set(), set(), set()
    for variable in variables:
        texts = [_described(text) for text in (variable.description, *variable.values.values())]
        pairs = (pair for said in texts for pair in pairwise(said))
        pointed = content(after for before, after in pairs if before.word == "the")
        definite.update(pointed)
        names |= content(_read(split_name(" ".join((variable.name, *variable.type.values)))))
        parties |= pointed & (senses.PARTIES | {CHILD})
        if variable.type.kind == "enum" and variable.role != "outcome":
            definite.update(pointed)  # the thing whose kind it gives
            definite.update(content(token for text in variable.phrases for token in _read(text)))
        elif variable.type.kind == "bool" or variable.role == "outcome":
            named = content(_read(split_name(variable.name)))
            heads |= named if len(named) == 1 else named & (senses.BENEFITS | senses.CHARGES)
    common = {w for w, n in definite.items() if n > 1 or w not in names} - senses.RESTRICTING
    return frozenset((common | parties | senses.THINGS | senses.senses("customer person")) - heads)


def _agents(variables: Iterable[Variable]) -> set[str]:
    """What a policy calls its customer, beyond the usual words: "the skier must wear a helmet"."""
    found = (_AGENT.match(variable.description) for variable in variables)
    return {sense(match[1].lower()) for match in found if match}
