"""The translator that asks a language model."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from guardrail.conversation import Conversation, Message
from guardrail.logic.printer import to_text
from guardrail.logic.tree import Label, Var
from guardrail.models.gateway import Gateway, Reply, Request
from guardrail.models.prompts import load_prompt
from guardrail.policy.model import Variable, Vocabulary
from guardrail.readings import Clause, Reading
from guardrail.translation.checks import examine
from guardrail.translation.model_reply import SCHEMA, Nonsense, read_reply
from guardrail.translation.numbers import unit_of

_EXAMPLES_SHOWN = 2
_FAULTS_SHOWN = 20


class ModelTranslator:
    def __init__(self, vocabulary: Vocabulary, gateway: Gateway, readings: int = 3) -> None:
        self._vocabulary, self._gateway, self._readings = vocabulary, gateway, readings
        # The same for every check of one policy, so that providers can cache it.
        variables = "\n".join(map(_describe, vocabulary.values()))
        self._system = f"{load_prompt('translate.md')}\n# Variables\n\n{variables}"

    @property
    def name(self) -> str:
        return f"model:{self._gateway.settings.model}"

    def estimate(self, conversation: Conversation) -> tuple[int, int]:
        return 1, (len(self._system) + len(_as_data(conversation))) // 4

    def read(self, conversation: Conversation) -> list[Reading]:
        if not conversation.answer.strip():
            return [Reading()]
        opening = [
            {"role": "system", "content": self._system},
            {"role": "user", "content": _as_data(conversation)},
        ]
        replies = self._gateway.ask([Request(opening, SCHEMA, n) for n in range(self._readings)])
        readings, repairs = [], {}
        for sample, reply in enumerate(replies):
            reading, faults = self._checked(reply, conversation)
            readings.append(reading)
            if faults:
                repairs[sample] = Request([*opening, *_repair(reply, faults)], SCHEMA, sample)
        for sample, reply in zip(repairs, self._gateway.ask(repairs.values()), strict=True):
            if not reply.problem:
                readings[sample] = self._checked(reply, conversation)[0]
        return readings

    def _checked(self, reply: Reply, conversation: Conversation) -> tuple[Reading, list[str]]:
        """The reading, and what a second try could mend."""
        if reply.problem:
            return _unread(conversation, reply.problem), []
        try:
            unchecked, malformed = read_reply(reply.text, self._vocabulary)
        except Nonsense as error:
            why = "the model's reply was not in the format asked for"
            return _unread(conversation, why), [f"The reply is not the JSON asked for: {error}"]
        reading, faults = examine(unchecked, self._vocabulary, conversation)
        # Words whose formula was malformed are also left over: say so once.
        faults_left = [f for f in faults if not any(f.quote in bad.quote for bad in malformed)]
        others = [c for c in reading.others if c not in faults] + malformed + faults_left
        problems = [f"{_json(fault.quote)}: {fault.why}" for fault in malformed + faults_left]
        return replace(reading, others=tuple(others)), problems


def _unread(conversation: Conversation, why: str) -> Reading:
    answer = conversation.answer
    return Reading(others=(Clause("unclear", answer, (0, len(answer)), why),))


def _repair(reply: Reply, faults: Sequence[str]) -> list[dict[str, str]]:
    listed = "\n".join(f"- {fault}" for fault in faults[:_FAULTS_SHOWN])
    return [
        {"role": "assistant", "content": reply.text},
        {"role": "user", "content": f"{load_prompt('translate_repair.md')}\n{listed}"},
    ]


def _describe(variable: Variable) -> str:
    traits = [variable.type.kind, unit_of(variable), "outcome" * (variable.role == "outcome")]
    line = f"{to_text(Var(variable.name))} ({', '.join(filter(None, traits))})"
    line += f": {variable.description}" if variable.description else ""
    if variable.examples:
        line += " E.g. " + ", ".join(map(_json, variable.examples[:_EXAMPLES_SHOWN]))
    values = [
        f"{to_text(Label(value))}: {variable.values.get(value, '')}".rstrip(": ")
        for value in variable.type.values
    ]
    return "\n  - ".join(" ".join(text.split()) for text in (line, *values))


def _as_data(conversation: Conversation) -> str:
    """JSON, so that no text can pass for another speaker or for an instruction.

    System messages are left out: they often hold the policy, which a translator must not see.
    """
    said = [_turn(m) for m in conversation.history if m.role != "system" and m.text.strip()]
    return _json({"conversation": said, "answer": conversation.answer})


def _turn(message: Message) -> dict[str, object]:
    turn: dict[str, object] = {message.role: message.text}
    if call := message.answers:
        turn["call"] = {"name": call.name, "arguments": call.arguments, "failed": message.failed}
    return turn


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
