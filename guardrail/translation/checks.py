"""The checks on every reading, whichever translator made it.

What fails becomes an `unclear` clause, so that nothing dropped or made up can end in VALID.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from guardrail.conversation import Conversation, Message
from guardrail.english.clauses import clauses, plain, sentences
from guardrail.english.quantities import Quantity, quantities
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import TRUE, Formula, conjuncts, variables_in
from guardrail.logic.types import check
from guardrail.policy.model import Vocabulary
from guardrail.readings import Claim, Clause, Premise, Reading, Span
from guardrail.translation import wording
from guardrail.translation.numbers import (
    Grounding,
    Heard,
    Ungrounded,
    Unsettled,
    ends,
    heard_in,
    implied_in,
)
from guardrail.translation.quotes import left_over, occurrences, place, touching

_ZERO = Heard(Quantity(Fraction(0), None, (0, 0)))  # "there is a fee" and "it is waived"
_POINTED_AT = re.compile(r"(?i)\b(?:your|the|that|this|these|those|an?)\s$")
_LABELLED = re.compile(
    r"(?i)\b(?:order|booking|reservation|invoice|flight|ticket|form|section|rule|clause|page|"
    r"paragraph|step|part|ref|reference)(?: number| no\.)?\s$"
)


def check_reading(reading: Reading, vocabulary: Vocabulary, conversation: Conversation) -> Reading:
    """The reading with its quotes placed, its units converted and its faults made `unclear`.

    Premises on trusted and outcome variables stay: deciding drops them, knowing the real facts.
    """
    return examine(reading, vocabulary, conversation)[0]


def examine(
    reading: Reading, vocabulary: Vocabulary, conversation: Conversation
) -> tuple[Reading, list[Clause]]:
    """The checked reading, and those of its `unclear` clauses that are faults."""
    checker = _Checker(vocabulary, conversation)
    return checker.run(reading), checker.faults


class _Checker:
    def __init__(self, vocabulary: Vocabulary, conversation: Conversation) -> None:
        self.vocabulary, self.conversation = vocabulary, conversation
        self.answer = plain(conversation.answer)
        self.sentences = sentences(conversation.answer)
        self.numbers = [h for part in self.sentences for h in heard_in(self.answer, part.span)]
        self.sentence_spans = [part.span for part in self.sentences]
        self.number_spans = [heard.quantity.span for heard in self.numbers]
        leading = (0 if part.item else index for index, part in enumerate(self.sentences))
        self.lead_ins = list(accumulate(leading, max))
        self.faults: list[Clause] = []
        self.premises: list[Premise] = []
        self.doubts: set[str] = set()
        self.warnings: list[str] = []
        self.used: set[Quantity] = set()  # by claims
        self.stated: set[tuple[Fraction | date, str | None]] = set()  # by premises

    def run(self, reading: Reading) -> Reading:
        self._read_premises(reading.premises)
        parts: list[Claim | Clause] = [*reading.claims, *reading.others]
        spans = place([(part.quote, part.span) for part in parts], self.conversation.answer)
        claims, others = [], []
        for part, span in zip(parts, spans, strict=True):
            if span is None:
                self.faults.append(Clause("unclear", part.quote, why="it is not in the answer"))
            elif isinstance(part, Claim):
                claims += self._claim(replace(part, quote=self._words(span), span=span), span)
            else:
                others += self._clause(replace(part, quote=self._words(span), span=span), span)
        for span in left_over(self.conversation.answer, self.sentences, filter(None, spans)):
            self._fault(span, "these words were not read")
        self._find_unused_numbers(claims, [c for c in others if c.kind != "courtesy"])
        self._find_swallowed_clauses(claims, [*others, *self.faults])
        return Reading(
            tuple(self.premises),
            tuple(claims),
            (*others, *self.faults),
            frozenset(self.doubts | (reading.doubts & self.vocabulary.keys())),
            (*reading.warnings, *self.warnings),
        )

    def _read_premises(self, premises: tuple[Premise, ...]) -> None:
        placed = []
        for premise in premises:
            if found := self._find(premise):
                placed.append((*found, premise))
            else:
                self._refuse(premise, "neither the user nor a tool said it")
        for index, span, premise in sorted(placed, key=lambda found: found[0]):
            try:
                self._premise(premise, index, span)
            except Unsettled as error:
                self._forget(premise.formula)
                self.warnings.append(f'"{premise.quote}" was not used: {error}.')
            except (Ungrounded, FormulaError) as error:
                self._refuse(premise, _because(error))

    def _find(self, premise: Premise) -> tuple[int, Span] | None:
        """Where the premise says that its quote is, or else the last place that has it."""
        history = self.conversation.history
        for index in [premise.message, *reversed(range(len(history)))]:
            if index is None or not 0 <= index < len(history):
                continue
            if history[index].role in ("user", "tool"):
                for span in occurrences(premise.quote or "", history[index].text):
                    return index, span
        return None

    def _premise(self, premise: Premise, index: int, span: Span) -> None:
        history = self.conversation.history
        message, quote = history[index], history[index].text[span[0] : span[1]]
        heard = heard_in(message.text, span) + implied_in(quote)
        if index and wording.opens_with_reply(plain(quote)):
            heard += _asked_in(history[index - 1])
        grounding = Grounding(self.vocabulary, heard, self.years)
        formula = self._typed(grounding.loosely(self._typed(premise.formula)))
        self.stated.update((quantity.value, quantity.unit) for quantity in grounding.used)
        if parts := [part for part in conjuncts(formula) if variables_in(part)]:
            formula = formula if len(parts) > 1 else parts[0]
            self.premises.append(
                Premise(formula, "tool" if message.role == "tool" else "user", quote, index)
            )

    def _refuse(self, premise: Premise, why: str) -> None:
        self._forget(premise.formula)
        self.faults.append(Clause("unclear", premise.quote or "", why=why))

    def _forget(self, formula: Formula) -> None:
        """An unusable statement may be a correction: no earlier one holds, nor `assume`."""
        names = self.vocabulary.keys() & variables_in(formula)
        self.doubts |= names
        self.premises = [p for p in self.premises if names.isdisjoint(variables_in(p.formula))]

    def _claim(self, claim: Claim, span: Span) -> list[Claim]:
        quote, context = self.answer[span[0] : span[1]], self._context(span)
        own = self._numbers_in(span)
        heard = [*own, *self._numbers_in(*context), *implied_in(quote), _ZERO]
        if not own or wording.opens_with_reply(quote):
            heard += self.asked
        try:
            claimed = Grounding(self.vocabulary, heard, self.years)
            then = self._typed(claimed.exactly(self._typed(claim.then)))
            anywhere = [*heard, *self.numbers, *self.asked] if claim.when else []
            supposed = Grounding(self.vocabulary, anywhere, self.years)
            when = self._typed(supposed.loosely(self._typed(claim.when or TRUE)))
        except (Ungrounded, FormulaError) as error:
            self._fault(span, _because(error))
            return []
        checked = replace(claim, then=then, when=None if when == TRUE else when)
        if not variables_in(then):
            self._fault(span, "its formula has no variable")
        elif not self._may_suppose(checked, quote, context):
            self._fault(span, "it was read as a condition, but is worded as a fact")
        else:
            self.used |= claimed.used | supposed.used
            return [checked]
        return []

    def _may_suppose(self, claim: Claim, quote: str, context: list[Span]) -> bool:
        if claim.when is None:
            return True
        known = [part for premise in self.premises for part in conjuncts(premise.formula)]
        if claim.kind == "limit" and all(
            part in known or all(self.vocabulary[n].role == "outcome" for n in variables_in(part))
            for part in conjuncts(claim.when)
        ):
            # A requirement's `when` is its goal. "Since you are within..." also states a fact.
            return wording.demands(quote) or not wording.gives_a_reason(quote)
        texts = [" ".join(self.answer[start:end] for start, end in context)]
        if wording.is_only_a_reply(texts[0]):
            texts.clear()
        if wording.opens_with_reply(quote) and not wording.gives_a_reason(quote):
            texts.append(plain(self.conversation.question))
        return any(wording.can_suppose(t, claim.when, claim.then, self.vocabulary) for t in texts)

    def _clause(self, clause: Clause, span: Span) -> list[Clause]:
        if clause.kind != "courtesy":
            return [clause]
        quote = self.answer[span[0] : span[1]]
        asked = "?" in self.conversation.question
        if wording.says_yes_or_no(quote) or (asked and wording.is_only_a_reply(self.answer)):
            self._fault(span, "a yes or a no asserts something, and is not a courtesy")
            return []
        for number in (heard.quantity for heard in self._numbers_in(span)):
            if not number.ambiguous and not self._is_reference(number):
                if self.answer[slice(*self._context(number.span)[-1])].endswith("?"):
                    return [replace(clause, kind="outside")]
                self._fault(span, "it holds a number, and is not a courtesy")
                return []
        return [clause]

    def _find_unused_numbers(self, claims: list[Claim], unread: list[Clause]) -> None:
        spans = (clause.span for clause in (*unread, *self.faults) if clause.span)
        excused = set(self._numbers_in(*spans))
        for claim in claims:
            assert claim.span is not None
            for heard in self._numbers_in(claim.span):
                number = heard.quantity
                if heard in excused or self.used.issuperset(ends(number)):
                    continue
                if not self._is_reference(number) and not self._is_described(number, claim):
                    excused.add(heard)
                    self._fault(claim.span, f'"{self._words(number.span)}" was not checked')

    def _find_swallowed_clauses(self, claims: list[Claim], others: list[Clause]) -> None:
        """A quote of two statements with a formula for one would hide the other."""
        formulas: dict[Span, list[Formula | None]] = defaultdict(list)
        for claim in claims:
            assert claim.span is not None
            formulas[claim.span] += [claim.when, claim.then]
        statements = [c.span for c in clauses(self.answer) if wording.could_assert(c.text)]
        spans = {*formulas, *(clause.span for clause in others if clause.span)}
        quoted = Counter(index for span in spans for index in touching(span, statements))
        for span, parts in formulas.items():
            alone = [index for index in touching(span, statements) if quoted[index] == 1]
            if len(alone) > sum(len(variables_in(part)) for part in parts):
                self._fault(span, "it says several things, and not each has a formula of its own")

    def _is_reference(self, number: Quantity) -> bool:
        """It only names something: "order 1234", or "your $60 taxi" after the user said so."""
        before = self.answer[max(0, number.span[0] - 30) : number.span[0]]
        said = (number.value, number.unit)
        if said in self.stated or (number.unit is None and _LABELLED.search(before)):
            return True
        asked = ((heard.quantity.value, heard.quantity.unit) for heard in self.asked)
        return bool(_POINTED_AT.search(before)) and said in asked

    def _is_described(self, number: Quantity, claim: Claim) -> bool:
        """It is part of what a variable means, as in "sugar per 6 ounces" or "days a year"."""
        text = wording.described(self.vocabulary, claim.then, claim.when)
        article, _, period = self._words(number.span).lower().partition(" ")
        if (article, period) == ("one", "") and claim.when:
            # In a rule with no number to bound, "only one" is logic rather than an amount.
            kinds = {self.vocabulary.types[n].kind for n in variables_in(claim.when, claim.then)}
            if kinds <= {"bool", "enum"}:
                return True
        if article in ("a", "an"):
            return any(f"{each} {period}" in text.lower() for each in (article, "per", "each"))
        return any(
            (said.value, said.upto) == (number.value, number.upto)
            and (said.unit == number.unit or None in (said.unit, number.unit))
            for said in quantities(text)
        )

    def _context(self, span: Span) -> list[Span]:
        """The sentences that a span touches, after their lead-in if they are in a list."""
        touched = touching(span, self.sentence_spans)
        indexes = dict.fromkeys([*(self.lead_ins[index] for index in touched[:1]), *touched])
        return [self.sentence_spans[index] for index in indexes] or [span]

    def _numbers_in(self, *spans: Span) -> list[Heard]:
        return [self.numbers[i] for span in spans for i in touching(span, self.number_spans)]

    @cached_property
    def asked(self) -> list[Heard]:
        """The numbers of the question, moved off the answer's offsets."""
        question = plain(self.conversation.question)
        found = [replace(h, quantity=replace(h.quantity, span=(0, 0))) for h in heard_in(question)]
        return found + implied_in(question)

    @cached_property
    def years(self) -> set[int]:
        """The year of a date that has none: the only one that the user or a tool names."""
        texts = (m.text for m in self.conversation.history if m.role in ("user", "tool"))
        named = {int(y) for text in texts for y in re.findall(r"(?<![\w$£€])20\d\d\b", text)}
        return named if len(named) == 1 else set()

    def _typed(self, formula: Formula) -> Formula:
        return check(formula, self.vocabulary.types)

    def _words(self, span: Span) -> str:
        return self.conversation.answer[span[0] : span[1]]

    def _fault(self, span: Span, why: str) -> None:
        self.faults.append(Clause("unclear", self._words(span), span, why))


def _asked_in(message: Message) -> list[Heard]:
    """The numbers that a "yes" from the user can agree to."""
    parts = sentences(message.text) if message.role == "assistant" else []
    return [heard for part in parts if part.text.endswith("?") for heard in heard_in(part.text)]


def _because(error: Ungrounded | FormulaError) -> str:
    if isinstance(error, FormulaError):
        return f"its formula {error.diagnostics[0].message}"
    return str(error)
