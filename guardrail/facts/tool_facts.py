"""Trusted values: the caller's facts, the clock, and tool results that are read by code."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import jmespath

from guardrail.conversation import Conversation, Message, ToolCall, parse_json
from guardrail.errors import Diagnostic, InputError
from guardrail.logic.tree import TRUE, Value, equals
from guardrail.policy.facts import read_facts, read_value
from guardrail.policy.model import FromTool, Policy
from guardrail.readings import Premise, Reading

_ERROR_TEXT = re.compile(
    r"\W*(?:tool\s+|an?\s+)?(?:[\w.]*(?:error|exception)|failed|failure|traceback)\b", re.I
)
_TOKEN = re.compile(r"\w+(?:[-./@]\w+)*")
_ANOTHER = re.compile(r"\b(?:an)?others?\b|\b(?:different|second|previous|both|all my)\b", re.I)
_SHORTEST_BARE_KEY = 4  # a shorter one, such as 7, names a record only after a word such as "order"


@dataclass
class Exchange:
    """A call, and its result where there is one."""

    call: ToolCall
    message: Message
    batch: int  # calls of one batch were made before any of their results was seen
    result: Message | None = None


@dataclass
class Known:
    values: dict[str, Value]
    keys: dict[str, str] = field(default_factory=dict)  # which records the values are about
    from_tools: set[str] = field(default_factory=set)
    unreadable: dict[str, str] = field(default_factory=dict)  # a tool was asked; why it is no use

    @property
    def premises(self) -> list[Premise]:
        return [
            Premise(equals(name, value), "tool" if name in self.from_tools else "fact")
            for name, value in self.values.items()
        ]

    def about(self, case: str | None) -> Known:
        """What is known of one case, by the label that a reading gave it."""
        return self

    def doubting(self, reading: Reading) -> Reading:
        """The reading, with no usual value assumed for what a tool failed to supply."""
        names = defaultdict(list)
        for name, why in self.unreadable.items():
            names[why].append(f"`{name}`")
        warnings = [f"No value for {', '.join(found)}: {why}." for why, found in names.items()]
        doubts = reading.doubts.union(self.unreadable)
        return replace(reading, doubts=doubts, warnings=(*reading.warnings, *warnings))


def exchanges(messages: Iterable[Message]) -> list[Exchange]:
    """Calls in order. Logs reuse ids and omit them, so a result goes to the first that waits."""
    found: list[Exchange] = []
    waiting: dict[str | None, deque[Exchange]] = defaultdict(deque)
    batch = 0
    for message in messages:
        batch += message.role != "assistant"
        for call in message.calls:
            if waiting[call.id] and waiting[call.id][0].batch != batch:
                waiting[call.id].clear()
            found.append(Exchange(call, message, batch))
            waiting[call.id].append(found[-1])
        if message.answers and waiting[message.answers.id]:
            waiting[message.answers.id].popleft().result = message
        elif message.answers:
            found.append(Exchange(message.answers, message, batch, message))
    return found


def key_of(data: object, key: str) -> str | None:
    value = data.get(key) if isinstance(data, Mapping) else None
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else None


class ToolFacts:
    """Where a policy's trusted values come from. Safe to share between threads."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        origins = {name: variable.taken_from for name, variable in policy.variables.items()}
        self.clocks = [name for name, origin in origins.items() if origin == "clock"]
        self.sources = {n: origin for n, origin in origins.items() if isinstance(origin, FromTool)}
        self.lookups = {source.tool for source in self.sources.values()}
        self.keys = sorted({source.key for source in self.sources.values() if source.key})
        self.state = {name for action in policy.actions.values() for name in action.sets}

    def given(self, facts: Mapping[str, object] | None) -> Known:
        """The caller's facts. They may also name a record by its key."""
        variables = self.policy.variables
        if not isinstance(facts, Mapping) or facts.keys().isdisjoint(self.keys):
            return Known(read_facts(facts, variables))
        keys = {}
        for key in (key for key in self.keys if facts.get(key) is not None):
            if (value := key_of(facts, key)) is None:
                help = "it names a record, so it must be text or a whole number"
                raise InputError(Diagnostic(f"fact `{key}` cannot be read", help=help))
            keys[key] = value
        rest = {n: value for n, value in facts.items() if n in variables or n not in self.keys}
        return Known(read_facts(rest, variables), keys)

    def for_answer(
        self, facts: Mapping[str, object] | None, conversation: Conversation | None
    ) -> Known:
        known = self._now(facts)
        if conversation is None or not self.sources:
            return known
        records = self._records(exchanges(conversation.history))
        turns = _turns(conversation)
        for key in self.keys:
            if key not in known.keys and (value := _evident(key, turns, records)) is not None:
                known.keys[key] = value
        return records.fill(known)

    def for_call(
        self, facts: Mapping[str, object] | None, messages: Sequence[Message], call: ToolCall
    ) -> Known:
        """`messages` may end with the call itself."""
        known = self._now(facts)
        if not messages or not self.sources:
            return known
        earlier = exchanges(messages)
        for index in reversed(range(len(earlier))):
            if earlier[index].result:
                break
            if replace(earlier[index].call, id=call.id) == call:
                del earlier[index:]
                break
        return self._records(earlier).fill(known, call)

    def clock(self, moment: datetime) -> dict[str, Value]:
        return {name: read_value(moment, self.policy.variables[name].type) for name in self.clocks}

    def failed(self, tool: str | None, result: Message) -> bool:
        """Most formats have no mark for a failure, so the usual ways of saying it count too."""
        data = parse_json(result.text)
        if result.failed or not isinstance(data, dict):
            return result.failed or (isinstance(data, str) and bool(_ERROR_TEXT.match(data[:200])))
        # In a record that was looked up, "failed" is the record's own status.
        bad = ("error",) if tool in self.lookups else ("error", "failed", "failure")
        return (
            any(data.get(name) for name in ("error", "errors", "isError", "is_error"))
            or any(data.get(name) is False for name in ("ok", "success"))
            or str(data.get("status")).lower() in bad
        )

    def outcomes(self, messages: Iterable[Message]) -> list[tuple[ToolCall, Message, bool]]:
        """Each call that has a result, that result, and whether the call succeeded."""
        done = ((e.call, e.result) for e in exchanges(messages) if e.result)
        return [(call, result, not self.failed(call.name, result)) for call, result in done]

    def is_write(self, tool: str | None) -> bool:
        action = self.policy.actions.get(tool or "")
        if action and (action.sets or action.confirmed):
            return True
        return tool not in self.lookups and (action is None or action.allowed_if != TRUE)

    def may_change(self, tool: str | None, name: str) -> bool:
        action = self.policy.actions.get(tool or "")
        if action and name in self.state:
            return name in action.sets
        if self.policy.variables[name].constant:
            return False
        if action and action.sets:
            return True
        return tool not in self.lookups and (action is None or action.allowed_if != TRUE)

    def _now(self, facts: Mapping[str, object] | None) -> Known:
        """A clock that the caller gives as None is not known, as for an old conversation."""
        known = self.given(facts)
        if self.clocks:
            now = self.clock(datetime.now(UTC))
            known.values |= {name: now[name] for name in now if name not in (facts or ())}
        return known

    def _records(self, found: Iterable[Exchange]) -> Records:
        records = Records(self)
        # A look-up made alongside a change may have been answered before it.
        for exchange in sorted(found, key=lambda e: (e.batch, e.call.name not in self.lookups)):
            records.add(exchange)
        return records


@dataclass(frozen=True)
class _Entry:
    arguments: Mapping[str, Any]
    value: Value | None = None
    problem: str = ""


class Records:
    """What the tool results so far say, record by record."""

    def __init__(self, origins: ToolFacts) -> None:
        self._origins = origins
        # By variable, then by the key's value or, where there is no key, by the arguments.
        self._entries: dict[str, dict[str, _Entry]] = defaultdict(dict)
        self.results: dict[str, dict[str, Any]] = defaultdict(dict)  # by key, then by its value

    def add(self, exchange: Exchange) -> None:
        call, result = exchange.call, exchange.result
        failed = result is not None and self._origins.failed(call.name, result)
        data = parse_json(result.text) if result and call.name in self._origins.lookups else None
        for name, source in self._origins.sources.items():
            if not failed and self._origins.may_change(call.name, name):
                self._outdate(name, call)
            if source.tool == call.name and result is not None:
                self._read(name, call, data, failed)

    def put(self, name: str, keys: Mapping[str, str], value: Value) -> None:
        """Follow a change whose effect is known."""
        entries, key = self._entries[name], self._origins.sources[name].key
        if key and key in keys:
            entries[keys[key]] = _Entry({}, value)
        elif key is None and len(entries) <= 1:
            subject, entry = next(iter(entries.items()), ("", _Entry({})))
            entries[subject] = _Entry(entry.arguments, value)

    def fill(self, known: Known, call: ToolCall | None = None) -> Known:
        """Add to the caller's facts what is known of the records that they, or the call, name."""
        arguments = _arguments(call)
        for key in self._origins.keys:
            if key in arguments and (value := key_of(arguments, key)) is not None:
                known.keys.setdefault(key, value)
        named = [self.results[key].get(value) for key, value in known.keys.items()]
        for key in self._origins.keys:  # a booking says whose it is
            linked = {key_of(result, key) for result in named} - {None}
            if len(linked) == 1 and key not in arguments:
                known.keys.setdefault(key, str(linked.pop()))
        for name in self._origins.sources:
            if name in known.values or name not in self._entries:
                continue
            entry = self._entry(name, known.keys, arguments)
            if entry.value is None:
                known.unreadable[name] = entry.problem
            else:
                known.values[name] = entry.value
                known.from_tools.add(name)
        return known

    def _entry(self, name: str, keys: Mapping[str, str], arguments: Mapping[str, Any]) -> _Entry:
        source, entries = self._origins.sources[name], self._entries[name]
        if source.key:
            if source.key not in keys:
                return _Entry({}, problem=f"it is not evident which `{source.key}` is meant")
            absent = f"`{source.tool}` gave no result for `{source.key}` {keys[source.key]}"
            return entries.get(keys[source.key], _Entry({}, problem=absent))
        fitting = [
            entry
            for entry in entries.values()
            if all(arguments.get(argument, v) == v for argument, v in entry.arguments.items())
        ]
        if len({entry.value for entry in fitting}) == 1:
            return fitting[-1]
        return _Entry({}, problem=f"it is not evident which result of `{source.tool}` is meant")

    def _read(self, name: str, call: ToolCall, data: Any, failed: bool) -> None:
        source, arguments = self._origins.sources[name], _arguments(call)
        entries = self._entries[name]
        subjects = [repr(sorted(arguments.items()))]
        if source.key:
            named = (key_of(arguments, source.key), key_of(data, source.key))
            subjects = list(dict.fromkeys(value for value in named if value is not None))
        value, problem = None, f"`{source.tool}` failed"
        if len(subjects) > 1:
            problem = f"`{source.tool}` answered about another `{source.key}`"
        elif not failed:
            try:
                found = jmespath.search(source.path, data)
                value = read_value(found, self._origins.policy.variables[name].type)
            except (ValueError, TypeError, RecursionError):
                problem = f"the result of `{source.tool}` has nothing usable at `{source.path}`"
        entries.pop("", None)
        for subject in subjects:
            entries[subject] = _Entry(arguments, value, problem)
            if source.key:
                self.results[source.key][subject] = data if len(subjects) == 1 else None

    def _outdate(self, name: str, call: ToolCall) -> None:
        source, entries = self._origins.sources[name], self._entries.get(name, {})
        arguments = _arguments(call)
        action = self._origins.policy.actions.get(call.name or "")
        named = {*_scalars(arguments)}
        if not isinstance(call.arguments, Mapping) or (
            action and name in action.sets and key_of(arguments, source.key or "") is None
        ):
            subjects = list(entries)
        elif source.key:
            subjects = [value for value in named if value in entries]
        else:
            subjects = [s for s, e in entries.items() if named.intersection(_scalars(e.arguments))]
        problem = f"`{call.name}` was called after `{source.tool}`, whose result may be out of date"
        for subject in subjects:
            entries[subject] = _Entry(entries[subject].arguments, problem=problem)


def _arguments(call: ToolCall | None) -> Mapping[str, Any]:
    return call.arguments if call and isinstance(call.arguments, Mapping) else {}


def _scalars(data: object) -> Iterator[str]:
    pending = [data]
    while pending:
        item = pending.pop()
        if isinstance(item, Mapping | list):
            pending += item.values() if isinstance(item, Mapping) else item
        elif isinstance(item, str | int) and not isinstance(item, bool):
            yield str(item)


def _turns(conversation: Conversation) -> list[list[Message]]:
    """Each from a user's message to the next one; the latest comes first."""
    turns: list[list[Message]] = [[]]
    for message in (*conversation.history, Message("assistant", conversation.answer)):
        if message.role == "user":
            turns.append([])
        turns[-1].append(message)
    return turns[::-1]


def _evident(key: str, turns: Iterable[Sequence[Message]], records: Records) -> str | None:
    """The one record that the latest turn to concern any is about."""
    results = records.results[key]
    mentions = _Mentions(key, results)
    for turn in turns if results else ():
        text = "\n".join(m.text for m in turn if m.role in ("user", "assistant"))
        named, strangers = mentions.within(text)
        if not named:
            calls = exchanges(turn)
            found = [e.call.arguments for e in calls]
            found += [parse_json(e.result.text) for e in calls if e.result]
            named = {value for data in found if (value := key_of(data, key)) is not None}
        if len(named) > 1:
            return None
        if named:
            value = named.pop()
            # A flight number may look like a booking code, but is part of the booking.
            own = {part.lower() for part in _scalars(results.get(value))}
            return value if strangers <= own else None
        if strangers or any(_ANOTHER.search(m.text) for m in turn if m.role == "user"):
            return None
    return None


class _Mentions:
    """Finds in text the records that were looked up, and what looks like the key of another."""

    def __init__(self, key: str, values: Iterable[str]) -> None:
        self._values = {value.lower().lstrip("#"): value for value in values}
        self._patterns = {re.sub(r"\d+", "0", value) for value in self._values}
        self._shapes = {_shape(value.lstrip("#")) for value in values}
        noun = re.escape(re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", key)[0])
        self._introduced = re.compile(rf"(?:#|\b{noun}(?: id| number| no\.?)?:? )$", re.I)

    def within(self, text: str) -> tuple[set[str], set[str]]:
        named, strangers = set(), set()
        for found in _TOKEN.finditer(text):
            token, before = found[0].lower(), text[max(0, found.start() - 40) : found.start()]
            numbered = any(character.isdigit() for character in token)
            introduced = bool(self._introduced.search(before))
            if len(token) < _SHORTEST_BARE_KEY and token.isdigit() and not introduced:
                continue
            sibling = numbered and not token.isdigit()
            sibling = sibling and re.sub(r"\d+", "0", token) in self._patterns
            if token in self._values:
                named.add(self._values[token])
            elif sibling or (numbered and introduced):
                named.add(found[0])
            elif (numbered or found[0].isupper()) and _shape(found[0]) in self._shapes:
                strangers.add(token)
        return named, strangers


def _shape(token: str) -> str:
    return re.sub(r"[^\W_]", "0" if token.isdigit() else "x", token)
