"""Prometheus metrics. No label holds anything that a caller wrote."""

from __future__ import annotations

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from guardrail.chat.judge import Judge
from guardrail.chat.report import Attempt, Report

_DIGEST_CHARACTERS = 12
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self, held: Callable[[], float]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        Gauge("guardrail_requests_held", "Running or queued", registry=registry).set_function(held)
        self._seconds = Histogram(
            "guardrail_request_seconds",
            "Time to reply",
            ["route"],
            registry=registry,
            buckets=_SECONDS,
        )

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"guardrail_{name}", meaning, labels, registry=registry)

        self._requests = counter("requests", "Requests answered", "route", "status")
        self._replies = counter("replies", "Replies through the proxy", "policy", "action")
        self._reloads = counter("reloads", "Attempts to reload a policy", "policy", "status")
        each = ("policy", "digest")
        self._checks = counter("checks", "Answers checked, rewrites included", *each, "verdict")
        self._calls = counter("tool_calls", "Tool calls judged", *each, "tool", "reason")
        self._rules = counter("rules", "Decisions that cite a rule", *each, "rule", "outcome")
        self._shadow = counter("shadow", "Drafts decided by a shadow policy", *each, "outcome")
        self._tokens = counter("reader_tokens", "Tokens spent on reading", "policy", "direction")
        self._reading = Histogram(
            "guardrail_reader_seconds",
            "Time spent on reading one draft",
            ["policy"],
            registry=registry,
            buckets=_SECONDS,
        )

    def request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def reload(self, policy: str, status: str) -> None:
        self._reloads.labels(policy, status).inc()

    def attempt(self, judge: Judge, attempt: Attempt) -> None:
        name = judge.policy.name
        policy = (name, judge.pipeline.stamp.digest[:_DIGEST_CHARACTERS])
        if verdict := attempt.verdict or (attempt.error and "FAILED"):
            self._checks.labels(*policy, verdict).inc()
        findings = attempt.result.findings if attempt.result else []
        cited = {(rule.id, found.verdict.value) for found in findings for rule in found.rules}
        for made in (call.decision for call in attempt.calls):
            tool = made.tool if made.tool in judge.policy.actions else ""
            self._calls.labels(*policy, tool, made.reason).inc()
            cited |= {(rule.id, made.reason) for rule in made.rules}
        for rule, outcome in cited:
            self._rules.labels(*policy, rule, outcome).inc()
        if shadow := attempt.shadow:
            outcome = "failed" if shadow.failed else "differs" if shadow.differs else "same"
            self._shadow.labels(name, shadow.policy.digest[:_DIGEST_CHARACTERS], outcome).inc()
        if attempt.usage.requests:
            self._tokens.labels(name, "input").inc(attempt.usage.input_tokens)
            self._tokens.labels(name, "output").inc(attempt.usage.output_tokens)
            self._reading.labels(name).observe(attempt.usage.seconds)

    def reply(self, judge: Judge, report: Report) -> None:
        self._replies.labels(report.policy.name, report.action).inc()
        for attempt in report.attempts:
            self.attempt(judge, attempt)
