"""`guardrail prove` and `guardrail audit`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from guardrail.cli import options

if TYPE_CHECKING:
    from guardrail.translation.settings import ReaderSettings


def prove(
    policy: options.PolicyName,
    concurrent: Annotated[
        bool, Option("--concurrent", help="Let two workers be allowed on the same state.")
    ] = False,
    depth: Annotated[
        int, Option(metavar="N", min=1, max=200, help="The longest breaking run to look for.")
    ] = 20,
    smtlib: Annotated[
        Path | None, Option(metavar="DIR", help="Write the obligations here, as SMT-LIB.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Prove a policy's properties, or show the calls that break them."""
    from guardrail.actions.prover import Prover
    from guardrail.cli.action_output import print_proofs
    from guardrail.cli.output import print_json
    from guardrail.files import write_atomically
    from guardrail.policy.loading import load_policy
    from guardrail.policy.review import load_review
    from guardrail.policy.theory import Theory
    from guardrail.results import PolicyStamp
    from guardrail.solver.reasoner import Reasoner

    loaded = load_policy(policy)
    approved = load_review(loaded).approves(loaded)
    prover = Prover(Reasoner(Theory(loaded)), concurrent=concurrent, depth=depth)
    proofs = prover.prove(PolicyStamp(name=loaded.name, digest=loaded.digest, approved=approved))
    if smtlib:
        for number, (name, text) in enumerate(prover.scripts(), 1):
            plain = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII).replace("-.", ".")
            write_atomically(smtlib / f"{number:03}-{plain}.smt2", text)
    if json:
        print_json(proofs)
    else:
        print_proofs(proofs)
    raise typer.Exit(0 if proofs.ok else 1)


@options.with_reader(without=("translator", "readings"))
def audit(
    policy: options.PolicyName,
    traces: Annotated[
        list[Path],
        Argument(metavar="TRACES...", help="OTLP JSON or transcripts: files, folders or -."),
    ],
    fact: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A trusted fact for every conversation. Repeatable."),
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="FIELD=NAME", help="Where a transcript keeps a field. Repeatable."),
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write an HTML report here.")
    ] = None,
    draft: options.Draft = False,
    json: options.Json = False,
    *,
    reader: ReaderSettings,
) -> None:
    """Check the tool calls in traces or transcripts against a policy."""
    from guardrail.audit.job import headline, run_audit
    from guardrail.batch.checking import policy_files
    from guardrail.cli.action_output import print_audit
    from guardrail.cli.output import print_json
    from guardrail.files import check_outputs
    from guardrail.pipeline import Pipeline
    from guardrail.transcripts import Columns, find_inputs

    pipeline = Pipeline(policy, reader, draft=draft)
    outputs = [report, reader.requests]
    check_outputs(outputs, [*policy_files(pipeline.policy).values(), *reader.replies])
    files, columns = find_inputs(traces, outputs), Columns.parse(column or [])
    facts = options.facts_from(fact)
    found = run_audit(pipeline.authorizer, files, columns, facts, report, pipeline.gateway)
    if json:
        print_json(found)
    else:
        print_audit(found, headline(found))
    raise typer.Exit(0 if found.ok else 1)


COMMANDS = (prove, audit)
