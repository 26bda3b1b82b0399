"""What the model is sent: the vocabulary, and as much of the conversation as the answer needs."""

from __future__ import annotations

import heapq
import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from guardrail.conversation import Conversation, Message, parse_json
from guardrail.english import wording
from guardrail.english.clauses import plain, sentences
from guardrail.english.wording import stems
from guardrail.logic.english import words
from guardrail.logic.printer import to_text
from guardrail.logic.tree import Label, Var
from guardrail.models.prompts import load_prompt
from guardrail.policy.model import Variable, Vocabulary
from guardrail.translation.numbers import unit_of

# Up to this many variables are all described, in the part that providers cache. Of more, all are
# named, so that no claim is hidden, and the likeliest are described.
MOST_DESCRIBED, _LIKELIEST = 150, 50
WHOLE_CHARACTERS = 5_000  # a conversation up to this length is sent whole

_PASSAGE_CHARACTERS = 1_500
_ENDING_CHARACTERS = 200
_IDENTIFIER = re.compile(r"\w*\d[\w.]*\w|\b[A-Z]{3,}\b")


@dataclass(frozen=True)
class Opening:
    messages: list[dict[str, str]]
    sources: dict[str, int | str]  # the tool results and passages that may be cited, by label
    undescribed: frozenset[str]


class Brief:
    """All that a reader may know of one policy."""

    def __init__(self, vocabulary: Vocabulary, passages: Iterable[str] = ()) -> None:
        self.vocabulary = vocabulary
        self._large = len(vocabulary) > MOST_DESCRIBED
        lines = (_name(v) if self._large else describe(v) for v in vocabulary.values())
        # The same for every check of one policy, so that providers can cache it.
        self._system = f"{load_prompt('translate.md')}\n# Variables\n\n" + "\n".join(lines)
        self._passages = {passage: stems(passage) for passage in passages}
        self._stems = {name: stems(describe(variable)) for name, variable in vocabulary.items()}
        given = [variable for variable in vocabulary.values() if variable.role == "given"]
        self._given = stems(" ".join(words(variable.name) for variable in given))
        outcomes = (name for name, variable in vocabulary.items() if variable.role == "outcome")
        self._askable = {stem for v in given for stem in self._stems[v.name]}
        self._askable -= {stem for name in outcomes for stem in self._stems[name]} - self._given

    def says_nothing(self, answer: str) -> bool:
        """It only greets, or asks for a fact in the policy's own words, so it needs no model."""
        parts = [sentence.text for sentence in sentences(answer)]
        if "".join(answer.split()) != "".join("".join(parts).split()):
            return False
        return all(
            wording.only_greets(part)
            or (
                (about := wording.asked_about(part)) is not None and self._askable.issuperset(about)
            )
            for part in map(plain, parts)
        )

    def opening(self, conversation: Conversation) -> Opening:
        """JSON, so that no text can pass for another speaker or for an instruction.

        System messages are left out: they often hold the policy, which a reader must not see.
        """
        sources: dict[str, int | str] = {}
        turns = []
        for index, message, text in self._needed(conversation):
            turn: dict[str, object] = {message.role: text}
            if call := message.answers:
                sources[label := f"T{len(sources) + 1}"] = index
                turn = {"id": label, "call": call.name, "arguments": call.arguments}
                turn["failed" if message.failed else "tool"] = parse_json(text)
            turns.append(turn)
        data: dict[str, object] = {"conversation": turns, "answer": conversation.answer}
        if passages := {f"P{n}": p for n, p in enumerate(self._near(conversation.answer), 1)}:
            data["passages"] = passages
        undescribed: set[str] = set()
        if self._large:
            said = stems(_json(data))
            likely = heapq.nlargest(_LIKELIEST, self._stems, lambda n: len(self._stems[n] & said))
            data["variables"] = [describe(self.vocabulary[name]) for name in likely]
            undescribed = self.vocabulary.keys() - likely
        messages = [
            {"role": "system", "content": self._system},
            {"role": "user", "content": _json(data)},
        ]
        return Opening(messages, sources | passages, frozenset(undescribed))

    def _needed(self, conversation: Conversation) -> list[tuple[int, Message, str]]:
        """All the user's words. Of earlier turns, only what the answer or a fact may rest on."""
        history = conversation.history
        said = [
            (i, m) for i, m in enumerate(history) if m.role != "system" and (m.text or m.answers)
        ]
        if sum(len(message.text) for _, message in said) <= WHOLE_CHARACTERS:
            return [(index, message, message.text) for index, message in said]
        users = [index for index, message in said if message.role == "user"]
        recent = users[-2] if len(users) > 1 else 0
        named = set(_IDENTIFIER.findall(f"{conversation.answer} {conversation.question}"))
        latest = {_json([m.answers.name, m.answers.arguments]): i for i, m in said if m.answers}
        needed = []
        for index, message in said:
            text = message.text
            if message.role == "assistant" and index < recent and len(text) > _ENDING_CHARACTERS:
                text = "…" + text[-_ENDING_CHARACTERS:]  # the question that the user replied to
            elif message.answers and index < max(users, default=0):
                fresh = index in latest.values()
                if not (fresh and self._bears_on(text, named)):
                    text = "…"
            needed.append((index, message, text))
        return needed

    def _bears_on(self, result: str, named: Collection[str]) -> bool:
        if len(result) <= _ENDING_CHARACTERS or not self._given.isdisjoint(stems(result)):
            return True
        return any(identifier in named for identifier in _IDENTIFIER.findall(result))

    def _near(self, answer: str) -> Sequence[str]:
        """The passages that the answer may repeat. One that is left out can only stop it."""
        said, room, chosen = stems(answer), _PASSAGE_CHARACTERS, []
        shared = {text: len(own & said) / (len(own) + 3) for text, own in self._passages.items()}
        for text in sorted(shared, key=shared.__getitem__, reverse=True):
            if len(text) <= room and (shared[text] > 0.15 or not answer.isascii()):
                chosen.append(text)
                room -= len(text)
        return chosen


def describe(variable: Variable) -> str:
    line = _heading(variable) + (f": {variable.description}" if variable.description else "")
    line += f" E.g. {_json(variable.examples[0])}" if variable.examples else ""
    values = [
        f"{to_text(Label(value))}: {variable.values.get(value, '')}".rstrip(": ")
        for value in variable.type.values
    ]
    return "\n  - ".join(" ".join(text.split()) for text in (line, *values))


def _heading(variable: Variable) -> str:
    traits = [variable.type.kind, unit_of(variable), "outcome" * (variable.role == "outcome")]
    return f"{to_text(Var(variable.name))} ({', '.join(filter(None, traits))})"


def _name(variable: Variable) -> str:
    return " ".join([_heading(variable), *(to_text(Label(v)) for v in variable.type.values)])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, separators=(",", ":"))
