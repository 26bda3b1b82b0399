"""One vocabulary from many sections: which variables are the same, and which a section needs."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

from guardrail.english.units import canonical
from guardrail.policy.model import Variable

_FILLER = frozenset({"a", "an", "the", "of", "that", "which", "their", "whether", "is", "has"})
_MOST_RELATED = 120


def words(text: str) -> list[str]:
    """Content words without plural endings. "The buyer's age" reads as "age of the buyer"."""
    text = re.sub(r"(\w+)['’]s (.+)", r"\2 \1", text.lower(), count=1)
    return [w.removesuffix("s") for w in re.findall(r"[^\W_]+", text) if w not in _FILLER]


def _meaning(variable: Variable) -> tuple[object, ...]:
    """Word order counts: "owes the company" is not "the company owes"."""
    unit = variable.unit or ""
    described = re.sub(rf"(?i),? \(?in {re.escape(unit)}\)?$", "", variable.description)
    return (
        tuple(words(described)),
        replace(variable.type, values=tuple(sorted(variable.values))),
        variable.assume,
        (canonical(unit), unit.lower().partition(" per ")[2]),
        variable.role == "outcome",
    )


def _names_agree(first: Variable, second: Variable) -> bool:
    """A name can carry what a lazy description leaves out, as `sick_days` and `leave_days` do."""
    described = set(words(f"{first.description} {first.unit or ''}"))
    extra = [set(words(variable.name)) - described for variable in (first, second)]
    return extra[0] == extra[1] or (len(described) > 3 and not all(extra))


def unused_name(name: str, separator: str, *taken: Container[str]) -> str:
    number, candidate = 1, name
    while any(candidate in names for names in taken):
        number += 1
        candidate = f"{name}{separator}{number}"
    return candidate


class SharedVocabulary:
    """Two variables become one only if nothing suggests that they differ.

    A wrong merge proves false things, while a missed one only costs a question; lint lists those.
    """

    def __init__(self, variables: Iterable[Variable] = ()) -> None:
        self.variables: dict[str, Variable] = {}
        self._by_meaning: dict[tuple[object, ...], list[str]] = defaultdict(list)
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for variable in variables:
            self._store(variable)

    def add(self, variable: Variable, taken: Container[str] = ()) -> str:
        """The name that the variable has from now on, which is not among `taken`."""
        for name in self._by_meaning[_meaning(variable)]:
            if _names_agree(self.variables[name], variable):
                return name
        name = unused_name(variable.name, "_", self.variables, taken)
        self._store(replace(variable, name=name))
        return name

    def related(self, text: str, first: Iterable[str] = ()) -> dict[str, Variable]:
        """`first`, and those that share most with the text, so that no request outgrows a model."""
        scores: Counter[str] = Counter()
        for word in sorted(set(words(text)) & self._by_word.keys()):
            for name in self._by_word[word]:
                scores[name] += 1000 // len(self._by_word[word])
        everything = self.variables if len(self.variables) <= _MOST_RELATED else ()
        names = dict.fromkeys([*first, *everything])
        for name, _ in scores.most_common(max(_MOST_RELATED - len(names), _MOST_RELATED // 4)):
            names[name] = None
        return {name: self.variables[name] for name in names}

    def _store(self, variable: Variable) -> None:
        self.variables[variable.name] = variable
        self._by_meaning[_meaning(variable)].append(variable.name)
        for word in dict.fromkeys(words(f"{variable.description} {variable.name}")):
            self._by_word[word].append(variable.name)


def describe(variables: Mapping[str, Variable]) -> str:
    """For a model: one line each."""
    lines = []
    for name, variable in variables.items():
        role = "outcome" if variable.role == "outcome" else "input"
        kind = ", ".join(filter(None, [role, variable.type.kind, variable.unit]))
        values = "".join(f"; `{value}`: {about}" for value, about in variable.values.items())
        lines.append(f"- `{name}` ({kind}): {variable.description}{values}")
    return "\n".join(lines)
