"""Cases that the rules of two versions decide differently, or a proof that there is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardrail.logic.english import sentence
from guardrail.logic.tree import Case, Formula, Op, Value, Var, all_of, equals, negate, substitute
from guardrail.onboarding.conflict_search import fixing, needed, twin
from guardrail.onboarding.diff.changes import Change
from guardrail.onboarding.diff.pair import Pair, Side
from guardrail.onboarding.lint.findings import cite_all
from guardrail.policy.dependencies import Part, formulas, names_in
from guardrail.results import CitedRule
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.session import Session


def changed_decisions(pair: Pair) -> Iterator[Change]:
    old, new = pair.sides
    found = False
    for name in new.policy.variables:
        if new.names[name] not in pair.inputs and old.names.get(name) == name:
            for change in _guarded(name, _outcome(pair, name)):
                found = True
                yield change
    for change in _guarded("cases", _allowed_cases(pair)):
        found = True
        yield change
    if not found and old.policy.variables.keys() == new.policy.variables.keys():
        yield from _guarded("outcomes", _combinations(pair))


def _guarded(subject: str, changes: Iterator[Change]) -> Iterator[Change]:
    try:
        yield from changes
    except OutOfBudget as error:
        message = f"`{subject}` could not be compared: {error}."
        yield Change(kind="unknown", subject=subject, message=message)


def _outcome(pair: Pair, name: str) -> Iterator[Change]:
    if _meaning(pair.old, name) == _meaning(pair.new, name):
        return
    # Only cases that both versions allow are compared; the others are reported once, by themselves.
    old, new = (side.parts([name, *side.named(pair.restricted)]) for side in pair.sides)
    names = list(dict.fromkeys([*names_in([*old, *new]), name]))
    inputs = [each for each in names if each in pair.inputs]
    twins = {each: Var(twin(each)) for each in names if each not in pair.inputs}
    differ = Op("!=", (Var(name), Var(twin(name))))
    with pair.bench.solver.session() as session:
        for allowing, refusing in ((old, new), (new, old)):
            rival = [substitute(formula, twins) for formula in formulas(refusing)]
            given = [*pair.ranges(inputs), *formulas(allowing), *rival, differ]
            if case := pair.bench.refused(session, given, refusing, [*inputs, name]):
                yield _difference(pair, session, name, case, (old, new))
                return


def _meaning(side: Side, name: str) -> object:
    exact = side.reasoner.slice([name])
    return set(exact.constraints.values()), {n: side.theory.types[n] for n in exact.variables}


def _difference(
    pair: Pair, session: Session, name: str, case: dict[str, Value], both: Sequence[list[Part]]
) -> Change:
    """One version allows the outcome's value in `case`, and the other refuses it."""
    value = case.pop(name)
    shown: set[str] = set()
    verdicts, cited = [], []
    for side, parts in zip(pair.sides, both, strict=True):
        rules, english = formulas(parts), side.policy.variables.english
        only = session.only_value([*rules, *fixing(case)], name)
        ruled_out: Formula | None = None
        if only is not None:
            ruled_out, text = negate(equals(name, only)), english.value(name, only)
        elif session.possible([*rules, *fixing(case), equals(name, value)]):
            text = f"left open: it may be that {english.value(name, value)}"
        else:
            ruled_out = equals(name, value)
            text = f"left open, but {english.say(negate(ruled_out))}"
        verdicts.append(sentence(text))
        if ruled_out is None:
            cited.append(tuple[CitedRule, ...]())
            continue
        shown |= needed(session, [ruled_out, *rules], case).keys()
        cited.append(_blamed(session, side, parts, [ruled_out, *fixing(case)]))
    return Change(
        kind="outcome",
        subject=name,
        message=f"`{name}` is decided differently.",
        before=verdicts[0],
        after=verdicts[1],
        case=pair.show({each: given for each, given in case.items() if each in shown}),
        old_rules=cited[0],
        new_rules=cited[1],
    )


def _blamed(
    session: Session, side: Side, parts: Sequence[Part], fixed: Sequence[Formula]
) -> tuple[CitedRule, ...]:
    ordered = sorted(parts, key=lambda part: part.constraint.kind == "rule")
    core = session.conflict(fixed, formulas(ordered))
    return tuple(cite_all(side.theory, (ordered[index].constraint for index in reversed(core))))


def _allowed_cases(pair: Pair) -> Iterator[Change]:
    """Inputs that one version treats as impossible."""
    parts = pair.restrictions
    for allowing, refusing in (pair.sides, pair.sides[::-1]):
        inputs = [n for n in names_in([*parts[refusing], *parts[allowing]]) if n in pair.inputs]
        given = [*pair.ranges(inputs), *formulas(parts[allowing])]
        with pair.bench.solver.session() as session:
            if (case := pair.bench.refused(session, given, parts[refusing], inputs)) is not None:
                yield _refusal(pair, session, refusing, parts[refusing], case, "cases")


def _combinations(pair: Pair) -> Iterator[Change]:
    """Each outcome alone can be the same while they differ together, as under `a or b`."""
    parts = {side: side.parts(side.names) for side in pair.sides}
    for allowing, refusing in (pair.sides, pair.sides[::-1]):
        hidden = [p for p in parts[refusing] if p.constraint.id not in refusing.policy.items]
        stated = [p for p in parts[refusing] if p.constraint.id in refusing.policy.items]
        names = [refusing.names[name] for name in refusing.policy.variables]
        given = [*pair.ranges(pair.inputs), *formulas([*parts[allowing], *hidden])]
        with pair.bench.solver.session() as session:
            broken = negate(all_of(formulas(stated)))
            if (case := session.any_case([*given, broken], names)) is not None:
                yield _refusal(pair, session, refusing, parts[refusing], case, "outcomes")


def _refusal(
    pair: Pair, session: Session, side: Side, parts: Sequence[Part], case: Case, subject: str
) -> Change:
    case = needed(session, formulas(parts), case)
    rules = _blamed(session, side, parts, fixing(case))
    is_new = side is pair.new
    return Change(
        kind="cases",
        subject=subject,
        message=f"This case is {'now impossible' if is_new else 'no longer impossible'}.",
        case=pair.show(case),
        old_rules=() if is_new else rules,
        new_rules=rules if is_new else (),
    )
