"""Whether a call did to the application's records what the policy says that it does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from guardrail.actions.arguments import BadArgument
from guardrail.actions.authorizer import Authorizer, as_call
from guardrail.actions.decisions import Confirmation, Problem
from guardrail.actions.inference import Impossible, Inference, Inferrer
from guardrail.conversation import ToolCall
from guardrail.facts import Known
from guardrail.logic.english import sentence
from guardrail.logic.tree import Case, Formula, Op, Var, constant, rewrite, variables_in, walk
from guardrail.logic.values import spell
from guardrail.policy.model import Property
from guardrail.solver.engine import OutOfBudget


def confirm(
    authorizer: Authorizer,
    tool: object,
    arguments: object,
    before: Mapping[str, object],
    after: Mapping[str, object],
) -> Confirmation:
    call = as_call(tool, arguments)
    earlier, later = authorizer.origins.given(before), authorizer.origins.given(after)
    problems: list[Problem] = []
    try:
        for problem in _problems(authorizer, call, earlier, later):
            problems.append(problem)
    except (BadArgument, Impossible) as error:
        problems.append(_unchecked(call.name or "", str(error)))
    except OutOfBudget as error:
        problems.append(_unchecked(call.name or "", sentence(str(error))))
    return Confirmation(ok=not problems, tool=call.name, policy=authorizer.stamp, problems=problems)


def earlier_variables(formula: Formula) -> list[str]:
    """Those that appear in `old(...)`."""
    return variables_in(*(n for n in walk(formula) if isinstance(n, Op) and n.op == "old"))


def truth_after(
    inferrer: Inferrer, found: Property, before: Inference, after: Case
) -> tuple[bool | None, list[str]]:
    """Whether a property holds after a step and, if that is open, which values are missing."""
    types = inferrer.theory.types
    old = {name: before.value(Var(name), types[name]) for name in earlier_variables(found.formula)}
    if unknown := [Var(name) for name, value in old.items() if value is None]:
        return None, before.missing(*unknown)
    terms = {Op("old", (Var(n),)): constant(value) for n, value in old.items() if value is not None}
    formula = rewrite(found.formula, lambda node: terms.get(node) if isinstance(node, Op) else None)
    inference = inferrer.of(after, frozenset(variables_in(formula)))
    truth = inference.truth(formula)
    return truth, inference.missing(formula) if truth is None else []


def _problems(
    authorizer: Authorizer, call: ToolCall, before: Known, after: Known
) -> Iterator[Problem]:
    policy = authorizer.policy
    action = policy.actions.get(call.name or "")
    if action is None:
        yield _unchecked(call.name or "", "The policy does not list the tool.")
        return
    values = authorizer.values(call, before)
    properties = [found for found in policy.properties.values() if found.kind != "holds"]
    about = variables_in(*action.sets.values(), *(found.formula for found in properties))
    inference = authorizer.inferrer.of(values, frozenset(about))
    for name, expected in authorizer.effect(action, inference).items():
        actual = after.values.get(name)
        if expected is None:
            yield _unchecked(name, _lacking(inference.missing(action.sets[name]), "`before`"))
        elif actual is None:
            yield _unchecked(name, _lacking([name], "`after`"))
        elif actual != expected:
            text = f"`{name}` should now be {spell(expected)}, but is {spell(actual)}."
            yield Problem(reason="wrong_effect", subject=name, explanation=text)
    yield from _other_changes(authorizer, call, before, after)
    now = {name: values[name] for name in action.arguments.values()} | after.values
    for found in properties:
        truth, missing = truth_after(authorizer.inferrer, found, inference, now)
        if truth is None:
            yield _unchecked(found.id, _lacking(missing, "`before` or `after`"))
        elif not truth:
            text = f"It is not true that {policy.variables.english.say(found.formula)}."
            yield Problem(reason="property_broken", subject=found.id, explanation=text)


def _other_changes(
    authorizer: Authorizer, call: ToolCall, before: Known, after: Known
) -> Iterator[Problem]:
    policy, origins = authorizer.policy, authorizer.origins
    action = policy.actions[call.name or ""]
    exempt = {*action.sets, *action.arguments.values(), *origins.clocks}
    exempt |= authorizer.inferrer.theory.outcomes
    earlier, later = {**before.keys, **before.values}, {**after.keys, **after.values}
    for name in dict.fromkeys([*earlier, *later, *sorted(origins.tools.state)]):
        if name in exempt:
            continue
        if name not in earlier or name not in later:
            yield _unchecked(name, _lacking([name], "`after`" if name in earlier else "`before`"))
        elif earlier[name] != later[name]:
            text = f"`{name}` changed from {spell(earlier[name])} to {spell(later[name])}."
            yield Problem(reason="other_change", subject=name, explanation=text)


def _lacking(names: list[str], where: str) -> str:
    return f"There is no value for {', '.join(f'`{n}`' for n in names) or 'it'} in {where}."


def _unchecked(subject: str, explanation: str) -> Problem:
    return Problem(reason="not_checked", subject=subject, explanation=explanation)
