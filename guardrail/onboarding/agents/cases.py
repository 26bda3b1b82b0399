"""The cases in cases.yaml that hold a conversation and a call, with the decision to expect."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from guardrail.actions.decisions import Decision, Reason
from guardrail.errors import Diagnostic, InputError
from guardrail.files import read_text
from guardrail.pipeline import Pipeline
from guardrail.policy.schema import Shape, validate
from guardrail.policy.yaml_tree import YamlTree, read_yaml
from guardrail.results import Record

Expected = Reason | Literal["denied"]


class CallShape(Shape):
    tool: str
    arguments: dict[str, Any] | None = None


class CallCase(Shape):
    name: str
    facts: dict[str, str | None] | None = None
    messages: list[dict[str, Any]] | None = None
    call: CallShape
    expect: Expected


class CallResult(Record):
    name: str
    line: int
    expect: Expected
    passed: bool
    decision: Decision


def is_call_case(entry: object) -> bool:
    return isinstance(entry, dict) and "call" in entry


def run_call_cases(pipeline: Pipeline, folder: Path) -> list[CallResult]:
    """Every faulty case is reported at once."""
    if not (file := folder / "cases.yaml").exists():
        return []
    tree = read_yaml(text := read_text(file), str(file))
    entries = tree.data.get("cases") if isinstance(tree.data, dict) else None
    if not isinstance(entries, list) or not any(map(is_call_case, entries)):
        return []
    # Elsewhere a scalar is text until its variable's type is known. Here 5 and "5" must differ.
    try:
        typed = json.loads(json.dumps(YAML(typ="safe").load(text), default=_iso))["cases"]
    except (YAMLError, ValueError, TypeError) as error:
        help = "put quotes around a key, or a date, that is meant as text"
        raise InputError(Diagnostic(f"cannot be read: {error}", str(file), help=help)) from None
    results: list[CallResult] = []
    problems: list[Diagnostic] = []
    for index in (index for index, entry in enumerate(entries) if is_call_case(entry)):
        line = tree.line(("cases", index))
        places = {at[2:]: place for at, place in tree.places.items() if at[:2] == ("cases", index)}
        try:
            case = validate(CallCase, YamlTree(tree.file, entries[index], places))
            messages = [m for entry in typed[index].get("messages") or () for m in _messages(entry)]
            arguments = typed[index]["call"].get("arguments")
            found = pipeline.authorize(
                case.call.tool, arguments, facts=case.facts, messages=messages
            )
        except InputError as error:
            problems += (
                d if d.file else replace(d, file=tree.file, line=line) for d in error.diagnostics
            )
            continue
        passed = case.expect == found.reason or (case.expect == "denied" and not found)
        results.append(
            CallResult(name=case.name, line=line, expect=case.expect, passed=passed, decision=found)
        )
    if problems:
        raise InputError(*problems)
    return results


def _iso(moment: Any) -> str:
    return str(moment).replace(" ", "T")


def _messages(entry: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """`user: ...`, `assistant: ...` and `{tool, arguments, result}`, or a provider's own form."""
    if len(entry) == 1 and (role := next(iter(entry))) in ("user", "assistant"):
        yield {"role": role, "content": str(entry[role])}
    elif "tool" in entry and entry.keys() <= {"tool", "arguments", "result"}:
        function = {"name": entry["tool"], "arguments": entry.get("arguments") or {}}
        yield {"role": "assistant", "tool_calls": [{"id": "case", "function": function}]}
        if "result" in entry:
            result = entry["result"]
            content = result if isinstance(result, str) else json.dumps(result)
            yield {"role": "tool", "tool_call_id": "case", "content": content}
    else:
        yield entry
