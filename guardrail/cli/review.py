"""`guardrail review` and `guardrail approve`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from guardrail.cli import options
from guardrail.errors import Diagnostic, InputError

if TYPE_CHECKING:
    from guardrail.translation.settings import ReaderSettings

_REVIEWER = Option(metavar="NAME", help="Who is deciding. It is kept in review.json.")


@options.with_reader(without=("requests", "replies"))
def review(
    policy: options.PolicyName,
    reviewer: Annotated[str | None, _REVIEWER] = None,
    web: Annotated[bool, Option("--web", help="Review in a browser, beside the document.")] = False,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port for --web; 0 takes a free one.")
    ] = 0,
    *,
    reader: ReaderSettings,
) -> None:
    """Review a policy in plain English, beside its quotes."""
    from guardrail.cli.findings import ask
    from guardrail.cli.output import say
    from guardrail.cli.reviewing import review_in_terminal
    from guardrail.onboarding.approval import Desk, own_folder

    folder = own_folder(policy)
    desk = Desk(folder, reviewer or ask("Your name, for the record") or "")
    if not web:
        raise typer.Exit(0 if review_in_terminal(desk) else 1)

    from guardrail.server.review.app import serve_review

    def announce(address: str) -> None:
        say(f"Review {desk.policy.name} at {address}", bold=True)
        say("Keep that address to yourself. Decisions are saved as you go; Ctrl-C stops.")

    serve_review(desk, port, reader, announce)


def approve(
    policy: options.PolicyName,
    reviewer: Annotated[str, _REVIEWER],
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]...", help="The items to approve.")
    ] = None,
    all_: Annotated[bool, Option("--all", help="Approve every item that is not rejected.")] = False,
    accept: Annotated[
        list[str] | None, Option(metavar="FINDING", help="Accept this lint finding. Repeatable.")
    ] = None,
    withdraw: Annotated[
        list[str] | None, Option(metavar="FINDING", help="Take back an acceptance. Repeatable.")
    ] = None,
    overrule: Annotated[
        bool, Option("--overrule", help="Approve these ids though another reviewer rejected them.")
    ] = False,
) -> None:
    """Approve items of a policy without going through them one by one."""
    from guardrail.cli.output import say
    from guardrail.cli.reviewing import conclude
    from guardrail.onboarding.approval import Desk, own_folder

    if (ids and all_) or not (ids or all_ or accept or withdraw):
        help = "give the ids of items, or --all, but not both"
        raise InputError(Diagnostic("it is not clear what to approve", help=help))
    desk = Desk(own_folder(policy), reviewer)
    for name in accept or ():  # a misspelt name must stop the command before it signs anything
        desk.finding(name)
    if withdraw:
        desk.withdraw(withdraw)
    review = desk.review
    if all_:
        ids = [id for id in review.pending(desk.policy) if not review.objections(desk.policy, id)]
    desk.decide(ids or (), "approved", overrule=overrule and not all_)
    for id in ids or ():
        for why in desk.shifts(review, id):
            say(f"warning: `{id}` is approved as it stood. {why}", "yellow", err=True)
    desk.accept(accept or ())
    approved = conclude(desk)
    partial = not all_ and desk.review.pending(desk.policy)
    raise typer.Exit(0 if approved or partial or withdraw else 1)


COMMANDS = (review, approve)
