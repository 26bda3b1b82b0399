"""The translator for when no model is named. It knows some English, and no policy."""

from __future__ import annotations

from dataclasses import replace
from itertools import dropwhile

from guardrail.conversation import Conversation
from guardrail.logic.tree import variables_in
from guardrail.policy.model import Vocabulary
from guardrail.readings import Clause, ClauseKind, Reading
from guardrail.translation.embedded import topic
from guardrail.translation.embedded.answer import Answer, needs_model
from guardrail.translation.embedded.customer import Customer
from guardrail.translation.embedded.lexicon import Lexicon

_MOST_QUOTED = 80


class EmbeddedTranslator:
    name = "embedded"

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._lexicon = Lexicon(vocabulary)

    def estimate(self, conversation: Conversation) -> tuple[int, int]:
        return 0, 0

    def read(self, conversation: Conversation) -> list[Reading]:
        """One reading and, where a call was close, one that takes the other side."""
        customer = Customer(self._lexicon, conversation.history)
        answers = [Answer(self._lexicon, customer, conversation.answer, rival=False)]
        if not answers[0].claims and self._is_elsewhere(conversation, customer, answers[0]):
            return [Reading(others=(_whole(conversation, "outside", ""),))]
        if answers[0].context.close_call:
            answers.append(Answer(self._lexicon, customer, conversation.answer, rival=True))
        return list(dict.fromkeys(self._reading(conversation, customer, a) for a in answers))

    def _is_elsewhere(self, conversation: Conversation, customer: Customer, answer: Answer) -> bool:
        polite = all(clause.kind in ("courtesy", "question") for clause in answer.others)
        # What was looked up for the customer is not read, and the answer may be a ruling on it.
        turns = dropwhile(lambda message: message.role != "user", conversation.history)
        unseen = customer.cut or any(message.role == "tool" for message in turns)
        if customer.pending or customer.premises or unseen or (polite and not customer.unread):
            return False
        return topic.is_elsewhere(
            self._lexicon, conversation.question, conversation.answer, customer.fresh
        )

    def _reading(self, conversation: Conversation, customer: Customer, answer: Answer) -> Reading:
        others = answer.others
        vocabulary = self._lexicon.vocabulary
        names = variables_in(*(part for c in answer.claims for part in (c.when, c.then)))
        decides = any(vocabulary[name].role == "outcome" for name in names)
        asked = {term.variable.name for term in customer.question.asked}
        waiting = (
            customer.pending or customer.cut or (customer.unread and not customer.question.answered)
        )
        silent = not decides and all(clause.kind == "courtesy" for clause in others)
        if silent and (waiting or not (others or names)) and conversation.answer.strip():
            why = needs_model("it does not answer in the policy's terms")
            others = [_whole(conversation, "unclear", why)]
        elif decides and customer.pending and asked and asked.isdisjoint(names):
            why = needs_model("it may be the answer to the question")  # "Enjoy!"
            others = [
                replace(c, kind="unclear", why=why) if c.kind == "courtesy" else c for c in others
            ]
        warnings = [
            needs_model(f'No usual value was assumed: "{text[:_MOST_QUOTED]}" was not understood')
            + "."
            for text in customer.unread[-1:]
        ]
        return Reading(
            customer.premises,
            tuple(answer.claims),
            tuple(others),
            customer.doubts,
            tuple(warnings),
            asks=customer.pending,
        )


def _whole(conversation: Conversation, kind: ClauseKind, why: str) -> Clause:
    return Clause(kind, conversation.answer, (0, len(conversation.answer)), why)
