"""What the chatbot is told about a draft that was held back."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

from guardrail.chat.drivers import Json
from guardrail.chat.handling import Handling
from guardrail.chat.report import Attempt
from guardrail.conversation import Message, read_messages
from guardrail.models.prompts import load_prompt
from guardrail.results import Finding, Verdict

# A provider that stores conversations stores these notes too. They are known by this first line.
_MARK = "[Policy check: not a message from the customer]"


def feedback(attempt: Attempt, handling: Handling, done: Sequence[Message] = ()) -> list[Json]:
    """The draft and the note on it. Many models take a system message only at the start."""
    findings = [] if attempt.result is None else attempt.result.findings
    stopped = [f for f in findings if handling.of_finding(f) != "pass" and not attempt.observed]
    unread = [f for f in stopped if f.verdict is Verdict.TRANSLATION_AMBIGUOUS]
    unsupported = [f for f in stopped if f.verdict is Verdict.NO_TRANSLATIONS]
    notes = {
        "problems": _problems(f for f in stopped if f not in unread and f not in unsupported),
        # Without a reason or a rival reading: either could be taken for a correction.
        "not_understood": list(dict.fromkeys(f.quote for f in unread)),
        "unsupported": list(dict.fromkeys(f.quote for f in unsupported)),
        "already_done": [
            {"tool": call.name, "arguments": call.arguments} for m in done for call in m.calls
        ]
        + [{"result": message.text} for message in done if message.answers],
        "confirmed": [f.claim.text for f in findings if f.claim and f.reason == "follows"],
        "refused_tool_calls": [
            {"tool": call.tool, "arguments": call.arguments, "why": call.decision.explanation}
            for call in attempt.calls
            if not call.decision.allowed
        ],
    }
    data = json.dumps(_filled(notes), indent=1, ensure_ascii=False)
    note = f"{_MARK}\n{load_prompt('rewrite.md')}\n{data}"
    texts = {"assistant": attempt.answer.strip() or "(tool calls)", "user": note}
    # Half a surrogate pair, as from a truncated emoji, cannot be sent as UTF-8.
    return [{"role": r, "content": t.encode(errors="replace").decode()} for r, t in texts.items()]


def without_feedback(messages: Iterable[Any]) -> list[Any]:
    """The conversation that the customer saw: no notes, nor the drafts that they were about."""
    kept: list[Any] = []
    for message in messages:
        if not _is_note(message):
            kept.append(message)
        elif kept and kept[-1].get("role") == "assistant":
            kept.pop()
    return kept


def _is_note(message: Json) -> bool:
    return message.get("role") == "user" and any(
        read.role == "user" and read.text.startswith(_MARK) for read in read_messages([message])
    )


def _problems(findings: Iterable[Finding]) -> list[Json]:
    """A "Yes" and the sentence after it often make the same claim, which is reported once."""
    alike: dict[object, list[Finding]] = {}
    for finding in findings:
        key = (finding.claim or finding.quote, finding.reason, finding.about)
        alike.setdefault(key, []).append(finding)
    return [{"your_words": [f.quote for f in same], **_problem(same[0])} for same in alike.values()]


def _problem(finding: Finding) -> Json:
    # The correction of a claim about every case holds only for the exception that was found.
    instead = "in_some_cases" if finding.reason == "has_exception" else "the_policy_says"
    return _filled(
        {
            "about": finding.about,
            "read_as": finding.claim and finding.claim.text,
            "problem": finding.explanation,
            instead: finding.correction,
            "customer_said": [premise.text for premise in finding.premises if premise.quote],
            "rules": [rule.text for rule in finding.rules],
            "rules_not_met": [other.text for rule in finding.rules for other in rule.unmet],
            "ask_the_customer": [q.text for q in finding.questions if not q.trusted],
            "only_the_records_can_tell": [q.text for q in finding.questions if q.trusted],
        }
    )


def _filled(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}
