import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.chat.chatbot import ASKING, RIGHT, Says
from tests.chat.test_tool_calls import LEDGER, refund


@pytest.fixture
def spans(monkeypatch):
    provider, kept = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(kept))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    return kept.get_finished_spans


def test_each_check_and_decision_has_a_span_without_the_customers_text(bot, wrap, spans):
    ask = {"model": "bot", "messages": ASKING, "extra_body": {"guardrail": {"conversation": 7}}}
    bot.will(RIGHT)
    wrap().chat.completions.create(**ask)
    bot.will(Says(calls=[refund(5)]))
    wrap("refund-agent", facts=LEDGER).chat.completions.create(**ask)
    check, decision = (dict(span.attributes) for span in spans())
    assert (check["guardrail.verdict"], check["gen_ai.conversation.id"]) == ("VALID", "7")
    assert (decision["gen_ai.tool.name"], decision["guardrail.allowed"]) == ("issue_refund", True)
    assert not any(words in str([check, decision]) for words in ("11 months", "parental", "A1"))
