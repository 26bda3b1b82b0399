"""The policies that a server holds, and the threads that check against them."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from guardrail.chat.drivers import Json, Work
from guardrail.chat.judge import Judge
from guardrail.chat.log import logger
from guardrail.chat.report import Turn, as_id
from guardrail.conversation import read_messages
from guardrail.errors import Diagnostic, InputError, UnavailableError, suggest
from guardrail.pipeline import conversation_of
from guardrail.results import Result
from guardrail.server.gate import Refusal
from guardrail.server.metrics import Metrics

_RECORD_KEYS = ("question", "answer", "messages", "facts", "policy", "conversation")


class Policies:
    def __init__(
        self,
        judges: Mapping[str, Judge],
        metrics: Metrics,
        threads: int,
    ) -> None:
        self.served = dict(judges)
        self._reloading = threading.Lock()
        self._metrics = metrics
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="guardrail-check")

    def named(self, name: object) -> Judge:
        if name is None and len(self.served) == 1:
            return next(iter(self.served.values()))
        if isinstance(name, str) and name in self.served:
            return self.served[name]
        help = f"this server has {', '.join(self.served)}"
        if not isinstance(name, str):
            raise InputError(Diagnostic("`policy` must name one of the policies", help=help))
        raise Refusal(404, Diagnostic(f"there is no policy `{name[:100]}`", help=help))

    def reload(self) -> dict[str, Json]:
        """Take each policy that is approved as it now stands; any other stays as it was. Blocks."""
        outcomes = {}
        with self._reloading:
            for name, old in self.served.items():
                try:
                    new = self.served[name] = old.under(old.pipeline.reloaded())
                    outcome = {"status": "unchanged" if new is old else "reloaded"}
                except InputError as error:
                    logger.error("the policy `%s` stays as it was: %s", name, error)
                    outcome = {"status": "refused", "error": str(error)}
                self._metrics.reload(name, outcome["status"])
                outcomes[name] = outcome | {"digest": self.served[name].pipeline.stamp.digest}
        return outcomes

    def in_thread(self, work: Work) -> asyncio.Future[Any]:
        return asyncio.get_running_loop().run_in_executor(self._pool, work)

    def check(self, judge: Judge, record: Json) -> Result:
        """Check a batch record, and log it. This blocks."""
        _refuse_misspelling(record)
        if record.get("answer") is None and record.get("messages") is None:
            help = "send `question` and `answer`, or `messages`"
            raise InputError(Diagnostic("there is nothing to check", help=help))
        conversation = conversation_of(*map(record.get, ("question", "answer", "messages")))
        turn = _turn(record)
        try:
            attempt = judge.check(turn, conversation)
        except UnavailableError as error:
            self._metrics.attempt(judge, judge.failed(turn, error, conversation.answer))
            message = "the check could not be finished; the server's own log says why"
            raise Refusal(503, message) from None
        self._metrics.attempt(judge, attempt)
        assert attempt.result is not None
        return attempt.result


def _refuse_misspelling(record: Json) -> None:
    """A record may hold keys of its own, but `fact` for `facts` would change the verdict."""
    absent = [key for key in _RECORD_KEYS if key not in record]
    for key in record:
        near = key.strip().lower().removesuffix("s")
        if key not in _RECORD_KEYS and any(near == name.removesuffix("s") for name in absent):
            raise InputError(Diagnostic(f"`{key}` is not a key", help=suggest(key, absent)))


def _turn(record: Json) -> Turn:
    messages = list(record.get("messages") or ())
    if record.get("question"):
        messages.append({"role": "user", "content": record["question"]})
    if record.get("answer") is None:
        messages = messages[: read_messages(messages)[-1].position]
    facts = {} if record.get("facts") is None else record["facts"]
    turn = Turn(
        False, conversation=as_id(record.get("conversation")), messages=messages, facts=facts
    )
    if record.get("id") is not None:
        turn.id = str(record["id"])
    return turn
