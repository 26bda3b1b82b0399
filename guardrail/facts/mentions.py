"""Which record an answer is about, by a claim's label or by what the conversation names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from guardrail.conversation import Conversation, Message
from guardrail.facts.exchanges import as_key, exchanges, scalars
from guardrail.facts.records import Records
from guardrail.facts.tools import Tools

_TOKEN = re.compile(r"\w+(?:[-./@]\w+)*")
_ANOTHER = re.compile(r"\b(?:an)?others?\b|\b(?:different|second|previous|both|all my)\b", re.I)
_SHORTEST_BARE_KEY = 4  # a shorter one, such as 7, names a record only after a word such as "order"


def labelled(case: str, given: dict[str, str], records: Records) -> dict[str, str]:
    """The key of the one record that a label such as `#A17` or `order A17` names, if any."""
    ids = {(kind.label, id) for kind, filed in records.filed.items() if kind.key for id in filed}
    ids |= given.items()
    found = {(label, id) for label, id in ids if id == case} or {
        (label, id)
        for label, id in ids
        if _bare(case) in (_bare(id), f"{_noun(label).lower()} {_bare(id)}")
    }
    return dict(found) if len(found) == 1 else {}


def _bare(text: str) -> str:
    return text.replace("#", "").strip().lower()


def _noun(key: str) -> str:
    return re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", key)[0]


def turns_of(conversation: Conversation) -> list[list[Message]]:
    """Each from a user's message to the next one; the latest comes first."""
    turns: list[list[Message]] = [[]]
    for message in (*conversation.history, Message("assistant", conversation.answer)):
        if message.role == "user":
            turns.append([])
        turns[-1].append(message)
    return turns[::-1]


def evident(
    key: str, turns: Iterable[Sequence[Message]], tools: Tools, records: Records
) -> str | None:
    """The one record that the latest turn to concern any is about."""
    kinds = [kind for kind in tools.kinds if kind.label == key]
    results = {id: filed.data for kind in kinds for id, filed in records.filed[kind].items()}
    mentions = _Mentions(key, results)
    for turn in turns if results else ():
        text = "\n".join(m.text for m in turn if m.role in ("user", "assistant"))
        named, strangers = mentions.within(text)
        if not named:
            calls = exchanges(turn)
            found = [tools.named_by(e.call).get(key) for e in calls]
            found += [
                as_key(k.key_in(e.data, e.call.name in k.tools)) for e in calls for k in kinds
            ]
            named = {value for value in found if value is not None}
        if len(named) > 1:
            return None
        if named:
            value = named.pop()
            # A flight number may look like a booking code, but is part of the booking.
            own = {part.lower() for part in scalars(results.get(value))}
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
        noun = re.escape(_noun(key))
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
