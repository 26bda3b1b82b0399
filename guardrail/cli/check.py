"""`guardrail check`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from guardrail.cli import options
from guardrail.errors import Diagnostic, InputError

if TYPE_CHECKING:
    from guardrail.translation.settings import ReaderSettings


@options.with_reader()
def check(
    policy: options.PolicyName,
    question: Annotated[str | None, Option(metavar="TEXT", help="What the user asked.")] = None,
    answer: Annotated[str | None, Option(metavar="TEXT", help="What the chatbot said.")] = None,
    fact: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A trusted fact. Repeatable.")
    ] = None,
    claim: Annotated[
        str | None, Option(metavar="FORMULA", help="Check this formula, with no translator.")
    ] = None,
    when: Annotated[str | None, Option(metavar="FORMULA", help="What --claim supposes.")] = None,
    kind: Annotated[
        Literal["statement", "universal", "limit", "meets"], Option(help="The kind of --claim.")
    ] = "statement",
    draft: options.Draft = False,
    json: options.Json = False,
    *,
    reader: ReaderSettings,
) -> None:
    """Check one answer, or one formula, against a policy."""
    from guardrail.cli.output import print_json, print_result
    from guardrail.pipeline import Pipeline

    if answer is None and claim is None:
        help = "pass --question and --answer, or --claim"
        raise InputError(Diagnostic("there is nothing to check", help=help))
    pipeline = Pipeline(policy, reader, draft=draft)
    result = pipeline.check(
        question, answer, facts=options.facts_from(fact), claim=claim, when=when, kind=kind
    )
    if json:
        print_json(result)
    else:
        print_result(result, pipeline.policy.variables)
    raise typer.Exit(0 if result.ok else 1)


COMMANDS = (check,)
