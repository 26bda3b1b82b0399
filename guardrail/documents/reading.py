"""Reading a document of any supported kind."""

from __future__ import annotations

import html
import re
from pathlib import Path, PurePath

from guardrail.documents.document import MAX_CHARACTERS, MAX_PAGES, Document, too_long
from guardrail.documents.fidelity import checked
from guardrail.documents.html import read_html
from guardrail.documents.lines import assemble, text_lines, tidy, without_bullet
from guardrail.errors import Diagnostic, InputError
from guardrail.files import decode, read_bytes

_HTML = {".html", ".htm", ".xhtml"}
_MARKDOWN = {".md", ".markdown"}
_TEXT = {".txt", ".text", ".rst", ""}
_FORMATS = "give a PDF, DOCX, HTML, Markdown or text file"
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_LINK = re.compile(r"""!?\[([^\[\]]*)\]\([^()\s\[]*(?: "[^"\[]*")?\)""")
# In a line of Markdown: a list's number, the name of a code block, and what is struck out.
_NOT_TEXT = re.compile(r"^[\s>*+-]*(?:\d+[.)]|(?:```|~~~).*)|~~[^~]*~~")
_TAG = re.compile(r"\s*</?(?:!doctype|html|head|body|div|p|h[1-6]|li|[ou]l|table|t[rdh])[ >]", re.I)


def read_document(path: Path) -> Document:
    """Raises InputError for a file that is empty, encrypted, corrupt, unsupported or too large."""
    return parse_document(read_bytes(path), str(path))


def parse_document(data: bytes, name: str) -> Document:
    """`name` gives the format by its ending, and the place in diagnostics."""
    if not data.strip():
        raise InputError(Diagnostic("is empty", name))
    document = _parse(data, name, PurePath(name).suffix.lower())
    if not document.passages:
        raise InputError(Diagnostic("is empty: it holds no text", name))
    if (document.passages[-1].page or 0) > MAX_PAGES:
        raise too_long(name)
    return document


def _parse(data: bytes, name: str, ending: str) -> Document:
    if ending == ".pdf" or data.startswith(b"%PDF-"):
        from guardrail.documents.pdf import read_pdf

        return read_pdf(data, name)
    if ending == ".docx":
        from guardrail.documents.docx import read_docx

        if data.startswith(_OFFICE_CONTAINER):
            advice = "save it as DOCX, without a password"
            raise InputError(Diagnostic("is encrypted, or an old .doc file", name, help=advice))
        return read_docx(data, name)
    if ending not in _HTML | _MARKDOWN | _TEXT:
        raise InputError(Diagnostic(f"has the unsupported format `{ending}`", name, help=_FORMATS))
    text = decode(data, name)
    if "\0" in text:
        raise InputError(Diagnostic("is not a text file", name, help=_FORMATS))
    if ending in _HTML or (ending in _TEXT and _is_html(text)):
        from guardrail.documents.styles import without_hidden

        markup, hidden = without_hidden(text, name)
        return read_html(markup, name, hidden)
    if len(text) > MAX_CHARACTERS:
        raise too_long(name)
    if ending in _MARKDOWN:
        text = _LINK.sub(r"\1", re.sub(r"<br\s*/?>|\xa0", " ", text))
        source = (html.unescape(_NOT_TEXT.sub("", line)) for line in text.splitlines())
        return read_html(_markdown_to_html(text, name), name, source=source)
    source = (without_bullet(tidy(line)) for line in text.splitlines())
    return checked(Document(name, assemble(text_lines(text))), source)


def _is_html(text: str) -> bool:
    lines = [line for line in text[:20_000].splitlines() if line.strip()]
    tagged = sum(_TAG.match(line) is not None for line in lines)
    return tagged * 2 > len(lines) or re.match(r"(?i)\s*<(?:!doctype|html)", text) is not None


def _markdown_to_html(text: str, name: str) -> str:
    from markdown_it import MarkdownIt

    # This preset has tables, and keeps raw HTML as text: the reviewer sees all that the model does.
    # Its search for links is very slow on unmatched brackets, and only their words are needed.
    parser = MarkdownIt("js-default").disable(["link", "image", "reference"])
    tokens = parser.parse(text)
    deepest = parser.options["maxNesting"]  # beyond this, the parser drops text without a word
    if any(token.level >= deepest - 1 for token in tokens):
        raise InputError(Diagnostic(f"is nested more than {deepest} levels deep", name))
    markup: str = parser.renderer.render(tokens, parser.options, {})
    return markup
