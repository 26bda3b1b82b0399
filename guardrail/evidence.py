"""All that a verdict rests on besides the rules, so that other rules can decide it again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from guardrail.logic.printer import to_text
from guardrail.policy.model import FromValue, Policy, Vocabulary, digest
from guardrail.readings import Claim, Clause, Premise, Reading

_CLAUSES = ("outside", "unsupported")


@dataclass(frozen=True)
class Evidence:
    translator: str
    readings: tuple[Reading, ...]  # checked, with spans into the answer as it was written
    facts: tuple[Premise, ...]  # trusted, each for the one case that it is `about`

    def as_json(self) -> dict[str, Any]:
        """Formulas alone: no quote, and a number in place of each case's label."""
        numbers: dict[str | None, str | None] = {None: None}

        def case(label: str | None) -> str | None:
            return numbers.setdefault(label, str(len(numbers)))

        def listed(premises: Iterable[Premise]) -> list[list[object]]:
            return [[to_text(p.formula), p.origin, p.message, case(p.about)] for p in premises]

        readings = [
            {
                "premises": listed(reading.premises),
                "claims": [
                    [
                        claim.kind,
                        claim.when and to_text(claim.when),
                        to_text(claim.then),
                        case(claim.about),
                    ]
                    for claim in reading.claims
                ],
                "others": sorted({clause.kind for clause in reading.others}),
                "doubts": sorted(reading.doubts),
            }
            for reading in self.readings
        ]
        return {"readings": readings, "facts": listed(self.facts)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any], vocabulary: Vocabulary) -> Evidence:
        """Raises FormulaError where the vocabulary no longer has what it speaks of."""
        read = vocabulary.formula

        def premises(listed: Iterable[list[Any]]) -> tuple[Premise, ...]:
            return tuple(
                Premise(read(text), origin, None, n, about) for text, origin, n, about in listed
            )

        readings = (
            Reading(
                premises(each["premises"]),
                tuple(
                    Claim(read(then), then, None, when and read(when), kind, about)
                    for kind, when, then, about in each["claims"]
                ),
                tuple(Clause(kind, "") for kind in each["others"]),
                frozenset(each["doubts"]),
            )
            for each in data["readings"]
        )
        return cls("log", tuple(readings), premises(data["facts"]))


def json_from_result(result: Mapping[str, Any]) -> dict[str, Any]:
    """The evidence that a stored result shows, for a line of the log that holds no more."""
    findings = result["findings"]
    claims = [finding["claim"] for finding in findings if finding["claim"]]
    unread = (f["reason"] for f in findings if not f["claim"] and f["reason"] != "no_claim")
    premises = [[p["formula"], p["origin"], None, None] for p in result["premises"]]
    reading = {
        "premises": [premise for premise in premises if premise[1] in ("user", "tool")],
        "claims": [[claim["kind"], claim["when"], claim["then"], None] for claim in claims],
        "others": sorted({reason if reason in _CLAUSES else "unclear" for reason in unread}),
        # What had to be asked had lost its usual value, if it has one.
        "doubts": sorted({asked["variable"] for f in findings for asked in f["questions"]}),
    }
    # A tool's value is trusted if code read it, and then it has no quote.
    trusted = [p["origin"] != "assumed" and not p["quote"] for p in result["premises"]]
    facts = [premise for premise, kept in zip(premises, trusted, strict=True) if kept]
    return {"readings": [reading], "facts": facts}


def meaning_of(policy: Policy) -> str:
    """A digest of what the variables mean. While it stays the same, so do readings and facts."""
    variables = {
        name: [
            v.type.kind, v.description, v.role, v.unit, dict(v.values),
            v.taken_from.text if isinstance(v.taken_from, FromValue) else repr(v.taken_from),
        ]
        for name, v in policy.variables.items()
    }  # fmt: skip
    records = {item.id: item.digest for item in policy.items.values() if item.kind == "record"}
    return digest([variables, records])[:16]
