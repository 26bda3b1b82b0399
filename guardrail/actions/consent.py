"""`confirmed`: the assistant put a call to the customer, and their latest message agrees to it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from guardrail.actions.arguments import spoken
from guardrail.conversation import Message, ToolCall
from guardrail.english.assent import (
    asks_to_go_ahead,
    is_plain_yes,
    names_a_sum,
    offers,
    questions,
    says_yes,
)
from guardrail.english.deeds import stems
from guardrail.english.words import split_name
from guardrail.facts.exchanges import arguments_of, exchanges, scalars
from guardrail.facts.records import Records
from guardrail.facts.tools import Tools
from guardrail.models.completions import parse_json
from guardrail.models.gateway import Gateway, Request
from guardrail.models.prompts import load_prompt
from guardrail.policy.facts import read_number

_TOKEN = re.compile(r"\w+(?:-\w+)*")
_FIGURE = re.compile(r"\d[\d,]{0,30}(?:\.\d{1,9})?")
_ID = re.compile(r"\d{5,}|.*[a-z].*")  # not an amount or a date, which are said in many ways
_LARGEST_COUNT = 10  # a count may be said in a word, or as "one more"
_CONTEXT, _LONGEST_QUOTE = 6, 300
_FIELDS = {"put": "boolean", "agrees": "boolean", "quote": "string", "why": "string"}
_SCHEMA = {
    "type": "object",
    "properties": {name: {"type": kind} for name, kind in _FIELDS.items()},
    "required": list(_FIELDS),
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Consent:
    quote: str | None = None  # the customer's words, if they agree
    why_not: str = ""
    settled: bool = True  # no model need be asked


class Consents:
    """Safe to share between threads."""

    def __init__(self, tools: Tools) -> None:
        self._tools, self._actions = tools, tools.policy.actions
        # "Is this your order?" puts no action on an order to anyone.
        nouns = set().union(*map(stems, [*tools.records, *tools.labels]))
        named = {tool: stems(tool) - nouns for tool in self._actions}
        shared = Counter(s for tool in named if tools.is_write(tool) for s in named[tool])
        # The words that tell a tool from the others, and the verb that says what it does.
        self._words = {
            t: {s for s in own if shared[s] < 2} or own or stems(t) for t, own in named.items()
        }
        self._verbs = {
            t: stems(split_name(t).partition(" ")[0]) for t in named if tools.is_write(t)
        }

    def by_wording(self, call: ToolCall, history: Sequence[Message], records: Records) -> Consent:
        proposal, answer, _, end = self._last_exchange(history)
        if not proposal.strip() or not answer.strip():
            return Consent(why_not="It has not been put to the customer.")
        made = (
            e for e in exchanges(history[end:]) if e.result and self._tools.outcome(e) != "failed"
        )
        if any((e.call.name, e.call.arguments) == (call.name, call.arguments) for e in made):
            return Consent(why_not="It was done once already since the customer last spoke.")
        quote = answer.strip()[:_LONGEST_QUOTE]
        tool = call.name or ""
        words, verb = self._words[tool], self._verbs.get(tool, set())
        if not says_yes(answer, words | verb):
            return Consent(None, f'Their latest message is no clear yes: "{quote}"', settled=False)
        asked = questions(proposal)
        put = [each for each in asked if offers(each, words, verb) and self._may_be_of(tool, each)]
        described = bool(words & stems(proposal))
        goes_ahead = any(map(asks_to_go_ahead, put)) and self._may_be_of(tool, proposal)
        if not (put and described) and not goes_ahead:
            return Consent(None, "The question that they answered was not about it.", settled=False)
        if unsaid := self._unsaid(call, proposal, answer, records):
            return Consent(None, f"What they agreed to did not include {unsaid}.", settled=False)
        return Consent(quote, settled=described and put == asked and is_plain_yes(answer))

    def _may_be_of(self, tool: str, text: str) -> bool:
        """Unless it speaks of another deed, and not of this one."""
        said = stems(text)
        deeds = {other for other, verb in self._verbs.items() if verb & said}
        return tool in deeds or not deeds

    def by_model(self, call: ToolCall, history: Sequence[Message], gateway: Gateway) -> Consent:
        proposal, answer, start, _ = self._last_exchange(history)
        earlier = [m for m in history[:start] if m.role in ("user", "assistant") and m.text]
        material = {
            "call": {"tool": call.name, "arguments": call.arguments},
            "earlier": [{m.role: m.text} for m in earlier[-_CONTEXT:]],
            "assistant": proposal,
            "customer": answer,
        }
        messages = [
            {"role": "system", "content": load_prompt("consent.md")},
            {"role": "user", "content": json.dumps(material, ensure_ascii=False, default=str)},
        ]
        [reply] = gateway.ask([Request(messages, _SCHEMA)])
        match parse_json(reply.text):
            case {"put": True, "agrees": True, "quote": str(quote)} if quote.strip() and (
                " ".join(quote.split()) in " ".join(answer.split())
            ):
                return Consent(quote[:_LONGEST_QUOTE])
            case {"put": False, "why": str(why)} | {"agrees": False, "why": str(why)}:
                return Consent(why_not=why[:_LONGEST_QUOTE])
        return Consent(why_not=f"Their answer was not read: {reply.problem or 'no usable reply'}.")

    def _last_exchange(self, history: Sequence[Message]) -> tuple[str, str, int, int]:
        """What the assistant last said that got an answer, that answer, and where they are."""
        proposal: list[str] = []
        answer: list[str] = []
        start = end = 0
        for index in reversed(range(len(history))):
            message = history[index]
            if message.role == "user":
                if proposal:
                    break
                answer.append(message.text)
                end = end or index + 1
            elif message.role == "assistant" and answer:
                proposal += filter(None, [spoken(message, self._actions)])
                start = index
        return "\n".join(proposal[::-1]), "\n".join(answer[::-1]), start, end

    def _unsaid(self, call: ToolCall, proposal: str, answer: str, records: Records) -> str | None:
        """An id or an amount of the call, where the two spoke of others like it instead."""
        ids = {id.lower().lstrip("#"): id for id in scalars(call.arguments)}
        named = self._tools.named_by(call)
        for text in (answer, f"{proposal}\n{answer}"):
            tokens = set(_TOKEN.findall(text.lower()))
            for kind, filed in records.filed.items():
                key = named.get(kind.label) or ""
                known = {id.lower().lstrip("#") for id in filed}
                if key and key.lower().lstrip("#") not in tokens and (tokens & known) - {*ids}:
                    return f"`{kind.label}` {key}"
            others, every = _shapes(tokens - {*ids}), _shapes(tokens)
            for id, written in ids.items():
                # The account that pays need not be named beside the one that is paid.
                shapes = others if text is answer or written in named.values() else every
                if id not in tokens and _ID.fullmatch(id) and _shapes([id]) & shapes:
                    return written
        figures = {read_number(f.replace(",", "")) for f in _FIGURE.findall(f"{proposal} {answer}")}
        for name, raw in arguments_of(call).items():
            amount, is_sum = None, names_a_sum(name)
            with suppress(ValueError):
                amount = read_number(raw) if is_sum or not isinstance(raw, str) else None
            spelt = (
                amount and (amount > _LARGEST_COUNT or (is_sum and figures)) and name not in named
            )
            if amount and spelt and figures.isdisjoint((amount, amount / 100)):
                return f"`{name}` {raw}"
        return None


def _shapes(tokens: Iterable[str]) -> set[str]:
    return {re.sub(r"\d", "0", token) for token in tokens if re.search(r"\d", token)}
