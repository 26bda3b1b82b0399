"""`guardrail batch`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from guardrail.cli import options
from guardrail.errors import Diagnostic, InputError

if TYPE_CHECKING:
    from guardrail.translation.settings import ReaderSettings

MAX_WORKERS = 1024
_MOST_SHOWN = 5


@options.with_reader()
def batch(
    policy: options.PolicyName,
    transcripts: Annotated[
        list[Path],
        Argument(
            metavar="TRANSCRIPTS...",
            help="JSON Lines, JSON, CSV, TSV or xlsx files, gzipped or not; folders; - for stdin.",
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
            help="What gives exit status 1: verdicts, mismatch, false-valid or none. "
            "By default, anything but VALID.",
        ),
    ] = None,
    workers: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            max=MAX_WORKERS,
            help="Checks at once. By default one for each core, or 8 with a model.",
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
    from guardrail.batch.checking import Checker
    from guardrail.batch.running import Batch
    from guardrail.batch.summary import read_failures
    from guardrail.cli.output import print_json
    from guardrail.pipeline import Pipeline
    from guardrail.transcripts.columns import Columns
    from guardrail.transcripts.sources import opened

    failures, columns = read_failures(fail_on or []), Columns.parse(column or [])
    outputs = [path for path in (out, report, csv, reader.requests) if path]
    _check_outputs(outputs, out)
    if scheduler and (reader.requests or reader.replies):
        raise InputError("--requests and --replies are for one machine; leave out --scheduler")
    checker = Checker(Pipeline(policy, reader, draft=draft), options.facts_from(fact))
    with opened(transcripts, skip=[*outputs, *reader.replies]) as sources:
        job = Batch(checker, sources, columns, workers, scheduler)
        with _progress(job.turns()) as advance:
            summary = job.run(out, report, csv, advance)
    totals = summary.as_json()
    if not totals["checked"]:
        raise InputError("no answer could be checked", *summary.first_errors or ["no record found"])
    if json:
        print_json(totals)
    else:
        _print_summary(totals, summary.first_errors, [path for path in (out, report, csv) if path])
    raise typer.Exit(int(summary.fails(failures)))


def _check_outputs(outputs: list[Path], out: Path | None) -> None:
    """Before the work, which may take hours."""
    if out and (str(out) == "-" or out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".html", ".gz")):
        help = "name a .jsonl file; --csv writes a spreadsheet, and --report a page"
        raise InputError(Diagnostic(f"--out takes a JSON Lines file, not `{out}`", help=help))
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("--out, --report, --csv and --requests each need a file of their own")
    for path in outputs:
        if path.exists() and not path.is_file():
            raise InputError(Diagnostic("is not a file", str(path), help="name a file to write"))


@contextmanager
def _progress(turns: Iterable[object]) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Reading", total=None)
        if console.is_terminal:
            bar.update(task, total=sum(1 for _ in turns), description="Checking")
        yield lambda: bar.advance(task)


def _print_summary(totals: dict[str, Any], errors: list[str], written: list[Path]) -> None:
    from guardrail.batch.entries import LABELS, headline
    from guardrail.batch.report import percent
    from guardrail.cli.output import field, say

    policy, unchecked = totals["policy"], totals["unchecked"]
    say(headline(totals), bold=True)
    say()
    for label in LABELS:
        if count := totals["verdicts"].get(label.key):
            share = percent(count, totals["checked"])
            colour = {"bad": "red", "doubt": "yellow", "good": "green"}.get(label.tone)
            say(f"  {label.key:<22}{count:>9,}  {share:>6}  {label.title}", colour)
    say()
    field("Policy", policy["name"] + ("" if policy["approved"] else ", a draft: not approved"))
    broken = list(totals["broken_rules"].items())[:_MOST_SHOWN]
    field("Broken rules", ", ".join(f"{id} ({count:,})" for id, count in broken))
    about = ", ".join(topic["words"] for topic in unchecked["topics"][:_MOST_SHOWN])
    share = percent(unchecked["characters"], unchecked["of_characters"])
    field("Unchecked", f"{share} of the text" + (f", about: {about}" if about else ""))
    more = totals["errors"] - len(errors)
    field("Errors", *errors, f"and {more:,} more" if more else "", colour="red")
    if totals["without_question"] == totals["checked"]:
        advice = "name its column with --column question=NAME, or --column conversation=NAME"
        field("Warning", f"No answer has a question before it: {advice}.", colour="yellow")
    field("Written", *map(str, written))
    if totals["expected"]:
        _print_agreement(totals["expected"])


def _print_agreement(expected: dict[str, Any]) -> None:
    from guardrail.batch.report import percent
    from guardrail.cli.output import field, say

    table = expected["confusion"]
    found = sorted({verdict for row in table.values() for verdict in row})
    say()
    say("  " + "Expected \\ found".ljust(22) + "".join(f"  {verdict:>7}" for verdict in found))
    for verdict, row in table.items():
        cells = (f"  {row.get(other, 0):>{max(7, len(other))},}" for other in found)
        say(f"  {verdict:<22}{''.join(cells)}")
    say()
    for label, part, whole in (
        ("As expected", expected["matched"], expected["labelled"]),
        ("False VALID", expected["false_valid"], expected["not_valid"]),
    ):
        field(label, f"{part:,} of {whole:,} ({percent(part, whole)})")


COMMANDS = (batch,)
