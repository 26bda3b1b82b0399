import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardrail.conversation import Conversation, Message
from guardrail.logic.evaluator import holds
from guardrail.logic.printer import to_text
from guardrail.logic.tree import Var
from guardrail.readings import Claim, Reading
from guardrail.translation.checks import check_reading
from guardrail.translation.model_reply import read_reply
from tests.translation.club import VOCABULARY


def part(quote, then="", when="", kind="statement"):
    return {"quote": quote, "kind": kind, "when": when, "then": then}


def checked(history, answer, parts, premises=()):
    if isinstance(history, str):
        history = [("user", history)]
    said = [{"quote": quote, "formula": formula} for quote, formula in premises]
    reply = json.dumps({"asks": False, "premises": said, "doubts": [], "answer": parts})
    reading, malformed = read_reply(reply, VOCABULARY, {})
    assert not malformed
    conversation = Conversation(tuple(Message(*turn) for turn in history), answer)
    return check_reading(reading, VOCABULARY, conversation)


def premise(quote, formula, history=None):
    return checked(history or quote, "", [], [(quote, formula)])


def claim(answer, then, when="", kind="statement", question="What are the terms?"):
    return checked(question, answer, [part(answer, then, when, kind)])


def faults(reading):
    return [(clause.quote, clause.why) for clause in reading.others if clause.kind == "unclear"]


@pytest.mark.parametrize(
    ("quote", "written", "meant"),
    [
        ("two years", "tenure == 2 years", "tenure == 24"),
        ("two years", "tenure == 2", "tenure == 24"),
        ("two years", "tenure == 24", "tenure == 24"),
        ("two years", "tenure == 2 months", "tenure == 24"),
        ("2 kids and 2 years", "tenure == 2", "tenure == 24"),
        ("desde hace 2 años", "tenure == 2 years", "tenure == 24"),
        ("1 year 3 months", "tenure == 15 months", "tenure == 15"),
        ("1 year 3 months", "tenure == 1 year + 3 months", "tenure == 15"),
        ("a year and a half", "tenure == 1.5 years", "tenure == 18"),
        ("a fortnight", "notice == 2 weeks", "notice == 14"),
        ("yesterday", "notice == 1 day", "notice == 1"),
        ("$1.5k", "paid == $1500", "paid == 1500"),
        ("$40 and then $25", "paid == 40 USD + 25 USD", "paid == 40 + 25"),
        ("3 classes at 50 cents", "paid == 3 * 50 cents", "paid == 3 * 0.5"),
        ("15% of $200", "paid == 15% * 200 USD", "paid == 0.15 * 200"),
        ("$49.99", "paid == 50", "paid == 49.99"),
        ("due at 2pm, in at 3.15", "late == 15:15 - 14:00", "late == 75"),
        ("I came at noon", "late == 12:00 - 09:00", "late == 180"),
        ("the day after", "notice == 1 day", "notice == 1"),
        ("the 3rd to the 9th", "notice == 2026-03-09 - 2026-03-03", None),
        ("my first visit", "guests == 0", "guests == 0"),
        ("Ann, born 2001-02-03", "guests == 1", "guests == 1"),
        ("my first in 3 years", "guests == 0", "guests == 0"),
        ("2026-03-03T14:00:29", "starts == 2026-03-03T14:00", "starts == 2026-03-03T14:00:29"),
        ("the one on card 7334", "guests == 1", "guests == 1"),
        ("my twins", "guests == 2", "guests == 2"),
        ("a week ago", "notice == 1 week", "notice == 7"),
        ("I paid nothing", "paid == 0", "paid == 0"),
        ("11.5 months", "tenure == 11.5 months", "tenure >= 11 and tenure <= 12"),
        ("11.5 months", "tenure == 12", "tenure >= 11 and tenure <= 12"),
        ("over 11.5 months", "tenure > 11.5", "tenure >= 11"),
        ("not over 11.5 months", "not tenure > 11.5", "tenure <= 12"),
        ("18 months old", "age == 18 months", "age == 1"),
        ("a month", "notice == 30", "notice >= 28 and notice <= 31"),
        ("5-10 days", "notice == 5 days", "notice >= 5 and notice <= 10"),
        ("about $50", "paid == 50 USD", "paid >= 45 and paid <= 55"),
        ("on 3 March 2026", "joined == 2026-03-03", "joined == 2026-03-03"),
        ("3 March to 20 March", "notice == 2025-03-20 - 2025-03-03", None),
        ("3 March 2026 at 2pm", "starts == 2026-03-03T14:00", "starts == 2026-03-03T14:00:00"),
    ],
)
def test_code_converts_a_premise(quote, written, meant):
    reading = premise(quote, written)
    assert [to_text(p.formula) for p in reading.premises] == [meant or written]
    assert not reading.others


@pytest.mark.parametrize(
    ("quote", "written"),
    [
        ("11 months", "tenure == 12"),
        ("a while", "tenure == 1"),
        ("3 classes", "tenure == 0"),
        ("$12", "tenure == 12"),
        ("€60", "paid == 60 USD"),
        ("2 semesters", "tenure == 2 semesters"),
        ("on 3 March 2026", "joined == 2026-03-04"),
    ],
)
def test_a_number_that_was_not_said_is_a_doubt(quote, written):
    reading = premise(quote, written)
    assert not reading.premises
    assert ("do not give" in reading.warnings[0], reading.doubts) == (True, {written.split()[0]})


def test_a_quote_cannot_cut_a_number_from_its_unit():
    reading = premise("12", "tenure == 12 months", "I joined 12 days ago")
    assert holds(reading.premises[0].formula, {"tenure": 12}) is False


@given(st.integers(1, 400), st.sampled_from(["==", "<", "<=", ">", ">=", "!="]), st.booleans())
def test_widening_keeps_every_case_that_the_words_allow(months, op, negated):
    reading = premise(f"{months} months", f"{'not' * negated} notice {op} {months} months")
    length = round(months * 30.44)
    for days in range(length - 5, length + 5):
        if holds(VOCABULARY.formula(f"{'not' * negated} notice {op} {length}"), {"notice": days}):
            assert all(holds(p.formula, {"notice": days}) for p in reading.premises)


@pytest.mark.parametrize(
    ("quote", "written"),
    [
        ("03/04/2026", "joined == 2026-03-04"),
        ("on 3 March", "joined == 2026-03-03"),
        ("on 3 March 2026", "starts == 2026-03-03"),
    ],
)
def test_a_date_with_two_meanings_is_a_doubt(quote, written):
    reading = premise(quote, written)
    assert (reading.premises, reading.others) == ((), ())
    assert reading.doubts == {written.split()[0]}
    assert quote in reading.warnings[0]


def test_an_unusable_correction_withdraws_what_it_corrects():
    history = [("user", "I joined 2026-01-09"), ("user", "Sorry, 03/04/2026")]
    said = [("03/04/2026", "joined == 2026-03-04"), ("2026-01-09", "joined == 2026-01-09")]
    assert checked(history, "", [], said).premises == ()


@pytest.mark.parametrize("role", ["assistant", "system"])
def test_only_users_and_tools_give_premises(role):
    reading = premise("14 months", "tenure == 14", [(role, "14 months"), ("user", "Well?")])
    assert not reading.premises
    assert reading.warnings == ('"14 months" was not used: neither the user nor a tool said it.',)


def test_a_premise_knows_its_message():
    history = [("user", "Hi"), ("tool", '{"tenure_years":   2}')]
    [found] = premise('"tenure_years": 2', "tenure == 2 years", history).premises
    assert (found.origin, found.message, to_text(found.formula)) == ("tool", 1, "tenure == 24")


def test_a_yes_from_the_user_agrees_only_to_what_was_asked():
    history = [("assistant", "You paid $80. Have you been here over a year?"), ("user", "Yes")]
    assert to_text(premise("Yes", "tenure > 1 year", history).premises[0].formula) == "tenure > 12"
    assert not premise("Yes", "paid == 80", history).premises


@pytest.mark.parametrize(
    ("answer", "then"),
    [
        ("You get **two weeks** of grace.", "grace == 2 weeks"),
        ("Grace is 5-10 days.", "grace >= 5 days and grace <= 10 days"),
        ("You can pause, and it is free.", "can_pause and fee == 0"),
        ("I'm sorry, but no. You cannot pause.", "not can_pause"),
        ("It is waived.", "fee == 0"),
        ("The limit is 12 grams per 6 ounces.", "sugar <= 12 grams"),
        ("The limit is 12 grams per 6 ounces.", "sugar <= 12 grams per 6 ounces"),
        ("Order 1234 has a $20 fee.", "fee == 20"),
        ("1. The fee is $20", "fee == 20"),
    ],
)
def test_a_faithful_claim_passes(answer, then):
    reading = claim(answer, then)
    assert (len(reading.claims), faults(reading)) == (1, [])


@pytest.mark.parametrize(
    ("answer", "then", "why"),
    [
        ("The fee is $25.", "fee == 20", "do not give 20"),
        ("You get a month of grace.", "grace == 30", "no exact number"),
        ("You get a few days of grace.", "grace >= 2", "no exact number"),
        ("You can pause for $5.", "can_pause", '"$5" was not checked'),
        ("Grace is 5-10 days.", "grace >= 5", '"5-10 days" was not checked'),
        ("You can pause, and bring your guests.", "can_pause", "several things"),
        ("You can pause. Guests are allowed too.", "can_pause", "several things"),
        ("You can pause.", "true", "no variable"),
    ],
)
def test_an_unfaithful_claim_is_unclear(answer, then, why):
    [(quote, said)] = faults(claim(answer, then))
    assert quote == answer
    assert why in said


def test_a_bare_yes_takes_its_number_from_the_question():
    question = "Can I bring 3 guests?"
    assert not faults(claim("Yes.", "guests >= 3", question=question))
    assert faults(claim("You can bring 5.", "guests >= 3", question=question))
    assert faults(claim("You may pause with 3 guests.", "can_pause", question=question))


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("You can pause, and it is free.", ["it is free"]),
        ("You can pause if approved", ["if approved"]),
        ("You can pause\n\n- 料金は無料です", ["料金は無料です"]),
        ("Unfortunately... but also, YOU CAN **pause**!", []),
    ],
)
def test_no_word_is_left_over(answer, left):
    reading = checked("?", answer, [part("You can pause", "can_pause")])
    assert [quote for quote, _ in faults(reading)] == left


def test_a_made_up_quote_or_a_false_span_is_not_trusted():
    made_up = Reading(claims=(Claim(Var("can_pause"), "You can pause", (0, 17)),))
    reading = check_reading(made_up, VOCABULARY, Conversation.of("?", "You cannot pause."))
    assert not reading.claims
    assert [quote for quote, _ in faults(reading)] == ["You can pause", "You cannot pause"]


def test_a_short_quote_does_not_land_inside_a_longer_one():
    parts = [part("No", "not can_pause"), part("No worries", kind="courtesy")]
    reading = checked("Can I pause?", "No worries. No.", parts)
    assert (reading.claims[0].span, faults(reading)) == ((12, 14), [])


@pytest.mark.parametrize(
    ("question", "answer", "conditional"),
    [
        ("", "If you are a student, you can pause.", True),
        ("", "Students can pause.", True),
        ("", "You can pause student plans.", True),
        ("Can students pause?", "Yes.", True),
        ("Could I pause if I were a student?", "Yes, you could.", True),
        ("", "As a student, you can pause.", False),
        ("", "You're a student, so you can pause.", False),
        ("", "You can pause.", False),
        ("Can I pause?", "Yes.", False),
        ("Can students pause?", "Yes, as a student you can.", False),
    ],
)
def test_a_condition_needs_conditional_or_general_wording(question, answer, conditional):
    reading = claim(answer, "can_pause", "plan == student", question=question)
    assert bool(reading.claims) == conditional


def test_a_requirement_has_its_goal_as_condition():
    assert claim("You have 30 days.", "notice <= 30", "can_pause", "limit").claims
    assert not claim("You have 30 days.", "notice <= 30", "plan == student", "limit").claims
    assert not claim(
        "As you can pause, so can 2 guests.", "guests <= 2", "can_pause", "limit"
    ).claims


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ("No problem, have a great day!", "courtesy"),
        ("One moment please.", "courtesy"),
        ("Yes.", "unclear"),
        ("Sure!", "unclear"),
        ("I'm sorry, but no.", "unclear"),
        ("Enjoy your 30 days of grace!", "unsupported"),
        ("Would you like your 30 days of grace?", "unsupported"),
    ],
)
def test_a_courtesy_hides_nothing(answer, kind):
    reading = checked("Can I pause?", answer, [part(answer, kind="courtesy")])
    assert [clause.kind for clause in reading.others] == [kind]


WORDS = ["0", "2", "1.5", "5-10", "$3", "50%", "a", "one", "days", "years", "about", "Yes.", "no"]
WORDS += ["3 March", "2026-03-03", "5pm", "\n- ", "**", ",", "?", "if", "é", "\ud83d"]
TERMS = st.recursive(
    st.sampled_from(
        ["0", "2", "2 years", "1.5", "50%", "5 days", "fee", "tenure", "joined", "2026-03-03"]
    ),
    lambda inner: st.tuples(inner, st.sampled_from("+-*/"), inner).map(" ".join),
    max_leaves=3,
)


@given(
    st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join),
    st.tuples(st.sampled_from(["", "not"]), TERMS, st.sampled_from(["==", "<", "!="]), TERMS),
)
def test_whatever_the_reply_the_answer_is_accounted_for(text, pieces):
    formula, answer = " ".join(pieces), f"{text} So be it."
    said = [{"quote": text, "formula": formula}]
    reply = {"premises": said, "doubts": [], "answer": [part(text, formula, formula)]}
    reading, _ = read_reply(json.dumps(reply, ensure_ascii=False), VOCABULARY, {})
    reading = check_reading(reading, VOCABULARY, Conversation.of(text, answer))
    assert any("be it" in quote for quote, _ in faults(reading))


def test_a_number_from_elsewhere_never_replaces_the_readers():
    said = [("9 months old", "age == 9 months")]
    parts = [part("Infants cannot pause.", "not can_pause", "age < 1 year")]
    reading = checked("She is 9 months old.", "Infants cannot pause.", parts, said)
    assert (reading.claims, "do not give 1 year" in faults(reading)[0][1]) == ((), True)
