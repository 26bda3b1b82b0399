"""Order numbers, booking codes and email addresses, which name a thing and measure nothing."""

from __future__ import annotations

import re
from collections.abc import Callable

from guardrail.english.quantities import quantities

_NUMBERED = (
    "order|case|ticket|account|booking|phone|policy|employee|member|membership|customer|"
    "reservation|confirmation|tracking|reference|invoice|flight|claim|serial|badge|room"
)
_IDENTIFIER = re.compile(
    rf"(?:\b(?P<label>ref|reference|id|code)\b\.?|\b(?:{_NUMBERED})\s(?:number\b|no\.)|#|"
    r"\b(?:order|booking)(?=\s(?:[a-z]+-?\d|\d{4})))"
    r"(?:\s(?:is|was)\b)?\s?[:#]?\s?"
    r"(?P<code>(?=[\w-]{0,40}\d)\w[\w-]{1,40})(?![\w%]|[.,:/]\d)"
    r"|(?<![\w.+-])(?P<address>[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)",
    re.IGNORECASE,
)
_UNIT_REACH = 30  # "I lost my ID 120 days ago" names no ID


def without_identifiers(text: str, matters: Callable[[str], bool]) -> str:
    """The text with spaces in their place. One stays if it or its label `matters`."""

    def blank(match: re.Match[str]) -> str:
        name = match["code"] or match["address"]
        onwards = text[match.end() - len(name) : match.end() + _UNIT_REACH]
        measures = any(said.unit and said.span[0] == 0 for said in quantities(onwards))
        if measures or matters(name) or matters(match["label"] or ""):
            return match[0]
        return match[0].removesuffix(name) + " " * len(name)

    return _IDENTIFIER.sub(blank, text)
