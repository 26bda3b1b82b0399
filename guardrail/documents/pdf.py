"""PDF into passages, with a warning for each page that cannot be trusted."""

from __future__ import annotations

import io
import logging
import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import pairwise
from typing import Any

import pdfplumber
import pypdf
import pypdfium2  # type: ignore[import-untyped, unused-ignore]

from guardrail.documents.document import (
    CELL_SEPARATOR,
    MAX_CHARACTERS,
    MAX_PAGES,
    Document,
    too_long,
)
from guardrail.documents.fidelity import checked, hidden_text, letters, quoting
from guardrail.documents.lines import Line, assemble, without_bullet
from guardrail.documents.pdf_layout import Printed, printed_lines
from guardrail.documents.pdf_words import SCANNED_BELOW, Sheet
from guardrail.errors import Diagnostic, InputError

# These log each repair that they make, with whole font tables. What matters is warned of by page.
for library in ("pypdf", "pdfminer"):
    logging.getLogger(library).addHandler(logging.NullHandler())

_GARBLED = re.compile(
    r"\S{0,20}(?:\ufffd|\(cid:\d+\)|[a-z][\ue000-\uf8ffƟƩŌƫ]|[a-z]{2}[&!#%*+=<>^~\d][a-z]{2}"
    r"|(?<!\S)&[a-z]{2}|\b[a-z]{2,20}[A-Z][a-z]{1,4}\b)\S{0,20}"
)
_ADDRESS = re.compile(r"@|://|www\.|\.(?:com|gov|org)")
_OCR_HELP = "run it through OCR (for example ocrmypdf), or use the file that it was made from"
_HEAD = 250  # points below the top of the page
_ONE_AT_A_TIME = threading.Lock()  # PDFium has global state


def read_pdf(data: bytes, name: str) -> Document:
    try:
        with _ONE_AT_A_TIME:
            pages, warnings = _read_pages(data, name)
    except InputError:
        raise
    except Exception as error:  # on a damaged file, the libraries raise nearly anything
        problem = Diagnostic(f"is a corrupt PDF: {str(error)[:200]}", name, help="export it again")
        raise InputError(problem) from error
    if not any(pages):
        blank = Diagnostic("has no text: it is blank or scanned", name, help=_OCR_HELP)
        raise InputError(blank, *(each for each in warnings if "hidden" in each.message))
    lines = list(_lines(_without_furniture(pages)))
    document = Document(name, assemble(lines), tuple(warnings))
    return checked(document, (without_bullet(line.text) for line in lines))


def _read_pages(data: bytes, name: str) -> tuple[list[list[Printed]], list[Diagnostic]]:
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError(Diagnostic("is encrypted", name, help="save a copy without the password"))
    if len(reader.pages) > MAX_PAGES:
        raise too_long(name)

    @cache
    def ruled() -> Any:
        return pdfplumber.open(io.BytesIO(data)).pages

    pages, warnings, size = [], [], 0
    with closing(pypdfium2.PdfDocument(data)) as file:
        for index in range(len(file)):
            with closing(file[index]) as page:
                sheet, place = Sheet(page), f"page {index + 1}"
            pages.append(printed_lines(sheet, lambda index=index: ruled()[index]))  # type: ignore[misc]
            text = " ".join(line.text for line in pages[-1])
            if (size := size + len(text)) > MAX_CHARACTERS:
                raise too_long(name)
            warnings += hidden_text(name, sheet.hidden, place)
            if fault := _fault(sheet, text) or _lost(reader.pages[index], sheet, text):
                warnings.append(Diagnostic(f"{place} {fault}", name, help=_OCR_HELP))
    return pages, warnings


def _lost(page: pypdf.PageObject, sheet: Sheet, text: str) -> str | None:
    """Words that a second reader, pypdf, finds on the page."""
    ours = (
        letters(text + "".join(sheet.hidden))
        + " "
        + letters("".join(w.text for w in sheet.everything))
    )
    theirs = dict.fromkeys(re.findall(r"[^\W_]+", page.extract_text()))
    lost = [word for word in theirs if letters(word) not in ours]
    return f"has words that were lost in reading: {quoting(lost)}" if lost else None


def _fault(sheet: Sheet, text: str) -> str | None:
    if sheet.is_ocr:
        return "is a scan: its OCR text is read, and may differ from the picture"
    if len(text) < SCANNED_BELOW and sheet.has_picture:
        return "looks scanned: its picture is not read"
    if not text:
        return "has no text that can be read"
    odd = [word for word in text.split() if _GARBLED.search(word) and not _ADDRESS.search(word)]
    # One such word may be a brand name.
    if len(set(odd)) > 2 or "\ufffd" in text or sum(map(str.isalnum, text)) < len(text) / 5:
        shown = ", ".join(f'"{word[:30]}"' for word in list(dict.fromkeys(odd or [text]))[:3])
        return f"has garbled text, such as {shown}"
    return None


def _running_forms(text: str, page: int) -> set[str]:
    """What stays the same from page to page if this line is a running header or footer."""
    text = text.replace(CELL_SEPARATOR, " ")
    return {text} | {
        f"{text[: found.start()]}<page{int(found.group()) - page:+}>{text[found.end() :]}"
        for found in re.finditer(r"(?<!\d)\d{1,6}(?!\d)", text[:200])
    }


def _without_furniture(pages: list[list[Printed]]) -> list[list[Printed]]:
    """Page numbers go; running headers and footers are kept once, as they may state something."""
    margins = [
        [(line, _running_forms(line.text, number)) for line in _outermost(page)]
        for number, page in enumerate(pages, 1)
    ]
    seen = Counter(form for page in margins for form in {f for _, forms in page for f in forms})
    dropped: set[int] = set()
    kept: set[str] = set()
    # The first header and the last footer are the ones that interrupt no sentence.
    entries = [entry for page in margins for entry in page]
    headers = [entry for entry in entries if entry[0].y < _HEAD]
    footers = [entry for entry in entries if entry[0].y >= _HEAD]
    for line, forms in headers + footers[::-1]:
        running = {form for form in forms if seen[form] >= max(2, len(pages) * 0.4)}
        numbering = re.fullmatch(r"(?i)[\W\d]*(?:page[\W\d]*)?(?:of[\W\d]*)?", line.text[:200])
        if running and (numbering or running & kept):
            dropped.add(id(line))
        kept |= running
    return [[line for line in page if id(line) not in dropped] for page in pages]


def _outermost(page: list[Printed]) -> Iterator[Printed]:
    """Up to two lines that stand apart at the top of the page, and likewise at its foot."""
    ordered = sorted(page, key=lambda line: line.y)
    for edge in (ordered[:3], ordered[:-4:-1]):
        for count, (outer, inner) in enumerate(pairwise(edge), 1):
            if abs(outer.y - inner.y) > 2 * outer.size:
                yield from edge[:count]
                break


def _lines(pages: Sequence[list[Printed]]) -> Iterator[Line]:
    sizes: dict[int, int] = defaultdict(int)
    for line in (line for page in pages for line in page):
        sizes[round(line.size)] += len(line.text)
    body = max(sizes, key=lambda size: sizes[size], default=0)
    larger = sorted((size for size in sizes if size > body * 1.1), reverse=True)
    for number, page in enumerate(pages, 1):
        drops = [line.y - above.y for above, line in pairwise(page)]
        steps = sorted(drop for drop in drops if drop > body / 2)
        leading = steps[len(steps) // 4] if steps else math.inf
        for line, drop in zip(page, [0, *drops], strict=False):
            if drop > 1.35 * leading * max(1, line.size / max(body, 1)):
                yield Line("", number)
            size = round(line.size)
            rank = larger.index(size) + 1 if size in larger else line.bold * (len(larger) + 1)
            yield Line(line.text, number, round(line.words[0].left / 6), min(rank, 6), line.is_row)
