"""A sentence cut into its parts, each with the word that joins it to the one before."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from guardrail.english import senses, units, words
from guardrail.english.senses import CHILD, CONDITIONS, REASONS
from guardrail.english.tokens import Token, tokens
from guardrail.english.words import AUXILIARIES, FUNCTION_WORDS, NEGATORS, SUBJECTS, is_past
from guardrail.readings import Span

MOST_WORDS = 150
_ASKING = AUXILIARIES | senses.ASKING
_REPLIES = {
    " ".join(token.word for token in tokens(phrase)): meaning
    for meaning, phrases in (("sure", words.AGREEABLE), ("yes", words.YES), ("no", words.NO))
    for phrase in phrases
}
_SOFTENING = words.word_set("unfortunately sadly sorry just")


class Unread(Exception):
    """Words that the grammar and the vocabulary do not account for. The message says why."""


@dataclass(frozen=True)
class Part:
    links: frozenset[str]
    tokens: tuple[Token, ...]
    asks: bool = False
    span: Span = (0, 0)  # with the words that link it

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def has(self, words: Set[str]) -> bool:
        return not words.isdisjoint(self.words)

    @cached_property
    def finite(self) -> bool:
        """It has a subject or a verb of its own, and so borrows none."""
        marks = SUBJECTS | AUXILIARIES | senses.MARKS - NEGATORS
        return self.has(marks) or any(map(is_past, self.words[1:]))

    @cached_property
    def subject(self) -> str:
        """Its pronoun; "third" for a child or a he or she; empty for a thing, or for none."""
        for index, token in enumerate(self.tokens):
            following = self.words[index + 1 : index + 2]
            if token.word in ("i", "you", "we"):
                return token.word
            if token.word in ("he", "she") or (token.sense == CHILD and following != ["'s"]):
                return "third"
            opening = _ASKING | senses.MARKS | senses.LIGHT | {"my", "our", "your"}
            owned = ["", *self.words][index] in ("my", "our", "your")
            if token.word not in opening and (owned or not self.asks):
                break
        return ""

    @property
    def of_business(self) -> bool:
        return self.subject == ("you" if self.asks else "we")

    @cached_property
    def flow(self) -> str:
        """Whether the customer is said to "pay" or to "get"."""
        leads = SUBJECTS | AUXILIARIES | {"not", "to", "only", "still"}
        if any(b in senses.PAY and a in leads for a, b in pairwise(self.words)):
            return "get" if self.of_business else "pay"
        return "get" if self.has(senses.GET) else ""

    @cached_property
    def reply(self) -> str | None:
        """One of "yes", "no" and "sure", if that is all that it says."""
        said = " ".join(self.words)
        bare = " ".join(word for word in self.words if word not in _SOFTENING)
        return _REPLIES.get(said) or _REPLIES.get(bare)

    def is_polite(self, also: Set[str] = frozenset()) -> bool:
        """Made of good manners alone, so that nothing can ride along with them."""
        said = _MANNER_IDIOMS.sub(lambda found: found[0].split()[-1], " ".join(self.words))
        if said in ("just", "got it", "oh no", "how are you"):
            return True
        telling = [
            w for w in said.split() if w not in FUNCTION_WORDS or w in ("can", "will", "must")
        ]
        offer = said.startswith(tuple(senses.OFFERS))
        meant = {senses.sense(w) for w in telling if not (offer and w in _OFFERED)}
        if said.startswith(("here is", "here are")):
            return meant <= senses.INTRODUCING | senses.senses("here applies")
        if meant & senses.FEELINGS and not AUXILIARIES.intersection(self.words[2:]):
            meant -= also
        judges = (
            said.startswith(("you are", "that is", "it is", "all")) and not meant & senses.REMARKS
        )
        return (
            bool(meant & senses.POLITE or (offer and meant))
            and not judges
            and meant <= senses.POLITE | senses.POLITE_TOO
        )


_OFFERED = ("can", "go", "ahead", "proceed")
_MANNER_IDIOMS = re.compile(r"feel can|can help|not hesitate|no worries|drive safely")


def parts(said: Sequence[Token]) -> list[Part]:
    if len(said) > MOST_WORDS:
        raise Unread(f"a sentence has more than {MOST_WORDS} words")
    found: list[Part] = []
    links: dict[str, int] = {}  # and where each starts
    run: list[Token] = []
    questioned = any(token.word == "?" for token in said)

    def close() -> None:
        if run:
            opens = run[0].word in _ASKING and (questioned or _inverted(run))
            start = min([run[0].span[0], *(at for link, at in links.items() if link.isalpha())])
            asks = opens and (CONDITIONS | {"that", "who", "which"}).isdisjoint(links)
            found.append(Part(frozenset(links), tuple(run), asks, (start, run[-1].span[1])))
            links.clear()
            run.clear()

    for index, token in enumerate(said):
        if _is_link(token, run, [t.word for t in said[index + 1 : index + 3]]):
            close()
            links.setdefault("and" if token.word == "plus" else token.word, token.span[0])
        else:
            run.append(token)
    close()
    if links.keys() & (CONDITIONS | REASONS | {"but", "which", "that", "who"}):
        raise Unread("it breaks off")
    if questioned and found and not any(part.asks for part in found):
        found[-1] = replace(found[-1], asks=True)
    return found


def _inverted(run: Sequence[Token]) -> bool:
    """A question typed without its mark."""
    return run[0].word not in AUXILIARIES or (len(run) > 1 and run[1].word in SUBJECTS)


def _is_link(token: Token, run: Sequence[Token], following: list[str]) -> bool:
    after = following[0] if following else ""
    if token.word == "since":  # "10 days since delivery"
        return not any(t.amount or t.word in units.SPELLINGS for t in run[-2:])
    if token.word == "as":  # "as a member, ..." and "as you are", but not "paid as credit"
        return not run or after in SUBJECTS or after in ("your", "the")
    if token.word == "plus":
        return not run and (after in ("a", "an", "you", "there") or after[:1].isdigit())
    if token.word in ("that", "who") and run and run[-1].word not in senses.EMPTY:
        return after in AUXILIARIES | SUBJECTS or is_past(after)  # "a coat that is not worn"
    if token.word == "then":
        return not run or after in SUBJECTS
    if token.word == "so":
        return after not in ("sorry", "much", "glad")
    if token.word in ("when", "which") and not run:
        return after not in AUXILIARIES and (token.word == "when" or after == "")
    return token.word in senses.LINKS
