"""Taking out of an HTML page what its own styles hide. No other file is fetched, or script run."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any

import tinycss2  # type: ignore[import-untyped, unused-ignore]
from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2.color3 import parse_color  # type: ignore[import-untyped, unused-ignore]

from guardrail.errors import Diagnostic, InputError

Style = dict[str, str]

_CONTRAST = 0.1
_INHERITED = ("color", "font-size", "visibility", "background-color")
_PIXELS = {"em": 16, "rem": 16, "%": 0.16, "pt": 1.33, "vw": 12, "vh": 8}
_OFFSETS = ("left", "top", "margin-left", "margin-top", "text-indent")
_SIZES = ("width", "height", "max-width", "max-height")
_WATCHED = {*_INHERITED, *_OFFSETS, *_SIZES, "display", "opacity", "overflow"}
MAX_DEPTH, MAX_STYLED, MAX_MATCHING = 5_000, 1_000_000, 200_000_000  # last: selectors times tags
_NO_TEXT = ("script", "style", "head", "template", "nav", "svg", "noscript")


def without_hidden(markup: str, name: str) -> tuple[str, list[str]]:
    """The page that is left, and the text that was taken out."""
    if not re.search(r"(?i)style|hidden|color", markup):
        return markup, []
    try:
        return _without_hidden(markup)
    except RecursionError:
        message = f"has more than the limit of {MAX_DEPTH:,} levels or {MAX_STYLED:,} styles"
        raise InputError(Diagnostic(message, name, help="save it as a PDF")) from None


def _without_hidden(markup: str) -> tuple[str, list[str]]:
    """Raises RecursionError past a limit."""
    nesting = re.findall(r"(?i)<(/?)(?:div|section|blockquote|[ou]l|table|span)\b", markup)
    if max(accumulate(-1 if closing else 1 for closing in nesting), default=0) > MAX_DEPTH:
        raise RecursionError
    page = LexborHTMLParser(markup)
    declared = _cascade(page, markup.count("<"))
    hidden: list[Any] = []
    pending: list[tuple[Any, Style, bool]] = [(page.root, {"background-color": "white"}, False)]
    while pending:
        node, around, gone = pending.pop()
        if node.is_text_node and (gone or _unreadable(around)):
            hidden.append(node)
        elif node.is_element_node and node.tag not in _NO_TEXT:
            style = {key: around[key] for key in _INHERITED if key in around}
            style |= _own(node, declared[node.mem_id])
            gone = gone or _removed(style)
            if gone and node.tag == "img":
                node.attrs["alt"] = ""
            pending += ((child, style, gone) for child in reversed([*node.iter(include_text=True)]))
    texts = [node.text_content for node in hidden]
    for node, text in zip(hidden, texts, strict=True):
        if text.strip():
            node.decompose()
    return (page.html or "") if any(map(str.strip, texts)) else markup, texts


def _cascade(page: Any, tags: int) -> dict[int, list[tuple[object, str, str]]]:
    """For each element, the declarations of the style sheets, each with its precedence."""
    declared: dict[int, list[tuple[object, str, str]]] = defaultdict(list)
    sheets = (s for s in page.css("style") if s.attributes.get("media") != "print")
    styled = matching = 0
    for rule in _rules("\n".join(sheet.text() for sheet in sheets)):
        declarations = list(_declarations(rule.content))
        for selector in tinycss2.serialize(rule.prelude).split(","):
            weight = (
                selector.count("#"),
                len(re.findall(r"[.\[:]", selector)),
                len(selector.split()),
            )
            with suppress(SelectolaxError):  # such as ::before, which is no element
                for node in page.css(selector) if declarations else ():
                    declared[node.mem_id] += (((i, 0, weight), k, v) for i, k, v in declarations)
                    styled += len(declarations)
            matching += tags * bool(declarations)
            if styled > MAX_STYLED or matching > MAX_MATCHING:
                raise RecursionError
    return declared


def _rules(sheet: Any) -> Iterator[Any]:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and tinycss2.serialize(rule.prelude).strip() in (
            "screen",
            "all",
        ):
            inner = tinycss2.parse_rule_list(rule.content or [])
            yield from (each for each in inner if each.type == "qualified-rule")


def _declarations(block: Any) -> Iterator[tuple[bool, str, str]]:
    for each in tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration":
            name, value = each.lower_name, tinycss2.serialize(each.value).strip().lower()
            painted = name.startswith("background") and name[11:] in ("", "color", "image")
            name = "background-color" if painted else name
            if name in _WATCHED and value not in (
                "inherit",
                "unset",
                *("none", "transparent") * painted,
            ):
                yield each.important, name, value


def _own(node: Any, declared: list[tuple[Any, str, str]]) -> Style:
    given = node.attributes
    style = {"display": "none"} if "hidden" in given else {}
    for attribute, name in (("color", "color"), ("bgcolor", "background-color")):
        style |= {name: given[attribute]} if given.get(attribute) else {}
    inline = [((i, 1), name, value) for i, name, value in _declarations(given.get("style") or "")]
    return style | {name: value for _, name, value in sorted(declared + inline, key=lambda d: d[0])}


def _length(style: Style, name: str) -> float:
    """In pixels, roughly. One that is not given, or not plain, compares as false with any."""
    found = re.fullmatch(r"(-?\d*\.?\d+)([a-z%]*)", style.get(name, ""))
    return float(found[1]) * _PIXELS.get(found[2], 1) if found else float("nan")


def _removed(style: Style) -> bool:
    sizes = (_length(style, name) for name in _SIZES)
    return (
        style.get("display") == "none"
        or _length(style, "opacity") < _CONTRAST
        or any(_length(style, name) < -900 for name in _OFFSETS)
        or (style.get("overflow") in ("hidden", "clip") and any(size <= 1 for size in sizes))
    )


def _unreadable(style: Style) -> bool:
    if style.get("visibility") in ("hidden", "collapse") or _length(style, "font-size") < 3:
        return True
    ink, paper = parse_color(style.get("color", "black")), parse_color(style["background-color"])
    if not isinstance(ink, tuple):
        return False
    if "color" in style and isinstance(paper, tuple) and paper[3] == 1:
        return all(abs(ink[n] - paper[n]) * ink[3] < _CONTRAST for n in range(3))
    return bool(ink[3] < _CONTRAST)
