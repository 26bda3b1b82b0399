"""Whether a fact is told of the thing that its variable, or the question, is about."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from guardrail.english import units
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.concepts import Concept, Concepts
from guardrail.translation.embedded.grammar import word_set
from guardrail.translation.embedded.matching import Match, Matcher
from guardrail.translation.embedded.statements import Statement
from guardrail.translation.embedded.syntax import is_verb
from guardrail.translation.embedded.words import (
    WEAK,
    Word,
    Words,
    after,
    before,
    content,
    has,
    related,
    siblings,
    spoken,
    stems,
)

_ARTICLES = grammar.DEFINITE | {"a", "an"}
_BEING = word_set("am is are was were")
_MEASURING = _BEING | word_set("has have includes allows gives lasts runs weighs")
_PADDING = word_set("only just now already currently still for")
_SETTINGS = grammar.PREPOSITIONS - {"of", "from", "to"}
_GENERAL = grammar.PARTIES | grammar.DEALINGS
_CONTAINERS = word_set("package parcel box shipment packaging")
_NO_PARTICULAR_THING = _CONTAINERS | grammar.PEOPLE | grammar.DEALINGS | grammar.LIGHT
_BUYERS = word_set("customer client guest subscriber tenant patient")
_EMPLOYMENT = word_set("employee employed employment worked hired")
_ALIKE = 0.5  # the cosine at which an unknown noun is taken for the one that is described


def is_misplaced(matcher: Matcher, match: Match, statement: Statement) -> bool:
    """Whether its words are there, but in another role than the one that is described."""
    return (
        _measures_another_thing(matcher, match, statement)
        or _times_another_deed(matcher, match, statement)
        or _is_not_yet_had(match, statement.words)
        or _attaches_elsewhere(matcher.concepts, match, statement)
    )


def _times_another_deed(matcher: Matcher, match: Match, statement: Statement) -> bool:
    """To have called 3 days ago is no delivery, and years as a customer are not years of work."""
    concept, amount, words = match.concept, match.amount, statement.words
    if amount is None or amount not in words or concept.decided or not concept.is_time:
        return False
    earlier = before(amount, words, len(words))
    if not has(earlier[:3], {"i", "we"}) or "age" in concept.stems:
        return False
    if has(earlier, {"been"}) and has(earlier, _BUYERS) and concept.texts & _EMPLOYMENT:
        return True
    return any(
        verb.text.endswith("ed")
        and verb in statement.left
        and matcher.concepts.is_strange(verb)
        and matcher.word_likeness(concept, verb) < _ALIKE
        for verb in content(earlier)[:1]
    )


def _is_not_yet_had(match: Match, words: Words) -> bool:
    """A grade that is needed is not one that is had, nor is notice received given."""
    concept, amount = match.concept, match.amount
    if amount is None or amount not in words or concept.decided:
        return False
    earlier = before(amount, words, len(words))
    if concept.unit is None:
        return spoken(earlier[-2:]) in ("need a", "need an")  # "I need a 3.6 GPA"
    return has(earlier[-1:], {"me", "us"}) and bool(concept.described & {"give", "gives"})


def _attaches_elsewhere(concepts: Concepts, match: Match, statement: Statement) -> bool:
    """As in "a folding chair", "I renewed my card" and "a Gold member with my airline"."""
    concept, words = match.concept, statement.words
    if not match.anchors:
        return False
    last = max(match.anchors, key=lambda word: word.span)
    following = after(last, words, 4)
    unread = [w for w in content(following) if w in statement.left and w.stem not in WEAK]
    if not unread:
        return False
    noun = unread[0]
    lead = following[: following.index(noun)]
    if concept.value:
        elsewhere = has(lead[-2:-1], {"with", "at", "of"}) and has(lead[-1:], {"my", "another"})
        return elsewhere and concepts.is_strange(noun)
    if concepts.is_strange(noun):
        modifies = not lead and has(before(last, words), _ARTICLES) and not match.amount
        return modifies and not related([last]).isdisjoint(_predicates(concept))
    is_object = len(lead) == 1 and has(lead, grammar.DEFINITE) and last.text.endswith("ed")
    kinds = (other for other in concepts.all if other.value and not other.decided)
    return (
        is_object
        and not related([noun]) & concept.stems
        and any(noun.stem in other.family for other in kinds)
    )


def _predicates(concept: Concept) -> frozenset[str]:
    """What its description says that one particular kind of thing is."""
    said = [word for phrasing in concept.phrasings[1:2] for word in phrasing.words]
    verb = next((index for index, word in enumerate(said) if word.text in _BEING), 0)
    subject = [word for word in content(said[:verb]) if word.text not in _GENERAL]
    return stems(said[verb:]) if subject else frozenset()


def _measures_another_thing(matcher: Matcher, match: Match, statement: Statement) -> bool:
    """A contract of 24 months is not 24 months served, nor is a late taxi a late train."""
    concept, amount, words = match.concept, match.amount, statement.words
    if amount is None or amount not in words or concept.decided:
        return False
    if concept.unit is None or concept.unit in units.CURRENCIES | {units.MONEY}:
        return False  # anything can have a price
    if _is_the_speakers(concept, amount, words):
        return True
    phrase = _bearer(amount, words)
    if not phrase or phrase[-1].text in grammar.PEOPLE | grammar.PARTIES:
        return False
    if related(phrase) & _bearers(concept):
        return False
    is_span = concept.is_time and "age" not in concept.stems
    # "The lamp is 10 days old" says what the time is, of whatever the item may be.
    following = content(after(amount, words)) if phrase[-1].span < amount.span else []
    qualified = bool(following) and not has(following, {"long"})
    if qualified and _is_of_any_item(concept):
        return False
    if not is_span and any(m.concept.value and phrase[-1] in m.anchors for m in statement.facts):
        return False  # "my parrot is 3"
    if phrase[-1].span > amount.span and not is_span:
        return False  # "my 70-pound lab"
    if not matcher.concepts.is_strange(phrase[-1]):
        return not (qualified and phrase[-1].stem in concept.stems)
    return matcher.word_likeness(concept, phrase[-1]) < _ALIKE


def is_of_another_object(concepts: Concepts, told: Statement, question: Statement) -> bool:
    """What was told of the jacket does not hold of the lamp that is asked about."""
    outcomes = (m for m in (*question.outcomes, *question.near) if m.concept.decided)
    acts = {word for match in outcomes for word in match.anchors}
    acts.update(verb for word, verb in pairwise(question.words) if word.text in ("i", "we"))
    said = stems(told.words)
    for lead, noun, kind in _things(question):
        is_object = lead in acts or lead is question.words[0]
        if not is_object or related([noun]) & said or noun.stem in related(told.words):
            continue
        for _, thing, its_kind in _things(told):
            placed = [
                bool(enum) or concepts.is_strange(word)
                for word, enum in ((noun, kind), (thing, its_kind))
            ]
            comparable = all(placed) and (not (kind and its_kind) or kind == its_kind)
            if comparable or siblings(noun.stem, thing.stem):
                return True
    return False


def is_of_one_of_several(clause: Statement, clauses: Iterable[Statement]) -> bool:
    """Whether it names one kind of thing, and another clause names another."""
    own = {m.concept.name: m.concept for m in clause.facts if m.concept.value and not m.negative}
    others = (m for other in clauses if other is not clause for m in other.facts if not m.negative)
    return any(own.get(match.concept.name, match.concept) is not match.concept for match in others)


def _things(statement: Statement) -> Iterator[tuple[Word | None, Word, str | None]]:
    """Its subjects and objects: the word before each, its noun, and the enum that it is of."""
    words = statement.words
    kinds = {w: m.concept.name for m in statement.facts if m.concept.value for w in m.anchors}
    for article in (word for word in words if word.text in _ARTICLES):
        lead = before(article, words)
        if has(lead, grammar.PREPOSITIONS | {"am"}):
            continue
        phrase = _nouns(after(article, words, 4))
        if not phrase or phrase[-1].text in _NO_PARTICULAR_THING:
            continue
        noun = next((word for word in phrase if word in kinds), phrase[-1])
        yield next(iter(lead), None), noun, kinds.get(noun)


def _nouns(words: Words) -> list[Word]:
    """Those that they open with, up to the verb."""
    run = list(takewhile(lambda word: word.kind == "content" and not is_verb(word), words))
    rest = takewhile(lambda w: not (w.text.endswith("ed") or w.mode or w.stem in WEAK), run[1:])
    return [*run[:1], *rest]


def _bearer(amount: Word, words: Words) -> Words:
    """The noun phrase in "my X is 24 months" or in "a 24-month X"."""
    if has(before(amount, words), _ARTICLES):
        return _nouns(after(amount, words, 3))
    earlier = [
        w for w in before(amount, words, len(words)) if w.text not in _PADDING and w.kind != "mark"
    ]
    if not has(earlier[-1:], _MEASURING):
        return ()
    subject = earlier[1:-1] if has(earlier[:1], {"and", "but", "so"}) else earlier[:-1]
    if not has(subject[:1], grammar.DEFINITE) or has(subject, grammar.SUBJECTS):
        return ()
    owned = max((index for index, word in enumerate(subject) if word.text == "'s"), default=0)
    return list(takewhile(lambda word: word.kind == "content", subject[owned + 1 :]))


def _bearers(concept: Concept) -> frozenset[str]:
    """The stems of what has the measure, without those that only say where or on what."""
    found: set[str] = set()
    for said in concept.phrasings:
        found |= stems(takewhile(lambda word: word.text not in _SETTINGS, said.words))
    return frozenset(found)


def _is_of_any_item(concept: Concept) -> bool:
    return bool(concept.described & (grammar.DEALINGS | {"item", "items"}))


def _is_the_speakers(concept: Concept, amount: Word, words: Words) -> bool:
    """To be late for the train, where it is the train's lateness that is described."""
    following = after(amount, words, 4)
    if not has(following[:1], grammar.SHIFTING) or not has(words[:2], {"i", "we"}):
        return False
    doers = {
        noun.stem
        for said in concept.phrasings
        for noun, verb in pairwise(said.words)
        if noun.kind == "content" and (verb.text in _BEING or verb.text.endswith("ed"))
    }
    return has(following[1:2], {"for", "to"}) and bool(doers & related(following[2:]))
