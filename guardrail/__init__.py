"""Check chatbot answers against a reviewed policy.

The names in `__all__` are the whole public API. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from guardrail.errors import GuardrailError, InputError, RepliesPending, UnavailableError

if TYPE_CHECKING:
    from guardrail.actions.decisions import Confirmation, Decision
    from guardrail.chat.report import Report, report_of
    from guardrail.guard import Guard
    from guardrail.results import Finding, Result, Verdict

__all__ = [
    "Confirmation",
    "Decision",
    "Finding",
    "Guard",
    "GuardrailError",
    "InputError",
    "RepliesPending",
    "Report",
    "Result",
    "UnavailableError",
    "Verdict",
    "report_of",
]

# Imported on first use, so that `guardrail --help` does not wait for Z3 and pydantic.
_LAZY = {
    "Confirmation": "actions.decisions",
    "Decision": "actions.decisions",
    "Report": "chat.report",
    "report_of": "chat.report",
    "Guard": "guard",
    "Finding": "results",
    "Result": "results",
    "Verdict": "results",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'guardrail' has no attribute {name!r}")
    return getattr(import_module(f"guardrail.{_LAZY[name]}"), name)
