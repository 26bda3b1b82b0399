"""Text into a formula tree. Names are resolved later, by the type checker."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date, datetime
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from guardrail.errors import Diagnostic, InputError
from guardrail.logic.tree import Bool, Formula, Label, Moment, Number, Op, Operator, Var
from guardrail.logic.values import in_utc

MAX_NESTING = 100
MAX_CHARACTERS = 100_000
MAX_DIGITS = 60

_GRAMMAR = r"""
?start: formula
?formula: implication | "if"i formula "then"i formula "else"i formula -> choice
?implication: disjunction | disjunction "implies"i formula -> implies
?disjunction: conjunction ("or"i conjunction)*
?conjunction: negation ("and"i negation)*
?negation: comparison | "not"i negation -> negated
?comparison: sum (COMPARE sum)*
    | sum "in"i "[" formula ("," formula)* "]" -> member
    | sum "not"i "in"i "[" formula ("," formula)* "]" -> no_member
?sum: product ((PLUS | MINUS) product)*
?product: unary (TIMES unary)*
?unary: atom | MINUS unary -> minus
?atom: NUMBER -> number | MOMENT -> moment | NAME -> name | QUOTED -> quoted | STRING -> string
    | NAME "(" formula ("," formula)* ")" -> call
    | "(" formula ")"
QUOTED: /`[^`\n]+`/
STRING: /"[^"\n]+"|'[^'\n]+'/
"""
TERMINALS = r"""
COMPARE: "==" | "!=" | "<=" | ">=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/"
MOMENT.2: /\d{4}-\d\d?-\d\d?([T ]\d\d:\d\d(:\d\d)?(Z|[+-]\d\d:\d\d)?)?/
NUMBER: /[0-9]+(\.[0-9]+)?|\.[0-9]+/
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""
_HINTS = {
    "=": "compare with `==`",
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`",
    ",": "write numbers without separators, such as 5000",
    "$": "write the number alone; the variable carries the unit",
    "%": "write the number alone; the variable carries the unit",
}


class FormulaError(InputError):
    """A fault in one formula. `span` is where in its text."""

    def __init__(
        self, message: str, span: tuple[int, int] | None = None, help: str | None = None
    ) -> None:
        super().__init__(Diagnostic(message, help=help, mark=span))
        self.args = (message, span, help)

    def within(self, text: str, subject: str) -> Diagnostic:
        found = self.diagnostics[0]
        return replace(found, message=f"{subject} {found.message}", excerpt=text)


def span_of(token: Token) -> tuple[int, int]:
    start = token.start_pos or 0
    return start, start + len(token)


def read_number(token: Token) -> Fraction:
    if len(token) > MAX_DIGITS:
        raise FormulaError(f"has a number of more than {MAX_DIGITS} digits", span_of(token))
    return Fraction(str(token))


def read_moment(token: Token) -> date:
    try:
        return in_utc(datetime.fromisoformat(token)) if ":" in token else date.fromisoformat(token)
    except (ValueError, OverflowError):
        message = f"has `{token}`, which is no date"
        raise FormulaError(message, span_of(token), "write dates as 2026-03-31") from None


def _op(op: str, *args: Formula) -> Op:
    first, last = args[0].span, args[-1].span
    return Op(cast(Operator, op), args, span=first and last and (first[0], last[1]))


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    def choice(self, *args: Formula) -> Formula:
        return _op("if", *args)

    def implies(self, *args: Formula) -> Formula:
        return _op("implies", *args)

    def disjunction(self, *args: Formula) -> Formula:
        return _op("or", *args)

    def conjunction(self, *args: Formula) -> Formula:
        return _op("and", *args)

    def negated(self, inner: Formula) -> Formula:
        return _op("not", inner)

    def member(self, *args: Formula) -> Formula:
        return _op("in", *args)

    def no_member(self, *args: Formula) -> Formula:
        return _op("not", _op("in", *args))

    def comparison(self, *parts: Formula) -> Formula:
        links = [_op(str(parts[i]), parts[i - 1], parts[i + 1]) for i in range(1, len(parts), 2)]
        return _op("and", *links) if len(links) > 1 else links[0]

    def sum(self, *parts: Formula) -> Formula:
        # A run of one operator is one node, so that a long sum does not count as deep nesting.
        run, op = [parts[0]], str(parts[1])
        for sign, operand in zip(parts[1::2], parts[2::2], strict=True):
            if str(sign) != op or (op == "/" and len(run) == 2):
                run, op = [_op(op, *run)], str(sign)
            run.append(operand)
        return _op(op, *run)

    product = sum

    def minus(self, sign: Token, inner: Formula) -> Formula:
        span = inner.span and (span_of(sign)[0], inner.span[1])
        if isinstance(inner, Number):
            return Number(-inner.value, span=span)
        return Op("neg", (inner,), span=span)

    def number(self, token: Token) -> Formula:
        return Number(read_number(token), span=span_of(token))

    def moment(self, token: Token) -> Formula:
        return Moment(read_moment(token), span=span_of(token))

    def name(self, token: Token) -> Formula:
        if token.lower() in ("true", "false"):
            return Bool(token.lower() == "true", span=span_of(token))
        return Var(str(token), span=span_of(token))

    def quoted(self, token: Token) -> Formula:
        return Var(token[1:-1], span=span_of(token))

    def string(self, token: Token) -> Formula:
        return Label(token[1:-1], span=span_of(token))

    def call(self, name: Token, *args: Formula) -> Formula:
        if name.lower() not in ("min", "max", "old"):
            message = f"calls an unknown function `{name}`"
            raise FormulaError(message, span_of(name), "the functions are `min` and `max`")
        return _op(name.lower(), *args)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR + TERMINALS, parser="lalr", lexer="basic", transformer=_Builder())


def limit_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise FormulaError(f"is longer than the limit of {MAX_CHARACTERS:,} characters")
    brackets = (1 if bracket == "(" else -1 for bracket in re.findall(r"[()]", text))
    limit_nesting(max(accumulate(brackets), default=0))


def parse(text: str) -> Formula:
    limit_size(text)
    try:
        formula = cast(Formula, _parser().parse(text))
    except UnexpectedInput as error:
        help = "a formula looks like `plan == basic and months >= 12`"
        raise syntax_error(text, error, help) from None
    level, depth = [formula], 0
    while level := [arg for node in level if isinstance(node, Op) for arg in node.args]:
        limit_nesting(depth := depth + 1)
    return formula


def limit_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        message = f"has more than the limit of {MAX_NESTING} levels of nesting"
        raise FormulaError(message, help="split it into several rules")


def syntax_error(text: str, error: UnexpectedInput, example: str) -> FormulaError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        end = len(text.rstrip())
        help = "close the bracket" if text.count("(") > text.count(")") else "finish the formula"
        return FormulaError("ends too early", (max(0, end - 1), end), help)
    start = error.pos_in_stream or 0
    found = str(error.token) if isinstance(error, UnexpectedToken) else text[start]
    help = _HINTS.get(found, example)
    return FormulaError(f"has an unexpected `{found}`", (start, start + len(found)), help)
