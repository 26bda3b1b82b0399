"""Lint in a process of its own, so that it slows no save and can be stopped when it is outdated."""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
from dataclasses import replace

from guardrail.errors import GuardrailError, UnavailableError
from guardrail.onboarding.approval import Version
from guardrail.onboarding.lint.checks import all_findings
from guardrail.onboarding.lint.conflicts import find_conflicts
from guardrail.onboarding.lint.findings import LintFinding
from guardrail.policy.loading import parse_policy
from guardrail.policy.theory import Theory


class LintRun:
    """The pickles go only between this process and its own child."""

    def __init__(self, version: Version) -> None:
        documents = {name: replace(each) for name, each in version.documents.items()}  # no indexes
        self._job = pickle.dumps((version.text, version.policy.folder, documents))
        pipe, command = subprocess.PIPE, [sys.executable, "-P", "-m", __name__]
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        self._output: tuple[bytes, bytes] | None = None
        self._lock = threading.Lock()
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True
        self._process.kill()

    def findings(self) -> list[LintFinding] | None:
        """Waits for them. None if the run was stopped."""
        with self._lock:
            out, err = self._output = self._output or self._process.communicate(self._job)
        if self._stopped:
            return None
        if self._process.returncode:
            raise UnavailableError(f"the checks failed: {err.decode(errors='replace')[-500:]}")
        found: list[LintFinding] = pickle.loads(out)
        return found


def _main() -> None:
    text, folder, documents = pickle.load(sys.stdin.buffer)
    try:
        graph = Theory(parse_policy(text, folder)).graph
        pickle.dump(all_findings(graph, find_conflicts(graph), documents), sys.stdout.buffer)
    except GuardrailError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main()
