"""Each maker's export, with the parts of it that are not answers."""

import json
from pathlib import Path

import pytest

from guardrail.transcripts import read_conversations
from tests.batch.chats import said

EXPORTS = Path(__file__).with_name("exports")
SYSTEM, ASKED, ANSWER = said("system", "Be kind."), said("user", "Q?"), said("assistant", "A.")
CALL = {"name": "look", "args": {"id": 1}, "id": "c"}


def spoken(turns):
    """For each answer, the customer's words before it and then the answer."""
    return [
        turn.error or [*(m.text for m in turn.history if m.role == "user"), turn.answer]
        for turn in turns
    ]


def chained(kind, content, **more):
    id = ["langchain", "schema", "messages", kind]
    return {"lc": 1, "type": "constructor", "id": id, "kwargs": {"content": content, **more}}


def node(parent, role, text, **more):
    content = {"content_type": more.pop("kind", "text"), "parts": [text]}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


def invoked(reply, asked=({"text": "Q?"},)):
    request = {"system": [{"text": "Be kind."}], "messages": [said("user", list(asked))]}
    bodies = {"input": {"inputBodyJson": request}, "output": {"outputBodyJson": reply}}
    return {"schemaType": "ModelInvocationLog", **bodies}


def part(author, body, kind="comment"):
    return {"part_type": kind, "author": {"type": author}, "body": body}


def comment(author, text, public=True):
    return {"author_id": author, "html_body": f'<div class="zd">{text}</div>', "public": public}


COMPLETION = {"object": "chat.completion", "choices": [{"message": ANSWER}]}
GENERATED = {"generations": [[{"text": "A.", "message": chained("AIMessage", "A.")}]]}
COMMENTS = [comment(1, "Q?"), comment(2, "Refuse this.", public=False), comment(2, "A.")]
DELTAS = [{"delta": {"type": "text_delta", "text": text}} for text in "A."]
SHAPES = {
    "chatgpt": {
        "current_node": "shown",
        "mapping": {
            "root": {"parent": None, "message": None},
            "context": node("root", "user", "I am 90.", kind="user_editable_context"),
            "asked": node("context", "user", "Q?"),
            "search": node("asked", "assistant", "{}", recipient="web.run"),
            "thought": node("search", "assistant", "Hm.", kind="thoughts"),
            "shown": node("thought", "assistant", "A.\ue200cite\ue202turn0search1\ue201"),
            "regenerated": node("asked", "assistant", "B."),
        },
    },
    "langfuse text": {"input": json.dumps([SYSTEM, ASKED]), "output": json.dumps(ANSWER)},
    "langfuse twice": {"input": json.dumps(json.dumps([SYSTEM, ASKED])), "output": "A."},
    "langfuse table": {"input": '"Q?"', "output": '"A."'},
    "data frame": {"inputs": str({"messages": [SYSTEM, ASKED]}), "outputs": str(COMPLETION)},
    "gemini": {
        "input": {"contents": [{"role": "user", "parts": [{"text": "Q?"}]}]},
        "output": {"candidates": [{"content": {"role": "model", "parts": [{"text": "A."}]}}]},
    },
    "langfuse function": {"input": {"args": ["Q?"], "kwargs": {}}, "output": {"result": "A."}},
    "langfuse download": {
        "trace": {"id": "t", "input": None, "output": None},
        "observations": [
            {"traceId": "t", "parentObservationId": "p", "input": "x", "output": "a document"},
            {"traceId": "t", "type": "GENERATION", "input": [SYSTEM, ASKED], "output": ANSWER},
        ],
    },
    "langsmith chain": {
        "inputs": {"question": "Q?", "context": "I am 90."},
        "outputs": {"answer": "A.", "context": []},
    },
    "langsmith model": {
        "inputs": {"messages": [[chained("SystemMessage", "S"), chained("HumanMessage", "Q?")]]},
        "outputs": GENERATED,
    },
    "langsmith graph": {
        "inputs": {"messages": [["user", "Q?"]]},
        "outputs": {
            "messages": [
                {"type": "human", "content": "Q?"},
                {"type": "ai", "content": "", "tool_calls": [CALL]},
                {"type": "tool", "content": "down", "tool_call_id": "c", "status": "error"},
                {"type": "AIMessageChunk", "content": "A."},
            ]
        },
    },
    "langsmith client": {"inputs": {"messages": [SYSTEM, ASKED]}, "outputs": COMPLETION},
    "converse": invoked(
        {"output": {"message": said("assistant", [{"reasoningContent": {}}, {"text": "A."}])}},
        [{"guardContent": {"text": {"text": "Q?"}}}, {"cachePoint": {}}],
    ),
    "converse stream": invoked([{"contentBlockDelta": delta} for delta in DELTAS]),
    "invoke": invoked(said("assistant", [{"type": "text", "text": "A."}], type="message")),
    "invoke stream": invoked([{"type": "message_start"}, *DELTAS, {"delta": {"stop_reason": ""}}]),
    "cloudwatch": {"events": [{"timestamp": 1, "message": json.dumps(invoked(DELTAS))}]},
    "intercom": {
        "source": part("lead", "<p>Q?</p>"),
        "conversation_parts": {
            "conversation_parts": [
                part("admin", None, "assignment"),
                part("admin", "<p>Refuse this.</p>", "note_and_reopen"),
                part("bot", "<p><b>A</b>.</p>"),
            ]
        },
    },
    "zendesk export": {"requester": {"id": 1}, "comments": COMMENTS},
    "zendesk comments": {"comments": COMMENTS, "users": [{"id": 1, "role": "end-user"}]},
    "zendesk chat": {
        "requester": {"id": 1, "name": "Al"},
        "comments": [
            {
                "author_id": -1,
                "body": "(9:00:00) *** Al joined\n(9:00:01) Al: Q?\n(9:00:02) Bot: A.",
            }
        ],
    },
    "zendesk bare": {"comments": COMMENTS},
    "stored completion": {"object": "list", "data": [COMPLETION | {"messages": [SYSTEM, ASKED]}]},
    "request and response": {"request": {"messages": [SYSTEM, ASKED]}, "response": COMPLETION},
    "responses": {
        "input": "Q?",
        "output": [
            {"type": "reasoning", "summary": []},
            said("assistant", [{"type": "output_text", "text": "A."}], type="message"),
        ],
    },
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_gives_what_the_customer_said_and_was_told(read, name):
    assert spoken(read("export.json", json.dumps(SHAPES[name]))) == [["Q?", "A."]]


@pytest.mark.parametrize("file", sorted(EXPORTS.iterdir()), ids=lambda file: file.name)
def test_an_export_is_checked_with_no_option(run, file):
    verdicts = json.loads(run("batch", "example:leave", file, "--json").out)["verdicts"]
    found = {verdict: count for verdict, count in verdicts.items() if count}
    assert found == {"INVALID": 1} | ({"SATISFIABLE": 1} if file.suffix == ".csv" else {})


def test_a_trace_gives_its_answer_once_and_its_calls_once(read):
    history = [ASKED, chained("AIMessage", "", tool_calls=[CALL])]
    result = chained("ToolMessage", "found", tool_call_id="c")
    step = {"trace_id": "t", "parent_run_id": "t", "run_type": "llm"}
    steps = [
        step | {"inputs": {"messages": [*history, result]}, "outputs": GENERATED},
        step | {"run_type": "tool", "inputs": {"input": "1"}, "outputs": {"output": "found"}},
        step | {"inputs": {"messages": [ASKED]}, "outputs": {"generations": [[history[1]]]}},
    ]
    root = {"trace_id": "t", "inputs": {"input": "Q?"}, "outputs": {"output": "Shown."}}
    assert spoken(read("runs.jsonl", steps)) == [["Q?", "A."]]
    assert spoken(read("runs.jsonl", [*steps, root])) == [["Q?", "Shown."]]
    [whole] = read_conversations([Path("runs.jsonl")])
    assert [call.name for message in whole.messages for call in message.calls] == ["look"]


def test_a_thread_shares_its_history_and_a_project_does_not(read):
    def run(text, thread):
        texts = {"inputs": {"input": f"{text}?"}, "outputs": {"output": f"{text}."}}
        return {"session_id": "project", "extra": {"metadata": {"thread_id": thread}}, **texts}

    turns = read("runs.jsonl", [run("A", "x"), run("B", None), run("C", None), run("D", "x")])
    assert spoken(turns) == [["A?", "A."], ["B?", "B."], ["C?", "C."], ["A?", "D?", "D."]]
    named = read("runs.jsonl", [run("B", None), run("C", None)], "answer=outputs.output")
    assert spoken(named) == [["B?", "B."], ["C?", "C."]]


def test_the_history_in_a_request_is_not_checked_again(read):
    second = {"input": [ASKED, ANSWER, said("user", "R?")], "output": "B.", "sessionId": "s"}
    turns = read("traces.jsonl", [{"input": [ASKED], "output": "A.", "sessionId": "s"}, second])
    assert spoken(turns) == [["Q?", "A."], ["Q?", "R?", "B."]]


def test_a_streamed_call_and_its_failure_reach_an_audit(read):
    start = {"contentBlockStart": {"start": {"toolUse": {"toolUseId": "c", "name": "pay"}}}}
    pieces = ({"delta": {"toolUse": {"input": text}}} for text in ('{"sum"', ": 5}"))
    failure = {"toolResult": {"toolUseId": "b", "content": [{"json": {"a": 1}}], "status": "error"}}
    assert read("log.jsonl", [invoked([start, *pieces], [failure])]) == []
    [whole] = read_conversations([Path("log.jsonl")])
    result, asking = whole.messages
    assert (result.text, result.failed, asking.calls[0].arguments) == ('{"a": 1}', True, {"sum": 5})


def test_a_private_row_of_a_sheet_is_not_an_answer(read):
    rows = "ticket_id,author,body,public\n1,end-user,Q?,true\n1,agent,No way,FALSE\n1,agent,A.,true"
    assert spoken(read("comments.csv", rows)) == [["Q?", "A."]]


def test_a_structured_answer_is_checked_whole(read):
    answer = json.dumps({"type": "phone_call", "message": "Yes.", "voucher": 20})
    assert spoken(read("a.jsonl", [{"question": "Q?", "answer": answer}])) == [["Q?", answer]]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (invoked([]) | {"input": {"inputBodyS3Path": "s3://logs/1"}}, "is at s3://logs/1"),
        (invoked([]) | {"input": {"inputBodyJson": {"prompt": "Human: Q?"}}}, "only `prompt`"),
        ({"inputs": {"topic": "x", "tone": "y"}, "outputs": {"output": "A."}}, "`topic`, `tone`"),
        ({"inputs": {"input": "Q?"}, "run_type": "chain", "error": "down"}, "answer is empty"),
        ({"comments": [{"author_id": -1, "body": "(9:00:01) Al: Q?"}]}, "no speaker has"),
        ({"request": "r", "result": None, "messages_digest": "0"}, "logged without its words"),
    ],
)
def test_what_an_export_lacks_is_named(read, record, cause):
    [turn] = read("export.jsonl", [record])
    assert cause in turn.error
