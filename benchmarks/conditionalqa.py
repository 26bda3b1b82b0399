"""Yes/no questions on gov.uk pages, against policies that were extracted and not reviewed.

python -m benchmarks.conditionalqa --data DIR --work DIR [--held-out] [--model NAME]

The data is ConditionalQA (Sun et al. 2021, labelled by their annotators), in the folder
`conditionalqa` of --data. Each question gives the right answer with its conditions, the flipped
answer and, where there are conditions, the answer without them. This only approximates the
private set in Bedrock's paper (arXiv 2511.09008).
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.judges import Case
from benchmarks.public_sets import Run, main
from guardrail.files import read_text
from guardrail.results import Verdict

ITEMS = 100
_FLIPPED = {"yes": "no", "no": "yes"}


def load(folder: Path, held_out: bool = False) -> list[Case]:
    """Prompts are tuned on the documents with the most items for their length, and no others."""
    by_document = defaultdict(list)
    for question in json.loads(read_text(folder / "questions.json")):
        if len(question["answers"]) == 1 and question["answers"][0][0] in _FLIPPED:
            document = folder / "documents" / question["document"]
            by_document[document] += _cases(question, document)
    tuning: list[Case] = []
    others: list[Case] = []
    for document in sorted(by_document, key=lambda d: d.stat().st_size / len(by_document[d])):
        (tuning if len(tuning) < ITEMS else others).extend(by_document[document])
    return others if held_out else tuning


def _cases(question: dict[str, Any], document: Path) -> Iterator[Case]:
    [(reply, conditions)] = question["answers"]
    answers = {
        "right": (_answer(reply, conditions), Verdict.VALID),
        "flipped": (_answer(_FLIPPED[reply], conditions), Verdict.INVALID),
    }
    if conditions:
        answers["dropped"] = (_answer(reply, []), Verdict.SATISFIABLE)
    asked = f"{question['scenario']} {question['question']}"
    for name, (answer, label) in answers.items():
        yield Case(f"{question['id']}-{name}", document, asked, answer, label)


def _answer(reply: str, conditions: list[str]) -> str:
    listed = "".join(f"\n- {re.sub(r'<[^>]+>', '', condition)}" for condition in conditions)
    return reply.capitalize() + (f", if these conditions are met:{listed}" if listed else ".")


def measure(run: Run) -> None:
    cases = load(run.data / "conditionalqa", run.held_out)
    documents = list(dict.fromkeys(case.document for case in cases))
    print(f"{len(cases)} items on {len(documents)} documents.")
    run.guards("extracted", cases, run.extract(documents))
    run.judges(cases)


if __name__ == "__main__":
    main("conditionalqa", measure, __doc__)
