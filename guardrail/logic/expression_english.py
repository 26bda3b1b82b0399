"""An expression over records in plain English, for the reviewer, and as text, for a denial."""

from __future__ import annotations

from guardrail.logic.english import RELATIONS, SIGNS, words
from guardrail.logic.expressions import Expression
from guardrail.logic.tree import OPPOSITE
from guardrail.logic.values import spell

_AGGREGATES = {"sum": "the total", "min": "the lowest", "max": "the highest"}
_BRACKETED = ("and", "or", "implies", "if", "all", "any", "each", *SIGNS)
_ENDS = {0: "the first", 1: "the second", -1: "the last"}


def say(node: Expression) -> str:
    """A clause or a noun phrase, in lower case."""
    op, args = node.op, node.args
    parts = [] if op in ("each", "all", "any", "not") else [_nested(arg) for arg in args]
    match op:
        case "constant" if isinstance(node.value, str):
            return f'"{node.value}"'
        case "constant":
            return "empty" if node.value is None else spell(node.value)
        case "args":
            return "the call"
        case "record":
            return f"the {words(node.value)}"
        case "variable" | "item":
            return f"`{node.value}`"
        case "results" | "calls":
            return f"the successful {op} of " + " or ".join(f"`{tool}`" for tool in node.value)
        case "field" if args[0].op in ("args", "record", "item", "field"):
            return f"{parts[0]}'{'' if parts[0].endswith('s') else 's'} {words(node.value)}"
        case "field":
            return f"the {words(node.value)} of {parts[0]}"
        case "index" if args[1].op == "constant" and args[1].value in _ENDS:
            return f"{_ENDS[args[1].value]} of {parts[0]}"
        case "index":
            return f"({parts[0]} {'with the key' if args[0].op == 'record' else 'at'} {parts[1]})"
        case "zip":
            return f"({' and '.join(parts)}, side by side)"
        case "list":
            return f"[{', '.join(parts)}]"
        case "each":
            return f"{_nested(args[0])}, for each {_loops(node)}"
        case "all" | "any" if args[0].op == "each":
            which = "every" if op == "all" else "at least one"
            return f"for {which} {_loops(args[0])}, {_nested(args[0].args[0])}"
        case "all" | "any":
            return f"{'all' if op == 'all' else 'at least one'} of {say(args[0])} is true"
        case "len" if args[0].op == "each":
            return f"the number of ({_loops(args[0])})"
        case "len":
            return f"the number of {parts[0]}"
        case "sum" | "min" | "max":
            return f"{_AGGREGATES[op]} of {parts[0]}"
        case "and" | "or":
            return f" {op} ".join(parts)
        case "not" if args[0].op == "in":
            return _membership(args[0], denied=True)
        case "not" if args[0].op in ("==", "!="):
            return say(Expression(OPPOSITE[args[0].op], args[0].args))
        case "not" if args[0].op == "field":
            return f"{say(args[0])} is false"
        case "not":
            return f"it is not true that {_nested(args[0])}"
        case "implies":
            return "if {}, then {}".format(*parts)
        case "if":
            return "if {}, then {}; otherwise {}".format(*parts)
        case "in":
            return _membership(node, denied=False)
    return f" {(RELATIONS | SIGNS)[op]} ".join(parts)


def _nested(node: Expression) -> str:
    return f"({say(node)})" if node.op in _BRACKETED else say(node)


def _membership(node: Expression, denied: bool) -> str:
    member, whole = map(_nested, node.args)
    if node.args[0].op == "constant":
        return f"{whole} {'does not contain' if denied else 'contains'} {member}"
    return f"{member} is {'not ' * denied}among {whole}"


def _loops(each: Expression) -> str:
    said = [
        f"and `{clause.value}` in {_nested(clause.args[0])}"
        if clause.op == "for"
        else f"where {_nested(clause.args[0])}"
        for clause in each.args[1:]
    ]
    return " ".join(said).removeprefix("and ")


def path_of(node: Expression) -> str | None:
    """Such as `order.items.price`, where the node is a plain path into what the agent has."""
    if node.op == "field":
        return (owner := path_of(node.args[0])) and f"{owner}.{node.value}"
    if node.op in ("results", "calls"):
        return f"{node.op}({', '.join(node.value)})"
    if node.op == "args":
        return "args"
    return str(node.value) if node.op in ("record", "variable") else None
