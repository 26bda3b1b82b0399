"""Conversations into readings. A translator sees the vocabulary, never the rules."""

from __future__ import annotations

from typing import Protocol

from guardrail.conversation import Conversation
from guardrail.readings import Reading


class Translator(Protocol):
    """Safe to call from many threads."""

    @property
    def name(self) -> str: ...

    def estimate(self, conversation: Conversation) -> tuple[int, int]:
        """The requests, and about how many tokens, that a first reading sends."""
        ...

    def read(self, conversation: Conversation) -> list[Reading]:
        """One or more rival readings. The pipeline checks each."""
        ...
