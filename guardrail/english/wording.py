"""How a reply is worded: as a yes or no, a condition, a reason or a greeting."""

from __future__ import annotations

import re

from guardrail.english.quantities import TIME_OF_DAY
from guardrail.english.words import AGREEABLE, FUNCTION_WORDS, NO, YES, stem


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_POLAR, _AGREEABLE = (
    "|".join(sorted(each, key=lambda words: (-len(words), words))) for each in (YES | NO, AGREEABLE)
)
_YES_OR_NO = re.compile(rf"(?i)(?:^|[.,;:!—–-]|\bbut)\s*(?:{_POLAR})\s*(?:[.,;:!—–]|-\s|$)")
_ONLY_A_REPLY = re.compile(rf"(?i)\W*(?:{_POLAR}|{_AGREEABLE})\W*")
_OPENS_WITH_REPLY = re.compile(rf"(?i)\W*(?:{_POLAR}|{_AGREEABLE})\b")

CONDITIONAL = _any(
    "if|when|whenever|once|unless|provided|providing|(?:as|so) long as|assuming|suppose|"
    r"should you|in case|on condition|otherwise|until|would|\w+'d"
)
BOUNDING = _any(
    "after|before|within|by|up to|over|under|above|below|than|at least|at most|must|needs?|"
    "requires?|required|only|without|any|anyone|anything|all|every|always|never"
)
ABOUT_THE_USER = re.compile(r"(?i)\b(?:you|your|yours|i|my|me)\b|^\W*(?:it|this|that)\b")
# "Since you need 12 months" gives a requirement as its reason, and no fact.
_FACTUAL = _any(
    "(?:since|because|as an?|as(?= you)|given|now that|seeing|being an?|so|therefore)"
    r"(?!(?: [\w']+){1,3} (?:needs?|must|ha(?:ve|s) to)\b)"
)

# What stands before a number that only names something: "your $60 taxi", "order 1234".
POINTED_AT = re.compile(r"(?i)\b(?:your|the|that|this|these|those|an?)\s$")
LABELLED = re.compile(
    r"(?i)\b(?:order|booking|reservation|invoice|flight|ticket|form|section|rule|clause|page|"
    r"paragraph|step|part|ref|reference)(?: number| no\.)?\s$"
)
ROUGHLY = re.compile(r"(?i)(?:\b(?:around|roughly|approx\w*\.?|(?<!how )(?<!what )about)|~)\s*$")
OR_SO = re.compile(r"(?i)\s?(?:or so|-?ish|give or take)\b")
# Words that give a number without spelling one: the least, the most and the unit.
IMPLIED: list[tuple[re.Pattern[str], int, int | None, str | None]] = [
    (_any("noon|midday|midnight"), 12, None, TIME_OF_DAY),
    (_any("(?:last|next) week"), 1, 13, "days"),
    (_any("(?:last|next) month"), 1, 61, "days"),
    (_any("(?:last|next) year"), 0, 24, "months"),
]
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
IMPLIED += [(_any(word), n, None, None) for n, word in enumerate(_ORDINALS.split(), 1)]
# These join or colour statements. A word that could change one, such as "or", "if" or "not", is
# never among them.
GLUE = _any(
    "and|but|so|because|since|as|also|however|therefore|plus|while|though|although|whereas|"
    "unfortunately"
)

_GREETING = re.compile(
    r"(?i)(?:(?:hello|hi|hey|hi there|hello there|good (?:morning|afternoon|evening)|goodbye|bye|"
    r"you're (?:very )?welcome|thanks|thank you|take care|have a (?:good|great|nice|lovely) day|"
    r"(?:how|what) (?:can|may) i (?:help|assist)(?: you)?(?: with)?(?: today)?|"
    r"is there anything else(?: i can (?:help|assist)(?: you)? with)?(?: today)?)[\s,.!?]*)+"
)
_ASKS = re.compile(
    r"(?i)(?:how (?:long|old|many|much)|what(?:'s| is| was)|which|when (?:did|was)|are you|do you|"
    r"(?:could|can|may) (?:you|i)(?: please)? (?:tell|give|provide|share|confirm|have))\b[^.!?]*\?"
)
_ASKING_WORDS = _any(
    "how|long|old|many|much|what|s|is|was|which|when|did|do|are|could|can|may|you|i|please|tell|"
    "give|provide|share|confirm|have|me|your|the|a|an|of|and|or|it|been|here|with|us|name|email|"
    "address|number|id|reference|order|account|booking|user"
)


def says_yes_or_no(text: str) -> bool:
    """True of "Sorry, no." but not of "No problem"."""
    return bool(_YES_OR_NO.search(text))


def is_only_a_reply(text: str) -> bool:
    return bool(_ONLY_A_REPLY.fullmatch(text))


def opens_with_reply(text: str) -> bool:
    return bool(_OPENS_WITH_REPLY.match(text))


def could_assert(clause: str) -> bool:
    """More than an interjection, a lead-in or a yes or no that the next words spell out."""
    return len(clause.split()) > 2 and not clause.endswith(":") and not is_only_a_reply(clause)


def gives_a_reason(text: str) -> bool:
    """It rests on something that it takes to be true of the user: "since you are a member"."""
    return bool(_FACTUAL.search(text) and ABOUT_THE_USER.search(text))


def only_greets(sentence: str) -> bool:
    return bool(_GREETING.fullmatch(sentence))


def asked_about(sentence: str) -> list[str] | None:
    """The words that a plain request for information is about; None if it is not one."""
    if not _ASKS.fullmatch(sentence):
        return None
    return [*map(stem, re.findall(r"\w+", _ASKING_WORDS.sub(" ", sentence.lower())))]


def stems(text: str) -> set[str]:
    """What a text is about, for telling whether two texts share a subject."""
    words = re.findall(r"[^\W\d_]{3,}", text.lower())
    return {stem(word) for word in words if word not in FUNCTION_WORDS}
