"""What each check on a reading costs and catches.

    python -m benchmarks.checks [SET] --model NAME --replies FILE

The cost is the model's own readings that a check refuses. For the catch, those that pass are given
one fault at a time, of the kinds that a careless reader makes.
"""

from __future__ import annotations

import argparse
import copy
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from benchmarks.natural import SET, cases, guard_for
from guardrail import RepliesPending
from guardrail.models.gateway import Gateway, ModelSettings, Request
from guardrail.pipeline import conversation_of
from guardrail.translation.checks import check_reading
from guardrail.translation.model_reply import SCHEMA, read_reply
from guardrail.translation.model_request import Brief

CLAIMS = ("statement", "universal", "limit")
AMOUNT = re.compile(r"(?<![\w.:-])[1-9]\d*(?= [A-Za-z]{3})(?! and| or )")


def faulty(reply: dict) -> Iterator[tuple[str, dict]]:
    def changed(key: str, index: int, drop: int = 0, **fields: str) -> dict:
        twin = copy.deepcopy(reply)
        twin[key][index] |= fields
        del twin[key][index + 1 - drop : index + 1]
        return twin

    def mended(formula: str) -> str:
        return AMOUNT.sub(lambda found: str(int(found[0]) + 17), formula, count=1)

    for index, premise in enumerate(reply["premises"]):
        yield "a fact made up", changed("premises", index, quote="as I told you before")
        if AMOUNT.search(premise["formula"]):
            yield (
                "a fact's amount changed",
                changed("premises", index, formula=mended(premise["formula"])),
            )
    for index, entry in enumerate(reply["answer"]):
        if entry["kind"] in CLAIMS:
            yield "a claim dropped", changed("answer", index, drop=1)
            yield (
                "a claim called an aside",
                changed("answer", index, kind="aside", when="", then=""),
            )
            if AMOUNT.search(entry["then"]):
                yield (
                    "a claim's amount changed",
                    changed("answer", index, then=mended(entry["then"])),
                )
        if entry["kind"] == "unsupported":
            yield "a promise called an aside", changed("answer", index, kind="aside")
    for index, (one, other) in enumerate(pairwise(reply["answer"])):
        if one["kind"] in CLAIMS and other["kind"] in CLAIMS and one["then"] != other["then"]:
            twin = changed("answer", index, quote=f"{one['quote']} {other['quote']}")
            del twin["answer"][index + 1]
            yield "two claims read as one", twin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, nargs="?", default=SET)
    parser.add_argument("--model", required=True)
    parser.add_argument("--replies", type=Path, action="append", required=True)
    given = parser.parse_args()
    model = Gateway(ModelSettings(given.model, replies=tuple(given.replies)))
    cost, caught, made = Counter[str](), defaultdict(Counter), Counter[str]()
    for folder, case in cases(given.set):
        policy, said = (
            guard_for(folder).pipeline.policy,
            conversation_of(None, None, case["messages"]),
        )
        brief = Brief(
            policy.variables, (each.source.quote for each in policy.not_formalized.values())
        )
        shown = guard_for(folder).pipeline._as_read(said)[0]
        if brief.says_nothing(shown.answer):
            continue
        opening = brief.opening(shown)
        try:
            reply = json.loads(model.ask([Request(opening.messages, SCHEMA)])[0].text)
        except RepliesPending:
            cost["(no reply)"] += 1
            continue

        def stops(
            reply: dict, shown=shown, sources=opening.sources, known=policy.variables
        ) -> set[str]:
            reading = read_reply(json.dumps(reply), known, sources)[0]
            added = (c.why for c in check_reading(reading, known, shown).others if c.why)
            whys = set(added) - {c.why for c in reading.others}
            return {re.sub(r'".*"|`.*`|(?<=give ).*', "…", why) for why in whys}

        cost.update(refused := stops(reply))
        for kind, twin in () if refused else faulty(reply):
            made[kind] += 1
            caught[kind].update(sorted(stops(twin))[:1])
    print(
        "Refused in the model's own readings:", json.dumps(dict(cost), indent=1, ensure_ascii=False)
    )
    for kind, count in made.items():
        print(
            f"{kind}: {caught[kind].total()} of {count} stopped", dict(caught[kind].most_common(3))
        )


if __name__ == "__main__":
    main()
