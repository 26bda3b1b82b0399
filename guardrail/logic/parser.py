"""Text into a formula tree. Names are resolved later, by the type checker.

Written out by precedence, since a general parser was half the time of loading a long policy.
"""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date, datetime
from fractions import Fraction
from itertools import accumulate
from typing import cast

from guardrail.errors import Diagnostic, InputError
from guardrail.logic.tree import (
    COMPARISONS,
    Bool,
    Formula,
    Label,
    Moment,
    Number,
    Op,
    Operator,
    Var,
)
from guardrail.logic.values import in_utc

MAX_NESTING = 100
MAX_CHARACTERS = 100_000
MAX_DIGITS = 60
MOMENT = r"\d{4}-\d\d?-\d\d?(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)?"
NUMBER = r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+"
NAME = r"[^\W\d]\w*"

_TOKEN = re.compile(
    rf"(?P<moment>{MOMENT})|(?P<name>{NAME})|(?P<number>{NUMBER})|(?P<quoted>`[^`\n]+`)"
    r"""|(?P<string>"[^"\n]+"|'[^'\n]+')|[=!<>]=|\S"""
)
_KEYWORDS = {"if", "then", "else", "implies", "or", "and", "not", "in"}
_NOT, _COMPARE, _UNARY = 4, 5, 8
# How tightly each sign binds when it follows a term. There, `not` begins `not in`.
_LEVELS = {
    "implies": 1, "or": 2, "and": 3, **dict.fromkeys([*COMPARISONS, "in", "not"], _COMPARE),
    "+": 6, "-": 6, "*": 7, "/": 7,
}  # fmt: skip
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


def read_number(text: str, span: tuple[int, int]) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise FormulaError(f"has a number of more than {MAX_DIGITS} digits", span)
    return Fraction(text if "." in text else int(text))


def read_moment(text: str, span: tuple[int, int]) -> date:
    try:
        return in_utc(datetime.fromisoformat(text)) if ":" in text else date.fromisoformat(text)
    except (ValueError, OverflowError):
        message = f"has `{text}`, which is no date"
        raise FormulaError(message, span, "write dates as 2026-03-31") from None


def _op(op: str, *args: Formula) -> Op:
    first, last = args[0].span, args[-1].span
    return Op(cast(Operator, op), args, span=first and last and (first[0], last[1]))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens, self._depth = text, _TOKEN.finditer(text), 0
        self._advance()

    def whole(self) -> Formula:
        formula = self._formula(0)
        if self._token:
            raise self._unexpected()
        return formula

    def _advance(self) -> None:
        self._token = token = next(self._tokens, None)
        self._kind = (token.lastgroup or token[0]) if token else ""
        if token and self._kind == "name" and token[0].lower() in _KEYWORDS:
            self._kind = token[0].lower()

    def _took(self, kind: str) -> bool:
        if found := self._kind == kind:
            self._advance()
        return found

    def _after(self, kind: str) -> Formula:
        self._expect(kind)
        return self._formula(0)

    def _expect(self, kind: str) -> None:
        if not self._took(kind):
            raise self._unexpected()

    def _unexpected(self) -> FormulaError:
        example = "a formula looks like `plan == basic and months >= 12`"
        return syntax_error(self._text, self._token.span() if self._token else None, example)

    def _formula(self, loosest: int) -> Formula:
        """As much as is joined by signs that bind at least this tightly."""
        self._depth += 1
        if self._depth > 2 * MAX_NESTING + 1:  # a bracket and a sign at each level
            limit_nesting(self._depth)
        left: Formula
        if self._kind == "if" and not loosest:
            left, level = _op("if", self._after("if"), self._after("then"), self._after("else")), 0
        elif loosest <= _NOT and self._took("not"):
            left, level = _op("not", self._formula(_NOT)), _NOT
        else:
            left, level = self._term(), _UNARY
        while loosest <= _LEVELS.get(self._kind, -1) < level:
            level = _LEVELS[self._kind]
            left = self._joined(left, level)
        self._depth -= 1
        return left

    def _joined(self, left: Formula, level: int) -> Formula:
        if self._kind == "implies":
            return _op("implies", left, self._after("implies"))
        if self._kind in ("in", "not"):
            denied = self._took("not")
            self._expect("in")
            member = _op("in", left, *self._listed("[", "]"))
            return _op("not", member) if denied else member
        run, op, links = [left], self._kind, []
        while _LEVELS.get(sign := self._kind) == level and sign not in ("in", "not"):
            self._advance()
            operand = self._formula(level + 1)
            if level == _COMPARE:
                links.append(_op(sign, run.pop(), operand))
            # A run of one operator is one node, so that a long sum does not count as deep nesting.
            elif sign != op or (op == "/" and len(run) == 2):
                run, op = [_op(op, *run)], sign
            run.append(operand)
        return _op("and", *links) if links[1:] else links[0] if links else _op(op, *run)

    def _listed(self, opening: str, closing: str) -> list[Formula]:
        parts = [self._after(opening)]
        while self._took(","):
            parts.append(self._formula(0))
        self._expect(closing)
        return parts

    def _term(self) -> Formula:
        kind, token = self._kind, self._token
        if not token or not (kind == token.lastgroup or kind in ("(", "-")):
            raise self._unexpected()
        text, span = token[0], token.span()
        self._advance()
        if kind == "name" and self._kind == "(":
            args = self._listed("(", ")")
            if text.lower() not in ("min", "max", "old"):
                message = f"calls an unknown function `{text}`"
                raise FormulaError(message, span, "the functions are `min` and `max`")
            return _op(text.lower(), *args)
        if kind == "name":
            truth = text.lower() in ("true", "false")
            return Bool(text.lower() == "true", span=span) if truth else Var(text, span=span)
        if kind == "number":
            return Number(read_number(text, span), span=span)
        if kind == "moment":
            return Moment(read_moment(text, span), span=span)
        if kind in ("quoted", "string"):
            return (Var if kind == "quoted" else Label)(text[1:-1], span=span)
        inner = self._formula(0 if kind == "(" else _UNARY)
        if kind == "(":
            self._expect(")")
            return inner
        whole = inner.span and (span[0], inner.span[1])
        if isinstance(inner, Number):
            return Number(-inner.value, span=whole)
        return Op("neg", (inner,), span=whole)


def limit_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise FormulaError(f"is longer than the limit of {MAX_CHARACTERS:,} characters")
    brackets = (1 if bracket == "(" else -1 for bracket in re.findall(r"[()]", text))
    limit_nesting(max(accumulate(brackets), default=0))


def parse(text: str) -> Formula:
    if len(text) <= MAX_NESTING:  # too short to pass any limit
        return _Parser(text).whole()
    limit_size(text)
    formula = _Parser(text).whole()
    level, depth = [formula], 0
    while level := [arg for node in level if isinstance(node, Op) for arg in node.args]:
        limit_nesting(depth := depth + 1)
    return formula


def limit_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        message = f"has more than the limit of {MAX_NESTING} levels of nesting"
        raise FormulaError(message, help="split it into several rules")


def syntax_error(text: str, span: tuple[int, int] | None, example: str) -> FormulaError:
    """`span` is that of the unexpected token, or None at the end of the text."""
    if span is None:
        end = len(text.rstrip())
        help = "close the bracket" if text.count("(") > text.count(")") else "finish the formula"
        return FormulaError("ends too early", (max(0, end - 1), end), help)
    found = text[span[0] : span[1]]
    return FormulaError(f"has an unexpected `{found}`", span, _HINTS.get(found, example))
