"""Holds to account what passes without a proof: no amount or deadline may be new in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from fractions import Fraction

from guardrail.conversation import Message
from guardrail.english import units
from guardrail.english.dates import UNKNOWN_YEAR
from guardrail.english.quantities import TIME_OF_DAY, Quantity, quantities
from guardrail.logic.evaluator import evaluate
from guardrail.logic.tree import Formula, Number, Op, conjuncts, walk
from guardrail.readings import Clause
from guardrail.translation.heard import ends, numerals

_MOST_COUNTED = 12  # a factor this small counts things, such as passengers, and need not be quoted


class Standing:
    """The numbers that an aside may repeat."""

    def __init__(self, texts: Iterable[str], proved: Iterable[Quantity]) -> None:
        text = "\n".join(texts)
        read = quantities(text)
        self._said = [end for found in (*read, *proved) for end in ends(found)]
        # JSON and other languages give a number without a unit that code can read.
        named = {found.span[0] + n for found in read if found.unit for n in (0, 1)}
        self._bare = {found.value for found in numerals(text) if found.span[0] not in named}
        self._bare |= {found.value for found in self._said if found.unit is None}

    def add(self, working: Formula | None) -> None:
        """Work out `45 == 20 + 25` again, and let 45 stand if the other numbers do."""
        for equation in conjuncts(working) if working else ():
            match equation:
                case Op("==", (Number(value), term) | (term, Number(value))):
                    worked = evaluate(term, {})
                    step = Fraction(
                        1, 20 if value.denominator in (2, 5, 10) else 200
                    )  # of rounding
                    near = isinstance(worked, Fraction) and abs(worked - value) <= step
                    if near and self._stands(term):
                        self._bare |= {n.value for n in walk(equation) if isinstance(n, Number)}

    def has(self, number: Quantity) -> bool:
        return all(map(self._has, ends(number)))

    def _stands(self, term: Formula) -> bool:
        values = self._bare | {said.value for said in self._said} | {100}
        counts = {
            id(arg)
            for node in walk(term)
            if isinstance(node, Op) and node.op in ("*", "/")
            for arg in node.args
            if isinstance(arg, Number) and arg.value in range(_MOST_COUNTED + 1)
        }
        numbers = (node for node in walk(term) if isinstance(node, Number))
        return all(id(n) in counts or {n.value, n.value * 100} & values for n in numbers)

    def _has(self, number: Quantity) -> bool:
        if isinstance(day := number.value, date):
            return any(
                (said.month, said.day) == (day.month, day.day)
                and (said.year == day.year or UNKNOWN_YEAR in (said.year, day.year))
                for said in (found.value for found in self._said)
                if isinstance(said, date)
            )
        if number.unit == TIME_OF_DAY:
            moments = (said.value for said in self._said if isinstance(said.value, datetime))
            hour, minute = divmod(day * 60, 60)
            if {hour + minute / 100, hour % 12 + minute / 100} & self._bare or any(
                moment.hour + Fraction(moment.minute, 60) == day for moment in moments
            ):
                return True
        same = units.Range(day, day)
        return day in self._bare or any(
            said.within(number.unit) == same for said in self._said if said.unit
        )


def is_an_amount(number: Quantity, text: str) -> bool:
    """A sum, a share, a period or a date, as opposed to a count, a code or "a few days"."""
    if isinstance(number.value, date):
        return True
    spelt = not re.search(r"\d", text[slice(*number.span)])
    vague = spelt and (
        number.ambiguous or bool(re.match(r"(?i)(?:an?|one) ", text[slice(*number.span)]))
    )
    return number.unit is not None and not vague


def cited(clause: Clause, history: Sequence[Message]) -> list[str]:
    texts = []
    for source in clause.cites:
        if isinstance(source, str):
            texts.append(source)
        elif call := history[source].answers:
            texts += [history[source].text] + [str(call.arguments)] * (not history[source].failed)
    return texts


def was_done(clause: Clause, history: Sequence[Message]) -> bool:
    results = [history[source] for source in clause.cites if isinstance(source, int)]
    return bool(results) and not any(result.failed for result in results)
