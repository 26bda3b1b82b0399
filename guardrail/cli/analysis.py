"""`guardrail lint`, `guardrail test`, `guardrail repair` and `guardrail diff`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from guardrail.cli import options
from guardrail.cli.extract import Samples, Tools
from guardrail.errors import InputError

if TYPE_CHECKING:
    from guardrail.translation.settings import ReaderSettings


def lint(
    policy: options.PolicyName,
    tools: Tools = None,
    samples: Samples = None,
    json: options.Json = False,
) -> None:
    """Look for faults in a policy, each with a concrete case."""
    from guardrail.cli.findings import print_lint
    from guardrail.cli.output import print_json
    from guardrail.onboarding.agents.toolbox import read_toolbox
    from guardrail.onboarding.approval import Version
    from guardrail.policy.loading import policy_folder

    version = Version(policy_folder(policy))
    findings = version.findings(read_toolbox(tools, samples or []) if tools or samples else None)
    clean = all(found.accepted for found in findings)
    if json:
        listed = [found.model_dump(mode="json") for found in findings]
        print_json({"format": 1, "ok": clean, "findings": listed})
    else:
        print_lint(findings, version.policy)
    raise typer.Exit(0 if clean else 1)


@options.with_reader()
def test(
    policy: options.PolicyName,
    confirm: Annotated[
        bool, Option("--confirm", help="Go through the proposed cases, and add them to cases.yaml.")
    ] = False,
    json: options.Json = False,
    *,
    reader: ReaderSettings,
) -> None:
    """Run a policy's cases.yaml, and propose the cases that it lacks."""
    from guardrail.cli.analysis_output import confirm_proposals, print_report
    from guardrail.cli.output import print_json
    from guardrail.onboarding.approval import own_folder
    from guardrail.onboarding.testing.report import Examination
    from guardrail.pipeline import Pipeline

    if confirm and json:
        raise InputError("--confirm asks questions, so it cannot go with --json")
    pipeline = Pipeline(own_folder(policy) if confirm else policy, reader, draft=True)
    examination = Examination(pipeline)
    if confirm:
        confirm_proposals(examination)
        examination = Examination(pipeline)
    report = examination.report()
    if json:
        print_json(report)
    else:
        print_report(report, examination.policy)
    raise typer.Exit(0 if report.ok else 1)


@options.with_reader()
def repair(
    policy: options.PolicyName,
    say: Annotated[
        str | None, Option(metavar="SENTENCE", help="The change that you want. Needs a model.")
    ] = None,
    json: options.Json = False,
    *,
    reader: ReaderSettings,
) -> None:
    """Propose the smallest edits that make failing cases pass. It changes and approves nothing.

    \b
      guardrail repair my-policy
      guardrail repair my-policy --model NAME --say "contractors qualify after two years"
    """
    from guardrail.cli.analysis_output import print_repairs
    from guardrail.cli.output import print_json
    from guardrail.onboarding.approval import Version
    from guardrail.onboarding.testing.repair import propose_repairs
    from guardrail.pipeline import Pipeline

    pipeline = Pipeline(policy, reader, draft=True)
    repairs = propose_repairs(Version(pipeline.policy.folder), pipeline, say)
    (print_json if json else print_repairs)(repairs)
    raise typer.Exit(1 if repairs.failing or repairs.proposals or repairs.notes else 0)


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="A policy folder, or example:NAME.")],
    new: Annotated[str, Argument(metavar="NEW", help="Its later version.")],
    json: options.Json = False,
) -> None:
    """Prove two versions equivalent, or show cases where they differ."""
    from guardrail.cli.analysis_output import print_comparison
    from guardrail.cli.output import print_json
    from guardrail.onboarding.diff.comparing import compare
    from guardrail.policy.loading import load_policy

    comparison = compare(load_policy(old), load_policy(new))
    if json:
        print_json(comparison)
    else:
        print_comparison(comparison)
    raise typer.Exit(0 if comparison.equivalent else 1)


COMMANDS = (lint, test, repair, diff)
