"""`guardrail extract`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from guardrail.cli import options
from guardrail.errors import Diagnostic, InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from guardrail.onboarding.extraction.folder import Extraction

_NO_MODEL = """name one with --model, in one of these ways
    hosted:   OPENAI_API_KEY=... guardrail extract ... --model NAME
    local:    guardrail extract ... --model NAME --base-url http://localhost:11434/v1
    by file:  guardrail extract ... --model NAME --requests requests.jsonl
  Without a model, `guardrail import` reads a Bedrock policy, and policy.yaml can be written by
  hand. Reviewing a policy and checking answers need no model."""
_MOST_SHOWN = 10
Tools = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The agent's tools: OpenAI, Anthropic or MCP JSON."),
]
Samples = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Conversations with tool results. Repeatable."),
]


def extract(
    documents: Annotated[
        list[Path],
        typer.Argument(metavar="DOCUMENT...", help="PDF, DOCX, HTML, Markdown or text files."),
    ],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The policy's folder.")],
    update: Annotated[
        bool, typer.Option("--update", help="Bring DIR up to date with changed documents.")
    ] = False,
    self_test: Annotated[
        bool, typer.Option(help="Test a new draft on scenarios drawn from the document.")
    ] = True,
    tools: Tools = None,
    samples: Samples = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    timeout: options.Timeout = 600,
    cache: options.Cache = None,
    requests: options.Requests = None,
    replies: options.Replies = None,
    json: options.Json = False,
) -> None:
    """Draft a policy from documents, with a model.

    \b
      guardrail extract handbook.pdf --out my-policy --model NAME

    Exit status 1 means that the draft was written, but part of the text is not accounted for or
    a rule is in doubt.
    """
    from functools import cache as cache_call

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from guardrail.cli.output import print_json, say
    from guardrail.files import check_outputs
    from guardrail.models.gateway import Gateway, ModelSettings
    from guardrail.onboarding.agents.toolbox import read_toolbox
    from guardrail.onboarding.extraction import folder, updating
    from guardrail.onboarding.extraction.drafting import Drafter

    model = model or os.environ.get("GUARDRAIL_MODEL") or None
    own = ("policy.yaml", "scenarios.yaml", "review.json", "cases.yaml", "tool-shapes.json")
    check_outputs(
        [requests, *(out / name for name in own)],
        [*documents, tools, *(samples or ()), *(replies or ())],
    )
    toolbox = read_toolbox(tools, samples or []) if tools or samples else None
    sources = folder.read_sources(documents)
    warnings = [warning for source in sources.values() for warning in source.document.warnings]
    for warning in warnings[:_MOST_SHOWN]:
        say(f"warning: {warning}", "yellow", err=True)
    if len(warnings) > _MOST_SHOWN:
        say(f"warning: {len(warnings) - _MOST_SHOWN} more; --json lists all", "yellow", err=True)
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)

    def progress(step: str, total: int) -> Callable[[], None]:
        task = bar.add_task(step, total=total)
        return lambda: bar.advance(task)

    @cache_call
    def drafter() -> Drafter:
        if model is None:
            raise InputError(Diagnostic("extraction needs a language model", help=_NO_MODEL))
        settings = ModelSettings(
            model,
            base_url,
            timeout=timeout,
            cache=cache,
            requests=requests,
            replies=(*(replies or ()),),
        )
        return Drafter(Gateway(settings), progress)

    with bar:
        if update:
            extraction = updating.update(sources, out, drafter, toolbox)
        else:
            extraction = folder.extract(sources, out, drafter, toolbox, self_test=self_test)
    untested = extraction.tested.warnings if extraction.tested else []
    for line in untested[:_MOST_SHOWN]:
        say(f"warning: {line}", "yellow", err=True)
    report = _report(extraction)
    report["warnings"] = [f"{w.file}: {w.message}" for w in warnings] + untested
    (print_json if json else _print_report)(report)
    raise typer.Exit(1 if report["unaccounted"] or report["problems"] else 0)


def _report(extraction: Extraction) -> dict[str, Any]:
    from collections import Counter

    from guardrail.policy.review import load_review

    policy, passages = extraction.policy, extraction.coverage.passages
    tested = extraction.tested
    statuses = Counter(passage.status for passage in passages)
    return {
        "format": 1,
        "folder": str(policy.folder),
        "documents": policy.documents,
        "variables": len(policy.variables),
        "rules": len(policy.rules),
        "actions": len(policy.actions),
        "passages": {key: statuses[key] for key in ("cited", "not_formalized", "unaccounted")},
        "unaccounted": [
            {"document": p.document, "page": p.passage.page, "quote": p.passage.text[start:end]}
            for p in passages
            for start, end in p.gaps
        ],
        "problems": extraction.problems,
        "scenarios": tested
        and {key: getattr(tested, key) for key in ("written", "agreed_at_first", "agreed")},
        "questions": tested.questions if tested else [],
        "pending": load_review(policy).pending(policy),
    }


def _print_report(report: dict[str, Any]) -> None:
    import shlex
    from collections import Counter

    from guardrail.cli.output import field, say

    def some(lines: list[str]) -> list[str]:
        more = len(lines) - _MOST_SHOWN
        return lines[:_MOST_SHOWN] + [f"and {more} more; review shows them"] * (more > 0)

    say(f"Wrote {Path(report['folder'], 'policy.yaml')}", bold=True)
    field("Documents", ", ".join(report["documents"]))
    field("Variables", str(report["variables"]))
    field("Rules", str(report["rules"]))
    field("Actions", str(report["actions"] or ""))
    field(
        "Passages", ", ".join(f"{n} {k.replace('_', ' ')}" for k, n in report["passages"].items())
    )
    gaps = [
        f'"{gap["quote"][:200]}" ({gap["document"]}'
        + (f", page {gap['page']})" if gap["page"] else ")")
        for gap in report["unaccounted"]
    ]
    field("Unaccounted", *some(gaps), colour="yellow")
    field("Problem", *report["problems"], colour="yellow")
    if counts := report["scenarios"]:
        agree = (
            "The rules agree with {agreed} of {written}; before mending, with {agreed_at_first}."
        )
        field("Scenarios", agree.format(**counts))
    field("Question", *some(report["questions"]), colour="yellow")
    if pending := Counter(report["pending"].values()):
        field("To review", ", ".join(f"{count} {status}" for status, count in pending.items()))
        say(f"Next: guardrail review {shlex.quote(report['folder'])} --web")


COMMANDS = (extract,)
