from functools import cache
from pathlib import Path

import pytest

from guardrail.conversation import Conversation, read_messages
from guardrail.logic.printer import to_text
from guardrail.policy.loading import load_policy
from guardrail.translation.embedded.translator import EmbeddedTranslator

POLICIES = Path(__file__).parent / "policies"


def policy_path(name):
    return POLICIES / name if (POLICIES / name).is_dir() else f"example:{name}"


@cache
def translator_for(name):
    return EmbeddedTranslator(load_policy(policy_path(name)).variables, None)


class Read:
    """A reading, as text that is easy to compare."""

    def __init__(self, readings):
        self.readings = readings
        first = readings[0]
        self.premises = {to_text(premise.formula) for premise in first.premises}
        self.claims = {
            (f"{claim.kind}: " if claim.kind != "statement" else "")
            + (f"when {to_text(claim.when)} then " if claim.when else "")
            + to_text(claim.then)
            for claim in first.claims
        }
        self.others = {clause.kind for clause in first.others} - {"courtesy"}
        self.doubts, self.warnings = first.doubts, first.warnings


@pytest.fixture
def read():
    """Read turns that alternate between the user and the assistant, or whole messages."""

    def reading(policy, *turns):
        messages = [
            {"role": ("user", "assistant")[index % 2], "content": turn}
            if isinstance(turn, str)
            else turn
            for index, turn in enumerate(turns)
        ]
        return Read(translator_for(policy).read(Conversation.ending(read_messages(messages))))

    return reading
