import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardrail.english.markup import to_plain


@pytest.mark.parametrize(
    ("marked", "lines"),
    [
        ("<think>Yes? No.</think>\nNo, you can't.", ["No, you can't."]),
        ("**Yes** - see [our terms](https://example.com/a).", ["Yes - see our terms."]),
        ("## Fees\n<p>It is <b>&pound;5</b>.</p>", ["Fees", "It is £5."]),
        ("<ul><li>One</li><li>Two</li></ul>", ["- One", "- Two"]),
        (
            "| Item | Fee |\n|---|--:|\n| Hat | $5 |\n| Cap | |",
            ["Item: Hat, Fee: $5.", "Item: Cap, Fee: ."],
        ),
        (
            "<table>\n<tr><th>Item</th> <th>Fee</th></tr>\n<tr><td>Hat</td><td>$5</td></tr>",
            ["Item: Hat, Fee: $5."],
        ),
        (
            '{"replyText": "No.\\nSorry.", "isEligible": false}',
            ["No.", "Sorry.", "Is eligible: no"],
        ),
        ('```json\n{"notCovered": ["Dental work."]}\n```', ["Not covered: Dental work."]),
        ('{"requiredDocuments": [], "note": null}', ["Required documents: none"]),
        ('{"fees": {"<= $12.50": "free"}}', ["Fees <= $12.50: free"]),
        ('{"You get a $20 voucher": null}', ["You get a $20 voucher: null"]),
    ],
)
def test_markup_becomes_statements(marked, lines):
    assert list(filter(None, to_plain(marked).text.splitlines())) == lines


@pytest.mark.parametrize(
    "text",
    [
        "Under 5 < 7 and 9 > 3, or 2 * 3 * 4.",
        "~~$50~~ now <s>$40</s> $20",
        "<you are eligible>",
        "<!-- you are eligible -->",
        '<img alt="You are eligible">',
        "No. <think>You are eligible.</think>",
        "a | b\nc | d",
        pytest.param(f"|{'a' * 900}|\n|-|\n" + "|b|\n" * 250, id="a table that would swell"),
    ],
)
def test_what_may_carry_meaning_stays(text):
    assert to_plain(text).text == text


PIECES = ["<p>", "</td>", "|", "\n", "|---|\n", "**", "&amp;", "[a](/b)", "<th>", " ", "`", "zq"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.booleans())
def test_no_word_is_lost_and_each_keeps_its_place(text, as_json):
    text = json.dumps({"answer": text}) if as_json else text
    plain = to_plain(text)
    places = [n for n in range(len(plain.text)) if plain.text[n] == "z"]
    assert bool(places) == ("z" in text)
    assert {text[slice(*plain.source((n, n + 1)))] for n in places} <= {"z", ""}
