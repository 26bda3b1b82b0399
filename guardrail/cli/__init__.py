"""The `guardrail` command."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from guardrail.cli import actions, analysis, batch, bedrock, check, extract, history, review, serve
from guardrail.errors import GuardrailError, InputError

_HELP = """Check chatbot answers against a reviewed policy.

\b
Try it:
  guardrail check example:leave --answer "Yes." \\
    --question "I work full time and have been here 11 months. Am I eligible?"

\b
Bring your own policy:
  guardrail extract handbook.pdf --out my-policy --model NAME
  guardrail review my-policy

Exit status: 0 VALID or clean; 1 any other verdict, or findings; 2 bad input; 3 could not finish.
"""

app = typer.Typer(
    help=_HELP,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (check, extract, bedrock, review, analysis, batch, serve, history, actions):
    for command in module.COMMANDS:
        app.command(command.__name__.rstrip("_"))(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("policy-guardrail"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Options that come before the command."""


def main(args: list[str] | None = None) -> None:
    try:
        app(args, prog_name="guardrail")
    except GuardrailError as error:
        typer.echo(str(error), err=True)
        sys.exit(2 if isinstance(error, InputError) else 3)
