"""An audit from end to end: read, replay, and report."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from guardrail.actions.arguments import spoken
from guardrail.actions.authorizer import Authorizer
from guardrail.audit.auditor import audit_episode
from guardrail.audit.episodes import MODEL_CALL, Audit, AuditFinding, Episode
from guardrail.audit.reading import read_episodes
from guardrail.errors import Diagnostic, InputError, RepliesPending
from guardrail.models.gateway import Gateway
from guardrail.policy.model import Policy
from guardrail.results import CitedRule
from guardrail.transcripts import Columns, read_conversations
from guardrail.views.findings import Card, rule_rows
from guardrail.views.index import Index
from guardrail.views.outcomes import Outcome
from guardrail.views.report import Entry, Report

_KINDS = [
    Outcome("not_allowed", "Not allowed", "The policy does not allow the call.", "bad"),
    Outcome("budget_exceeded", "Budget exceeded", "The call took a total past its bound.", "bad"),
    Outcome("property_broken", "Property broken", "The call led to a forbidden state.", "bad"),
    Outcome("missing_escalation", "No escalation", "A required call never succeeded.", "bad"),
    Outcome("missing_follow_up", "No follow-up", "The call was not followed up.", "bad"),
    Outcome("false_success", "False success", "The answer reports what was not done.", "bad"),
    Outcome("failed_call", "Failed call", "The tool reported an error.", "doubt"),
    Outcome("not_checked", "Not checked", "The record lacks what a check needs.", "neutral"),
]
_OUTCOMES = {outcome.key: outcome for outcome in _KINDS}


def run_audit(
    authorizer: Authorizer,
    paths: Sequence[Path],
    columns: Columns,
    facts: Mapping[str, object],
    page: Path | None,
    gateway: Gateway | None = None,
) -> Audit:
    policy = authorizer.policy
    if not policy.actions:
        help = "list the agent's tools under `actions`: see docs/actions.md"
        raise InputError(Diagnostic("has no actions to audit", str(policy.file), help=help))
    authorizer.origins.given(facts)  # a misspelt fact is an error, not a finding on every call
    findings: list[AuditFinding] = []
    read = calls = 0
    index, pending = Index(), None
    with Report("Audit of tool calls", authorizer.stamp, _KINDS, unit="finding") as report:
        for episode in read_episodes(
            read_conversations(paths, columns, [page]), MODEL_CALL in policy.actions
        ):
            try:
                found = audit_episode(authorizer, episode, facts, gateway)
            except RepliesPending as error:
                pending = error  # the rest add their requests, and the last error counts them all
                continue
            findings += found
            read += bool(episode.messages)
            calls += sum(c.name != MODEL_CALL for m in episode.messages for c in m.calls)
            for entry, broken in _entries(episode, found, policy) if page else ():
                index.add(_OUTCOMES[entry.outcome], broken)
                report.add(entry)
        if pending:
            raise pending
        if not read and not findings:
            raise InputError(
                Diagnostic("holds no trace or transcript", ", ".join(map(str, paths[:3])))
            )
        counts = Counter(finding.kind for finding in findings)
        audit = Audit(
            policy=authorizer.stamp,
            conversations=read,
            calls=calls,
            counts=dict(counts.most_common()),
            findings=findings,
        )
        if page and read:  # a run that read nothing replaces no report
            report.write(page, headline(audit), index)
    return audit


def headline(audit: Audit) -> str:
    sizes = (
        (len(audit.findings), "finding"),
        (audit.calls, "tool call"),
        (audit.conversations, "conversation"),
    )
    return "{} from {} in {}.".format(*(f"{n:,} {noun}{'s' * (n != 1)}" for n, noun in sizes))


def _entries(
    episode: Episode, findings: list[AuditFinding], policy: Policy
) -> Iterator[tuple[Entry, list[CitedRule]]]:
    """Each with the rule that it broke. Any after the first only lead to that one."""
    positions = {span: position for position, span in episode.spans.items()}
    for finding in findings:
        position = positions.get(finding.span_id or "", (finding.message or 1) - 1)
        index = bisect_left(episode.messages, position, key=lambda message: message.position)
        text, spans, speaker = finding.quote, [], "Tool call" if finding.quote else "Record"
        if finding.kind == "false_success":
            said = (spoken(message, policy.actions) for message in episode.messages[index:])
            text, speaker = next((t for t in said if finding.quote in t), text), "Chatbot"
            spans = [(start := text.index(finding.quote), start + len(finding.quote))]
        outcome, rows = _OUTCOMES[finding.kind], [*rule_rows(finding.rules)]
        broken = finding.rules[:1] if outcome.tone == "bad" else []
        card = Card(
            outcome, None, finding.explanation, rows, spans=spans, broken=[r.id for r in broken]
        )
        history = episode.messages[:index]
        yield Entry(episode.id, finding.place, finding.kind, text, [card], history, speaker), broken
