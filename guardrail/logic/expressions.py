"""The expressions of `from: {value: ...}`: parsing and checking. The solver never sees one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from fractions import Fraction
from functools import cache
from typing import Any, Literal, cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from guardrail.errors import suggest
from guardrail.logic.parser import (
    MOMENT,
    NAME,
    NUMBER,
    FormulaError,
    limit_nesting,
    limit_size,
    read_moment,
    read_number,
    syntax_error,
)
from guardrail.logic.tree import ORDERINGS
from guardrail.logic.values import Kind

_GRAMMAR = rf"""
?start: value
?value: implication | "if" value "then" value "else" value -> choice
?implication: disjunction | disjunction "implies" value -> implies
?disjunction: conjunction ("or" conjunction)*
?conjunction: negation ("and" negation)*
?negation: comparison | "not" negation -> negated
?comparison: sum (COMPARE sum)* | sum "in" sum -> member | sum "not" "in" sum -> no_member
?sum: product ((PLUS | MINUS) product)*
?product: unary (TIMES unary)*
?unary: path | MINUS unary -> minus
?path: atom | path FIELD -> dot | path "[" value "]" -> index
?atom: NUMBER -> number | MOMENT -> moment | TEXT -> text | NAME -> name
    | NAME "(" (each | value ("," value)*) ")" -> call
    | "[" (value ("," value)*)? "]" -> listed | "[" each "]" | "(" value ")"
each: value loop (loop | where)*
loop: "for" NAME ("," NAME)* "in" disjunction
where: "if" disjunction
FIELD: /\.[^\W\d]\w*/
TEXT: /"[^"\n]*"|'[^'\n]*'/
COMPARE: "==" | "!=" | "<=" | ">=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/"
MOMENT.2: /{MOMENT}/
NUMBER: /{NUMBER}/
NAME: /{NAME}/
%ignore /\s+/
"""
_WORDS = {"true": True, "false": False, "null": None}
_HISTORY = ("results", "calls")
_FUNCTIONS = ("all", "any", "sum", "min", "max", "len", "zip", *_HISTORY)

# What is known of a value before any tool has answered. `data` may be anything.
Sort = Literal["bool", "number", "text", "date", "list", "null", "data"]
SORTS: dict[Kind, Sort] = {
    "bool": "bool", "int": "number", "real": "number", "enum": "text",
    "date": "date", "datetime": "date",
}  # fmt: skip
_NOUNS = {"bool": "a condition", "text": "text", "null": "null"}


@dataclass(frozen=True, slots=True)
class Expression:
    """`value` is a constant, a name, a field, a loop's variables, or the tools of `results`.

    `each` has its body and then its `for` and `where` clauses. Checking turns each `name` into
    `args`, a `record`, a `variable` or a loop's `item`.
    """

    op: str
    args: tuple[Expression, ...] = ()
    value: Any = None
    span: tuple[int, int] | None = field(default=None, compare=False, repr=False)

    def walk(self) -> Iterator[Expression]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def named(self, *ops: str) -> list[Any]:
        """The values of the nodes of these kinds, each once."""
        return list(dict.fromkeys(node.value for node in self.walk() if node.op in ops))

    @property
    def tools(self) -> list[str]:
        return [tool for tools in self.named(*_HISTORY) for tool in tools]


def span_of(token: Token) -> tuple[int, int]:
    start = token.start_pos or 0
    return start, start + len(token)


def _node(op: str, *args: Expression, value: object = None) -> Expression:
    spans = [arg.span for arg in args if arg.span]
    return Expression(op, args, value, (spans[0][0], spans[-1][1]) if spans else None)


def _joining(op: str) -> Any:
    return lambda _, *args: _node(op, *args)


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    choice, implies, negated = _joining("if"), _joining("implies"), _joining("not")
    disjunction, conjunction, member = _joining("or"), _joining("and"), _joining("in")
    index, listed = _joining("index"), _joining("list")
    each, where = _joining("each"), _joining("where")

    def no_member(self, *args: Expression) -> Expression:
        return _node("not", _node("in", *args))

    def comparison(self, *parts: Expression) -> Expression:
        links = [_node(str(parts[i]), parts[i - 1], parts[i + 1]) for i in range(1, len(parts), 2)]
        return _node("and", *links) if len(links) > 1 else links[0]

    def sum(self, left: Expression, *rest: Expression) -> Expression:
        for sign, right in zip(rest[::2], rest[1::2], strict=True):
            left = _node(str(sign), left, right)
        return left

    product = sum

    def minus(self, sign: Token, inner: Expression) -> Expression:
        if isinstance(inner.value, Fraction):
            return replace(inner, value=-inner.value)
        return _node("-", Expression("constant", (), Fraction(0), span_of(sign)), inner)

    def dot(self, owner: Expression, name: Token) -> Expression:
        return Expression("field", (owner,), name[1:], ((owner.span or (0,))[0], span_of(name)[1]))

    def loop(self, *parts: Any) -> Expression:
        return _node("for", parts[-1], value=", ".join(parts[:-1]))

    def number(self, token: Token) -> Expression:
        return Expression("constant", (), read_number(str(token), span_of(token)), span_of(token))

    def moment(self, token: Token) -> Expression:
        return Expression("constant", (), read_moment(str(token), span_of(token)), span_of(token))

    def text(self, token: Token) -> Expression:
        return Expression("constant", (), token[1:-1], span_of(token))

    def name(self, token: Token) -> Expression:
        if token.lower() in _WORDS:
            return Expression("constant", (), _WORDS[token.lower()], span_of(token))
        return Expression("name", (), str(token), span_of(token))

    def call(self, name: Token, *args: Expression) -> Expression:
        if name not in _FUNCTIONS:
            help = "the functions are " + ", ".join(_FUNCTIONS)
            raise FormulaError(f"calls an unknown function `{name}`", span_of(name), help)
        if name in _HISTORY:
            if any(arg.args or not isinstance(arg.value, str) for arg in args):
                help = f'write {name}(get_order), or {name}("orders.get")'
                raise FormulaError(f"must give `{name}` the names of tools", span_of(name), help)
            return Expression(str(name), (), tuple(arg.value for arg in args), span_of(name))
        if name == "zip":
            return _node("zip", *args)
        if len(args) > 1 and name not in ("min", "max"):
            raise FormulaError(f"must give `{name}` one list", span_of(name))
        return _node(str(name), args[0] if len(args) == 1 else _node("list", *args))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def read_expression(
    text: str, records: Mapping[str, object], variables: Mapping[str, Kind], kind: Kind
) -> Expression:
    """Parse and check an expression that is to give a value of `kind`. Raises FormulaError."""
    limit_size(text)
    try:
        expression = cast(Expression, _parser().parse(text))
    except UnexpectedInput as error:
        example = "`all(item.price < 50 for item in order.items)` or `if a then b else c`"
        start = error.pos_in_stream or 0
        span: tuple[int, int] | None = (start, start + 1)
        if isinstance(error, UnexpectedToken):
            span = None if error.token.type == "$END" else span_of(error.token)
        raise syntax_error(text, span, f"a value looks like {example}") from None
    level, depth = [expression], 0
    while level := [arg for node in level for arg in node.args]:
        limit_nesting(depth := depth + 1)
    limit_nesting(sum(node.op in ("for", "where") for node in expression.walk()))
    scope: dict[str, tuple[str, Sort]] = {n: ("variable", SORTS[k]) for n, k in variables.items()}
    scope |= dict.fromkeys(records, ("record", "data")) | {"args": ("args", "data")}
    return _expect(expression, scope, SORTS[kind])


Scope = Mapping[str, tuple[str, Sort]]


def _expect(node: Expression, scope: Scope, *wanted: Sort) -> Expression:
    checked, found = _infer(node, scope)
    _require(node, found, *wanted)
    return checked


def _require(node: Expression, found: Sort, *wanted: Sort) -> None:
    if found != "data" and found not in wanted:
        has, needed = (_NOUNS.get(sort, f"a {sort}") for sort in (found, wanted[0]))
        raise FormulaError(f"has {has} where {needed} is needed", node.span)


def _infer(node: Expression, scope: Scope) -> tuple[Expression, Sort]:
    if node.op == "name":
        if node.value not in scope:
            help = "name a record, `args` or a trusted variable, and put text in quotes"
            help = suggest(node.value, scope) or help
            raise FormulaError(f"uses an unknown name `{node.value}`", node.span, help)
        return replace(node, op=scope[node.value][0]), scope[node.value][1]
    if node.op == "each":
        clauses = []
        for clause in node.args[1:]:
            inner = _expect(clause.args[0], scope, "list" if clause.op == "for" else "bool")
            clauses.append(replace(clause, args=(inner,)))
            if clause.op == "for":
                scope = {**scope, **dict.fromkeys(clause.value.split(", "), ("item", "data"))}
        return replace(node, args=(_infer(node.args[0], scope)[0], *clauses)), "list"
    typed = [_infer(arg, scope) for arg in node.args]
    checked = replace(node, args=tuple(arg for arg, _ in typed))
    return checked, _sort(node, [sort for _, sort in typed])


def _sort(node: Expression, sorts: list[Sort]) -> Sort:
    def each(*wanted: Sort, of: slice = slice(None)) -> None:
        for arg, sort in zip(node.args[of], sorts[of], strict=True):
            _require(arg, sort, *wanted)

    match node.op:
        case "constant":
            known: dict[type, Sort] = {bool: "bool", Fraction: "number", str: "text"}
            return "date" if isinstance(node.value, date) else known.get(type(node.value), "null")
        case "and" | "or" | "not" | "implies":
            each("bool")
        case "==" | "!=":
            if not {"data", "null"} & {*sorts}:
                each(sorts[0])
        case op if op in ORDERINGS:
            each("number", "date")
        case "in":
            each("list", of=slice(1, 2))
        case "all" | "any":
            each("list")
        case "sum" | "len" | "min" | "max":
            each("list")
            return "number" if node.op in ("sum", "len") else "data"
        case "+" | "-" | "*" | "/":
            each("number", *(("date",) if node.op in "+-" else ()))
            return "number" if node.op in "*/" or {*sorts} == {"number"} else "data"
        case "zip":
            each("list")
            return "list"
        case "if":
            each("bool", of=slice(1))
            return sorts[1] if sorts[1] == sorts[2] else "data"
        case "field" | "index":
            each("list", of=slice(1))
            return "data"
        case _:
            return "list"
    return "bool"
