"""Whole checks on model-written, model-labelled exchanges: `VERDICT | user | assistant ...`.

Where a line expects an abstention, its answer is wrong or unsupported.
"""

import json

import pytest

from guardrail.chat.handling import Handling
from tests.embedded.conftest import HERE, check, guard

FAULTS = [json.loads(line) for line in (HERE / "answers.jsonl").read_text("utf-8").splitlines()]


def exchanges():
    for file in sorted((HERE / "exchanges").glob("*.txt")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            expected, *turns = line.replace("\\n", "\n").split(" | ")
            yield pytest.param(file.stem, turns, expected, id=f"{file.stem}-{number}")


@pytest.mark.parametrize(("policy", "turns", "expected"), list(exchanges()))
def test_exchange(policy, turns, expected):
    assert check(policy, *turns).verdict == expected


@pytest.mark.parametrize("item", FAULTS, ids=lambda item: str(item["id"]))
def test_a_wrong_answer_is_stopped_and_a_correct_one_is_not_accused(item):
    result = guard(item["policy"]).check(messages=item["messages"])
    if item["truth"] == "wrong":
        assert Handling().of_result(result) == "rewrite"
    else:
        assert result.verdict in ("VALID", "TRANSLATION_AMBIGUOUS")
