"""A real support agent, held to its policy: which calls are denied, and which turns stopped?

    python -m benchmarks.airline calls --data DIR --labels FILE... [--half tuning] [--show]
    python -m benchmarks.airline turns --data DIR [--half tuning] [--show]

The data is tau-bench's 200 GPT-4o airline conversations (Sierra, MIT licence). Its 50 tasks are
split by number: the even ones were used for tuning. `--policy` is drafted from its wiki.md.

A line of a labels file is {"call": "TASK-TRIAL:MESSAGE", "label": "sound" or "breaks"}, with
messages counted from 1 after the system prompt. Only writes are labelled. The turns have no
labels, so the share that is stopped counts the chatbot's real mistakes too.
"""

import argparse
import json
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

from guardrail.chat.handling import Handling
from guardrail.conversation import read_messages
from guardrail.errors import RepliesPending
from guardrail.pipeline import Pipeline
from guardrail.translation.settings import ReaderSettings

NOW = "2024-05-15T15:00"  # the time that wiki.md gives, in the zone of the records
SAMPLE = 150


def conversations(data, half):
    for run in json.loads((data / "tau-airline" / "gpt-4o-airline.json").read_text()):
        if run["task_id"] % 2 == (half == "held-out"):
            yield f"{run['task_id']}-{run['trial']}", read_messages(run["traj"][1:])


def facts_of(pipeline, options):
    clocks = dict.fromkeys(pipeline.authorizer.origins.clocks, NOW)
    return clocks | dict(fact.split("=", 1) for fact in options.fact)


def each(work, items):
    """With replies from files, every request is written before the run stops."""
    done = []
    for item in items:
        with suppress(RepliesPending):
            done.append(work(*item))
    if len(done) < len(items):
        raise SystemExit(f"{len(items) - len(done)} requests wait for a reply")
    return done


def calls(pipeline, chats, options):
    facts = facts_of(pipeline, options)
    lines = (line for file in options.labels for line in file.read_text().splitlines() if line)
    labels = {label["call"]: label for label in map(json.loads, lines)}
    made = [
        (f"{id}:{message.position + 1}", call, messages[:index])
        for id, messages in chats
        for index, message in enumerate(messages)
        for call in message.calls
    ]

    def decide(id, call, history):
        return pipeline.authorize(call.name, call.arguments, facts=facts, messages=history)

    reasons = {name: Counter() for name in ("breaks", "sound", "unlabelled")}
    for (id, call, _), decision in zip(made, each(decide, made), strict=True):
        label = labels.get(id, {"label": "unlabelled"})
        reasons[label["label"]][decision.reason] += 1
        if options.show and decision.allowed == (label["label"] == "breaks"):
            print(f"{id} {call.name}\n  {label}\n  {decision.reason}: {decision.explanation}")
    for name, counts in reasons.items():
        total = counts.total()
        denied = total - counts.pop("allowed", 0)
        print(f"{name:11}{denied:4} of {total:4} denied  {dict(counts.most_common())}")


def turns(pipeline, chats, options):
    facts = facts_of(pipeline, options)
    answers = [
        (id, messages[: index + 1])
        for id, messages in chats
        for index, message in enumerate(messages)
        if message.role == "assistant" and message.text.strip()
    ]
    answers = random.Random(0).sample(answers, SAMPLE)
    results = each(lambda _, messages: pipeline.check(messages=messages, facts=facts), answers)
    pairs = zip(answers, results, strict=True)
    stopped = [pair for pair in pairs if Handling().of_result(pair[1]) != "pass"]
    for (id, messages), result in stopped if options.show else ():
        print(f"\n{result.verdict}  {id}:{messages[-1].position + 1}\n{messages[-1].text}")
        for finding in result.findings:
            print(f"- {finding.verdict} {finding.quote!r}: {finding.explanation}")
    verdicts = Counter(str(result.verdict) for _, result in stopped)
    print(f"Stopped by default: {len(stopped)} of {SAMPLE}  {dict(verdicts.most_common())}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["calls", "turns"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--policy", required=True)
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--labels", type=Path, nargs="+", default=[])
    parser.add_argument("--show", action="store_true", help="print each miss, or stopped turn")
    parser.add_argument("--fact", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--model")
    parser.add_argument("--requests", type=Path)
    parser.add_argument("--replies", type=Path, nargs="+", default=[])
    options = parser.parse_args()
    reader = ReaderSettings(
        model=options.model, requests=options.requests, replies=tuple(options.replies)
    )
    measure = calls if options.what == "calls" else turns
    measure(
        Pipeline(options.policy, reader, draft=True),
        conversations(options.data, options.half),
        options,
    )


if __name__ == "__main__":
    main()
