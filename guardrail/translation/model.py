"""The translator that asks a language model."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

from guardrail.conversation import Conversation
from guardrail.logic.tree import variables_in
from guardrail.models.gateway import Gateway, Reply, Request
from guardrail.models.prompts import load_prompt
from guardrail.readings import Clause, Reading
from guardrail.translation.checks import examine
from guardrail.translation.model_reply import SCHEMA, Nonsense, read_reply
from guardrail.translation.model_request import Brief, Opening, describe

_FAULTS_SHOWN = 20
_CHARACTERS_IN_A_TOKEN = 4


class ModelTranslator:
    def __init__(self, brief: Brief, gateway: Gateway) -> None:
        self._brief, self._gateway = brief, gateway
        self.name = f"model:{gateway.settings.model}"

    def estimate(self, conversation: Conversation) -> tuple[int, int]:
        if self._brief.says_nothing(conversation.answer):
            return 0, 0
        messages = self._brief.opening(conversation).messages
        return 1, sum(len(message["content"]) for message in messages) // _CHARACTERS_IN_A_TOKEN

    def read(self, conversation: Conversation, samples: Iterable[int] = (0,)) -> list[Reading]:
        """An independent reading for each sample. One with faults goes back to the model once."""
        if self._brief.says_nothing(answer := conversation.answer):
            return [Reading(others=(Clause("question", answer),) if answer.strip() else ())]
        opening = self._brief.opening(conversation)
        requests = [Request(opening.messages, SCHEMA, sample) for sample in samples]
        readings, repairs = [], {}
        for index, reply in enumerate(self._gateway.ask(requests)):
            reading, faults = self._reading(reply, opening, conversation)
            readings.append(reading)
            if faults:
                messages = [*opening.messages, *_repair(reply, faults)]
                repairs[index] = Request(messages, SCHEMA, requests[index].sample)
        for index, reply in zip(repairs, self._gateway.ask(repairs.values()), strict=True):
            readings[index] = self._reading(reply, opening, conversation)[0]
        return readings

    def _reading(
        self, reply: Reply, opening: Opening, conversation: Conversation
    ) -> tuple[Reading, list[str]]:
        """The reading as the model gave it, and what a second try could mend."""
        vocabulary = self._brief.vocabulary
        if reply.problem:
            return _unread(conversation, reply.problem), []
        try:
            reading, malformed = read_reply(reply.text, vocabulary, opening.sources)
        except Nonsense as error:
            why = "the model's reply was not in the format asked for"
            return _unread(conversation, why), [f"The reply is not the JSON asked for: {error}"]
        faults = [*malformed, *examine(reading, vocabulary, conversation)[1]]
        problems = [f"{json.dumps(f.quote, ensure_ascii=False)}: {f.why}" for f in faults]
        formulas = [p.formula for p in reading.premises] + [c.then for c in reading.claims]
        used = variables_in(*formulas, *(claim.when for claim in reading.claims))
        problems += [
            f"You had only its name; see that this variable fits: {describe(vocabulary[name])}"
            for name in used
            if name in opening.undescribed
        ]
        return reading, list(dict.fromkeys(problems))


def _unread(conversation: Conversation, why: str) -> Reading:
    answer = conversation.answer
    return Reading(others=(Clause("unclear", answer, (0, len(answer)), why),))


def _repair(reply: Reply, faults: Sequence[str]) -> list[dict[str, str]]:
    listed = "\n".join(f"- {fault}" for fault in faults[:_FAULTS_SHOWN])
    return [
        {"role": "assistant", "content": reply.text},
        {"role": "user", "content": f"{load_prompt('translate_repair.md')}\n{listed}"},
    ]
