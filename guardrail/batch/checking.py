"""A turn into its line of the results, in whichever process is asked to."""

from __future__ import annotations

import json
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from guardrail.errors import GuardrailError, InputError, UnavailableError
from guardrail.files import read_bytes, write_atomically
from guardrail.pipeline import Pipeline
from guardrail.policy.model import Policy, digest
from guardrail.results import Result
from guardrail.transcripts.columns import plain
from guardrail.transcripts.times import from_unix
from guardrail.transcripts.turns import Turn
from guardrail.translation.settings import ReaderSettings

_DISTRIBUTION = "policy-guardrail"
_MAKING = threading.Lock()
_UNDATED = "The record has no time, so the date of the conversation is not known."


class Checker:
    """`facts` hold for every record that does not give its own."""

    def __init__(self, pipeline: Pipeline, facts: dict[str, str]) -> None:
        self.pipeline, self.facts = pipeline, facts
        self.policy: Policy = pipeline.policy
        origins = pipeline.authorizer.origins
        origins.given(facts)  # a fault in these, or in the model's settings, is no record's fault
        self.translator = pipeline.translator().name
        self._clocks = origins.clocks
        self._names = {plain(name): name for name in self.policy.variables}

    def fingerprint(self, turn: Turn) -> str:
        """What a line must carry to be this turn's, when a run resumes."""
        given = ascii(sorted(self._facts(turn).items()))
        content = [turn.id, turn.number, turn.error, turn.said, given, turn.expected]
        return digest([self.policy.digest, self.translator, content])[:16]

    def line(self, turn: Turn) -> bytes:
        line: dict[str, Any] = {"format": 1, "id": turn.id}
        if turn.number is not None:
            line["turn"] = turn.number
        line |= self._outcome(turn)
        if turn.expected:
            line["expected"] = turn.expected
        return json.dumps(line | {"fingerprint": self.fingerprint(turn)}).encode() + b"\n"

    def lines(self, turns: Sequence[Turn]) -> list[bytes]:
        return [*map(self.line, turns)]

    def cost(self, turn: Turn) -> tuple[int, int]:
        """The requests, and about how many tokens, that checking it sends first."""
        try:
            return self.pipeline.estimate(turn.messages[: turn.index + 1])
        except InputError:  # it will be an error line
            return 0, 0

    def _outcome(self, turn: Turn) -> dict[str, Any]:
        if turn.error:
            return {"error": f"{turn.place}: {turn.error}"}
        facts = self._facts(turn)
        try:
            said = turn.messages[: turn.index + 1]
            logged = self._logged(turn)
            result = self.pipeline.check(messages=said, facts=facts) if logged is None else logged
        except GuardrailError as error:
            if not isinstance(error, InputError) or any(d.file for d in error.diagnostics):
                raise  # the run's trouble, such as a model that is down: a rerun tries again
            causes = ("; ".join(filter(None, [d.message, d.help])) for d in error.diagnostics)
            return {"error": f"{turn.place}: {'. '.join(causes)}"}
        except Exception as error:  # one odd record must not stop a month of them for good
            return {"error": f"{turn.place}: the check failed ({type(error).__name__}: {error})"}
        outcome = result.model_dump(mode="json")
        if any(facts[name] is None for name in self._clocks):
            outcome["warnings"].append(_UNDATED)
        outcome["warnings"] += filter(None, [turn.warning])
        return outcome

    def _logged(self, turn: Turn) -> Result | None:
        """What a model read under this very policy is worth more than a reading without one."""
        if turn.logged and not self.facts and not self.pipeline.reader.named:
            with suppress(ValidationError):
                result = Result.model_validate(turn.logged)
                if result.policy == self.pipeline.stamp and result.translator != self.translator:
                    return result
        return None

    def _facts(self, turn: Turn) -> dict[str, Any]:
        """Today's clock never judges an old conversation: it is the record's time, or unknown."""
        then = dict.fromkeys(self._clocks, from_unix(turn.time)) if turn.time is not None else {}
        own = {self._variable(n): value for n, value in turn.facts.items() if value is not None}
        return dict.fromkeys(self._clocks) | self.facts | then | own

    def _variable(self, column: str) -> str:
        return column if column in self.policy.variables else self._names.get(plain(column), column)


@dataclass(frozen=True)
class Job:
    """All that another process needs to make the same Checker, with no disk in common."""

    files: tuple[tuple[str, bytes], ...] = field(repr=False)
    digest: str
    reader: ReaderSettings
    draft: bool
    facts: tuple[tuple[str, str], ...]
    release: str

    @classmethod
    def of(cls, checker: Checker) -> Job:
        files = tuple(
            (name, read_bytes(path)) for name, path in policy_files(checker.policy).items()
        )
        settings = (
            checker.pipeline.reader,
            not checker.pipeline.stamp.approved,
            tuple(checker.facts.items()),
        )
        return cls(files, checker.policy.digest, *settings, _release())


def policy_files(policy: Policy) -> dict[str, Path]:
    names = ("policy.yaml", "review.json", *policy.documents)
    return {name: path for name in names if (path := policy.folder / name).exists()}


def _release() -> str:
    return next((found.version for found in distributions(name=_DISTRIBUTION)), "from source")


def check_elsewhere(job: Job, turns: Sequence[Turn]) -> list[bytes]:
    with _MAKING:  # a worker's threads share one checker, and so one limit on requests
        checker = _checker(job)
    return checker.lines(turns)


@lru_cache(maxsize=2)
def _checker(job: Job) -> Checker:
    if (release := _release()) != job.release:
        raise UnavailableError(f"a worker has {_DISTRIBUTION} {release}, not {job.release}")
    with tempfile.TemporaryDirectory(prefix="guardrail-") as folder:
        for name, content in job.files:
            write_atomically(Path(folder, name), content)
        pipeline = Pipeline(folder, job.reader, draft=job.draft)
    if pipeline.stamp.digest != job.digest:
        raise UnavailableError("the policy changed while it was being sent to the workers")
    return Checker(pipeline, dict(job.facts))
