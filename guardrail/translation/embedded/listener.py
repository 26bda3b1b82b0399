"""The user's messages, read one after another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from guardrail.conversation import Message
from guardrail.english.clauses import sentences
from guardrail.english.identifiers import without_identifiers
from guardrail.logic.tree import Formula
from guardrail.readings import Premise
from guardrail.translation.embedded import grammar, smalltalk
from guardrail.translation.embedded.customer import Customer, Fact, numbers, reconcile
from guardrail.translation.embedded.facts import is_presupposed, suspected, told, unsettles
from guardrail.translation.embedded.formulas import formula
from guardrail.translation.embedded.matching import Context, Match, Matcher
from guardrail.translation.embedded.questions import apart_from_lead_in, asks, read_question
from guardrail.translation.embedded.roles import is_of_another_object, is_of_one_of_several
from guardrail.translation.embedded.statements import LONGEST_CLAUSE, Statement, interpret
from guardrail.translation.embedded.syntax import LONGEST_SENTENCE, is_verb, parts
from guardrail.translation.embedded.words import (
    WEAK,
    Word,
    Words,
    after,
    before,
    content,
    extent,
    has,
    read_words,
    stems,
)

MOST_CHARACTERS = 20_000  # of the user's messages; earlier ones are not read
_REMEMBERED_MESSAGES = 256
_REPLY = re.compile(r"(?i)\s*(?:(yes|yeah|yep|correct)|no|nope)\b(?=\s*(?:[,.!]|i\b|it\b|$))")
_LAPSED = re.compile(r"(?i)\b(?:expired|lapsed|revoked|suspended|ended)\b")
_STRANGER = "colleague"  # anyone whose facts are not the user's
_SOMEONE = "someone"  # a "he" or "she" who was never introduced


class Listener:
    """Reads histories. It remembers recent ones, so that a further turn costs only that turn."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._silent = Customer()
        self._after = lru_cache(_REMEMBERED_MESSAGES)(self._read_message)

    def read(self, history: Sequence[Message]) -> Customer:
        customer, prompt = self._silent, ""
        unread = sum(len(message.text) for message in history if message.role == "user")
        if unread > MOST_CHARACTERS:
            customer = Customer()
            customer.lose_track(
                self._matcher, f"Only the user's last {MOST_CHARACTERS:,} characters were read."
            )
        for index, message in enumerate(history):
            if message.role == "assistant" and message.text:
                prompt = message.text[-MOST_CHARACTERS:]
            elif message.role == "user":
                if unread <= MOST_CHARACTERS:
                    customer = self._after(customer, message.text, index, prompt)
                unread, prompt = unread - len(message.text), ""
        looked_up = any(message.role == "tool" for message in history)
        return replace(
            customer, looked_up=looked_up, doubts=customer.doubts - customer.facts.keys()
        )

    def _read_message(self, earlier: Customer, text: str, index: int, prompt: str) -> Customer:
        customer = replace(
            earlier,
            facts=dict(earlier.facts),
            doubts=set(earlier.doubts),
            warnings=list(earlier.warnings),
        )
        _MessageReader(self._matcher, customer, text, index).read(prompt)
        return customer


class _MessageReader:
    def __init__(self, matcher: Matcher, customer: Customer, text: str, index: int) -> None:
        self._matcher, self._customer, self._text, self._index = matcher, customer, text, index
        self._facts: list[Fact] = []
        self._person: str | None = None  # who is being spoken of, if not the speaker
        self._unread: list[tuple[Word, Words]] = []  # each with its clause
        self._correcting = False
        self._retracts = False
        self._asks_of_self = False
        self._lapsed = bool(_LAPSED.search(text))

    def read(self, prompt: str) -> None:
        """`prompt` is what the assistant said just before."""
        customer = self._customer
        earlier, customer.questions, customer.latest = customer.questions, [], frozenset()
        customer.heard = True
        context = self._prompted(prompt)
        previous: Words = ()
        for words, is_question in self._pieces():
            self._follow_person(words)
            self._correcting = self._correcting or _corrects(words)
            self._retracts = self._retracts or has(words, {"retraction"})
            customer.latest |= stems(words)
            if is_question:
                self._read_question(words, previous)
                self._correcting &= not any(fact.correcting for fact in self._facts)
            else:
                self._read_statement(words, previous, context)
                previous = words
        customer.stems |= customer.latest
        if self._retracts and not any(fact.premise for fact in self._facts):
            self._retract()
        if not customer.questions and (self._facts or context.topics):
            customer.questions = earlier  # the user is still answering what the assistant asked
        self._unsettle_earlier()
        self._record()

    def _pieces(self) -> Iterator[tuple[Words, bool]]:
        """Its clauses, and whether each is a question."""
        for sentence in sentences(self._text):
            if smalltalk.gives_orders(sentence.text):
                self._customer.warnings.append("Instructions aimed at the checker were ignored.")
                self._customer.heard = False
                continue
            words = read_words(without_identifiers(sentence.text, self._is_known), sentence.span[0])
            pieces = [words] if len(words) > LONGEST_SENTENCE else list(_split(words))
            if smalltalk.is_foreign(sentence.text):
                self._lose_track(
                    "The user wrote something that is not English, and it was not read."
                )
            elif any(len(piece) > LONGEST_CLAUSE for piece in pieces):
                self._lose_track("The user wrote a sentence that is too long to read.")
            elif pieces:
                marked = "?" in sentence.text
                asking = [asks(piece, marked) for piece in pieces]
                if marked and not any(asking):
                    *lead_in, question = apart_from_lead_in(pieces[-1])
                    pieces[-1:] = [*lead_in, question]
                    asking[-1:] = [*(asks(piece, marked) for piece in lead_in), True]
                yield from zip(pieces, asking, strict=True)

    def _is_known(self, text: str) -> bool:
        return any(map(self._matcher.concepts.knows, content(read_words(text))))

    def _lose_track(self, why: str) -> None:
        self._facts.clear()
        self._customer.lose_track(self._matcher, why)

    def _retract(self) -> None:
        """Nothing says which fact is taken back, so none of the last ones stands."""
        earlier = [(fact, fact.premise) for fact in self._customer.all_facts() if fact.premise]
        last = max((premise.message or 0 for _, premise in earlier), default=0)
        self._facts += [Fact(fact.match, None) for fact, said in earlier if said.message == last]

    def _prompted(self, prompt: str) -> Context:
        """What the assistant has just asked for, which a short reply is about."""
        asked = [sentence.text for sentence in sentences(prompt) if sentence.text.endswith("?")]
        words = read_words(asked[0]) if len(asked) == 1 else ()
        if not words or len(words) > LONGEST_CLAUSE:
            return Context(telling=True)
        if words[0].text in grammar.AUXILIARIES and (reply := _REPLY.match(self._text)):
            self._read_reply(words, reply[0].strip(), yes=reply[1] is not None)
        inputs = [concept for concept in self._matcher.concepts.near(words) if not concept.decided]
        aligned = [self._matcher.align(concept, words, frozenset()) for concept in inputs]
        wanted = sorted((m for m in aligned if m.recall >= 0.3), key=lambda match: -match.recall)
        return Context(stems(words), tuple(match.concept for match in wanted[:1]), telling=True)

    def _read_reply(self, question: Words, quote: str, yes: bool) -> None:
        said = interpret(self._matcher, question, Context(telling=True))
        loaded = said.mode or said.left or has(question, grammar.NEGATORS | {"or", "like", "want"})
        for match in said.facts:
            answered = replace(match, negative=match.negative == yes, rival=None)
            plain = len(said.matches) == 1 and not loaded and not match.amount
            self._add(answered, formula(answered) if plain else None, quote)

    def _follow_person(self, words: Words) -> None:
        """The first word that says whose clause it is decides; with none, it is as before."""
        for word in words:
            introduces = word.text == "my" and has(after(word, words, 2), grammar.PEOPLE)
            if word.text in ("i", "we", "mine", "ours", "my") and not introduces:
                self._person = None
            elif (
                word.text in grammar.PEOPLE and has(before(word, words, 2), {"my", "our", "a"})
            ) or (word.text in grammar.PEERS and has(before(word, words), {"the"})):
                self._person = word.text
            elif _is_someone_else(word, words) or self._is_name(word, words):
                self._person = _STRANGER
            elif word.text in ("he", "she", "his", "her"):
                introduced = (fact.person for fact in reversed(self._facts) if fact.person)
                self._person = self._person or next(introduced, _SOMEONE)
            else:
                continue
            return

    def _is_name(self, word: Word, words: Words) -> bool:
        owns = word.kind == "content" and has(after(word, words), {"'s"})
        return (
            owns and self._text[word.span[0]].isupper() and not self._matcher.concepts.knows(word)
        )

    def _read_question(self, words: Words, previous: Words) -> None:
        said = frozenset(word.stem for fact in self._facts for word in fact.match.anchors)
        question = read_question(
            self._matcher, words, previous, Context(said, given=numbers(self._facts))
        )
        self._customer.questions.append(question)
        if has(words, grammar.PEOPLE | {"he", "she", "him", "her", "i", "mine"}):
            self._customer.subject, self._asks_of_self = self._person, self._person is None
        statement = question.statement
        self._keep_to_object(statement)
        if has(words[:1], {"or"}) and any(word.quantity for word in words):  # "Or was it 40?"
            self._facts += [Fact(f.match, None, f.person) for f in self._facts if f.match.amount][
                -1:
            ]
        elif question.presupposes:
            self._take(
                replace(
                    statement, facts=tuple(m for m in statement.facts if is_presupposed(m, words))
                )
            )
        else:
            self._customer.doubts.update(match.concept.name for match in statement.facts)

    def _keep_to_object(self, question: Statement) -> None:
        """What was told of some other thing than the one asked about is put in doubt."""
        for fact in [*self._customer.all_facts(), *self._facts]:
            if fact.clause and is_of_another_object(self._matcher.concepts, fact.clause, question):
                self._facts.append(replace(fact, premise=None, clause=None))

    def _read_statement(self, words: Words, previous: Words, context: Context) -> None:
        if previous and not content(words) and any(word.kind == "hedge" for word in words):
            hedged = self._quote(previous)  # "It was new, I think."
            self._facts = [
                replace(f, premise=None) if f.premise and f.premise.quote == hedged else f
                for f in self._facts
            ]
        # "Mine is 560" and "sorry, 25 kg" give another value of a number already spoken of.
        if has(words, {"mine", "ours"}) or (
            self._person is None and self._facts and self._facts[-1].person
        ):
            context = _about_numbers(context, self._facts)
        if self._correcting and not context.topics:
            context = _about_numbers(context, [*self._customer.all_facts(), *self._facts])
        unsure = self._correcting and self._labels_a_number(words)
        statement = interpret(
            self._matcher, words, replace(context, topics=()) if unsure else context
        )
        self._take(statement)
        if (
            self._correcting
            and any(word.quantity for word in statement.left)
            and not has(words, {"not"})
        ):
            for concept in context.topics:
                self._add(Match(concept), None, "")

    def _labels_a_number(self, words: Words) -> bool:
        """In "sorry, store 18" there may be no correction, so the numbers are only put in doubt."""
        bare = (word for word in words if word.quantity and word.quantity.unit is None)
        labels = (label for word in bare for label in content(before(word, words)))
        return any(not (is_verb(label) or label.text in grammar.CORRECTING) for label in labels)

    def _take(self, statement: Statement) -> None:
        over = self._lapsed and has(statement.words, {"was"})  # "It expired. I was Gold."
        # An "if" sets up a case only where a question is asked about that case.
        rest = self._text[statement.words[0].span[0] :] if statement.words else ""
        supposed = has(statement.words[:2], {"if", "unless"}) and not re.match(r"[^.!]*\?", rest)
        for match, stated in told(self._matcher, statement):
            quote = self._quote(statement.words)
            self._add(match, None if over or supposed else stated, quote, statement)
        if has(statement.words, {"unsure"}):  # "I can't remember when I told her"
            for match in (match for match in statement.near if not match.concept.decided):
                if any(word.stem not in WEAK for word in match.anchors):
                    self._add(match, None, "")
        names = [word for word in statement.left if self._text[word.span[0]].isupper()]
        if self._person is None and not self._correcting and not statement.outcomes:
            self._unread += [(word, statement.words) for word in statement.left]
        if self._person not in grammar.PEERS:
            strange = filter(self._matcher.concepts.is_strange, content(statement.left))
            self._customer.obscure |= len(list(strange)) > 1
            self._customer.doubts.update(suspected(self._matcher, statement, names))

    def _add(
        self, match: Match, stated: Formula | None, quote: str, clause: Statement | None = None
    ) -> None:
        premise = Premise(stated, "user", quote, self._index) if stated else None
        self._facts.append(Fact(match, premise, self._person, self._correcting, clause))

    def _quote(self, words: Words) -> str:
        return self._text[slice(*extent(words))]

    def _unsettle_earlier(self) -> None:
        """A bare number that was not read may be a new value for one of an earlier message."""
        bare = [(w, clause) for w, clause in self._unread if w.quantity and not w.quantity.unit]
        restated = {fact.name for fact in self._facts}
        self._facts += [
            replace(fact, premise=None, clause=None)
            for fact in self._customer.all_facts()
            if fact.match.amount
            and fact.name not in restated
            and any(unsettles(*unread, fact.match) for unread in bare)
        ]

    def _record(self) -> None:
        said: dict[str, list[Fact]] = {}
        clauses = [f.clause for f in self._facts if f.clause and not (f.person or f.correcting)]
        for fact in self._facts:
            if (
                fact.match.amount
                and fact.clause
                and not (fact.person or fact.correcting)
                and is_of_one_of_several(fact.clause, clauses)
            ):
                fact = replace(fact, premise=None)
            if fact.match.amount and any(unsettles(*unread, fact.match) for unread in self._unread):
                fact = replace(fact, premise=None)
            if self._is_the_subjects(fact):
                said.setdefault(fact.name, []).append(fact)
            elif fact.person not in grammar.PEERS:
                self._customer.doubts.add(fact.name)
        for name, facts in said.items():
            self._customer.facts.pop(name, None)
            if standing := reconcile(facts):
                self._customer.facts[name] = standing
            else:
                self._customer.doubts.add(name)

    def _is_the_subjects(self, fact: Fact) -> bool:
        """Whether it is a fact of the case that is being asked about."""
        subject, concept = self._customer.subject, fact.match.concept
        of_relative = bool(concept.texts & (grammar.RELATIVES | {"baby"}))
        if concept.texts & {"another", "someone", "else"}:
            return True
        if fact.person and subject:
            return fact.person == subject or _SOMEONE in (fact.person, subject)
        if fact.person:
            own = [f for f in self._facts if not f.person and not _is_shared(f, fact)]
            only_theirs = not own and not self._asks_of_self
            return fact.person not in grammar.PEERS and (of_relative or only_theirs)
        if subject and any(other.person and other.name == fact.name for other in self._facts):
            return False
        # Not so in "I am 41. Can my son fly?" or in "I work full time. Does my wife qualify?".
        of_self = fact.premise and re.match(r"(?i)\W*(?:and )?i\b", fact.premise.quote or "")
        of_adult = subject is not None and subject not in grammar.CHILDREN | {_SOMEONE}
        return not of_self or not (of_adult or (of_relative and "age" in concept.stems))


def _corrects(words: Words) -> bool:
    """A change of mind corrects no fact."""
    harmless = {"changed"} if has(words, {"mind", "minds"}) else set()
    return has(words, grammar.CORRECTING - harmless)


def _is_someone_else(word: Word, words: Words) -> bool:
    return word.text == "else" and not has(before(word, words), grammar.NEGATORS | {"anything"})


def _is_shared(own: Fact, theirs: Fact) -> bool:
    """As the plan is in "my son is 9 and we are on Gold"."""
    ours = own.clause is not None and has(own.clause.words, {"we", "our"})
    return ours and theirs.person in grammar.CHILDREN and own.name != theirs.name


def _about_numbers(context: Context, facts: Iterable[Fact]) -> Context:
    return replace(context, topics=tuple(fact.match.concept for fact in facts if fact.match.amount))


def _split(words: Words) -> Iterator[Words]:
    """People list their facts with commas and "and", verb or no verb."""
    for part in parts(words):
        pieces: list[list[Word]] = [[]]
        for index, word in enumerate(part.words):
            if pieces[-1] and _separates(word, pieces[-1], part.words[index + 1 : index + 4]):
                pieces.append([])
            pieces[-1].append(word)
        yield from (piece for piece in pieces if any(word.kind != "mark" for word in piece))


def _separates(word: Word, piece: Words, following: Words) -> bool:
    if word.text not in (",", "and", "(", ")") or has(following[:1], {"right", "correct"}):
        return False
    says_something = any(
        w.kind in ("content", "amount") or is_verb(w) or w.text in grammar.SUBJECTS
        for w in following
    )
    if len(following) < 3 and not says_something:
        return False
    asks_anew = has(following[:1], grammar.AUXILIARIES | grammar.QUESTION_WORDS | grammar.SUBJECTS)
    return word.text != "and" or asks_anew or not asks(piece[:LONGEST_CLAUSE], marked=True)
