"""Arguments and options that mean the same in every command."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from guardrail.errors import Diagnostic, InputError

PolicyName = Annotated[str, Argument(metavar="POLICY", help="A policy folder, or example:NAME.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Draft = Annotated[bool, Option("--draft", help="Allow a policy that is not approved.")]
Translator = Annotated[
    Literal["embedded"] | None,
    Option("--translator", help="Read answers on this machine, with no model."),
]
Model = Annotated[
    str | None, Option("--model", metavar="NAME", help="Use this model. Text is sent to it.")
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The model's OpenAI-compatible endpoint.")
]
Readings = Annotated[
    int, Option("--readings", metavar="N", help="Pass an answer only if N readings agree.")
]
Timeout = Annotated[
    float, Option("--timeout", metavar="SECONDS", help="How long to wait for the model's reply.")
]
Cache = Annotated[
    Path | None, Option("--cache", metavar="DIR", help="Keep the model's replies in this folder.")
]
Requests = Annotated[
    Path | None,
    Option("--requests", metavar="FILE", help="Write the model's requests here; send nothing."),
]
Replies = Annotated[
    list[Path] | None,
    Option("--replies", metavar="FILE", help="Take the model's replies from here. Repeatable."),
]

Command = Callable[..., None]
_READER = {
    "translator": (Translator, None),
    "model": (Model, None),
    "base_url": (BaseUrl, None),
    "readings": (Readings, 1),
    "timeout": (Timeout, 60),
    "cache": (Cache, None),
    "requests": (Requests, None),
    "replies": (Replies, None),
}


def with_reader(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Give a command the options that say who reads. It gets them as one `reader` argument."""
    names = [name for name in _READER if name not in without]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            from guardrail.translation.settings import ReaderSettings

            chosen = {name: given.pop(name) for name in names}
            chosen["replies"] = tuple(chosen.get("replies") or ())
            command(**given, reader=ReaderSettings(**chosen))

        signature = inspect.signature(command, locals={"ReaderSettings": None}, eval_str=True)
        parameters = [p for p in signature.parameters.values() if p.name != "reader"]
        for name in names:
            annotation, default = _READER[name]
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(name, kind, default=default, annotation=annotation))
        run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run

    return decorate


def facts_from(pairs: list[str] | None) -> dict[str, str]:
    facts: dict[str, str] = {}
    for pair in pairs or []:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(Diagnostic(f"--fact `{pair}` has no value", help="write NAME=VALUE"))
        if facts.setdefault(name, value) != value:
            raise InputError(Diagnostic(f"fact `{name}` is given two values", help="keep one"))
    return facts
