"""One self-contained HTML file, for `batch` and `audit`.

Entries go to disk in compressed blocks as they come. The page unpacks only the blocks that it
shows or searches, so neither side holds them all.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
import re
import tempfile
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib import resources
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

import jinja2

from guardrail.conversation import Message
from guardrail.english.markup import Plain, to_plain
from guardrail.files import replacing
from guardrail.results import PolicyStamp
from guardrail.views.findings import Card
from guardrail.views.index import Index, percent
from guardrail.views.outcomes import Outcome

_BLOCK = 250
_LONGEST_ASIDE = 1500  # characters shown of a system prompt, or of a tool's call or result
_SPEAKERS = {"user": "Customer", "assistant": "Chatbot", "tool": "Tool", "system": "System"}
_LAYOUT = re.compile(r"^(?:```\w*$\n?|[-*_]{3,}$|> ?|( *)[-*+] )", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    id: str | int
    place: str
    outcome: str
    text: str
    cards: Sequence[Card] = ()
    history: Sequence[Message] = ()
    speaker: str = "Chatbot"
    remarks: Sequence[str] = ()
    time: str = ""


class Report:
    """Entries are added in the order in which `index` numbers them."""

    def __init__(
        self, title: str, policy: PolicyStamp, outcomes: Sequence[Outcome], unit: str = "answer"
    ) -> None:
        self._about = {"title": title, "policy": policy, "unit": unit}
        self._outcomes = [*map(vars, outcomes)]
        self._block = _Block()
        self._spool = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def add(self, entry: Entry) -> None:
        self._block.add(entry)
        if len(self._block.entries) == _BLOCK:
            self._flush()

    def write(self, path: Path, headline: str, index: Index, **sections: Any) -> None:
        """`sections` are what a batch adds to the page."""
        self._flush()
        self._spool.seek(0)
        style, script = _asset("report.css"), _asset("report.js")
        environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        environment.filters |= {"n": "{:,}".format, "percent": percent}
        lists = {facet: numbers.tolist() for facet, numbers in index.lists.items()}
        page = environment.from_string(_asset("report.html")).generate(
            **self._about,
            **sections,
            headline=headline,
            made=datetime.now(UTC).strftime("%d %B %Y, %H:%M UTC"),
            outcomes=self._outcomes,
            index=index,
            link=lambda *facets: "#" + urlencode({"only": facets}, doseq=True, safe=":"),
            lists=_pack({"lists": lists, "names": index.names}),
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


def _clean(text: str) -> Plain:
    """As the customer saw it, without the marks of Markdown or HTML."""
    return to_plain(text).sub(_LAYOUT, lambda found: [] if found[1] is None else [found[1] + "• "])


def _cleaned(entry: Entry) -> Mapping[str, Any]:
    if entry.speaker != "Chatbot" or (plain := _clean(entry.text)).text == entry.text:
        return {}
    cards = []
    for card in entry.cards:
        spans = [(bisect_left(plain.starts, a), bisect_right(plain.ends, b)) for a, b in card.spans]
        quotes = [plain.text[a:b].strip("• ") for a, b in spans] or card.quotes
        cards.append(replace(card, spans=spans, quotes=quotes))
    return {"text": plain.text, "logged": entry.text, "cards": cards}


class _Block:
    """Each message points at the one before it, so a conversation is stored once for all turns."""

    def __init__(self) -> None:
        self.entries: list[dict[str, Any]] = []
        self._messages: dict[tuple[int, str, str], int] = {}
        self._latest: list[tuple[Message, int]] = []

    def add(self, entry: Entry) -> None:
        shown = {"id": str(entry.id), "history": self._link(entry.history), **_cleaned(entry)}
        self.entries.append(vars(entry) | shown)

    def packed(self) -> str:
        return _pack({"entries": self.entries, "messages": list(self._messages)})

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
    text = _clean(message.text).text if message.role == "assistant" else message.text
    text = text if message.role in ("user", "assistant") else _clip(text)
    unread = "(and something that could not be read)" if message.unread else ""
    return "\n".join(filter(None, [text, *calls, unread]))


def _clip(text: str) -> str:
    more = len(text) - _LONGEST_ASIDE
    return f"{text[:_LONGEST_ASIDE]}… ({more:,} more characters)" if more > 0 else text


def _pack(content: object) -> str:
    text = json.dumps(content, separators=(",", ":"), default=vars)
    packed = gzip.compress(text.encode(), 6, mtime=0)
    return base64.b64encode(packed).decode()


def _asset(name: str) -> str:
    return resources.files("guardrail.views").joinpath("page", name).read_text(encoding="utf-8")
