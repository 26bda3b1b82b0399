"""The claims in an answer. A sentence is read whole or not at all."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from unicodedata import category

from guardrail.english import senses
from guardrail.english.clauses import plain, sentences
from guardrail.english.words import AUXILIARIES, NEGATORS, SUBJECTS
from guardrail.logic.tree import TRUE, Op, Var, conjuncts, variables_in
from guardrail.readings import Claim, Clause, ClauseKind, Span
from guardrail.translation.embedded.claims import Claims, Meant, Said
from guardrail.translation.embedded.clause import ZERO, Atom, Context, denial, read_clause
from guardrail.translation.embedded.customer import Customer
from guardrail.translation.embedded.lexicon import Lexicon, content
from guardrail.translation.embedded.parts import Part, Unread, parts

MOST_CLAIMS = 50
_NOTHING = ({"nothing"}, {"none"})  # in reply to "how much?"


def needs_model(why: str) -> str:
    return f"{why}, so a model is needed to read it (--model)"


class Answer:
    def __init__(self, lexicon: Lexicon, customer: Customer, text: str, rival: bool) -> None:
        self._lexicon, self._customer, self._question = lexicon, customer, customer.question
        self._text, self._flat = text, plain(text)
        told = customer.told | {word for term in self._question.asked for word in term.named}
        self.context = Context(self._question.asked, told, customer.stated, rival)
        self.claims: list[Claim] = []
        self.others: list[Clause] = []
        self._replies: list[tuple[Span, str]] = []  # each yes or no that stands alone
        self._grammar = Claims(customer, self.context)
        self._lost = False  # something was not read, and what follows may refer to it
        starts = [sentence.span for sentence in sentences(text)]
        for (start, end), (following, _) in pairwise([*starts, (len(text), 0)]):
            # A symbol on its own is in no sentence, but may take one back.
            symbols = [i for i in range(end, following) if category(text[i]) == "So"]
            self._sentence((start, max(symbols, default=end - 1) + 1))
        names = variables_in(*(claim.then for claim in self.claims))
        asked = (*self._question.asked, *self._question.vague)
        spelt = bool(names) and all(term.variable.name in names for term in asked)
        self._lost |= {"sure", "no"} <= {reply for _, reply in self._replies}
        for span, reply in self._replies:
            self._settle(span, reply, spelt)
        self._spare_rules_with_exceptions()

    def _spare_rules_with_exceptions(self) -> None:
        """To say "clothing can be returned, but yours cannot" is not to say that all can."""
        denied = {denial(claim.then) for claim in self.claims}
        for claim in [c for c in self.claims if c.kind == "statement" and c.then in denied]:
            if claim.when and claim.span and set(conjuncts(claim.when)) & set(self.context.stated):
                self.claims.remove(claim)
                self._unclear(claim.span, "it gives a rule and an exception to it")

    def _sentence(self, span: Span) -> None:
        said = self._lexicon.tokens(self._flat[span[0] : span[1]], span[0])
        others, replies = len(self.others), len(self._replies)
        try:
            meant = self._meaning(parts(said), span)
            if len(self.claims) + len(self._replies) + len(meant) > MOST_CLAIMS:
                raise Unread(f"the answer makes more than {MOST_CLAIMS} claims")
            if self._lost and (meant or self._replies[replies:]):
                raise Unread("it follows words that were not read")
            if meant and self._customer.muddled:
                raise Unread(self._customer.muddled)
            if meant and self._question.unread:
                raise Unread(f"the question was not understood: {self._question.unread}")
        except Unread as error:
            del self.others[others:], self._replies[replies:]
            words = [token.word for token in said]
            if len(said) < 3 or words[0] in senses.LEANING or senses.QUALIFYING.intersection(words):
                self._withdraw()
            self._unclear(span, str(error))
            self._lost = True
        else:
            for each in dict.fromkeys(meant):
                self._claim(each)

    def _claim(self, meant: Meant) -> None:
        when = None if meant.when == TRUE else meant.when
        quote = self._text[meant.span[0] : meant.span[1]]
        self.claims.append(Claim(meant.then, quote, meant.span, when, meant.kind))

    def _other(self, kind: ClauseKind, span: Span, why: str = "") -> None:
        self.others.append(Clause(kind, self._text[span[0] : span[1]], span, why))

    def _unclear(self, span: Span, why: str) -> None:
        self._other("unclear", span, needs_model(why))

    def _withdraw(self) -> None:
        spans = {claim.span for claim in self.claims if claim.span} | {*dict(self._replies)}
        for span in sorted(spans):
            self._unclear(span, "the words after it were not read, and may qualify it")
        self.claims, self._replies = [], []

    def _settle(self, span: Span, reply: str, spelt: bool) -> None:
        """A yes or no says what the question asked, unless other words spell it out."""
        question, polar = self._question, self._question.polar(spelt)
        if reply == "sure" and spelt:
            self._other("courtesy", span)
        elif polar is not None and not (self._customer.muddled or (reply == "sure" and self._lost)):
            self._claim(Meant(denial(polar) if reply == "no" else polar, span=span))
        elif spelt and question.asked:  # it belongs with the words that spell it out
            first = self.claims[0]
            start, end = min(span, first.span or span)[0], max(span, first.span or span)[1]
            self.claims[0] = replace(first, quote=self._text[start:end], span=(start, end))
        else:
            why = self._customer.muddled or question.unread or "no one plain question is open"
            self._unclear(span, f"it cannot tell what this replies to: {why}")

    def _meaning(self, found: list[Part], span: Span) -> list[Meant]:
        if self._asks_back(found):
            self._other("question", span)
            return []
        also = (self._lexicon.background | self._customer.heard) - self._lexicon.outcome_words
        polite = [part.is_polite(also) and not part.reply for part in found]
        if all(polite):
            self._other("courtesy", span)
            return []
        groups: list[list[Part]] = [[]]
        for part, is_polite in zip(found, polite, strict=True):
            another_case = part.links & senses.CONDITIONS and "and" in part.links
            if another_case or part.links & senses.BREAKS:
                groups.append([])
            if is_polite and not part.links & senses.CONDITIONS:
                self._other("courtesy", part.span)
            else:
                groups[-1].append(part)
        return [each for group in groups if group for each in self._group(group)]

    def _asks_back(self, found: list[Part]) -> bool:
        """A question may ask for a fact, but bring no outcome or amount with it."""
        if not any(part.asks and not part.is_polite() for part in found):
            return False
        known = {w for term in self._lexicon.terms if not term.outcome for w in term.words}
        known |= self._lexicon.background | senses.POLITE | senses.POLITE_TOO
        known |= senses.senses("howmuch howlong or confirm share")
        asking = (p for p in found if not p.is_polite())
        if any(
            p.has(NEGATORS) or not (p.asks and set() < content(p.tokens) <= known) for p in asking
        ):
            raise Unread("it is not a plain question to the customer")
        return True

    def _group(self, group: list[Part]) -> list[Meant]:
        """Parts with no "but" or "so" between them, which share their conditions."""
        said: list[Said] = []
        replies = []
        for part in _joined(group):
            if reply := part.reply or self._short_reply(part):
                replies.append((part.span, reply))
                continue
            last = said[-1] if said and "and" in part.links else None
            if part.links & {"that", "who"}:  # it narrows what went before
                raise Unread("it is not plain what a condition applies to")
            part = _continuing(last.part, part) if last and not part.finite else part
            atoms = self._atoms(part)
            outcomes = [atom for atom in atoms if atom.term.outcome]
            supposed = part.links & senses.CONDITIONS or (last and last.supposed and not outcomes)
            said.append(
                Said(part, outcomes, [a for a in atoms if a not in outcomes], bool(supposed))
            )
        whole = (group[0].span[0], group[-1].span[1])
        conditions = [each for each in said if each.supposed]
        met = all(atom.formula in self.context.stated for c in conditions for atom in c.givens)
        if not conditions or (met and len(said) > len(conditions)):
            self._replies += replies  # as in "No, it is not returned when it is damaged."
            replies = []
        if not conditions:
            return self._grammar.plain(said, whole)
        meant = self._grammar.conditional(said, [reply for _, reply in replies])
        return [replace(each, span=whole) for each in meant]

    def _short_reply(self, part: Part) -> str | None:
        """The question's own verb, and no more: "you can", "it is not"."""
        words = [word for word in part.words if word not in senses.ADVERBS - {"there"}]
        verbs = [word for word in words[1:] if word != "not"]
        if not words or words[0] not in SUBJECTS or len(verbs) != 1 or verbs[0] not in AUXILIARIES:
            return None
        polar = self._question.polar()
        free = isinstance(polar, Op) and polar.op in ("==", "and")
        demands = not free and any(t.mode == "must" or t.charged for t in self._question.asked)
        if verbs[0] in senses.PAST | {"could", "should", "may", "can" if demands else "must"}:
            raise Unread("it does not answer in the question's terms")
        return "no" if "not" in words else "yes"

    def _atoms(self, part: Part) -> list[Atom]:
        asked = self._question.asked
        if [t.value for t in asked] == [None] and {*part.words} - {"just"} in _NOTHING:
            return [Atom(asked[0], Op("==", (Var(asked[0].variable.name), ZERO)), 0)]
        limited = content(part.tokens) & senses.LIMITS
        extra = senses.EVERY if not part.has(senses.PARTICULAR) else frozenset()
        extra |= senses.SIDES if limited else frozenset()
        extra |= self._customer.told - self._lexicon.words
        pointed = {b.sense for a, b in pairwise(part.tokens) if a.word in ("that", "this", "your")}
        extra |= pointed & self._customer.nouns
        atoms = read_clause(part, self._lexicon, self.context, True, extra)
        if any(atom.token and atom.token.bound == "~" for atom in atoms):
            raise Unread("an amount in it is rough")
        if not atoms and not (part.links & senses.CONDITIONS and not part.has(NEGATORS)):
            raise Unread("it names no variable")
        for word, following in pairwise([*part.words, ""]):
            limited_to = part.flow if word == "anything" else following not in senses.EMPTY | {""}
            if word in senses.QUANTIFIERS and not (part.has(NEGATORS) and limited_to):
                raise Unread(f'it is not plain what "{word}" covers')
        people = self._customer.people
        speaker = {"you": "i", "third": "third"}.get(part.subject)
        counted = any(self._customer.is_about(speaker or "", atom.term) for atom in atoms)
        if speaker and counted and speaker not in (people or {"i"}) and part.has(senses.PARTICULAR):
            raise Unread("it is about somebody else")
        return atoms


def _joined(group: list[Part]) -> list[Part]:
    """A label and its value are one statement."""
    joined: list[Part] = []
    for part in group:
        label = joined[-1] if joined and ":" in part.links else None
        if label and not (label.finite or label.reply or part.subject):
            value = () if part.reply == "yes" else part.tokens
            joined[-1] = replace(
                label, tokens=label.tokens + value, span=(label.span[0], part.span[1])
            )
        else:
            joined.append(part)
    return joined


def _continuing(before: Part, part: Part) -> Part:
    """In "you need X and Y", Y is needed too."""
    if before.has(NEGATORS) and not part.has(NEGATORS):
        raise Unread("it is not plain what is denied")
    shared = SUBJECTS | AUXILIARIES | senses.MARKS - NEGATORS
    return replace(part, tokens=(*(t for t in before.tokens if t.word in shared), *part.tokens))
