"""`guardrail serve`."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from guardrail.cli import options
from guardrail.errors import Diagnostic, InputError

if TYPE_CHECKING:
    from guardrail.pipeline import Pipeline
    from guardrail.translation.settings import ReaderSettings


@options.with_reader(without=("requests", "replies"))
def serve(
    policies: Annotated[
        list[str],
        Argument(metavar="POLICY...", help="A folder or example:NAME. NAME=POLICY renames it."),
    ],
    host: Annotated[str, Option(metavar="ADDRESS", help="Listen here.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 picks a free port.")] = 8000,
    upstream: Annotated[
        str | None, Option(metavar="URL", help="Guard the chatbot at this OpenAI-compatible URL.")
    ] = None,
    on: Annotated[
        list[str] | None,
        Option(metavar="VERDICT=ACTION", help="pass, rewrite or block. Repeatable."),
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Also stop statements that the policy does not cover.")
    ] = False,
    observe: Annotated[
        bool, Option("--observe", help="Change no reply; only record the verdicts.")
    ] = False,
    observe_text: Annotated[
        bool, Option("--observe-text", help="Enforce tool calls; only record verdicts on text.")
    ] = False,
    fallback: Annotated[
        str | None, Option(metavar="TEXT", help="Say this in place of a blocked answer.")
    ] = None,
    rewrites: Annotated[int, Option(metavar="N", help="How often to ask for a rewrite.")] = 2,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Add each check to this JSON Lines file.")
    ] = None,
    log_words: Annotated[
        bool, Option(help="Keep the conversations in the log, or only what was decided.")
    ] = True,
    shadow: Annotated[
        list[str] | None,
        Option(
            metavar="POLICY", help="Also decide with this candidate, and only log it. Repeatable."
        ),
    ] = None,
    queue: Annotated[
        int, Option(metavar="N", min=1, help="Hold this many requests; more get status 503.")
    ] = 256,
    *,
    reader: ReaderSettings,
) -> None:
    """Serve checks over HTTP, and guard a chatbot as its proxy.

    Callers must send the key in GUARDRAIL_API_KEY, if that is set. The upstream is sent the key in
    GUARDRAIL_UPSTREAM_KEY or, where neither is set, the caller's own. --timeout covers the
    upstream too. The chatbot's own model reads its answers, unless --model or --translator says
    otherwise.
    """
    from guardrail.chat.handling import FALLBACK, Handling
    from guardrail.chat.judge import Judge
    from guardrail.chat.log import DecisionLog
    from guardrail.cli.output import say
    from guardrail.pipeline import Pipeline
    from guardrail.server import running
    from guardrail.server.app import build_app
    from guardrail.server.upstream import Upstream

    text = FALLBACK if fallback is None else fallback
    handling = Handling(
        _actions(on or []), strict, observe or (observe_text and "text") or False, text, rewrites
    )
    key, chatbot = running.secret("GUARDRAIL_API_KEY"), None
    if upstream is not None:
        its_key = running.secret("GUARDRAIL_UPSTREAM_KEY")
        chatbot = Upstream(upstream, its_key, reader.timeout, lend_callers_key=key is None)

    def load(policy: str) -> Pipeline:
        pipeline = Pipeline(policy, reader)
        # A translator that cannot start should fail now, not in front of a customer.
        if reader.model is None:
            pipeline.check("What is the policy?", "It covers your case.")
        else:
            pipeline.translator()
        return pipeline

    with running.listen(host, port, keyed=key is not None) as listener:
        pipelines = _by_name(policies, load)
        # A check mostly waits for its model; the embedded translator computes.
        waits = reader.model or (chatbot and not reader.named)
        threads = queue if waits else os.cpu_count() or 1
        shadows = _by_name(shadow or [], lambda policy: Pipeline(policy, draft=True))
        if len(pipelines) == len(shadows) == 1:
            shadows = dict(zip(pipelines, shadows.values(), strict=True))
        for name in shadows.keys() - pipelines.keys():
            help = "say which it stands beside, with --shadow NAME=POLICY"
            raise InputError(Diagnostic(f"no policy named `{name}` is served", help=help))
        kept = DecisionLog(log, log_words)
        judges = {n: Judge(p, handling, kept, shadow=shadows.get(n)) for n, p in pipelines.items()}
        app = build_app(judges, chatbot, key=key, capacity=queue, threads=threads)
        running.reload_on_hangup(app.state.reload)
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        server = running.server_for(app)
        running.stop_on_signals(server)
        say(f"Serving {', '.join(pipelines)} at {running.url_of(listener)}")
        if chatbot:
            verb = "Observing" if observe else "Guarding"
            say(f"{verb} the chatbot: set the client's base URL to {running.url_of(listener)}/v1")
        else:
            say("POST a question and an answer to /check. To guard a chatbot, add --upstream URL.")
        server.run([listener])


def _by_name(arguments: list[str], load: Callable[[str], Pipeline]) -> dict[str, Pipeline]:
    pipelines = {}
    for argument in arguments:
        renamed = None if Path(argument).exists() else re.fullmatch(r"([\w.-]+)=(.+)", argument)
        pipeline = load(renamed[2] if renamed else argument)
        name = renamed[1] if renamed else pipeline.policy.name
        if name in pipelines:
            help = "give one another name, with NAME=POLICY"
            raise InputError(Diagnostic(f"two policies are named `{name}`", help=help))
        pipelines[name] = pipeline
    return pipelines


def _actions(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(
                Diagnostic(f"--on `{pair}` has no action", help="write VERDICT=ACTION")
            )
    return dict(pair.split("=", 1) for pair in pairs)


COMMANDS = (serve,)
