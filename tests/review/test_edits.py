from pathlib import Path

import pytest

from guardrail.policy.editing import Editor, new_entry
from guardrail.policy.loading import parse_policy

BLOCK = """\
# Owned by HR.
format: 1
name: small
variables:
  n:  # in months
    type: int
  x: {type: bool, role: outcome}
rules:
  # The main rule.
  - id: first
    if: n >= 12   # agreed in May
    then: x

  # Exceptions follow.
  - id: second
    if: n < 3
    then: not x
# The end."""
LAYOUTS = {
    "block": BLOCK,
    "windows": BLOCK.replace("\n", "\r\n"),
    "flush": BLOCK.replace("\n  - id", "\n- id")
    .replace("\n    if", "\n  if")
    .replace("\n    then", "\n  then"),
    "lone dash": BLOCK.replace("- id", "-\n    id"),
    "flow": BLOCK.partition("rules:")[0]
    + "rules: [{id: first, if: n >= 12, then: x}, {id: second, if: n < 3, then: not x}]\n",
    "json": '{"format": 1, "name": "small", "variables": {"n": {"type": "int"}, "x": {"type":'
    ' "bool", "role": "outcome"}}, "rules": [{"id": "first", "if": "n >= 12", "then": "x"},'
    ' {"id": "second", "if": "n < 3", "then": "not x"}]}',
}


def items(text):
    return parse_policy(text, Path()).items


def edited(text, id, fields):
    editor, path = Editor(text), items(text)[id].path
    return editor.changed({path: editor.revised(path, fields) if fields else ""})


def differing(before, after):
    old, new = ({id: item.digest for id, item in items(text).items()} for text in (before, after))
    return [id for id in old | new if old.get(id) != new.get(id)]


def comments(text):
    return [line.partition("#")[2].strip() for line in text.splitlines() if "#" in line]


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("id", "fields"),
    [
        ("first", {"if": "n >= 6"}),
        ("second", {"overrides": ["first"]}),
        ("second", None),
        ("n", {"min": "0"}),
    ],
)
def test_an_edit_changes_one_item_and_keeps_every_comment(text, id, fields):
    after = edited(text, id, fields)
    assert differing(text, after) == [id]
    assert comments(after) == comments(text)


def test_other_lines_are_untouched():
    assert edited(BLOCK, "first", {"if": "n >= 18"}) == BLOCK.replace(">= 12", ">= 18") + "\n"


@pytest.mark.parametrize(
    "text", [*LAYOUTS.values(), BLOCK.partition("rules:")[0] + "rules: []  # soon\n"]
)
@pytest.mark.parametrize(
    ("section", "fields"),
    [
        (
            "rules",
            {"id": "third", "if": "", "then": "x or n > 1", "source": {"quote": 'a: "b" # c'}},
        ),
        ("variables", {"name": "m", "type": "int", "examples": ["May I?", "a: b", "x, y"]}),
        ("not_formalized", {"quote": "Be kind.", "reason": "advice"}),
    ],
)
def test_an_item_can_be_added_to_any_layout(text, section, fields):
    after = Editor(text).changed({}, {section: [new_entry(section, fields)]})
    assert len(differing(text, after)) == 1
    assert set(comments(text)) <= set(comments(after))


def test_an_entry_with_an_alias_can_be_edited():
    text = BLOCK.replace("n >= 12 ", "&long n >= 12 ").replace("if: n < 3", "if: *long")
    assert differing(text, edited(text, "second", {"then": "x"})) == ["second"]
