"""`guardrail import` and `guardrail export`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from guardrail.cli import options
from guardrail.errors import Diagnostic, InputError

_DOCUMENTS = (".pdf", ".docx", ".html", ".md")


def import_(
    definition: Annotated[Path, Argument(metavar="BEDROCK.json", help="A policy definition.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the new policy.")],
    document: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Its source document. Repeatable.")
    ] = None,
) -> None:
    """Make a draft policy from an Amazon Bedrock definition.

    \b
      aws bedrock export-automated-reasoning-policy-version \\
        --policy-arn ARN --output json > definition.json
      guardrail import definition.json --out my-policy
    """
    import shlex

    from guardrail.cli.output import say
    from guardrail.files import read_bytes, write_atomically
    from guardrail.onboarding.bedrock.importing import import_definition
    from guardrail.policy.loading import load_policy

    if definition.suffix.lower() in _DOCUMENTS:
        help = "`guardrail extract` drafts a policy from a document"
        raise InputError(Diagnostic("is not a Bedrock definition", str(definition), help=help))
    documents = {path.name: read_bytes(path) for path in document or []}
    if "policy.yaml" in documents:
        raise InputError(Diagnostic("a document cannot be named policy.yaml", help="rename it"))
    if len(documents) < len(document or []):
        raise InputError(Diagnostic("two documents have the same file name", help="rename one"))
    text = import_definition(definition, out.resolve().name, list(documents))
    for name, content in {**documents, "policy.yaml": None}.items():
        if (out / name).exists() and read_bytes(out / name) != content:
            raise InputError(
                Diagnostic("already exists", str(out / name), help="choose another --out")
            )
    for name, content in {**documents, "policy.yaml": text.encode()}.items():
        write_atomically(out / name, content)
    say(f"Wrote {out / 'policy.yaml'}.")
    policy = load_policy(out)
    outcomes = sum(variable.role == "outcome" for variable in policy.variables.values())
    folder = shlex.quote(str(out))
    say(f"It has {len(policy.rules)} rules and {len(policy.variables)} variables.")
    say(f"Bedrock has no roles, so check these guesses: {outcomes} variables are marked `outcome`.")
    say(f"Next: guardrail lint {folder}, then guardrail review {folder}")


def export(
    policy: options.PolicyName,
    to: Annotated[Literal["bedrock", "smtlib"], Option(help="The format.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write here instead of printing.")
    ] = None,
) -> None:
    """Write a policy as a Bedrock definition or as SMT-LIB."""
    import json

    from guardrail.cli.output import say
    from guardrail.files import check_outputs, write_atomically
    from guardrail.logic.smtlib import script
    from guardrail.onboarding.bedrock.exporting import export_definition, left_out
    from guardrail.policy.loading import load_policy
    from guardrail.policy.theory import Theory

    theory = Theory(load_policy(policy))
    own = ("policy.yaml", "review.json", "cases.yaml", "scenarios.yaml", *theory.policy.documents)
    check_outputs([out], [theory.policy.folder / name for name in own])
    if to == "bedrock":
        text = json.dumps(export_definition(theory), indent=2) + "\n"
    else:
        rules = ((f"{c.kind} {c.id}", c.formula) for c in theory.constraints)
        text = script(theory.types, rules, declare_all=True)
    if out:
        write_atomically(out, text)
    else:
        typer.echo(text, nl=False)
    if lost := left_out(theory):
        say(f"This format has no place for: {', '.join(lost)}.", "yellow", err=True)


COMMANDS = (import_, export)
