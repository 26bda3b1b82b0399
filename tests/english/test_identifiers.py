import pytest

from guardrail.english.identifiers import without_identifiers


@pytest.mark.parametrize(
    ("text", "identifier"),
    [
        ("Ref: AB-4471, it came 3 days ago", "AB-4471"),
        ("My order number is 4471923.", "4471923"),
        ("My user ID is mia_li_3668.", "mia_li_3668"),
        ("Order #88213 was $40", "88213"),
        ("Write to jo.smith42@example.com.", "jo.smith42@example.com"),
    ],
)
def test_an_identifier_is_blanked_in_place(text, identifier):
    assert without_identifiers(text, lambda _: False) == text.replace(
        identifier, " " * len(identifier)
    )


@pytest.mark.parametrize(
    "text",
    [
        "The number of days is 120",
        "This is claim number 3",
        "My code is 100% mine",
        "I lost my ID 120 days ago",
    ],
)
def test_a_measure_stays(text):
    assert without_identifiers(text, lambda _: False) == text


@pytest.mark.parametrize("known", ["code", "D1110"])
def test_one_that_the_policy_speaks_of_stays(known):
    text = "The procedure code is D1110."
    assert without_identifiers(text, known.__eq__) == text
