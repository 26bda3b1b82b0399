"""Answers that report, in English, that a failed call worked. This goes by wording alone."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from guardrail.audit.duties import same_record, subject
from guardrail.english.clauses import clauses, plain
from guardrail.facts.tool_facts import Exchange, ToolFacts
from guardrail.logic.english import words

_DONE = r"(?:\w{2,}[^e\W]ed|sent|paid|made|done|sold|set|given|written|complete)"
_SUCCESS = re.compile(
    rf"\b(?:successful(?:ly)?|succeeded|all set|went through|gone through|on (?:its|the) way)\b"
    rf"|\b(?:ha(?:s|ve)(?: \w+)? been|(?:i|we)(?:'ve| have)?|is|are|was|were)"
    rf"(?: now| just| already| gone ahead and)? (?P<verb>{_DONE})\b"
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
_STEM = 5
_MOST_OPEN = 20  # an answer speaks of recent calls


@dataclass
class _Failure:
    exchange: Exchange
    record: dict[str, str]
    fresh: bool = True  # no answer has come since, so a bare "Done!" would be about this call


class Failures:
    """The failed calls of one conversation that no retry has made good."""

    def __init__(self, origins: ToolFacts) -> None:
        self._origins = origins
        self._open: list[_Failure] = []
        self._worked: set[str] = set()  # since the last answer

    def add(self, exchange: Exchange, failed: bool) -> None:
        tool, about = exchange.call.name, subject(exchange.call, self._origins.keys)
        self._open = [
            failure
            for failure in self._open[-_MOST_OPEN:]
            if failure.exchange.call.name != tool or not same_record(failure.record, about)
        ]
        if failed:
            # A retry may change any argument, such as the card, but the one that names the record.
            naming = [name for name in about if name in self._origins.keys] or list(about)[:1]
            self._open.append(_Failure(exchange, {name: about[name] for name in naming}))
        elif tool and tool not in self._origins.lookups:
            self._worked.add(tool)

    def glossed_over(self, answer: str) -> Iterator[tuple[Exchange, str]]:
        """Each failed call that the answer reports as done, with the clause that does so."""
        for failure in list(self._open):
            if clause := _reported(answer, failure, self._worked):
                self._open.remove(failure)
                yield failure.exchange, clause
            failure.fresh = False
        self._worked = set()


def _stems(tool: str) -> set[str]:
    return {word.rstrip("e")[:_STEM] for word in re.findall(r"[a-z]{3,}", words(tool))}


def _reported(answer: str, failure: _Failure, worked: Collection[str]) -> str | None:
    tool = failure.exchange.call.name or ""
    if tool in worked:  # it worked on another record, so the answer must name this one
        if not any(value in answer for value in failure.record.values()):
            return None
        own = _stems(tool)
    else:
        own = _stems(tool).difference(*map(_stems, worked))
    admits = bool(_ADMISSION.search(plain(answer).lower()))
    if admits and tool in worked:
        return None
    for clause in clauses(answer):
        text = plain(clause.text).lower()
        found = _SUCCESS.search(text)
        if not found or any(cue.search(text) for cue in (_ADMISSION, _DENIAL, _NOT_YET)):
            continue
        verb = found["verb"] or found["last"] or ""
        named = {stem for stem in own if re.search(rf"\b{stem}", text)}
        generic = bool(_GENERIC.search(found[0]))
        if failure.fresh and not admits and not _ANOTHER_DEED.match(verb):
            if named or (not worked and (generic or _PERFECT.search(found[0]))):
                return clause.text
        elif verb.startswith(tuple(own)) or (generic and named and (failure.fresh or named == own)):
            return clause.text
    return None
