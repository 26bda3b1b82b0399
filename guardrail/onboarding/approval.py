"""Recording a reviewer's decisions. Every way to approve a policy passes through `Desk`."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from guardrail.documents.document import Document
from guardrail.documents.reading import read_document
from guardrail.errors import Diagnostic, InputError, suggest
from guardrail.files import read_text
from guardrail.onboarding.agents.toolbox import Toolbox
from guardrail.onboarding.cards import card
from guardrail.onboarding.coverage import locate
from guardrail.onboarding.grounds import Grounds
from guardrail.onboarding.lint.checks import all_findings
from guardrail.onboarding.lint.conflicts import find_conflicts
from guardrail.onboarding.lint.findings import LintFinding
from guardrail.onboarding.sources import SourceFinder
from guardrail.policy.dependencies import Dependencies
from guardrail.policy.editing import Editor
from guardrail.policy.loading import EXAMPLE, parse_policy, policy_folder
from guardrail.policy.model import Quote
from guardrail.policy.review import Review, load_review, signature, updating_review
from guardrail.policy.theory import Theory


def own_folder(where: str) -> Path:
    """The folder of a policy that may be changed."""
    folder = policy_folder(where)
    if where.startswith(EXAMPLE):
        help = f"copy it, and work on the copy: cp -r {shlex.quote(str(folder))} my-policy"
        raise InputError(Diagnostic(f"`{where}` is bundled, so it is read-only", help=help))
    return folder


def _marked(findings: Iterable[LintFinding], review: Review) -> list[LintFinding]:
    """The findings, with `accepted` set where a reviewer accepted exactly that content."""

    def accepted(found: LintFinding) -> bool:
        signed = review.accepted.get(found.name)
        return bool(signed and signed.digest == found.digest and found.kind != "contradiction")

    return [found.model_copy(update={"accepted": accepted(found)}) for found in findings]


@lru_cache(maxsize=32)
def _document(file: Path, digest: str) -> Document:
    """Kept by its digest, so that editing a rule does not read a long document again."""
    return read_document(file)


class Version:
    """A policy as it was when it was read, whatever happens to the file, and its faults."""

    def __init__(self, folder: Path) -> None:
        self.text = read_text(folder / "policy.yaml")
        self.policy = parse_policy(self.text, folder)
        self.known_findings: list[LintFinding] | None = None
        self._stamps = self._document_stamps()

    def outdated(self) -> bool:
        return read_text(self.policy.file) != self.text or self._document_stamps() != self._stamps

    def _document_stamps(self) -> list[int | None]:
        files = (self.policy.folder / name for name in self.policy.documents)
        return [file.stat().st_mtime_ns if file.exists() else None for file in files]

    @property
    def review(self) -> Review:
        review = load_review(self.policy)
        self.grounds.reopen(review)
        return review

    @cached_property
    def grounds(self) -> Grounds:
        return Grounds(self.policy, lambda: self.documents)

    def change(self, review: Review, id: str) -> tuple[list[str], list[str]] | None:
        """What an edited item said when it was last decided, and says now, less what is in both."""
        signed, item = review.items.get(id), self.policy.items.get(id)
        if signed is None or (item and item.digest == signed.digest):
            return None
        before, now = signed.says or [], card(self.theory, id).lines() if item else []
        return [line for line in before if line not in now], [
            line for line in now if line not in before
        ]

    def shifts(self, review: Review, id: str) -> list[str]:
        """Why an item that was not edited is back in review."""
        return [
            f"A sentence that it quotes from {on.partition(':')[2]} was changed or deleted."
            if on.startswith("document:")
            else f"The meaning of `{on}` was changed."
            for on in review.reopened.get(id, ())
        ]

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.text)

    @cached_property
    def theory(self) -> Theory:
        return Theory(self.policy)

    @cached_property
    def graph(self) -> Dependencies:
        return self.theory.graph

    @cached_property
    def conflicts(self) -> list[LintFinding]:
        return find_conflicts(self.graph)

    @cached_property
    def documents(self) -> dict[str, Document]:
        folder, items = self.policy.folder, self.policy.items
        names = self.policy.documents
        return {name: _document(folder / name, items[f"document:{name}"].digest) for name in names}

    @cached_property
    def _source_finder(self) -> SourceFinder:
        return SourceFinder(self.documents, self.policy.variables)

    def likely_sources(self, id: str) -> list[Quote]:
        """For a rule that quotes nothing, or words that are no longer in the document."""
        rule = self.policy.rules.get(id)
        if rule is None or (rule.sources and all(locate(q, self.documents) for q in rule.sources)):
            return []
        return self._source_finder.likely(rule)

    def findings(self, toolbox: Toolbox | None = None) -> list[LintFinding]:
        if self.known_findings is None:
            self.known_findings = all_findings(self.graph, self.conflicts, self.documents, toolbox)
        return _marked(self.known_findings, self.review)

    def obstacles(self) -> list[LintFinding]:
        return [found for found in _marked(self.conflicts, self.review) if not found.accepted]

    def finding(self, name: str) -> LintFinding:
        by_name = {found.name: found for found in self.conflicts}
        if name not in by_name:
            by_name = {found.name: found for found in self.findings()}
        if name not in by_name:
            help = suggest(name, by_name) or "`guardrail lint` gives the name of each finding"
            raise InputError(Diagnostic(f"the policy has no finding `{name}`", help=help))
        return by_name[name]


class Desk(Version):
    """A version before a reviewer, whose decisions are bound to that version.

    Each decision is added to review.json as it then stands, so reviewers can work side by side.
    """

    def __init__(self, folder: Path, reviewer: str) -> None:
        self.reviewer = signature("approved", "", reviewer).reviewer
        super().__init__(folder)
        review = load_review(self.policy)
        self._remembered = all(
            s.says for id, s in review.items.items() if review.status(self.policy, id) == s.decision
        )

    @contextmanager
    def _recording(self) -> Iterator[Review]:
        self.grounds.reopen(load_review(self.policy))  # reads documents before others have to wait
        with updating_review(self.policy) as review:
            self.grounds.reopen(review)
            yield review

    def decide(
        self,
        ids: Iterable[str],
        decision: Literal["approved", "rejected"],
        note: str | None = None,
        *,
        overrule: bool = False,
    ) -> None:
        ids = list(dict.fromkeys(ids))
        known = [id for id in ids if id in self.policy.items]
        shown = {id: (card(self.theory, id).lines(), self.grounds.of(id)) for id in known}
        with self._recording() as review:
            review.sign(self.policy, ids, decision, self.reviewer, note, overrule=overrule)
            for id in known:
                review.items[id].says, review.items[id].grounds = shown[id]

    def remember_wording(self) -> None:
        """Before an edit: the first release did not record what an approved item said."""
        if self._remembered:
            return
        with self._recording() as review:
            for id, signed in review.items.items():
                item = self.policy.items.get(id)
                if signed.says is None and item and item.digest == signed.digest:
                    signed.says = card(self.theory, id).lines()

    def accept(self, names: Iterable[str], note: str | None = None) -> None:
        findings = [*map(self.finding, names)]
        with self._recording() as review:
            for found in findings:
                if found.kind == "contradiction":
                    message = f"`{found.name}` cannot be accepted: the policy allows no case at all"
                    raise InputError(Diagnostic(message, help="mend or remove one of its rules"))
                review.retire(found.name)
                signed = signature("approved", found.digest, self.reviewer, note)
                review.accepted[found.name] = signed

    def withdraw(self, names: Iterable[str]) -> None:
        """Take back acceptances. A sign-off that needed one of them lapses with it."""
        blocking = {found.name for found in self.conflicts}
        with self._recording() as review:
            for name in names:
                if (accepted := review.accepted.get(name)) is None:
                    help = suggest(name, review.accepted)
                    raise InputError(Diagnostic(f"nobody has accepted `{name}`", help=help))
                review.retire(name)
                review.earlier[name].append(signature("rejected", accepted.digest, self.reviewer))
                if name in blocking:
                    review.sign_whole(None)

    def sign_off(self) -> bool:
        """Approve the whole, if every item is approved and no conflict is open."""
        if not self.policy.items or self.review.pending(self.policy):
            return False
        conflicts = self.conflicts  # slow, so it comes before the lock
        with self._recording() as review:
            if review.pending(self.policy) or not all(
                f.accepted for f in _marked(conflicts, review)
            ):
                return False
            if not review.approves(self.policy):
                review.sign_whole(signature("approved", self.policy.digest, self.reviewer))
        return True
