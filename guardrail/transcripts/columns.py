"""Which column or key of a record holds what."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import jmespath

from guardrail.conversation import parse_json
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
    "time": "time timestamp start_time created_at created create_time datetime sent_at date",
    "conversation": "conversation_id session_id chat_id thread_id dialogue_id",
    "role": "role speaker sender author from author_type author_role",
    "content": "content text message body utterance value parts",
}
_FACT = re.compile(r"(?:facts[.:_ ]|fact[.:])\s*(.+)", re.I)
_MOST_SHOWN = 12


@lru_cache(4096)
def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).lower()


_NAMES = {name: [*map(plain, usual.split())] for name, usual in _USUAL.items()}


class Columns:
    """`named` maps a field to the user's own column, or to "" for none."""

    def __init__(self, named: Mapping[str, str] | None = None) -> None:
        self.named = named = named or {}
        taken = [*map(plain, named.values())]
        self._names = {name: [n for n in _NAMES[name] if n not in taken] for name in _NAMES}
        self._names |= {name: [plain(own)] if own else [] for name, own in named.items()}
        self._keys = lru_cache(256)(self._find_keys)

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
        keys = self._keys(tuple(record))
        found = {name: record[own[0]] for name, own in keys.items()}
        for name, path in self.named.items():
            if name not in found and (value := _nested(path, record)) is not None:
                found[name] = value
        if "messages" in keys and _names_a_conversation(keys["messages"][0], found["messages"]):
            found.setdefault("conversation", found.pop("messages"))
        return found

    def refuse_rivals(self, record: Mapping[str, Any], *fields: str) -> None:
        """Taking the wrong one of two would check the wrong text."""
        for name in fields:
            keys = self._keys(tuple(record)).get(name, [])
            if len(rivals := [key for key in keys if plain(key) == name] or keys) > 1:
                both = " and ".join(f"`{key.strip()}`" for key in rivals[:2])
                help = f"choose with --column {name}=NAME, or rename one"
                raise InputError(f"has both {both}; {help}")

    def is_header(self, cells: Iterable[str]) -> bool:
        names = {plain(cell) for cell in cells} - {""}
        heads = {name: plain(re.split(r"[.\[]", path)[0]) for name, path in self.named.items()}
        has = {name for name, own in self._names.items() if names & {*own, heads.get(name)}}
        # A title such as "Conversations" stands alone in its row.
        listed = "messages" in has and (len(names) > 1 or "messages" in {*names, *self.named})
        return "answer" in has or listed or {"role", "content"} <= has or "outputs" in names

    def missing(self, record: Mapping[str, Any]) -> str:
        """Why this record cannot be checked."""
        if wanted := self.named.get("answer") or self.named.get("messages"):
            return f"has no `{wanted}`, only {shown(record)}"
        # The likeliest answer is the last of the texts that read as sentences.
        texts = [key for key, value in record.items() if isinstance(value, str)]
        prose = [key for key in texts if re.search(r"\w[.!]\s*$|\w \w+ \w", record[key])]
        guess = (prose or ["NAME"])[-1]
        option = f'"answer={guess}"' if re.search(r"\W", guess) else f"answer={guess}"
        return f"has no answer or messages, only {shown(record)}; try --column {option}"

    def _find_keys(self, keys: tuple[str, ...]) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for key in keys:
            spellings.setdefault(plain(key), []).append(key)
        found = {
            name: [key for usual in names for key in spellings.get(usual, ())]
            for name, names in self._names.items()
        }
        return {name: own for name, own in found.items() if own}


USUAL = Columns()


def shown(keys: Iterable[str]) -> str:
    return ", ".join([f"`{key[:40]}`" for key in keys if key][:_MOST_SHOWN]) or "nothing"


def structured(value: Any) -> Any:
    """Exports keep lists and objects as JSON text, some twice over, or as Python prints them."""
    if isinstance(value, str) and value.startswith(("{'", "[{'", "[[{'")):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(value)
    while isinstance(value, str) and value.lstrip().startswith(("{", "[", '"{', '"[')):
        if (parsed := parse_json(value)) == value:
            break
        value = parsed
    return value


def _names_a_conversation(key: str, value: object) -> bool:
    """A column called "Conversation" holds either the messages or an id."""
    is_id = isinstance(value, str | int) and re.fullmatch(r"[\w#:./-]+", str(value))
    return bool(is_id) and plain(key) in ("conversation", "chat")


def fact_columns(record: Mapping[str, Any]) -> dict[str, Any]:
    """Columns such as `facts.has_resigned`. An empty cell is a fact that is not known."""
    named = ((_FACT.fullmatch(key.strip()), value) for key, value in record.items())
    return {found[1]: value for found, value in named if found and value != ""}


def _nested(path: str, record: Mapping[str, Any]) -> Any:
    if "." not in path and "[" not in path:
        return None
    try:
        return jmespath.search(path, {key: structured(value) for key, value in record.items()})
    except (ValueError, TypeError):
        return None


def is_private(message: Mapping[str, Any]) -> bool:
    """A note between agents, as help desks mark it."""
    marks = {plain(key): value for key, value in message.items() if isinstance(value, str | bool)}
    public = str(marks.get("public", marks.get("ispublic"))).lower()
    private = str(marks.get("private", marks.get("isprivate"))).lower()
    note = str(marks.get("parttype")).startswith("note")
    return note or public in ("false", "no") or private in ("true", "yes")
