"""What the review page can ask for and do. Each reply is plain data."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import asdict
from typing import Literal

from pydantic import BaseModel

from guardrail.citations import describe_case
from guardrail.errors import Diagnostic, InputError
from guardrail.onboarding.approval import Desk
from guardrail.onboarding.cards import card, default_case
from guardrail.pipeline import Pipeline
from guardrail.policy.editing import Outdated, new_entry, replace_file
from guardrail.policy.loading import parse_policy
from guardrail.policy.model import Item, digest
from guardrail.policy.theory import Theory
from guardrail.server.review import views
from guardrail.translation.settings import ReaderSettings

Reply = dict[str, object]


class About(BaseModel):
    id: str


class Seen(BaseModel):
    version: str


class Decision(Seen):
    id: str
    decision: Literal["approved", "rejected"]
    note: str = ""


class Acceptance(Seen):
    name: str
    note: str = ""


class Edit(BaseModel):
    """Of the item `id`, whose text was `original`, or else of a new one in `section`."""

    id: str | None = None
    original: str = ""
    section: Literal["rules", "variables", "not_formalized"] = "rules"
    yaml: str | None = None  # all of its new text, in place of `fields`
    fields: dict[str, object] = {}


class Attempt(BaseModel):
    question: str = ""
    answer: str
    facts: dict[str, str] = {}


class Workspace:
    """Safe to share between threads."""

    def __init__(self, desk: Desk, reader: ReaderSettings | None = None) -> None:
        self._desk, self._reader = desk, reader
        self._pipeline: Pipeline | None = None
        self._lock = threading.RLock()

    def state(self) -> Reply:
        desk = self._latest()
        ids = {**desk.policy.items, **desk.review.pending(desk.policy)}
        return {
            "name": desk.policy.name,
            "reviewer": desk.reviewer,
            "items": [card(desk.theory, id) for id in ids],
            "documents": views.documents(desk),
            "terms": views.terms(desk.policy),
            "standing": _standing(desk),
        }

    def standing(self) -> Reply:
        return _standing(self._latest())

    def findings(self) -> Reply:
        desk = self._latest()
        return {"version": _version(desk), "findings": desk.findings()}

    def item(self, about: About) -> Reply:
        desk = self._latest()
        reply: Reply = {"signature": desk.review.items.get(about.id)}
        if item := desk.policy.items.get(about.id):
            reply["example"] = default_case(desk.graph, item.id)
            reply["likely"] = [asdict(quote) for quote in desk.likely_sources(item.id)]
            reply["yaml"] = desk.editor.excerpt(item.path).text
            reply["fields"] = desk.editor.data(item.path)
        return reply

    def decide(self, given: Decision) -> Reply:
        with self._lock:
            desk = self._as_seen(given)
            desk.decide([given.id], given.decision, given.note.strip() or None)
            return _standing(desk)

    def accept(self, given: Acceptance) -> Reply:
        with self._lock:
            self._as_seen(given).accept([given.name], given.note.strip() or None)
        return self.findings()

    def sign_off(self, given: Seen) -> Reply:
        with self._lock:
            desk = self._as_seen(given)
            if not desk.sign_off():
                help = "approve every item, and mend or accept every conflict"
                raise InputError(Diagnostic("the policy cannot be signed off yet", help=help))
            return _standing(desk)

    def preview(self, edit: Edit) -> Reply:
        desk = self._latest()
        whole, text = _edited(desk, edit)
        try:
            policy = parse_policy(whole, desk.policy.folder)
        except InputError as error:
            return {"yaml": text, "problems": [asdict(each) for each in error.diagnostics]}
        theory = Theory(policy)
        return {"yaml": text, "items": [card(theory, id) for id in _changed(desk, policy.items)]}

    def save(self, edit: Edit) -> Reply:
        with self._lock:
            desk = self._latest()
            whole, _ = _edited(desk, edit)
            policy = parse_policy(whole, desk.policy.folder)
            replace_file(policy.file, whole, replacing=desk.text)
            return {"changed": _changed(desk, policy.items)}

    def try_answer(self, attempt: Attempt) -> Reply:
        with self._lock:
            policy = self._latest().policy
            if self._pipeline is None or self._pipeline.stamp.digest != policy.digest:
                self._pipeline = Pipeline(policy.folder, self._reader, draft=True)
            pipeline = self._pipeline
        result = pipeline.check(attempt.question, attempt.answer, facts=attempt.facts)
        cases = [describe_case(f.counterexample or {}, policy.variables) for f in result.findings]
        return {"result": result, "cases": cases}

    def _latest(self) -> Desk:
        with self._lock:
            if self._desk.outdated():
                self._desk = Desk(self._desk.policy.folder, self._desk.reviewer)
            return self._desk

    def _as_seen(self, seen: Seen) -> Desk:
        if seen.version != _version(desk := self._latest()):
            help = "nothing was recorded; look at it again as it is now"
            raise Outdated(Diagnostic("the policy was changed while you were reading", help=help))
        return desk


def _version(desk: Desk) -> str:
    return digest([desk.text, desk.policy.digest])


def _standing(desk: Desk) -> Reply:
    review = desk.review
    signed = review.policy if review.approves(desk.policy) else None
    return {"version": _version(desk), "pending": review.pending(desk.policy), "signed": signed}


def _changed(desk: Desk, items: Mapping[str, Item]) -> list[str]:
    old = desk.policy.items
    return [id for id, item in items.items() if id not in old or old[id].digest != item.digest]


def _edited(desk: Desk, edit: Edit) -> tuple[str, str]:
    """Other people's edits to other items are kept; one to this item stops the edit."""
    if edit.id is None:
        text = new_entry(edit.section, edit.fields) if edit.yaml is None else edit.yaml
        return desk.editor.changed({}, {edit.section: [text]}), text
    item = desk.policy.items.get(edit.id)
    if item is None or desk.editor.excerpt(item.path).text != edit.original:
        help = "nothing was saved; copy what you typed, close this and edit the newer text"
        raise Outdated(Diagnostic(f"someone else has changed `{edit.id}`", help=help))
    text = desk.editor.revised(item.path, edit.fields) if edit.yaml is None else edit.yaml
    return desk.editor.changed({item.path: text}), text
