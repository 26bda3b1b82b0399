from hypothesis import given, settings
from hypothesis import strategies as st

from guardrail.english.clauses import clauses, sentences


def test_markdown_lists_and_wrapped_lines():
    text = "## Leave\nNo. 12 months are\nneeded, e.g. for pay:\n\n1. **Fee:** $5.50\n- it's paid"
    assert [(part.text, part.item) for part in sentences(text)] == [
        ("Leave", False),
        ("No.", False),
        ("12 months are\nneeded, e.g. for pay:", False),
        ("Fee:** $5.50", True),
        ("it's paid", True),
    ]


def test_clauses():
    found = clauses("You qualify, but it is unpaid; ask HR.")
    assert [part.text for part in found] == ["You qualify", "but it is unpaid", "ask HR."]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(alphabet="ab Né😀.!?\n*-,;\r", max_size=40))
def test_no_letter_is_lost(text):
    for parts in (sentences(text), clauses(text)):
        assert all(text[slice(*part.span)] == part.text for part in parts)
        kept = "".join(part.text for part in parts)
        assert [c for c in kept if c.isalpha()] == [c for c in text if c.isalpha()]
