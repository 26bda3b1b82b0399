"""Small PDF and DOCX files, built in memory."""

import io
import zipfile

import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def _named(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(f"/{value}") if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def text_at(x, y, text, size=10, font="F"):
    return f"BT /{font} {size} Tf 1 0 0 1 {x} {y} Tm ({text}) Tj ET\n"


def column(*lines):
    return "".join(text_at(72, 700 - 12 * index, line) for index, line in enumerate(lines))


PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def pdf(*pages, password=None):
    writer = pypdf.PdfWriter()
    for content in pages:
        page = writer.add_blank_page(612, 792)
        fonts = {
            name: _named(Type="Font", Subtype="Type1", BaseFont=base, Encoding="WinAnsiEncoding")
            for name, base in (("F", "Helvetica"), ("B", "Helvetica-Bold"))
        }
        page[NameObject("/Resources")] = _named(Font=_named(**fonts))
        stream = DecodedStreamObject()
        stream.set_data(content.encode("cp1252"))
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    data = io.BytesIO()
    writer.write(data)
    return data.getvalue()


def paragraph(text, style=None):
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{styled}<w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body, footer=None, styles=None):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        root = f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", root)
        if styles:
            archive.writestr("word/styles.xml", f'<w:styles xmlns:w="{_WORD}">{styles}</w:styles>')
        if footer:
            archive.writestr("word/footer1.xml", f'<w:ftr xmlns:w="{_WORD}">{footer}</w:ftr>')
    return data.getvalue()
