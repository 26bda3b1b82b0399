"""One batch, from the logs that it reads to the files that it writes."""

from __future__ import annotations

import heapq
import random
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import Protocol

from guardrail.batch import workers
from guardrail.batch.answers import Answer
from guardrail.batch.checking import Checker, Job
from guardrail.batch.cluster import connected
from guardrail.batch.paid import Paid
from guardrail.batch.results_file import open_results
from guardrail.batch.spreadsheet import Spreadsheet
from guardrail.batch.summary import Sample, Summary
from guardrail.batch.workers import Check, Checked
from guardrail.errors import InputError
from guardrail.files import replacing
from guardrail.transcripts.logs import Logs
from guardrail.transcripts.turns import Turn
from guardrail.views.outcomes import ASIDE, OUTCOMES
from guardrail.views.report import Report

_TURNS_FOR_A_PROCESS = 200  # fewer are checked sooner than it starts


@dataclass(frozen=True)
class Plan:
    """What is left to do, before any of it is done."""

    answers: int
    done: int
    requests: int = 0
    tokens: int = 0


class Watcher(Protocol):
    def begin(self, plan: Plan) -> None: ...
    def advance(self) -> None: ...


@dataclass(frozen=True)
class Batch:
    checker: Checker
    logs: Logs
    workers: int | None = None
    scheduler: str | None = None
    sample_size: int | None = None
    seed: int = 0
    paid: Paid | None = None  # set where a model is asked over the network

    def run(
        self, out: Path | None, report: Path | None, csv: Path | None, watcher: Watcher
    ) -> Summary:
        """Lines that `out` already holds are not checked again, but count like the rest."""
        pipeline, policy = self.checker.pipeline, self.checker.policy
        summary = Summary(pipeline.stamp, pipeline.reader.model is None, self._sample[0])
        outcomes = [outcome for outcome in OUTCOMES.values() if outcome.key != ASIDE]
        with ExitStack() as stack:
            page = report and stack.enter_context(
                Report("Transcript check", pipeline.stamp, outcomes)
            )
            sheet = csv and Spreadsheet(stack.enter_context(replacing(csv, private=True)))
            for turn, line in self._lines(out, stack, watcher):
                summary.add(answer := Answer.of(turn, line, policy))
                if page:
                    page.add(answer.entry(policy))
                if sheet:
                    sheet.add(answer)
            if not summary.checked:  # before a good report or spreadsheet is replaced
                causes = summary.first_errors or ["no record found"]
                raise InputError("no answer could be checked", *causes)
            if page and report:
                page.write(
                    report,
                    summary.headline(),
                    summary.index,
                    summary=summary.as_json(),
                    trend=summary.trend,
                    needs_model=summary.needs_model(),
                    warnings=summary.warnings(),
                )
        return summary

    @cached_property
    def _sample(self) -> tuple[Sample | None, set[int]]:
        """A larger sample with the same seed holds the smaller one."""
        total = self.sample_size and sum(not turn.error for turn in self.logs.answers())
        if not self.sample_size or not total or total <= self.sample_size:
            return None, set()
        draw = random.Random(self.seed).random
        chosen = heapq.nsmallest(self.sample_size, range(total), key=lambda _: draw())
        return Sample(self.sample_size, total, self.seed), set(chosen)

    def _turns(self) -> Iterator[Turn]:
        """A faulty record is named whether or not there is a sample."""
        (sample, chosen), numbers = self._sample, count()
        return (t for t in self.logs.answers() if not sample or t.error or next(numbers) in chosen)

    def _lines(self, out: Path | None, stack: ExitStack, watcher: Watcher) -> Checked:
        turns, done = self._turns(), 0
        results = out and stack.enter_context(open_results(out))
        for finished in results.finished(turns, self.checker) if results else ():
            done += 1
            yield finished
        watcher.begin(plan := self._plan(done))
        for turn, line in stack.enter_context(closing(self._check(turns, plan))):
            if results:
                results.add(line)
            watcher.advance()
            yield turn, line

    def _plan(self, done: int) -> Plan:
        answers = requests = tokens = 0
        for turn in islice(self._turns(), done, None):
            answers += 1
            if self.paid and self.paid.get(self.checker.fingerprint(turn)) is None:
                cost = self.checker.cost(turn)
                requests, tokens = requests + cost[0], tokens + cost[1]
        return Plan(answers, done, requests, tokens)

    def _check(
        self, turns: Iterable[Turn], plan: Plan
    ) -> Generator[tuple[Turn, bytes], None, None]:
        checker, limit = self.checker, self.checker.pipeline.reader.concurrency
        paid = self.paid
        processes = self.workers or min(workers.cores(), plan.answers // _TURNS_FOR_A_PROCESS)
        if self.scheduler:
            with connected(Job.of(checker), self.scheduler) as cluster:
                if paid:
                    check = self._once(lambda chunk: cluster.start(chunk)(), paid)
                    yield from workers.in_threads(turns, check, limit)
                else:
                    window = cluster.window if self.workers is None else lambda: processes - 1
                    yield from workers.in_order(turns, cluster.start, workers.CHUNK, window)
        elif paid:
            # The gateway holds requests to the limit. Spare threads have the next ones ready.
            yield from workers.in_threads(
                turns, self._once(checker.lines, paid), limit + limit // 4 + 1
            )
        elif checker.pipeline.reader.model or processes <= 1:
            yield from workers.here(turns, checker)
        else:
            yield from workers.in_processes(turns, Job.of(checker), processes)

    def _once(self, check: Check, paid: Paid) -> Check:
        def checked(turn: Turn) -> bytes:
            if turn.error:
                return self.checker.line(turn)
            if (line := paid.get(key := self.checker.fingerprint(turn))) is None:
                paid.put(key, line := check([turn])[0])
            return line

        return lambda turns: [*map(checked, turns)]
