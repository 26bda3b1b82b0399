"""The public class."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeAlias, TypeVar, cast

from guardrail.actions.confirmation import confirm
from guardrail.actions.decisions import Confirmation, Decision
from guardrail.chat.drivers import in_thread
from guardrail.chat.handling import FALLBACK, ActionMap, Facts, FactSource, Handling, Observe
from guardrail.conversation import RawMessage
from guardrail.pipeline import Pipeline
from guardrail.readings import ClaimKind
from guardrail.results import PolicyStamp, Result
from guardrail.translation.settings import ReaderSettings, TranslatorName

Client = TypeVar("Client")
StrPath: TypeAlias = str | PathLike[str]


class Guard:
    """Checks answers against one approved policy. Safe to share between threads.

    `policy` is a folder, or `example:NAME`. Answers are read by `model`. Without one, `wrap` has
    the chatbot's own model read them, and `check` the embedded translator; `translator="embedded"`
    keeps both on this machine. `draft` allows a policy that is not approved, and marks results.
    """

    def __init__(
        self,
        policy: StrPath,
        *,
        draft: bool = False,
        translator: TranslatorName | None = None,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        readings: int = 1,
        timeout: float = 60,
        cache: StrPath | None = None,
        requests: StrPath | None = None,
        replies: Iterable[StrPath] = (),
    ) -> None:
        reply_files = (replies,) if isinstance(replies, str | PathLike) else tuple(replies)
        files = (_path(cache), _path(requests), tuple(map(Path, reply_files)))
        reader = ReaderSettings(translator, model, base_url, api_key, readings, timeout, *files)
        self.pipeline = Pipeline(policy, reader, draft=draft)  # for integrations; not public API

    @property
    def policy(self) -> PolicyStamp:
        """The policy's name and digest, and whether it is approved."""
        return self.pipeline.stamp

    def check(
        self,
        question: str | None = None,
        answer: str | None = None,
        *,
        messages: Iterable[RawMessage] | None = None,
        facts: Facts | None = None,
        claim: str | None = None,
        when: str | None = None,
        kind: ClaimKind = "statement",
    ) -> Result:
        """Check an answer, the last of `messages`, or a `claim` that is already a formula.

        `facts` are trusted values of variables. A verdict is never an exception: InputError means
        bad input, and UnavailableError that the check could not be finished.
        """
        return self.pipeline.check(
            question, answer, messages=messages, facts=facts, claim=claim, when=when, kind=kind
        )

    async def acheck(
        self,
        question: str | None = None,
        answer: str | None = None,
        *,
        messages: Iterable[RawMessage] | None = None,
        facts: Facts | None = None,
        claim: str | None = None,
        when: str | None = None,
        kind: ClaimKind = "statement",
    ) -> Result:
        """`check`, without blocking the event loop."""
        return cast(
            Result,
            await in_thread(
                partial(
                    self.check,
                    question,
                    answer,
                    messages=messages,
                    facts=facts,
                    claim=claim,
                    when=when,
                    kind=kind,
                )
            ),
        )

    def wrap(
        self,
        client: Client,
        *,
        facts: FactSource | None = None,
        on: ActionMap | None = None,
        strict: bool = False,
        observe: Observe = False,
        fallback: str = FALLBACK,
        rewrites: int = 2,
        log: StrPath | None = None,
        log_words: bool = True,
        shadow: StrPath | None = None,
    ) -> Client:
        """A copy of an OpenAI or Anthropic client whose replies are checked before delivery.

        `facts` is a mapping, or a function of the conversation's messages. Each reply has a
        `guardrail` attribute, with the result and the attempts.
        """
        from guardrail.chat.judge import following
        from guardrail.chat.log import DecisionLog
        from guardrail.chat.wrapper import wrap

        handling = Handling(on, strict, observe, fallback, rewrites)
        kept = DecisionLog(_path(log), log_words)
        return wrap(client, following(lambda: self.pipeline, handling, kept, facts, shadow))

    def reload(self) -> bool:
        """Take the policy as it now stands on disk, and say whether it has changed.

        One that is broken or not approved raises InputError, and the old one stays in force.
        """
        old = self.pipeline
        self.pipeline = old.reloaded(draft=not old.stamp.approved)
        return self.pipeline is not old

    def authorize(
        self,
        tool: str | None,
        arguments: object = None,
        *,
        facts: Facts | None = None,
        messages: Iterable[RawMessage] | None = None,
    ) -> Decision:
        """Decide one tool call. `arguments` is an object or its JSON text.

        `messages` hold earlier tool results. Nothing is stored: commit the decision's `next_state`
        once the call has succeeded.
        """
        return self.pipeline.authorize(tool, arguments, facts=facts, messages=messages)

    def confirm(
        self, tool: str | None, arguments: object = None, *, before: Facts, after: Facts
    ) -> Confirmation:
        """Compare the application's own records, before and after a call, with the policy."""
        return confirm(self.pipeline.authorizer, tool, arguments, before, after)


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)
