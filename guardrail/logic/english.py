"""A formula in plain English, for people who know no logic."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from guardrail.english.words import split_name
from guardrail.logic.printer import precedence
from guardrail.logic.tree import (
    COMPARISONS,
    OPPOSITE,
    Bool,
    Formula,
    Label,
    Moment,
    Number,
    Op,
    Value,
    Var,
    as_comparison,
    equals,
    variables_in,
)
from guardrail.logic.values import Type, spell

RELATIONS = {
    "==": "is", "!=": "is not",
    "<": "is less than", "<=": "is at most", ">": "is more than", ">=": "is at least",
}  # fmt: skip
_TIMES = {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}
SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_CURRENCIES = {"usd": "$", "dollars": "$", "$": "$", "gbp": "£", "£": "£", "eur": "€", "euros": "€"}
_PREAMBLE = re.compile(r"^(?:(?:indicates |is )?whether(?: or not)?|true (?:if|when))\s+", re.I)
_NEGATABLE = re.compile(r"\b(is|are|was|were|can|will|has(?= \w+ed\b| been\b))\b")
# With these, a `not` after the first verb would change the meaning, not just deny it.
_SCOPE = re.compile(r"\b(and|or|but|not|no|never|only|all|every|some|any|least|most|must)\b|,")
_CLAUSE = re.compile(r"\b(that|which|who|when|if|because|while|where|after|before|they|it)\b")
_GIST_ENDS = re.compile(r"(?<=[a-z)])\.(?: [A-Z]|$)|, meaning |[,;] (?:and |otherwise )?false\b")
_BRIEF, _LONGEST_DESCRIPTION = 120, 300


class Worded(Protocol):
    @property
    def type(self) -> Type: ...
    @property
    def description(self) -> str: ...
    @property
    def unit(self) -> str | None: ...


def words(name: str) -> str:
    """`tier2MealAllowance` as words, for a reader."""
    return split_name(re.sub(r"(?<=[a-z]{2})(?=\d)", "_", name))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "."


@dataclass(frozen=True)
class English:
    variables: Mapping[str, Worded]

    def say(self, formula: Formula) -> str:
        """A clause in lower case, with no full stop."""
        match formula:
            case Bool(value):
                return str(value).lower()
            case Var(name):
                return self._statement(name)
            case Op("not", (inner,)):
                return self._denial(inner)
            case Op("and" | "or" as op, args):
                return f" {op} ".join(map(self._nested, args))
            case Op("implies", (condition, conclusion)):
                return f"if {self.say(condition)}, then {self._nested(conclusion, 'and')}"
            case Op("if", args):
                return "if {}, then {}; otherwise {}".format(*map(self._nested, args))
            case Op("in", (subject, *choices)):
                listed = " or ".join(self._term(choice, subject) for choice in choices)
                return f"{self._term(subject)} is {listed}"
            case Op(op, (left, right)) if op in COMPARISONS:
                return self._comparison(formula, left, right)
        return self._term(formula)

    def value(self, name: str, value: Value) -> str:
        return self.say(equals(name, value))

    def question(self, name: str) -> str:
        variable = self.variables[name]
        if variable.type.kind == "bool":
            return f"Is it true that {self._statement(name)}?"
        choices = " or ".join(self._label(value, name) for value in variable.type.values)
        subject = (self._gist(name) or words(name)).rstrip("?")
        unit = variable.unit if variable.unit and variable.unit not in subject else None
        detail = choices or (unit and f"in {unit}")
        return f"{subject} ({detail})?" if detail else f"{subject}?"

    def _nested(self, formula: Formula, bare: str = "") -> str:
        compound = isinstance(formula, Op) and formula.op != bare and precedence(formula) <= 3
        return f"({self.say(formula)})" if compound else self.say(formula)

    def _gist(self, name: str) -> str:
        description = " ".join(self.variables[name].description.split())
        first = _GIST_ENDS.split(description)[0].rstrip(".")
        if len(first) > _BRIEF:  # what stands in brackets is detail, and the term's card has it
            first = re.sub(r" \([^()]*\)", "", first)
        return first if len(first) <= _LONGEST_DESCRIPTION else ""

    def _statement(self, name: str) -> str:
        gist = _PREAMBLE.sub("", self._gist(name)) if name in self.variables else ""
        if len(gist.split()) < 3:
            return f'"{words(name)}" is true'
        return gist if gist[1].isupper() else gist[0].lower() + gist[1:]

    def _denial(self, formula: Formula) -> str:
        match formula:
            case Var(name):
                statement = self._statement(name)
                if statement == f'"{words(name)}" is true':
                    return f'"{words(name)}" is not true'
                verb = _NEGATABLE.search(statement)
                if (
                    verb
                    and not _SCOPE.search(statement)
                    and not _CLAUSE.search(statement[: verb.end()])
                ):
                    denied = "cannot" if verb[0] == "can" else f"{verb[0]} not"
                    return statement[: verb.start()] + denied + statement[verb.end() :]
            case Op("not", (inner,)):
                return self._nested(inner)
            case Op(op, args) if op in COMPARISONS:
                return self.say(Op(OPPOSITE[op], args))
        return f"it is not true that {self._nested(formula)}"

    def _comparison(self, formula: Op, left: Formula, right: Formula) -> str:
        if (simple := as_comparison(formula)) and isinstance(simple[2], Bool):
            return self.value(simple[0], simple[2].value)
        if self._kind(left) == "bool" or self._kind(right) == "bool":
            other = right if formula.op == "==" else Op("not", (right,))
            return f"{self._nested(left)} exactly when {self._nested(other)}"
        timed = {self._kind(left), self._kind(right)} & {"date", "datetime"}
        relation = (_TIMES.get(formula.op) if timed else None) or RELATIONS[formula.op]
        return f"{self._term(left, right)} {relation} {self._term(right, left)}"

    def _kind(self, term: Formula) -> str | None:
        match term:
            case Var(name) if name in self.variables:
                return self.variables[name].type.kind
            case Moment():
                return "date"
            case Op(op) if op != "if" and precedence(term) <= 5:
                return "bool"
        return None

    def _term(self, term: Formula, beside: Formula | None = None) -> str:
        owner = beside.name if isinstance(beside, Var) and beside.name in self.variables else None
        match term:
            case Var(name):
                return words(name)
            case Label(value):
                return self._label(value, owner)
            case Number(value):
                return _amount(value, self.variables[owner].unit if owner else None)
            case Op("old", (inner,)):
                return f"the earlier {self._term(inner)}"
            case Op("-", (Var(late), Var(early))) if self._kind(Var(early)) in ("date", "datetime"):
                unit = "days" if self._kind(Var(early)) == "date" else "hours"
                return f"the number of {unit} from {words(early)} to {words(late)}"
            case Op("min" | "max" as op, args):
                listed = " and ".join(self._operand(arg, beside) for arg in args)
                return f"the {'lower' if op == 'min' else 'higher'} of {listed}"
            case Op("neg", (inner,)):
                return f"minus {self._operand(inner)}"
            case Op("if", (condition, first, second)):
                one, other = self._operand(first, beside), self._operand(second, beside)
                return f"({one} if {self._nested(condition)}, otherwise {other})"
            case Op(op, args) if op in SIGNS:
                return f" {SIGNS[op]} ".join(map(self._operand, args))
            case Op():
                return f"({self.say(term)})" if variables_in(term) else self.say(term)
        return spell(term.value).replace("T", " ")

    def _operand(self, term: Formula, beside: Formula | None = None) -> str:
        text = self._term(term, beside)
        return f"({text})" if isinstance(term, Op) and term.op not in ("if", "old") else text

    def _label(self, value: str, owner: str | None) -> str:
        # Imported enums repeat their type's name before each value.
        values = self.variables[owner].type.values if owner else ()
        prefix = value.partition("_")[0] + "_"
        shared = len(values) > 1 and all(other.startswith(prefix) for other in values)
        return words(value.removeprefix(prefix) if shared and prefix[0].isupper() else value)


def _amount(value: Value, unit: str | None) -> str:
    text = spell(value)
    if not unit or isinstance(value, date):
        return text
    if symbol := _CURRENCIES.get(unit.lower()):
        return symbol + (text + "0" if re.search(r"\.\d$", text) else text)
    return f"{text} {unit.removesuffix('s') if value == 1 else unit}"
