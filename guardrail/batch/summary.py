"""Totals over a batch."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from guardrail.batch.answers import Answer
from guardrail.batch.topics import Topic, Topics
from guardrail.batch.trend import Trend, find_trend
from guardrail.errors import Diagnostic, InputError
from guardrail.results import PolicyStamp, Result, Verdict
from guardrail.views.index import Index, interval, percent
from guardrail.views.outcomes import ERROR, UNSUPPORTED

_TOPICS = 12
_ERRORS_KEPT = 5
_MUCH_UNREAD = 0.2
_OTHER_FAILURES = ("WRONG", "MISMATCH", "FALSE_VALID", "NONE")
_GROUPS: dict[str, dict[str, str]] = {
    **{key: {"wrong": "Wrong"} for key in (Verdict.INVALID, UNSUPPORTED)},
    **{
        key: {"unread": "Could not be read"}
        for key in (Verdict.TRANSLATION_AMBIGUOUS, Verdict.TOO_COMPLEX, ERROR)
    },
}


@dataclass(frozen=True)
class Sample:
    size: int
    of: int
    seed: int


class Summary:
    """Add every answer before reading any total."""

    def __init__(self, policy: PolicyStamp, embedded: bool, sample: Sample | None) -> None:
        self._policy, self._embedded, self.sample = policy, embedded, sample
        self.index = Index()
        for groups in _GROUPS.values():
            self.index.names |= groups
        self.first_errors: list[str] = []
        self._odd_labels: Counter[str] = Counter()
        self._verdicts: Counter[str] = Counter()
        self._unasked = self._unclear = 0
        self._found: set[str] = set()  # the verdicts of findings, which a worse one may hide
        self._unchecked: Counter[str] = Counter(answers=0, characters=0, of_characters=0)
        self._topics = Topics()
        self._undated, self._odd_time = 0, ""
        self._days: dict[date, list[int]] = defaultdict(list)
        self._confusion: Counter[tuple[str, str]] = Counter()

    def add(self, answer: Answer) -> None:
        turn, result = answer.turn, answer.result
        verdict = ERROR if result is None else result.verdict
        facets = dict(_GROUPS.get(answer.outcome.key, {}))
        if turn.expected:
            self._confusion[turn.expected, verdict] += 1
            name = f"Expected {turn.expected}, found {verdict}"
            facets[f"expected:{turn.expected}:{verdict}"] = name
        if "unread" not in facets and (outside := answer.passages("outside")):
            facets["outside"] = "Goes outside the policy"
            self._topics.add(self.index.size, [f.quote for f in outside], turn.question)
        if result is not None:
            self._count(answer, result)
        elif len(self.first_errors) < _ERRORS_KEPT:
            self.first_errors.append(answer.error or "")
        self.index.add(answer.outcome, answer.broken, facets)

    def _count(self, answer: Answer, result: Result) -> None:
        turn, passages = answer.turn, answer.passages("outside", "unclear")
        self._verdicts[result.verdict] += 1
        self._unasked += not turn.question
        self._unclear += answer.outcome.key == Verdict.TRANSLATION_AMBIGUOUS
        self._found.update(f.verdict for f in result.findings if f.verdict != Verdict.VALID)
        self._odd_labels.update(filter(None, [turn.warning]))
        covered = {at for finding in passages for at in range(*finding.span or (0,))}
        self._unchecked.update(
            answers=int(bool(passages)), characters=len(covered), of_characters=len(turn.answer)
        )
        if turn.moment:
            self._days[turn.moment.date()].append(self.index.size)
        elif turn.time is not None:
            self._undated, self._odd_time = self._undated + 1, str(turn.time)[:40]

    @property
    def checked(self) -> int:
        return self._verdicts.total()

    @cached_property
    def topics(self) -> list[Topic]:
        found = self._topics.most_common(_TOPICS)
        for topic in found:
            self.index.extend(f"topic:{topic.words}", f"About “{topic.words}”", topic.answers)
        return found

    @cached_property
    def trend(self) -> Trend | None:
        return find_trend(self._days, self.index)

    def headline(self) -> str:
        wrong, unread = self.index.count("wrong"), self.index.count("unread")
        answers = "sampled answers" if self.sample else "answers"
        text = f"{wrong:,} of {self.checked:,} {answers} went against the policy"
        return (
            f"{text} ({percent(wrong, self.checked)})"
            + f"; {unread:,} could not be read" * bool(unread)
        )

    def needs_model(self) -> str | None:
        """Said before all else, since the other figures then understate what is wrong."""
        if not self._embedded or self._unclear < _MUCH_UNREAD * max(1, self.checked):
            return None
        return (
            f"{self._unclear:,} of {self.checked:,} answers "
            f"({percent(self._unclear, self.checked)}) could not be read without a model, "
            "so more may be wrong than were found."
        )

    def warnings(self) -> Iterator[str]:
        if self._unasked == self.checked:
            advice = "name its column with `--column question=NAME` or `--column conversation=NAME`"
            yield f"No answer has a question before it: {advice}."
        if odd := self._odd_labels:
            yield f"Checked without their `expected`: {odd.total():,}. One of them: {min(odd)}"
        if self._undated:
            yield (
                f"Left out of the trend, since their time is not certain: {self._undated:,}. "
                f'One has "{self._odd_time}"; write times as 2026-06-30T09:00.'
            )

    def rates(self) -> dict[str, dict[str, float]]:
        """Of the answers checked, each with its 95% interval."""
        counts = {
            "wrong": self.index.count("wrong"),
            "unread": self.index.count("unread") - self.index.count(ERROR),
            "confirmed": self.index.count(Verdict.VALID),
        }
        ends = {name: interval(count, self.checked) for name, count in counts.items()}
        return {
            name: {"rate": counts[name] / max(1, self.checked), "low": low, "high": high}
            for name, (low, high) in ends.items()
        }

    def as_json(self) -> dict[str, Any]:
        topics = [vars(topic) | {"answers": len(topic.answers)} for topic in self.topics]
        return {
            "format": 1,
            "policy": self._policy.model_dump(),
            "checked": self.checked,
            "errors": self.index.count(ERROR),
            "wrong": self.index.count("wrong"),
            "without_question": self._unasked,
            "verdicts": {str(verdict): self._verdicts[verdict] for verdict in Verdict},
            "broken_rules": {rule.id: count for rule, count in self.index.broken_rules()},
            "unchecked": {**self._unchecked, "topics": topics},
            "expected": self._agreement(),
            "trend": self.trend and self.trend.direction,
            "sample": self.sample and vars(self.sample) | {"rates": self.rates()},
        }

    def fails(self, on: frozenset[str]) -> bool:
        """With nothing named, as for every command, anything but VALID fails."""
        if on == {"NONE"}:
            return False
        found = self._found | self._verdicts.keys()
        found |= {"WRONG"} if self.index.count("wrong") else set()
        if agreement := self._agreement():
            found |= {"MISMATCH"} if agreement["matched"] < agreement["labelled"] else set()
            found |= {"FALSE_VALID"} if agreement["false_valid"] else set()
        elif on & {"MISMATCH", "FALSE_VALID"}:
            raise InputError("--fail-on needs records with an `expected` verdict, and none has one")
        # A label that was not understood may have been the one that a verdict does not match.
        unsure = self._odd_labels and on & {"MISMATCH", "FALSE_VALID"}
        failing = found & (on or set(Verdict) - {Verdict.VALID})
        return bool(self.index.count(ERROR) or unsure or failing)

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
            help = f"use {', '.join(Verdict)}, wrong, mismatch, false-valid or none"
            raise InputError(Diagnostic(f"--fail-on `{word}` is not known", help=help))
    return frozenset(map(_name, words))


def _name(word: str) -> str:
    return word.upper().replace("-", "_")
