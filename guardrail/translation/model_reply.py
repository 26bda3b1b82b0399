"""The shape of a model's reply, and the unchecked reading that it holds."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from guardrail.english.quantities import TIME_OF_DAY
from guardrail.logic.parser import FormulaError, parse
from guardrail.logic.tree import Formula, Number, rewrite
from guardrail.logic.types import check
from guardrail.policy.model import Vocabulary
from guardrail.readings import Claim, Clause, Premise, Reading
from guardrail.translation.numbers import Measured

MAX_ENTRIES = 1000

_WORD = r"(?!(?:and|or|not|implies|in|if|then|else)\b)[^\W\d]\w*"
_AMOUNT = re.compile(
    r"""`[^`]*`|"[^"]*"|'[^']*'|\d{4}-\d\d?-\d\d?(?:[T ][\d:]+Z?)?|[^\W\d]\w*"""  # left as they are
    r"|(?P<hour>\d\d?):(?P<minute>\d\d)"
    rf"|(?P<sign>[$€£¥₹])?(?P<number>\d+(?:\.\d+)?)(?P<unit>\s*%|(?:\s+(?:per\s+[\d.]+\s+)?{_WORD})+)?"
)
_UNREADABLE = {
    "hedged": "it is hedged",
    "unclear": "it could not be put in the policy's terms with one meaning",
}


class _Premise(BaseModel):
    quote: str
    formula: str
    about: str | None = None  # an endpoint that ignores the schema may leave out what is empty


class _Part(BaseModel):
    quote: str
    kind: Literal[
        "statement", "universal", "limit", "meets",
        "courtesy", "question", "aside", "done", "outside", "unsupported", "hedged", "unclear",
    ]  # fmt: skip
    when: str | None = None
    then: str | None = None
    about: str | None = None


class _Reply(BaseModel):
    language: str = "en"
    asks: bool = True
    cases: list[str] = []
    shared: list[str] = []
    premises: list[_Premise] = Field(max_length=MAX_ENTRIES)
    doubts: list[str]
    answer: list[_Part] = Field(max_length=MAX_ENTRIES)


class Nonsense(Exception):
    """A reply that is not in the format."""


def _object(**properties: object) -> dict[str, object]:
    required = list(properties)
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _list(items: object) -> dict[str, object]:
    return {"type": "array", "items": items}


# Spelt out, because some endpoints take neither references nor limits on length.
_TEXT = {"type": "string"}
_KIND = {"type": "string", "enum": list(get_args(_Part.model_fields["kind"].annotation))}
SCHEMA = _object(
    language=_TEXT,
    asks={"type": "boolean"},
    cases=_list(_TEXT),
    shared=_list(_TEXT),
    premises=_list(_object(quote=_TEXT, formula=_TEXT, about=_TEXT)),
    doubts=_list(_TEXT),
    answer=_list(_object(quote=_TEXT, kind=_KIND, when=_TEXT, then=_TEXT, about=_TEXT)),
)


def read_reply(
    text: str, vocabulary: Vocabulary, sources: Mapping[str, int | str]
) -> tuple[Reading, list[Clause]]:
    """The reading, and those of its `unclear` clauses that stand for a malformed entry.

    `sources` are the tool results and passages that the model was shown, by their labels.
    """
    try:
        reply = _Reply.model_validate_json(text.encode(errors="replace"))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise Nonsense(f"{place}: {first['msg']}" if place else first["msg"]) from None
    premises, claims, others, faults = [], [], [], []
    entries: list[_Premise | _Part] = [*reply.premises, *reply.answer]
    for entry in entries:
        try:
            if isinstance(entry, _Premise):
                formula = _formula(entry.formula, vocabulary)
                premises.append(Premise(formula, "user", entry.quote, None, _case(entry, reply)))
            elif isinstance(read := _part(entry, reply, vocabulary, sources), Claim):
                claims.append(read)
            else:
                others.append(read)
        except FormulaError as error:
            found = error.diagnostics[0]
            advice = f" ({found.help})" if found.help and "`variables`" not in found.help else ""
            faults.append(
                Clause("unclear", entry.quote, why=f"its formula {found.message}{advice}")
            )
        except Nonsense as error:
            faults.append(Clause("unclear", entry.quote, why=str(error)))
    reading = Reading(
        tuple(premises),
        tuple(claims),
        (*others, *faults),
        frozenset(reply.doubts),
        shared=frozenset(reply.shared),
        asks=reply.asks,
        language=reply.language.strip().lower()[:2] or "en",
    )
    return reading, faults


def _part(
    part: _Part, reply: _Reply, vocabulary: Vocabulary, sources: Mapping[str, int | str]
) -> Claim | Clause:
    match part.kind:
        case "hedged" | "unclear":
            return Clause("unclear", part.quote, why=_UNREADABLE[part.kind])
        case "courtesy" | "question" | "aside" | "done" | "outside" | "unsupported":
            labels = re.findall(r"\w+", part.when or "")
            cites = tuple(sources[label] for label in labels if label in sources)
            working = _formula(part.then, vocabulary) if part.then else None
            return Clause(part.kind, part.quote, cites=cites, working=working)
        case kind:
            when = _formula(part.when, vocabulary) if part.when else None
            if kind == "meets" and when is None:
                raise Nonsense("it does not say in `when` what the fact is enough for")
            then = _formula(part.then or "", vocabulary)
            return Claim(then, part.quote, None, when, kind, _case(part, reply))


def _case(entry: _Premise | _Part, reply: _Reply) -> str | None:
    """A fact of one case that passed for a fact of all would vouch for the others."""
    if entry.about and entry.about not in reply.cases:
        raise Nonsense(f"it is about `{entry.about}`, which is not among the `cases`")
    unowned = isinstance(entry, _Premise) and set(re.findall(r"\w+", entry.formula)).isdisjoint(
        reply.shared
    )
    if reply.cases and not entry.about and unowned:
        raise Nonsense("it does not say which case it is `about`, and is not `shared`")
    return entry.about or None


def _formula(text: str, vocabulary: Vocabulary) -> Formula:
    """A formula in which a number may carry the unit that it was said in: `service >= 2 years`."""
    measures: dict[int, tuple[Fraction, str]] = {}  # by where the number ends

    def without_unit(found: re.Match[str]) -> str:
        if found["hour"]:
            time = int(found["hour"]) + Fraction(int(found["minute"]), 60)
            measures[found.end("hour")] = time, TIME_OF_DAY
            return found["hour"].ljust(len(found[0]))
        if not (unit := found["unit"] or found["sign"]):
            return found[0]
        measures[found.end("number")] = Fraction(found["number"][:100]), " ".join(unit.split())
        return (" " * bool(found["sign"]) + found["number"]).ljust(len(found[0]))

    def measured(node: Formula) -> Formula | None:
        if isinstance(node, Number) and node.span and node.span[1] in measures:
            value, unit = measures[node.span[1]]
            return Measured(value if unit == TIME_OF_DAY else node.value, unit)
        return None

    return check(rewrite(parse(_AMOUNT.sub(without_unit, text)), measured), vocabulary.types)
