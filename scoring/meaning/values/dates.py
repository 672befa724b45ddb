"""Dates and times of day."""

import re
from itertools import product
from operator import eq
from typing import ClassVar

from scoring.meaning.values.asked import Asked
from scoring.meaning.values.mentions import Mention, compared
from scoring.meaning.values.numerals import numerals
from scoring.patterns.scheme import ValueKind

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|march|mar|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?|(?:twenty[- ]|thirty[- ])?(?:first|second|third|[a-z]{3,9}th)"
DATE = re.compile(
    rf"(?i)\b(?:(?P<before>{_DAY})(?: of)? )?(?P<month>{_MONTH})\b\.?"
    rf"(?(before)|(?: (?:the )?(?P<after>{_DAY})\b)?)"
    r"(?:,? (?:of |in )?(?P<year>\d{3,4})\b)?|\b(?P<a>\d{1,4})[-/.](?P<b>\d\d?)[-/.](?P<c>\d{1,4})\b"
)
_HOUR = r"\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_TIME = re.compile(
    rf"(?i)\b(?:(?P<past>half|quarter|\d\d?|five|ten|twenty(?:[- ]five)?)"
    rf"(?: minutes)? (?P<way>past|after|to) )?"
    rf"(?P<hour>{_HOUR})(?:[:.h ](?P<minute>[0-5]\d|fifteen|thirty|forty[- ]five))?(?P<clock> o'? ?clock)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?| in the (?P<part>morning|afternoon|evening))?"
    r"(?![\w:])|\b(?P<named>noon|midday|midnight)\b"
)
Day = tuple[int, int, int]
"""The year, month and day, with 0 for what is not given."""


class Date:
    kind: ValueKind = "number"
    missing: ClassVar[str] = "It does not give the date."

    def __init__(self, readings: list[Day], asked: Asked) -> None:
        """A key such as 7/4/1776 has two readings, and nothing says which its teacher meant."""
        self._readings, self._year_given = readings, asked.shows(str(readings[0][0]))

    def mentions(self, text: str) -> list[Mention]:
        found = []
        for match in DATE.finditer(text):
            if days := _days(match):
                day, key = max(product(days, self._readings), key=lambda both: sum(map(eq, *both)))
                pairs = list(zip(day, key, strict=True))[self._year_given and not day[0] :]
                wrong = any(own and wanted and own != wanted for own, wanted in pairs)
                short = any(wanted and not own for own, wanted in pairs)
                fault = "This is not the right date." if wrong else "Part of the date is missing." * short
                found.append(compared(*match.span(), day, fault))
        return found


class Time:
    kind: ValueKind = "number"
    missing: ClassVar[str] = "It does not give the time."

    def __init__(self, key: tuple[int, bool], asked: Asked) -> None:
        self._key, self._asked = (key[0], key[1] or bool(asked.says(r"\b24[- ]hour"))), asked

    def mentions(self, text: str) -> list[Mention]:
        found = []
        for match in _TIME.finditer(text):
            if time := _minutes(match):
                turn = (
                    24 * 60
                    if self._key[1] and (time[1] or self._asked.says(r"\b(?:12|24)[- ]hour"))
                    else 12 * 60
                )
                fault = "This is not the right time." if (time[0] - self._key[0]) % turn else ""
                if not fault and self._asked.says(r"\b(?:12|24)[- ]hour") and self._asked.shows(match[0]):
                    fault = "It is not written as the question asks."
                found.append(compared(*match.span(), time[0], fault, aside=self._asked.shows(match[0])))
        return found


def read_date_or_time(key: str, asked: Asked) -> Date | Time | None:
    if (
        (
            (match := DATE.search(key))
            and not asked.new_words(DATE.sub("", key))
            and not re.search(r"\d", DATE.sub("", key))
        )
        and (days := _days(match))
        and (not match["a"] or asked.says(r"\b(?:date|when|day)\b"))
    ):
        return Date(days, asked)
    match = _TIME.fullmatch(key.removeprefix("at "))
    timed = match and (
        match["half"]
        or match["clock"]
        or (asked.says(r"\b(?:what|the) time\b|\bwhen\b|clock") and re.search(":|past| to ", key))
    )
    return (
        Time(time, asked)
        if match and timed and not asked.says("ratio") and (time := _minutes(match))
        else None
    )


def _days(match: re.Match[str]) -> list[Day]:
    """The days that a date may mean: 4/7/1776 is in July or in April."""
    if match["a"]:
        a, b, c = (int(match[group]) for group in "abc")
        return [(a, b, c)] if a > 31 else [day for day in ((c, b, a), (c, a, b)) if day[1] <= 12]
    day, year = _whole(match["before"] or match["after"]), int(match["year"] or 0)
    return [(year, _MONTHS.index(match["month"][:3].casefold()) + 1, day)] if day or year else []


def _minutes(match: re.Match[str]) -> tuple[int, bool] | None:
    """Minutes from midnight, and whether the half of the day is known."""
    if match["named"]:
        return (0 if match["named"].lower() == "midnight" else 12 * 60), True
    half = (match["half"] or match["part"] or "").lower()
    if not (match["minute"] or half or match["clock"] or match["past"]):
        return None
    hour = _whole(match["hour"])
    if half:
        hour = hour % 12 + 12 * (half not in ("a", "morning"))
    past = {"half": 30, "quarter": 15}.get((match["past"] or "").lower()) or _whole(match["past"])
    minutes = 60 * hour + _whole(match["minute"]) + (-past if (match["way"] or "").lower() == "to" else past)
    return minutes, bool(half) or hour > 12 or match["hour"].startswith("0")


def _whole(written: str | None) -> int:
    return next((int(numeral.value or 0) for numeral in numerals(written or "")), 0)
