"""Whether a customer's message is a yes, and whether the assistant asked for one."""

from __future__ import annotations

import re

from guardrail.english.clauses import plain

_YES = (
    r"yes|yeah|yep|yup|sure|ok|okay|alright|all right|absolutely|definitely|certainly|of course"
    r"|(?:i |we )?(?:confirm|agree|approve)|confirm(?:ed|ing)|agreed|approved|please do|do it"
    r"|(?:let's |you can |you may |i'd like to |i would like to |i want to )?(?:proceed|go ahead)"
    r"|(?:(?:that|this|it|all|everything)(?:'s| is| all)? )?(?:(?:sounds|looks) )?(?:correct|fine)"
    r"|(?:(?:that|this|it|all|everything) ){0,2}(?:(?:sounds|looks) (?:good|great|right)|works)"
)
_COURTESY = (
    r"please|thanks|thank you|so much|very much|great|perfect|good|and|then|now|oh|well|for me"
    r"|with (?:it|that|this)|that's right|i do|i am|i would"
)
_PLAIN = re.compile(rf"(?:\W*(?:{_YES}|{_COURTESY})\b)+[^\w?]*")
_AGREES = re.compile(rf"(?:^|[.!,;\n])\W*(?:(?:{_COURTESY})\W+){{0,4}}(?:{_YES})\b")
# Anywhere in a message, these may take a yes back. The others qualify only their own sentence.
_RETRACTION = re.compile(
    r"n't\b|\b(?:no|not|nope|never|dont|cannot|but|though|although|however|except|unless|only"
    r"|wait|hold|stop|instead|rather|actually|thoughts?|wrong|keep|leave|forget|mind|long as)\b"
    r"|(?:^|[.!?] +)(?:before|first)\b"
)
_CONDITION = re.compile(
    r"\?|\b(?:if|before|first|once|after|until|later|tomorrow|maybe|perhaps|think|provided"
    r"|other|different|said|says)\b"
)
_GO_AHEAD = re.compile(r"\b(?:proceed|go ahead)\b")
_ASKS = re.compile(r"\?|\b(?:confirm|let me know|reply|say)\b")
_LONGEST_PLAIN = 120


def is_plain_yes(text: str) -> bool:
    """It agrees, and says nothing else."""
    said = plain(text).lower()
    return len(said) <= _LONGEST_PLAIN and says_yes(text) and bool(_PLAIN.fullmatch(said))


def says_yes(text: str) -> bool:
    """A clause of it agrees, with no condition, and nothing in it takes that back."""
    said = plain(text).lower()
    agreeing = [each for each in re.split(r"(?<=[.!?])\s+", said) if _AGREES.search(each)]
    return (
        bool(agreeing)
        and not _RETRACTION.search(said)
        and not any(map(_CONDITION.search, agreeing))
    )


def asks(text: str) -> bool:
    return bool(_ASKS.search(text.lower()))


def asks_to_go_ahead(text: str) -> bool:
    return asks(text) and bool(_GO_AHEAD.search(text.lower()))
