"""Which premises count: later over earlier, trusted over stated, stated over assumed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from guardrail.logic.evaluator import holds
from guardrail.logic.tree import Formula, conjuncts, equals, pinned_by, variables_in
from guardrail.policy.model import Vocabulary
from guardrail.readings import Premise
from guardrail.solver.reasoner import Inquiry


class Stated(NamedTuple):
    premises: list[Premise]
    doubts: set[str]
    warnings: list[str]


def formulas(premises: Iterable[Premise]) -> list[Formula]:
    return [premise.formula for premise in premises]


def stated(
    said: Sequence[Premise],
    doubted: Iterable[str],
    facts: Sequence[Premise],
    vocabulary: Vocabulary,
) -> Stated:
    trusted = pinned_by(formulas(facts)) if said else {}
    say = vocabulary.english.say
    kept: list[Premise] = []
    doubts, warnings = set(doubted), []
    for whole in said:
        for premise in (replace(whole, formula=part) for part in conjuncts(whole.formula)):
            names = variables_in(premise.formula)
            if trusted.keys() & names:
                if not holds(premise.formula, trusted):
                    warnings.append(
                        f"A trusted fact replaces the statement that {say(premise.formula)}."
                    )
                    doubts.update(names)
            elif any(vocabulary[name].role != "given" for name in names):
                warnings.append(f"The conversation cannot establish that {say(premise.formula)}.")
                usual = {n: v for n in names if (v := vocabulary[n].assume) is not None}
                if not holds(premise.formula, usual):
                    doubts.update(names)
            else:
                kept = [old for old in kept if not _replaces(premise, old)] + [premise]
    return Stated([*facts, *kept], doubts, warnings)


def _replaces(later: Premise, earlier: Premise) -> bool:
    names = set(variables_in(later.formula))
    if names != set(variables_in(earlier.formula)):
        return False
    if later.message != earlier.message or pinned_by([later.formula]):
        return True
    # One message may narrow a value down: "part time, not full time", "over 5 but under 10".
    return holds(later.formula, pinned_by([earlier.formula])) is False


def with_assumptions(inquiry: Inquiry, said: Stated) -> list[Premise]:
    """Assumptions come first, so that a proof leans on them last."""
    vocabulary = inquiry.theory.policy.variables
    spoken = {*variables_in(*formulas(said.premises)), *said.doubts}
    assumed = [
        Premise(equals(name, value), "assumed")
        for name in inquiry.inputs
        if name not in spoken and (value := vocabulary[name].assume) is not None
    ]
    return yielding(inquiry, assumed, formulas(said.premises)) + said.premises


def yielding(
    inquiry: Inquiry, premises: Sequence[Premise], fixed: Sequence[Formula]
) -> list[Premise]:
    """The premises, less those that stand in the way of `fixed`."""
    kept = list(premises)
    while kept and not inquiry.possible(*fixed, *formulas(kept)):
        blamed = inquiry.proof(fixed, formulas(kept)).premises
        if not blamed:
            break
        kept = [premise for index, premise in enumerate(kept) if index not in blamed]
    return kept


def apart_from(premises: Iterable[Premise], names: Collection[str]) -> list[Premise]:
    return [p for p in premises if not any(name in names for name in variables_in(p.formula))]
