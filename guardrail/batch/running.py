"""One batch, from the files that it reads to the files that it writes."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from guardrail.batch import workers
from guardrail.batch.checking import Checker, Job
from guardrail.batch.cluster import on_cluster
from guardrail.batch.entries import LABELS, entry, headline
from guardrail.batch.report import Report
from guardrail.batch.results_file import open_results
from guardrail.batch.spreadsheet import Spreadsheet
from guardrail.batch.summary import Summary
from guardrail.batch.workers import Checked
from guardrail.files import replacing
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.sources import Source
from guardrail.transcripts.turns import Turn, read_turns

MODEL_WORKERS = 8
_TURNS_FOR_A_PROCESS = 100  # fewer are checked sooner than it starts


@dataclass(frozen=True)
class Batch:
    checker: Checker
    sources: Sequence[Source]
    columns: Columns
    workers: int | None = None
    scheduler: str | None = None

    def turns(self) -> Iterator[Turn]:
        return read_turns(self.sources, self.columns)

    def run(
        self, out: Path | None, report: Path | None, csv: Path | None, advance: Callable[[], None]
    ) -> Summary:
        """Lines that `out` already holds are not checked again, but count like the rest."""
        stamp, vocabulary = self.checker.pipeline.stamp, self.checker.policy.variables
        summary = Summary(stamp)
        with ExitStack() as stack:
            page = report and stack.enter_context(Report("Transcript check", stamp, LABELS))
            sheet = csv and Spreadsheet(stack.enter_context(replacing(csv, private=True)))
            for turn, text in self._lines(out, stack):
                line = json.loads(text)
                summary.add(turn, line)
                if page:
                    page.add(entry(turn, line, vocabulary))
                if sheet:
                    sheet.add(turn, line)
                advance()
            if page and report:
                totals = summary.as_json()
                page.write(report, headline(totals), totals)
        return summary

    def _lines(self, out: Path | None, stack: ExitStack) -> Checked:
        turns = self.turns()
        results = out and stack.enter_context(open_results(out))
        if results:
            yield from results.finished(turns, self.checker)
        for turn, line in self._check(turns):
            if results:
                results.add(line)
            yield turn, line

    def _check(self, turns: Iterator[Turn]) -> Checked:
        checker, reader = self.checker, self.checker.pipeline.reader
        if self.scheduler:
            return on_cluster(turns, Job.of(checker), self.scheduler, self.workers)
        if reader.requests or reader.replies:
            return workers.here(turns, checker)
        if reader.model:
            return workers.in_threads(turns, checker, self.workers or MODEL_WORKERS)
        count = self.workers
        if count is None:
            first = list(islice(turns, _TURNS_FOR_A_PROCESS * workers.cores()))
            turns, count = chain(first, turns), len(first) // _TURNS_FOR_A_PROCESS
        if count <= 1:
            return workers.here(turns, checker)
        return workers.in_processes(turns, Job.of(checker), count)
