"""`guardrail replay` and `guardrail verify`."""

from __future__ import annotations

import json as json_format
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from guardrail.cli import options
from guardrail.errors import InputError

if TYPE_CHECKING:
    from guardrail.translation.settings import ReaderSettings

Logs = Annotated[list[Path], Argument(metavar="LOG...", help="Decision logs, gzipped or not.")]
_MOST_SHOWN = 3


@options.with_reader()
def replay(
    policy: options.PolicyName, logs: Logs, json: options.Json = False, *, reader: ReaderSettings
) -> None:
    """Show the past answers and tool calls that a policy would decide differently.

    The policy may be a draft. No model is called while its variables are those of the log.
    """
    from itertools import chain, islice

    from guardrail.cli.output import field, say
    from guardrail.files import check_outputs
    from guardrail.history.replaying import Replay
    from guardrail.pipeline import Pipeline

    check_outputs([reader.requests], logs)
    run = Replay(pipeline := Pipeline(policy, reader, draft=True))
    changes = run.changes(logs)
    first = list(islice(changes, 1))  # a log that cannot be read fails before anything is printed
    totals = run.totals
    if not first and totals["unread"] and not totals["answers"] + totals["tool_calls"]:
        raise InputError("no line could be replayed", *run.first_unread)
    groups = Counter[str]()
    shown: dict[str, list[str]] = defaultdict(list)
    if json:  # written as they come, so that a long log needs no memory
        typer.echo('{"format": 1, "changes": [', nl=False)
    for number, change in enumerate(chain(first, changes)):
        groups[rules := ", ".join(change.rules) or "the reading"] += 1
        if json:
            typer.echo("," * bool(number) + "\n" + json_format.dumps(asdict(change)), nl=False)
        elif groups[rules] <= _MOST_SHOWN:
            what = change.tool or " ".join((change.text or "an answer").split())[:100]
            shown[rules].append(f"{change.before} -> {change.after}: {what} ({change.place})")
    if json:
        rest = {"policy": pipeline.stamp.model_dump(), "by_rule": dict(groups.most_common())}
        typer.echo("\n], " + json_format.dumps(rest | totals | {"errors": run.first_unread})[1:])
    else:
        past = f"{totals['answers']:,} answers and {totals['tool_calls']:,} tool calls"
        say(f"Of {past}, {totals['changed']:,} would be decided differently.", bold=True)
        for rules, count in groups.most_common():
            say(f"\n  {rules} ({count:,})", bold=True)
            for line in shown[rules]:
                say(f"    {line}")
        if totals["unread"]:
            say()
            field("Not replayed", f"{totals['unread']:,} lines", *run.first_unread, colour="red")
    raise typer.Exit(int(bool(totals["changed"] or totals["unread"])))


def verify(logs: Logs, json: options.Json = False) -> None:
    """Find a line of a decision log that was changed, removed, inserted or moved.

    Give a log's rotated files together. Set GUARDRAIL_LOG_KEY if the log was written with it.
    """
    from guardrail.cli.output import field, print_json, say
    from guardrail.history import verifying

    found = verifying.verify(logs)
    problem = found.problem
    chains = [{"from": c.first["n"], "to": c.last, "head": c.head} for c in found.chains]
    if json:
        counts = {"lines": found.lines, "unchained": found.unchained, "cut_short": found.cut_short}
        place = problem and {"file": problem.file, "line": problem.line, "message": problem.message}
        print_json({"format": 1, "ok": not problem, **counts, "chains": chains, "problem": place})
    elif problem:
        say(str(problem), "red")
    else:
        say(f"{found.lines:,} chained lines are as they were written.", bold=True)
        for each in chains:
            say(f"  Head of lines {each['from']:,} to {each['to']:,}: {each['head']}")
            if each["from"] != 1:
                field("Not seen", "The earlier lines are in none of these files.", colour="yellow")
        if found.unchained:
            said = f"{found.unchained:,} lines are unchained, and nothing can be shown of them."
            field("Unchained", said, colour="yellow")
        if found.cut_short:
            field("Cut short", f"{found.cut_short:,}, as by a crash", colour="yellow")
        field("Note", "Keep the head elsewhere: only against it can a cut-off end be found.")
    raise typer.Exit(int(bool(problem)))


COMMANDS = (replay, verify)
