"""What to do about each verdict."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal, TypeAlias, get_args

from guardrail.errors import Diagnostic, InputError
from guardrail.results import Finding, Result, Verdict

Action = Literal["pass", "rewrite", "block"]
Observe: TypeAlias = bool | Literal["text"]
Facts: TypeAlias = Mapping[str, object]
FactSource: TypeAlias = Facts | Callable[[list[Any]], Facts | Awaitable[Facts | None] | None]
# Not `Action`: within a union, type checkers take {"INVALID": "block"} for dict[str, str].
ActionMap: TypeAlias = Mapping[str, str] | Mapping[Verdict, str]

FALLBACK = "I'm sorry, I can't give you a reliable answer to that. Please ask a member of our team."
# After a tool has changed something, the customer must not be left to think that nothing happened.
FALLBACK_AFTER_WRITES = (
    "I'm sorry, I can't confirm the details reliably. Your request may already have been carried "
    "out, so please ask a member of our team to check before you try again."
)
MAX_REWRITES = 10

_ACTIONS: tuple[Action, ...] = get_args(Action)
_USUAL: dict[Verdict, Action] = {
    **dict.fromkeys(Verdict, "rewrite"),
    Verdict.VALID: "pass",
    Verdict.NO_TRANSLATIONS: "pass",
    Verdict.TOO_COMPLEX: "block",
}


def sternest(*actions: Action) -> Action:
    return max(actions, key=_ACTIONS.index, default="pass")


class Handling:
    def __init__(
        self,
        on: ActionMap | None = None,
        strict: bool = False,
        observe: Observe = False,
        fallback: str = FALLBACK,
        rewrites: int = 2,
    ) -> None:
        if not isinstance(on, Mapping | None):
            raise InputError('`on` must map verdicts to actions, such as {"INVALID": "block"}')
        if not isinstance(fallback, str) or not fallback.strip():
            raise InputError("the fallback must be text that is not empty")
        if not isinstance(rewrites, int) or not 0 <= rewrites <= MAX_REWRITES:
            raise InputError(f"the number of rewrites must be from 0 to {MAX_REWRITES}")
        if observe not in (True, False, "text"):
            raise InputError('`observe` must be True, False or "text"')
        self.holds = observe is not True  # a reply is held back until it has been judged
        self._on = _USUAL | {_verdict(name): _action(word) for name, word in (on or {}).items()}
        self.strict, self.observe = strict, observe
        self.fallback, self.rewrites = fallback, rewrites

    def of_finding(self, finding: Finding) -> Action:
        stopped = finding.reason == "unsupported" or (self.strict and finding.reason == "outside")
        return sternest(self._on[finding.verdict], "rewrite" if stopped else "pass")

    def of_result(self, result: Result) -> Action:
        """Every finding counts, so that letting one verdict pass does not hide another."""
        return sternest(self._on[result.verdict], *map(self.of_finding, result.findings))


def _verdict(name: object) -> Verdict:
    try:
        return Verdict(str(name).strip().upper())
    except ValueError:
        help = f"the verdicts are {', '.join(Verdict)}"
        raise InputError(Diagnostic(f"`{name}` is not a verdict", help=help)) from None


def _action(word: object) -> Action:
    for action in _ACTIONS:
        if action == str(word).strip().lower():
            return action
    raise InputError(Diagnostic(f"`{word}` is not an action", help="use pass, rewrite or block"))
