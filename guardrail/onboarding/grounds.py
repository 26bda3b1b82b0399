"""What an approval rests on besides the item: the sentences it quotes, and what its terms mean."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from guardrail.documents.document import Document
from guardrail.documents.quotes import Span, fingerprint
from guardrail.errors import InputError
from guardrail.logic.tree import variables_in
from guardrail.onboarding.coverage import citations, coverage, locate
from guardrail.policy.digests import of_variable
from guardrail.policy.model import FromValue, Policy, Quote, Variable, digest
from guardrail.policy.review import Review

_LENGTH = 16  # of a digest, in hex digits


def terms_of(policy: Policy) -> dict[str, list[str]]:
    """The variables and records that each item uses."""
    terms = {id: variables_in(r.condition, r.conclusion) for id, r in policy.rules.items()}
    terms |= {id: variables_in(found.formula) for id, found in policy.properties.items()}
    for tool, action in policy.actions.items():
        read = variables_in(action.allowed_if, action.required_if, *action.sets.values())
        terms[f"action:{tool}"] = [*read, *action.sets, *action.arguments.values()]
    for name, variable in policy.variables.items():
        if isinstance(origin := variable.taken_from, FromValue):
            records = (f"record:{each}" for each in origin.expression.named("record"))
            terms[name] = [*origin.expression.named("variable"), *records]
    return terms | ({"initially:": variables_in(policy.initially)} if policy.initially else {})


class Grounds:
    """For each item, a mark for each variable and document that it rests on.

    A document's mark has two digests, of the file and of the whole sentences that are quoted.
    Either will do, so neither a change elsewhere in it nor a better PDF reader reopens a rule.
    """

    def __init__(self, policy: Policy, documents: Callable[[], Mapping[str, Document]]) -> None:
        self._policy, self._read = policy, documents
        self.terms = terms_of(policy)
        self._meanings = {name: _meaning(each) for name, each in policy.variables.items()}
        self._quotes: dict[str, list[Quote]] = defaultdict(list)
        for id, quote in citations(policy):
            self._quotes[id].append(quote)
        self._marks: dict[str, dict[str, str]] = {}
        self._spans: dict[tuple[str, int], list[Span]] = {}

    def of(self, id: str) -> dict[str, str]:
        if id not in self._marks:
            marks = {
                on: self._meanings.get(on) or self._policy.items[on].digest[:_LENGTH]
                for on in self.terms.get(id, ())
            }
            for name, quotes in self._by_document(id).items():
                file = self._policy.items[f"document:{name}"].digest[:_LENGTH]
                found = [sorted(self._printed(name, quote)) for quote in quotes]
                words = digest(found)[:_LENGTH] if self._documents else file
                marks[f"document:{name}"] = f"{file} {words}"
            self._marks[id] = marks
        return self._marks[id]

    def reopen(self, review: Review) -> None:
        """Note in the review each approval whose grounds have shifted."""
        review.reopened = {}
        for id, signed in review.items.items():
            item = self._policy.items.get(id)
            if item is None or (signed.decision, signed.digest) != ("approved", item.digest):
                continue
            now = self.of(id)
            if signed.grounds is None:  # signed by a release that did not record them
                signed.grounds = {on: now[on] * self._still_holds(review, id, on) for on in now}
            then = signed.grounds
            shifted = [
                on for on in now if not {*now[on].split()} & {*then.get(on, now[on]).split()}
            ]
            if shifted:
                review.reopened[id] = shifted

    def _still_holds(self, review: Review, id: str, on: str) -> bool:
        """Without a record of the old sentence, words that nothing quotes may be new in it."""
        signed = review.items.get(on)
        if signed is None or signed.digest == self._policy.items[on].digest:
            return True
        name = on.removeprefix("document:")
        quotes = self._by_document(id).get(name, []) if name != on else []
        found = [[*self._sentences(name, quote)] for quote in quotes]
        spans = (span for each in found for span in each)
        loose = any(a < end and start < b for start, end in spans for a, b in self._gaps[name])
        return bool(found) and all(found) and not loose

    @cached_property
    def _documents(self) -> Mapping[str, Document]:
        try:
            return self._read()
        except InputError:  # such as a scan; any change to the file then counts
            return {}

    @cached_property
    def _gaps(self) -> dict[str, list[Span]]:
        gaps: dict[str, list[Span]] = defaultdict(list)
        for each in coverage(self._policy, self._documents).passages:
            offset = self._documents[each.document].starts[each.index]
            gaps[each.document] += ((offset + a, offset + b) for a, b in each.gaps)
        return gaps

    def _by_document(self, id: str) -> dict[str, list[Quote]]:
        quotes: dict[str, list[Quote]] = defaultdict(list)
        for quote in self._quotes.get(id, ()):
            named = [quote.document] if quote.document else []
            found = named or [name for name, _ in locate(quote, self._documents)]
            for name in dict.fromkeys(found or self._policy.documents):
                if name in self._policy.documents:
                    quotes[name].append(quote)
        return quotes

    def _printed(self, name: str, quote: Quote) -> Iterator[str]:
        return (
            fingerprint(self._documents[name].text[a:b]) for a, b in self._sentences(name, quote)
        )

    def _sentences(self, name: str, quote: Quote) -> Iterator[Span]:
        for _, (start, end) in locate(Quote(quote.quote, name), self._documents):
            document = self._documents[name]
            for index in range(document.passage_at(start), document.passage_at(end - 1) + 1):
                if (name, index) not in self._spans:
                    self._spans[name, index] = list(document.sentences(index))
                yield from ((a, b) for a, b in self._spans[name, index] if start < b and a < end)


def _meaning(variable: Variable) -> str:
    """What a formula says by naming it. How it is recognised, and its default, are its own."""
    bare = Variable(
        variable.name,
        replace(variable.type, min=None, max=None),
        variable.description,
        variable.role,
        variable.unit,
        variable.values,
        taken_from=variable.taken_from,
    )
    return of_variable(bare)[:_LENGTH]
