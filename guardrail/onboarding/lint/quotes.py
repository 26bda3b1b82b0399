"""The policy against the words of its documents."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction

from guardrail.documents.document import Document
from guardrail.english import dates
from guardrail.english.quantities import Quantity, quantities
from guardrail.english.units import Range, canonical, convert
from guardrail.logic.tree import (
    Formula,
    Moment,
    Number,
    Value,
    as_comparison,
    conjuncts,
    equals,
    variables_in,
    walk,
)
from guardrail.logic.values import spell
from guardrail.onboarding.coverage import Coverage
from guardrail.onboarding.lint.findings import LintFinding, finding, listed
from guardrail.onboarding.sources import SourceFinder, unit_of
from guardrail.policy.model import Policy, Quote

_IMPLIED = {
    r"an?|one|once|single|first|any|each": (1,),
    r"full\w*|whole|entire\w*|all": (100,),
    r"half|halved?|double[ds]?|twice": (2, Fraction(1, 2), 50),
    r"quarter": (4, Fraction(1, 4), 25),
}
_IN_A_CODE = re.compile(r"(?<=[A-Za-z#])-?(\d{1,9})\b")  # the 6 of "grade L6"
_MOST_QUOTED = 3
_LONGEST_QUOTE = 200


def check_numbers(policy: Policy, documents: Mapping[str, Document]) -> Iterator[LintFinding]:
    help = "correct the number, or add the sentence that gives it to `source`"
    for id, parts, sources in _quoted_formulas(policy):
        if sources and (lacking := _lacking(policy, parts, sources)):
            message = f"`{id}` has {lacking}, which its quote lacks: {_quoted(sources)}"
            yield finding(policy, "number", [id], message, help)
    unquoted = [rule for rule in policy.rules.values() if not rule.sources]
    finder = SourceFinder(documents if unquoted else {}, policy.variables)
    for rule in unquoted:
        likely = finder.likely(rule)
        if likely and (lacking := _lacking(policy, [rule.condition, rule.conclusion], likely)):
            message = f"`{rule.id}` has {lacking}, which its likeliest source lacks: "
            yield finding(policy, "number", [rule.id], message + _quoted(likely[:1]), help)


def check_quotes(policy: Policy, covered: Coverage) -> Iterator[LintFinding]:
    missing: dict[str, list[Quote]] = defaultdict(list)
    for id, quote in covered.missing:
        if policy.documents or quote.document:
            missing[id].append(quote)
    for id, quotes in missing.items():
        name = quotes[0].document
        message = f"`{id}` quotes words that are not in {name or 'any document'}: {_quoted(quotes)}"
        help = "copy the words exactly; if the document has changed, the item may be out of date"
        if name and name not in policy.documents:
            help = f"{name} is not listed under `documents`"
        yield finding(policy, "quote", [id], message, help)
    unquoted = [rule.id for rule in policy.rules.values() if not rule.sources]
    if unquoted and policy.documents:
        message = f"No quote backs {listed(unquoted)}, so a verdict cannot cite the document."
        help = "give each a `source`"
        yield finding(policy, "no-source", unquoted, message, help, subject="rules", rules=[])


def check_coverage(policy: Policy, covered: Coverage) -> Iterator[LintFinding]:
    gaps: dict[str, list[Quote]] = defaultdict(list)
    for each in covered.passages:
        gaps[each.document] += (Quote(each.passage.text[start:end]) for start, end in each.gaps)
    for name, quotes in gaps.items():
        if quotes:
            count = "1 passage" if len(quotes) == 1 else f"{len(quotes):,} passages"
            message = f"Nothing accounts for {count} of {name}: {_quoted(quotes)}"
            help = "add a rule for each, or list it in `not_formalized`; `review --web` shows them"
            yield finding(policy, "unaccounted", [f"document:{name}"], message, help, subject=name)


def _quoted(quotes: Sequence[Quote]) -> str:
    texts = (" ".join(quote.quote.split()) for quote in quotes[:_MOST_QUOTED])
    shown = (f'"{text[:_LONGEST_QUOTE]}{"..." * (len(text) > _LONGEST_QUOTE)}"' for text in texts)
    return ", ".join(shown) + ", ..." * (len(quotes) > _MOST_QUOTED)


def _quoted_formulas(policy: Policy) -> Iterator[tuple[str, list[Formula], Sequence[Quote]]]:
    for rule in policy.rules.values():
        yield rule.id, [rule.condition, rule.conclusion], rule.sources
    for name, variable in policy.variables.items():
        if variable.otherwise is not None:
            yield name, [equals(name, variable.otherwise)], variable.sources
    for tool, action in policy.actions.items():
        yield f"action:{tool}", [action.allowed_if, *action.sets.values()], action.sources
    for found in policy.properties.values():
        yield found.id, [found.formula], found.sources


def _lacking(policy: Policy, parts: Sequence[Formula], sources: Sequence[Quote]) -> str:
    text = "\n".join(source.quote for source in sources)
    units = dict.fromkeys(unit_of(policy.variables[name]) for name in variables_in(*parts))
    said = quantities(text) + _passed_on(policy, parts[0] if parts[1:] else None)
    ranges = [each for quantity in said for each in _readings(quantity, [None, *units])]
    ranges += (Range(Fraction(digits), Fraction(digits)) for digits in _IN_A_CODE.findall(text))

    def stated(value: Value) -> bool:
        if isinstance(value, date):
            return any(_same_day(value, day) for q in said for day in (q.value, q.alternative))
        size = abs(Fraction(value))
        return size in implied(text) or any(each.low <= size <= each.high for each in ranges)

    nodes = (node for part in parts for node in walk(part) if isinstance(node, Number | Moment))
    return " and ".join(spell(v) for v in dict.fromkeys(n.value for n in nodes) if not stated(v))


def implied(text: str) -> set[Fraction | int]:
    """The numbers that a text gives without a figure."""
    found = (sizes for words, sizes in _IMPLIED.items() if re.search(rf"(?i)\b(?:{words})\b", text))
    return {0, *(size for sizes in found for size in sizes)}


def _passed_on(policy: Policy, condition: Formula | None) -> list[Quantity]:
    """A condition such as `fee == 15`, on an outcome, takes its number from another rule."""
    tests = filter(None, map(as_comparison, conjuncts(condition) if condition else ()))
    return [
        Quantity(value.value, canonical(unit_of(policy.variables[name]) or "") or None, (0, 0))
        for name, op, value in tests
        if op == "==" and isinstance(value, Number) and policy.variables[name].role == "outcome"
    ]


def _readings(quantity: Quantity, units: Sequence[str | None]) -> Iterator[Range]:
    """What a faithful rule could make of a quantity."""
    for value in (quantity.value, quantity.upto):
        if isinstance(value, Fraction):
            size = abs(value)
            yield from filter(None, (convert(size, quantity.unit, unit) for unit in units))
            if quantity.unit == "percent":
                shares = (size / 100, 1 - size / 100, 1 + size / 100, 100 - size, Fraction(100))
                yield from (Range(share, share) for share in shares)


def _same_day(value: date, said: object) -> bool:
    if not isinstance(said, date):
        return False
    same_year = said.year in (value.year, dates.UNKNOWN_YEAR)
    return same_year and (said.month, said.day) == (value.month, value.day)
