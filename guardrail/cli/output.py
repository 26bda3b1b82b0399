"""Results on a terminal. Whatever users wrote stays text: no markup, no control characters."""

from __future__ import annotations

import json
import shutil
import textwrap
from collections.abc import Iterable

import typer
from pydantic import BaseModel

from guardrail.errors import printable
from guardrail.policy.model import Vocabulary
from guardrail.results import CitedRule, Result
from guardrail.views.findings import Card, Row, cards, rule_rows
from guardrail.views.findings import quoted as quoted
from guardrail.views.outcomes import outcome_of

COLOURS = {"bad": "red", "doubt": "yellow", "neutral": "yellow", "good": "green"}
_LABEL_WIDTH = 16
_WIDEST = 110


def say(
    text: str = "", colour: str | None = None, *, bold: bool = False, err: bool = False
) -> None:
    typer.secho(printable(text), fg=colour, bold=bold or None, err=err)


def print_json(data: object) -> None:
    typer.echo(
        json.dumps(data.model_dump(mode="json") if isinstance(data, BaseModel) else data, indent=2)
    )


def field(label: str, *lines: str, colour: str | None = None) -> None:
    """Lines beside a label, wrapped to the terminal."""
    width = max(
        30, min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST) - _LABEL_WIDTH - 2
    )
    for line in lines:
        for part in textwrap.wrap(printable(line), width, break_on_hyphens=False):
            margin = typer.style(f"  {printable(label):<{_LABEL_WIDTH - 1}} ", dim=True)
            typer.echo(margin + typer.style(part, fg=colour))
            label = ""


def print_result(result: Result, vocabulary: Vocabulary) -> None:
    colour = COLOURS[outcome_of(result).tone]
    say(f"{result.verdict}  (policy {result.policy.name})", colour, bold=True)
    for each in cards(result, vocabulary):
        say()
        print_card(each)
    if result.warnings:
        say()
        field("Warning", *result.warnings, colour="yellow")


def print_card(card: Card) -> None:
    field("The answer", ", ".join(f'"{quote}"' for quote in card.quotes))
    field("About", card.about or "")
    _print_rows(filter(None, [card.claim]))
    if card.verdict:
        field("Verdict", f"{card.verdict}. {card.explanation}", colour=COLOURS[card.outcome.tone])
    else:
        field(card.outcome.title, card.explanation)
    _print_rows(card.rows)


def print_rule(rule: CitedRule) -> None:
    _print_rows(rule_rows([rule]))


def _print_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        field(row.label, *(f"{row.rule}: {line}" if row.rule else line for line in row.lines))
        field("Source", *row.sources)
