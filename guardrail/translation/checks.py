"""The checks on every reading, whichever translator made it.

What fails becomes `unclear` or `unsupported`, so that nothing dropped or made up can end in VALID.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from guardrail.conversation import Conversation
from guardrail.english import wording
from guardrail.english.clauses import clauses, plain, sentences
from guardrail.english.quantities import Quantity, quantities
from guardrail.english.wording import stems
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import TRUE, Formula, Var, all_of, conjuncts, variables_in
from guardrail.logic.types import check
from guardrail.policy.model import Vocabulary
from guardrail.readings import Claim, Clause, ClauseKind, Reading, Span
from guardrail.translation import asides
from guardrail.translation.heard import (
    NOWHERE,
    Heard,
    borrowed,
    described_in,
    elsewhere,
    heard_in,
    implied_in,
    spelt_past,
)
from guardrail.translation.numbers import Grounding, Ungrounded, Unsettled, unit_of
from guardrail.translation.premises import Premises, because
from guardrail.translation.quotes import left_over, place, touching
from guardrail.translation.wording import can_suppose, described

_PASSING = ("courtesy", "question", "aside", "done")


def check_reading(reading: Reading, vocabulary: Vocabulary, conversation: Conversation) -> Reading:
    """The reading with its quotes placed, its units converted and its faults made findings.

    Premises on trusted and outcome variables stay: deciding drops them, knowing the real facts.
    """
    return examine(reading, vocabulary, conversation)[0]


def examine(
    reading: Reading, vocabulary: Vocabulary, conversation: Conversation
) -> tuple[Reading, list[Clause]]:
    """The checked reading, and the faults of the reader's that it could mend."""
    checker = _Checker(reading, vocabulary, conversation)
    checked = checker.run()
    # A premise that fails is left out and its variables doubted, which only a claim can feel.
    faults = [*(checker.premises.faults if reading.claims else ()), *checker.faults]
    return checked, [fault for fault in faults if fault not in checker.final]


class _Checker:
    def __init__(
        self, reading: Reading, vocabulary: Vocabulary, conversation: Conversation
    ) -> None:
        self.reading, self.vocabulary, self.conversation = reading, vocabulary, conversation
        self.english = reading.english
        self.answer = plain(conversation.answer)
        self.sentences = sentences(conversation.answer)
        self.sentence_spans = [part.span for part in self.sentences]
        heard = (
            h for span in self.sentence_spans for h in heard_in(self.answer, span, self.english)
        )
        self.numbers = [h for h in heard if h.quantity.span != NOWHERE]
        self.number_spans = [heard.quantity.span for heard in self.numbers]
        leading = (0 if part.item else index for index, part in enumerate(self.sentences))
        self.lead_ins = list(accumulate(leading, max))
        self.premises = Premises(reading, vocabulary, conversation)
        self.faults: list[Clause] = []
        self.final: list[Clause] = []  # faults of the answer's, which no second reading can mend
        self.claimed = self._grounding([])  # gathers the numbers that any claim uses
        self.borrowers: dict[Span, str] = {}  # claims with a number that their words do not give

    def run(self) -> Reading:
        reading = self.reading
        parts: list[Claim | Clause] = [*reading.claims, *reading.others]
        spans = place([(part.quote, part.span) for part in parts], self.conversation.answer)
        claims, others = [], []
        for part, span in zip(parts, spans, strict=True):
            if span is None:
                why = getattr(part, "why", "") or "it is not in the answer"
                self.faults.append(Clause("unclear", part.quote, why=why))
            elif isinstance(part, Claim):
                claims += self._claim(replace(part, quote=self._words(span), span=span), span)
            else:
                others.append(replace(part, quote=self._words(span), span=span))
        others = [clause for clause in others if self._may_pass(clause, claims)]
        for span in left_over(self.conversation.answer, self.sentences, filter(None, spans)):
            self._fault(span, "these words were not read")
        self._find_unused_numbers(claims, others)
        self._find_swallowed_clauses(claims, [*others, *self.faults])
        if reading.asks and not self.faults and not self._answers(claims, others):
            whole = (0, len(self.answer))
            why = "it neither answers the question in the policy's terms nor asks anything back"
            others.append(Clause("unclear", self._words(whole), whole, why))
        return replace(
            reading,
            premises=tuple(self.premises.kept),
            claims=tuple(claims),
            others=(*others, *self.faults),
            doubts=frozenset(self.premises.doubts),
            warnings=(*reading.warnings, *self.premises.warnings),
        )

    def _claim(self, claim: Claim, span: Span) -> list[Claim]:
        quote, context = self.answer[span[0] : span[1]], self._context(span)
        own = self._numbers_in(span)
        near = self._numbers_in(*context)
        meant = described_in(self.vocabulary, claim.then, claim.when)
        heard = [*own, *implied_in(quote), *borrowed(near), *self._borrowable, *meant]
        claimed, supposed = self._grounding(heard), self._grounding(heard)
        try:
            # What is said to be enough is the customer's own fact, as exact as they gave it.
            ground = claimed.loosely if claim.kind == "meets" else claimed.exactly
            then = self._typed(ground(self._typed(claim.then)))
            when = self._typed(supposed.loosely(self._typed(claim.when or TRUE)))
        except (Ungrounded, FormulaError) as error:
            self._fault(span, because(error), mendable=not isinstance(error, Unsettled))
            return []
        checked = replace(claim, then=then, when=None if when == TRUE else when)
        if not variables_in(then):
            self._fault(span, "its formula has no variable")
        elif (
            claimed.trusted
            and not self.english
            and spelt_past(quote, self.reading.language, claim.then, claim.when)
        ):
            self._fault(span, claimed.trusted[0])
        elif not self._may_suppose(checked, quote, context):
            self._fault(span, "it was read as a condition, but is worded as a fact")
        else:
            self.claimed.used |= claimed.used | supposed.used
            if any(
                not span[0] <= used.span[0] < used.span[1] for used in claimed.used if used.value
            ):
                self.borrowers[span] = next(iter(claimed.trusted), "")
            return [checked]
        return []

    def _may_suppose(self, claim: Claim, quote: str, context: list[Span]) -> bool:
        """A condition that the customer has not met must be worded as one."""
        if claim.when is None or claim.kind == "meets" or not self.english:
            return True
        cases = (None, claim.about)
        known = [c for p in self.premises.kept if p.about in cases for c in conjuncts(p.formula)]
        unmet = [part for part in conjuncts(claim.when) if part not in known]
        facts = (c.quote for c in self.reading.claims if c.when is None)
        # A requirement's `when` holds its goal. "Since you are within..." also states a fact.
        if claim.kind == "limit" and (
            not wording.gives_a_reason(quote) or any(q in quote or quote in q for q in facts)
        ):
            unmet = [part for part in unmet if not self._outcomes.issuperset(variables_in(part))]
        texts = [" ".join(self.answer[start:end] for start, end in context)]
        if wording.is_only_a_reply(texts[0]):
            texts.clear()
        elif not wording.gives_a_reason(self.answer[context[-1][0] : (claim.span or (0, 0))[1]]):
            texts.append(quote)
        if wording.opens_with_reply(quote) and not wording.gives_a_reason(quote):
            texts.append(plain(self.conversation.question))
        when = all_of(unmet)
        return not unmet or any(can_suppose(t, when, claim.then, self.vocabulary) for t in texts)

    def _may_pass(self, clause: Clause, claims: list[Claim]) -> bool:
        """Whether a clause is as harmless as the reader took it to be."""
        if clause.kind not in _PASSING or (span := clause.span) is None:
            return True
        history, quote = self.conversation.history, self.answer[span[0] : span[1]]
        bare = wording.is_only_a_reply(self.answer) and "?" in self.conversation.question
        decided = any(self._outcomes.intersection(variables_in(c.then)) for c in claims)
        polar = self.english and not clause.cites and (bare or wording.says_yes_or_no(quote))
        if polar and (self.reading.asks or not (decided or clause.kind == "aside")):
            self._fault(span, "a yes or a no asserts something")
            return False
        if clause.kind == "done" and not asides.was_done(clause, history):
            mendable = not clause.cites and any(message.answers for message in history)
            self._fault(span, "no tool result shows that this was done", "unsupported", mendable)
            return False
        amounts = [
            heard.quantity
            for heard in self._numbers_in(span)
            if not self.english or asides.is_an_amount(heard.quantity, self.answer)
        ]
        if clause.kind == "question":  # "Was it within the last 24 hours?" asks for a fact
            given = [name for name, known in self.vocabulary.items() if known.role == "given"]
            amounts = [
                amount
                for amount in amounts
                if not self._words(self._context(amount.span)[-1]).endswith(("?", "？"))
                or (self.english and not self._could_be(amount, given))
            ]
        if amounts:
            said = [message.text for message in history if message.role == "user"]
            standing = asides.Standing([*said, *asides.cited(clause, history)], self.claimed.used)
            standing.add(clause.working)
            fine = {amount.span for amount in amounts if standing.has(amount)}
            for amount in (amount for amount in amounts if amount.span not in fine):
                why = (
                    "is not in the customer's words, nor in a tool result or passage that it cites"
                )
                self._fault(span, f'"{self._words(amount.span)}" {why}', "unsupported")
                return False
        return True

    def _answers(self, claims: list[Claim], others: list[Clause]) -> bool:
        return any(
            claim.when
            or any(self.vocabulary[n].role != "given" for n in variables_in(claim.then))
            or claim.kind != "statement"
            for claim in claims
        ) or any(c.cites or c.kind in ("question", "unsupported", "unclear") for c in others)

    def _find_unused_numbers(self, claims: list[Claim], others: list[Clause]) -> None:
        accounted = (
            c for c in (*others, *self.faults) if c.kind != "outside" or not self.reading.asks
        )
        excused = {h.quantity for h in self._numbers_in(*(c.span for c in accounted if c.span))}
        for claim in claims:
            assert claim.span is not None
            only = len(own := self._numbers_in(claim.span)) == 1
            for number in self.claimed.passed_over(own):
                if number in excused or self._is_described(number, claim, only):
                    continue
                if claim.span in self.borrowers or not self._is_reference(number, only):
                    excused.add(number)
                    why = f'"{self._words(number.span)}" was not checked'
                    self._fault(claim.span, self.borrowers.get(claim.span) or why)

    def _find_swallowed_clauses(self, claims: list[Claim], others: list[Clause]) -> None:
        """A quote of two statements with a formula for one would hide the other.

        Most such quotes say one thing twice, so only one that names another outcome is refused.
        """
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
                said = stems(self._words(span)) - stems(described(self.vocabulary, *parts))
                rest = sorted(self._outcomes.difference(variables_in(*parts)))
                for name in rest:
                    if said & stems(described(self.vocabulary, Var(name))):
                        self._fault(span, f"it says several things, and may also speak of `{name}`")
                        break

    def _is_reference(self, number: Quantity, only: bool) -> bool:
        """It only names something: "order 1234", or "your $60 taxi" after the user said so."""
        before = self.answer[max(0, number.span[0] - 30) : number.span[0]]
        said = (number.value, number.unit)
        if number.unit is None and wording.LABELLED.search(before):
            return True
        if any((h.quantity.value, h.quantity.unit) == said for h in self.premises.stated):
            return True
        if not self._customers.has(number):
            return False
        # Even what the customer said is a claim, if it could be the value of an outcome.
        taken = (self.vocabulary[name] for name in self._outcomes)
        code = re.fullmatch(r"\d{4,}", self._words(number.span)) or re.search(r"\w[-#]$", before)
        named = wording.POINTED_AT.search(before) or (number.unit is None and (code or not only))
        return bool(named) or not any(
            variable.type.kind in ("int", "real") and number.within(unit_of(variable))
            for variable in taken
        )

    def _is_described(self, number: Quantity, claim: Claim, only: bool) -> bool:
        """It is no amount ("one of them", "twice"), or is part of what a variable means."""
        words = self._words(number.span)
        indefinite = re.fullmatch(r"(?i)one|twice|an? .*", words)
        if indefinite and not self._could_be(number, self.vocabulary if only else self._outcomes):
            return True
        text = described(self.vocabulary, claim.then, claim.when)
        if re.match(r"(?i)an? ", words):
            return any(
                f"{each} {words.split()[-1]}" in text.lower() for each in ("a", "per", "each")
            )
        return any(
            (said.value, said.upto) == (number.value, number.upto)
            and (said.unit == number.unit or None in (said.unit, number.unit))
            for said in quantities(text)
        )

    def _could_be(self, number: Quantity, names: Iterable[str]) -> bool:
        """It has the unit of one of these variables."""
        known = filter(None, (unit_of(self.vocabulary[name]) for name in names))
        return number.unit is not None and any(number.within(unit) for unit in known)

    def _context(self, span: Span) -> list[Span]:
        """The sentences that a span touches, after their lead-in if they are in a list."""
        touched = touching(span, self.sentence_spans)
        indexes = dict.fromkeys([*(self.lead_ins[index] for index in touched[:1]), *touched])
        return [self.sentence_spans[index] for index in indexes] or [span]

    def _numbers_in(self, *spans: Span) -> list[Heard]:
        return [self.numbers[i] for span in spans for i in touching(span, self.number_spans)]

    @cached_property
    def _borrowable(self) -> list[Heard]:
        """The numbers of the whole answer, the premises and the question."""
        question = plain(self.conversation.question)
        asked = elsewhere(heard_in(question, None, self.english)) + implied_in(question)
        return borrowed([*self.numbers, *self.premises.stated, *asked])

    @cached_property
    def _customers(self) -> asides.Standing:
        said = (m.text for m in self.conversation.history if m.role in ("user", "tool"))
        return asides.Standing(said, [])

    @cached_property
    def _outcomes(self) -> set[str]:
        return {name for name, variable in self.vocabulary.items() if variable.role == "outcome"}

    def _grounding(self, heard: list[Heard]) -> Grounding:
        return Grounding(self.vocabulary, heard, self.premises.years, self.english)

    def _typed(self, formula: Formula) -> Formula:
        return check(formula, self.vocabulary.types)

    def _words(self, span: Span) -> str:
        return self.conversation.answer[span[0] : span[1]]

    def _fault(
        self, span: Span, why: str, kind: ClauseKind = "unclear", mendable: bool = True
    ) -> None:
        self.faults.append(Clause(kind, self._words(span), span, why))
        self.final += [] if mendable else self.faults[-1:]
