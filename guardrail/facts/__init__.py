"""Trusted values: the caller's facts, records, the clock and replayed state."""

from guardrail.facts.known import Known
from guardrail.facts.origins import Origins

__all__ = ["Known", "Origins"]
