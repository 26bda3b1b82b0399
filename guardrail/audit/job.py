"""An audit from end to end: read, replay, and report."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from guardrail.actions.authorizer import Authorizer
from guardrail.audit.auditor import audit_episode
from guardrail.audit.episodes import MODEL_CALL, Audit, AuditFinding, Episode
from guardrail.audit.reading import read_episodes
from guardrail.batch.report import Entry, Label, Note, Report
from guardrail.errors import Diagnostic, InputError
from guardrail.transcripts.columns import Columns
from guardrail.transcripts.sources import opened

_LABELS = [
    Label("not_allowed", "Not allowed", "The policy does not allow the call.", "bad"),
    Label("budget_exceeded", "Budget exceeded", "The call took a total past its bound.", "bad"),
    Label("property_broken", "Property broken", "The call led to a forbidden state.", "bad"),
    Label("missing_escalation", "No escalation", "A required call never succeeded.", "bad"),
    Label("missing_follow_up", "No follow-up", "The call was not followed up.", "bad"),
    Label("false_success", "False success", "The answer reports a failed call as done.", "bad"),
    Label("failed_call", "Failed call", "The tool reported an error.", "doubt"),
    Label("not_checked", "Not checked", "The record lacks what a check needs.", "neutral"),
]


def run_audit(
    authorizer: Authorizer,
    paths: Sequence[Path],
    columns: Columns,
    facts: Mapping[str, object],
    page: Path | None,
) -> Audit:
    policy = authorizer.policy
    if not policy.actions:
        help = "list the agent's tools under `actions`: see docs/actions.md"
        raise InputError(Diagnostic("has no actions to audit", str(policy.file), help=help))
    authorizer.origins.given(facts)  # a misspelt fact is an error, not a finding on every call
    findings: list[AuditFinding] = []
    conversations = calls = 0
    with (
        opened(paths, skip=[page]) as sources,
        Report("Audit of tool calls", authorizer.stamp, _LABELS, unit="finding") as report,
    ):
        for episode in read_episodes(sources, columns, MODEL_CALL in policy.actions):
            found = audit_episode(authorizer, episode, facts)
            findings += found
            conversations += bool(episode.messages)
            calls += sum(c.name != MODEL_CALL for m in episode.messages for c in m.calls)
            for entry in _entries(episode, found) if page else ():
                report.add(entry)
        if not conversations and not findings:
            names = ", ".join(source.name for source in sources[:3])
            raise InputError(Diagnostic("holds no trace or transcript", names))
        counts = Counter(finding.kind for finding in findings)
        audit = Audit(
            policy=authorizer.stamp,
            conversations=conversations,
            calls=calls,
            counts=dict(counts.most_common()),
            findings=findings,
        )
        if page:
            report.write(page, headline(audit))
    return audit


def headline(audit: Audit) -> str:
    sizes = (
        (len(audit.findings), "finding"),
        (audit.calls, "tool call"),
        (audit.conversations, "conversation"),
    )
    return "{} from {} in {}.".format(*(f"{n:,} {noun}{'s' * (n != 1)}" for n, noun in sizes))


def _entries(episode: Episode, findings: list[AuditFinding]) -> Iterator[Entry]:
    positions = {span: position for position, span in episode.spans.items()}
    for finding in findings:
        position = positions.get(finding.span_id or "", (finding.message or 1) - 1)
        index = bisect_left(episode.messages, position, key=lambda message: message.position)
        text, span, speaker = finding.quote, None, "Tool call" if finding.quote else "Record"
        if finding.kind == "false_success":
            text = next(m.text for m in episode.messages[index:] if finding.quote in m.text)
            start = text.index(finding.quote)
            span, speaker = (start, start + len(finding.quote)), "Chatbot"
        note = Note(finding.kind, finding.explanation, span, finding.rules)
        history = episode.messages[:index]
        yield Entry(episode.id, finding.place, finding.kind, text, [note], history, speaker)
