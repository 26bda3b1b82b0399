"""One self-contained HTML file, for `batch` and `audit`.

Entries go to disk in compressed blocks as they come. The page unpacks only the blocks that it
shows or searches, so neither side holds them all.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib import resources
from pathlib import Path
from typing import Any, Literal, Self

import jinja2

from guardrail.conversation import Message
from guardrail.files import replacing
from guardrail.results import CitedRule, PolicyStamp

_BLOCK = 250
_LONGEST_ASIDE = 1500  # characters shown of a system prompt, or of a tool's call or result
_SPEAKERS = {"user": "Customer", "assistant": "Chatbot", "tool": "Tool", "system": "System"}


@dataclass(frozen=True)
class Label:
    """A kind of outcome. The rules behind a `bad` one count as broken."""

    key: str
    title: str
    meaning: str
    tone: Literal["bad", "doubt", "neutral", "good"]


@dataclass(frozen=True)
class Note:
    """One finding. `span` marks words of the entry's text."""

    label: str
    explanation: str
    span: tuple[int, int] | None = None
    rules: Sequence[CitedRule] = ()
    details: Mapping[str, Sequence[str]] = field(default_factory=dict)  # lines under headings


@dataclass(frozen=True)
class Entry:
    id: str | int
    place: str
    label: str
    text: str
    notes: Sequence[Note] = ()
    history: Sequence[Message] = ()
    speaker: str = "Chatbot"
    tags: Sequence[str] = ()  # what else it can be filtered by
    remarks: Sequence[str] = ()


class Report:
    def __init__(
        self, title: str, policy: PolicyStamp, labels: Sequence[Label], unit: str = "answer"
    ) -> None:
        self._title, self._policy, self._unit = title, policy, unit
        self._labels = {label.key: label for label in labels}
        self._counts: Counter[str] = Counter()
        self._broken: Counter[str] = Counter()
        self._rules: dict[str, CitedRule] = {}
        self._block = _Block()
        self._spool = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def add(self, entry: Entry) -> None:
        bad = (note for note in entry.notes if self._labels[note.label].tone == "bad")
        broken = {rule.id: rule for note in bad for rule in note.rules}
        self._counts[entry.label] += 1
        self._broken.update(broken.keys())
        self._rules |= broken
        self._block.add(entry, [entry.label, *(f"rule:{id}" for id in broken), *entry.tags])
        if len(self._block.entries) == _BLOCK:
            self._flush()

    def write(self, path: Path, headline: str, summary: Mapping[str, Any] | None = None) -> None:
        """`summary` is that of a batch, and adds its sections."""
        self._flush()
        self._spool.seek(0)
        style, script = _asset("report.css"), _asset("report.js")
        environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        environment.filters["n"] = "{:,}".format
        environment.filters["percent"] = percent
        page = environment.from_string(_asset("report.html")).generate(
            title=self._title,
            policy=self._policy,
            unit=self._unit,
            headline=headline,
            made=datetime.now(UTC).strftime("%d %B %Y, %H:%M UTC"),
            labels=[vars(label) for label in self._labels.values()],
            counts=self._counts,
            total=self._counts.total(),
            broken=[(self._rules[id], count) for id, count in self._broken.most_common()],
            summary=summary,
            blocks=self._spool,
            block_size=_BLOCK,
            style=style,
            script=script,
            script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        with replacing(path, private=True) as file:
            file.writelines(part.encode(errors="replace") for part in page)

    def _flush(self) -> None:
        if self._block.entries:
            self._spool.write(self._block.packed() + "\n")
            self._block = _Block()


def percent(part: int, whole: int) -> str:
    """Never 0% for something, nor 100% for less than all."""
    share = 100 * part / whole if whole else 0
    if 0 < share < 0.1 or 99.9 < share < 100:
        return "under 0.1%" if share < 0.1 else "over 99.9%"
    return f"{share:.1f}".removesuffix(".0") + "%"


class _Block:
    """Each message points at the one before it, so a conversation is stored once for all turns."""

    def __init__(self) -> None:
        self.entries: list[dict[str, Any]] = []
        self._facets: list[list[str]] = []
        self._messages: dict[tuple[int, str, str], int] = {}
        self._latest: list[tuple[Message, int]] = []

    def add(self, entry: Entry, facets: list[str]) -> None:
        notes = [
            vars(note) | {"rules": [rule.model_dump(exclude_defaults=True) for rule in note.rules]}
            for note in entry.notes
        ]
        self._facets.append(facets)
        shown = {"id": str(entry.id), "notes": notes, "history": self._link(entry.history)}
        self.entries.append(vars(entry) | shown)

    def packed(self) -> str:
        content = {"entries": self.entries, "messages": list(self._messages)}
        return f"{_pack(self._facets)} {_pack(content)}"

    def _link(self, history: Sequence[Message]) -> int:
        """The number of the last message, or -1."""
        known = self._latest
        if not known or len(known) > len(history) or history[len(known) - 1] is not known[-1][0]:
            known.clear()
        for message in history[len(known) :]:
            node = (known[-1][1] if known else -1, _SPEAKERS[message.role], _shown(message))
            known.append((message, self._messages.setdefault(node, len(self._messages))))
        return known[-1][1] if known else -1


def _shown(message: Message) -> str:
    calls = [
        _clip(f"Calls {call.name} with {json.dumps(call.arguments, ensure_ascii=False)}")
        for call in message.calls
    ]
    text = message.text if message.role in ("user", "assistant") else _clip(message.text)
    unread = "(and something that could not be read)" if message.unread else ""
    return "\n".join(filter(None, [text, *calls, unread]))


def _clip(text: str) -> str:
    more = len(text) - _LONGEST_ASIDE
    return f"{text[:_LONGEST_ASIDE]}… ({more:,} more characters)" if more > 0 else text


def _pack(content: object) -> str:
    packed = gzip.compress(json.dumps(content, separators=(",", ":")).encode(), 6, mtime=0)
    return base64.b64encode(packed).decode()


def _asset(name: str) -> str:
    return resources.files("guardrail.batch").joinpath("page", name).read_text(encoding="utf-8")
