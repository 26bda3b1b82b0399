"""OpenTelemetry spans, for an application that has loaded its API. They hold no customer's text."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

conversation_id: ContextVar[str | None] = ContextVar("guardrail.conversation", default=None)


@contextmanager
def span(name: str) -> Iterator[dict[str, object]]:
    """Gives the attributes to fill in. A key without a dot gets the prefix `guardrail.`."""
    found: dict[str, object] = {"gen_ai.conversation.id": conversation_id.get()}
    if (trace := sys.modules.get("opentelemetry.trace")) is None:
        yield found
        return
    # An exception's message may quote the conversation, so only its type is recorded.
    quiet = {"record_exception": False, "set_status_on_exception": False}
    with trace.get_tracer("guardrail").start_as_current_span(name, **quiet) as current:
        try:
            yield found
        except Exception as error:
            found["error.type"] = type(error).__name__
            current.set_status(trace.StatusCode.ERROR)
            raise
        finally:
            for key, value in found.items():
                if value is not None:
                    current.set_attribute(key if "." in key else f"guardrail.{key}", value)
