"""Whether a customer's message is a yes, and whether the assistant asked for one."""

from __future__ import annotations

import re

from guardrail.english.clauses import plain

_YES = (
    r"yes|yeah|yep|yup|sure|ok|okay|alright|all right|absolutely|definitely|certainly|of course"
    r"|(?:i |we )?(?:confirm|agree|approve)|confirmed|agreed|approved|please do|do it"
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
_RESERVATION = re.compile(
    r"\?|n't\b|\b(?:no|not|nope|never|dont|cannot|but|though|although|however|except|unless|if"
    r"|only|just|wait|hold|stop|instead|rather|actually|before|first|once|after|until|later"
    r"|tomorrow|maybe|perhaps|think|thought|thoughts|provided|long as|other|different|wrong"
    r"|keep|leave|forget|mind|said|says)\b"
)
_ASKS = re.compile(r"\?|\b(?:confirm|let me know|reply|say)\b")
_LONGEST_PLAIN = 120


def is_plain_yes(text: str) -> bool:
    """It agrees, and says nothing else."""
    said = plain(text).lower()
    return len(said) <= _LONGEST_PLAIN and opens_with_yes(text) and bool(_PLAIN.fullmatch(said))


def opens_with_yes(text: str) -> bool:
    """A clause of it agrees, and no word in it sets a condition or takes that back."""
    said = plain(text).lower()
    return bool(_AGREES.search(said)) and not _RESERVATION.search(said)


def asks(text: str) -> bool:
    return bool(_ASKS.search(text.lower()))
