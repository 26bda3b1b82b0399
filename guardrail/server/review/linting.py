"""Lint in a process of its own, so that it slows no save and can be stopped when it is outdated."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
from pathlib import Path

from guardrail.errors import UnavailableError
from guardrail.onboarding.lint.findings import LintFinding


class LintRun:
    def __init__(self, folder: Path) -> None:
        command = [sys.executable, "-P", "-m", "guardrail", "lint", "--json", "--", str(folder)]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self._output: tuple[bytes, bytes] | None = None
        self._lock = threading.Lock()
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True
        self._process.kill()

    def findings(self) -> list[LintFinding] | None:
        """Waits for them. None if the run was stopped."""
        with self._lock:
            out, err = self._output = self._output or self._process.communicate()
        if self._stopped:
            return None
        if self._process.returncode not in (0, 1) or not out:
            raise UnavailableError(f"the checks failed: {err.decode(errors='replace')[-500:]}")
        return [LintFinding.model_validate(each) for each in json.loads(out)["findings"]]
