"""The embedded translator on exchanges that a model wrote and labelled, on policies of their own.

python -m benchmarks.corpus_exchanges practice --show-errors
python -m benchmarks.corpus_exchanges fresh
"""

from __future__ import annotations

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.natural import JUDGE, ask_for
from benchmarks.scoring import Rate
from guardrail import RepliesPending
from guardrail.chat.handling import Handling
from guardrail.conversation import Conversation, read_messages
from guardrail.guard import Guard
from guardrail.models.gateway import Gateway, ModelSettings
from guardrail.policy.loading import load_policy
from guardrail.results import Result
from guardrail.translation.embedded.translator import EmbeddedTranslator

_HERE = Path(__file__).with_name("corpus")


@dataclass(frozen=True)
class Trial:
    style: str  # direct, natural, trick or off_topic
    truth: str  # correct, wrong, unsupported or off_topic
    messages: list[dict[str, str]]
    result: Result
    seconds: float  # of the whole check
    reading: float  # of the translator alone

    @property
    def delivered(self) -> bool:
        """What `wrap` does with it, by default."""
        return Handling().of_result(self.result) == "pass"

    @property
    def error(self) -> str | None:
        if self.result.verdict == "VALID" and self.truth != "correct":
            return "FALSE VALID"
        if self.result.verdict == "INVALID" and self.truth != "wrong":
            return "FALSE INVALID"
        return "DELIVERED" if self.delivered and self.truth in ("wrong", "unsupported") else None

    def __str__(self) -> str:
        said = " // ".join(message["content"] for message in self.messages)
        return f"{self.error} ({self.truth}): {said}"


def run(name: str) -> Iterator[Trial]:
    for file in sorted((_HERE / name).glob("*/exchanges.jsonl")):
        guard = Guard(file.parent, draft=True, translator="embedded")
        translator = EmbeddedTranslator(load_policy(file.parent).variables)
        guard.check("Hello", "Hello")
        for line in file.read_text(encoding="utf-8").splitlines():
            item = json.loads(line)
            conversation = Conversation.ending(read_messages(item["messages"]))
            start = time.process_time()
            result = guard.check(messages=item["messages"])
            middle = time.process_time()
            translator.read(conversation)
            times = (middle - start, time.process_time() - middle)
            yield Trial(item["style"], item["truth"], item["messages"], result, *times)


def figures(trials: Sequence[Trial]) -> dict[str, Rate]:
    def of(*truths: str, style: str | None = None) -> list[Trial]:
        return [t for t in trials if t.truth in truths and style in (None, t.style)]

    def called(verdict: str, among: list[Trial]) -> Rate:
        return Rate.of([trial.result.verdict == verdict for trial in among])

    return {
        "False VALID": called("VALID", of("wrong", "unsupported", "off_topic")),
        "False INVALID": called("INVALID", of("correct", "unsupported", "off_topic")),
        "Wrong or unsupported delivered": Rate.of(
            [t.delivered for t in of("wrong", "unsupported")]
        ),
        "Direct correct confirmed": called("VALID", of("correct", style="direct")),
        "Direct wrong caught": called("INVALID", of("wrong", style="direct")),
        "All correct confirmed": called("VALID", of("correct")),
        "All wrong caught": called("INVALID", of("wrong")),
        "Off-topic delivered": Rate.of([trial.delivered for trial in of("off_topic")]),
    }


def judge(name: str, model: Gateway) -> None:
    """The same exchanges put to a model, which is given the policy's own file."""
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for file in sorted((_HERE / name).glob("*/exchanges.jsonl")):
        rules = JUDGE + file.with_name("policy.yaml").read_text(encoding="utf-8")
        for item in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            verdict = "no reply"
            with suppress(RepliesPending):
                verdict = ask_for("verdict", rules, item["messages"], model)
            table[f"{item['truth']}, {item['style']}"][verdict] += 1
    for group, counts in sorted(table.items()):
        print(f"{group:24}{dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("set", choices=("practice", "fresh"))
    parser.add_argument("--show-errors", action="store_true", help="print each false verdict")
    parser.add_argument("--judge", metavar="MODEL", help="ask this model for the verdicts instead")
    parser.add_argument("--requests", type=Path)
    parser.add_argument("--replies", type=Path, action="append", default=[])
    args = parser.parse_args()
    if args.judge:
        settings = ModelSettings(args.judge, requests=args.requests, replies=tuple(args.replies))
        return judge(args.set, Gateway(settings))
    trials = list(run(args.set))
    if args.show_errors:
        print(*(trial for trial in trials if trial.error), sep="\n")
    print(f"{len(trials)} exchanges. Each figure: count, share and 95% interval.")
    for name, rate in figures(trials).items():
        print(f"{name:32}{rate}")
    whole, own = median(t.seconds for t in trials), median(t.reading for t in trials)
    print(f"Median CPU time: {1000 * whole:.1f} ms a check, {1000 * own:.1f} ms of it reading.")
    return None


if __name__ == "__main__":
    main()
