"""review.json: who approved or rejected each item, and when."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, ValidationError

from guardrail.errors import Diagnostic, InputError, suggest
from guardrail.files import read_text, write_atomically
from guardrail.policy.locking import locked
from guardrail.policy.model import Policy

Status = Literal["approved", "rejected", "new", "changed", "deleted"]
_MOST_NAMED = 8


class Signature(BaseModel):
    decision: Literal["approved", "rejected"]
    digest: str
    reviewer: str
    at: str
    note: str | None = None
    says: list[str] | None = None  # the item in English, as it was shown
    grounds: dict[str, str] | None = None  # marks of the variables and sentences that it rested on
    overrules: list[str] | None = None  # the reviewers whose rejection this approval set aside


class Review(BaseModel):
    format: Literal[1] = 1
    policy: Signature | None = None  # on the whole; given only once no conflict is open
    items: dict[str, Signature] = {}
    accepted: dict[str, Signature] = {}  # lint findings that a reviewer accepted by name
    removed: dict[str, Signature] = {}  # items whose deletion a reviewer approved
    earlier: dict[str, list[Signature]] = {}  # each decision that a later one took the place of
    reopened: dict[str, list[str]] = {}  # approved items, each with its grounds that have changed

    def status(self, policy: Policy, id: str) -> Status:
        signature, item = self.items.get(id), policy.items.get(id)
        if item is None:
            return "deleted"
        if signature is None:
            return "new"
        stands = signature.digest == item.digest and id not in self.reopened
        return signature.decision if stands else "changed"

    def history(self, id: str) -> list[Signature]:
        """Every decision on an item or a finding, oldest first."""
        latest = (each[id] for each in (self.items, self.removed, self.accepted) if id in each)
        return [*self.earlier.get(id, ()), *latest]

    def objections(self, policy: Policy, id: str) -> list[Signature]:
        """The rejections of the item as it is now that no approval has answered."""
        standing: dict[str, Signature] = {}
        for each in self.history(id) if id in policy.items else ():
            if each.digest == policy.items[id].digest:
                standing = {**standing, each.reviewer: each} if each.decision == "rejected" else {}
        return list(standing.values())

    def retire(self, id: str) -> None:
        """Make room for a new decision, keeping the old one on record."""
        if history := self.history(id):
            self.earlier[id] = history
        for latest in (self.items, self.removed, self.accepted, self.reopened):
            latest.pop(id, None)

    def sign_whole(self, signed: Signature | None) -> None:
        if self.policy:
            self.earlier.setdefault("policy:", []).append(self.policy)
        self.policy = signed

    def pending(self, policy: Policy) -> dict[str, Status]:
        """Everything that keeps the policy from being approved."""
        signed = (id for id, signature in self.items.items() if signature.decision == "approved")
        statuses = {id: self.status(policy, id) for id in [*policy.items, *signed]}
        return {id: status for id, status in statuses.items() if status != "approved"}

    def approves(self, policy: Policy) -> bool:
        signed_off = self.policy is not None and self.policy.digest == policy.digest
        return signed_off and bool(policy.items) and not self.pending(policy)

    def sign(
        self,
        policy: Policy,
        ids: Iterable[str],
        decision: Literal["approved", "rejected"],
        reviewer: str,
        note: str | None = None,
        *,
        overrule: bool = False,
    ) -> None:
        """Approving an item that is no longer in the policy approves its deletion."""
        for id in ids:
            if item := policy.items.get(id):
                signed = signature(decision, item.digest, reviewer, note)
                against = [s for s in self.objections(policy, id) if s.reviewer != signed.reviewer]
                if against and decision == "approved":
                    if not overrule:
                        raise _contested(id, against)
                    signed.overrules = [each.reviewer for each in against]
                self.retire(id)
                self.items[id] = signed
            elif id not in self.items:
                help = suggest(id, policy.items) or "`guardrail review` goes through every item"
                raise InputError(
                    Diagnostic(f"there is no item `{id}`", str(policy.file), help=help)
                )
            elif decision == "approved":
                signed = signature(decision, self.items[id].digest, reviewer, note)
                self.retire(id)
                self.removed[id] = signed


class Contested(InputError):
    """Another reviewer has rejected what was to be approved."""


def _contested(id: str, against: Iterable[Signature]) -> Contested:
    who = " and ".join(s.reviewer + (f' ("{s.note}")' if s.note else "") for s in against)
    help = "edit or remove it, or approve it with --overrule; both decisions stay on record"
    return Contested(Diagnostic(f"`{id}` was rejected by {who}", help=help))


def signature(
    decision: Literal["approved", "rejected"], digest: str, reviewer: str, note: str | None = None
) -> Signature:
    if not reviewer.strip():
        raise InputError(Diagnostic("the reviewer has no name", help="pass --reviewer NAME"))
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Signature(decision=decision, digest=digest, reviewer=reviewer.strip(), at=now, note=note)


def load_review(policy: Policy) -> Review:
    path = policy.folder / "review.json"
    if not path.exists():
        return Review()
    try:
        return Review.model_validate_json(read_text(path))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        message = f"is damaged{f' at `{place}`' if place else ''}: {fault['msg']}"
        help = "restore it, or delete it and review the policy again"
        raise InputError(Diagnostic(message, str(path), help=help)) from None


def save_review(policy: Policy, review: Review) -> None:
    text = review.model_dump_json(indent=1, exclude_none=True)
    write_atomically(policy.folder / "review.json", text + "\n")


@contextmanager
def updating_review(policy: Policy) -> Iterator[Review]:
    """Read, change and save review.json, while other reviewers wait. An error saves nothing."""
    with locked(policy.folder):
        review = load_review(policy)
        before = review.model_dump_json()
        yield review
        if review.model_dump_json() != before:
            save_review(policy, review)


def require_approval(policy: Policy, review: Review) -> None:
    if review.approves(policy):
        return
    pending = review.pending(policy)
    named = [f"`{id}` ({status})" for id, status in list(pending.items())[:_MOST_NAMED]]
    more = f" and {len(pending) - len(named)} more" if len(pending) > len(named) else ""
    cause = f"review is needed for {', '.join(named)}{more}"
    if not pending:
        cause = "nobody has signed off the whole" if policy.items else "it is empty"
    line = next((policy.items[id].line for id in pending if id in policy.items), None)
    help = f"run `guardrail review {policy.folder}`, or pass --draft to try it as it is"
    message = f"the policy is not approved: {cause}"
    raise InputError(Diagnostic(message, str(policy.file), line, help=help))
