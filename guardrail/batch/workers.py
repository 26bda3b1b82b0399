"""Checking many turns at once, and handing the lines back in order."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from typing import TypeAlias

from guardrail.batch.checking import Checker, Job, check_elsewhere
from guardrail.errors import Diagnostic, RepliesPending, UnavailableError
from guardrail.transcripts.turns import Turn

Checked: TypeAlias = Iterator[tuple[Turn, bytes]]
Check: TypeAlias = Callable[[list[Turn]], list[bytes]]
Start: TypeAlias = Callable[[list[Turn]], Callable[[], list[bytes]]]  # returns how to wait

CHUNK = 16
# Chunks under way for each worker, so that one slow chunk does not leave the others idle.
AHEAD = 4
_AHEAD_OF_A_MODEL = 64
RERUN = "run the same command again to carry on"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(turns: Iterable[Turn], start: Start, size: int, window: Callable[[], int]) -> Checked:
    """Only `window` chunks are under way at once, which keeps memory flat."""
    started: deque[tuple[list[Turn], Callable[[], list[bytes]]]] = deque()

    def finish(leaving: int) -> Checked:
        while len(started) > leaving:
            chunk, wait = started.popleft()
            yield from zip(chunk, wait(), strict=True)

    for chunk in _chunks(turns, size):
        started.append((chunk, start(chunk)))
        yield from finish(window())
    yield from finish(0)


def _chunks(turns: Iterable[Turn], size: int) -> Iterator[list[Turn]]:
    """A conversation's turns stay together, up to a point: its messages are sent once a chunk."""
    chunk: list[Turn] = []
    for turn in turns:
        if len(chunk) >= size * (AHEAD if size > 1 and _follows(turn, chunk) else 1):
            yield chunk
            chunk = []
        chunk.append(turn)
    if chunk:
        yield chunk


def _follows(turn: Turn, chunk: list[Turn]) -> bool:
    return bool(chunk and turn.messages) and turn.messages is chunk[-1].messages


def here(turns: Iterable[Turn], checker: Checker) -> Checked:
    """Past a turn that awaits a reply, the rest only add their requests, so that order is kept."""
    pending = None
    for turn in turns:
        try:
            line = checker.line(turn)
        except RepliesPending as error:
            pending = error  # the last one counts them all
        else:
            if pending is None:
                yield turn, line
    if pending:
        raise pending


def in_threads(turns: Iterable[Turn], check: Check, threads: int) -> Checked:
    """For a model. While one reply is slow or retried, the answers after it keep the rest busy."""
    return _pooled(turns, ThreadPoolExecutor(threads), check, 1, _AHEAD_OF_A_MODEL * threads)


def in_processes(turns: Iterable[Turn], job: Job, workers: int) -> Checked:
    # Spawned, since Z3 does not survive a fork.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _begin, (job,))
    return _pooled(turns, pool, _check, CHUNK, AHEAD * workers)


def _pooled(turns: Iterable[Turn], pool: Executor, check: Check, size: int, window: int) -> Checked:
    try:
        yield from in_order(
            turns, lambda chunk: pool.submit(check, chunk).result, size, lambda: window
        )
    except BrokenExecutor as error:
        message = "a worker process was killed, perhaps for lack of memory"
        raise UnavailableError(
            Diagnostic(message, help=f"{RERUN}, with fewer --workers")
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


_assigned: Check  # in a worker process


def _begin(job: Job) -> None:
    global _assigned
    _assigned = partial(check_elsewhere, job)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _check(turns: list[Turn]) -> list[bytes]:
    return _assigned(turns)


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
