"""The claims that clauses make together: statements, conditions and requirements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from guardrail.english import senses
from guardrail.english.senses import AFTER, sense
from guardrail.english.words import DEFINITE, NEGATORS
from guardrail.logic.tree import TRUE, Formula, Op, Var, all_of, equals, negate
from guardrail.readings import ClaimKind, Span
from guardrail.translation.embedded import amounts
from guardrail.translation.embedded.clause import ZERO, Atom, Context, check_outcome
from guardrail.translation.embedded.customer import Customer
from guardrail.translation.embedded.lexicon import content
from guardrail.translation.embedded.parts import Part, Unread

_UNSCOPED = "it is not plain what the condition applies to"


@dataclass(frozen=True)
class Said:
    part: Part
    outcomes: list[Atom]
    givens: list[Atom]
    supposed: bool


@dataclass(frozen=True)
class Meant:
    then: Formula
    when: Formula = TRUE
    kind: ClaimKind = "statement"
    span: Span = (0, 0)


@dataclass
class Claims:
    customer: Customer
    context: Context

    def conditional(self, said: list[Said], replies: list[str]) -> list[Meant]:
        """Clauses of which some begin with "if", and any yes or no that stands with them."""
        supposed, main = [s for s in said if s.supposed], [s for s in said if not s.supposed]
        conditions = [_reached(each.part, atom) for each in supposed for atom in each.givens]
        if not conditions or any(each.outcomes for each in supposed):
            raise Unread("it has a condition that no variable expresses")
        if not (main or replies) or (len(main) > 1 and not said[0].supposed):
            raise Unread(_UNSCOPED)
        meant = []
        for each in main:
            if (each.givens and each.part.has(senses.MUST)) or not each.outcomes:
                raise Unread(_UNSCOPED)
            meant += self._statement(each, [], conditions)
        if replies:
            if (polar := self.customer.question.polar()) is None or "no" in replies:
                raise Unread(_UNSCOPED)
            meant += self._rule(polar, conditions)
            unmet = [a for a in conditions if not (a.bounded or a.formula in self.context.stated)]
            meant += self._perhaps([Meant(atom.formula, polar) for atom in unmet])  # "only if"
        return meant

    def plain(self, said: list[Said], whole: Span) -> list[Meant]:
        goals = [each for each in said if each.part.words[0] == "to" and each.outcomes]
        phrases = [each for each in said if _is_phrase(each)]
        main = [each for each in said if each not in goals and each not in phrases]
        if phrases and len(main) != 1 and said[0] not in phrases:
            raise Unread(_UNSCOPED)
        meant = []
        for each in main or said:
            beside = phrases if main else []
            if self._is_requirement(each):
                found = self._requirement(each, beside, goals)
            elif goals:
                raise Unread("it is not plain what is required")
            else:
                found = self._statement(each, beside, [])
            meant += [replace(m, span=whole if goals or phrases else each.part.span) for m in found]
        return meant

    def _perhaps(self, meant: list[Meant]) -> list[Meant]:
        """What the words may also mean is claimed in the rival reading alone."""
        self.context.close_call |= bool(meant)
        return meant if self.context.rival else []

    def _statement(self, said: Said, phrases: list[Said], conditions: list[Atom]) -> list[Meant]:
        meant, supposed = [], list(conditions)
        for each in (*phrases, said):
            for atom in (_reached(each.part, atom) for atom in each.givens):
                if self._is_fact(each, atom, said.part.has(senses.PARTICULAR)):
                    meant.append(Meant(atom.formula))
                else:
                    supposed.append(atom)
        if supposed and not said.outcomes:
            raise Unread("it is not plain what is said of it")
        return meant + [m for a in said.outcomes for m in self._outcome(said.part, a, supposed)]

    def _is_fact(self, said: Said, atom: Atom, particular: bool) -> bool:
        """It is said to be true of the customer, rather than naming a class of cases."""
        part, term, stated = said.part, atom.term, atom.formula in self.context.stated
        asserted = bool(part.links & senses.REASONS) or (part.finite and not said.outcomes)
        if asserted and not (particular or part.has(DEFINITE | {"a"})):
            raise Unread("it is not plain whom it is about")
        allowed = atom.token and not (stated or atom.bounded) and "can be" in " ".join(part.words)
        if (asserted or allowed) and part.has(senses.INTENT | senses.CAN | senses.GET):
            raise Unread("it is not said to be so")
        if stated and (particular or atom.token):
            if isinstance(term.value, str) and atom.words - self.customer.told - term.core:
                raise Unread("it may be about something else")
            return True
        if asserted or ("your" in part.words[max(0, atom.at - 4) : atom.at] and not atom.bounded):
            if atom.token and not (atom.bounded or content(part.tokens) & term.core):
                raise Unread("it cannot tell what a number stands for")
            return True
        other = term.variable.name in self.customer.settled and not stated
        if (particular or other) and not (atom.bounded or "only" in part.words):
            raise Unread("it rests on something that the customer did not say")
        return False

    def _outcome(self, part: Part, atom: Atom, supposed: Sequence[Atom]) -> list[Meant]:
        check_outcome(part, atom)
        term, words = atom.term, content(part.tokens) - atom.term.words
        if atom.token and atom.token.bound in (">", ">=", "<"):
            raise Unread("it gives no definite amount")
        if atom.token and (atom.bounded or words & senses.LIMITS):
            return [Meant(_limit(part, atom), all_of(each.formula for each in supposed), "limit")]
        if "only" in part.words and not atom.token:  # whoever can is a member
            if len(supposed) != 1 or atom.denied:
                raise Unread('it is not plain what "only" applies to')
            kind: ClaimKind = "limit" if supposed[0].bounded else "statement"
            return [Meant(supposed[0].formula, atom.formula, kind)]
        plural = term.value and any(f"{word}s" in part.words for word in term.named[-1:])
        if plural and not (supposed or part.has(senses.PARTICULAR | DEFINITE)):
            raise Unread("it may be meant of every case")
        return self._rule(
            atom.formula, supposed, "universal" if words & senses.EVERY else "statement"
        )

    def _rule(
        self, then: Formula, supposed: Sequence[Atom], kind: ClaimKind = "statement"
    ) -> list[Meant]:
        """A bound in a condition may be meant as the policy's own."""
        goal = all_of([then, *(atom.formula for atom in supposed if not atom.bounded)])
        limits = [Meant(atom.formula, goal, "limit") for atom in supposed if atom.bounded]
        return [
            Meant(then, all_of(atom.formula for atom in supposed), kind),
            *self._perhaps(limits),
        ]

    def _is_requirement(self, said: Said) -> bool:
        part = said.part
        figures = [a for a in said.givens if a.token and a.formula not in self.context.stated]
        if figures and said.outcomes and "you have" in " ".join(part.words) and part.has({"to"}):
            known = figures[0].term.variable.name in self.customer.settled
            if known and not part.has({"from", "after", "of"}):
                raise Unread("it may be the whole time allowed, or the time that is left")
            return True
        if content(part.tokens) & senses.LIMITS and any(atom.token for atom in said.givens):
            return True
        demands = any("must" in (a.mode, a.term.mode) or a.term.charged for a in said.outcomes)
        return bool(said.givens) and part.has(senses.MUST) and not demands

    def _requirement(self, said: Said, phrases: list[Said], goals: list[Said]) -> list[Meant]:
        """As in "you need 12 months to qualify" and "that is over the $75 limit"."""
        part = said.part
        named = [atom for each in (said, *goals) for atom in each.outcomes]
        asked = [term for term in self.context.asked if term.mode != "must" and not term.charged]
        unsure = NEGATORS | senses.PAST | {"only", "just", "may", "could", "should"}
        if part.has(unsure) or any(atom.denied for atom in named) or len(named or asked) != 1:
            raise Unread("it is not plain what is required, and for what")
        if named:
            goal = named[0].formula
        else:
            name, value = asked[0].variable.name, asked[0].value
            goal = Op(">", (Var(name), ZERO)) if value is None else equals(name, value)
        verb = next((i for i, word in enumerate(part.words) if word in senses.MUST), 0)
        required = [a for a in said.givens if a.token and a.formula not in self.context.stated]
        required = required or [atom for atom in said.givens if atom.at > verb] or said.givens
        kinds = [a for each in (*phrases, *goals, said) for a in each.givens if a not in required]
        when = all_of([goal, *(atom.formula for atom in kinds)])
        meant = [Meant(atom.formula, when) for atom in required if not atom.token]
        for atom in (atom for atom in required if atom.token):
            meant.append(Meant(limit := _limit(part, atom), when, "limit"))
            if sides := content(part.tokens) & senses.SIDES - atom.term.words:
                meant.append(Meant(_side(limit, sides)))
        return meant


def _is_phrase(said: Said) -> bool:
    """Like "for members," or "with a receipt,", it qualifies the clause beside it."""
    alone = said.outcomes or said.part.finite or said.part.links & senses.REASONS
    return not alone and said.part.words[0] in ("for", "with", "without", "after", "at", "on")


def _reached(part: Part, atom: Atom) -> Atom:
    """Both "after 6 months" and "once you have 6 months" are 6 or more."""
    after = ["", *part.words][atom.at] == "after"
    if atom.token is None or atom.token.bound != "==" or not (after or "once" in part.links):
        return atom
    token = replace(atom.token, bound=">" if after and AFTER in atom.term.named else ">=")
    return replace(atom, token=token, formula=amounts.formula(atom.term, token))


def _limit(part: Part, atom: Atom) -> Op:
    assert atom.token is not None
    words, bound = content(part.tokens), atom.token.bound
    if not atom.bounded:
        if sense("limit") in words and senses.BEFORE in atom.term.core:
            raise Unread("it is not plain which way the limit runs")
        least = sense("minimum") in words or (not words & senses.LIMITS and part.has(senses.MUST))
        bound = ">=" if least else "<="
    return amounts.formula(atom.term, replace(atom.token, bound=bound))


def _side(limit: Op, sides: set[str]) -> Formula:
    """What being "within", "over" or "below" a limit says of the customer."""
    if sides <= senses.senses("within meet"):
        return limit
    if sides <= senses.senses("outside past beyond"):
        return negate(limit)
    return Op("<" if sides <= senses.senses("under below") else ">", limit.args)
