"""Answers that report as done what failed or never ran. This goes by English wording alone."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from guardrail.actions.consent import stems
from guardrail.audit.duties import same_record, subject
from guardrail.english.clauses import clauses, plain
from guardrail.facts.exchanges import Exchange, scalars
from guardrail.facts.tools import Tools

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
_MOST_OPEN = 20  # an answer speaks of recent calls


@dataclass
class _Failure:
    exchange: Exchange
    record: dict[str, str]
    fresh: bool = True  # no answer has come since, so a bare "Done!" would be about this call


class Failures:
    """The failed calls of one conversation that no retry has made good."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._writes = {tool: stems(tool) for tool in tools.policy.actions if tools.is_write(tool)}
        self._never_called = dict(self._writes)
        self._unread: list[Exchange] = []  # whose results are not in `_heard` yet
        self._nouns = set().union(*map(stems, [*tools.records, *tools.labels]))
        self._heard: set[str] = set()  # the stems of all that tools did and said
        self._open: list[_Failure] = []
        self._worked: set[str] = set()  # since the last answer

    def add(self, exchange: Exchange, failed: bool) -> None:
        tool, about = exchange.call.name, subject(exchange.call, self._tools.labels)
        self._open = [
            failure
            for failure in self._open[-_MOST_OPEN:]
            if failure.exchange.call.name != tool or not same_record(failure.record, about)
        ]
        self._never_called.pop(tool or "", None)
        if not failed:
            self._heard |= stems(tool or "") if self._tools.is_write(tool) else set()
            self._unread.append(exchange)
        if failed:
            # A retry may change any argument, such as the card, but the one that names the record.
            naming = [name for name in about if name in self._tools.labels] or list(about)[:1]
            self._open.append(_Failure(exchange, {name: about[name] for name in naming}))
        elif tool and (self._tools.is_write(tool) or tool not in self._tools.read):
            self._worked.add(tool)

    def misreported(self, answer: str) -> Iterator[tuple[str, Exchange | None, str]]:
        """Each tool that the answer wrongly reports as done, its failed call, and the clause."""
        reported = set()
        for failure in list(self._open):
            if clause := _reported(answer, failure, self._worked):
                self._open.remove(failure)
                reported.add(clause)
                yield failure.exchange.call.name or "", failure.exchange, clause
            failure.fresh = False
        # Words vary too much to tell which write a report is of, where one has just worked.
        wrote = any(map(self._tools.is_write, self._worked))
        self._worked = set()
        for clause, text, found in _reports(answer) if self._never_called and not wrote else ():
            if clause not in reported and (tool := self._invented(text, found)):
                del self._never_called[tool]
                yield tool, None, clause

    def _invented(self, text: str, found: re.Match[str]) -> str | None:
        """The write that the clause reports as just done, where no result accounts for that."""
        if not _JUST_DONE.search(found[0]) or _IN_THE_PAST.search(text):
            return None
        verb, said = found["verb"] or found["last"] or "", stems(text)
        deed = (said if _GENERIC.search(verb) else stems(verb)) - self._nouns
        while self._unread:
            self._heard.update(*map(stems, scalars(self._unread.pop().data)))
        if deed & self._heard & set().union(*self._writes.values()):
            return None
        fits = {tool: len(own & said) for tool, own in self._never_called.items() if own & deed}
        return max(fits, key=fits.__getitem__, default=None)


def _reports(answer: str) -> Iterator[tuple[str, str, re.Match[str]]]:
    """The clauses that say that something is done: as written, in plain form, and those words."""
    for clause in clauses(answer):
        text = plain(clause.text).lower()
        found = _SUCCESS.search(text)
        if found and not any(cue.search(text) for cue in (_ADMISSION, _DENIAL, _NOT_YET)):
            yield clause.text, text, found


def _reported(answer: str, failure: _Failure, worked: Collection[str]) -> str | None:
    tool = failure.exchange.call.name or ""
    if tool in worked:  # it worked on another record, so the answer must name this one
        if not any(value in answer for value in failure.record.values()):
            return None
        own = stems(tool)
    else:
        own = stems(tool).difference(*map(stems, worked))
    admits = bool(_ADMISSION.search(plain(answer).lower()))
    if admits and tool in worked:
        return None
    for clause, text, found in _reports(answer):
        verb = found["verb"] or found["last"] or ""
        named = own & stems(text)
        generic = bool(_GENERIC.search(found[0]))
        if failure.fresh and not admits and not _ANOTHER_DEED.match(verb):
            if named or (not worked and (generic or _PERFECT.search(found[0]))):
                return clause
        elif own & stems(verb) or (generic and named and (failure.fresh or named == own)):
            return clause
    return None
