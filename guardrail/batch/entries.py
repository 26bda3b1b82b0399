"""A line of the results, in words for someone who knows no logic."""

from __future__ import annotations

from typing import Any

from guardrail.batch.report import Entry, Label, Note, percent
from guardrail.batch.summary import BREACHES, Line, unchecked
from guardrail.citations import describe_case
from guardrail.logic.english import sentence
from guardrail.policy.model import Vocabulary
from guardrail.results import CitedRule, Verdict
from guardrail.transcripts.turns import Turn

LABELS = (
    Label(Verdict.INVALID, "Against policy", "The rules say otherwise", "bad"),
    Label(Verdict.IMPOSSIBLE, "Impossible case", "The facts and rules cannot all be true", "bad"),
    Label(Verdict.SATISFIABLE, "Not supported", "True or false, on facts not given", "doubt"),
    Label(Verdict.TRANSLATION_AMBIGUOUS, "Unclear", "On topic, but its meaning is unsure", "doubt"),
    Label(Verdict.TOO_COMPLEX, "Too complex", "The check ran out of time", "doubt"),
    Label("ERROR", "Not read", "A faulty record; nothing in it was checked", "doubt"),
    Label(Verdict.NO_TRANSLATIONS, "Outside the policy", "Part or all has no rule", "neutral"),
    Label(Verdict.VALID, "Confirmed", "Every statement follows from the rules", "good"),
)
_ORIGINS = {"fact": "on record", "tool": "from a tool", "assumed": "assumed", "user": "stated"}


def headline(summary: dict[str, Any]) -> str:
    checked, errors = summary["checked"], summary["errors"]
    broke = summary["verdicts"][Verdict.INVALID]
    text = f"{broke:,} of {checked:,} answers went against the policy ({percent(broke, checked)})"
    return text + (f"; {errors:,} more could not be read" if errors else "")


def entry(turn: Turn, line: Line, vocabulary: Vocabulary) -> Entry:
    tags = ["unchecked"] * bool(unchecked(line))
    tags += [f"expected:{turn.expected}"] * bool(turn.expected)
    notes = [_note(finding, vocabulary) for finding in line.get("findings", ())]
    return Entry(
        turn.id,
        turn.place,
        line.get("verdict", "ERROR"),
        turn.answer,
        notes or [Note("ERROR", line["error"])],
        turn.history,
        tags=tags,
        remarks=[*line.get("warnings", ()), *[f"Expected: {turn.expected}"] * bool(turn.expected)],
    )


def _note(finding: Line, vocabulary: Vocabulary) -> Note:
    case = [*map(sentence, describe_case(finding["counterexample"] or {}, vocabulary))]
    case_is = "Counterexample" if finding["verdict"] in BREACHES else "It is false if"
    details = {
        "Read as": [finding["claim"]["text"]] if finding["claim"] else [],
        "Instead": [finding["correction"]] if finding["correction"] else [],
        "Given": [*map(_premise, finding["premises"])],
        "Set aside": [*map(_premise, finding["set_aside"])],
        "Could mean": [
            " ".join(claim["text"] for claim in reading["claims"]) or "No claim."
            for reading in finding["readings"]
        ],
        "They differ if" if finding["readings"] else case_is: case,
        "Should have asked": [question["text"] for question in finding["questions"]],
    }
    return Note(
        finding["verdict"],
        finding["explanation"],
        finding["span"],
        [*map(CitedRule.model_validate, finding["rules"])],
        {heading: lines for heading, lines in details.items() if lines},
    )


def _premise(premise: Line) -> str:
    origin = f"“{premise['quote']}”" if premise["quote"] else _ORIGINS[premise["origin"]]
    return f"{premise['text'].removesuffix('.')} ({origin})"
