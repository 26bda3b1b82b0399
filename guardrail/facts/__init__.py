"""Trusted values: the caller's facts, records, the clock and replayed state."""

from guardrail.facts.tool_facts import Known

__all__ = ["Known"]
