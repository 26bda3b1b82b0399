"""The rewrite loop. The clients and the proxy all drive this one."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from guardrail.chat import wire
from guardrail.chat.anthropic import Messages
from guardrail.chat.completions import ChatCompletions
from guardrail.chat.drivers import Json, Send, Steps
from guardrail.chat.feedback import feedback
from guardrail.chat.judge import Judge
from guardrail.chat.report import Report, Turn, as_id
from guardrail.chat.responses import Responses
from guardrail.chat.wire import Api, Draft, UpstreamError
from guardrail.conversation import Conversation, read_messages
from guardrail.errors import Diagnostic, InputError

APIS: dict[str, Api] = {api.path: api for api in (ChatCompletions(), Responses(), Messages())}


@dataclass(frozen=True)
class Delivery:
    content: bytes
    content_type: str
    report: Report


@dataclass(frozen=True)
class Options:
    """The request's own `guardrail` key, which the chatbot never sees."""

    policy: object = None
    facts: object = None
    conversation: object = None

    @classmethod
    def take(cls, body: Json) -> Options:
        options = body.pop("guardrail", None) or {}
        if not isinstance(options, dict) or options.keys() - {"policy", "facts", "conversation"}:
            raise InputError(
                "`guardrail` must be an object of `facts`, `policy` and `conversation`"
            )
        return cls(**options)


class Exchange:
    """One request to the chatbot, through to the reply that may be delivered."""

    def __init__(
        self, judge: Judge, api: Api, body: Json, options: Options, send: Callable[[Send], bytes]
    ) -> None:
        """`send` blocks. It is how a check, in its own thread, reaches the chatbot's model."""
        if options.policy not in (None, judge.policy.name):
            message = f"the request names the policy `{options.policy}`"
            raise InputError(Diagnostic(message, help=f"this guard has `{judge.policy.name}`"))
        self._judge, self._api, self._body, self._facts = judge, api, body, options.facts
        self._turn = Turn(judge.handling.holds, conversation=as_id(options.conversation))
        self._send = send
        self._replies: list[Json] = []
        self.request = Send(api.path, body)
        self.streamed = bool(body.get("stream"))

    def enforce(self) -> Steps[Delivery]:
        """Nothing of a reply is released until all of it has arrived and passed."""
        yield from self._prepare()
        parts = []
        for choice, draft in enumerate(self._read((yield self.request))):
            parts.append((yield from self._settle(choice, draft)))
        report = self._judge.report(self._turn)
        reply = self._api.assemble(self._replies[0], parts) | {"guardrail": report.public()}
        reply["usage"] = reduce(wire.add_usage, (each.get("usage") for each in self._replies))
        if self.streamed:
            return Delivery(self._api.split(reply), "text/event-stream", report)
        return Delivery(wire.encode(reply), "application/json", report)

    def observe(self, data: bytes) -> Steps[Report]:
        """Record what would have been done about a reply that goes out as it is. Never raises."""
        try:
            yield from self._prepare()
            last = self._judge.handling.rewrites == 0
            for choice, draft in enumerate(self._read(data)):
                self._turn.done = read_messages(draft.done)
                yield partial(self._judge.judge, self._turn, draft, choice, last=last)
        except Exception as error:
            yield partial(self._judge.failed, self._turn, error)
        return self._judge.report(self._turn)

    def _prepare(self) -> Steps[None]:
        turn, source = self._turn, self._judge.facts
        messages = yield from self._api.history(self._body)
        turn.history, turn.messages = read_messages(messages), messages
        self._api.admit(self._body, messages, bool(self._judge.policy.actions))
        Conversation(tuple(turn.history), "")  # refuses one that is too long, before it is paid for
        facts = (yield partial(source, turn.messages)) if callable(source) else source
        turn.facts = self._judge.merged(facts, self._facts)

    def _settle(self, choice: int, draft: Draft) -> Steps[Json]:
        handling, body, turn = self._judge.handling, self._body, self._turn
        done: list[Json] = []  # what the provider ran for the drafts that were held back
        for left in range(handling.rewrites, -1, -1):
            turn.done = read_messages([*done, *draft.done])
            # The note is not part of the turn's history, so it can never become a premise.
            attempt = yield partial(self._judge.judge, self._turn, draft, choice, last=not left)
            if attempt.action == "pass":
                return self._api.after(done, draft.part) if done else draft.part
            done += draft.done
            if attempt.action == "block":
                break
            # What the provider has run once must not be run again.
            body = self._api.continued(body, feedback(attempt, handling, turn.done), not done)
            try:
                draft = self._read((yield Send(self._api.path, body)))[0]
            except Exception as error:
                if isinstance(error, UpstreamError):  # its message may echo the draft
                    message = f"asking the chatbot for a rewrite failed with status {error.status}"
                    details = wire.only(error.details, ("type", "code"))
                    error = UpstreamError(message, error.status, details)
                if not done:
                    raise error from None
                # An error would hide what was run, and have the caller ask for it again.
                yield partial(self._judge.failed, turn, error)
                break
        part = self._api.fallback(self._body, self._replies[-1], self._judge.fallback(turn))
        return self._api.after(done, part) if done else part

    def _read(self, data: bytes) -> list[Draft]:
        try:
            whole = data.lstrip().startswith(b"{")
            reply = json.loads(data) if whole else self._api.join(data)
            drafts = self._api.drafts(reply)
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError, InputError):
            drafts = []
        if not drafts:
            raise UpstreamError("the chatbot's reply is incomplete, or not in its API's format")
        self._replies.append(reply)
        if (own := self._judge.own_model) and self._turn.reader is None:
            model = str(self._body.get("model") or reply.get("model"))
            self._turn.reader = own.over(self._api, model, self._send)
        return drafts
