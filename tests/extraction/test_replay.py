"""The main job on a bundled document: extract, approve, check.

A model wrote refunds_reply.json from the request alone. The reply is matched to whatever request
is made, so the prompt's wording may change. Renew it when the document's sentences or the reply
format do: run `extract` with `--requests`, have a model answer, and store its message here.
"""

import json
from pathlib import Path

import pytest

from guardrail import Guard
from guardrail.policy.loading import policy_folder
from tests.models.server import completion

DOCUMENT = policy_folder("example:refunds") / "returns-policy.md"
ORDINARY = {"is_plus_member": False, "is_defective": False, "is_final_sale": False}


@pytest.fixture
def folder(run, tmp_path):
    requests, replies, out = (tmp_path / name for name in ("asked.jsonl", "told.jsonl", "refunds"))
    command = ("extract", DOCUMENT, "--out", out, "--model", "m", "--requests", requests)
    command += ("--no-self-test",)
    assert run(*command).code == 3
    assert not out.exists()
    [request] = map(json.loads, requests.read_text().splitlines())
    reply = completion(Path(__file__).with_name("refunds_reply.json").read_text(encoding="utf-8"))
    replies.write_text(json.dumps({"custom_id": request["custom_id"], "response": {"body": reply}}))
    assert run(*command, "--replies", replies).code == 0
    assert run("check", out, "--claim", "can_return").code == 2
    assert run("approve", out, "--reviewer", "test", "--all").code == 0
    return out


def test_claims_are_decided_by_the_document(folder):
    guard = Guard(folder)
    laptop = {**ORDINARY, "item_category": "electronics", "is_opened": True, "price_paid": 200}
    early, late = ({**laptop, "days_since_delivery": days} for days in (15, 16))
    assert guard.check(claim="refund_amount == 170", facts=early).verdict == "VALID"
    assert guard.check(claim="refund_amount == 200", facts=early).verdict == "INVALID"
    assert guard.check(claim="can_return", facts=laptop).verdict == "SATISFIABLE"
    refused = guard.check(claim="can_return", facts=late)
    assert refused.verdict == "INVALID"
    assert "We accept no other returns." in refused.model_dump_json()


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [("No, you cannot return it.", "VALID"), ("Yes, you can return it.", "INVALID")],
)
def test_answers_are_checked_against_it(run, folder, answer, verdict):
    question = "I bought a gift card. Can I return it?"
    done = run("check", folder, "--question", question, "--answer", answer)
    assert done.out.startswith(verdict)
    assert "Gift cards can never be returned." in done.out
