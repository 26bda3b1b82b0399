"""The decision log: one line of JSON for each check."""

from __future__ import annotations

import logging
import uuid
from datetime import UTC, datetime
from pathlib import Path

from guardrail.chat.chain import Chain, digest_of, log_key
from guardrail.chat.drivers import Json
from guardrail.chat.report import Attempt, Turn
from guardrail.chat.wire import encode, only
from guardrail.errors import GuardrailError
from guardrail.evidence import Evidence
from guardrail.pipeline import Pipeline

logger = logging.getLogger("guardrail")


class DecisionLog:
    """Without a path it keeps nothing. Without `words` it keeps none of the conversation."""

    def __init__(self, path: Path | None, words: bool = True) -> None:
        self._chain, self._words = Chain(path.absolute()) if path else None, words

    def add(
        self, turn: Turn, pipeline: Pipeline, attempt: Attempt, evidence: Evidence | None
    ) -> None:
        if self._chain is None:
            return
        line = {
            "format": 1,
            "id": uuid.uuid4().hex,
            "request": turn.id,
            "conversation": turn.conversation,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "policy": pipeline.stamp.model_dump(),
            "variables": pipeline.meaning,
            "messages": [*turn.messages, {"role": "assistant", "content": attempt.answer}],
            "facts": dict(turn.facts),
            "enforced": turn.enforced,
            "attempt": sum(each.choice == attempt.choice for each in turn.attempts),
            **attempt.model_dump(mode="json", exclude={"answer"}),
            "evidence": evidence and evidence.as_json(),
        }
        try:
            self._chain.append(encode(line if self._words else _wordless(line)))
        except (OSError, GuardrailError) as error:  # a full disk must not take the chatbot down
            logger.error("the decision log lost a line: %s", error)


def _wordless(line: Json) -> Json:
    """Lists what is kept, so that a key that is added later cannot leak."""
    kept = only(line, ("format", "id", "request", "conversation", "time", "policy", "variables"))
    kept |= only(line, ("enforced", "attempt", "choice", "action", "observed", "shadow", "usage"))
    if result := line["result"]:
        findings = [
            only(each, ("verdict", "reason", "claim", "rules")) for each in result["findings"]
        ]
        result = only(result, ("verdict", "translator")) | {"findings": findings}
    calls = []
    for call in line["calls"]:
        decision = only(call["decision"], ("allowed", "reason", "rules", "values", "earlier"))
        agreed = call["decision"]["agreement"] and "yes"
        calls.append({"tool": call["tool"], "decision": decision | {"agreement": agreed}})
    return kept | {
        "messages_digest": digest_of(encode(line["messages"]), log_key()),
        "result": result,
        "calls": calls,
        "error": line["error"] and "the check failed",
        "evidence": line["evidence"],
    }
