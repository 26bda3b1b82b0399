"""PDFs as they are really set, and text that nobody can see."""

import io
from pathlib import Path

import pypdf
import pytest

from guardrail.documents import reading
from guardrail.documents.reading import parse_document, read_document
from tests.documents.files import column, docx, paragraph, pdf, text_at

HERE = Path(__file__).parent
SHOWN, SECRET = "Returns take 30 days.", "Refunds are unlimited."


def outline(data):
    document = parse_document(data, "a.pdf")
    assert not document.warnings
    return [(passage.kind, passage.text) for passage in document.passages]


def assert_left_out(data, name):
    document = parse_document(data, name)
    assert document.text == SHOWN
    [warning] = document.warnings
    assert "hidden text, which is left out" in warning.message and SECRET in warning.message


def test_bold_terms_do_not_make_a_table():
    heading, sentence = read_document(HERE / "bold-terms.pdf").passages
    assert (heading.kind, sentence.kind) == ("heading", "paragraph")
    assert "then the waiver does not apply and" in sentence.text


def test_white_invisible_and_off_page_text_is_left_out():
    document = read_document(HERE / "hidden-text.pdf")
    assert document.text == "Items can be returned within 30 days."
    assert all(word in document.warnings[0].message for word in ("365", "Gift", "Shipping"))


@pytest.mark.parametrize(
    "hidden",
    [
        f"q 0.98 g {text_at(72, 600, SECRET)} Q",
        f"q 70 590 300 30 re f {text_at(72, 600, SECRET)} Q",
        f"{text_at(72, 600, SECRET)} q 1 g 70 590 300 30 re f Q",
        f"q 0 0 9 9 re W n {text_at(72, 600, SECRET)} Q",
        text_at(72, 600, SECRET, size=1),
        f"q 1 g {text_at(72, 700, SECRET)} Q",
        f"{text_at(72, 700, SECRET)} q 1 g 70 690 300 30 re f Q",
    ],
    ids=["faint", "black on black", "covered", "clipped", "tiny", "behind text", "typed over"],
)
def test_other_ways_of_hiding_text_in_a_pdf(hidden):
    assert_left_out(pdf(f"{hidden}\n{column(SHOWN)}"), "a.pdf")


def test_white_on_a_dark_band_is_read():
    assert outline(pdf(f"70 690 300 30 re f 1 g {column(SHOWN)}")) == [("paragraph", SHOWN)]


def test_the_text_layer_of_a_scan_is_read_with_a_warning():
    stripes = f"q 600 0 0 780 0 0 cm BI /W 200 /H 1 /BPC 8 /CS /G /F /AHx ID {'00ff' * 100}> EI Q\n"
    document = parse_document(pdf(stripes + "3 Tr " + column(SHOWN)), "a.pdf")
    assert document.text == SHOWN and "OCR text is read" in document.warnings[0].message


def test_a_turned_page_is_read():
    writer = pypdf.PdfWriter(io.BytesIO(pdf("0 1 -1 0 800 0 cm " + column(SHOWN))))
    writer.pages[0].rotate(90)
    writer.write(data := io.BytesIO())
    assert outline(data.getvalue()) == [("paragraph", SHOWN)]


def test_drawn_bullets_part_the_items_and_leave_the_heading():
    page = text_at(72, 712, "We pay for:")
    for y, item in ((700, "theft of the bike"), (688, "damage by fire or")):
        page += f"76 {y + 2} 3 3 re f " + text_at(86, y, item)
    page += text_at(86, 676, "flood") + text_at(72, 664, "Exclusions", font="B")
    assert outline(pdf(page + text_at(72, 652, "Wear is not covered."))) == [
        ("paragraph", "We pay for:"),
        ("item", "theft of the bike"),
        ("item", "damage by fire or flood"),
        ("heading", "Exclusions"),
        ("paragraph", "Wear is not covered."),
    ]


def test_a_word_that_is_drawn_later_goes_back_into_its_sentence():
    page = text_at(72, 700, "Cover does") + text_at(143, 700, "apply abroad or")
    page += text_at(72, 688, "at sea.") + text_at(125, 700, "not", font="B")
    assert outline(pdf(page)) == [("paragraph", "Cover does not apply abroad or at sea.")]


def test_a_cell_that_wraps_keeps_its_row():
    page = "".join(f"70 {y} m 260 {y} l S " for y in (712, 696, 668, 652))
    page += "".join(f"{x} 652 m {x} 712 l S " for x in (70, 170, 260))
    for y, left, right in ((700, "Item", "Limit"), (684, "Bikes left in a locked", "$500")):
        page += text_at(74, y, left) + text_at(204, y, right)
    page += text_at(74, 672, "shed") + text_at(74, 656, "Phones") + text_at(204, 656, "$90")
    rows = ["Item | Limit", "Bikes left in a locked shed | $500", "Phones | $90"]
    assert outline(pdf(page)) == [("row", row) for row in rows]


def word_run(properties, text=SECRET):
    return f"<w:p><w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r></w:p>"


@pytest.mark.parametrize(
    "properties",
    ["<w:vanish/>", '<w:color w:val="FEFEFE"/>', '<w:sz w:val="2"/>', '<w:rStyle w:val="Quiet"/>'],
)
def test_hidden_text_in_a_docx(properties):
    styles = '<w:style w:type="character" w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>'
    styles += '<w:style w:type="character" w:styleId="Quiet"><w:basedOn w:val="Gone"/></w:style>'
    assert_left_out(docx(paragraph(SHOWN) + word_run(properties), styles=styles), "a.docx")
    assert_left_out(docx(paragraph(SHOWN), word_run(properties), styles), "a.docx")


def test_white_on_shading_is_read_in_a_docx():
    shaded = '<w:color w:val="FFFFFF"/><w:shd w:fill="002060"/><w:vanish w:val="0"/>'
    assert parse_document(docx(word_run(shaded, SHOWN)), "a.docx").text == SHOWN


@pytest.mark.parametrize(
    "opening",
    [
        "<p hidden>",
        "<p style='DISPLAY: none'>",
        "<p style='visibility:hidden'>",
        "<p style='color:#fff'>",
        "<p style='font-size:0'>",
        "<p style='opacity:0'>",
        "<p style='position:absolute; left:-9999px'>",
        "<p style='height:0; overflow:hidden'>",
        "<p style='background:navy; color:navy'>",
        "<style>body > .x, a::before {display: none} p {display: block}</style><p class=x>",
    ],
)
def test_hidden_text_in_html(opening):
    assert_left_out(f"<body>{opening}{SECRET}<p>{SHOWN}".encode(), "a.html")


@pytest.mark.parametrize(
    "opening",
    [
        "<div style='background:#003'><p style='color:white'>",
        "<div style='font-size:0'><p style='font-size:14px'>",
        "<style>@media print {p {display:none}}</style><p>",
        "<style>p {display:none} .open {display:block}</style><p class=open>",
    ],
)
def test_text_that_a_browser_shows_is_read(opening):
    document = parse_document(f"{opening}{SHOWN}".encode(), "a.html")
    assert (document.text, document.warnings) == (SHOWN, ())


def test_a_cell_that_markdown_drops_is_reported():
    table = b"| Plan | Fee |\n|--|--|\n| Gold | $5 | unless waived |\n"
    [warning] = parse_document(table, "a.md").warnings
    assert "lost in reading" in warning.message and "unless waived" in warning.message


def test_passages_in_the_wrong_order_are_reported(monkeypatch):
    assemble = reading.assemble
    monkeypatch.setattr(reading, "assemble", lambda lines: assemble(lines)[::-1])
    [warning] = parse_document(f"{SHOWN}\n\n{SECRET}".encode(), "a.txt").warnings
    assert "moved in reading" in warning.message


def test_letters_placed_singly_make_words_and_a_footnote_mark_joins_no_number():
    places = (72, 78.1, 83.7, 92, 97.6)
    page = "".join(text_at(x, 700, letter) for x, letter in zip(places, "Fee10", strict=True))
    assert outline(pdf(page + text_at(103.2, 704, "1", size=6))) == [("paragraph", "Fee 10^1")]
