"""The results as CSV, in which no cell is a formula."""

from __future__ import annotations

import codecs
import csv
import re
from typing import IO

from guardrail.batch.summary import Line, broken_rules, unchecked
from guardrail.errors import printable
from guardrail.transcripts.turns import Turn

_HEADER = """id turn place verdict expected question answer words explanation rules policy_quote
    correction counterexample unchecked error"""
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

    def add(self, turn: Turn, line: Line) -> None:
        row = {name: line.get(name) for name in ("id", "turn", "verdict", "expected", "error")}
        row |= {"place": turn.place, "question": turn.question, "answer": turn.answer}
        row["unchecked"] = "\n".join(finding["quote"] for finding in unchecked(line))
        for finding in line.get("findings", ()):
            if finding["verdict"] == line["verdict"]:
                rules = broken_rules(line) or finding["rules"]
                case = (finding["counterexample"] or {}).items()
                row |= {
                    "words": finding["quote"],
                    "explanation": finding["explanation"],
                    "rules": ", ".join(rule["id"] for rule in rules),
                    "policy_quote": "\n".join(r["source"]["quote"] for r in rules if r["source"]),
                    "correction": finding["correction"],
                    "counterexample": ", ".join(
                        f"{name} = {_spelt(value)}" for name, value in case
                    ),
                }
                break
        self._writer.writerow({name: _inert(value) for name, value in row.items()})


def _spelt(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _inert(value: object) -> str:
    text = printable("" if value is None else str(value))
    return _FORMULA.sub("'", text[:_LONGEST_CELL])[:_LONGEST_CELL]
