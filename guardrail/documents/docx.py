"""DOCX into passages."""

from __future__ import annotations

import html
import io
import re
import zipfile
from xml.etree import ElementTree

import mammoth

from guardrail.documents.document import Document
from guardrail.documents.html import PAGE_TURN, read_html
from guardrail.documents.word_styles import WordStyles
from guardrail.errors import Diagnostic, InputError

MAX_XML_BYTES = 100 * 2**20
MAX_XML_TAGS = 3_000_000

_BODY = re.compile(r"word/document\d*\.xml")
_MARGIN = re.compile(r"word/(?:header|footer)\d*\.xml")
_WORDED = re.compile(r"word/(?:document|header|footer|footnotes|endnotes)\d*\.xml")
_STYLES = "p[style-name='Title'] => h1:fresh"


def read_docx(data: bytes, name: str) -> Document:
    try:
        parts = _xml_parts(data, name)
        hidden, source = _take_out_hidden(parts)
        markup = _body(parts) + _headers_and_footers(parts)
    except InputError:
        raise
    except Exception as error:  # on a damaged file, zipfile and mammoth raise nearly anything
        problem = Diagnostic(f"is a corrupt DOCX: {str(error)[:200]}", name, help="save it again")
        raise InputError(problem) from error
    return read_html(markup, name, hidden, source)


def _xml_parts(data: bytes, name: str) -> dict[str, bytes]:
    too_big = Diagnostic(
        f"unpacks to more than the limit of {MAX_XML_BYTES // 2**20} MB or {MAX_XML_TAGS:,} tags",
        name,
        help="split it, or save it as a PDF",
    )
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [e for e in archive.infolist() if e.filename.endswith((".xml", ".rels"))]
        if sum(entry.file_size for entry in entries) > MAX_XML_BYTES:
            raise InputError(too_big)
        parts = {}
        for entry in entries:
            # Reading only the declared size keeps an archive that understates it harmless.
            with archive.open(entry) as part:
                parts[entry.filename] = part.read(entry.file_size)
    if sum(part.count(b"<") for part in parts.values()) > MAX_XML_TAGS:
        raise InputError(too_big)
    if not any(map(_BODY.fullmatch, parts)):
        raise InputError(Diagnostic("is a ZIP archive, but no Word document", name))
    return parts


def _take_out_hidden(parts: dict[str, bytes]) -> tuple[list[str], list[str]]:
    """Changes the parts. Returns the hidden text, and the text of the body that stays."""
    styles = WordStyles(parts.get("word/styles.xml"))
    hidden: list[str] = []
    source: list[str] = []
    for path in sorted(filter(_WORDED.fullmatch, parts)):
        is_body = _BODY.fullmatch(path)
        root = ElementTree.fromstring(_mark_pages(parts[path]) if is_body else parts[path])
        for run, text, shown in styles.runs(root):
            if shown == "hidden":
                hidden.append(text)
                for node in run.iterfind("{*}t"):
                    node.text = PAGE_TURN * (node.text or "").count(PAGE_TURN)
            elif shown == "inline" and is_body:
                source.append(text)
        parts[path] = ElementTree.tostring(root)
    return hidden, source


def _body(parts: dict[str, bytes]) -> str:
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for path, part in parts.items():
            archive.writestr(path, part)
    no_pictures = mammoth.images.img_element(lambda _: {})
    return str(mammoth.convert_to_html(package, style_map=_STYLES, convert_image=no_pictures).value)


def _mark_pages(body: bytes) -> bytes:
    """A DOCX has pages only where Word noted how it last laid them out."""
    mark, turn = b"<w:lastRenderedPageBreak/>", f"<w:t>{PAGE_TURN}</w:t>".encode()
    # A row that runs over a page has the mark in each of its cells.
    stretches = re.split(rb"(?=<w:tr[ >])|(?<=</w:tr>)", body) if mark in body else [body]
    return b"".join(s.replace(mark, turn, 1 if s.endswith(b"</w:tr>") else -1) for s in stretches)


def _headers_and_footers(parts: dict[str, bytes]) -> str:
    texts = (
        "".join(
            node.text or "" if node.tag.endswith("}t") else " " * node.tag.endswith("}tab")
            for node in paragraph.iter()
        ).strip()
        for path in sorted(filter(_MARGIN.fullmatch, parts))
        for paragraph in ElementTree.fromstring(parts[path]).iterfind(".//{*}p")
    )
    worded = [text for text in dict.fromkeys(texts) if re.search(r"(?i)\b(?!page)[a-z]{3}", text)]
    paragraphs = "".join(f"<p>{html.escape(text)}</p>" for text in worded)
    return paragraphs and f"<h1>Page headers and footers</h1>{paragraphs}"
