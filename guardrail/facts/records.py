"""What the tool results so far say, record by record."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from guardrail.conversation import ToolCall
from guardrail.facts.exchanges import Exchange, arguments_of, as_key, scalars
from guardrail.facts.tools import Kind, Outcome, Tools


@dataclass(frozen=True)
class Filed:
    data: Any
    arguments: Mapping[str, Any]
    tick: int  # the number of the call that gave it
    problem: str | None = None  # why it has no data
    writes: Mapping[str, int] = field(default_factory=dict)  # the tools called on it since; when


class Records:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self.tick = 0
        # By key or, for a kind that has none, by the arguments of the look-up.
        self.filed: dict[Kind, dict[str, Filed]] = {kind: {} for kind in tools.kinds}
        self.succeeded: list[Exchange] = []
        self.worked: dict[str, None] = {}  # their tools, in order
        self.asked: set[str | None] = set()

    def copy(self) -> Records:
        other = Records(self._tools)
        other.tick, other.succeeded, other.asked = self.tick, [*self.succeeded], {*self.asked}
        other.worked = dict(self.worked)
        other.filed = {kind: dict(entries) for kind, entries in self.filed.items()}
        return other

    def add(self, exchange: Exchange, outcome: Outcome) -> None:
        call = exchange.call
        self.tick += 1
        if exchange.result:
            self.asked.add(call.name)
        if outcome == "succeeded":
            self.succeeded.append(exchange)
            if not self._tools.says_no(exchange):
                self.worked[call.name or ""] = None
        changes = outcome != "failed" and self._tools.is_write(call.name)
        for kind, entries in self.filed.items():
            for key in self._touched(kind, call) if changes and entries else ():
                writes = {**entries[key].writes, call.name or "": self.tick}
                entries[key] = replace(entries[key], writes=writes)
            if call.name in kind.tools and exchange.result:
                self._file(kind, exchange, outcome)

    def linked(self, keys: Mapping[str, str | None]) -> dict[str, str]:
        """These keys, and those that their records name in turn: an order says whose it is."""
        found = dict(keys)
        for _ in self._tools.labels:
            named: dict[str, set[str | None]] = {}
            for kind, entries in self.filed.items():
                filed = entries.get(found.get(kind.label) or "")
                for other in self.filed if filed and not (filed.writes and kind.name) else ():
                    if other.label not in found and (key := other.key_in(filed and filed.data)):
                        named.setdefault(other.label, set()).add(as_key(key))
            if not named:
                break
            found |= {label: ids.pop() if len(ids) == 1 else None for label, ids in named.items()}
        return {label: key for label, key in found.items() if key is not None}

    def _file(self, kind: Kind, exchange: Exchange, outcome: Outcome) -> None:
        entries, tool, arguments = self.filed[kind], exchange.call.name, arguments_of(exchange.call)
        asked = (
            as_key(kind.key_in(arguments, True)) if kind.key else repr(sorted(arguments.items()))
        )
        if outcome != "succeeded":
            # A declared record is its latest successful result. `{tool, path}` is the latest one.
            if asked is not None and not kind.name and kind.key:
                entries[asked] = Filed(None, arguments, self.tick, f"`{tool}` failed")
            elif asked is not None and not kind.name:
                entries.pop(asked, None)
            return
        listed = asked is None and isinstance(exchange.data, list) and kind.name
        for data in exchange.data if listed else [exchange.data]:
            key = as_key(kind.key_in(data, True)) or asked
            if key is not None:
                entries[key] = Filed(data, arguments, self.tick)
            if asked not in (None, key):
                problem = f"`{tool}` answered about another `{kind.key}`"
                entries[asked or ""] = Filed(None, arguments, self.tick, problem)

    def _touched(self, kind: Kind, call: ToolCall) -> Iterator[str]:
        """The records that a write may have changed."""
        entries, named = self.filed[kind], self._tools.named_by(call)
        action = self._tools.policy.actions.get(call.name or "")
        sets = action and any(kind in self._tools.kinds_of.get(n, ()) for n in action.sets)
        linked = self.linked(named).get(kind.label) if sets else None
        if not isinstance(call.arguments, Mapping) or (sets and linked is None):
            yield from list(entries)
        elif kind.key:
            # Customer 7 is not order 7, but `to_account: 7` may well be account 7.
            others = {*named} - {kind.label}
            rest = [value for name, value in call.arguments.items() if name not in others]
            yield from (key for key in {linked, *scalars(rest)} if key and key in entries)
        else:
            mentioned = {*scalars(call.arguments)}
            for key, filed in list(entries.items()):
                if mentioned & {*scalars(filed.arguments)} or (kind.name and not filed.arguments):
                    yield key
