"""Each item of a policy in plain English: all that a reviewer's signature would cover."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardrail.logic.english import sentence, words
from guardrail.logic.tree import TRUE, negate
from guardrail.logic.values import spell
from guardrail.onboarding.agents.wording import action_details, record_text, value_details
from guardrail.onboarding.conflict_search import fixing, needed
from guardrail.onboarding.lint.findings import listed, show_case
from guardrail.policy.dependencies import Dependencies, formulas
from guardrail.policy.model import (
    Action,
    FromTool,
    FromValue,
    ItemKind,
    Policy,
    Quote,
    Rule,
    Variable,
)
from guardrail.policy.theory import Theory
from guardrail.results import Record, Source
from guardrail.solver.engine import OutOfBudget
from guardrail.solver.session import Solver

Detail = tuple[str, str]  # a label and its text

_TYPES = {
    "bool": "Yes or no", "int": "A whole number", "real": "A number", "enum": "One of a list",
    "date": "A date", "datetime": "A date and time",
}  # fmt: skip
_ROLES = {
    "given": "The customer may state it.",
    "trusted": "Only your systems can supply it. What the customer says does not count.",
    "outcome": "The rules decide it.",
}
_PROPERTIES = {"holds": "in every case", "always": "at all times", "each_step": "at each step"}


class Card(Record):
    id: str
    kind: ItemKind | None  # None: it was approved once, and has since been deleted
    text: str
    details: list[Detail]
    sources: list[Source]

    def lines(self) -> list[str]:
        details = (f"{label}: {text}" for label, text in self.details)
        return [self.text, *details, *(f'Quote: "{source.quote}"' for source in self.sources)]


def card(theory: Theory, id: str) -> Card:
    policy = theory.policy
    if (item := policy.items.get(id)) is None:
        text = f"`{id}` was approved earlier, and is no longer in the policy."
        return Card(id=id, kind=None, text=text, details=[], sources=[])
    say, name = policy.variables.english.say, id.partition(":")[2]
    details: list[Detail] = []
    quotes: Sequence[Quote] = ()
    match item.kind:
        case "rule":
            rule = policy.rules[id]
            text, quotes = policy.rule_in_english(rule), rule.sources
            details += _exceptions(theory, rule)
        case "variable":
            variable = policy.variables[id]
            text, quotes = variable.description or sentence(words(id)), variable.sources
            details += _variable(policy, variable)
        case "action":
            action = policy.actions[name]
            free = "" if action.after or action.confirmed else " at any time"
            when = free if action.allowed_if == TRUE else f" only if {say(action.allowed_if)}"
            text, quotes = f"The agent may call `{name}`{when}.", action.sources
            details += _action(policy, action)
        case "property":
            found = policy.properties[id]
            text = f"To be proved {_PROPERTIES[found.kind]}: {say(found.formula)}."
            quotes = found.sources
        case "record":
            text, quotes = record_text(policy.records[name]), policy.records[name].sources
        case "initially":
            text = f"Before the agent acts, {say(policy.initially or TRUE)}."
        case "not_formalized":
            omission = policy.not_formalized[id]
            text = f"Not enforced: {omission.reason.rstrip('.') or 'no reason is given'}."
            quotes = [omission.source]
        case "document":
            text = (
                f"{name}, as it is now, is the right document, and the policy misses nothing in it."
            )
    sources = [Source(document=q.document, page=q.page, quote=q.quote) for q in quotes]
    return Card(id=id, kind=item.kind, text=text, details=details, sources=sources)


def in_review_order(policy: Policy, ids: Sequence[str]) -> list[str]:
    """Documents come last: to approve one is to say that nothing in it was missed."""
    return sorted(ids, key=lambda id: id in policy.items and policy.items[id].kind == "document")


def _exceptions(theory: Theory, rule: Rule) -> Iterator[Detail]:
    policy = theory.policy
    for id in rule.overrides:
        yield "Overrides", f"`{id}`: {policy.rule_in_english(policy.rules[id])}"
    if rivals := theory.overriders.get(rule.id):
        yield "Gives way to", listed([rival.id for rival in rivals])


def _variable(policy: Policy, variable: Variable) -> Iterator[Detail]:
    type_, origin = variable.type, variable.taken_from
    kind = [_TYPES[type_.kind], *[f"in {variable.unit}"] * bool(variable.unit)]
    kind += [f"never below {spell(type_.min)}"] if type_.min is not None else []
    kind += [f"never above {spell(type_.max)}"] if type_.max is not None else []
    yield "Value", ", ".join(kind) + "."
    for value, about in variable.values.items():
        yield "Choice", f"`{value}`: {about}" if about else f"`{value}`"
    yield "Known how", _ROLES[variable.role]
    if isinstance(origin, FromTool):
        key = f", for the same `{origin.key}`" if origin.key else ""
        yield "Read from", f"`{origin.path}` in the result of `{origin.tool}`{key}."
    elif isinstance(origin, FromValue):
        yield from value_details(origin)
    elif origin:
        yield "Read from", "The clock."
    if variable.constant:
        yield "Constant", "It does not change between an agent's steps."
    if variable.assume is not None:
        usual = policy.variables.english.value(variable.name, variable.assume)
        yield "Assumed", f"Unless it comes up, {usual}."
    if variable.otherwise is not None:
        yield "Otherwise", policy.otherwise_in_english(variable)
    if variable.examples:
        yield "Examples", _in_quotes(variable.examples)
    if variable.phrases:
        yield "Said as", _in_quotes(variable.phrases)
    for value, ways in variable.value_phrases.items():
        yield "Said as", f"{'If not' if value == 'false' else f'`{value}`'}: {_in_quotes(ways)}"


def _in_quotes(texts: Sequence[str]) -> str:
    return ", ".join(f'"{text}"' for text in texts)


def _action(policy: Policy, action: Action) -> Iterator[Detail]:
    say = policy.variables.english.say
    for argument, name in action.arguments.items():
        yield "Argument", f"`{argument}` gives `{name}`."
    if action.required_if is not None:
        yield "Required", f"The agent must call it if {say(action.required_if)}."
    for name, term in action.sets.items():
        yield "Afterwards", f"`{name}` becomes: {say(term)}."
    yield from action_details(action)
    if action.followed_by:
        yield "Followed by", listed(action.followed_by)


def default_case(graph: Dependencies, id: str) -> list[str]:
    """A case that the item's `otherwise` decides, if it has one: is the document as firm?"""
    theory, policy = graph.theory, graph.theory.policy
    if id not in policy.variables or (default := policy.variables[id].otherwise) is None:
        return []
    unassigned = next(c.condition for c in theory.deciding[id] if c.kind == "otherwise")
    parts = graph.behind([id])
    inputs, rules = graph.inputs(parts), formulas(parts)
    usual = {n: v for n in inputs if (v := policy.variables[n].assume) is not None}
    try:
        with Solver(theory.types).session() as session:
            case = session.example([unassigned, *rules, *fixing(usual)], inputs)
            if (case := case or session.example([unassigned, *rules], inputs)) is None:
                return ["There is none: a rule decides every case."]
            if not session.possible([negate(unassigned), *rules, *fixing(case)]):
                case = needed(session, [negate(unassigned), *rules], case)
    except OutOfBudget as error:
        return [f"No case was found: {error}."]
    ruling = policy.variables.english.value(id, default)
    return [*show_case(policy, case).text, f"No rule applies, so {ruling}."]
