"""The times in a log, however they are spelt."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from guardrail.logic.values import Type
from guardrail.policy.facts import read_value

_LATEST_IN_SECONDS = 1e11  # a larger Unix time is in milliseconds
_AS_SHEETS_SAVE = re.compile(
    r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?:,? +(\d\d?):(\d\d)(?::(\d\d))? *([AP]M)?)?", re.I
)


def from_unix(given: Any) -> Any:
    """A Unix time as a moment. Anything else stays as it is spelt."""
    try:
        seconds = float(given)
        if seconds < 1e8:  # such as 20260331, which is no Unix time of a chatbot's
            return str(given)
        return datetime.fromtimestamp(seconds / (1000 if seconds > _LATEST_IN_SECONDS else 1), UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return given


class Calendar:
    """01/06/2026 is read as the other dates of the logs show, or not at all."""

    def __init__(self) -> None:
        self._day_first: set[bool] = set()

    def note(self, given: Any) -> None:
        if isinstance(given, str) and (found := _AS_SHEETS_SAVE.fullmatch(given)):
            self._day_first |= _order(found)

    def moment(self, given: Any) -> datetime | None:
        """A time with no zone is taken as UTC."""
        if given is None:
            return None
        with suppress(ValueError, OverflowError):
            if isinstance(given, str) and (found := _AS_SHEETS_SAVE.fullmatch(given)):
                return self._from_sheet(found)
            value = from_unix(given)
            with suppress(TypeError, ValueError):
                value = datetime.fromisoformat(value)
            value = value if isinstance(value, date) else read_value(value, Type("date"))
            if isinstance(value, datetime):
                return value.replace(tzinfo=value.tzinfo or UTC)
            return datetime.combine(value, time(), UTC) if isinstance(value, date) else None
        return None

    def _from_sheet(self, found: re.Match[str]) -> datetime | None:
        first, second, year, hour, minute, seconds = (int(n or 0) for n in found.groups()[:6])
        orders = _order(found) or self._day_first
        if len(orders) != 1 and first != second:
            return None
        day, month = (first, second) if True in orders else (second, first)
        hour = hour % 12 + 12 * (found[7].upper() == "PM") if found[7] else hour
        start = datetime(year + 2000 * (year < 100), month, day, tzinfo=UTC)
        return start + timedelta(hours=hour, minutes=minute, seconds=seconds)


def _order(found: re.Match[str]) -> set[bool]:
    """Whether the day comes first, if this date shows it."""
    return {place == 1 for place in (1, 2) if int(found[place]) > 12}
