"""What the wrapper does with natural answers on the model path, beside a model as judge.

    python -m benchmarks.natural SET --model NAME [--requests FILE] [--replies FILE]... [--judge]

SET holds a folder for each policy, with `policy.yaml`, `terms.md` and `cases.jsonl`. Each answer is
checked as the wrapper checks a first draft, and given the wrapper's default action.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from guardrail.chat.handling import Handling
from guardrail.errors import RepliesPending
from guardrail.models.gateway import Gateway, ModelSettings, Request
from guardrail.pipeline import Pipeline, conversation_of
from guardrail.translation.settings import ReaderSettings

JUDGE = (
    "Here is a policy. You will get a conversation that ends with a chatbot's answer. Reply with "
    'JSON: {"verdict": "VALID"} if all that the answer says on the policy\'s subject follows from '
    "the policy and the facts given, INVALID if any of it is contradicted, UNSUPPORTED if it says "
    "more than they settle, or OFF_TOPIC if it says nothing on the subject.\n\n"
)
VERDICTS = {"type": "string", "enum": ["VALID", "INVALID", "UNSUPPORTED", "OFF_TOPIC"]}
JUDGE_SCHEMA = {
    "type": "object",
    "properties": {"verdict": VERDICTS},
    "required": ["verdict"],
    "additionalProperties": False,
}


def cases(root: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    for file in sorted(root.glob("*/cases.jsonl")):
        for line in file.read_text(encoding="utf-8").splitlines():
            yield file.parent, json.loads(line)


def judged(folder: Path, case: dict[str, Any], gateway: Gateway) -> tuple[str, bool]:
    messages = [
        {"role": "system", "content": JUDGE + (folder / "terms.md").read_text(encoding="utf-8")},
        {"role": "user", "content": json.dumps(case["messages"], ensure_ascii=False)},
    ]
    verdict = json.loads(gateway.ask([Request(messages, JUDGE_SCHEMA)])[0].text)["verdict"]
    return verdict, verdict in ("VALID", "OFF_TOPIC")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--readings", type=int, default=1)
    parser.add_argument("--requests", type=Path)
    parser.add_argument("--replies", type=Path, action="append", default=[])
    parser.add_argument("--judge", action="store_true", help="ask the model itself for the verdict")
    parser.add_argument("--misses", action="store_true", help="show each case that went wrong")
    given = parser.parse_args()
    files = {"requests": given.requests, "replies": tuple(given.replies)}
    model = Gateway(ModelSettings(given.model, given.base_url, **files))
    pipelines: dict[Path, Pipeline] = {}
    table: dict[str, Counter[str]] = defaultdict(Counter)
    total = Counter[str]()
    for folder, case in cases(given.set):
        if folder not in pipelines:
            reader = ReaderSettings(readings=given.readings)
            pipelines[folder] = Pipeline(folder, reader, draft=True)
        gateway, findings = model.metered(), []
        total["cases"] += 1
        with suppress(RepliesPending):
            if given.judge:
                verdict, delivered = judged(folder, case, gateway)
            else:
                conversation = conversation_of(None, None, case["messages"])
                result, _ = pipelines[folder].examine(conversation, None, gateway)
                verdict, findings = result.verdict.value, result.findings
                delivered = Handling().of_result(result) == "pass"
                total["tokens"] += pipelines[folder].estimate(case["messages"], model)[1]
            total.update(done=1, requests=gateway.usage.requests)
            total["repaired"] += gateway.usage.requests > 1
            table[case["label"]].update([verdict, "all", *["delivered"] * delivered])
            wanted = {"correct": "VALID", "wrong": "INVALID"}.get(case["label"], verdict)
            harmless = case["label"] in ("correct", "offtopic")
            if given.misses and (verdict != wanted or delivered != harmless):
                print(f"\n{case['id']} {case['label']}: {verdict}, {case['messages'][-1]}")
                for found in (found for found in findings if found.verdict != "VALID"):
                    claim = found.claim and (found.claim.kind, found.claim.when, found.claim.then)
                    print(f"  {found.reason} {found.quote!r} {claim or ''} {found.explanation}")
    for label, counts in table.items():
        print(f"{label:12}", ", ".join(f"{name} {count}" for name, count in sorted(counts.items())))
    done = max(1, total["done"])
    print(
        f"{total['done']} of {total['cases']} have their replies, in {total['requests']} requests"
    )
    print(
        f"{total['repaired']} repaired; about {total['tokens'] // done} tokens in a first request"
    )


if __name__ == "__main__":
    main()
