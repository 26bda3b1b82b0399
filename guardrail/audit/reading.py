"""Traces and transcripts as episodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from guardrail.audit.episodes import Episode
from guardrail.audit.traces import Traces, is_trace
from guardrail.logic.values import Type
from guardrail.policy.facts import read_value
from guardrail.transcripts.records import Transcript
from guardrail.transcripts.times import from_unix


def read_episodes(conversations: Iterable[Transcript], model_calls: bool) -> Iterator[Episode]:
    traces = Traces(model_calls)
    for found in conversations:
        if found.record and is_trace(found.record):
            traces.add(found.record, found.place)
            continue
        episode = Episode(str(found.id), found.place, found.messages, found.facts)
        if found.error:
            episode.gaps.append((None, f"This cannot be read: {found.error}."))
        for position, time in found.times.items():
            with suppress(
                ValueError
            ):  # then the clock is unknown, and a call that needs it says so
                if isinstance(moment := read_value(from_unix(time), Type("datetime")), datetime):
                    episode.times[position] = moment
        yield episode
    yield from traces.episodes()
