"""Damaged input gives a result or a diagnostic. `run` fails on any other exception."""

import copy
import json
import random

import pytest

from guardrail import Guard
from guardrail.policy.yaml_tree import read_yaml
from tests.models.server import completion

ODD = [
    *("", " ", "a\0b", "\ud800", "`", "a\nb", "²", "1e999999999", "1/0", "9" * 5000, "[red]"),
    *("2026-02-30", "9999-12-31T23:59:59-23:59", "not", "../x"),
    *(None, True, -1, 1.5, float("nan"), 10**30, [], {}, [None], [{}], {"a": None}),
]
QUESTION, ANSWER = "I work full time and have been here 2 years. Am I eligible?", "Yes."
READING = {
    "premises": [
        {"quote": "I work full time", "formula": "employment == full_time"},
        {"quote": "2 years", "formula": "service == 2 years"},
    ],
    "doubts": [],
    "answer": [{"quote": ANSWER, "kind": "statement", "when": "", "then": "eligible"}],
}


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


def damaged(data, count=25):
    """Copies of `data`, each with one odd value."""
    chance = random.Random(0)
    for _ in range(count):
        changed = copy.deepcopy(data)
        holder, key = chance.choice(list(places(changed)))
        holder[key] = chance.choice(ODD)
        yield changed


def statuses(run, file, versions, *command):
    found = set()
    for version in versions:
        file.write_text(json.dumps(version))
        done = run(*command)
        assert done.err if done.code > 1 else done.out
        found.add(done.code)
    return found


@pytest.mark.parametrize(("name", "command"), [("policy.yaml", "lint"), ("cases.yaml", "test")])
def test_a_damaged_policy_folder(run, copy_example, name, command):
    file = copy_example("refund-agent") / name
    data = read_yaml(file.read_text(), name).data
    assert 2 in statuses(run, file, damaged(data), command, file.parent)


def test_a_damaged_bedrock_definition(run, tmp_path):
    definition = json.loads(run("export", "example:leave", "--to", "bedrock").out)
    file, found = tmp_path / "definition.json", set()
    for number, version in enumerate(damaged(definition)):
        found |= statuses(run, file, [version], "import", file, "--out", tmp_path / f"p{number}")
    assert found == {0, 2}


def test_damaged_replies(run, tmp_path):
    check = ("check", "example:leave", "--question", QUESTION, "--answer", ANSWER)
    check += ("--model", "m", "--readings", "1")
    requests, file = tmp_path / "requests.jsonl", tmp_path / "replies.jsonl"
    run(*check, "--requests", requests)

    def line(reading):
        response = {"status_code": 200, "body": completion(json.dumps(reading))}
        return {"custom_id": json.loads(requests.read_text())["custom_id"], "response": response}

    versions = [line(READING), line(READING | {"premises": []}), *damaged(line(READING), 15)]
    versions += map(line, damaged(READING, 15))
    assert {0, 1, 3} <= statuses(run, file, versions, *check, "--replies", file)


def test_a_damaged_trace(run, tmp_path):
    values = {"operation.name": "execute_tool", "tool.name": "drop", "tool.call.arguments": "{}"}
    pairs = [{"key": f"gen_ai.{key}", "value": {"stringValue": v}} for key, v in values.items()]
    span = {"traceId": "t", "spanId": "s", "startTimeUnixNano": "1", "attributes": pairs}
    trace, file = {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}, tmp_path / "t.jsonl"
    assert 0 not in statuses(run, file, damaged(trace), "audit", "example:refund-agent", file)


@pytest.mark.parametrize("odd", ["\ud83d", "\0", "\u202e"])
def test_odd_characters_give_a_result_that_can_be_written(odd):
    result = Guard("example:leave").check(f"I work {odd} part time.", f"You are {odd} eligible.")
    assert json.loads(result.model_dump_json())["ok"] is False


def test_a_case_with_too_many_digits_is_too_complex():
    claim = "service != " + " * ".join(["9" * 59] * 80)
    assert Guard("example:leave").check(claim=claim).verdict == "TOO_COMPLEX"


def test_a_document_of_punctuation_is_empty(run, tmp_path):
    file = tmp_path / "rules.txt"
    file.write_text("?")
    done = run("extract", file, "--out", tmp_path / "policy", "--model", "m")
    assert (done.code, "is empty" in done.err) == (2, True)


def test_an_enum_too_large_for_bedrock(run, make_policy):
    values = {f"v{number}": "A value" for number in range(151)}
    policy = {"format": 1, "name": "p", "variables": {"x": {"type": "enum", "values": values}}}
    done = run("export", make_policy(json.dumps(policy)), "--to", "bedrock")
    assert (done.code, "151 values" in done.err) == (2, True)
