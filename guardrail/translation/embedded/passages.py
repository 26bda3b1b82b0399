"""An answer into passages: each clause with the conditions and the list that it stands under."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from guardrail.english.clauses import Segment, sentences
from guardrail.readings import ClauseKind, Span
from guardrail.translation.embedded import grammar, smalltalk
from guardrail.translation.embedded.grammar import word_set
from guardrail.translation.embedded.replies import reply_in
from guardrail.translation.embedded.statements import LONGEST_CLAUSE
from guardrail.translation.embedded.syntax import Part, has_verb, parts
from guardrail.translation.embedded.words import Word, Words, extent, has, read_words

Account = tuple[ClauseKind, str]  # of words that make no claim, with the reason
COURTESY: Account = ("courtesy", "")
OUTSIDE: Account = ("outside", "the policy has no variable for it")

_UNFINISHED = word_set("if only-if unless must need to get receive have be are for")
_DEMANDING = word_set("if only-if unless must need")
_EMPTY = grammar.DEALINGS | word_set(
    "details summary answer information result value benefit amount item"
)
_CONTRASTS = word_set("but ; however")


@dataclass(eq=False)
class Passage:
    part: Part
    account: Account | None = None  # set where its form alone settles it
    conditions: list[Part] = field(default_factory=list)
    later: tuple[Part, ...] = ()  # the rest of its sentence
    listed: bool = False
    lead: Words = ()  # what leads into its list
    heading: bool = False
    sentence: str = ""

    @property
    def span(self) -> Span:
        return extent([word for part in (self.part, *self.conditions) for word in part.words])


def passages(text: str, told: Set[str]) -> list[Passage]:
    """`told` are the stems that the user has used."""
    found: list[Passage] = []
    lead: Words = ()
    for sentence, words, leads in _sentences(text):
        lead = lead if sentence.item else ()
        split = parts(words)
        if account := _account_of_sentence(sentence, words, split, told):
            found.append(Passage(Part(words), account))
        else:
            heading = has(words[-1:], {":"}) and not has_verb(words)
            for passage in _attach(split, found, told):
                passage.listed, passage.lead = sentence.item, lead
                passage.heading, passage.sentence = heading, sentence.text
                found.append(passage)
        lead = words if leads else lead
    return found


def _sentences(text: str) -> Iterator[tuple[Segment, Words, bool]]:
    """Each with its words, and whether a list follows. Items that finish a sentence join it."""
    waiting = sentences(text)[::-1]
    while waiting:
        sentence = waiting.pop()
        words = list(read_words(sentence.text, sentence.span[0]))
        leads = bool(waiting) and waiting[-1].item and not sentence.item
        said = [word for word in words if word.kind != "mark"]
        if leads and has(said[-1:], _UNFINISHED) and has(said, _DEMANDING):
            words, joint = said, False
            while waiting and waiting[-1].item:
                item = waiting.pop()
                added = [w for w in read_words(item.text, item.span[0]) if w.text not in ":.;,"]
                joint = joint and not has(words[-1:], {"and", "or"})
                words += [Word("and", item.span, "filler")] * joint + added
                joint = True
        if words:
            yield sentence, words, leads


def _account_of_sentence(
    sentence: Segment, words: Words, split: list[Part], told: Set[str]
) -> Account | None:
    if smalltalk.gives_orders(sentence.text):
        return "unclear", "it gives instructions to the checker"
    if smalltalk.is_foreign(sentence.text):
        return "unclear", "it is not in English"
    if has(words[-2:], {"?"}):
        return (
            COURTESY
            if smalltalk.is_plain_question(words, told)
            else ("outside", "it is a question")
        )
    if any(len(part.words) > LONGEST_CLAUSE for part in split):
        return "unclear", "it is too long to read"
    return None


def _attach(split: list[Part], earlier: list[Passage], told: Set[str]) -> list[Passage]:
    """A condition goes with the clause before it, unless it opens the way to the next."""
    found: list[Passage] = []
    fronted: list[Part] = []
    for place, part in enumerate(split):
        later = tuple(split[place + 1 : place + 4])
        if _says_nothing(part, told):
            found.append(Passage(part, COURTESY))
        elif not part.conditional:
            if has(part.words[:1], _CONTRASTS) and any(passage.conditions for passage in found):
                fronted = []
            found.append(Passage(part, conditions=fronted[:], later=later))
        elif _opens_the_way(found, later):
            fronted.append(part)
        elif host := _host(found if found or later else earlier[-3:]):
            host.conditions.append(part)
        else:  # "Let us know if it breaks again."
            polite = bool(found) and smalltalk.is_plain_question(part.words, told)
            found.append(Passage(part, COURTESY if polite else OUTSIDE))
    used = {part for passage in found for part in passage.conditions}
    unused = [part for part in fronted if part not in used]
    return found + [
        Passage(part, COURTESY if smalltalk.is_plain_question(part.words, told) else OUTSIDE)
        for part in unused
    ]


def _says_nothing(part: Part, told: Set[str]) -> bool:
    words = part.words if part.conditional else part.body
    if reply_in(words):
        return False
    empty = all(word.kind in ("filler", "mark") or word.text in _EMPTY for word in words)
    return smalltalk.is_courtesy(words, told) or (
        empty and not has_verb(words) and not part.conditional
    )


def _opens_the_way(found: list[Passage], later: tuple[Part, ...]) -> bool:
    if not any(
        part.link == "main" and not has(part.words[:1], {"but", "so", ";", "and"})
        for part in later[:2]
    ):
        return False
    last = found[-1] if found else None
    return (
        last is None
        or bool(last.account or reply_in(last.part.words))
        or has(last.part.words[-1:], {"and"})
    )


def _host(passages: list[Passage]) -> Passage | None:
    return next((passage for passage in reversed(passages) if passage.account != COURTESY), None)
