"""Which runs of a DOCX Word would not show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal
from xml.etree.ElementTree import Element, fromstring

Shown = Literal["inline", "apart", "hidden"]  # apart: in a text box, or struck out
Format = dict[str, str]

_SMALLEST = 5  # half points
_CONTRAST = 24  # of 255
_OFF = ("0", "false", "off")
_WHITE, _UNKNOWN = "FFFFFF", "unknown"


class WordStyles:
    def __init__(self, styles: bytes | None) -> None:
        root = fromstring(styles or b"<styles/>")
        self._styles = {_value(each, "styleId"): each for each in root.iterfind("{*}style")}
        self._formats: dict[str, Format] = {}
        self._defaults = _format(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))

    def runs(self, root: Element) -> Iterator[tuple[Element, str, Shown]]:
        """Each run that has text, in order."""
        page = _value(root.find("{*}background"), "color") or _WHITE
        pending = [(root, {**self._defaults, "fill": page})]
        while pending:
            node, around = pending.pop()
            tag = node.tag.rpartition("}")[2]
            if tag in ("p", "r", "tbl", "tc"):
                around = around | self._own(node.find(f"{{*}}{tag}Pr"), tag)
            elif tag == "txbxContent":
                around = around | {"fill": _UNKNOWN, "apart": ""}
            if tag == "r" and (text := "".join(t.text or "" for t in node.iterfind("{*}t"))):
                yield node, text, _shown(around)
            if tag not in ("del", "moveFrom") and not tag.endswith("Pr"):
                pending += ((child, around) for child in reversed(node))

    def _own(self, properties: Element | None, tag: str) -> Format:
        named = None if properties is None else properties.find(f"{{*}}{tag}Style")
        return self._styled(_value(named)) | _format(properties)

    def _styled(self, id: str) -> Format:
        if id not in self._formats:
            found = self._formats.setdefault(
                id, {}
            )  # set first, since styles may be based on each other
            if (style := self._styles.get(id)) is not None:
                found |= self._styled(_value(style.find("{*}basedOn")))
                found |= _format(style.find("{*}pPr")) | _format(style.find("{*}rPr"))
                if _value(style, "type") == "table" and style.find(".//{*}shd") is not None:
                    found["fill"] = _UNKNOWN  # it depends on the row
        return self._formats[id]


def _value(node: Element | None, name: str = "val") -> str:
    attributes = {} if node is None else node.attrib
    return next((value for key, value in attributes.items() if key.endswith("}" + name)), "")


def _format(properties: Element | None) -> Format:
    found: Format = {}
    for node in () if properties is None else properties:
        tag = node.tag.rpartition("}")[2]
        if tag in ("vanish", "strike", "color", "sz"):
            found[tag] = _value(node)
        elif tag == "shd" and _value(node, "fill") not in ("", "auto"):
            found["fill"] = _value(node, "fill")
        elif tag == "highlight" and _value(node) not in ("none", "white"):
            found["fill"] = _UNKNOWN
    return found


def _shown(format: Format) -> Shown:
    size = format.get("sz", "")
    tiny = size.isdecimal() and int(size) < _SMALLEST
    try:
        pairs = zip(bytes.fromhex(format["color"]), bytes.fromhex(format["fill"]), strict=True)
        faint = all(abs(ink - paper) < _CONTRAST for ink, paper in pairs)
    except (KeyError, ValueError):  # "auto" always contrasts
        faint = False
    if format.get("vanish", "0") not in _OFF or tiny or faint:
        return "hidden"
    return "apart" if "apart" in format or format.get("strike", "0") not in _OFF else "inline"
