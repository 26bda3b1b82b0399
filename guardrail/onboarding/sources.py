"""The passage that a rule without a quote most likely came from, as imported rules have none."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from guardrail.documents.document import Document
from guardrail.english.quantities import quantities
from guardrail.english.units import infer_unit
from guardrail.logic import english
from guardrail.logic.tree import Formula, Label, Var, variables_in, walk
from guardrail.onboarding.extraction.vocabulary import words
from guardrail.policy.model import Quote, Rule, Variable, Vocabulary

_STEM = 5  # letters; enough to join "approval" and "approved"
_NEARLY_AS_GOOD = 0.7
_MOST_OFFERED = 3
_TIME_UNITS = {"date": "days", "datetime": "hours"}
_COMMON = 500  # a word in more passages than this says nothing about any


class SourceFinder:
    def __init__(self, documents: Mapping[str, Document], variables: Vocabulary) -> None:
        self._variables = variables
        self._quotes = [
            Quote(passage.text, name, passage.page)
            for name, document in documents.items()
            for passage in document.passages
            if passage.kind != "heading"
        ]
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, quote in enumerate(self._quotes):
            for stem in _stems(quote.quote):
                self._places[stem].append(index)

    def likely(self, rule: Rule) -> list[Quote]:
        """Best first. The rule's numbers play no part, since they are what may be wrong."""
        wanted = Counter([*_worded(rule.condition), *_worded(rule.conclusion) * 2])
        scores: dict[int, float] = defaultdict(float)
        for stem, weight in wanted.items():
            if len(places := self._places.get(stem, [])) <= _COMMON:
                for index in places:
                    scores[index] += weight * math.log(1 + len(self._quotes) / len(places))
        enough = _NEARLY_AS_GOOD * max(scores.values(), default=0)
        best = sorted((i for i in scores if scores[i] >= enough), key=lambda i: (-scores[i], i))
        quotes = [self._quotes[index] for index in best[: _MOST_OFFERED**2]]
        names = variables_in(rule.condition, rule.conclusion)
        units = [unit for name in names if (unit := unit_of(self._variables[name]))]
        quotes.sort(key=lambda quote: not _measures(quote.quote, units))
        return quotes[:_MOST_OFFERED]


def unit_of(variable: Variable) -> str | None:
    timed = _TIME_UNITS.get(variable.type.kind)
    return timed or variable.unit or infer_unit(variable.name, variable.description)


def _measures(text: str, units: Sequence[str]) -> bool:
    return any(said.unit and said.within(unit) for said in quantities(text) for unit in units)


def _stems(text: str) -> list[str]:
    return list(dict.fromkeys(word[:_STEM] for word in words(text) if word.isalpha()))


def _worded(formula: Formula) -> list[str]:
    nodes = (node for node in walk(formula) if isinstance(node, Var | Label))
    return _stems(" ".join(english.words(n.name if isinstance(n, Var) else n.value) for n in nodes))
