"""Whether English words can carry the condition that a reading gives them."""

from __future__ import annotations

from guardrail.english import wording
from guardrail.english.wording import stems
from guardrail.logic.english import words
from guardrail.logic.tree import Formula, Label, variables_in, walk
from guardrail.policy.model import Vocabulary


def can_suppose(text: str, when: Formula, then: Formula, vocabulary: Vocabulary) -> bool:
    """Whether the text is conditional or general, rather than a statement about the user.

    "As a member you pay nothing" says that they are a member. Read as a condition, a fact that
    the assistant made up would go unchecked.
    """
    if wording.CONDITIONAL.search(text) or not wording.ABOUT_THE_USER.search(text):
        return True
    if wording.gives_a_reason(text):
        return False
    labels = " ".join(node.value for node in walk(when) if isinstance(node, Label))
    named = stems(described(vocabulary, when)) - stems(described(vocabulary, then))
    return bool(wording.BOUNDING.search(text) or (named | stems(labels)) & stems(text))


def described(vocabulary: Vocabulary, *formulas: Formula | None) -> str:
    """All the words that the vocabulary has for what these formulas mention."""
    nodes = (node for formula in formulas if formula for node in walk(formula))
    labels = [node.value for node in nodes if isinstance(node, Label)]
    parts = list(map(words, labels))
    for variable in (vocabulary[name] for name in variables_in(*formulas)):
        parts += [words(variable.name), variable.description]
        parts += [variable.values.get(label, "") for label in labels]
    return " ".join(parts)
