import pytest
from hypothesis import given
from hypothesis import strategies as st

from guardrail.documents import docx as docx_reader
from guardrail.documents.reading import parse_document, read_document
from guardrail.errors import InputError
from tests.documents.files import PICTURE, column, docx, paragraph, pdf, text_at


def outline(data, name):
    document = parse_document(data.encode() if isinstance(data, str) else data, name)
    return [(passage.kind, passage.text) for passage in document.passages]


FEES = [
    ("heading", "Late Fees"),
    ("paragraph", "A fee is due if:"),
    ("item", "the payment is late"),
    ("item", "nobody told us"),
    ("row", "Days | Fee"),
    ("row", "1 to 5 | $10"),
]
MARKDOWN = """# Late Fees

A **fee** is
due [if](https://example.com):

- the payment is late
- nobody told us

| Days | Fee |
|---|---|
| 1 to 5 | $10 |
"""
HTML = """<html><head><title>Site</title><style>p {}</style></head><body><nav><a>Home</a></nav>
<h1>Late Fees</h1><p>A <b>fee</b> is&nbsp;due if:
<ul><li>the payment is late<li><p>nobody told us</p></ul>
<table><tr><th>Days<th>Fee<tr><td>1 to 5</td><td><p>$10</p></td></tr></table>
<script>alert("<p>no</p>")</script></body></html>"""
TEXT = """Late Fees

A fee is
due if:
* the payment is late
•\tnobody told us

Days\tFee
1 to 5    $10
"""


@pytest.mark.parametrize(
    ("name", "content"), [("a.md", MARKDOWN), ("a.HTML", HTML), ("a.txt", HTML), ("a.txt", TEXT)]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_text_format_gives_the_same_passages(name, content, encoding):
    assert outline(content.replace("\n", "\r\n").encode(encoding), name) == FEES


def test_pdf_keeps_headings_lists_and_rows():
    page = text_at(72, 730, "Late Fees", 14, "B")
    page += column("A fee is", "due if:", "• the payment is late", "• nobody told us")
    for y, cells in ((640, ["Days", "Fee"]), (628, ["1 to 5", "$10"])):
        page += text_at(72, y, cells[0]) + text_at(200, y, cells[1])
    assert outline(pdf(page), "a.pdf") == FEES


def test_close_cells_show_by_lining_up():
    rows = [("United States", "200", "75"), ("Rest of the world", "180", "60")]
    page = "".join(
        text_at(x, 700 - 12 * index, cell)
        for index, row in enumerate(rows)
        for x, cell in zip((72, 156, 180), row, strict=True)
    )
    assert outline(pdf(page), "a.pdf") == [("row", " | ".join(row)) for row in rows]


def test_text_without_full_stops_still_has_sentences():
    document = parse_document(b"word " * 3000, "a.txt")
    assert max(end - start for start, end in document.sentences(0)) <= 2002


def test_a_sentence_runs_over_the_page_and_past_the_footer():
    def page(number, *lines):
        return (
            column(*lines) + text_at(72, 52, "Staff handbook") + text_at(72, 40, f"Page {number}")
        )

    pages = page(1, "One.", "Two.", "Leave lasts for"), page(2, "ten days. It is paid.", "End.")
    document = parse_document(pdf(*pages), "a.pdf")
    [(start, _)] = document.find("Leave lasts for ten days")
    [(later, _)] = document.find("It is paid")
    assert (document.page_at(start), document.page_at(later)) == (1, 2)
    assert document.text.count("Staff handbook") == 1
    assert "Page" not in document.text


def test_scanned_and_garbled_pages_are_named():
    garbled = column("All full &me staff on vaca&on need no ac&ve permit.")
    document = parse_document(pdf(column("Fine."), PICTURE, garbled), "a.pdf")
    scanned, broken = (warning.message for warning in document.warnings)
    assert scanned.startswith("page 2 looks scanned")
    assert broken.startswith('page 3 has garbled text, such as "&me"')


def test_docx_keeps_insertions_pages_and_footers_but_not_deletions():
    changed = (
        "<w:p><w:r><w:lastRenderedPageBreak/><w:t>Leave is </w:t></w:r>"
        "<w:del><w:r><w:delText>10</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>12</w:t></w:r></w:ins><w:r><w:t> days.</w:t></w:r></w:p>"
    )
    data = docx(paragraph("Leave", "Heading1") + changed, footer=paragraph("For staff only."))
    heading, body, _, footer = parse_document(data, "a.docx").passages
    assert (heading.kind, heading.page) == ("heading", 1)
    assert (body.text, body.page) == ("Leave is 12 days.", 2)
    assert footer.text == "For staff only."


def test_merged_cells_are_repeated_in_each_row():
    table = "<table><tr><td rowspan=2>Gold<td>Europe<td>2<tr><td colspan=2>none</table>"
    assert outline(table, "a.html") == [("row", "Gold | Europe | 2"), ("row", "Gold | none | none")]


def test_lists_keep_their_numbers_and_depth():
    passages = parse_document(b"3. one\n   - inner\n4. two\n", "a.md").passages
    assert [(p.text, p.level) for p in passages] == [("3. one", 1), ("inner", 2), ("4. two", 1)]


def test_numbers_are_not_changed_by_markup():
    markup = "<p>Up to <s>20</s> 10<sup>1</sup> days</p>"
    assert outline(markup, "a.html") == [("paragraph", "Up to 10^1 days")]


def test_markup_in_markdown_stays_text():
    assert outline("Say <script>x</script>.", "a.md") == [("paragraph", "Say <script>x</script>.")]


@pytest.mark.parametrize("line", ["No Refunds After Opening", "Fee: $30", "Staff Must Sign"])
def test_a_short_rule_is_not_taken_for_a_heading(line):
    assert outline(f"{line}\nThat is all.", "a.txt")[0] == ("paragraph", line)
    assert outline(f"**{line}**", "a.md") == [("paragraph", line)]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", b" \n", "is empty"),
        ("a.html", b"<p> </p>", "holds no text"),
        ("a.pdf", b"not one", "corrupt PDF"),
        ("a.pdf", pdf(column("Text."))[:300], "corrupt PDF"),
        ("a.pdf", pdf(column("Text."), password="secret"), "is encrypted"),
        ("a.pdf", pdf(PICTURE), "blank or scanned"),
        ("a.docx", b"PK\x03\x04 broken", "corrupt DOCX"),
        ("a.docx", docx("<w:p>"), "corrupt DOCX"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "is encrypted"),
        ("a.xlsx", b"PK", "unsupported format `.xlsx`"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        ("a.md", b">" * 200 + b" Deep.", "nested more than 100"),
        ("a.html", b"<div hidden>" * 6000, "limit of 5,000 levels"),
        ("a.html", b"<p style='color:" + b"(" * 9000 + b"'>x", "limit of 5,000 levels"),
        ("a.txt", b"page.\f" * 2001, "limit of 2,000 pages"),
        ("a.html", b"<tr><td colspan=99>" + b"x" * 200_000, "limit of 2,000 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_their_cause(name, data, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_document(data, name)
    assert str(caught.value).startswith(name)


def test_a_pdf_that_opens_without_a_password_is_read():
    assert outline(pdf(column("Text."), password=""), "a.pdf") == [("paragraph", "Text.")]


def test_too_many_pdf_pages():
    with pytest.raises(InputError, match="limit of 2,000 pages"):
        parse_document(pdf(*[""] * 2001), "a.pdf")


@pytest.mark.parametrize("limit", ["MAX_XML_BYTES", "MAX_XML_TAGS"])
def test_a_zip_bomb_is_refused(monkeypatch, limit):
    monkeypatch.setattr(docx_reader, limit, 10_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        parse_document(docx("<w:p/>" * 20_000), "a.docx")


def test_a_file_over_50_mb_is_refused(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(51 * 2**20)
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_document(tmp_path / "a.pdf")


_PIECES = ["<p>", "</p>", "<li>", "<ol>", "</ol>", "<table>", "</table>", "<tr>", "</tr>", "<td>"]
_PIECES += ["</td>", "<h2>", "<b>", "\n", "\n\n", "- ", "1. ", "| ", "# ", "\t", ". ", "é😀 "]


@given(st.lists(st.sampled_from(_PIECES), max_size=30), st.sampled_from(["html", "md", "txt"]))
def test_no_word_is_lost_whatever_the_markup(pieces, ending):
    text = "start " + "".join(f"{piece} Word{index}x " for index, piece in enumerate(pieces))
    document = parse_document(text.encode(), f"a.{ending}")
    spans = [span for index in range(len(document.passages)) for span in document.sentences(index)]
    sentences = " ".join(document.text[start:end] for start, end in spans)
    assert sentences.split() == document.text.split()
    assert all(f"Word{index}x" in sentences for index in range(len(pieces)))


def test_public_documents(public_data):
    folder = public_data / "documents"
    paths = [*folder.glob("*.pdf"), *folder.glob("docx-*"), folder / "handbook-1p.docx"]
    read = {path.name: read_document(path) for path in paths}
    garbled = {name for name, document in read.items() if "garbled" in str(document.warnings)}
    assert garbled == {"LoA_sample_policy_data.pdf", "Mortgage approval.pdf"}
