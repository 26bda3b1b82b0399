"""Which column or key of a record holds what."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import jmespath

from guardrail.errors import Diagnostic, InputError, suggest

# The usual names of each field, the likeliest first.
_USUAL = {
    "id": "id record_id message_id request_id case_id ticket_id ticket ticket_number uuid",
    "question": """question prompt query input user user_message user_input user_query
        user_question user_text customer customer_message customer_question human instruction q""",
    "answer": """answer response reply output completion assistant assistant_message
        assistant_response assistant_reply bot bot_message bot_response bot_reply bot_answer chatbot
        chatbot_response chatbot_answer agent_message agent_response agent_reply ai_response
        model_response model_output actual_output a""",
    "messages": """messages conversation conversations transcript traj trajectory dialogue dialog
        chat turns history chat_history""",
    "facts": "facts",
    "expected": "expected_verdict expected",
    "time": "time timestamp created_at created datetime date_time sent_at date",
    "conversation": "conversation_id session_id chat_id thread_id dialogue_id",
    "role": "role speaker sender author from",
    "content": "content text message body utterance value parts",
}
_NAMES = {name: tuple(usual.split()) for name, usual in _USUAL.items()}
# Taking the wrong one of two would check the wrong text.
_NEVER_GUESSED = ("question", "answer", "content")
_FACT = re.compile(r"(?:facts[.:_ ]|fact[.:])\s*(.+)", re.I)
_MOST_SHOWN = 12


@lru_cache(4096)
def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).lower()


_PLAIN = {name: [*map(plain, usual)] for name, usual in _NAMES.items()}


@dataclass(frozen=True)
class Columns:
    """`named` maps a field to the user's own column, or to "" for none."""

    named: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, pairs: Iterable[str]) -> Columns:
        named = {}
        for pair in pairs:
            name, equals, column = (part.strip() for part in pair.partition("="))
            if not equals or name.lower() not in _NAMES:
                help = suggest(name, _NAMES) if equals else None
                help = help or f"write FIELD=NAME, where FIELD is one of {', '.join(_NAMES)}"
                raise InputError(Diagnostic(f"--column `{pair}` names no field", help=help))
            named[name.lower()] = column
        return cls(named)

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """The record's value for each field that it has."""
        keys = self._keys(record)
        found = {name: record[key] for name, key in keys.items()}
        for name, path in self.named.items():
            if name not in found and (value := _nested(path, record)) is not None:
                found[name] = value
        if _names_a_conversation(keys.get("messages", ""), found.get("messages")):
            found.setdefault("conversation", found.pop("messages"))
        return found

    def is_header(self, cells: Iterable[str]) -> bool:
        names = {plain(cell) for cell in cells} - {""}
        has = {name for name in _NAMES if names.intersection(self._candidates(name))}
        # A title such as "Conversations" stands alone in its row.
        listed = "messages" in has and (len(names) > 1 or "messages" in {*names, *self.named})
        return "answer" in has or listed or {"role", "content"} <= has

    def missing(self, keys: Iterable[str]) -> str:
        """Why a record with these keys cannot be checked."""
        shown = ", ".join([f"`{key[:40]}`" for key in keys if key][:_MOST_SHOWN]) or "nothing"
        wanted = self.named.get("answer") or self.named.get("messages")
        if wanted:
            return f"has no `{wanted}`, only {shown}"
        return f"has no answer or messages, only {shown}; name one with --column answer=NAME"

    def _candidates(self, name: str) -> list[str]:
        if name in self.named:
            return [plain(self.named[name])] if self.named[name] else []
        taken = [*map(plain, self.named.values())]
        return [usual for usual in _PLAIN[name] if usual not in taken] if taken else _PLAIN[name]

    def _keys(self, record: Mapping[str, Any]) -> dict[str, str]:
        spellings: dict[str, list[str]] = {}
        for key in record:
            spellings.setdefault(plain(key), []).append(key)
        found = {}
        for name in _NAMES:
            keys = [key for usual in self._candidates(name) for key in spellings.get(usual, ())]
            rivals = spellings.get(name, keys) if name not in self.named else keys
            if len(keys) > 1 and len(rivals) > 1 and name in _NEVER_GUESSED:
                both = " and ".join(f"`{key.strip()}`" for key in rivals[:2])
                raise InputError(
                    f"has both {both}; choose with --column {name}=NAME, or rename one"
                )
            if keys:
                found[name] = keys[0]
        return found


def _names_a_conversation(key: str, value: object) -> bool:
    """A column called "Conversation" holds either the messages or an id."""
    is_id = isinstance(value, str | int) and re.fullmatch(r"[\w#:./-]+", str(value))
    return bool(is_id) and plain(key) in ("conversation", "chat")


def fact_columns(record: Mapping[str, Any]) -> dict[str, Any]:
    """Columns such as `facts.has_resigned`. An empty cell is a fact that is not known."""
    named = ((_FACT.fullmatch(key.strip()), value) for key, value in record.items())
    return {found[1]: value for found, value in named if found and value != ""}


def _nested(path: str, record: Mapping[str, Any]) -> Any:
    try:
        return jmespath.search(path, record) if "." in path or "[" in path else None
    except (ValueError, TypeError):
        return None
