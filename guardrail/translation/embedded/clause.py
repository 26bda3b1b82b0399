"""What one clause says, if every word of it is accounted for."""

from __future__ import annotations

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from guardrail.english import senses
from guardrail.english.senses import CHILD, QUALIFY, sense
from guardrail.english.tokens import Token
from guardrail.english.words import AUXILIARIES, FUNCTION_WORDS, NEGATORS, is_past
from guardrail.logic.tree import Formula, Number, Op, Var, equals, negate
from guardrail.translation.embedded import amounts
from guardrail.translation.embedded.lexicon import Lexicon, Phrase, Term, act_of, content, mode_of
from guardrail.translation.embedded.parts import Part, Unread

ZERO = Number(Fraction(0))


@dataclass(frozen=True)
class Atom:
    """One thing said of one variable."""

    term: Term
    formula: Formula
    at: int  # the index of its last word in the clause
    words: frozenset[str] = frozenset()  # that named it
    token: Token | None = None  # its amount
    mode: str = ""  # of the wording that named it
    deniable: bool = True
    denied: bool = False

    @property
    def bounded(self) -> bool:
        return self.token is not None and self.token.bound not in ("==", "~")


@dataclass
class Context:
    """What the words around a clause tell of it."""

    asked: Collection[Term] = ()
    told: Set[str] = frozenset()  # the words of the customer's that were read
    stated: Collection[Formula] = ()
    rival: bool = False  # take the other side of a close call
    close_call: bool = False
    passed_over: tuple[Term, ...] = ()  # the other side of each

    def choose(self, terms: Sequence[Term]) -> Term:
        """Between two outcomes that the words fit equally, each reading takes one."""
        terms = [term for term in terms if term in self.asked] or terms
        if len(terms) > 2 or (len(terms) == 2 and not all(term.outcome for term in terms)):
            raise Unread("it could be about more than one variable")
        self.close_call |= len(terms) > 1
        self.passed_over += (*terms[1:],)
        return terms[-1 if self.rival else 0]


def read_clause(
    part: Part, lexicon: Lexicon, context: Context, outcomes: bool, extra: Set[str] = frozenset()
) -> list[Atom]:
    """Raises Unread. `outcomes` says whether the clause may speak of what the policy decides."""
    clause = _Clause(part, lexicon, context)
    clause.find_named(outcomes)
    clause.find_amounts(outcomes)
    if outcomes and not any(atom.token for atom in clause.decided):
        clause.find_unmeasured()
    clause.drop_echoes()
    if outcomes and not clause.decided:
        clause.find_partly_named()
    clause.account_for_every_word(extra)
    clause.atoms.sort(key=lambda atom: atom.at)
    for index in (index for index, word in enumerate(part.words) if word in NEGATORS):
        clause.deny(index)
    return clause.atoms


class _Clause:
    def __init__(self, part: Part, lexicon: Lexicon, context: Context) -> None:
        self.part, self.lexicon, self.context = part, lexicon, context
        self.mode, self.content = mode_of(part.tokens), content(part.tokens)
        self.said = {token.sense for token in part.tokens if token.word not in FUNCTION_WORDS}
        if part.subject == "you" and any(map(is_past, part.words)):
            self.said.add("you")  # who did it
        self.atoms: list[Atom] = []

    @property
    def decided(self) -> list[Atom]:
        return [atom for atom in self.atoms if atom.term.outcome]

    @property
    def taken(self) -> set[str]:
        return {word for atom in self.atoms for word in atom.words}

    def _last(self, words: Set[str], default: int = 0) -> int:
        found = (index for index, token in enumerate(self.part.tokens) if token.sense in words)
        return max(found, default=default)

    def find_named(self, outcomes: bool) -> None:
        """The bools and values whose wording is here, less those that are part of a longer one."""
        found = [pair for pair in self.lexicon.named_in(self.said) if self._holds(*pair)]
        found = [(term, phrase) for term, phrase in found if outcomes or not term.outcome]
        rivals: dict[frozenset[str], dict[Term, Phrase]] = {}
        for term, phrase in sorted(
            found, key=lambda pair: (pair[1].mode == self.mode, pair[1].deniable)
        ):
            if not any(phrase.words < other.words for _, other in found):
                rivals.setdefault(phrase.words, {})[term] = phrase
        named: dict[Term, Atom] = {}
        for words, phrases in rivals.items():
            fit = {t: (len(self.said & t.words), p.mode == self.mode) for t, p in phrases.items()}
            term = self.context.choose([t for t in fit if fit[t] == max(fit.values())])
            assert term.value is not None
            formula = equals(term.variable.name, term.value)
            formula = negate(formula) if phrases[term].negated else formula
            phrase = phrases[term]
            atom = Atom(term, formula, self._last(words), words, None, phrase.mode, phrase.deniable)
            if (atom := named.get(term, atom)).formula != formula:
                raise Unread("it says two things of one variable")
            named[term] = replace(atom, words=atom.words | words)
        self.atoms += named.values()

    def _holds(self, term: Term, phrase: Phrase) -> bool:
        """Its words are here, but are they used as the phrase uses them?"""
        part, lexicon = self.part, self.lexicon
        if term.outcome:  # "the shed" is not "the shed is allowed", nor "it takes" "we can take it"
            if phrase.words <= senses.LIGHT_SENSES | senses.THINGS:
                return self.mode == phrase.mode and (self.mode != "" or part.has({"will"}))
            judged = self.mode or part.flow or part.has({"will", "would"})
            return bool(judged or phrase.words - lexicon.background)
        if term.value is True and phrase.words <= lexicon.deciding:  # it may be the outcome
            had = any(map(is_past, part.words)) if term.past else not part.asks
            if not (had or part.has({"with", "without"})):
                return False
        return not any(
            token.sense in phrase.done & phrase.words and not is_past(token.word)
            for before, token in zip(["", *part.words], part.tokens, strict=False)
            if token.word.endswith("ing") or before in ("to", "i", "we")
        )

    def find_amounts(self, outcomes: bool) -> None:
        asked, wording = self.context.asked, self.taken
        for index, token in enumerate(self.part.tokens):
            if not token.amount or token.sense in wording:
                continue
            used = [atom.term for atom in self.atoms]
            terms = [t for t in self.lexicon.numbers if t not in used and outcomes >= t.outcome]
            if self.part.asks:  # a customer's figure is their own, unless they name the outcome
                terms = [t for t in terms if not t.outcome or self.said.intersection(t.named)]
            named = self.taken | self.lexicon.background | self.lexicon.each
            fits = amounts.fitting(self.part, index, terms, named, self.context.told)
            term = self.context.choose(amounts.best(fits, token, asked, self.context.stated))
            unasked = term.outcome and asked and term not in asked and not fits[term].cues
            if unasked and (
                term.charged
                or amounts.is_converted(term, token)
                or any(other.value is None for other in asked)
            ):
                raise Unread("it cannot tell what a number stands for")
            self.atoms.append(Atom(term, amounts.formula(term, token), index, term.words, token))

    def find_unmeasured(self) -> None:
        """A number spoken of without a figure: "is there a fee?", "it is free", "how long?"."""
        part, said, context = self.part, self.said, self.context
        sought = part.asks and part.has(senses.ASKING)
        decided = [atom.term for atom in self.decided]
        left = self.content.difference(self.taken, *(term.words for term in decided))
        spare = left - self.lexicon.background - {QUALIFY}
        pays = part.flow == "pay" and not any(t.charged or t.mode == "must" for t in decided)
        if not (spare or pays or sought or (said & senses.CHARGES and not decided)):
            return
        fits = {}
        for term in (term for term in self.lexicon.numbers if term.outcome):
            own, cued = set(term.named), bool(said & term.words - self.lexicon.background)
            heads = {
                *term.named[-1:],
                *term.core & (senses.HEADS if term.charged else senses.BENEFITS),
            }
            heads |= senses.senses("fee rate") if term.charged and sought else set()
            in_hand = left <= senses.ZERO | senses.THINGS and (part.asks or term in context.asked)
            priced = term.charged and (pays or spare & senses.ZERO - term.core)
            implied = priced and (cued or said & own or in_hand or (pays and sought))
            named = said & heads or implied or (sought and amounts.is_sought(part, term, cued))
            known = sought or spare <= term.words | amounts.also_known(term, None)
            needed = sought and self.mode == "must" and not (term.charged or "must" in term.hints)
            if named and known and not needed and amounts.is_meant(part, term, context.told):
                told = len(context.told & own)
                fits[term] = (len(said & term.words), len(said & own), told, own <= said)
        best = [term for term in fits if term in context.asked or fits[term] == max(fits.values())]
        if not best or (sought and len(best) > 1):
            return
        term = context.choose(best)
        variable, free = Var(term.variable.name), term.charged and spare & senses.ZERO - term.core
        formula = Op("==" if free else ">", (variable, ZERO))
        if sense("full") in said & amounts.also_known(term, None):
            formula = Op("==", (variable, Number(Fraction(100))))
        at = self._last({*spare, *term.named, sense("pay"), sense("owe")})
        self.atoms.append(Atom(term, formula, at, term.words))

    def drop_echoes(self) -> None:
        """Those named only by words of another: "late" in "the late fee is $5"."""
        grants = self.part.has(senses.CAN) and not self.part.has(senses.ASKING)

        def echoes(atom: Atom, other: Term) -> bool:
            if atom.words == {QUALIFY}:
                return other.outcome
            if other.value is not None:
                return other.outcome and atom.term.value is True and atom.words <= other.core
            if not atom.term.outcome:
                return other.outcome and atom.words <= other.core
            if not other.outcome and self.part.asks and (grants or self.part.of_business):
                return False
            if grants:
                return atom.words <= set(other.named) and not other.charged
            return atom.words <= other.words

        for atom in [atom for atom in self.atoms if atom.term.value is not None]:
            if any(other is not atom and echoes(atom, other.term) for other in self.atoms):
                self.atoms.remove(atom)

    def find_partly_named(self) -> None:
        """An outcome in fewer words, where they fit no other: "it is covered"."""
        explained = self.taken | self.lexicon.background | {QUALIFY}
        spare = content(token for token in self.part.tokens if not token.amount) - explained
        bools = (term for term in self.lexicon.terms if term.outcome and term.value is True)
        fits = [term for term in bools if self._stands_for(term, spare)]
        fits = [term for term in fits if term in self.context.asked] or fits
        if len(fits) == 1 or (fits and not (self.part.asks or spare)):
            term, at = self.context.choose(fits), self._last(spare, len(self.part.words) - 1)
            self.atoms.append(Atom(term, Var(term.variable.name), at, mode=term.mode))

    def _stands_for(self, term: Term, spare: Set[str]) -> bool:
        part, said, mode, asked = self.part, self.said, self.mode, self.context.asked
        spoken = (t.sense for t in part.tokens if t.word != "be")
        if term.mode != "must" and ("to", QUALIFY) in pairwise(spoken):
            mode = "can"  # what is demanded before "to qualify" is something else
        granted = mode == "can" or (part.flow == "get" and not mode)
        judged = mode == "must" if term.mode == "must" else granted
        qualifies = QUALIFY in term.core
        if (mode == "must") == (term.mode == "must") and self._does(term):
            return True
        if not spare <= term.words | (senses.SCHEMES if qualifies else set()):
            return False
        if any(phrase.negated for phrase in term.phrases[:1]):
            return False
        if spare or (qualifies and term.last in said):
            left_out = set(term.named) - said - self.lexicon.background
            if senses.RESTRICTING & term.core - said or left_out & self.lexicon.fact_words:
                return False
            keys = (spare or said) & {*term.named, term.last}
            return bool(judged and keys) or not spare.isdisjoint(term.named[-1:])
        asked = [other for other in asked if other.value is True]
        in_hand = asked == [term] or (not self.context.asked and qualifies and QUALIFY in said)
        doing = {sense(word) for word in part.words if word in senses.DOING | senses.HAVING}
        doing = doing.difference(term.hints, *(atom.term.hints for atom in self.atoms))
        repeats = all(atom.formula in self.context.stated for atom in self.atoms)
        whole = mode == "can" or (repeats and (mode or part.words[-1] in ("it", "one")))
        return judged and in_hand and bool(whole) and doing <= senses.senses("do go take")

    def _does(self, term: Term) -> bool:
        """Its own verb, with an object that was spoken of before: "you may keep them"."""
        verb = act_of(self.part.tokens, False).verb
        known = self.said | self.context.told | self.lexicon.background
        told = set() if term in self.context.asked else self.context.told
        spoken = self.content - self.taken | self.lexicon.outcome_words.intersection(told)
        return spoken <= term.words | senses.THINGS and any(
            (act.verb, act.ours) == (verb, self.part.of_business) and act.rest <= known
            for act in term.acts
        )

    def account_for_every_word(self, extra: Set[str]) -> None:
        part, lexicon, known = self.part, self.lexicon, {*extra, *self.taken}
        for term, token in ((atom.term, atom.token) for atom in self.atoms):
            known |= term.words | term.hints | amounts.also_known(term, token)
            known |= {QUALIFY, "howmuch", "howlong"} if term.outcome else set()
            known |= senses.SCHEMES if QUALIFY in term.core else set()
            whole = token and term.outcome and term.words.isdisjoint(senses.PERIODS)
            known |= lexicon.each if whole and term.charged else set()
        events = [a for a in self.atoms if a.term.value and a.term.past and not a.term.outcome]
        if events and events == self.atoms:
            known.add(sense("recently"))
        known |= {CHILD} if part.subject == "third" else set()
        kinds = {atom.at + 1 for atom in self.atoms if not (atom.term.outcome or atom.token)}
        for index, token in enumerate(part.tokens):
            receives = known & senses.RECEIVERS and "to" in part.words[max(0, index - 2) : index]
            if not (
                token.word in senses.EMPTY
                or token.sense in known
                or token.amount
                or (token.sense in lexicon.background and not is_past(token.word))
                or (token.sense in senses.CLASSIFIERS and index in kinds)
                or (receives and token.sense in senses.OTHERS)
            ):
                raise Unread(f'it does not know the word "{token.word}" here')

    def deny(self, index: int) -> None:
        """Each "not" must have just one thing that it can deny."""
        words, decided = self.part.words, self.decided
        ends = (i for i in range(index + 1, len(words)) if words[i] in senses.SCOPES)
        end = next(ends, len(words))
        after = [atom for atom in self.atoms if index < atom.at < end]
        following = next((t.sense for t in self.part.tokens[index + 1 :] if content([t])), None)
        of_verb = words[index] in ("not", "never")
        if not after and words[index] in ("false", "nothing", "none"):
            denied = decided or self.atoms
        elif decided and (of_verb or words[index] == "nothing"):
            inner = any(following in a.words for a in after if not (a.term.outcome or a.token))
            judged = decided[0].at > index or mode_of(self.part.tokens[index + 1 : index + 3])
            main = ["", *words][index] in AUXILIARIES and judged
            denied = [] if inner and not main else decided
        else:
            denied = [atom for atom in after if following in atom.words | atom.term.words]
            denied = [] if of_verb and len(after) > 1 else denied[:1]
        if len(denied) != 1 or denied[0].token or not denied[0].deniable:
            raise Unread("it is not plain what is denied")
        atom = replace(denied[0], formula=denial(denied[0].formula), deniable=False, denied=True)
        self.atoms[self.atoms.index(denied[0])] = atom


def denial(formula: Formula) -> Formula:
    if isinstance(formula, Op) and formula.op == ">" and formula.args[1] == ZERO:
        return Op("==", formula.args)
    return negate(formula)


def check_outcome(part: Part, atom: Atom) -> None:
    """The clause must grant what is granted and demand what is demanded: now, and of this case."""
    term, mode, qualifies = atom.term, mode_of(part.tokens), QUALIFY in content(part.tokens)
    words = [word for word in part.words if word not in senses.LIGHT | NEGATORS]
    perfect = any(a in ("have", "has") and (b == "been" or is_past(b)) for a, b in pairwise(words))
    if (perfect or part.has(senses.PAST)) and not term.past:
        raise Unread("it is not about what holds now")
    if not part.asks:
        modals = sum(word in senses.CAN for word in words)
        permits = modals == 1 and not (part.flow or qualifies)
        permits &= term.mode == "can" or "may" in term.hints
        if part.has({"should", "want"}) or (part.has({"may", "could"}) and not permits):
            raise Unread("it is hedged")
        least = atom.token and ["", *part.words][atom.at] == "from"
        if least or (part.has({"today"}) and mode != "can"):
            raise Unread("it says more than the variable does")
    anyone = any(a.word == "any" and b.sense in senses.PARTIES for a, b in pairwise(part.tokens))
    if anyone or (term.personal and part.has({"they"})) or (part.of_business and qualifies):
        raise Unread("it is about somebody else")
    if "must" in (atom.mode, term.mode):
        forbids = "must not" in " ".join(part.words) or {"must", "no"} <= set(part.words)
        fits = (
            not forbids if mode == "must" else mode == atom.mode or not (mode or part.flow == "get")
        )
    else:
        demanded = term.value is None and "must" in term.hints
        fits = term.charged or ((demanded or mode != "must") and part.flow != "pay")
    if not fits:
        raise Unread("it does not say of the variable what the policy does")
