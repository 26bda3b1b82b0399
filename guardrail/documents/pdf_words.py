"""The words on a PDF page, and which of them a person can see.

There are many ways to hide text: by colour, opacity, render mode, clipping, layers, or a shape on
top. None is looked for. The page is drawn with and without its text, and a word is visible if it
leaves ink.
"""

from __future__ import annotations

import ctypes
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import pypdfium2.raw as raw  # type: ignore[import-untyped, unused-ignore]
from PIL import Image, ImageChops

_CONTRAST = 24  # of 255; less than this is not seen
_INK = [255 * (level >= _CONTRAST) for level in range(256)]
_SMALLEST = 2.5  # points
_SCALE, _MOST_PIXELS = 1.5, 2000  # pixels to the point, and along a side
_MOST_LAYERS = 4
_NEIGHBOURS = 60  # words, in order of height, that one word may overlap
_SOFT_HYPHENS = {2: "-", 0xFFFE: "-"}  # how PDFium gives a hyphen that ends a line
SCANNED_BELOW = 80  # characters: a scan may still carry a typed page number or stamp

Box = tuple[float, float, float, float]


@dataclass(slots=True, eq=False)
class Word:
    """Places are in points, from the top left of the page as it is shown."""

    text: str
    spaced: bool  # the file has a space before it
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool
    owner: int  # the text object that draws it

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    def is_level(self, other: Word) -> bool:
        return abs(self.middle - other.middle) < max(self.size, other.size) * 0.55

    def touches(self, after: Word) -> bool:
        return self.is_level(after) and -self.size / 2 < after.left - self.right < self.size / 8

    def within(self, box: Box) -> bool:
        return box[0] < (self.left + self.right) / 2 < box[2] and box[1] < self.middle < box[3]


class Sheet:
    """One page. PDFium allows one thread at a time."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self._scale = min(_SCALE, _MOST_PIXELS / max(*page.get_size(), 1))
        self.everything = list(_words(page))
        objects = list(page.get_objects(max_depth=64))
        self.has_picture = any(each.type == raw.FPDF_PAGEOBJ_IMAGE for each in objects)
        self.has_shapes = any(each.type == raw.FPDF_PAGEOBJ_PATH for each in objects)
        self._texts = [each.raw for each in objects if each.type == raw.FPDF_PAGEOBJ_TEXT]
        self._paper = self._drawn(lambda _: False)
        seen = self._inked()
        # OCR puts invisible words over a picture of them.
        unseen = [word for word in self.everything if word not in seen]
        typed = sum(len(word.text) for word in seen)
        scan = self.has_picture and typed < SCANNED_BELOW
        pictured = {word for word in unseen if scan and self._mark(word.box)}
        self.is_ocr = len(pictured) * 2 > len(unseen)
        seen |= pictured if self.is_ocr else set()
        self.words = _joined([word for word in self.everything if word in seen])
        self.hidden = [word.text for word in _joined([each for each in unseen if each not in seen])]

    def has_bullet(self, word: Word) -> bool:
        """Whether a small shape is drawn just before the word."""
        em = word.size
        box = (
            word.left - 3 * em,
            word.middle - em * 0.55,
            word.left - em / 8,
            word.middle + em * 0.55,
        )
        if not (mark := self._mark(box)):
            return False
        sides = ((mark[2] - mark[0]) / self._scale, (mark[3] - mark[1]) / self._scale)
        return em / 5 < sides[0] < em and sides[1] < em

    def _mark(self, box: Box) -> tuple[int, int, int, int] | None:
        """Where, in this box, the page without its text is not plain."""
        part = self._crop(self._paper, box)
        if not (part.width and part.height):
            return None
        plain = Image.new(part.mode, part.size, part.getpixel((part.width - 1, 0)))
        return _ink(part, plain).getbbox()

    def _inked(self) -> set[Word]:
        """Text that is set over other text is drawn by itself, so that it borrows no ink."""
        layers, seen = _layers(self.everything), set()
        for layer in {layers[word.owner] for word in self.everything}:
            drawn = self._drawn(lambda owner, layer=layer: layers[owner] == layer)  # type: ignore[misc]
            ink = _ink(drawn, self._paper)
            for word in self.everything:
                if layers[word.owner] == layer and word.size >= _SMALLEST:
                    margin = min(word.bottom - word.top, word.size) / 8 * word.text.isalnum()
                    box = (word.left, word.top + margin, word.right, word.bottom - margin)
                    if self._crop(ink, box).getbbox():
                        seen.add(word)
        return seen

    def _drawn(self, shown: Callable[[int], bool]) -> Image.Image:
        for text in self._texts:
            raw.FPDFPageObj_SetIsActive(text, shown(_address(text)))
        picture: Image.Image = self._page.render(scale=self._scale).to_pil().convert("RGB")
        return picture

    def _crop(self, picture: Image.Image, box: Box) -> Image.Image:
        rounding = (math.floor, math.floor, math.ceil, math.ceil)
        edges = zip(rounding, box, picture.size * 2, strict=True)
        left, top, right, bottom = (min(max(f(at * self._scale), 0), most) for f, at, most in edges)
        return picture.crop((left, top, right, bottom))


def _joined(pieces: list[Word]) -> list[Word]:
    """Whole words, from pieces that are drawn singly or in different types."""
    words: list[Word] = []
    for piece in pieces:
        last = words[-1] if words else None
        if (
            last is None
            or piece.spaced
            or not last.touches(piece)
            or (last.size < piece.size * 0.85 and last.text.isdigit())
        ):
            words.append(piece)
        else:
            # A footnote mark must not join the number before it.
            raised = piece.size < last.size * 0.85 and piece.text.isdigit() and "^" not in last.text
            bold = last.bold and (piece.bold or not piece.text.isalpha())
            text = last.text + "^" * raised + piece.text
            words[-1] = replace(last, text=text, right=piece.right, bold=bold)
    return words


def _ink(one: Image.Image, other: Image.Image) -> Image.Image:
    return ImageChops.difference(one, other).point(_INK * 3)


def _layers(words: list[Word]) -> dict[int, int]:
    """For each text object, how many others lie under it."""
    order = {owner: n for n, owner in enumerate(dict.fromkeys(word.owner for word in words))}
    under: dict[int, set[int]] = defaultdict(set)
    ranked = sorted(((word.middle, word.box, word) for word in words), key=lambda each: each[0])
    for index, (middle, box, word) in enumerate(ranked):
        for its_middle, its_box, other in ranked[index + 1 : index + _NEIGHBOURS]:
            near = its_middle < box[3] or its_box[1] < middle
            if near and min(box[2], its_box[2]) - max(box[0], its_box[0]) > word.size / 4:
                first, last = sorted((word.owner, other.owner), key=order.__getitem__)
                under[last] |= {first} - {last}
    layers: dict[int, int] = defaultdict(int)
    for owner in order:
        layers[owner] = min(max((layers[o] + 1 for o in under[owner]), default=0), _MOST_LAYERS)
    return layers


def _address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def _words(page: Any) -> Iterator[Word]:
    text, shown = page.get_textpage(), _placing(page)
    handle = text.raw
    codes = [raw.FPDFText_GetUnicode(handle, index) for index in range(text.count_chars())]
    chars = [
        _SOFT_HYPHENS.get(code) or chr(code if 0 < code < 0x110000 else 0xFFFD) for code in codes
    ]

    def owner_of(index: int) -> tuple[int, bool] | None:
        if chars[index].isspace():
            return None
        return _address(raw.FPDFText_GetTextObject(handle, index)), codes[index] in _SOFT_HYPHENS

    types: dict[int, tuple[float, bool]] = {}
    spaced = True
    for key, run in groupby(range(len(chars)), owner_of):
        indexes = list(run)
        if key is not None:
            if key[0] not in types:
                types[key[0]] = _type(handle, indexes[0])
            ends = [text.get_charbox(index, loose=True) for index in {indexes[0], indexes[-1]}]
            xs, ys = zip(*(shown(*box[at : at + 2]) for box in ends for at in (0, 2)), strict=True)
            halves = "".join(chars[index] for index in indexes).encode("utf-16", "surrogatepass")
            spelt = halves.decode("utf-16", "replace")
            yield Word(spelt, spaced, min(xs), min(ys), max(xs), max(ys), *types[key[0]], key[0])
        # The spaces that PDFium adds are guesses, and wrong where each letter is placed singly.
        spaced = key is None and any(not raw.FPDFText_IsGenerated(handle, n) for n in indexes)


def _type(handle: Any, index: int) -> tuple[float, bool]:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    return size, b"bold" in name.value.lower()


def _placing(page: Any) -> Callable[[float, float], tuple[float, float]]:
    left, bottom, right, top = page.get_bbox()
    return {
        0: lambda x, y: (x - left, top - y),
        90: lambda x, y: (y - bottom, x - left),
        180: lambda x, y: (right - x, y - bottom),
        270: lambda x, y: (top - y, right - x),
    }[page.get_rotation()]
