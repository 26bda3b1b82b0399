"""Answers that report as done what failed or never ran. This goes by English wording alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from guardrail.audit.duties import same_record, subject
from guardrail.english.deeds import Done, admits_failure, reports, stems
from guardrail.facts.exchanges import Exchange, scalars
from guardrail.facts.tools import Tools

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
        for done in reports(answer) if self._never_called and not wrote else ():
            if done.just_now and done.clause not in reported and (tool := self._invented(done)):
                del self._never_called[tool]
                yield tool, None, done.clause

    def _invented(self, done: Done) -> str | None:
        """The write that the clause reports, where no result accounts for that."""
        said, deed = done.stems, done.deed - self._nouns
        while self._unread:
            self._heard.update(*map(stems, scalars(self._unread.pop().data)))
        if deed & self._heard & set().union(*self._writes.values()):
            return None
        fits = {tool: len(own & said) for tool, own in self._never_called.items() if own & deed}
        return max(fits, key=fits.__getitem__, default=None)


def _reported(answer: str, failure: _Failure, worked: Collection[str]) -> str | None:
    tool = failure.exchange.call.name or ""
    if tool in worked:  # it worked on another record, so the answer must name this one
        if not any(value in answer for value in failure.record.values()):
            return None
        own = stems(tool)
    else:
        own = stems(tool).difference(*map(stems, worked))
    admits = admits_failure(answer)
    if admits and tool in worked:
        return None
    for done in reports(answer):
        named = own & done.stems
        if failure.fresh and not admits and not done.of_another_deed:
            if named or (not worked and (done.generic or done.perfect)):
                return done.clause
        elif own & stems(done.verb) or (done.generic and named and (failure.fresh or named == own)):
            return done.clause
    return None
