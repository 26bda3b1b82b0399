"""Whether a customer's message is a yes, and what the assistant asked a yes to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set

from guardrail.english.clauses import plain
from guardrail.english.deeds import stems
from guardrail.english.words import AGREEABLE, NO, YES, split_name, word_set


def _any(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


_YES = (
    rf"{_any(YES)}|(?:i |we )?(?:confirm|agree|approve)|confirm(?:ed|ing)|agreed|approved|please do"
    r"|(?:let's |you can |you may |i'd like to |i would like to |i want to )?(?:proceed|go ahead)"
    r"|do it|(?:(?:that|this|it|all|everything)(?:'s| is| all)? )?(?:(?:sounds|looks) )?correct"
    r"|(?:(?:that|this|it|all|everything) ){0,2}(?:(?:sounds|looks) (?:good|great|right)|works)"
)
# A yes when nothing else is said, or beside the deed. "OK, I'll get back to you" is none.
_MILD = rf"{_any(AGREEABLE)}|y|alright|all right|(?:\w+(?:'s| is| sounds| looks) )?fine"
_COURTESY = (
    r"please|thanks|thank you|so much|very much|great|perfect|good|and|then|now|oh|well|for me"
    r"|with (?:it|that|this)|i do|i am|i would"
)
_PLAIN = re.compile(rf"(?:\W*(?:{_YES}|{_MILD}|{_COURTESY})\b)+[^\w?]*")
_AGREES, _AGREES_MILDLY = (
    re.compile(rf"(?:^|[.!,;\n])\W*(?:(?:{_COURTESY}|{_MILD})\W+){{0,4}}(?:{words})\b")
    for words in (_YES, _MILD)
)
# Anywhere in a message, these may take a yes back. The others qualify only their own sentence.
_RETRACTION = re.compile(
    rf"n't\b|\b(?!no problem)(?:{_any(NO)}|not|never|dont|cannot|but|though|although|however|except"
    r"|unless|only|wait|hold|stop|instead|rather|actually|thoughts?|wrong|keep|leave|forget|mind"
    r"|decide|long as)\b|(?:^|[.!?] +)(?:before|first)\b"
)
_CONDITION = re.compile(
    r"\?|\b(?:if|before|first|once|after|until|later|tomorrow|maybe|perhaps|think|provided"
    r"|other|different|said|says)\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_ASKS = re.compile(r"\?|\b(?:confirm|let me know|reply|say)\b")
_OFFER = re.compile(
    r"\b(?:(?:shall|should|may|can|okay if|ok if) (?:i|we)"
    r"|(?:like|want|wish|ok|okay|ready|happy)(?: for)?(?: me| us)? to)"
    r"(?: now| also| still| then)?(?: go ahead and| proceed to)? (?!send you)(\w+)"
)
_FOR_A_YES = re.compile(
    r"\b(?:proceed|go ahead|confirm|agree|approve|yes|ok|okay|correct|right|sounds?|looks?"
    r"|authori[sz]e|(?:like|want) (?:that|this)(?=\?)|shall i(?=\?))\b"
)
_WANTED = re.compile(r"\b(?:like|want) (?:an?|the|your|it|them) (\w+(?: \w+)?)")  # "a full refund"
_SUM = word_set("amount price total sum fee cost cents")
# Verbs that leave it to another word to say what is done: "start the return".
_DOING = word_set("""start begin process make issue submit initiate complete finalize finalise place
    put set send arrange apply request change update modify switch upgrade downgrade add remove""")
_GOING_ON = word_set("proceed go continue confirm do")
_LONGEST_PLAIN = 120


def is_plain_yes(text: str) -> bool:
    """It agrees, and says nothing else."""
    return _is_plain(plain(text).lower()) and says_yes(text)


def _is_plain(said: str) -> bool:
    return len(said) <= _LONGEST_PLAIN and bool(_PLAIN.fullmatch(said))


def says_yes(text: str, deed: Set[str] = frozenset()) -> bool:
    """A clause of it agrees, with no condition, and nothing in it takes that back."""
    said = plain(text).lower()
    agreeing = [
        each
        for each in _SENTENCE_END.split(said)
        if _AGREES.search(each)
        or (_AGREES_MILDLY.search(each) and (deed & stems(each) or _is_plain(said)))
    ]
    return (
        bool(agreeing)
        and not _RETRACTION.search(said)
        and not any(map(_CONDITION.search, agreeing))
    )


def questions(text: str) -> list[str]:
    """The sentences that ask for something, in small letters."""
    lines = plain(text).lower().splitlines()
    return [each for line in lines for each in _SENTENCE_END.split(line) if _ASKS.search(each)]


def names_a_sum(name: str) -> bool:
    return not _SUM.isdisjoint(split_name(name).split()[-1:])


def asks_to_go_ahead(question: str) -> bool:
    return bool(re.search(r"\b(?:proceed|go ahead)\b", question))


def offers(question: str, deed: Set[str], verb: Set[str]) -> bool:
    """It asks whether to do this deed, or just whether to go on. Both are given as stems."""
    named = bool(deed & stems(question))
    offered = _OFFER.findall(question)
    if not offered and (
        _FOR_A_YES.search(question) or deed & stems(" ".join(_WANTED.findall(question)))
    ):
        return True
    return any(
        word in _GOING_ON or stems(word) & (deed | verb) or (named and word in _DOING)
        for word in offered or re.findall(r"\w+", question)[:1]  # "Cancel it?"
        if offered or word not in _GOING_ON
    )
