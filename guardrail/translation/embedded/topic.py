"""Whether an exchange is plainly about something else. Being unread is not enough for that."""

from __future__ import annotations

from guardrail.english import senses, units
from guardrail.english.clauses import plain
from guardrail.english.tokens import Token, tokens
from guardrail.english.words import AUXILIARIES, FUNCTION_WORDS, QUESTION_WORDS
from guardrail.translation.embedded.lexicon import Lexicon, content, mode_of
from guardrail.translation.embedded.parts import Part


def touches(lexicon: Lexicon, said: list[Token]) -> bool:
    """It names a variable or a value, or has a word that an outcome is known by."""
    words = content(said)
    if any(len(p.words) > 1 or t.outcome for t, p in lexicon.named_in(words)):
        return True
    return not lexicon.outcome_words.isdisjoint(words)


def is_elsewhere(lexicon: Lexicon, question: str, answer: str, fresh: bool) -> bool:
    """`fresh` says that nothing before the question was about the policy."""
    asked, said = tokens(plain(question)), tokens(plain(answer))
    words, subject = [token.word for token in asked], content(asked)
    english = sum(t.word in FUNCTION_WORDS for t in (*asked, *said)) * 4 >= len(asked) + len(said)
    if not english or touches(lexicon, asked) or touches(lexicon, said) or _deals(lexicon, said):
        return False
    variables = {term.variable.name for term, _ in lexicon.named_in(subject)}
    figures = any(t.amount and (t.amount.unit or "am" in words or variables) for t in asked)
    if subject <= senses.POLITE and "?" not in words:
        subject = content(said)  # nothing was asked
    if len(variables) + figures > 1:
        return False
    apart = lexicon.words.isdisjoint(subject - lexicon.parties)
    agrees = any(Part(frozenset(), tuple(said[:length])).reply for length in (1, 2, 3))
    if subject & senses.ERRANDS - lexicon.words:
        return apart or not agrees
    own = subject - lexicon.words - senses.POLITE - senses.POLITE_TOO
    if not (fresh and own) or figures or _deals(lexicon, asked) or mode_of(said) == "must":
        return False
    # In words that the policy lacks, a customer may still be asking what it decides.
    opening = QUESTION_WORDS if apart else {"where", "how", "who"}
    personal = any(
        verb in AUXILIARIES and who in senses.PERSONAL and before not in opening
        for before, verb, who in zip(["", *words], words, words[1:], strict=False)
    )
    wishes = not apart or not (senses.WISHES | {"please", "can"}).isdisjoint(words)
    if personal or "howmuch" in words or (wishes and "?" not in words):
        return False
    return not agrees or " ".join(words).startswith(tuple(senses.OF_THE_PLACE))


def _deals(lexicon: Lexicon, said: list[Token]) -> bool:
    """It grants, refuses or charges something, or gives an amount that a variable could hold."""
    measured = {units.canonical(term.unit) for term in lexicon.numbers if term.unit}
    measured |= {*units.CURRENCIES, "percent", "pounds", "days", "weeks", "months"}
    amounts = (token.amount.unit for token in said if token.amount)
    pays = Part(frozenset(), tuple(said)).flow == "pay"
    return pays or bool(content(said) & senses.DEALING) or not measured.isdisjoint(amounts)
