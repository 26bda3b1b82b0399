import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from guardrail import Guard
from guardrail.translation.embedded.answer import MOST_CLAIMS
from guardrail.translation.embedded.customer import MOST_CHARACTERS
from tests.embedded.conftest import check, guard

FACTS = "I work full time and have been here 14 months."
HIRE = """
    format: 1
    name: hire
    variables:
      riderHeightCm: {type: int, description: The height of the rider in centimetres}
      meetsMinimumHeight:
        {type: bool, role: outcome, description: True if the rider is tall enough for an adult bike}
    rules:
      - {id: height, then: meetsMinimumHeight == (riderHeightCm >= 150)}
"""
PERMITS = """
    format: 1
    name: permits
    variables:
      resident:
        type: bool
        description: The applicant is a resident
        phrases: [live in the zone]
        value_phrases: {false: [live elsewhere]}
      fuel:
        type: enum
        values: [electric, other]
        value_phrases: {electric: [battery powered], other: [diesel]}
      permit: {type: bool, role: outcome, description: The applicant can get a permit}
    rules:
      - {id: only, then: permit == (resident and fuel == electric)}
"""


@pytest.mark.parametrize("name", ["riderHeightCm", "rider_height_cm", "The rider height"])
@pytest.mark.parametrize(("height", "verdict"), [(120, "INVALID"), (170, "VALID")])
def test_a_variables_own_name_is_read_however_it_is_spelt(make_policy, name, height, verdict):
    hire = Guard(make_policy(HIRE))
    assert hire.check(f"{name} is {height}.", "meetsMinimumHeight is true.").verdict == verdict


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("I live in the zone. It is battery powered.", "VALID"),
        ("I live elsewhere. It is battery powered.", "INVALID"),
        ("I don't live in the zone.", "INVALID"),
        ("I live in the zone. It is a diesel.", "INVALID"),
        ("I live in the zone. It is a hybrid.", "SATISFIABLE"),
    ],
)
def test_a_policys_phrases_are_its_vocabulary(make_policy, said, verdict):
    assert (
        Guard(make_policy(PERMITS)).check(f"{said} Can I get a permit?", "Yes.").verdict == verdict
    )


def test_what_is_unread_says_which_word_and_that_a_model_is_needed():
    (finding,) = check("leave", f"{FACTS} Am I eligible?", "You tick the boxes.").findings
    assert finding.reason == "unclear"
    assert '"tick"' in finding.explanation and "--model" in finding.explanation


def test_nothing_is_assumed_past_words_that_were_not_read():
    result = check("leave", f"I am jumping ship. {FACTS} Am I eligible?", "Yes.")
    assert result.verdict == "SATISFIABLE"
    assert "I am jumping ship." in result.warnings[-1] and "--model" in result.warnings[-1]


@pytest.mark.parametrize(
    "later", ["Delivery was 40.", "No, 40.", "I checked and it's 40.", "Scratch that."]
)
def test_an_unread_message_leaves_no_earlier_fact_standing(later):
    first = "My sofa was delivered 10 days ago. Can I return it?"
    assert check("refunds", first, "Yes.").verdict == "VALID"
    assert check("refunds", first, "Hello!", later, "You can return it.").verdict == "SATISFIABLE"


def test_the_assistant_gives_no_premises():
    result = check("gym", "Hi", "You are on Premium.", "Can I use the pool?", "Yes.")
    assert result.verdict == "SATISFIABLE"


def test_a_callers_facts_are_not_lent_to_somebody_else():
    facts = {"employment": "full_time", "service": 14}
    verdicts = [
        guard("leave").check(f"{who} eligible?", "Yes.", facts=facts).verdict
        for who in ("Am I", "Is my husband", "Is she", "Is my daughter")
    ]
    assert verdicts == ["VALID", *["TRANSLATION_AMBIGUOUS"] * 3]


def test_a_close_call_is_decided_only_if_both_sides_agree():
    verdicts = [
        check("tuition", f"I'm a freshman with a {gpa} GPA and 15 credits.", "You qualify.").verdict
        for gpa in (3.9, 2.0)
    ]
    assert verdicts == ["VALID", "TRANSLATION_AMBIGUOUS"]


def test_past_the_limit_of_length_nothing_is_confirmed():
    long = "I'm on Plus. " * (MOST_CHARACTERS // 10)
    result = check("gym", long, "Thanks.", "I'm on Plus. Can I use the pool?", "Yes.")
    assert result.verdict == "TRANSLATION_AMBIGUOUS"
    assert "too long" in result.findings[0].explanation


def test_threads_read_alike():
    questions = [f"I joined {months} months ago. Can I freeze?" for months in (2, 5)] * 8
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda asked: check("gym", asked, "Yes.").verdict, questions))
    assert verdicts == ["INVALID", "VALID"] * 8


def test_every_word_of_any_answer_is_accounted_for():
    words = (
        "you can not use the pool if only unless and or but yes no fee $50 3 months without I "
        "Plus my son 's ? . , : ( ) - — * İ \ud800 per old must to at least which so is"
    )
    choices, chance = [*words.split(), "\n- ", "\n\n"], random.Random(0)
    for _ in range(600):
        question, answer = (" ".join(chance.choices(choices, k=chance.randrange(9))) for _ in "qa")
        findings = guard("gym").check(question, answer).findings
        assert not any("these words were not read" in f.explanation for f in findings), answer


def test_past_the_limit_of_claims_the_rest_is_unread():
    result = check("leave", f"{FACTS} Am I eligible?", "You get 20 weeks. " * (MOST_CLAIMS + 1))
    assert result.verdict == "TRANSLATION_AMBIGUOUS"
    assert f"more than {MOST_CLAIMS} claims" in result.findings[-1].explanation


LOANS = """
    format: 1
    name: loans
    variables:
      score: {type: int, description: The applicant's credit score}
      has_guarantor: {type: bool, description: The application has a guarantor}
      months_remaining: {type: int, description: Months remaining on the loan}
      can_extend: {type: bool, role: outcome, description: The loan can be extended}
    rules:
      - {id: only, then: can_extend == (score >= 700 or months_remaining >= 6)}
"""


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("My credit score is 800.", "VALID"),
        ("My guarantor's credit score is 800.", "SATISFIABLE"),
        ("I have 8 months left on the loan.", "VALID"),
        ("I've had the loan for 8 months.", "SATISFIABLE"),
    ],
)
def test_a_number_of_somebody_else_or_of_another_time_is_no_fact(make_policy, said, verdict):
    assert Guard(make_policy(LOANS)).check(f"{said} Can I extend it?", "Yes.").verdict == verdict


def test_an_answer_from_a_tool_result_is_not_outside():
    call = {"id": "1", "type": "function", "function": {"name": "drafts", "arguments": "{}"}}
    question = {"role": "user", "content": "Where are my drafts?"}
    answer = {"role": "assistant", "content": "The first is in the folder, and the other is stale."}
    looked_up = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": '[{"age_days": 12}]'},
    ]
    assert guard("leave").check(messages=[question, answer]).verdict == "NO_TRANSLATIONS"
    result = guard("leave").check(messages=[question, *looked_up, answer])
    assert result.verdict == "TRANSLATION_AMBIGUOUS"


CARS = """
format: 1
name: hire
variables:
  age: {type: int, unit: years, description: Age of the driver}
  hire_days: {type: int, unit: days, description: Length of the car hire}
  may_hire: {type: bool, role: outcome, description: The driver may hire the car}
  credit_cap: {type: real, unit: USD, role: outcome, description: The largest credit}
  credit: {type: real, unit: USD, role: outcome, description: The credit given}
rules:
  - {id: a, then: may_hire == (age >= 21)}
  - {id: b, then: credit_cap == 600}
  - {id: c, then: credit == hire_days * 10}
"""


@pytest.mark.parametrize(
    ("question", "answer", "premise"),
    [
        ("Can I hire a car at 19?", "No, you need to be at least 21 to hire from us.", "age == 19"),
        ("Can I hire at 19?", "No.", "age == 19"),
        ("My hire is 3 days. My credit?", "$30.", "hire_days == 3"),
    ],
)
def test_a_word_shared_with_a_longer_name_does_not_name_it(tmp_path, question, answer, premise):
    (tmp_path / "policy.yaml").write_text(CARS, encoding="utf-8")
    result = Guard(tmp_path, draft=True, translator="embedded").check(question, answer)
    assert (result.verdict, [p.formula for p in result.premises]) == ("VALID", [premise])
