"""`guardrail batch`."""

from __future__ import annotations

import shlex
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from guardrail.cli import options
from guardrail.errors import Diagnostic, InputError

if TYPE_CHECKING:
    from guardrail.translation.settings import ReaderSettings

MAX_WORKERS = 1024


@options.with_reader()
def batch(
    policy: options.PolicyName,
    transcripts: Annotated[
        list[Path],
        Argument(
            metavar="TRANSCRIPTS...",
            help="JSON Lines, JSON, CSV, TSV, xlsx, gzip or zip files; folders; - for stdin.",
        ),
    ],
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a JSON line for each answer. A rerun carries on."),
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    csv: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Write a spreadsheet.")
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="FIELD=NAME", help="Name a column, such as answer=bot_said. Repeatable."),
    ] = None,
    fact: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A trusted fact for every record. Repeatable."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(
            metavar="LIST",
            help="What gives exit status 1: verdicts, wrong, mismatch, false-valid or none. "
            "By default, anything but VALID.",
        ),
    ] = None,
    sample: Annotated[
        int | None,
        Option(
            metavar="N", min=1, help="Check N answers, drawn at random, and estimate the rates."
        ),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Which sample to draw.")] = 0,
    workers: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            max=MAX_WORKERS,
            help="Checks at once. By default one for each core, or 16 requests to a model.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
    draft: options.Draft = False,
    json: options.Json = False,
    *,
    reader: ReaderSettings,
) -> None:
    """Check every answer in chat logs, and write a report."""
    from guardrail.batch.checking import Checker, policy_files
    from guardrail.batch.paid import Paid
    from guardrail.batch.running import Batch
    from guardrail.batch.summary import read_failures
    from guardrail.cli.batch_output import Progress, print_summary
    from guardrail.cli.output import print_json, say
    from guardrail.files import check_outputs
    from guardrail.pipeline import Pipeline
    from guardrail.transcripts import Columns, Logs, find_inputs

    failures, columns = read_failures(fail_on or []), Columns.parse(column or [])
    if out and (str(out) == "-" or out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".html", ".gz")):
        help = "name a .jsonl file; --csv writes a spreadsheet, and --report a page"
        raise InputError(Diagnostic(f"--out takes a JSON Lines file, not `{out}`", help=help))
    through_files = bool(reader.requests or reader.replies)
    if scheduler and through_files:
        raise InputError("--requests and --replies are for one machine; leave out --scheduler")
    written = [path for path in (out, report, csv) if path]
    files = find_inputs(transcripts, [*written, reader.requests])
    paid = Paid(written, files) if reader.model and not through_files else None
    if paid:
        cache = reader.cache or (None if scheduler else paid.folder)
        reader = replace(reader, cache=cache, concurrency=workers or reader.concurrency)
    with paid or nullcontext(), Progress(reader.model if paid else None) as progress:
        checker = Checker(Pipeline(policy, reader, draft=draft), options.facts_from(fact))
        others = [*policy_files(checker.policy).values(), *reader.replies]
        check_outputs([*written, reader.requests], others)
        with Logs(files, columns) as logs:
            job = Batch(checker, logs, workers, scheduler, sample, seed, paid)
            summary = job.run(out, report, csv, progress)
    if warning := summary.needs_model():
        again = [
            *(("--column", pair) for pair in column or ()),
            *(("--fact", pair) for pair in fact or ()),
            ("--out", out and out.with_stem(f"{out.stem}-model")),
            *(("--report", report), ("--csv", csv), ("--sample", sample)),
        ]
        kept = [str(word) for flag, value in again if value for word in (flag, value)]
        command = [
            "guardrail",
            "batch",
            policy,
            *map(str, transcripts),
            *kept,
            *["--draft"] * draft,
        ]
        say(f"{warning}\nHave a model read them:", "yellow", bold=True, err=json)
        say(f"  {shlex.join(command)} --model NAME\n", err=json)
    if json:
        print_json(summary.as_json())
    else:
        print_summary(summary, written)
    raise typer.Exit(int(summary.fails(failures)))


COMMANDS = (batch,)
