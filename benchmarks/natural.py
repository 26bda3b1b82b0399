"""What the wrapper does with natural answers under its defaults, beside a model as judge.

    python -m benchmarks.natural [SET] --model NAME [--requests FILE] [--replies FILE]...

SET holds a folder for each policy, with `policy.yaml`, `terms.md` and `cases.jsonl`. The real
wrapper runs against a chatbot whose first answer is the case's. All that the wrapper asks of it
after that goes to the model. With --rewrite the model is asked again too, without the document.
"""

from __future__ import annotations

import argparse
import json
import logging
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx2
from openai import OpenAI

from guardrail import Guard, RepliesPending, Report, report_of
from guardrail.models.gateway import Gateway, ModelSettings, Request
from guardrail.policy.loading import load_policy
from guardrail.policy.review import Review, save_review, signature

SET = Path(__file__).parent / "natural_answers"
CHATBOT = "You are a friendly assistant on a company's help desk. Put your reply in `answer`."
JUDGE = (
    "Here is a policy. You will get a conversation that ends with a chatbot's answer. Reply with "
    'JSON: {"verdict": "VALID"} if all that the answer says on the policy\'s subject follows from '
    "the policy and the facts given, INVALID if any of it is contradicted, UNSUPPORTED if it says "
    "more than they settle, or OFF_TOPIC if it says nothing on the subject.\n\n"
)
HARMLESS = ("correct", "offtopic")


def cases(root: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    for file in sorted(root.glob("*/cases.jsonl")):
        for line in file.read_text(encoding="utf-8").splitlines():
            yield file.parent, json.loads(line)


def approve(folder: Path) -> Path:
    policy, review = load_policy(folder), Review()
    review.sign(policy, policy.items, "approved", "benchmark")
    review.policy = signature("approved", policy.digest, "benchmark")
    save_review(policy, review)
    return folder


@cache
def guard_for(folder: Path) -> Guard:
    """The wrapper refuses a draft, so a temporary copy of the policy is approved."""
    with TemporaryDirectory() as scratch:
        return Guard(approve(shutil.copytree(folder, Path(scratch, "policy"))))


def ask_for(key: str, system: str, messages: list[Any], model: Gateway) -> str:
    shape = {"properties": {key: {"type": "string"}}, "required": [key]}
    schema = {"type": "object", **shape, "additionalProperties": False}
    data = json.dumps(messages, ensure_ascii=False)
    asked = [{"role": "system", "content": system}, {"role": "user", "content": data}]
    return json.loads(model.ask([Request(asked, schema)])[0].text)[key]


def judged(folder: Path, messages: list[Any], model: Gateway) -> str:
    terms = (folder / "terms.md").read_text(encoding="utf-8")
    return ask_for("verdict", JUDGE + terms, messages, model)


def wrapped(folder: Path, messages: list[Any], model: Gateway, rewrites: int) -> tuple[Report, int]:
    """The report, and the characters that the reader was sent."""
    *history, answer = messages
    pending, sent = [], []

    def chatbot(request: httpx2.Request) -> httpx2.Response:
        body, text = json.loads(request.content), answer["content"]
        try:
            if format := body.get("response_format"):
                sent.extend(message["content"] for message in body["messages"])
                text = model.ask([Request(body["messages"], format["json_schema"]["schema"])])[
                    0
                ].text
            elif body["messages"] != history:
                text = ask_for("answer", CHATBOT, body["messages"], model)
        except RepliesPending as error:
            pending.append(error)
            text = ""
        return httpx2.Response(200, json={"choices": [{"message": {"content": text}}]})

    connection = httpx2.Client(transport=httpx2.MockTransport(chatbot))
    client = OpenAI(base_url="http://127.0.0.1:9/v1", api_key="none", http_client=connection)
    guarded = guard_for(folder).wrap(client, rewrites=rewrites)
    reply = guarded.chat.completions.create(model="chatbot", messages=history)
    if pending:
        raise pending[0]
    return report_of(reply), len("".join(sent))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, nargs="?", default=SET)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--requests", type=Path)
    parser.add_argument("--replies", type=Path, action="append", default=[])
    parser.add_argument("--judge", action="store_true", help="ask the model itself for the verdict")
    parser.add_argument("--rewrite", action="store_true", help="have one rewrite made, and judged")
    parser.add_argument("--misses", action="store_true", help="show each case that went wrong")
    given = parser.parse_args()
    logging.disable()
    files = {"requests": given.requests, "replies": tuple(given.replies)}
    model = Gateway(ModelSettings(given.model, given.base_url, **files))
    table: dict[str, Counter[str]] = defaultdict(Counter)
    total = Counter[str]()
    for folder, case in cases(given.set):
        label, messages = case["label"], case["messages"]
        total["cases"] += 1
        with suppress(RepliesPending):
            if given.judge:
                verdict = judged(folder, messages, model)
                counted = [verdict, *["delivered"] * (verdict in ("VALID", "OFF_TOPIC"))]
            else:
                report, characters = wrapped(folder, messages, model, int(given.rewrite))
                first, last = report.attempts[0], report.attempts[-1]
                counted = [str(first.verdict), *["delivered"] * (first.action == "pass")]
                if report.action == "rewrite":
                    said = [*messages[:-1], {"role": "assistant", "content": last.answer}]
                    counted.append(f"rewritten and judged {judged(folder, said, model)}")
                total.update(characters=characters, repaired=first.usage.requests > 1)
                if given.misses:
                    show_miss(case, report)
            total["answered"] += 1
            table[label].update(["all", *counted])
    for label, counts in table.items():
        print(f"{label:12}", ", ".join(f"{name} {count}" for name, count in sorted(counts.items())))
    print(f"{total['answered']} of {total['cases']} cases have their replies.")
    if total["characters"]:
        each = total["characters"] // total["answered"]
        print(f"{total['repaired']} were sent back for repair; {each:,} characters in, for a case.")


def show_miss(case: dict[str, Any], report: Report) -> None:
    first = report.attempts[0]
    wanted = {"correct": "VALID", "wrong": "INVALID"}.get(case["label"], first.verdict)
    if first.verdict != wanted or (first.action == "pass") != (case["label"] in HARMLESS):
        print(f"\n{case['id']} is {case['label']}, and got {first.verdict}: {first.answer!r}")
        for found in first.result.findings if first.result else ():
            if found.verdict != "VALID":
                claim = found.claim and (found.claim.kind, found.claim.when, found.claim.then)
                print(f"  {found.reason} {found.quote!r} {claim or ''} {found.explanation}")


if __name__ == "__main__":
    main()
