import csv
import gzip
import io
import json
import tracemalloc
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardrail.errors import InputError
from guardrail.transcripts import Columns, find_inputs, json_records, read_answers
from tests.batch.chats import said

ROWS = [
    ["a", "I’m at the café; can I pay £5?", 'Yes, "of course".\nAnything else?'],
    ["b", "Et après, je suis éligible ?", "Non, désolé."],
]
HEADER = ["id", "question", "answer"]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def archive(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        for name, content in members.items():
            packed.writestr(name.replace("_", "."), content)
    return file.getvalue()


def seen(turns):
    return [turn.error or [turn.id, *(m.text for m in turn.history), turn.answer] for turn in turns]


SAVED = {
    "plain.jsonl": LINES,
    "notepad.jsonl": ("\n" + LINES + "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell.jsonl": LINES.encode("utf-16"),
    "lines.json": LINES,
    "rotated.jsonl.1.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(RECORDS),
    "indented.jsonl": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"total": 2, "data": RECORDS}, indent=2),
    "jq.txt": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "pandas.json": json.dumps([record | {"expected": float("nan")} for record in RECORDS]),
    "export.zip": archive(conversations_json=json.dumps(RECORDS), user_json="{}", chat_html=""),
    "plain.csv": table(),
    "excel.csv": table(delimiter=";").encode("cp1252"),
    "hinted.csv": "sep=;\n" + table(delimiter=";"),
    "unicode.txt": table(delimiter="\t").encode("utf-16"),
    "mac.csv": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titled.csv": table([["Conversations"], [], HEADER, ROWS[0], ["", "", ""], HEADER, ROWS[1]]),
    "renamed.tsv": table([[" ID", "User Message", "botResponse", ""], *ROWS], delimiter="\t"),
    "book.xlsx": workbook(Notes=[["Exported"]], Chats=[["March"], [], HEADER, *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_turns(read, name):
    assert seen(read(name, SAVED[name])) == ROWS


def test_the_encoding_is_found_when_the_first_accent_comes_late(read):
    filler = [["x", "q", "a" * 10_000]] * 120
    assert seen(read("late.csv", table([HEADER, *filler, *ROWS]).encode("cp1252")))[-2:] == ROWS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"answer": "Ye', "not valid JSON"),
        ("7", "not a JSON object"),
        pytest.param("[" * 5000, "nested too deeply", id="deep"),
        ('{"answer": "Yes.", "answer": "No."}', "same key twice"),
        ('{"said": "Yes."}', "only `said`; try --column answer=said"),
        ('{"reply": "Yes.", "output": "No."}', "both `reply` and `output`"),
        ('{"answer": " "}', "answer is empty"),
        ('{"answer": {"text": "Yes."}}', "answer is not text"),
        ('{"answer": "Yes.", "facts": 3}', "facts are not a JSON object"),
        ('{"input": "[{\\"role\\": \\"sys", "output": "Yes."}', "broken or cut short"),
        ('{"mapping": {"a": 3}}', "not laid out as its keys suggest"),
        ('{"messages": [{"role": "narrator", "content": "Hi"}]}', "message 1 has the role"),
        ('{"messages": [{"role": "user", "content": "Hi"}]}', "no text from the assistant"),
    ],
)
def test_a_bad_line_names_its_place_and_the_rest_go_on(read, line, cause):
    bad, *rest = read("chats.jsonl", f"\n{line}\n{LINES}")
    assert (bad.place, seen(rest)) == ("chats.jsonl:2", ROWS)
    assert cause in bad.error


def test_an_unclosed_quote_costs_only_its_row(read):
    turns = read("a.csv", 'question,answer\nq1,"Yes\nq2,No\nq3,"Fine"\n')
    assert [(t.place, t.answer) for t in turns] == [
        ("a.csv:2", ""),
        ("a.csv:3", "No"),
        ("a.csv:4", "Fine"),
    ]


def test_half_an_answer_is_never_checked(read):
    [turn] = read("a.csv", "question,answer,\nCan I?,Yes, and for free\n")
    assert "more cells than the header" in turn.error


@pytest.mark.parametrize("header", ["question,answer", "id,question,answer"])
def test_two_stray_quotes_do_not_merge_the_rows_between(read, header):
    rows = [f"{n}," * (header.count(",") - 1) + f"Can I?,Yes {n}" for n in range(50)]
    rows[0], rows[-1] = rows[0].replace("Yes", '"Yes'), rows[-1] + '"'
    first, *rest = read("a.csv", "\n".join([header, *rows]))
    assert "quote" in first.error and [turn.place for turn in rest if not turn.error] == [
        f"a.csv:{line}" for line in range(3, 52)
    ]


def test_an_answer_of_many_lines_stays_one_cell(read):
    letter = "Hi Sam,\n\nYes, you can.\n- First, ask.\n- Then, wait.\n\nThanks,\nHR"
    assert seen(read("a.csv", table([HEADER[1:], ["Can I?", letter]]))) == [[1, "Can I?", letter]]


def test_every_row_under_an_unknown_header_is_named(read):
    turns = read("a.csv", "n,They asked,We said\n" + "1,Can I?,Yes you can.\n" * 40)
    assert len(turns) == 40 and all('--column "answer=We said"' in turn.error for turn in turns)


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("cut.json", json.dumps(RECORDS, indent=1)[:-1], "cut.json:12: is not valid JSON"),
        ("a.json", json.dumps([None, *RECORDS], indent=1).replace("null", "{oops}"), "a.json:2: "),
        ("a.jsonl", json.dumps([*RECORDS, None, *RECORDS]).replace("null", "{oops}"), "{oops}"),
        ("deep.json", "[" * 100_000, "nested more than"),
        ("cut.jsonl.gz", gzip.compress(LINES.encode() * 3)[:-4], "cut short"),
        ("cut.xlsx", SAVED["book.xlsx"][:500], "damaged"),
    ],
    ids=range(6),
)
def test_a_file_whose_lost_records_cannot_be_named_is_refused(read, name, content, place):
    with pytest.raises(InputError, match=place):
        read(name, content)


def test_elements_may_straddle_the_pieces_that_are_read(read, monkeypatch):
    monkeypatch.setattr(json_records, "_PIECE", 7)
    assert seen(read("a.json", SAVED["pandas.json"])) == ROWS
    turns = read("a.json", json.dumps(RECORDS * 3, indent=1))
    assert seen(turns) == ROWS * 3
    assert [turn.place for turn in turns[:2]] == ["a.json:2", "a.json:7"]


def test_an_array_is_not_held_in_memory(read, tmp_path):
    read("small.json", SAVED["array.json"])
    path = tmp_path / "large.json"
    path.write_text(json.dumps([{"answer": "word, " * 4000}] * 1500))
    tracemalloc.start()
    count, peak = sum(1 for _ in read_answers([path])), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1500 and peak < path.stat().st_size / 3


def test_rows_that_come_newest_first_are_put_in_order(read):
    rows = [("bot", "B.", 2), ("user", "B?", 2), ("bot", "A.", 1), ("user", "A?", 1)]
    header = ["chat_id", "role", "text", "date"]
    content = table([header, *(["c", role, text, f"2026-06-0{day}"] for role, text, day in rows)])
    assert seen(read("a.csv", content)) == [["c", "A?", "A.", "B?", "B."], ["c", "A?", "A."]]


@pytest.mark.parametrize(
    ("time", "other", "moment"),
    [
        ("01/06/2026 14:05", "13/06/2026", "2026-06-01 14:05"),
        ("6/1/26 2:05 PM", "6/13/26", "2026-06-01 14:05"),
        ("2026-06-01 14:05:00.963000", "", "2026-06-01 14:05"),
        (1780322700000, "", "2026-06-01 14:05"),
        ("01/06/2026", "02/06/2026", "None"),
        ("31/02/2026", "", "None"),
    ],
)
def test_a_date_is_read_as_the_others_show_or_not_at_all(read, time, other, moment):
    turn, _ = read("a.jsonl", [{"answer": "Yes.", "date": date} for date in (time, other)])
    assert str(turn.moment)[:16] == moment


@pytest.mark.parametrize("expected", ["fine", ["VALID", "VALID"]])
def test_an_unknown_label_does_not_cancel_the_check(read, expected):
    [turn] = read("a.jsonl", [{"answer": "Yes.", "expected": expected}])
    assert (turn.error, turn.expected, turn.answer) == (None, None, "Yes.")
    assert turn.warning.startswith("It expects")


def test_columns_can_be_named_nested_or_ignored(read):
    record = {"asked": "Can I?", "out": {"texts": ["Yes."]}, "expected": "an essay"}
    columns = ("question=Asked", "answer=out.texts[0]", "expected=")
    assert seen(read("a.jsonl", json.dumps(record), *columns)) == [[1, "Can I?", "Yes."]]
    with pytest.raises(InputError, match="did you mean `answer`"):
        Columns.parse(["anser=x"])


def test_facts_come_from_json_or_from_their_own_columns(read):
    rows = [["answer", "facts", "facts.b", "facts.c", "d"], ["Yes.", '{"a": 1}', "TRUE", "", "2"]]
    assert read("a.csv", table(rows))[0].facts == {"a": 1, "b": "TRUE"}


def test_each_assistant_text_is_a_turn_that_sees_only_what_came_before(read):
    messages = [
        said("user", "Hi"),
        said("assistant", [{"type": "tool_use", "id": "1", "name": "look", "input": {}}]),
        said("user", [{"type": "tool_result", "tool_use_id": "1", "content": "found"}]),
        said("assistant", [{"type": "text", "text": "One."}]),
        {"from": "human", "value": "And?"},
        {"speaker": "Bot", "text": "Two."},
    ]
    turns = read("a.jsonl", json.dumps({"messages": messages, "expected": "valid"}))
    assert seen(turns) == [
        [1, "Hi", "", "found", "One."],
        [1, "Hi", "", "found", "One.", "And?", "Two."],
    ]
    assert [(turn.number, turn.expected) for turn in turns] == [(1, None), (2, "VALID")]


def test_rows_of_interleaved_conversations_keep_their_own_history(read):
    rows = "Session ID,Sender,Text\nx,user,X?\ny,user,Y?\nx,bot,X.\ny,alien,?\ny,bot,Y.\n"
    turns = read("a.csv", rows)
    assert seen(turns[::2]) == [["x", "X?", "X."], ["y", "Y?", "", "Y."]]
    assert turns[1].error and turns[2].history[-1].unread


def test_a_decision_log_line_is_only_its_last_answer(read):
    messages = [
        said("user", "A?"),
        said("assistant", "A."),
        said("user", "B?"),
        said("assistant", "B."),
    ]
    line = {"id": "k", "request": "r", "result": None, "error": "x", "messages": messages}
    assert seen(read("log.jsonl", json.dumps(line))) == [["k", "A?", "A.", "B?", "B."]]
    messages[-1]["content"] = ""
    assert [(turn.number, turn.answer) for turn in read("log.jsonl", [line])] == [(2, "")]


def test_a_folder_gives_its_files_in_order(tmp_path):
    for name in ("b.jsonl", "a/c.CSV", "~$open.xlsx", ".git/x.json", "notes.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    assert [path.name for path in find_inputs([tmp_path])] == ["c.CSV", "b.jsonl"]


NAMES = """id answer messages role content facts expected type tool_calls data input output inputs
    outputs mapping comments author_id choices message source conversation_parts session_id time"""
KEYS = st.sampled_from(NAMES.split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["user", "assistant", "tool", "["]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(max_examples=150)
@given(
    content=VALUES.map(json.dumps).map(str.encode) | st.binary(max_size=40),
    opening=st.sampled_from([b"", b"", b"question,answer\n", b"PK\x03\x04", b"\x1f\x8b"]),
)
def test_any_file_gives_turns_or_errors_or_is_refused(read, content, opening):
    with suppress(InputError):
        assert all(turn.error or turn.messages for turn in read("any", opening + content))


@pytest.mark.parametrize("name", ["Conversation", "ticket_id"])
def test_one_customers_words_never_reach_anothers_conversation(read, name):
    rows = f"{name},role,text\n1,user,A?\n1,bot,A.\n2,user,B?\n2,bot,B.\n"
    assert seen(read("a.csv", rows)) == [["1", "A?", "A."], ["2", "B?", "B."]]


def test_a_pair_with_its_search_results_is_one_record(read):
    record = {"query": "Can I?", "response": "Yes.", "results": [{"text": "A passage"}]}
    assert [(turn.answer, turn.error) for turn in read("rag.jsonl", [record])] == [("Yes.", None)]
