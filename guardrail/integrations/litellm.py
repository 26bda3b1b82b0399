"""LiteLLM: a guardrail for its proxy. That hook cannot ask again, so it passes or blocks."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import litellm
from litellm.exceptions import BadRequestError, ModifyResponseException
from litellm.integrations.custom_guardrail import CustomGuardrail

from guardrail.chat.drivers import blocking, in_thread
from guardrail.chat.handling import FALLBACK, Handling, Observe
from guardrail.chat.judge import Judge
from guardrail.chat.log import DecisionLog
from guardrail.chat.loop import Options
from guardrail.chat.report import Turn, as_id
from guardrail.chat.wire import Draft
from guardrail.conversation import read_messages
from guardrail.english.markup import without_reasoning
from guardrail.models.completions import Rejected, Reply, read_completion
from guardrail.pipeline import Pipeline
from guardrail.translation.settings import ReaderSettings, TranslatorName


class PolicyGuardrail(CustomGuardrail):
    """The request's own model reads, unless `reader` names another of the proxy's models."""

    def __init__(
        self,
        policy: str,
        *,
        reader: str | None = None,
        translator: TranslatorName | None = None,
        strict: bool = False,
        observe: Observe = False,
        fallback: str = FALLBACK,
        log: str | None = None,
        log_words: bool = True,
        **litellm_options: Any,
    ) -> None:
        super().__init__(**litellm_options)
        handling = Handling(None, strict, observe, fallback, rewrites=0)
        kept = DecisionLog(Path(log) if log else None, log_words)
        self._judge = Judge(Pipeline(policy, ReaderSettings(translator)), handling, kept)
        self._reader = reader
        # Without these, a stream goes out first and is checked afterwards.
        self.streaming_end_of_stream_only = True
        self.streaming_buffer_until_moderated = handling.holds

    async def apply_guardrail(
        self, inputs: Any, request_data: dict[str, Any], input_type: str, logging_obj: Any = None
    ) -> Any:
        if input_type != "response":
            return inputs
        judge, turn = self._judge, Turn(enforced=self._judge.handling.holds)
        model = str(request_data.get("model"))
        texts = list(inputs.get("texts") or ())
        # Reasoning is not checked. LiteLLM sends a stream on unedited, so the judge blocks that.
        if not request_data.get("stream"):
            texts = [without_reasoning(text) for text in texts]
        try:
            metadata = request_data.get("metadata") or request_data.get("litellm_metadata") or {}
            options = Options.take({"guardrail": metadata.get("guardrail")})
            turn.messages, turn.conversation = _history(request_data), as_id(options.conversation)
            turn.history, turn.facts = read_messages(turn.messages), judge.merged(options.facts)
            if judge.own_model:
                turn.reader = judge.own_model.gateway(self._reader or model, blocking(_read))
            [asked] = read_messages([{"role": "assistant", "tool_calls": inputs.get("tool_calls")}])
            draft = Draft("\n\n".join(texts), asked.calls, {})
            attempt = await in_thread(partial(judge.judge, turn, draft, 0, last=True))
        except Exception as error:
            attempt = judge.failed(turn, error)
        if not turn.enforced:
            return inputs
        if attempt.action == "pass":
            return inputs | {"texts": texts}
        found = judge.report(turn).public()
        raise ModifyResponseException(
            judge.fallback(turn), model, request_data, self.guardrail_name, found
        )


def _history(request: Mapping[str, Any]) -> list[Any]:
    given = request.get("input") or request.get("messages") or []
    messages = [{"role": "user", "content": given}] if isinstance(given, str) else list(given)
    # Turns that only the provider has are like those that it has summed up: nothing is assumed.
    return [{"type": "compaction"}, *messages] if request.get("previous_response_id") else messages


async def _read(body: Mapping[str, Any]) -> Reply:
    """Through the proxy's router, which has the model's address and key, and runs no guardrail."""
    router = getattr(sys.modules.get("litellm.proxy.proxy_server"), "llm_router", None)
    try:
        return read_completion((await (router or litellm).acompletion(**body)).model_dump())
    except BadRequestError as error:
        raise Rejected(str(error)) from None
