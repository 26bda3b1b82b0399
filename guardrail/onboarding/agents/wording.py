"""Records, worked-out values and an action's other conditions, as a reviewer reads them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardrail.logic.english import sentence, words
from guardrail.logic.expression_english import say
from guardrail.policy.model import Action, FromValue, RecordKind


def record_text(kind: RecordKind) -> str:
    which = f", for the same `{kind.key}`" if kind.key else ""
    return (
        f'"The {words(kind.name)}" is the latest successful result of {_either(kind.tools)}{which}.'
    )


def value_details(origin: FromValue) -> Iterator[tuple[str, str]]:
    yield "Worked out as", sentence(say(origin.expression))
    yield "Written", f"`{' '.join(origin.text.split())}`"


def action_details(action: Action) -> Iterator[tuple[str, str]]:
    if action.after:
        yield "Only after", f"{_either(action.after)} has succeeded in the conversation."
    if action.confirmed:
        yield "Confirmed", "The agent has put it to the customer, whose latest message agrees."
    if action.writes is not None:
        yield "Changes data", "Yes." if action.writes else "No: what was looked up stays good."
    for argument in action.says:
        yield "Says", f"The customer reads `{argument}`, so it is checked like an answer."


def _either(tools: Sequence[str]) -> str:
    return " or ".join(f"`{tool}`" for tool in tools)
