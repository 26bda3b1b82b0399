"""A batch on a terminal: what it will cost, how far it is, and what it found."""

from __future__ import annotations

import time
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from rich import progress
from rich.console import Console

from guardrail.batch.running import Plan
from guardrail.batch.summary import Summary
from guardrail.cli.output import COLOURS, field, say
from guardrail.views.index import percent
from guardrail.views.outcomes import ERROR, OUTCOMES

_MOST_SHOWN = 5
_SECONDS_BETWEEN_LINES = 30


class Progress:
    """A bar on a terminal. In a log, a line now and then."""

    def __init__(self, model: str | None) -> None:
        self._model, console = model, Console(stderr=True)
        columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
        self._bar = progress.Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        )
        self._task = self._bar.add_task("Reading", total=None)
        self._plan, self._done = Plan(0, 0), 0
        self._began = self._said = time.monotonic()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def begin(self, plan: Plan) -> None:
        if self._model:
            earlier = f" ({plan.done:,} were checked earlier)" * bool(plan.done)
            requests = f"{plan.requests:,} request" + "s" * (plan.requests != 1)
            say(
                f"Sending {requests}, about {plan.tokens:,} input tokens, to "
                f"{self._model}{earlier}. Repairs and further readings add to that.",
                err=True,
            )
        self._plan, self._began = plan, time.monotonic()
        total = plan.done + plan.answers
        self._bar.reset(self._task, total=total, completed=plan.done, description="Checking")

    def advance(self) -> None:
        self._bar.advance(self._task)
        self._done += 1
        if self._bar.disable and (now := time.monotonic()) - self._said > _SECONDS_BETWEEN_LINES:
            self._said, total = now, self._plan.answers
            left = timedelta(seconds=round((now - self._began) * (total / self._done - 1)))
            say(f"Checked {self._done:,} of {total:,}; about {left} left", err=True)


def print_summary(summary: Summary, written: list[Path]) -> None:
    totals = summary.as_json()
    policy, unchecked = totals["policy"], totals["unchecked"]
    say(summary.headline(), bold=True)
    say()
    for outcome in OUTCOMES.values():
        if count := summary.index.count(outcome.key):
            share = "" if outcome.key == ERROR else percent(count, summary.checked)
            line = f"  {outcome.key:<22}{count:>9,}  {share:>6}  {outcome.title}"
            say(line, None if outcome.tone == "neutral" else COLOURS[outcome.tone])
    say()
    field("Policy", policy["name"] + ("" if policy["approved"] else ", a draft: not approved"))
    if sample := summary.sample:
        rates = (
            f"{name.capitalize()}: {percent(rate['low'])} to {percent(rate['high'])}"
            for name, rate in summary.rates().items()
        )
        drawn = f"{sample.size:,} of {sample.of:,} answers, seed {sample.seed}."
        field("Sample", f"{drawn} Of them all, with 95% confidence:", *rates)
    broken = list(totals["broken_rules"].items())[:_MOST_SHOWN]
    field("Broken rules", ", ".join(f"{id} ({count:,})" for id, count in broken))
    if trend := summary.trend:
        field("Trend", f"{trend.title}: {trend.evidence}")
    field(
        "Unchecked", f"{percent(unchecked['characters'], unchecked['of_characters'])} of the text"
    )
    field("Other topics", ", ".join(topic.words for topic in summary.topics[:_MOST_SHOWN]))
    more = totals["errors"] - len(summary.first_errors)
    field("Errors", *summary.first_errors, f"and {more:,} more" if more else "", colour="red")
    field("Warning", *summary.warnings(), colour="yellow")
    field("Written", *map(str, written))
    if totals["expected"]:
        _print_agreement(totals["expected"])


def _print_agreement(expected: dict[str, Any]) -> None:

    table = expected["confusion"]
    found = sorted({verdict for row in table.values() for verdict in row})
    say()
    say("  " + "Expected \\ found".ljust(22) + "".join(f"  {verdict:>7}" for verdict in found))
    for verdict, row in table.items():
        cells = (f"  {row.get(other, 0):>{max(7, len(other))},}" for other in found)
        say(f"  {verdict:<22}{''.join(cells)}")
    say()
    for label, part, whole in (
        ("As expected", expected["matched"], expected["labelled"]),
        ("False VALID", expected["false_valid"], expected["not_valid"]),
    ):
        field(label, f"{part:,} of {whole:,} ({percent(part, whole)})")
