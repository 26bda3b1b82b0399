"""The checks on a reading's premises: each was said by the user or a tool, numbers and all."""

from __future__ import annotations

import re
from datetime import date
from functools import cached_property

from guardrail.conversation import Conversation, Message
from guardrail.english import wording
from guardrail.english.clauses import plain, sentences
from guardrail.english.quantities import TIME_OF_DAY, Quantity
from guardrail.english.units import dimension
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import Formula, Op, conjuncts, pinned_by, variables_in, walk
from guardrail.logic.types import check
from guardrail.policy.model import Vocabulary
from guardrail.readings import Clause, Origin, Premise, Reading, Span
from guardrail.translation.heard import (
    Heard,
    described_in,
    elsewhere,
    ends,
    heard_in,
    implied_in,
    spelt_past,
)
from guardrail.translation.numbers import Grounding, Ungrounded, Unsettled, unit_of
from guardrail.translation.quotes import occurrences

_SMALLEST_CODE = 1000  # a bare number this large is a name, as in "the card ending in 7334"


class Premises:
    def __init__(
        self, reading: Reading, vocabulary: Vocabulary, conversation: Conversation
    ) -> None:
        self._vocabulary, self._history = vocabulary, conversation.history
        self._english, self._language = reading.english, reading.language
        self.kept: list[Premise] = []
        self.doubts = set(reading.doubts & vocabulary.keys())
        self.faults: list[Clause] = []
        self.warnings: list[str] = []
        self.stated: list[Heard] = []  # the numbers that they use
        placed = [(self._find(premise), premise) for premise in reading.premises]
        for found, premise in sorted(placed, key=lambda pair: pair[0][0] if pair[0] else -1):
            try:
                if found is None:
                    raise Ungrounded("neither the user nor a tool said it")
                self._add(premise, *found)
            except (Ungrounded, FormulaError) as error:
                self._forget(premise)
                self.warnings.append(f'"{premise.quote}" was not used: {because(error)}.')
                if not isinstance(error, Unsettled):
                    self.faults.append(Clause("unclear", premise.quote or "", why=because(error)))

    @cached_property
    def years(self) -> set[int]:
        """The year of a date that has none: the only one that the user or a tool names."""
        texts = (m.text for m in self._history if m.role in ("user", "tool"))
        named = {int(y) for text in texts for y in re.findall(r"(?<![\w$£€])20\d\d(?!\d)", text)}
        return named if len(named) == 1 else set()

    def _find(self, premise: Premise) -> tuple[int, Span] | None:
        """Where the premise says that its quote is, or else the last place that has it."""
        history = self._history
        for index in [premise.message, *reversed(range(len(history)))]:
            if index is None or not 0 <= index < len(history):
                continue
            if history[index].role in ("user", "tool"):
                for span in occurrences(premise.quote or "", history[index].text):
                    return index, span
        return None

    def _add(self, premise: Premise, index: int, span: Span) -> None:
        message, types = self._history[index], self._vocabulary.types
        quote = message.text[span[0] : span[1]]
        own = heard_in(message.text, span, self._english)
        heard = own + implied_in(quote)
        if index and (not self._english or wording.opens_with_reply(plain(quote))):
            heard += elsewhere(self._asked_in(self._history[index - 1]))
        if not own and not pinned_by([premise.formula]):  # "an infant" is what `age` says it is
            heard += described_in(self._vocabulary, premise.formula)
        grounding = Grounding(self._vocabulary, heard, self.years, self._english)
        try:
            formula = grounding.loosely(check(premise.formula, types))
        except Unsettled:
            raise
        except Ungrounded as error:
            # A derivation may take its other terms from other messages, or from the variable.
            if not heard or not has_arithmetic(premise.formula):
                raise
            grounding.heard = (
                heard + described_in(self._vocabulary, premise.formula) + self._all_said
            )
            formula = grounding.loosely(check(premise.formula, types))
            if len(grounding.passed_over(heard)) == len(heard):
                raise error from None
        if grounding.trusted and (
            any(self._rivals(number, formula) for number in grounding.passed_over(own))
            or (not self._english and spelt_past(quote, self._language, premise.formula))
        ):
            raise Ungrounded(grounding.trusted[0])
        self.stated += elsewhere(
            h for h in grounding.heard if grounding.used.issuperset(ends(h.quantity))
        )
        formula = check(formula, types)
        if parts := [part for part in conjuncts(formula) if variables_in(part)]:
            formula = formula if len(parts) > 1 else parts[0]
            origin: Origin = "tool" if message.role == "tool" else "user"
            self.kept.append(Premise(formula, origin, quote, index, premise.about))

    def _rivals(self, number: Quantity, formula: Formula) -> bool:
        """Whether a number that the formula passes over could have been its value."""
        if isinstance(number.value, date) or number.unit == TIME_OF_DAY:
            return False
        named = (unit_of(self._vocabulary[name]) for name in variables_in(formula))
        measured = any(unit and dimension(unit) for unit in named)
        return measured or (number.unit is None and number.value < _SMALLEST_CODE)

    @cached_property
    def _all_said(self) -> list[Heard]:
        said = (m for m in self._history if m.role in ("user", "tool") and not m.failed)
        return [h for m in said for h in elsewhere(heard_in(m.text, None, self._english))]

    def _asked_in(self, message: Message) -> list[Heard]:
        """The numbers that a "yes" from the user can agree to."""
        parts = sentences(message.text) if message.role == "assistant" else []
        asked = (part.text for part in parts if part.text.endswith(("?", "？")))
        return [heard for text in asked for heard in heard_in(text, None, self._english)]

    def _forget(self, premise: Premise) -> None:
        """An unusable statement may be a correction: no earlier one holds, nor `assume`."""
        names = self._vocabulary.keys() & variables_in(premise.formula)
        self.doubts |= names
        self.kept = [
            kept
            for kept in self.kept
            if names.isdisjoint(variables_in(kept.formula))
            or (None not in (kept.about, premise.about) and kept.about != premise.about)
        ]


def has_arithmetic(formula: Formula) -> bool:
    return any(isinstance(node, Op) and node.op in ("+", "-", "*", "/") for node in walk(formula))


def because(error: Ungrounded | FormulaError) -> str:
    if isinstance(error, FormulaError):
        return f"its formula {error.diagnostics[0].message}"
    return str(error)
