"""What a policy says of the agent's tools: which give records, which write, and what worked."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from guardrail.conversation import ToolCall
from guardrail.english.deeds import FAILURE
from guardrail.facts.exchanges import Exchange, arguments_of, as_key
from guardrail.logic.tree import TRUE
from guardrail.policy.model import FromTool, FromValue, Policy, Variable

Outcome = Literal["succeeded", "failed", "open"]  # open: no result yet, so it may go either way

_STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(("error", "failed", "failure", *map(str, range(400, 600))), "failed"),
    **dict.fromkeys(("running", "timeout"), "open"),
}
_PASSES = ("authenticated", "authorized", "verified", "valid", "found")


@dataclass(frozen=True)
class Kind:
    """A kind of record. `from: {tool, path, key}` implies one, which has no name."""

    name: str | None
    key: str | None
    tools: tuple[str, ...]

    @property
    def label(self) -> str:
        """What others call its key: an order's own `id` is their `order_id`."""
        bare = self.name and self.key in ("id", "Id", "ID", "_id")
        return f"{self.name}_id" if bare else self.key or ""

    def key_in(self, data: object, own: bool = False) -> object:
        if not isinstance(data, Mapping) or not self.key:
            return None
        if self.label == self.key or (own and self.key in data):
            return data.get(self.key)
        return data.get(self.label, data.get(f"{self.name}Id"))


class Tools:
    """Safe to share between threads."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.records = {n: Kind(n, kind.key, kind.tools) for n, kind in policy.records.items()}
        self.state = {name for action in policy.actions.values() for name in action.sets}
        self.kinds_of: dict[str, list[Kind]] = {}  # for each variable that tools supply
        self.tools_of: dict[str, list[str]] = {}
        self.of_a_call: set[str] = set()  # the variables that read `args`
        self._statuses: dict[str, set[str]] = {}  # by tool: the policy's words for its `status`
        for variable in policy.variables.values():
            self._trace(variable)
        implied = (kind for kinds in self.kinds_of.values() for kind in kinds)
        self.kinds = list(dict.fromkeys([*self.records.values(), *implied]))
        self.labels = sorted({kind.label for kind in self.kinds if kind.key})
        self.read = {tool for tools in self.tools_of.values() for tool in tools}
        self.read |= {tool for kind in self.kinds for tool in kind.tools}
        self._lookups = {kind.tools[0] for kind in self.kinds}

    def is_write(self, tool: str | None) -> bool:
        """A record's first tool looks it up, and a tool that anyone may call changes nothing."""
        action = self.policy.actions.get(tool or "")
        if action and (action.writes is not None or action.sets or action.confirmed):
            return action.writes is not False
        if tool in self._lookups:
            return False
        if action is None:
            return tool not in self.read
        return action.allowed_if != TRUE or bool(action.after and tool not in self.read)

    def may_change(self, tool: str | None, name: str) -> bool:
        """Whether a write may have changed this variable of a record that it names."""
        action = self.policy.actions.get(tool or "")
        if action and name in self.state:
            return name in action.sets
        return not self.policy.variables[name].constant

    def named_by(self, call: ToolCall | None) -> dict[str, str | None]:
        """The keys among a call's arguments. None is one that cannot be read."""
        named = {}
        for kind in self.kinds if call else ():
            tool = (call and call.name) or ""
            alone = sum(other.key == kind.key for other in self.kinds) == 1
            own = alone or tool in kind.tools or (kind.name or "").lower() in tool.lower()
            if (key := kind.key_in(arguments_of(call), own)) is not None:
                named[kind.label] = as_key(key)
        return named

    def outcome(self, exchange: Exchange) -> Outcome:
        """Most formats have no mark for a failure, so the usual ways of saying it count too."""
        if exchange.result is None:
            return "open"
        data = exchange.data
        if exchange.result.failed or (isinstance(data, str) and FAILURE.match(data[:200])):
            return "failed"
        if not isinstance(data, dict):
            return "succeeded"
        if any(data.get(name) for name in ("error", "errors", "isError", "is_error")) or any(
            data.get(name) is False for name in ("ok", "success")
        ):
            return "failed"
        status = str(data.get("status")).lower()
        if status not in _STATUSES or self._is_the_records(status, exchange):
            return "succeeded"
        return _STATUSES[status]

    def says_no(self, exchange: Exchange) -> bool:
        """A check, as of who the customer is, that ran without a fault and was not passed."""
        data, is_lookup = exchange.data, exchange.call.name in self._lookups
        if isinstance(data, dict):
            return not is_lookup and any(data.get(name) is False for name in _PASSES)
        return exchange.result is not None and (data is None or data is False or data == [])

    def _is_the_records(self, status: str, exchange: Exchange) -> bool:
        """`status: failed` is a payment's, and not the call's, if the policy reads it so."""
        tool = exchange.call.name or ""
        if tool not in self._statuses or (status != "running" and self.is_write(tool)):
            return False
        keys = (kind.key_in(exchange.data, True) for kind in self.kinds if tool in kind.tools)
        return status in self._statuses[tool] or (status != "error" and any(keys))

    def _trace(self, variable: Variable) -> None:
        name, origin = variable.name, variable.taken_from
        words = list(variable.type.values)
        if name in self.kinds_of:
            return
        if isinstance(origin, FromTool):
            kinds, tools = [Kind(None, origin.key, (origin.tool,))], []
            with_status = kinds if re.search(r"(?<![\w.])status\b", origin.path) else []
            words += re.findall(r"\w+", origin.path)
        elif isinstance(origin, FromValue):
            expression = origin.expression
            kinds, tools = [self.records[n] for n in expression.named("record")], expression.tools
            fields = (n for n in expression.walk() if (n.op, n.value) == ("field", "status"))
            owners = (n.args[0].args[0] if n.args[0].op == "index" else n.args[0] for n in fields)
            with_status = [self.records[owner.value] for owner in owners if owner.op == "record"]
            words += map(str, expression.named("constant"))
            for used in expression.named("variable"):
                self._trace(self.policy.variables[used])
                tools += self.tools_of.get(used, [])
            if expression.named("args") or self.of_a_call & {*expression.named("variable")}:
                self.of_a_call.add(name)
        else:
            return
        self.kinds_of[name] = kinds
        self.tools_of[name] = list(dict.fromkeys([t for k in kinds for t in k.tools] + tools))
        for tool in (tool for kind in with_status for tool in kind.tools):
            self._statuses.setdefault(tool, set()).update(map(str.lower, words))
