"""What an approval is bound to: content, but not comments, layout or page numbers.

Stored approvals hold these digests, so their inputs are part of format 1 and must never change.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

from guardrail.files import read_bytes
from guardrail.logic.expressions import Expression
from guardrail.logic.tree import Formula, Op, Value, Var
from guardrail.logic.values import spell
from guardrail.policy.model import (
    Action,
    FromTool,
    FromValue,
    Omission,
    Property,
    Quote,
    RecordKind,
    Rule,
    Variable,
    digest,
)

_TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm")


def of_file(path: Path) -> str:
    data = read_bytes(path)
    if path.suffix.lower() in _TEXT_SUFFIXES:
        data = data.replace(b"\r\n", b"\n")  # git changes line ends on Windows
    return hashlib.sha256(data).hexdigest()


def of_formula(formula: Formula) -> str:
    return digest(_tree(formula))


def of_variable(variable: Variable) -> str:
    type_ = variable.type
    # A key that format 1 lacked enters the digest only when it is set.
    later = {"phrases": variable.phrases, "value_phrases": dict(variable.value_phrases)}
    return digest(
        {
            **{key: value for key, value in later.items() if value},
            "type": type_.kind,
            "range": [_value(type_.min), _value(type_.max)],
            "values": {value: _text(about) for value, about in variable.values.items()},
            "description": _text(variable.description),
            "role": variable.role,
            "unit": variable.unit,
            "examples": [_text(example) for example in variable.examples],
            "assume": _value(variable.assume),
            "otherwise": _value(variable.otherwise),
            "constant": variable.constant,
            "from": _origin(variable.taken_from),
            "source": _quotes(variable.sources),
        }
    )


def of_rule(rule: Rule) -> str:
    formulas = [_tree(rule.condition), _tree(rule.conclusion)]
    return digest([formulas, sorted(rule.overrides), _quotes(rule.sources)])


def of_action(action: Action) -> str:
    sets = {name: _tree(term) for name, term in action.sets.items()}
    call = [dict(action.arguments), _tree(action.allowed_if), sets, sorted(action.followed_by)]
    required = None if action.required_if is None else _tree(action.required_if)
    later = {"after": sorted(action.after), "confirmed": action.confirmed, "says": action.says}
    added: dict[str, object] = {key: value for key, value in later.items() if value}
    if action.writes is not None:
        added["writes"] = action.writes
    return digest([call, required, _quotes(action.sources), *filter(None, [added])])


def of_record(kind: RecordKind) -> str:
    return digest([kind.key, kind.tools, _quotes(kind.sources)])


def of_property(found: Property) -> str:
    return digest([found.kind, _tree(found.formula), _quotes(found.sources)])


def of_omission(omission: Omission) -> str:
    return digest([_quotes([omission.source]), _text(omission.reason)])


def _origin(origin: FromTool | FromValue | str | None) -> object:
    if isinstance(origin, FromTool):
        return [origin.tool, origin.path, origin.key]
    return {"value": _expression(origin.expression)} if isinstance(origin, FromValue) else origin


def _expression(node: Expression) -> object:
    plain = isinstance(node.value, str | tuple | None)
    return [node.op, node.value if plain else {"": spell(node.value)}, *map(_expression, node.args)]


def _text(text: str) -> str:
    return " ".join(text.split())


def _value(value: Value | None) -> str | None:
    return None if value is None else spell(value)


def _quotes(quotes: Iterable[Quote]) -> list[object]:
    return [[quote.document, _text(quote.quote)] for quote in quotes]


def _tree(formula: Formula) -> object:
    if isinstance(formula, Op):
        return [formula.op, *map(_tree, formula.args)]
    if isinstance(formula, Var):
        return formula.name
    return {type(formula).__name__.lower(): spell(formula.value)}
