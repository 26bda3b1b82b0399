"""What a question asks, so that a bare "yes" can be read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from guardrail.english import units
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.concepts import Concept, Concepts
from guardrail.translation.embedded.grammar import word_set
from guardrail.translation.embedded.matching import Context, Match, Matcher
from guardrail.translation.embedded.statements import Statement, elliptical, interpret
from guardrail.translation.embedded.words import (
    WEAK,
    Word,
    Words,
    after,
    before,
    content,
    definite,
    has,
    related,
    siblings,
    spoken,
    stems,
)

_LEADING = word_set("and but so or also then hi hello hey well ok okay please just ~")
_FRAMING = word_set(
    """know tell wondering wonder confirm check ask asking question right correct sure mean means
    understand want wanted hoping chance says said told agent please thanks enough"""
)
_VAGUE = word_set("covered same far long old high good")
_MOST_PASSED_OVER = 2  # unread words, however harmless each may look
_ELSEWHERE = word_set("other another next")  # not the thing, or the time, that the facts are of
_PERSONS = grammar.PARTIES - word_set("item items thing things")
_ANY_THING = word_set("item items product purchase order goods expense claim")
_CIRCUMSTANCES = word_set("being after since during while having from")


@dataclass(frozen=True)
class Question:
    statement: Statement
    asked: tuple[Match, ...]  # as a "yes" would affirm them
    unread: tuple[Word, ...]  # words that may make it a question about something else
    polar: bool  # it can be answered yes or no
    inverted: bool  # "Can't I?" rather than "So I can't?"
    request: bool  # "Can you ...?", which asks the assistant to act
    presupposes: bool  # the facts in it are told, not asked

    @property
    def words(self) -> Words:
        return self.statement.words

    @property
    def names_something(self) -> bool:
        """Whether its unread words could be a matter of its own, as "am I covered?" could not."""
        return not all(word.text in _VAGUE for word in self.unread)

    @property
    def negative(self) -> bool:
        return has(self.words, grammar.NEGATORS)


def asks(words: Words, marked: bool) -> bool:
    """Whether a clause is a question. `marked` says that its sentence has a question mark."""
    said = _opening(words)
    if len(said) < 2:
        return False
    if has(said, {"wondering", "know"}) and has(said, {"if", "whether"}) and not has(said, {"not"}):
        return True
    if said[0].text in grammar.QUESTION_WORDS:
        return marked or said[1].text in grammar.AUXILIARIES | {"many", "much", "long"}
    subject = said[2:3] if said[1].kind == "not" else said[1:2]
    if said[0].text in ("have", "had", "am", "was") and not has(subject, grammar.SUBJECTS):
        return False  # "have a receipt", with its "I" left out
    inverted = marked or has(subject, grammar.SUBJECTS | grammar.DEFINITE)
    return said[0].text in grammar.AUXILIARIES and inverted


def apart_from_lead_in(words: Words) -> list[Words]:
    """As in "Quick question: can I ..." and "got a phone how long do I have"."""
    for index in range(1, len(words) - 1):
        rest = words[index:]
        marked_off = has(words[index - 1 : index], {":", "-", "–", "—"})
        runs_on = has(rest[:1], {"how"}) or spoken(rest[:2]) in ("can i", "can we", "do i", "am i")
        if (marked_off or runs_on) and content(words[:index]) and asks(rest, marked=False):
            return [words[:index], rest]
    return [words]


def read_question(matcher: Matcher, words: Words, previous: Words, context: Context) -> Question:
    """`previous` is the statement before it, which "Is that right?" asks about."""
    opening = _opening(words)
    polar = not has(opening[:2], grammar.QUESTION_WORDS)
    inverted = has(opening[:1], grammar.AUXILIARIES)
    request = has(opening[:1], {"can", "could", "would", "will"}) and has(opening[1:2], {"you"})
    empty = all(word.text in _FRAMING for word in words if word.kind in ("content", "amount"))
    if empty and previous and (request or not any(word.mode for word in words)):
        words, request, inverted = previous, False, False
    elif request:
        words = opening[2:] or opening
    context = replace(context, implied=context.implied | stems(previous), asking=True)
    statement = interpret(matcher, words, context)
    asked = _asked(matcher, statement, previous, polar)
    unread = _unread(matcher.concepts, statement, asked, context)
    if polar and unread and asked and not asked[0].words:
        asked = ()  # "Am I eligible for a company car?" leaves nothing unsaid
    if not asked and (has(opening[:1], {"any"}) or not (polar or statement.mode)):
        asked = tuple(match for match in statement.near[:1] if match.concept.decided)
    checks_fact = polar and inverted and not (asked or statement.mode or request)
    if checks_fact and len(statement.facts) == 1:
        asked = statement.facts
    presupposes = not (polar and _asks_what_is_needed(statement)) and (
        not checks_fact or bool(statement.left)
    )
    return Question(
        statement, asked, unread, polar and not has(words, {"or"}), inverted, request, presupposes
    )


def _opening(words: Words) -> Words:
    for index, word in enumerate(words):
        if word.kind != "mark" and word.text not in _LEADING:
            return words[index:]
    return ()


def _asked(
    matcher: Matcher, statement: Statement, previous: Words, polar: bool
) -> tuple[Match, ...]:
    if not polar and (measure := _measure_asked(matcher, statement)):
        return (Match(measure),)
    if statement.outcomes or not statement.mode:
        return statement.outcomes
    wanted = interpret(matcher, previous, Context()).outcomes
    context = Context(topics=tuple(match.concept for match in wanted))
    guess = elliptical(matcher.concepts, statement, context)
    return (guess,) if guess else ()


def _asks_what_is_needed(statement: Statement) -> bool:
    """To ask whether 12 months are needed tells nothing of how many the user has."""
    outcomes = [m.concept for m in (*statement.outcomes, *statement.near) if m.concept.decided]
    return statement.mode == "must" and not any(c.mode == "must" or c.measured for c in outcomes)


def _measure_asked(matcher: Matcher, statement: Statement) -> Concept | None:
    """The outcome that "how long", "how many" or "how much" asks for."""
    words = statement.words
    how = next((following.text for word, following in pairwise(words) if word.text == "how"), "")
    if any(match.concept.measured for match in statement.outcomes):
        return None
    fitting = [c for c in matcher.concepts.measured if c.decided and _answers_how(c, how, words)]
    if not fitting:
        return None
    likeness = {concept: matcher.likeness(concept, words) for concept in fitting}
    best = max(fitting, key=likeness.__getitem__)
    score, second = likeness.pop(best), max(likeness.values(), default=0)
    strange = any(
        matcher.concepts.is_strange(w) and w.text not in units.SPELLINGS for w in content(words)
    )
    return best if score >= (0.55 if strange else 0.2) and score - second >= 0.08 else None


def _answers_how(concept: Concept, how: str, words: Words) -> bool:
    unit = units.canonical(concept.unit or "")
    counted = units.dimension(unit) is None
    if how == "many":
        return counted or any(units.canonical(word.text) == unit for word in words)
    return not counted if how == "much" else how in ("long", "soon", "quickly") and concept.is_time


def _unread(
    concepts: Concepts, statement: Statement, asked: tuple[Match, ...], context: Context
) -> tuple[Word, ...]:
    if statement.crowded:
        return tuple(content(statement.words))
    # "Again" is accounted for where the user has said how many times there have been.
    counted = any(c.name in context.given and c.unit in (None, "times") for c in concepts.measured)
    left = [word for word in statement.left if not (counted and word.text == "again")]
    passed_over = [word for word in left if word.text not in _FRAMING and word.stem not in WEAK]
    if len(passed_over) > _MOST_PASSED_OVER:
        return tuple(passed_over)
    new = [w for w in content(left) if w.stem not in context.implied and w.text not in _FRAMING]
    telling = [
        word
        for word in left
        if not _is_harmless(concepts, word, statement, asked)
        or (word in new and _shifts_the_question(concepts, word, statement, asked))
    ]
    return (*telling, *(word for word in _light_but_telling(statement) if word not in telling))


def _light_but_telling(statement: Statement) -> Iterator[Word]:
    """Words that mostly add nothing, but do in "can my guest" and in "after using it"."""
    words = statement.words
    read = {word for match in statement.matches for word in match.anchors}
    for word in (word for word in content(words) if word not in read):
        lead = before(word, words, 2)
        someone_else = word.text in _PERSONS and spoken(lead) in ("can my", "can our")
        if someone_else or (word.text.endswith("ing") and has(lead[-1:], {"after"})):
            yield word


def _is_another_object(word: Word, words: Words, match: Match) -> bool:
    """To change a seat is not to change the flight, but a lamp is an item to return."""
    lead = before(word, words, 2)
    if len(lead) < 2 or lead[0] not in match.anchors or word.text in grammar.DEALINGS:
        return False
    general = grammar.DEALINGS | grammar.LIGHT
    things = {
        term.stem
        for said in match.concept.phrasings[1:2]
        for term in content(said.words)
        if term.text not in general and definite(term, said.words)
    }
    return bool(things - WEAK - related([*match.anchors, word]))


def _follows_another_event(concepts: Concepts, word: Word, words: Words) -> bool:
    """To return it after washing it is another case than the one that was told."""
    earlier = before(word, words, 3)
    return concepts.is_strange(word) and has(earlier, {"after"}) and not has(earlier, {"being"})


def _shifts_the_question(
    concepts: Concepts, word: Word, statement: Statement, asked: tuple[Match, ...]
) -> bool:
    """Whether a word that the policy lacks says how, where or to what the deed is done."""
    earlier = before(word, statement.words, len(statement.words))
    named = [match for match in asked if match.anchors and match.start < word.span[0]]
    if not named or word.text in grammar.PEOPLE:
        return False
    described = {term for match in named for term in match.concept.stems}
    if not concepts.is_strange(word):
        return not concepts.knows(word) and any(siblings(word.stem, term) for term in described)
    if word.text.endswith("ly"):
        return True
    links = [w for w in earlier if w.text in _CIRCUMSTANCES | grammar.PREPOSITIONS]
    link = links[-1].text if links and links[-1].span[0] > named[0].start else None
    if link in _CIRCUMSTANCES - {"from"} or link == "as":
        return False
    takes_any = any(match.concept.described & _ANY_THING for match in named)
    return link in ("to", "into", "from") or not takes_any


def _is_harmless(
    concepts: Concepts, word: Word, statement: Statement, asked: tuple[Match, ...]
) -> bool:
    """Whether an unread word only names the user's own thing or circumstances."""
    words = statement.words
    earlier = before(word, words, len(words))
    if word.text in _FRAMING | {"extra", "additional", "send"}:
        return True
    if word.kind == "amount" or word.lacking or has(earlier[-1:], {"and"}):
        return False
    if word.text in _ELSEWHERE or _follows_another_event(concepts, word, words):
        return False
    on_behalf = word.text in grammar.PEOPLE and has(earlier, {"i", "we"})
    if on_behalf and not has(earlier, _CIRCUMSTANCES | {"bring", "for", "to"}):
        return False
    if any(following in match.anchors for match in asked for following in after(word, words)):
        return definite(word, words) and concepts.is_common(word)  # "sabbatical leave"
    if any(_is_another_object(word, words, match) for match in asked):
        return False
    if has(earlier, _CIRCUMSTANCES) or word.stem in WEAK:
        return True
    if concepts.is_common(word):
        return not has(earlier[-1:], {"to", "not"})  # as a verb, it is what is being asked
    priced = any(match.amount in earlier[-3:] for match in statement.facts)
    named = any(match.anchors for match in asked) or has(earlier[-3:], {"my", "our"})
    return priced or (named and definite(word, words))
