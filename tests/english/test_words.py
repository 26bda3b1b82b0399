import pytest

from guardrail.english.words import is_past, split_name, stem


@pytest.mark.parametrize(
    "forms",
    [
        "refund refunds refunded refundable refunding",
        "cancel cancels cancelled canceled cancelling",
        "pay pays paid paying payment payments",
        "qualify qualifies qualified",
        "use uses used",
        "freeze frozen freezing",
        "pass passes passed",
        "authorise authorized",
    ],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({stem(form) for form in forms.split()}) == 1


@pytest.mark.parametrize("pair", ["employee employer", "fee feed", "bring bred", "rent rest"])
def test_other_words_do_not(pair):
    assert len({stem(word) for word in pair.split()}) == 2


def test_a_name_is_split_however_it_is_spelt():
    names = ("riderHeightCm", "rider_height_cm", "RiderHeightCM", "RIDER_HEIGHT_CM")
    assert {split_name(name) for name in names} == {"rider height cm"}


def test_past_forms():
    assert [is_past(word) for word in ("bought", "used", "need", "buy")] == [1, 1, 0, 0]
