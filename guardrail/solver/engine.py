"""How much a solver may spend. Importing this does not load Z3."""

from __future__ import annotations

from dataclasses import dataclass

from guardrail.errors import UnavailableError


@dataclass(frozen=True)
class Budget:
    steps: int = 20_000_000  # Z3's `rlimit` for one query, which is the same on every machine
    seconds: float = 10  # for all the queries of a session


class OutOfBudget(UnavailableError):
    """The solver gave no answer. The text names the budget that ran out."""
