"""`from: {value: ...}`: what an expression comes to, and what is said of a faulty one."""

import json
from datetime import date
from fractions import Fraction
from pathlib import Path

import pytest

from guardrail import InputError
from guardrail.facts.evaluation import Unknown, evaluate
from guardrail.logic.expression_english import say
from guardrail.logic.expressions import read_expression
from guardrail.logic.values import Type
from guardrail.policy.facts import read_value
from guardrail.policy.loading import parse_policy

ARGS = {
    "id": "A1",
    "ids": "A12,B3",
    "from": 7,
    "none": None,
    "flag": "false",
    "price": "54.10",
    "day": "2026-03-01",
    "at": "2026-03-01T23:00:00-02:00",
    "items": [{"n": 0.1, "tags": ["a"]}, {"n": 0.2, "tags": ["b", "c"]}],
    "ragged": [{"n": 1}, {}],
    "cards": {"visa": {"kind": "credit"}},
    "many": list(range(1_000)),
}


class Data:
    def arguments(self):
        return ARGS


def expression(text, kind="bool"):
    return read_expression(text, {}, {}, kind)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("sum(args.items.n) == 0.3", True),
        ("args.items.tags == ['a', 'b', 'c']", True),
        ("len(t for i in args.items for t in i.tags if t != 'b') == 2", True),
        ("max(args.items.n) == args.items[-1].n and min(1, args.from) == 1", True),
        ("args.price * 10 == 541 and -args.from / 2 == -3.5", True),
        ("args.from == '7' and args.from != '007'", True),
        ("any(args.cards[c].kind == 'credit' for c in args.cards)", True),
        ("'visa' in args.cards and 'A1' in args.ids and args.id not in ['A12']", True),
        ("2026-03-31 - args.day == 30 and args.day + 1 > 2026-03-01", True),
        ("args.at - 2026-03-01T00:00 == 25 and args.at == 2026-03-02", True),
        ("args.none == null and args.id != null", True),
        ("'gone' in args implies args.gone > 1", True),
        ("if args.from > 9 then args.gone else true", True),
        ("args.gone or true", True),
        ("all(i.n == n for i, n in zip(args.items, [0.1, 0.2]))", True),
        ("all(true for i, n in zip(args.items, [0.1]))", None),
        ("all(true for a, b in args.items)", None),
        ("1 in args.ragged.n", True),
        ("args.gone and false", False),
        ("all(r.n > 1 for r in args.ragged)", False),
        ("args.id == 'a1'", False),
        ("args.id in args.ids", None),
        ("2 not in args.ragged.n", None),
        ("all(r.n > 0 for r in args.ragged)", None),
        ("all(false for r in args.ragged if r.n > 1)", None),
        ("len(args.ragged.n) > 0", None),
        ("args.ragged.n[0] == 1", None),
        ("args.gone != 1", None),
        ("args.gone == null", None),
        ("args.id != 1", None),
        ("args.none < 1", None),
        ("not args.flag", None),
        ("args.items[2].n > 0", None),
        ("args.from / 0 > 0", None),
        ("args.day > 5", None),
        ("min(n for n in args.many if n < 0) > 0", None),
        ("all(c == 'A' for c in args.id)", None),
        ("all(a + b + c >= 0 for a in args.many for b in args.many for c in args.many)", None),
    ],
)
def test_values(text, truth):
    parsed = expression(text)
    assert "Expression" not in say(parsed)
    if truth is None:
        with pytest.raises(Unknown):
            evaluate(parsed, Data())
    else:
        assert evaluate(parsed, Data()) is truth


def test_english():
    assert say(expression("all(id in args.cards for id in args.item_ids if id != 'x')")) == (
        'for every `id` in the call\'s item ids where `id` is not "x", '
        "`id` is among the call's cards"
    )


def policy(value, more=""):
    variables = (
        f"x: {{type: bool, from: {{value: {json.dumps(value)}}}{more}}}, said: {{type: bool}}"
    )
    records = "records: {order: {key: id, from: get}}"
    return parse_policy(f"format: 1\nname: p\n{records}\nvariables: {{{variables}}}", Path())


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("ordr.paid", "did you mean `order`"),
        ("order.status == pending", "put text in quotes"),
        ("said", "unknown name `said`"),
        ("len(order.items)", "has a number where a condition is needed"),
        ("len(order.items) == 'two'", "has text where a number"),
        ("all(i.ok for i in 5)", "where a list is needed"),
        ("all(i.ok for i in order.items) and i.ok", "unknown name `i`"),
        ("open('f')", "unknown function"),
        ("order.id.lower()", "unexpected"),
        ("results(order.tool)", "names of tools"),
        ("x", "in a circle"),
        ("(" * 200 + "true" + ")" * 200, "levels of nesting"),
        ("order" + ".a" * 200, "levels of nesting"),
    ],
)
def test_faults_name_their_cause_and_line(value, cause):
    with pytest.raises(InputError, match=cause) as error:
        policy(value)
    assert error.value.diagnostics[0].line == 4


def test_what_a_call_brings_is_not_constant():
    with pytest.raises(InputError, match="each call changes"):
        policy("args.ok", ", constant: true")


def test_an_approval_follows_the_meaning_and_not_the_layout():
    one, spaced, text = ("order.n == 1", "( order.n==1.0 )", "order.n == '1'")
    assert policy(one).digest == policy(spaced).digest != policy(text).digest


@pytest.mark.parametrize(
    ("raw", "kind", "unit", "value"),
    [
        ("1,250.50", "real", None, Fraction("1250.5")),
        ("1.250,50 €", "real", "EUR", Fraction("1250.5")),
        ("$2300.00", "int", "USD", 2300),
        ("-$1,250", "real", None, -1250),
        ("1,250", "int", None, 1250),
        ("12,5", "real", None, Fraction("12.5")),
        ("1\u00a0250\u00a0000", "real", None, 1_250_000),
        ("40%", "real", "percent", 40),
        ("2026-03-31", "date", None, date(2026, 3, 31)),
        ("1,250", "real", None, "could be 1.25 or 1250"),
        ("$23.00", "int", "cents", "a number in cents"),
        ("€5", "real", "USD", "a number in USD"),
        ("40%", "real", None, "must be a number"),
        ("1,2,3", "real", None, "must be a number"),
        ("5k", "real", None, "must be a number"),
    ],
)
def test_facts_as_a_sheet_writes_them(raw, kind, unit, value):
    if isinstance(value, str):
        with pytest.raises(ValueError, match=value):
            read_value(raw, Type(kind), unit)
    else:
        assert read_value(raw, Type(kind), unit) == value
