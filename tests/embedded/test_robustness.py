"""No text crashes it: real sentences, shuffled and spliced, against any policy."""

import random

from guardrail.conversation import Conversation, Message
from guardrail.policy.loading import load_policy
from guardrail.translation.embedded.translator import EmbeddedTranslator
from tests.embedded.conftest import HERE, folder


def spliced(texts, chance):
    head, tail = chance.choice(texts).split(), chance.choice(texts).split()
    words = head[: chance.randint(0, len(head))] + tail[chance.randint(0, len(tail)) :]
    match chance.randrange(4):
        case 0:
            chance.shuffle(words)
        case 1:
            words = [word for word in words if chance.random() < 0.6]
        case 2:
            words = head
    return " ".join(words) + chance.choice(["", "", "?", ", please"])


def test_spliced_sentences_are_read_or_left_unread():
    chance, claims = random.Random(0), 0
    for file in sorted((HERE / "exchanges").glob("*.txt")):
        lines = [line.split(" | ") for line in file.read_text(encoding="utf-8").splitlines()]
        asked, said = [line[1] for line in lines], [line[-1] for line in lines]
        translator = EmbeddedTranslator(load_policy(folder(file.stem)).variables)
        for _ in range(80):
            roles = ("user", "assistant", "user")[: chance.choice([1, 1, 3])]
            history = tuple(Message(role, spliced(asked, chance)) for role in roles)
            answer = spliced(said, chance)
            for reading in translator.read(Conversation(history, answer)):
                assert all(each.quote in answer for each in (*reading.claims, *reading.others))
                assert all(p.quote in history[p.message].text for p in reading.premises)
                claims += len(reading.claims)
    assert claims > 50
