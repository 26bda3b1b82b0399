"""How it is said that something was done, or that it failed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from guardrail.english.clauses import clauses, plain
from guardrail.english.words import split_name, stem

_STEM = 5

# How a tool's result begins, in text, when the call failed.
FAILURE = re.compile(
    r"(?i)\W*(?:(?:tool\s+|an?\s+)?(?:[\w.]*(?:error|exception)|failure|traceback)"
    r"|(?:\S+ ){0,3}not found|(?:[a-z-]+ ){0,2}(?<!as )failed|(?:access|permission) denied"
    r"|(?:[45]\d\d )?(?:invalid|incorrect|unauthori[sz]ed|forbidden)"
    r"|unable to|could not|cannot|no such|no \w+ found)\b"
)
_DONE = r"(?:\w{2,}[^e\W]ed|sent|paid|made|done|sold|set|given|written|complete)"
_SUCCESS = re.compile(
    rf"\b(?:successful(?:ly)?|succeeded|all set|went through|gone through|on (?:its|the) way)\b"
    rf"|\b(?:ha(?:s|ve)(?: \w+)? been|(?:i|we)(?:'ve| have)?|is|are|was|were)"
    rf"(?: now| just| already| gone ahead and| successfully)? (?P<verb>{_DONE})\b"
    rf"|^\W*(?:all )?done\b"
    rf"|^\W*(?:[^\s,]+ ){{1,6}}(?P<last>{_DONE})(?: (?:on|to|for) \S+)?\W*$"
)
_GENERIC = re.compile(r"succe|all set|through|\bdone\b|complete|confirmed|processed|issued| way")
_PERFECT = re.compile(r"been|ve ")
_ADMISSION = re.compile(
    r"\b(?:(?:could|did|was|were|has|have|is|are|ca)(?:n't| not)|cannot|unable|fail\w*|errors?"
    r"|unsuccessful|unfortunately|declined|rejected|denied|problems?|an issue|issues? with"
    r"|insufficient|unavailable|went wrong|(?:does|do) not)\b"
)
_DENIAL = re.compile(r"n't\b|\b(?:not|never|nothing)\b|^\W*no \w")
_NOT_YET = re.compile(r"\?|'ll\b|\b(?:if|once|when|until|will|would|could|can|should|tried)\b")
_ANOTHER_DEED = re.compile(
    r"checked|looked|not(?:ic)?ed|reviewed|received|requ|allowed|needed"
    r"|escalated|forwarded|passed|logged|reported|flagged|raised|contacted|asked"
)
_JUST_DONE = re.compile(r"been|\b(?:i|we)\b|\bnow\b")
_IN_THE_PAST = re.compile(
    r"\b(?:already|ago|earlier|previously|since|as|that|which|seems|appears)\b"
)


def stems(name: str) -> set[str]:
    """Cut short, so that "cancel" meets "cancellation"."""
    return {stem(word)[:_STEM] for word in re.findall(r"[a-z]{3,}", split_name(name))}


@dataclass(frozen=True)
class Done:
    """A clause that says that something is done."""

    clause: str  # as it was written
    stems: set[str]
    verb: str
    generic: bool  # its words would do for any deed: "all set", "processed"
    perfect: bool  # "has been", "I've"
    just_now: bool

    @property
    def of_another_deed(self) -> bool:
        """Such as an agent does about a failure: "I've escalated it"."""
        return bool(_ANOTHER_DEED.match(self.verb))

    @property
    def deed(self) -> set[str]:
        return self.stems if _GENERIC.search(self.verb) else stems(self.verb)


def reports(answer: str) -> Iterator[Done]:
    for clause in clauses(answer):
        text = plain(clause.text).lower()
        found = _SUCCESS.search(text)
        if found and not any(cue.search(text) for cue in (_ADMISSION, _DENIAL, _NOT_YET)):
            yield Done(
                clause.text,
                stems(text),
                verb=found["verb"] or found["last"] or "",
                generic=bool(_GENERIC.search(found[0])),
                perfect=bool(_PERFECT.search(found[0])),
                just_now=bool(_JUST_DONE.search(found[0])) and not _IN_THE_PAST.search(text),
            )


def admits_failure(answer: str) -> bool:
    return bool(_ADMISSION.search(plain(answer).lower()))
