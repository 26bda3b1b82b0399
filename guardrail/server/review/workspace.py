"""What the review page can ask for and do. Each reply is plain data."""

from __future__ import annotations

import threading
from dataclasses import asdict
from pathlib import PurePath
from typing import Literal

from pydantic import Base64Bytes, BaseModel

from guardrail.documents.reading import parse_document
from guardrail.errors import Diagnostic, InputError
from guardrail.files import write_atomically
from guardrail.onboarding import revisions
from guardrail.onboarding.approval import Desk
from guardrail.onboarding.cards import card, default_case
from guardrail.onboarding.extraction.folder import Source, refuse_other_files
from guardrail.onboarding.extraction.merging import Merged
from guardrail.onboarding.extraction.vocabulary import unused_name
from guardrail.onboarding.extraction.writing import revised_text
from guardrail.onboarding.revisions import Revision
from guardrail.onboarding.testing.cases import add_case
from guardrail.onboarding.testing.repair import propose_repairs
from guardrail.onboarding.testing.scenarios import case_names, load_scenarios
from guardrail.pipeline import Pipeline
from guardrail.policy.editing import Outdated, new_entry, replace_file
from guardrail.policy.facts import read_facts
from guardrail.policy.model import Policy, digest
from guardrail.policy.theory import Theory
from guardrail.results import Verdict
from guardrail.server.review import views
from guardrail.server.review.linting import LintRun
from guardrail.translation.settings import ReaderSettings
from guardrail.views.findings import cards

Reply = dict[str, object]


class About(BaseModel):
    id: str


class Seen(BaseModel):
    version: str


class Decision(Seen):
    id: str
    decision: Literal["approved", "rejected"]
    note: str = ""
    overrule: bool = False


class Named(Seen):
    name: str
    note: str = ""


class Settlement(Seen):
    winner: str
    loser: str


class Upload(Seen):
    name: str
    content: Base64Bytes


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


class Kept(Attempt):
    expect: Verdict


class Wish(BaseModel):
    sentence: str | None = None


class Workspace:
    """Safe to share between threads."""

    def __init__(self, desk: Desk, reader: ReaderSettings | None = None) -> None:
        self._desk, self._reader = desk, reader or ReaderSettings()
        self._pipeline: Pipeline | None = None
        self._lint: LintRun | None = None
        self._offered: dict[str, str] = {}  # the policy's text after each proposed repair
        self._lock = threading.RLock()

    def state(self) -> Reply:
        desk = self._latest()
        standing = _standing(desk)
        ids = {**desk.policy.items, **desk.review.pending(desk.policy)}
        return {
            "name": desk.policy.name,
            "reviewer": desk.reviewer,
            "model": self._reader.model,
            "items": [card(desk.theory, id) for id in ids],
            "documents": views.documents(desk),
            "terms": views.terms(desk.policy),
            "standing": standing,
        }

    def standing(self) -> Reply:
        return _standing(self._latest())

    def findings(self) -> Reply:
        """Without `findings` if the policy changed meanwhile."""
        with self._lock:
            desk = self._latest()
            run = self._lint = self._lint or LintRun(desk)
        if (found := run.findings()) is None or desk.outdated():
            return {"version": None}
        desk.known_findings = found
        return {"version": _version(desk.text, desk.policy), "findings": desk.findings()}

    def item(self, about: About) -> Reply:
        desk, id = self._latest(), about.id
        review = desk.review
        reply: Reply = {
            "history": review.history(id),
            "change": desk.change(review, id),
            "shifts": desk.shifts(review, id),
        }
        if item := desk.policy.items.get(id):
            reply["objections"] = review.objections(desk.policy, id)
            reply["example"] = default_case(desk.graph, id)
            reply["likely"] = [asdict(quote) for quote in desk.likely_sources(id)]
            reply["users"] = revisions.users(desk, id)
            reply["yaml"] = desk.editor.excerpt(item.path).text
            reply["fields"] = (
                fields if isinstance(fields := desk.editor.data(item.path), dict) else None
            )
        return reply

    def decide(self, given: Decision) -> Reply:
        desk = self._as_seen(given)
        desk.decide([given.id], given.decision, given.note.strip() or None, overrule=given.overrule)
        return _standing(desk)

    def accept(self, given: Named) -> Reply:
        self._as_seen(given).accept([given.name], given.note.strip() or None)
        return self.findings()

    def withdraw(self, given: Named) -> Reply:
        self._as_seen(given).withdraw([given.name])
        return self.findings()

    def sign_off(self, given: Seen) -> Reply:
        if not (desk := self._as_seen(given)).sign_off():
            help = "approve every item, and mend or accept every conflict"
            raise InputError(Diagnostic("the policy cannot be signed off yet", help=help))
        return _standing(desk)

    def preview(self, edit: Edit) -> Reply:
        revision, text = _revision(desk := self._latest(), edit)
        try:
            return {"yaml": text, "items": _changed(desk, revision.checked())}
        except InputError as error:
            return {"yaml": text, "problems": [asdict(each) for each in error.diagnostics]}

    def save(self, edit: Edit) -> Reply:
        with self._lock:
            revision, _ = _revision(desk := self._latest(), edit)
            reply = self._save(desk, revision)
            name = edit.fields.get("name", edit.id)
            if edit.id in desk.policy.variables and edit.yaml is None and name != edit.id:
                revisions.rename_in_cases(desk.policy, str(edit.id), str(name))
            return reply

    def settle(self, given: Settlement) -> Reply:
        desk = self._as_seen(given)
        return self._save(desk, revisions.settlement(desk, given.winner, given.loser))

    def attach(self, upload: Upload) -> Reply:
        desk, name = self._as_seen(upload), upload.name
        policy = desk.policy
        if (
            name != PurePath(name).name
            or not name.isprintable()
            or "\\" in name
            or name[:1] in ". "
        ):
            raise InputError(Diagnostic("cannot be the name of a document", name, help="rename it"))
        source = Source(upload.content, parse_document(upload.content, name))
        refuse_other_files(policy.folder, {name: source})
        write_atomically(policy.folder / name, upload.content)
        names = list(dict.fromkeys([*policy.documents, name]))
        self._write(desk, revised_text(desk.editor, policy, names, Merged.of(policy)))
        return {}

    def try_answer(self, attempt: Attempt) -> Reply:
        desk, pipeline = self._checking()
        result = pipeline.check(attempt.question, attempt.answer, facts=attempt.facts)
        return {
            "version": _version(desk.text, desk.policy),
            "verdict": result.verdict,
            "cards": cards(result, pipeline.policy.variables),
            "warnings": result.warnings,
        }

    def keep(self, kept: Kept) -> Reply:
        policy = self._latest().policy
        read_facts(kept.facts, policy.variables)
        opening = " ".join((kept.question or kept.answer).split())[:60]
        name = unused_name(opening, " ", case_names(policy.folder))
        add_case(policy.folder, {"name": name, **kept.model_dump(mode="json")})
        return {"name": name}

    def keep_scenario(self, given: Named) -> Reply:
        folder = self._as_seen(given).policy.folder
        with self._lock:
            for scenario in load_scenarios(folder):
                if scenario.name == given.name and given.name not in case_names(folder):
                    add_case(folder, scenario.as_case())
            self.stop_lint()
        return {}

    def repairs(self, wish: Wish) -> Reply:
        desk, pipeline = self._checking()
        found, version = (
            propose_repairs(desk, pipeline, wish.sentence),
            _version(desk.text, desk.policy),
        )
        names = [digest([version, repair.text]) for repair in found.proposals]
        self._offered = {name: r.text for name, r in zip(names, found.proposals, strict=True)}
        return {"version": version, "names": names, "repairs": found}

    def apply(self, given: Named) -> Reply:
        desk, text = self._as_seen(given), self._offered.get(given.name)
        if text is None or digest([given.version, text]) != given.name:
            raise Outdated(Diagnostic("that repair is no longer on offer", help="look again"))
        self._write(desk, text)
        return {}

    def _save(self, desk: Desk, revision: Revision) -> Reply:
        """The reply is enough to show the edit. The page then asks for the rest."""
        changed, text = _changed(desk, revision.checked()), revision.text
        self._write(desk, text)
        before, after = (_version(each, desk.policy) for each in (desk.text, text))
        return {"items": changed, "before": before, "version": after}

    def _write(self, desk: Desk, text: str) -> None:
        desk.remember_wording()
        replace_file(desk.policy.file, text, replacing=desk.text)
        self.stop_lint()

    def stop_lint(self) -> None:
        with self._lock:
            if self._lint:
                self._lint.stop()
            self._lint = None

    def _checking(self) -> tuple[Desk, Pipeline]:
        with self._lock:
            desk = self._latest()
            if self._pipeline is None or self._pipeline.stamp.digest != desk.policy.digest:
                self._pipeline = Pipeline(desk.policy.folder, self._reader, draft=True)
            return desk, self._pipeline

    def _latest(self) -> Desk:
        with self._lock:
            if self._desk.outdated():
                self.stop_lint()
                self._desk = Desk(self._desk.policy.folder, self._desk.reviewer)
            return self._desk

    def _as_seen(self, seen: Seen) -> Desk:
        desk = self._latest()
        if seen.version != _version(desk.text, desk.policy):
            help = "nothing was recorded; look at it again as it is now"
            raise Outdated(Diagnostic("the policy was changed while you were reading", help=help))
        return desk


def _version(text: str, policy: Policy) -> str:
    return digest([text, [policy.items[f"document:{name}"].digest for name in policy.documents]])


def _standing(desk: Desk) -> Reply:
    review, version = desk.review, _version(desk.text, desk.policy)
    signed = review.policy if review.approves(desk.policy) else None
    return {"version": version, "pending": review.pending(desk.policy), "signed": signed}


def _changed(desk: Desk, new: Policy) -> list[object]:
    old, theory = desk.policy.items, Theory(new)
    ids = [id for id, item in new.items.items() if id not in old or old[id].digest != item.digest]
    return [card(theory, id) for id in ids]


def _revision(desk: Desk, edit: Edit) -> tuple[Revision, str]:
    """Other people's edits to other items are kept; one to this item stops the edit."""
    if edit.id is None:
        text = new_entry(edit.section, edit.fields) if edit.yaml is None else edit.yaml
        return Revision(desk, added={edit.section: [text]}), text
    item = desk.policy.items.get(edit.id)
    if item is None or desk.editor.excerpt(item.path).text != edit.original:
        help = "nothing was saved; copy what you typed, close this and edit the newer text"
        raise Outdated(Diagnostic(f"someone else has changed `{edit.id}`", help=help))
    if edit.yaml is None:
        revision = revisions.with_fields(desk, edit.id, edit.fields)
    elif edit.yaml.strip():
        revision = Revision(desk, {item.path: edit.yaml})
    else:
        revision = revisions.removal(desk, edit.id)
    return revision, revision.replaced[item.path]
