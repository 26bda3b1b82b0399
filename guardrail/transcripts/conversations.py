"""Records as whole conversations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from guardrail.errors import InputError
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.fields import Transcript, read_transcript, record_id
from guardrail.transcripts.sources import Source, read_records


def conversations_in(sources: Iterable[Source], columns: Columns) -> Iterator[Transcript]:
    """One that is spread over several records comes once all records are read."""
    rows: dict[str, Transcript] = {}
    logged: dict[int, Transcript] = {}
    for raw in read_records(sources, columns):
        try:
            found = replace(read_transcript(raw, columns), place=raw.place)
        except (InputError, RecursionError) as error:
            cause = str(error) if isinstance(error, InputError) else "is nested too deeply"
            id = record_id(raw, columns) or raw.number
            yield Transcript(id, {}, [], place=raw.place, error=cause, record=raw.data)
            continue
        found.times = {m.position: found.times.get(m.position, found.time) for m in found.messages}
        if name := found.continues:
            _extend(rows.setdefault(name, Transcript(name, {}, [], place=raw.place)), found)
        elif found.logged:
            _supersede(logged, found)
        else:
            yield found
    yield from (*rows.values(), *logged.values())


def _extend(whole: Transcript, part: Transcript) -> None:
    first = whole.messages[-1].position + 1 if whole.messages else 0
    whole.messages += (replace(m, position=first + m.position) for m in part.messages)
    whole.times |= {first + position: time for position, time in part.times.items()}
    whole.facts = part.facts | whole.facts


def _supersede(logged: dict[int, Transcript], later: Transcript) -> None:
    """Each line of a log repeats its conversation so far. Only the longest is kept."""
    said = (f"{message.role} {message.text} {message.calls}" for message in later.messages)
    prefixes = list(accumulate(said, lambda before, text: hash((before, text)), initial=0))
    for prefix in reversed(prefixes[:-1]):
        if earlier := logged.pop(prefix, None):
            later.facts |= earlier.facts  # the state that it started from
            later.times |= earlier.times
            break
    logged[prefixes[-1]] = later
