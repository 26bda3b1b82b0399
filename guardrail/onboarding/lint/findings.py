"""What lint reports. Attribute names are the JSON keys."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from guardrail.citations import cite, cite_rule
from guardrail.logic.english import sentence
from guardrail.logic.tree import Case
from guardrail.logic.values import to_json
from guardrail.policy.model import Policy, digest
from guardrail.policy.theory import Constraint, Theory
from guardrail.results import CitedRule, JsonValue, Record

_MOST_NAMED = 4


class ShownCase(Record):
    values: dict[str, JsonValue]
    text: list[str]


class LintFinding(Record):
    """The name is `KIND:SUBJECT`, and does not change when the file is reordered."""

    name: str
    kind: str
    blocking: bool = False
    accepted: bool = False
    message: str
    help: str
    items: list[str]  # ids of what it is about
    line: int | None = None
    rules: list[CitedRule]
    case: ShownCase | None = None
    digest: str  # of the content that an acceptance is given for


Kind = Literal[
    "contradiction", "conflict", "unchecked", "question", "reversed", "unsupplied", "unknown-path",
    "unlisted-tool", "number", "quote", "bare-condition",
    "never-applies", "adds-nothing", "undecided", "near-duplicate", "unused", "no-source",
    "unaccounted", "incomplete",
]  # fmt: skip
_BLOCKING = ("contradiction", "conflict", "unchecked")


def finding(
    policy: Policy,
    kind: Kind,
    items: Sequence[str],
    message: str,
    help: str,
    *,
    subject: str | None = None,
    rules: Sequence[CitedRule] | None = None,
    case: Case | None = None,
    content: object = None,
) -> LintFinding:
    """An acceptance is bound to `content`, or else to the items and the message."""
    known = [policy.items[id] for id in items]
    if rules is None:
        rules = [cite_rule(policy, policy.rules[id]) for id in items if id in policy.rules]
    return LintFinding(
        name=f"{kind}:{subject or _subject(items)}",
        kind=kind,
        blocking=kind in _BLOCKING,
        message=message,
        help=help,
        items=list(items),
        line=known[0].line if known else None,
        rules=list(rules),
        case=show_case(policy, case) if case else None,
        digest=digest(content or [sorted(item.digest for item in known), message]),
    )


def _subject(ids: Sequence[str]) -> str:
    ordered = sorted(ids)
    if len(ordered) > _MOST_NAMED:
        ordered = [*ordered[: _MOST_NAMED - 1], digest(ordered)[:8]]
    return "+".join(ordered)


def show_case(policy: Policy, case: Case) -> ShownCase:
    known = {name: value for name, value in case.items() if name in policy.variables}
    english = policy.variables.english
    return ShownCase(
        values={name: to_json(value) for name, value in known.items()},
        text=[sentence(english.value(name, value)) for name, value in known.items()],
    )


def ids_of(constraints: Iterable[Constraint]) -> list[str]:
    return list(dict.fromkeys(c.id for c in constraints if c.kind != "definition"))


def cite_all(theory: Theory, constraints: Iterable[Constraint]) -> list[CitedRule]:
    cited = (cite(theory, c, {}) for c in dict.fromkeys(constraints) if c.kind != "definition")
    return [rule.model_copy(update={"unmet": []}) for rule in cited]


def listed(ids: Sequence[str]) -> str:
    names = [f"`{id}`" for id in ids[:8]] + [f"{len(ids) - 8} more"] * (len(ids) > 8)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def incomplete(policy: Policy, id: str, error: Exception) -> LintFinding:
    message = f"Not every check could be made on `{id}`: {error}."
    return finding(policy, "incomplete", [id], message, "simplify its arithmetic, if you can")
