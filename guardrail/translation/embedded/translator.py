"""The default translator. It runs on this machine, and knows English but no policy."""

from __future__ import annotations

from pathlib import Path

from guardrail.conversation import Conversation
from guardrail.models.embedder import Embedder
from guardrail.policy.model import Vocabulary
from guardrail.readings import Reading
from guardrail.translation.checks import check_reading
from guardrail.translation.embedded.answer import AnswerReader
from guardrail.translation.embedded.concepts import Concepts
from guardrail.translation.embedded.listener import Listener
from guardrail.translation.embedded.matching import Matcher


class EmbeddedTranslator:
    name = "embedded"

    def __init__(self, vocabulary: Vocabulary, embedder: Path | None) -> None:
        self._vocabulary = vocabulary
        self._matcher = Matcher(Concepts(vocabulary), Embedder(embedder))
        self._listener = Listener(self._matcher)

    def estimate(self, conversation: Conversation) -> tuple[int, int]:
        return 0, 0

    def read(self, conversation: Conversation) -> list[Reading]:
        """The likeliest reading and, where a call was close, one that takes the other side."""
        customer = self._listener.read(conversation.history)
        close_call = any(fact.match.rival for fact in customer.all_facts())
        readings = []
        for rival in (False, True):
            answer = AnswerReader(self._matcher, customer, conversation.answer, rival)
            claims, others = answer.read()
            doubts = customer.doubts_given(claims, self._vocabulary)
            warnings = tuple(dict.fromkeys(customer.warnings))
            reading = Reading(customer.premises(rival), claims, others, doubts, warnings)
            readings.append(check_reading(reading, self._vocabulary, conversation))
            if not (close_call or answer.close_call):
                break
        return list(dict.fromkeys(readings))
