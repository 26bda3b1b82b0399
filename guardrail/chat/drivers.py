"""Logic that does no I/O itself, and the two drivers that do it.

A generator yields what it needs: a `Send`, to get the body of the chatbot's reply, or a function
that may block, to get its value. A failure is raised where the generator yielded.
"""

from __future__ import annotations

import asyncio
import contextvars
import inspect
from collections.abc import Awaitable, Callable, Coroutine, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
U = TypeVar("U")
Json: TypeAlias = dict[str, Any]

MOST_CHECKS_AT_ONCE = 256
# Not asyncio's own few threads: a check waits in its thread for the model, and the loop needs
# those threads to look up the model's address.
_THREADS = ThreadPoolExecutor(MOST_CHECKS_AT_ONCE, thread_name_prefix="guardrail-check")


@dataclass(frozen=True)
class Send:
    path: str
    body: Json | None = None  # None for a GET
    query: Mapping[str, str] = field(default_factory=dict)
    timeout: float | None = None  # set for a reading, whose wait is the reader's own


Work: TypeAlias = Callable[[], Any]
Steps: TypeAlias = Generator[Send | Work, Any, T]


def run(steps: Steps[T], send: Callable[[Send], bytes]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                value = send(step) if isinstance(step, Send) else step()
            except Exception as error:
                step = steps.throw(error)
            else:
                step = steps.send(value)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


async def arun(
    steps: Steps[T],
    send: Callable[[Send], Awaitable[bytes]],
    in_thread: Callable[[Work], Awaitable[Any]],
) -> T:
    try:
        step = next(steps)
        while True:
            try:
                value = await (send(step) if isinstance(step, Send) else in_thread(step))
                if inspect.isawaitable(value):
                    value = await value
            except Exception as error:
                step = steps.throw(error)
            else:
                step = steps.send(value)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


def in_thread(work: Work) -> Awaitable[Any]:
    return asyncio.get_running_loop().run_in_executor(
        _THREADS, contextvars.copy_context().run, work
    )


def blocking(send: Callable[[T], Coroutine[Any, Any, U]]) -> Callable[[T], U]:
    """An async function, for work in a thread to call. It runs on the loop that is running now."""
    loop = asyncio.get_running_loop()
    return lambda step: asyncio.run_coroutine_threadsafe(send(step), loop).result()
