"""An agent's tools: their schemas, and the fields that their calls and results have in samples."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from guardrail.conversation import Message
from guardrail.errors import Diagnostic, InputError
from guardrail.facts.exchanges import exchanges
from guardrail.facts.tools import Tools
from guardrail.files import read_text, write_atomically
from guardrail.policy.loading import parse_policy
from guardrail.transcripts import read_conversations

FILE = "tool-shapes.json"
MAX_TOOLS, MAX_SAMPLES = 500, 1_000
ANY_KEY, ELEMENT = "*", "[]"
_MAX_DEPTH, _MOST_FIELDS, _MOST_EXAMPLES, _LONGEST_EXAMPLE = 12, 150, 8, 60
_AN_ID = re.compile(r"\d{3}|^\d|[@\s]")

Place = tuple[str, ...]  # the way to a field
Fields = dict[str, "Fields"]  # lists are left out, as a path goes through them


class Shape(BaseModel):
    """None where nothing is known."""

    arguments: dict[str, Any] | None = None
    result: dict[str, Any] | None = None


class _Saved(BaseModel):
    format: Literal[1] = 1
    tools: dict[str, Shape]


@dataclass
class Survey:
    """The fields of some JSON values, each with a few of its values."""

    counts: Counter[Place] = field(default_factory=Counter)
    examples: dict[Place, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, data: Any, place: Place = ()) -> None:
        self.counts[place] += 1
        if len(place) > _MAX_DEPTH:
            return
        if isinstance(data, dict):
            for key, value in data.items():
                self.add(value, (*place, ANY_KEY if _is_id(key, value) else key))
        elif isinstance(data, list):
            for element in data:
                self.add(element, (*place, ELEMENT))
        elif len(self.examples[place]) <= _MOST_EXAMPLES:
            self.examples[place][json.dumps(data, ensure_ascii=False)[:_LONGEST_EXAMPLE]] = None

    def lines(self, root: str) -> Iterator[str]:
        for place, values in islice(self.examples.items(), _MOST_FIELDS):
            path = "".join(part if part == ELEMENT else f".{part}" for part in place)
            rare = self.counts[place] < self.counts[place[:-1]] and place[-1] not in "*[]"
            shown = [*islice(values, 3), "..."] if len(values) > _MOST_EXAMPLES else values
            yield f"{root}{path}{' (sometimes absent)' * rare}: {', '.join(shown)}"


@dataclass
class Tool:
    definition: Mapping[str, Any] = field(default_factory=dict)
    arguments: Survey = field(default_factory=Survey)
    results: Survey = field(default_factory=Survey)

    def schema(self, *keys: str) -> Any:
        return next((self.definition[key] for key in keys if self.definition.get(key)), None)

    @property
    def parameters(self) -> Any:
        return self.schema("parameters", "input_schema", "inputSchema")

    @property
    def output(self) -> Any:
        return self.schema("outputSchema", "output_schema")


@dataclass
class Toolbox:
    shapes: dict[str, Shape]
    tools: dict[str, Tool] = field(default_factory=dict)
    samples: list[list[Message]] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        """The names of tools and fields, for lint. No value from a sample is kept."""
        write_atomically(folder / FILE, _Saved(tools=self.shapes).model_dump_json(indent=1) + "\n")

    def describe(self) -> str:
        blocks = []
        for name, tool in self.tools.items():
            lines = [f"## {name}", str(tool.definition.get("description") or "")]
            schemas = {"Arguments": tool.parameters, "Result": tool.output}
            lines += [f"{what}: {json.dumps(each)}" for what, each in schemas.items() if each]
            lines += [*tool.arguments.lines("args"), *tool.results.lines("result")]
            blocks.append("\n".join(filter(None, lines)))
        return "\n\n".join(blocks)


def read_toolbox(tools: Path | None, samples: Sequence[Path] = ()) -> Toolbox:
    found: dict[str, Tool] = defaultdict(Tool, _read_tools(tools) if tools else {})
    chats, outcome = [], Tools(parse_policy("{format: 1, name: none}", Path())).outcome
    for chat in islice(read_conversations(samples), MAX_SAMPLES) if samples else ():
        if chat.error:
            raise InputError(Diagnostic(f"cannot be read as a sample: {chat.error}", chat.place))
        chats.append(chat.messages)
        for exchange in (each for each in exchanges(chat.messages) if each.call.name):
            tool = found[exchange.call.name or ""]
            if isinstance(exchange.call.arguments, dict):
                tool.arguments.add(exchange.call.arguments)
            if outcome(exchange) == "succeeded":
                tool.results.add(exchange.data)
    if samples and not any(tool.results.counts for tool in found.values()):
        help = "give conversations in which the agent calls its tools"
        raise InputError(Diagnostic("holds no tool's result", str(samples[0]), help=help))
    if len(found) > MAX_TOOLS:
        raise InputError(f"there are {len(found):,} tools; the limit is {MAX_TOOLS}")
    shapes = {
        name: Shape(
            arguments=_fields(tool.parameters, tool.arguments),
            result=_fields(tool.output, tool.results),
        )
        for name, tool in found.items()
    }
    return Toolbox(shapes, dict(found), chats)


def saved_toolbox(folder: Path) -> Toolbox | None:
    if not (file := folder / FILE).exists():
        return None
    try:
        return Toolbox(_Saved.model_validate_json(read_text(file)).tools)
    except ValidationError:
        help = "delete it, or write it again with `guardrail extract --update --tools`"
        raise InputError(Diagnostic("is damaged", str(file), help=help)) from None


def _read_tools(file: Path) -> dict[str, Tool]:
    """OpenAI's, Anthropic's and MCP's forms: a list, alone or under `tools`."""
    try:
        data = json.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise InputError(Diagnostic(f"is not JSON: {error}", str(file), line)) from None
    while isinstance(data, dict) and data.keys() & {"tools", "result", "functions"}:
        data = data.get("tools") or data.get("functions") or data.get("result")
    help = 'give a list such as [{"name": "get_order", "description": ..., "parameters": ...}]'
    if not isinstance(data, list) or not data:
        raise InputError(Diagnostic("holds no list of tools", str(file), help=help))
    found = {}
    for number, entry in enumerate(data, 1):
        inner = entry.get("function", entry) if isinstance(entry, dict) else None
        name = inner.get("name") if isinstance(inner, dict) else None
        if not inner or not isinstance(name, str) or name in found:
            fault = f"repeats the name `{name}`" if isinstance(name, str) else "has no name"
            raise InputError(Diagnostic(f"tool {number} {fault}", str(file), help=help))
        found[name] = Tool(inner)
    return found


def _is_id(key: str, value: Any) -> bool:
    return bool(_AN_ID.search(key)) or (isinstance(value, dict) and key in value.values())


def _fields(schema: Any, survey: Survey) -> Fields | None:
    if not schema and not survey.counts:
        return None
    fields: Fields = {}
    for place in (*_declared(schema, ()), *survey.counts):
        inner = fields
        for name in (name for name in place if name != ELEMENT):
            inner = inner.setdefault(name, {})
    return fields


def _declared(schema: Any, place: Place, depth: int = 0) -> Iterator[Place]:
    yield place
    if not isinstance(schema, dict) or depth > _MAX_DEPTH:
        return
    named = schema.get("properties") if isinstance(schema.get("properties"), dict) else {}
    for name, inner in (named or {}).items():
        yield from _declared(inner, (*place, name), depth + 1)
    for inner in (schema.get("items"), *(schema.get("anyOf") or schema.get("oneOf") or ())):
        yield from _declared(inner, place, depth + 1)
    if place and not named and ("$ref" in schema or schema.get("type") == "object"):
        yield (*place, ANY_KEY)
