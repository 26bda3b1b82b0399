"""What the customer has said of their case, and what they are asking."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from guardrail.conversation import Message
from guardrail.english import senses
from guardrail.english.clauses import plain, sentences
from guardrail.english.identifiers import without_identifiers
from guardrail.english.senses import CHILD, CONDITIONS, QUALIFY, sense
from guardrail.english.tokens import Token, tokens
from guardrail.english.words import FUNCTION_WORDS, NEGATORS, is_past
from guardrail.logic.tree import Formula, Var, all_of, negate
from guardrail.readings import Premise
from guardrail.translation.embedded import topic
from guardrail.translation.embedded.clause import Atom, Context, check_outcome, read_clause
from guardrail.translation.embedded.facts import check_fact
from guardrail.translation.embedded.lexicon import Lexicon, Term, content, mode_of
from guardrail.translation.embedded.parts import Part, Unread, parts

MOST_CHARACTERS = 20_000  # of the customer's latest messages; what lies before them is unread
_PRICED = senses.senses("howmuch fee rate")
_ASKED_WITHIN = 600  # characters from the end of the assistant's message


@dataclass
class Question:
    """The open question."""

    put: bool = False
    on_policy: bool = False
    asked: list[Term] = field(default_factory=list)
    yes: list[Formula | None] = field(default_factory=list)  # what a yes says to each part of it
    vague: list[Term] = field(default_factory=list)  # asked only if the answer spells it out
    unread: str = ""  # why, if it was not understood
    answered: bool = False

    def polar(self, spelt: bool = False) -> Formula | None:
        plain = len(self.yes) == 1 and not self.unread and (spelt or not self.vague)
        return self.yes[0] if plain else None


class Customer:
    """Reads a conversation's history once.

    Whatever is unread could take back or reassign what came before it, so that is forgotten.
    """

    def __init__(self, lexicon: Lexicon, history: Sequence[Message]) -> None:
        self._lexicon = lexicon
        self._facts: list[tuple[Atom, Premise]] = []
        self._barred: set[str] = set()  # variables that an unread part of this message may touch
        self._children: set[str] = set()
        self._codes: set[str] = set()  # order numbers and the like
        self.question = Question()
        self.told: set[str] = set()
        self.heard: set[str] = set()  # every word of theirs, read or not
        self.people: set[str] = set()  # whom the facts and the question are about
        self.muddled = ""  # why no claim can be tied to one case
        self.unread: list[str] = []
        self.cut = False  # the start of the conversation was not read
        self.fresh = True  # nothing before the latest message was about the policy
        self._on_policy = False
        room = MOST_CHARACTERS
        first = len(history)
        while first and room >= (size := _size(history[first - 1])):
            first, room = first - 1, room - size
        if first:
            self.muddled, self.cut = "the conversation is too long", True
        for index in range(first, len(history)):
            if history[index].role == "user":
                self._message(history[index].text, index, history[index - 1] if index else None)
            elif history[index].role == "assistant" and history[index].text:
                self.question.answered |= "?" not in history[index].text
        unknown = self.people == {"third"} and not self._facts
        if unknown or len(self.people) > 1 or len(self._children) > 1:
            self.muddled = "more than one person is spoken of"
        if len(self._codes) > 1:
            self.muddled = "more than one case is spoken of"

    @property
    def pending(self) -> bool:
        """A question about the policy is waiting for its answer."""
        return self.question.on_policy and not self.question.answered

    @property
    def premises(self) -> tuple[Premise, ...]:
        return tuple(premise for _, premise in self._facts)

    @property
    def stated(self) -> list[Formula]:
        return [atom.formula for atom, _ in self._facts]

    @property
    def settled(self) -> set[str]:
        return {atom.term.variable.name for atom, _ in self._facts}

    @property
    def nouns(self) -> set[str]:
        """What the facts can be called by: "that distance", "your plan"."""
        terms = (atom.term for atom, _ in self._facts if atom.term.value is not True)
        return {w for term in terms for w in (*term.named, *term.core & self.told)}

    @property
    def doubts(self) -> frozenset[str]:
        """Anything unread may have told of an exception, so nothing is assumed."""
        variables = self._lexicon.vocabulary.values() if self.unread else ()
        return frozenset(v.name for v in variables if v.role != "outcome") - self.settled

    def _message(self, text: str, index: int, before: Message | None) -> None:
        flat = without_identifiers(plain(text), lambda word: sense(word) in self._lexicon.words)
        blanked = "".join(a if a != b else " " for a, b in zip(plain(text), flat, strict=True))
        self._codes.update(code.lower() for code in blanked.split() if "@" not in code)
        prompt = self._prompt(before)
        question, self._barred = Question(), set()
        correcting, self.fresh = False, not (self._on_policy or (prompt and "?" not in text))
        for sentence in sentences(text):
            start, end = sentence.span
            said = self._lexicon.tokens(flat[start:end], start)
            self.heard |= content(said)
            touching = topic.touches(self._lexicon, said)
            self._on_policy |= touching
            self._children |= {t.word for t in said if t.sense == CHILD} - {"child", "kid"}
            correcting |= bool(self._facts) and any(t.sense in senses.CORRECTING for t in said)
            found: list[Part] = []
            try:
                found = parts(said)
                atoms = self._sentence(found, question, prompt, correcting)
                retracts = correcting and not senses.CORRECTING.isdisjoint(content(said))
                if retracts and self.settled.isdisjoint(a.term.variable.name for _, a in atoms):
                    raise Unread("it is not plain what is corrected")
            except Unread as error:
                self._not_read(sentence.text, content(said), [t.word for t in said])
                if "?" in sentence.text or any(part.asks for part in found):
                    question.unread = str(error)
                    question.on_policy |= touching
            else:
                question.on_policy |= bool(question.put and (atoms or self._facts or touching))
                self._on_policy |= bool(atoms)
                self.told |= content(said)
                for part, atom in atoms:
                    quote = text[part.span[0] : part.span[1]]
                    self._learn(atom, Premise(atom.formula, "user", quote, index), correcting)
            prompt = None
        if question.put or question.unread:
            self.question = question
        elif any(premise.message == index for premise in self.premises):
            self.question.answered = False

    def _prompt(self, message: Message | None) -> Part | None:
        """The assistant's question, to which the next words may be the reply."""
        if message is None or message.role != "assistant" or "?" not in message.text:
            return None
        asked = [s.text for s in sentences(message.text[-_ASKED_WITHIN:]) if "?" in s.text]
        said = [token for text in asked for token in tokens(plain(text)) if token.word != "?"]
        part = Part(frozenset(), tuple(said), True)
        return None if not said or part.is_polite() else part

    def _sentence(
        self, found: list[Part], question: Question, prompt: Part | None, correcting: bool
    ) -> list[tuple[Part, Atom]]:
        facts: list[tuple[Part, Atom]] = []
        lead: Part | None = None  # the part whose subject and verb a fragment shares
        told = self.told | {word for part in found for word in content(part.tokens)}
        for part in found:
            if prompt and not (part.subject and len(content(part.tokens)) > 1) and not part.asks:
                facts += [(part, atom) for atom in self._reply(part, prompt)]
                continue
            if part.is_polite(senses.CORRECTING) or " ".join(part.words) in ("actually", "i meant"):
                continue
            if lead is None or part.finite or part.asks:
                lead = part
            elif "and" in part.links and lead.has(NEGATORS) and not part.has(NEGATORS):
                raise Unread("it is not plain what is denied")
            elif "and" in part.links and lead.asks:
                part = replace(part, asks=True)
            atoms = self._part(part, question, Context(told=told), correcting)
            for atom in atoms:
                if not atom.term.outcome:
                    check_fact(part, lead, atom, self._lexicon)
                    facts.append((part, atom))
                for_other = atom.term.outcome and part.has({"him", "her"})
                if self.is_about(lead.subject, atom.term) and not for_other:
                    self.people |= {lead.subject} & {"i", "third"}
        return facts

    def _part(
        self, part: Part, question: Question, context: Context, correcting: bool
    ) -> list[Atom]:
        extra = self._idle_words(part) | (senses.CORRECTING if correcting else set())
        try:
            if part.asks:
                return self._ask(part, question, context)
            atoms = read_clause(part, self._lexicon, context, False, extra)
        except Unread:
            sought = senses.HEADS | (self._lexicon.outcome_words if part.asks else set())
            if part.finite or not (part.has({"please"}) or content(part.tokens) & sought):
                raise
            opened = (*part.tokens, Token("what", part.span))  # "Price, please."
            return self._ask(replace(part, tokens=opened, asks=True), question, context)
        happened = {sense(word) for word in part.words if is_past(word)} - extra
        if not atoms and (happened or part.has(NEGATORS | {"also"})):
            raise Unread("it is not plain what it says")
        return atoms

    def is_about(self, subject: str, term: Term) -> bool:
        """A parent pays for a child, and a policy about children has variables for them."""
        for_children = CHILD in self._lexicon.background
        if subject == "third":
            shared = term.outcome and for_children and not term.personal
            return CHILD not in term.words and not shared
        return not (term.outcome and term.charged) and (term.personal or not for_children)

    def _idle_words(self, part: Part) -> set[str]:
        """Words that only set the scene: "I want to cancel", "I rented a bike"."""
        lexicon = self._lexicon
        wishes = part.has({"want", "must", "need", "will"}) or bool(part.links & CONDITIONS)
        wishes |= part.has({"am", "are"}) and any(word.endswith("ing") for word in part.words)
        terms = (t for t in lexicon.terms if t.outcome and wishes and t.mode != "must")
        words = {word for term in terms for word in term.words}
        numbers = {word for term in lexicon.numbers if not term.outcome for word in term.core}
        timed = any(token.amount for token in part.tokens)
        words |= set() if timed else numbers - (set() if wishes else lexicon.fact_words)
        return words - senses.RESTRICTING | (senses.ACQUIRING - lexicon.fact_words)

    def _ask(self, part: Part, question: Question, context: Context) -> list[Atom]:
        open_ended = part.has(senses.ASKING) or "should know" in " ".join(part.words)
        general = self._lexicon.words - self._lexicon.fact_words | senses.GENERAL | senses.ASKING
        extra = general if open_ended else set()
        if mode_of(part.tokens) == "can" and not question.asked:
            context.asked = self._sole_permission(part)
        atoms = read_clause(part, self._lexicon, context, True, extra)
        decided = [atom for atom in atoms if atom.term.outcome]
        if not (decided or open_ended) and (main := self._main_permission(part, atoms)):
            question.put, question.vague = True, [main]
            question.yes.append(Var(main.variable.name))
            return atoms
        if not (decided or open_ended) or (open_ended and part.has({"where", "why"})):
            raise Unread("it cannot tell what is asked")
        said = content(part.tokens)
        own = {a.term.value for a in atoms if a.term.personal and not (a.token or a.term.outcome)}
        priced = open_ended and part.has({"is"}) and not part.has(senses.BESIDE | {"for"})
        # "How much is membership?" does not say that they are a member.
        understood = decided and not priced if True in own else decided or said & _PRICED
        if own and not understood:
            raise Unread("it cannot tell what is asked")
        if not open_ended:
            for atom in decided:
                check_outcome(part, atom)
        if any(atom.token and mode_of(part.tokens) == "can" for atom in decided):
            raise Unread("it cannot tell whether an amount is the most or just enough")
        unnamed = any(a.term.value is None and not said & a.term.words for a in decided)
        if self.unread and unnamed and not (open_ended and part.flow):
            raise Unread("it may refer to words that were not read")
        question.asked += [*(atom.term for atom in decided), *context.passed_over]
        question.put = True
        if not open_ended:
            several = len(decided) > 1 and not part.has(senses.CAN)
            plainly = not (several or context.close_call or any(atom.denied for atom in decided))
            question.yes.append(all_of(atom.formula for atom in decided) if plainly else None)
        return atoms

    def _sole_permission(self, part: Part) -> list[Term]:
        """What "can I?" asks is what was spoken of; "do I qualify?", all that can be granted."""
        lexicon = self._lexicon
        if content(part.tokens) - lexicon.things - {QUALIFY}:
            return []
        spoken = {term for term, _ in lexicon.named_in(self.heard)}
        terms = [term for term in lexicon.terms if term.outcome and term.mode == "can"]
        named = [t for t in terms if t in spoken or (t.named and self.heard >= set(t.named))]
        if named or len(terms) != 1 or self.unread or QUALIFY not in content(part.tokens):
            return named
        return terms if self.heard & lexicon.outcome_words <= terms[0].words else []

    def _main_permission(self, part: Part, atoms: list[Atom]) -> Term | None:
        """With no other outcome spoken of, "can you do it?" may ask for the policy's first."""
        main = next((t for t in self._lexicon.terms if t.outcome and t.value is True), None)
        if not main or main.mode == "must" or main.charged:
            return None
        kinds = (atom.term.words for atom in atoms if atom.term.value is not True)
        known = main.words.union(main.hints, *kinds, {"go", CHILD})
        empty = FUNCTION_WORDS | senses.ADVERBS | senses.CAN | {"get"}
        plain = all(t.amount or t.word in empty or t.sense in known for t in part.tokens)
        asks = mode_of(part.tokens) == "can" or (part.of_business and part.has({"will", "would"}))
        alone = self.heard & self._lexicon.outcome_words <= main.words | self._lexicon.fact_words
        return main if asks and alone and plain else None

    def _reply(self, part: Part, prompt: Part) -> list[Atom]:
        """A few words in reply to the assistant mean what its question makes them mean."""
        if part.is_polite():
            return []
        asked = [t for t in prompt.tokens if t.word not in senses.ASKING]
        if part.reply in ("yes", "no"):
            whole = Part(frozenset(), tuple(asked))
            atoms = read_clause(whole, self._lexicon, Context(), False)
            if len(atoms) != 1 or atoms[0].token or atoms[0].denied or prompt.has(senses.ASKING):
                raise Unread("it cannot tell what was agreed to")
            check_fact(whole, replace(whole, asks=True), atoms[0], self._lexicon)
            formula = atoms[0].formula if part.reply == "yes" else negate(atoms[0].formula)
            return [Atom(atoms[0].term, formula, 0)]
        atoms = read_clause(part, self._lexicon, Context(), False)
        for atom in atoms:
            check_fact(part, part, atom, self._lexicon)
            known = atom.term.words | self._lexicon.background | senses.POLITE_TOO
            if atom.token and not content(asked) <= known:
                raise Unread("it cannot tell what a number stands for")
        if not atoms:
            raise Unread("it is not plain what it says")
        return atoms

    def _learn(self, atom: Atom, premise: Premise, correcting: bool) -> None:
        name = atom.term.variable.name
        if name in self._barred:
            return
        for old in [old for old, _ in self._facts if old.term.variable.name == name]:
            renamed = isinstance(old.term.value, str) and old.words.isdisjoint(atom.words)
            label = content(tokens(str(old.term.value).replace("_", " ").lower()))
            if old.formula == atom.formula and not (
                renamed and not label & (old.words | atom.words)
            ):
                return
            if old.term is not atom.term and (old.denied or atom.denied):
                continue  # "part time, not full time"
            if not correcting or isinstance(old.term.value, str):
                self.muddled = "more than one case is spoken of"
            self._facts = [fact for fact in self._facts if fact[0] is not old]
        self._facts.append((atom, premise))

    def _not_read(self, text: str, meant: set[str], words: list[str]) -> None:
        self.unread.append(text)
        self._facts.clear()
        if meant & senses.OTHERS or {"he", "she", "they", "his", "her"}.intersection(words):
            self.muddled = "somebody or something else is spoken of"
        telling = meant - self._lexicon.background
        for term in self._lexicon.terms:
            numbered = term.value is None and any(word[0].isdigit() for word in words)
            if numbered or any(phrase.words <= telling for phrase in term.phrases):
                self._barred.add(term.variable.name)


def _size(message: Message) -> int:
    return len(message.text) if message.role == "user" else 0
