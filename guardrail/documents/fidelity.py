"""What reading did to a document: the text that it left out as hidden, lost or moved."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from guardrail.documents.document import Document
from guardrail.documents.lines import tidy
from guardrail.errors import Diagnostic

_MOST_NAMED = 5
_LONGEST_QUOTE = 200


def letters(text: str) -> str:
    """The letters and digits alone, which no layout changes."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def quoting(texts: Iterable[str]) -> str:
    text = tidy(" ".join(texts))
    return f'"{text[:_LONGEST_QUOTE]}{"..." * (len(text) > _LONGEST_QUOTE)}"'


def hidden_text(name: str, texts: Sequence[str], place: str = "") -> list[Diagnostic]:
    if not letters("".join(texts)):
        return []
    message = f"{place} has hidden text, which is left out: {quoting(texts)}".strip()
    return [Diagnostic(message, name, help="if it is part of the policy, make it visible")]


def checked(document: Document, stretches: Iterable[str]) -> Document:
    """With a warning for each stretch of the source that its passages lack, or have elsewhere."""
    whole, at = letters(document.text), 0
    faults: list[Diagnostic] = []
    for stretch in stretches:
        if (found := whole.find(wanted := letters(stretch), at)) >= 0:
            at = found + len(wanted)
            continue
        found = whole.rfind(wanted)
        at = at if found < 0 else found + len(wanted)
        message = f"has text that was {'lost' if found < 0 else 'moved'} in reading: "
        help = "check that passage in review, or give the document in another format"
        faults.append(Diagnostic(message + quoting([stretch]), document.name, help=help))
        if len(faults) == _MOST_NAMED:
            break
    return replace(document, warnings=(*document.warnings, *faults))
