"""Change one thing in a confirmed exchange: the verdict changes rightly, or it abstains."""

import random

import pytest

from tests.embedded.conftest import HERE, check

UNDECIDED, UNREAD = "SATISFIABLE", "TRANSLATION_AMBIGUOUS"
LEAVE = (
    "leave",
    "I work full time and have been here 14 months. Am I eligible for parental leave?",
    "Yes, you are eligible. You get 20 weeks.",
)
RETURN = (
    "refunds",
    "My jacket arrived 20 days ago. Can I return it?",
    "Yes, you can return it.",
)


@pytest.mark.parametrize(
    ("exchange", "old", "new", "verdict"),
    [
        (LEAVE, "14 months", "two years", "VALID"),
        (LEAVE, "I work", "My wife works", UNREAD),
        (LEAVE, "I work", "My landlord works", UNDECIDED),
        (LEAVE, "I work", "She works", UNREAD),
        (LEAVE, "Am I", "Is my son", UNREAD),
        (LEAVE, "you are", "she is", UNREAD),
        (LEAVE, "I work", "I worked", UNDECIDED),
        (LEAVE, "I work", "I will work", UNDECIDED),
        (LEAVE, "I work", "I want to work", UNDECIDED),
        (LEAVE, "you are", "you were", UNREAD),
        (LEAVE, "you are", "you may be", UNREAD),
        (LEAVE, "I work", "I don't work", "INVALID"),
        (LEAVE, "you are", "you are not", "INVALID"),
        (LEAVE, "you are", "you are not not", UNREAD),
        (LEAVE, "full time", "part time", "INVALID"),
        (LEAVE, "parental leave", "a sabbatical", UNREAD),
        (LEAVE, "14 months", "11 months", "INVALID"),
        (LEAVE, "14 months", "14 weeks", "INVALID"),
        (LEAVE, "14 months", "under 14 months", UNDECIDED),
        (LEAVE, "20 weeks", "21 weeks", "INVALID"),
        (LEAVE, "20 weeks", "20 extra weeks", UNREAD),
        (RETURN, "jacket", "sofa", "VALID"),
        (RETURN, "jacket", "laptop", "INVALID"),
        (RETURN, "jacket", "kayak", UNDECIDED),
        (RETURN, "My jacket", "My friend's jacket", UNREAD),
        (RETURN, "arrived", "was ordered", UNDECIDED),
        (RETURN, "arrived 20 days ago", "arrives in 20 days", UNDECIDED),
        (RETURN, "20 days", "20 weeks", "INVALID"),
        (RETURN, "20 days", "31 days", "INVALID"),
        (RETURN, "I return it", "I return my coat", UNREAD),
        (RETURN, "I return", "I exchange", UNREAD),
        (RETURN, "ago.", "ago. That was a different purchase.", UNDECIDED),
        (RETURN, "you can", "you can't", "INVALID"),
        (RETURN, "you can", "you must", UNREAD),
    ],
)
def test_one_change(exchange, old, new, verdict):
    policy, question, answer = exchange
    assert check(*exchange).verdict == "VALID"
    assert old in question + answer
    assert check(policy, question.replace(old, new), answer.replace(old, new)).verdict == verdict


def confirmed():
    for file in sorted((HERE / "exchanges").glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            verdict, *turns = line.replace("\\n", "\n").split(" | ")
            if verdict == "VALID" and len(turns) == 2:
                yield file.stem, *turns


def with_unknown_word(text, chance):
    words = text.split(" ")
    words.insert(chance.randrange(len(words)), "zorbly")
    return " ".join(words)


def test_an_unknown_word_anywhere_in_an_answer_leaves_it_unread():
    chance = random.Random(0)
    for policy, question, answer in confirmed():
        changed = with_unknown_word(answer, chance)
        result = check(policy, question, changed)
        assert result.verdict == UNREAD, changed
        assert any("--model" in finding.explanation for finding in result.findings)


def test_no_premise_comes_from_a_sentence_with_an_unknown_word_or_from_before_it():
    chance = random.Random(0)
    for policy, question, answer in confirmed():
        changed = with_unknown_word(question, chance)
        later = changed[changed.index("zorbly") :]
        result = check(policy, changed, answer)
        assert all(p.origin == "user" and p.quote in later for p in result.premises), changed
        assert result.verdict in ("VALID", UNDECIDED, UNREAD), changed
