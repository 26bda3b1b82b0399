"""What providers really send, beside the answer."""

import json

import openai
import pytest

from guardrail import Guard, InputError
from guardrail.chat.handling import FALLBACK, FALLBACK_AFTER_WRITES
from guardrail.conversation import read_messages
from tests.chat.chatbot import ASKING, QUESTION, RIGHT, THOUGHT, WRONG, Raw, Says, leaks
from tests.chat.test_tool_calls import LEDGER, REQUEST, refund

CHAT = {"model": "bot", "messages": ASKING}
RESPONSE = {"model": "bot", "input": QUESTION}
SPEAKING = "\nactions:\n  - {tool: send_message, says: [text]}\n"


def events(*deltas):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    return Raw(
        200, "".join(f"data: {json.dumps(c)}\n\n" for c in chunks).encode() + b"data: [DONE]\n\n"
    )


def message(text):
    return {"type": "message", "content": [{"type": "output_text", "text": text}]}


def test_the_serialized_reply_holds_no_fact_and_no_rule(bot, wrap):
    bot.will(RIGHT)
    client = wrap(facts={"has_resigned": False})
    replies = [
        client.chat.completions.create(**CHAT),
        *client.chat.completions.create(**CHAT, stream=True),
    ]
    assert not any(
        "resigned" in reply.to_json() or "12 months" in reply.to_json() for reply in replies
    )
    assert "fact" in [premise.origin for premise in replies[0].guardrail.result.premises]


def test_inline_reasoning_is_not_delivered(bot, wrap):
    bot.will(f"<think>Hm.</think><think>{WRONG}</think>\n{RIGHT}")
    assert wrap().chat.completions.create(**CHAT).choices[0].message.content == RIGHT
    assert wrap().responses.create(**RESPONSE).output_text == RIGHT


def test_reasoning_goes_with_tool_calls_so_that_it_can_be_sent_back(bot, wrap):
    bot.will(Says(calls=[("note", {})]))
    assert wrap().chat.completions.create(**CHAT).choices[0].message.reasoning_content == THOUGHT
    pieces = [{"type": "reasoning.text", "index": 0, "text": text} for text in ("a", "b")]
    call = {"index": 0, "id": "1", "function": {"name": "note", "arguments": "{}"}}
    bot.will(events(*({"reasoning_details": [piece]} for piece in pieces), {"tool_calls": [call]}))
    deltas = [
        chunk.choices[0].delta for chunk in wrap().chat.completions.create(**CHAT, stream=True)
    ]
    assert deltas[1].reasoning_details == [{"type": "reasoning.text", "index": 0, "text": "ab"}]


@pytest.mark.parametrize("ids", ["ab", ["", ""]])
def test_streamed_calls_that_share_an_index_stay_apart(bot, wrap, ids):
    def call(id, cents):
        function = {"name": "issue_refund", "arguments": json.dumps(refund(cents)[1])}
        return {"tool_calls": [{"index": 0, "id": id, "function": function}]}

    bot.will(events(call(ids[0], 1), call(ids[1], 2)))
    stream = wrap("refund-agent", facts=LEDGER).chat.completions.create(**CHAT, stream=True)
    assert [c.arguments["amount_cents"] for c in stream.guardrail.attempts[0].calls] == [1, 2]


def test_words_in_annotations_are_checked(bot, wrap):
    note = {"type": "url_citation", "url_citation": {"url": "https://a.example", "title": WRONG}}
    bot.will(Raw(200, {"choices": [{"message": {"content": RIGHT, "annotations": [note]}}]}))
    reply = wrap().chat.completions.create(**CHAT)
    assert (reply.guardrail.action, leaks(reply.to_json())) == ("block", [])


@pytest.mark.parametrize(
    ("text", "action"),
    [
        (RIGHT, "pass"),
        (WRONG, "block"),
        ({"eligible": True}, "block"),
        (f"<think>{WRONG}</think>{RIGHT}", "block"),
    ],
)
def test_what_a_tool_says_to_the_customer_is_checked(
    bot, plain, make_policy, copy_example, text, action
):
    leave = copy_example("leave")
    documents = {"handbook.md": (leave / "handbook.md").read_text()}
    policy = make_policy((leave / "policy.yaml").read_text() + SPEAKING, documents=documents)
    bot.will(Says(calls=[("send_message", {"text": text})]))
    client = Guard(policy, translator="embedded").wrap(plain)
    assert client.chat.completions.create(**CHAT).guardrail.action == action


@pytest.mark.parametrize("before", [[], [WRONG]])
@pytest.mark.parametrize("second", [RIGHT, WRONG, Raw(500, {})])
def test_a_hosted_tool_is_not_run_again_and_is_still_reported(bot, wrap, before, second):
    ran = {"type": "mcp_call", "id": "m", "name": "book", "arguments": "{}", "output": "booked"}
    bot.will(*before, Raw(200, {"output": [ran, message(WRONG)]}), second)
    reply = wrap().responses.create(**RESPONSE, tools=[{"type": "mcp", "server_label": "hr"}])
    assert {body.get("tool_choice") for body in bot.received[len(before) + 1 :]} == {"none"}
    assert bot.note["already_done"][0]["tool"] == "book"
    assert reply.output[0].type == "mcp_call"
    assert reply.output_text == (RIGHT if second == RIGHT else FALLBACK_AFTER_WRITES)


@pytest.mark.parametrize(
    "item",
    [
        {"type": "additional_tools", "role": "developer", "tools": [{"type": "mcp"}]},
        {"type": "configuration_update", "tools": {"add": [{"type": "mcp"}]}},
    ],
)
def test_a_hosted_tool_cannot_come_in_another_way(wrap, item):
    with pytest.raises(InputError, match="`mcp` tool"):
        wrap("refund-agent").responses.create(model="bot", input=[item, *REQUEST])


def test_harmless_items_and_namespaces_pass(bot, wrap):
    kinds = ("current_time_reminder", "reasoning_deadline", "configuration_update")
    output = [{"type": kind, "text": {"format": {}}} for kind in kinds]
    bot.will(Raw(200, {"output": [*output, message("Hello!")]}))
    tools = [{"type": "namespace", "name": "shop", "tools": [{"type": "function", "name": "f"}]}]
    reply = wrap("refund-agent").responses.create(model="bot", input="Hello", tools=tools)
    assert (reply.guardrail.action, len(reply.output)) == ("pass", 4)


@pytest.mark.parametrize(("result", "done"), [('{"ok": true}', True), ('{"error": "no"}', False)])
def test_a_block_does_not_hide_a_write(bot, wrap, result, done):
    function = {"name": "issue_refund", "arguments": json.dumps(refund(5)[1])}
    history = [
        *REQUEST,
        {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]
    bot.will(Says(calls=[("drop_tables", {})]))
    reply = wrap("refund-agent").chat.completions.create(model="bot", messages=history)
    assert [write.tool for write in reply.guardrail.writes] == ["issue_refund"] * done
    assert reply.choices[0].message.content == (FALLBACK_AFTER_WRITES if done else FALLBACK)


def test_calls_are_enforced_while_text_is_only_observed(bot, wrap):
    bot.will(WRONG)
    reply = wrap(observe="text").chat.completions.create(**CHAT)
    [attempt] = reply.guardrail.attempts
    assert (reply.choices[0].message.content, attempt.observed) == (WRONG, "rewrite")
    bot.will(Says(calls=[refund(99_999)]))
    client = wrap("refund-agent", observe="text", facts=LEDGER)
    assert client.chat.completions.create(**CHAT).guardrail.action == "block"


def test_the_note_on_an_unclear_answer_does_not_call_it_wrong(bot, wrap):
    bot.will("You might not be eligible.", RIGHT)
    wrap().chat.completions.create(**CHAT)
    assert bot.note.keys() == {"not_understood"}


def test_an_error_in_a_list_and_a_lost_connection_keep_their_kind(bot, wrap):
    bot.will(Raw(400, [{"error": {"message": "API key not valid."}}]))
    with pytest.raises(openai.BadRequestError, match="API key not valid"):
        wrap().chat.completions.create(**CHAT)
    with pytest.raises(openai.APIConnectionError):
        wrap().with_options(base_url="http://127.0.0.1:9/v1").chat.completions.create(**CHAT)


def test_an_image_in_a_tool_result_is_not_text():
    image = {"type": "image", "source": {"type": "base64", "data": "QUJD"}}
    block = {"type": "tool_result", "content": [{"type": "text", "text": '{"a": 1}'}, image]}
    assert [m.text for m in read_messages([{"role": "user", "content": [block]}])] == ['{"a": 1}']


@pytest.mark.parametrize(
    "summary", [{"type": "compaction"}, {"role": "assistant", "content": [{"type": "compaction"}]}]
)
def test_check_assumes_nothing_of_turns_that_were_compacted(summary):
    guard, question = Guard("example:leave"), QUESTION.replace("11", "14")
    assert guard.check(question, "Yes.").verdict == "VALID"
    assert guard.check(question, "Yes.", messages=[summary]).verdict == "SATISFIABLE"
