"""The results as CSV, in which no cell is a formula."""

from __future__ import annotations

import codecs
import csv
import re
from typing import IO

from guardrail.batch.answers import Answer
from guardrail.errors import printable
from guardrail.views.outcomes import outcome_of

_HEADER = """id turn place verdict expected question answer words explanation rules policy_quote
    correction counterexample unchecked error outcome about time"""
_LONGEST_CELL = 32_000  # Excel's limit is 32,767
# Also after a semicolon, tab or line end, where Excel in some countries starts a new cell.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\n]))(?=[ \"\u00a0\ufeff]*[-=+@＝＋－＠])|^(?=\s)")


class Spreadsheet:
    """One row for each turn, with the evidence of its worst finding."""

    def __init__(self, file: IO[bytes]) -> None:
        file.write(codecs.BOM_UTF8)  # or Excel takes it for the local encoding
        text = codecs.getwriter("utf-8")(file)
        self._writer = csv.DictWriter(text, _HEADER.split())
        self._writer.writeheader()

    def add(self, answer: Answer) -> None:
        turn, result = answer.turn, answer.result
        row: dict[str, object] = {
            "id": turn.id,
            "turn": turn.number,
            "place": turn.place,
            "verdict": None if result is None else result.verdict,
            "expected": turn.expected,
            "question": turn.question,
            "answer": turn.answer,
            "unchecked": "\n".join(f.quote for f in answer.passages("outside", "unclear")),
            "error": answer.error,
            "outcome": answer.outcome.title,
            "time": turn.moment and turn.moment.isoformat(timespec="seconds"),
        }
        findings = [] if result is None else result.findings
        if finding := next((f for f in findings if outcome_of(f) == answer.outcome), None):
            rules, case = answer.broken or finding.rules, finding.counterexample or {}
            row |= {
                "words": finding.quote,
                "about": finding.about,
                "explanation": finding.explanation,
                "rules": ", ".join(rule.id for rule in rules),
                "policy_quote": "\n".join(rule.source.quote for rule in rules if rule.source),
                "correction": finding.correction,
                "counterexample": ", ".join(f"{name} = {_spelt(v)}" for name, v in case.items()),
            }
        self._writer.writerow({name: _inert(value) for name, value in row.items()})


def _spelt(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _inert(value: object) -> str:
    text = printable("" if value is None else str(value))
    return _FORMULA.sub("'", text[:_LONGEST_CELL])[:_LONGEST_CELL]
