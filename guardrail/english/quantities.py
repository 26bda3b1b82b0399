"""The numbers, amounts and dates in a text, with exact values."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction

from text_to_num import text2num

from guardrail.english import dates, units

TIME_OF_DAY = "time of day"  # the unit of "5:30 pm", whose value is 17.5


@dataclass(frozen=True)
class Quantity:
    value: Fraction | date  # a datetime where a date has a time of day
    unit: str | None  # a canonical name from the table of units
    span: tuple[int, int]
    upto: Fraction | None = None  # the upper end of a range such as "5-10 days"
    ambiguous: bool = False  # "03/04/2025", a date without a year, "a few days", "1.000,50"
    alternative: date | None = None  # the other way to read "03/04/2025"

    def within(self, unit: str | None) -> units.Range | None:
        """The values that this may have in `unit`; None for a date, or another kind of unit."""
        if isinstance(self.value, date):
            return None
        low = units.convert(self.value, self.unit, unit)
        high = low if self.upto is None else units.convert(self.upto, self.unit, unit)
        return units.Range(low.low, high.high) if low and high else None


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_SMALL = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|"
    "fifteen|sixteen|seventeen|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_UNDER_100 = (
    rf"(?:(?:{_TENS})(?:[\s-](?:one|two|three|four|five|six|seven|eight|nine))?|{_SMALL})\b"
)
_BIG = r"(?:hundred|thousand|million|billion)\b"
_SPELT = rf"(?:{_UNDER_100}|a(?=\s{_BIG}))(?:[\s-]{_BIG}(?:(?:\sand)?[\s-]{_UNDER_100})?){{0,6}}"
_SCALES = {
    **{"k": 10**3, "m": 10**6, "bn": 10**9, "grand": 10**3, "dozen": 12, "hundred": 100},
    **{"thousand": 10**3, "million": 10**6, "billion": 10**9},
}
_PARTS = {"half": 2, "third": 3, "quarter": 4}
_VAGUE = {"couple": (2, 3), "few": (2, 6), "several": (3, 10)}
_UNITS = "|".join(
    re.escape(spelling).replace(r"\ ", r"[\s-]")
    for spelling in sorted(units.SPELLINGS, key=len, reverse=True)
)
_SIGNS = (
    r"(?:us|ca?|au?|nz|s|hk)?\$|[€£¥₹]|(?:"
    + "|".join(sorted(units.CURRENCIES - {"dollars"}))
    + r")(?=\s?\d)"
)
_ADJECTIVES = (
    r"(?:(?:full|whole|more|extra|additional|consecutive|straight|complete|paid|further)\s)"
)

_NUMBER = _pattern(
    rf"(?<![\w#@])(?<!\d[.,:/])(?P<minus>(?<![\w)%])(?<!\d\s)[-−](?=[\d$€£]))?(?:(?P<sign>{_SIGNS})\s?)?(?:"
    r"(?:(?P<whole>\d{1,9})\s)?(?P<top>\d{1,3})/(?P<bottom>[1-9]\d{0,2})(?![\d/])"
    r"|(?:(?P<before>\d{1,9})\s?)?(?P<glyph>[½⅓⅔¼¾])"
    r"|(?P<digits>\d+(?:[.,]\d+|[\u202f\u2009]\d{3})*|\.\d+)(?P<ordinal>(?:st|nd|rd|th)\b)?"
    r"|(?P<count>a|one|two|three)[\s-](?P<part>half|third|quarter)s?\b"
    rf"(?=\sof\b|[\s-](?:{_UNITS})\b|\s?[.,;]|$)(?:\sof\san?\b)?"
    rf"|(?P<spelt>{_SPELT})"
    rf"|(?P<half>half)(?:[\s-]an?\b|(?=[\s-](?:{_UNITS})\b))"
    rf"|(?:a\s)?(?P<vague>couple|few|several)(?:\sof)?(?=\s(?:{_UNITS})\b)"
    r"|(?P<twice>twice)\b"
    r"|(?P<article>an?)(?=\s[a-z]))"
)
_SCALE = _pattern(r"(k|m|bn)\b|\s(grand|dozen|hundred|thousand|million|billion|k|bn)\b")
_UNIT = _pattern(rf"\+?[\s-]?{_ADJECTIVES}?({_UNITS})(?![^\W\d_]|['’](?:re|m)\b)")
_AND_A_HALF = _pattern(r"[\s-]and[\s-](?:a|one)[\s-](half|quarter)\b")
_JOINED = _pattern(r",\s|\s(?:and\s)?|")
_TO = _pattern(r"\s?[-–—]\s?|\sto\s")
_PRONOUN_BEFORE = _pattern(r"\b(?:this|that|the|which|no|any|each|every|another|new|other)\s$")
_PRONOUN_AFTER = _pattern(r"\s?(?:[.,;:!?]|$)|\s(?:of|moment|second|sec)\b|-(?:way|time|off|stop)")
_RATE_BEFORE = _pattern(r"\b(?:once|twice|times|have|such|half)\s$")
_COUNTED_BEFORE = _pattern(
    r"\b(?:for|than|within|in|after|of|and|or|to|over|under|about|least|most|is|was|get|have)\s$"
)
_CLOCK = _pattern(rf"(?<![\w:.]){dates.CLOCK}")
_MOST_DIGITS = 40


def quantities(text: str) -> list[Quantity]:
    """In the order of the text, and never overlapping. Codes such as HAT123 are no quantities."""
    found: list[Quantity] = []
    rest = list(text)

    def take(quantity: Quantity) -> None:
        start, end = quantity.span
        if "\0" not in rest[start:end]:
            rest[start:end] = "\0" * (end - start)
            found.append(quantity)

    for day in dates.dates(text):
        first, *others = day.values
        unsure = bool(others) or first.year == dates.UNKNOWN_YEAR
        take(Quantity(first, None, day.span, None, unsure, others[0] if others else None))
    for match in _CLOCK.finditer(text):
        if (clock := dates.time_of_day(match)) is not None:
            take(Quantity(clock.hour + Fraction(clock.minute, 60), TIME_OF_DAY, match.span()))
    return sorted(found + _amounts("".join(rest)), key=lambda quantity: quantity.span)


def _amounts(text: str) -> list[Quantity]:
    amounts: list[Quantity] = []
    position = 0
    while match := _NUMBER.search(text, position):
        amount = _amount(text, match)
        position = amount.span[1] if amount else match.end()
        if amount is None:
            continue
        last = amounts[-1] if amounts else None
        if last and (joined := _compound(text, last, amount) or _range(text, last, amount)):
            amounts[-1] = joined
        elif not (match["article"] and _is_rate(text, last, amount)):
            amounts.append(amount)
    return amounts


def _amount(text: str, match: re.Match[str]) -> Quantity | None:
    number = _number(match)
    if number is None:
        return None
    value, upto, ambiguous = number
    end = match.end()
    if extra := _AND_A_HALF.match(text, end):
        value, end = value + Fraction(1, _PARTS[extra[1].casefold()]), extra.end()
    scale = _SCALE.match(text, end)
    if scale and scale[1] in ("m", "M") and not match["sign"]:
        ambiguous, end = True, scale.end()  # metres, minutes, months or million
    elif scale:
        value, end = value * _SCALES.get((scale[1] or scale[2]).casefold(), 1), scale.end()
    unit = units.canonical(match["sign"]) if match["sign"] else None
    named = None if match["ordinal"] else _UNIT.match(text, end)
    spelt_unit = units.canonical(re.sub(r"[\s-]", " ", named[1])) if named else None
    if named and (unit is None or spelt_unit in units.CURRENCIES):
        unit, end = (unit if unit and spelt_unit == "dollars" else spelt_unit), named.end()
        if extra := _AND_A_HALF.match(text, end):
            value, end = value + Fraction(1, _PARTS[extra[1].casefold()]), extra.end()
    if text[end : end + 1].isalnum() and unit is None:
        return None
    if match["article"] and not scale and (unit is None or _is_no_measure(unit, text, end)):
        return None
    if unit is None and match[0].lower() == "one" and _is_pronoun(text, match):
        return None
    return Quantity(
        -value if match["minus"] else value, unit, (match.start(), end), upto, ambiguous
    )


def _number(match: re.Match[str]) -> tuple[Fraction, Fraction | None, bool] | None:
    """The value, the upper end of a vague one, and whether it is ambiguous."""
    if match["digits"]:
        return _digits(match["digits"])
    if match["vague"]:
        low, high = _VAGUE[match["vague"].casefold()]
        return Fraction(low), Fraction(high), True
    if match["top"]:
        if int(match["top"]) > int(match["bottom"]):  # 24/7, or a day and a month
            return Fraction(int(match["top"])), None, True
        value = int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
    elif match["glyph"]:
        part = Fraction(unicodedata.numeric(match["glyph"])).limit_denominator(4)
        value = int(match["before"] or 0) + part
    elif match["part"]:
        value = Fraction(_spelt(match["count"]) or 1, _PARTS.get(match["part"].casefold(), 1))
    elif match["spelt"]:
        spelt = _spelt(match["spelt"])
        return Fraction(spelt or 0), None, spelt is None
    else:
        value = Fraction(1, 2) if match["half"] else Fraction(2 if match["twice"] else 1)
    return value, None, False


def _spelt(words: str) -> int | None:
    try:
        return int(text2num(re.sub(r"^a\b", "one", " ".join(words.lower().split())), "en"))
    except ValueError:
        return None


def _digits(digits: str) -> tuple[Fraction, None, bool]:
    plain = re.sub(r"\s", ",", digits)
    if len(plain) <= _MOST_DIGITS and re.fullmatch(
        r"(\d{1,3}(,\d\d\d?)*,\d{3}|\d*)(\.\d+)?", plain
    ):
        return Fraction(plain.replace(",", "")), None, False
    continental = plain[:_MOST_DIGITS].replace(".", "").replace(",", ".", 1).replace(",", "")
    return Fraction(continental), None, True


def _is_no_measure(unit: str, text: str, end: int) -> bool:
    """ "A second bag", "a percentage" and "a day pass" count nothing."""
    return unit in {"seconds", "percent", "nights", "feet"} or text[end : end + 1] == "-"


def _is_pronoun(text: str, match: re.Match[str]) -> bool:
    before = text[max(0, match.start() - 12) : match.start()]
    if re.search(r"(?i)\b(?:only|just|than|least|most|to)\s$", before):
        return False
    return bool(_PRONOUN_BEFORE.search(before) or _PRONOUN_AFTER.match(text, match.end()))


def _is_rate(text: str, last: Quantity | None, amount: Quantity) -> bool:
    """Whether "a day" means "per day", as in "$75 a day" and "3 visits a year"."""
    start = amount.span[0]
    before = text[max(0, start - 12) : start]
    if _COUNTED_BEFORE.search(before):
        return False
    between = text[last.span[1] : start] if last and start - last.span[1] < 40 else "."
    return bool(_RATE_BEFORE.search(before) or re.fullmatch(r"(?:\s[a-zA-Z]+){0,3}\s", between))


def _compound(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """ "1 year 3 months" as 15 months."""
    if not (first.unit and second.unit and first.upto is None and second.upto is None):
        return None
    if not _JOINED.fullmatch(text, first.span[1], second.span[0]):
        return None
    if re.match(r"(?i)an?\s", text[second.span[0] :][:3]) and second.span[0] - first.span[1] < 3:
        return None  # "20 hours a week"
    if text[max(0, first.span[0] - 4) : first.span[0]].lower() == "per ":
        return None
    size = units.convert(Fraction(1), first.unit, second.unit)
    total = first.within(second.unit)
    if size is None or total is None or not isinstance(second.value, Fraction):
        return None
    if size.low <= 1 or second.value >= size.low:
        return None
    upto = None if total.exact else total.high + second.value
    span = (first.span[0], second.span[1])
    return Quantity(total.low + second.value, second.unit, span, upto, first.ambiguous)


def _range(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """ "5-10 days", "$20 to $50" and "between 5 and 10 days"."""
    start, gap = first.span[0], text[first.span[1] : second.span[0]]
    lead = re.search(r"(?i)\bbetween\s$", text[max(0, start - 9) : start])
    if not (_TO.fullmatch(gap) or (lead and gap.lower() == " and ")) or first.upto is not None:
        return None
    unit = second.unit or first.unit
    low, high = first.within(unit), second.within(unit)
    if low is None or high is None or low.low >= high.high:
        return None
    span = (start - len(lead[0]) if lead else start, second.span[1])
    ambiguous = first.ambiguous or second.ambiguous
    return replace(first, value=low.low, upto=high.high, unit=unit, span=span, ambiguous=ambiguous)
