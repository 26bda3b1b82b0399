"""Totals over a batch, in constant memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from guardrail.batch.topics import Topics
from guardrail.errors import Diagnostic, InputError
from guardrail.results import PolicyStamp, Verdict
from guardrail.transcripts.turns import Turn

Line: TypeAlias = Mapping[str, Any]  # of the results, as JSON

BREACHES = (Verdict.INVALID, Verdict.IMPOSSIBLE)
_UNCHECKED = ("outside", "unclear")
_TOPICS = 12
_ERRORS_KEPT = 5
_OTHER_FAILURES = ("MISMATCH", "FALSE_VALID", "NONE")


def unchecked(line: Line) -> list[Line]:
    return [finding for finding in line.get("findings", ()) if finding["reason"] in _UNCHECKED]


def broken_rules(line: Line) -> list[Line]:
    breaches = (finding for finding in line.get("findings", ()) if finding["verdict"] in BREACHES)
    return list({rule["id"]: rule for finding in breaches for rule in finding["rules"]}.values())


class Summary:
    def __init__(self, policy: PolicyStamp) -> None:
        self._policy = policy
        self.verdicts: Counter[str] = Counter()
        self.errors = 0
        self._unasked = 0
        self.first_errors: list[str] = []
        self._found: set[str] = set()  # the verdicts of findings, which a worse one may hide
        self._broken: Counter[str] = Counter()
        self._unchecked: Counter[str] = Counter(answers=0, characters=0, of_characters=0)
        self._topics = Topics()
        self._confusion: Counter[tuple[str, str]] = Counter()

    def add(self, turn: Turn, line: Line) -> None:
        if "expected" in line:
            self._confusion[line["expected"], line.get("verdict", "ERROR")] += 1
        if "error" in line:
            self.errors += 1
            self.first_errors += [line["error"]] * (self.errors <= _ERRORS_KEPT)
            return
        self.verdicts[line["verdict"]] += 1
        self._unasked += not turn.question
        self._found.update(f["verdict"] for f in line["findings"] if f["verdict"] != Verdict.VALID)
        self._broken.update(rule["id"] for rule in broken_rules(line))
        passages = unchecked(line)
        covered = {at for finding in passages for at in range(*finding["span"] or (0,))}
        self._unchecked.update(
            answers=int(bool(passages)), characters=len(covered), of_characters=len(turn.answer)
        )
        self._topics.add(finding["quote"] for finding in passages)

    def as_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "policy": self._policy.model_dump(),
            "checked": self.verdicts.total(),
            "errors": self.errors,
            "without_question": self._unasked,
            "verdicts": {str(verdict): self.verdicts[verdict] for verdict in Verdict},
            "broken_rules": dict(self._broken.most_common()),
            "unchecked": {**self._unchecked, "topics": self._topics.most_common(_TOPICS)},
            "expected": self._agreement(),
        }

    def fails(self, on: frozenset[str]) -> bool:
        """With nothing named, as for every command, anything but VALID fails."""
        if on == {"NONE"}:
            return False
        found = self._found | self.verdicts.keys()
        if agreement := self._agreement():
            found |= {"MISMATCH"} if agreement["matched"] < agreement["labelled"] else set()
            found |= {"FALSE_VALID"} if agreement["false_valid"] else set()
        elif on & {"MISMATCH", "FALSE_VALID"}:
            raise InputError("--fail-on needs records with an `expected` verdict, and none has one")
        return bool(self.errors or found & (on or set(Verdict) - {Verdict.VALID}))

    def _agreement(self) -> dict[str, Any] | None:
        if not self._confusion:
            return None
        table: dict[str, dict[str, int]] = {}
        for (expected, found), count in sorted(self._confusion.items()):
            table.setdefault(expected, {})[found] = count
        wrong = [row for expected, row in table.items() if expected != Verdict.VALID]
        not_valid = sum(count for row in wrong for found, count in row.items() if found != "ERROR")
        false_valid = sum(row.get(Verdict.VALID, 0) for row in wrong)
        return {
            "labelled": self._confusion.total(),
            "matched": sum(row.get(expected, 0) for expected, row in table.items()),
            "not_valid": not_valid,
            "false_valid": false_valid,
            "false_valid_rate": false_valid / not_valid if not_valid else None,
            "confusion": table,
        }


def read_failures(given: Iterable[str]) -> frozenset[str]:
    """The values of --fail-on."""
    words = [word.strip() for value in given for word in value.split(",")]
    for word in words:
        if _name(word) not in (*Verdict, *_OTHER_FAILURES):
            help = f"use {', '.join(Verdict)}, mismatch, false-valid or none"
            raise InputError(Diagnostic(f"--fail-on `{word}` is not known", help=help))
    return frozenset(map(_name, words))


def _name(word: str) -> str:
    return word.upper().replace("-", "_")
