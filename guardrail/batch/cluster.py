"""The same job on a Dask cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from guardrail.batch.checking import Job, check_elsewhere
from guardrail.batch.workers import AHEAD, RERUN
from guardrail.errors import Diagnostic, GuardrailError, InputError, UnavailableError
from guardrail.transcripts.turns import Turn

CONNECT_SECONDS = 10
IDLE_SECONDS = 60  # how long a cluster may have no worker
_POLL_SECONDS = 2


@contextmanager
def connected(job: Job, address: str) -> Iterator[Cluster]:
    with closing(_connect(address)) as client:
        try:
            yield Cluster(client, job, address)
        except GuardrailError:
            raise
        except Exception as error:  # Dask raises its own errors, and whatever a worker met
            message = f"the cluster at {address} failed: {type(error).__name__}: {error}"
            help = f"the scheduler and each worker need this package installed; then {RERUN}"
            raise UnavailableError(Diagnostic(message, help=help)) from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        help = 'run pip install ".[dask]" in your clone of the project'
        raise InputError(Diagnostic("--scheduler needs Dask", help=help)) from error
    help = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise UnavailableError(
            Diagnostic(f"no scheduler answers at {address}", help=help)
        ) from error
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(Diagnostic(f"--scheduler {address}: {error}", help=help)) from error


class Cluster:
    def __init__(self, client: Any, job: Job, address: str) -> None:
        self._client, self._address = client, address
        # A task, not scattered data, so that it is made again if the worker that holds it dies.
        self._job = client.submit(partial(_same, job), pure=False)
        self._started = self._size = 0
        self._counted = -float("inf")

    def start(self, chunk: list[Turn]) -> Callable[[], list[bytes]]:
        self._started += 1
        # Inside a partial, Dask does not search the transcripts for keys of its own.
        check = partial(_check, turns=chunk)
        future = self._client.submit(check, self._job, pure=False, priority=-self._started)
        return partial(self._wait, future)

    def window(self) -> int:
        return AHEAD * max(1, self._threads())

    def _threads(self) -> int:
        if time.monotonic() - self._counted > _POLL_SECONDS:
            self._size, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return self._size

    def _wait(self, future: Any) -> list[bytes]:
        staffed = time.monotonic()
        while time.monotonic() - staffed < IDLE_SECONDS:
            try:
                return list(future.result(timeout=_POLL_SECONDS))
            except TimeoutError:
                if future.status == "error":
                    raise
                staffed = time.monotonic() if self._threads() else staffed
        message = f"the scheduler at {self._address} has had no worker for {IDLE_SECONDS} seconds"
        raise UnavailableError(Diagnostic(message, help=f"start `dask worker`, then {RERUN}"))


def _same(job: Job) -> Job:
    return job


def _check(job: Job, turns: list[Turn]) -> list[bytes]:
    if job.reader.model:
        from distributed import secede

        secede()  # type: ignore[no-untyped-call]  # waiting on a model needs none of its threads
    return check_elsewhere(job, turns)
