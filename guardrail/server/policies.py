"""The policies that a server holds, and the threads that check against them."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from guardrail.chat.drivers import Json, Work
from guardrail.chat.handling import Handling
from guardrail.chat.judge import Judge, Turn
from guardrail.chat.log import DecisionLog
from guardrail.chat.report import Attempt
from guardrail.chat.wire import only
from guardrail.conversation import read_messages
from guardrail.errors import Diagnostic, InputError, UnavailableError, suggest
from guardrail.pipeline import Pipeline
from guardrail.results import Result
from guardrail.server.gate import Refusal
from guardrail.server.metrics import Metrics

_ARGUMENTS = ("question", "answer", "messages", "facts")
_RECORD_KEYS = (*_ARGUMENTS, "policy")


class Policies:
    def __init__(
        self,
        pipelines: Mapping[str, Pipeline],
        handling: Handling,
        log: DecisionLog,
        metrics: Metrics,
        threads: int,
    ) -> None:
        self.served = {name: Judge(pipeline, handling, log) for name, pipeline in pipelines.items()}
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

    def in_thread(self, work: Work) -> asyncio.Future[Any]:
        return asyncio.get_running_loop().run_in_executor(self._pool, work)

    def check(self, judge: Judge, record: Json) -> Result:
        """Check a batch record, and log it. This blocks."""
        _refuse_misspelling(record)
        given = only(record, _ARGUMENTS)
        if record.get("answer") is None and record.get("messages") is None:
            help = "send `question` and `answer`, or `messages`"
            raise InputError(Diagnostic("there is nothing to check", help=help))
        name = judge.policy.name
        try:
            result = judge.pipeline.check(**given)
        except UnavailableError as error:
            turn, answer = _turn(record)
            self._metrics.attempt(name, judge.failed(turn, error, answer))
            message = "the check could not be finished; the server's own log says why"
            raise Refusal(503, message) from None
        turn, answer = _turn(record)
        action = judge.handling.of_result(result)
        attempt = Attempt(answer=answer, action=action, result=result)
        self._metrics.attempt(name, judge.record(turn, attempt))
        return result


def _refuse_misspelling(record: Json) -> None:
    """A record may hold keys of its own, but `fact` for `facts` would change the verdict."""
    absent = [key for key in _RECORD_KEYS if key not in record]
    for key in record:
        near = key.strip().lower().removesuffix("s")
        if key not in _RECORD_KEYS and any(near == name.removesuffix("s") for name in absent):
            raise InputError(Diagnostic(f"`{key}` is not a key", help=suggest(key, absent)))


def _turn(record: Json) -> tuple[Turn, str]:
    """The history and the answer of a record that `Pipeline.check` has accepted."""
    messages, answer = list(record.get("messages") or ()), record.get("answer")
    if record.get("question"):
        messages.append({"role": "user", "content": record["question"]})
    if answer is None:
        last = read_messages(messages)[-1]
        messages, answer = messages[: last.position], last.text
    turn = Turn(enforced=False, messages=messages, facts=record.get("facts") or {})
    if record.get("id") is not None:
        turn.id = str(record["id"])
    return turn, answer
