"""What a policy makes of each passage of its documents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from guardrail.documents.document import Document, Passage
from guardrail.documents.quotes import TOKEN, Span
from guardrail.documents.reading import read_document
from guardrail.policy.model import Policy, Quote

Status = Literal["cited", "not_formalized", "unaccounted", "heading"]

# All that a quote may leave out at its edges. Any other word could be a condition.
_JOINERS = frozenset({"a", "an", "the", "also", "please", "note"})


@dataclass(frozen=True)
class Citation:
    item: str  # its id in Policy.items
    span: Span  # in the passage's text


@dataclass(frozen=True)
class PassageCoverage:
    document: str
    index: int  # in Document.passages
    passage: Passage
    cited: tuple[Citation, ...]
    not_formalized: tuple[Citation, ...]
    gaps: tuple[Span, ...]  # the parts of the passage's text that nothing accounts for

    @property
    def status(self) -> Status:
        """A passage with a gap is unaccounted, whatever else of it is cited."""
        if self.gaps:
            return "unaccounted"
        return "cited" if self.cited else "not_formalized" if self.not_formalized else "heading"


@dataclass(frozen=True)
class Coverage:
    passages: tuple[PassageCoverage, ...]
    missing: tuple[tuple[str, Quote], ...]  # item ids, with a quote that is not in its document


def read_documents(policy: Policy) -> dict[str, Document]:
    return {name: read_document(policy.folder / name) for name in policy.documents}


def citations(policy: Policy) -> Iterator[tuple[str, Quote]]:
    """Every quote in the policy, with the id of its item."""
    for items in (policy.rules, policy.variables, policy.properties):
        yield from ((id, quote) for id, item in items.items() for quote in item.sources)
    for tool, action in policy.actions.items():
        yield from ((f"action:{tool}", quote) for quote in action.sources)
    for name, kind in policy.records.items():
        yield from ((f"record:{name}", quote) for quote in kind.sources)
    yield from ((id, omission.source) for id, omission in policy.not_formalized.items())


def locate(quote: Quote, documents: Mapping[str, Document]) -> list[tuple[str, Span]]:
    """Where a quote occurs. Where it is a whole passage or sentence, not also inside others."""
    names = documents if quote.document is None else [quote.document]
    places = [
        (name, span)
        for name in names
        if name in documents
        for span in documents[name].find(quote.quote, quote.page)
    ]
    if len(places) < 2:
        return places
    return [
        (name, span) for name, span in places if _is_whole(documents[name].text, span)
    ] or places


def _is_whole(text: str, span: Span) -> bool:
    before, after = text[max(0, span[0] - 3) : span[0]], text[span[1] : span[1] + 3]
    return all(not side or any(mark in side for mark in "\n.!?") for side in (before, after))


def coverage(policy: Policy, documents: Mapping[str, Document] | None = None) -> Coverage:
    documents = read_documents(policy) if documents is None else documents
    marks: dict[tuple[str, int], list[Citation]] = defaultdict(list)
    missing, repeated = [], []

    def mark(item: str, name: str, span: Span) -> None:
        for index, part in _by_passage(documents[name], span):
            marks[name, index].append(Citation(item, part))

    def is_free(name: str, span: Span) -> bool:
        return any(
            not any(m.span[0] <= start and end <= m.span[1] for m in marks[name, index])
            for index, (start, end) in _by_passage(documents[name], span)
        )

    for item, quote in citations(policy):
        # Equal entries of `not_formalized` are one item, so it stands for every repetition.
        everywhere = item in policy.not_formalized
        places = locate(replace(quote, page=None) if everywhere else quote, documents)
        if not places:
            missing.append((item, quote))
        elif len(places) > 1 and not everywhere:
            repeated.append((item, places))
        else:
            for place in places:
                mark(item, *place)
    # A rule does not account for every repetition of its words: it takes one that is still free.
    for item, places in repeated:
        mark(item, *next((place for place in places if is_free(*place)), places[0]))
    passages = (
        _passage(name, index, passage, marks.get((name, index), []), policy)
        for name, document in documents.items()
        for index, passage in enumerate(document.passages)
    )
    return Coverage(tuple(passages), tuple(missing))


def _by_passage(document: Document, span: Span) -> Iterator[tuple[int, Span]]:
    for index in range(document.passage_at(span[0]), document.passage_at(span[1] - 1) + 1):
        start, length = document.starts[index], len(document.passages[index].text)
        yield index, (max(span[0] - start, 0), min(span[1] - start, length))


def _passage(
    name: str, index: int, passage: Passage, marks: list[Citation], policy: Policy
) -> PassageCoverage:
    omitted = tuple(mark for mark in marks if mark.item in policy.not_formalized)
    cited = tuple(mark for mark in marks if mark.item not in policy.not_formalized)
    gaps = () if passage.kind == "heading" else tuple(_gaps(passage, (m.span for m in marks)))
    return PassageCoverage(name, index, passage, cited, omitted, gaps)


def _gaps(passage: Passage, spans: Iterable[Span]) -> Iterator[Span]:
    text, ordered = passage.text, sorted(spans)
    reached = len(passage.label) if ordered else 0
    for start, end in [*ordered, (len(text), len(text))]:
        words = list(TOKEN.finditer(text, reached, max(reached, start)))
        if any(word.group().lower() not in _JOINERS for word in words):
            yield words[0].start(), words[-1].end()
        reached = max(reached, end)
