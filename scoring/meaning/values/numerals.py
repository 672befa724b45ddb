"""The numbers of a plain text, in digits, words or Roman numerals, as exact fractions."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from text_to_num import text2num

MAX_DIGITS = 60
MAX_EXPONENT = 200

Form = Literal["whole", "decimal", "fraction", "mixed", "scientific", "words", "ordinal", "roman"]


class Numeral(Struct, frozen=True):
    start: int
    end: int
    value: Fraction | None
    """None if it is past the limits, or divides by zero."""
    form: Form
    step: Fraction = Fraction(0)
    """The worth of its last digit, if it may have been rounded."""
    simplest: bool = True
    """Whether a fraction is in its lowest terms, or scientific notation has one digit before the point."""


_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|fou?r|fif|six|seven|eigh|nine)ty"
_MULTIPLES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_PLAIN = {
    "nought": "zero", "first": "one", "second": "two", "third": "three",
    "fifth": "five", "eighth": "eight", "ninth": "nine", "twelfth": "twelve",
}  # fmt: skip
_MULTIPLE = "|".join(_MULTIPLES)
_SMALL = rf"(?:{_TENS}(?:[- ]?(?:{_ONES}))?|{_TEENS}|{_ONES})\b"
_CARDINAL = (
    rf"(?:(?:(?:{_SMALL}|a)[- ])?(?:{_MULTIPLE})\b(?:,?[- ]"
    rf"(?:and[- ])?(?={_SMALL})|[- ](?={_MULTIPLE}))?){{1,8}}"
    rf"(?:{_SMALL})?|{_SMALL}|zero\b|nought\b"
)
_ORDINAL = (
    rf"(?:{_TENS}[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)"
    r"|(?:ten|eleven|twelf|\w{3,5}teen|\w{3,5}tie|hundred|thousand|million)th"
)
_PART = rf"half|halves|quarters?|(?!first|second)(?:{_ORDINAL})s?"
# How any of these starts. Looking ahead for it spares most words the rest of the pattern.
_OPENING = (
    r"\d|an?[- ]|\w{3,5}t(?:een|ie)|one|tw|th[ior]|f[io]|s(?:ix|ec|ev)|e(?:ig|le)|n[io]|ten|zer|poi"
    r"|hal|qua|doz|hun|[mb]il|tri"
)
_WORDS = re.compile(
    rf"""\b(?=\w)(?={_OPENING})(?:
      (?:(?P<whole>{_CARDINAL}|\d{{1,9}})\ and\ )?(?!{_TENS}[- ](?:{_ORDINAL})\b)
      (?:(?P<count>{_CARDINAL}|an?|\d{{1,9}})[- ](?P<part>{_PART})|(?P<lone>half|quarter))\b(?!-?\ ?li[fv]e)
    | (?P<ordinal>{_ORDINAL})\b
    | (?P<century>{_TEENS}|twenty)[- ](?P<year>(?={_TENS}|{_TEENS}){_SMALL}|oh[- ](?:{_ONES})\b)
    | (?:(?P<units>{_CARDINAL})\ )?point(?P<places>(?:\ (?:{_ONES}|zero|nought|oh)\b){{1,12}}|\ {_SMALL})
    | (?P<cardinal>{_CARDINAL})
    )""".replace("[- ]", r"[-\ ]"),
    re.VERBOSE | re.IGNORECASE,
)
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3}|(?: \d{3})+)(?!\d|,\d)"
_POWER = r"10 ?(?:\^|to the(?: power)?(?: of)?) ?(?:\((?P<bracketed>[-+]?\d+)\)|(?P<power>[-+]? ?\d+))"
_SIGN = re.compile(
    r"(?:(?<![\w)%°])-\(?|(?:^|(?<=[=:(])|(?<=\bis)) ?(?:- +|—)"
    r"|(?<!plus or )\b(?:minus|negative|neg\.?) )[$£€]?$",
    re.IGNORECASE,
)
_TIMES = re.compile(rf" (?:of )?(?:a )?({_MULTIPLE})\b|(?-i:k)\b", re.IGNORECASE)
_OVER = re.compile(r" (?:out of(?: every)?|over|in(?: every)?) ", re.IGNORECASE)
_ROMAN = re.compile(
    r"\b(?=[MDCLXVI])M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})\b(?<=\w)", re.I
)
_LETTERS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def _digits(decimal: str) -> re.Pattern[str]:
    return re.compile(
        r"(?=[\d.])"  # so that prose is passed over quickly
        rf"(?<![\d_^])(?<!\^[-(])(?:(?<![A-Za-z])|(?<=\d[xXhr])|(?<=\d [xX])|(?<=pH)|(?<=AD))(?:"
        rf"(?P<ordinal>\d+)\^?\(?(?:st|nd|rd|th)\b\)?"
        r"|(?:(?P<whole>\d+)(?: +| and |-))?(?P<over>\d+(?:\.\d+)?) ?/ ?(?P<under>-?\d+(?:\.\d+)?)(?:ths?\b)?"
        rf"|(?P<ten>(?=10 ?\^))?(?:(?P<digits>{decimal})(?(ten)(?!))"
        r"(?:\((?P<period>\d+)\)|(?P<dots>\.\.\.|\u0305|\u0307| ?(?:recurring|repeating)\b))?)?"
        rf"(?:(?(digits)[eE](?P<exponent>[-+]?\d+)|(?!))|(?(digits) ?"
        rf"(?:[xX×*]|times) ?){_POWER}|(?(digits)|(?!))))"
    )


_LISTED = r"\d+(?:\.\d+|\.(?=\(\d))?|(?<![\w.])\.\d+"
_DIGITS = {
    False: _digits(rf"{_GROUPED}(?:\.\d+)?|(?<!\d,)(?:0,\d+|\d+,\d\d?)(?!,?\d|\.\d)|{_LISTED}"),
    True: _digits(_LISTED),
}


def numerals(text: str, *, listed: bool = False) -> list[Numeral]:
    """In order. Where numbers are `listed`, a comma or a space always ends one."""
    found: list[Numeral] = []
    both = [*map(_in_digits, _DIGITS[listed].finditer(text)), *_in_words(text)]
    for numeral in sorted(both, key=lambda numeral: (numeral.start, -numeral.end)):
        if found and numeral.start < found[-1].end:
            continue
        if numeral.value is not None and (times := _TIMES.match(text, numeral.end)):
            multiple = _MULTIPLES[(times[1] or "thousand").lower()]
            numeral = replace(
                numeral, end=times.end(), value=numeral.value * multiple, step=numeral.step * multiple
            )
        if found and (share := _share(text, found[-1], numeral)):
            found[-1] = share
        else:
            found.append(_signed(text, numeral, found[-1].end if found else None))
    return found


def roman_numerals(text: str) -> Iterator[Numeral]:
    for match in _ROMAN.finditer(text):
        worths = [_LETTERS[letter] for letter in match[0].upper()]
        value = sum(
            -one if one < after else one for one, after in zip(worths, [*worths[1:], 0], strict=False)
        )
        if value:
            yield Numeral(*match.span(), Fraction(value), "roman")


def figures(numeral: Numeral) -> int:
    """How many significant figures it shows, counting any zeros at the end."""
    return len(str(abs(round(numeral.value / numeral.step)))) if numeral.value and numeral.step else 0


def _in_digits(match: re.Match[str]) -> Numeral:
    start, end = match.span()
    exponent = (match["exponent"] or match["power"] or match["bracketed"] or "").replace(" ", "")
    if end - start > MAX_DIGITS or abs(int(exponent or 0)) > MAX_EXPONENT:
        return Numeral(start, end, None, "whole")
    if match["ordinal"]:
        return Numeral(start, end, Fraction(match["ordinal"]), "ordinal")
    if match["over"]:
        over, under = Fraction(match["over"]), Fraction(match["under"])
        value = over / under + int(match["whole"] or 0) if under else None
        simplest = bool(under) and (over / under).denominator == abs(under) != 1
        if match["whole"]:
            return Numeral(start, end, value, "mixed", simplest=simplest and over < under)
        return Numeral(start, end, value, "fraction", simplest=simplest)
    digits = match["digits"] or "1"
    digits = re.sub("[ ,]", "", digits) if re.match(_GROUPED, digits) else digits.replace(",", ".")
    places = digits.partition(".")[2]
    value, step = Fraction(digits.rstrip(".")), Fraction(1, 10 ** len(places))
    if period := match["period"] or (places and match["dots"] and _period(places, match["dots"])):
        return Numeral(start, end, value + step * Fraction(int(period), 10 ** len(period) - 1), "decimal")
    if exponent:
        scale = Fraction(10) ** int(exponent)
        return Numeral(start, end, value * scale, "scientific", step * scale, 1 <= value < 10)
    return Numeral(start, end, value, "decimal" if places else "whole", step)


def _period(places: str, mark: str) -> str:
    """The digits that recur. Dots after digits that do not repeat only say that more follow."""
    repeated = re.search(r"(\d+?)\1+$", places)
    return repeated[1] if repeated else "" if mark == "..." else places[-1]


def _in_words(text: str) -> Iterator[Numeral]:
    for match in _WORDS.finditer(text):
        form: Form = "ordinal" if match["ordinal"] else "words"
        try:
            yield Numeral(*match.span(), _spoken(match), form)
        except (ValueError, ZeroDivisionError):
            yield Numeral(*match.span(), None, form)


def _spoken(match: re.Match[str]) -> Fraction:
    if part := (match["part"] or match["lone"] or "").lower():
        under = 2 if part.startswith("hal") else 4 if part.startswith("q") else _count(part.removesuffix("s"))
        return _count(match["whole"] or "0") + Fraction(_count(match["count"] or "1"), under)
    if match["century"]:
        return Fraction(100 * _count(match["century"]) + _count(re.sub("(?i)^oh.", "", match["year"])))
    if match["places"]:
        places = "".join(str(_count(word)) for word in match["places"].lower().replace("oh", "0").split())
        return Fraction(f"{_count(match['units'] or '0')}.{places}")
    return Fraction(_count(match[0]))


def _count(words: str) -> int:
    words = re.sub(r"^an?\b", "one", words.lower()).replace(",", "").replace("fourty", "forty")
    words = re.sub(rf"ty(?={_ONES})", "ty ", words).replace("-", " ").strip()
    if words.endswith("dozen"):
        return 12 * _count(words.removesuffix("dozen") or "1")
    # text2num's releases 2 and 3 agree only on plain cardinals, and some platforms have only release 2.
    plain = [_PLAIN.get(word) or re.sub("ieth$", "y", word).removesuffix("th") for word in words.split()]
    spoken = " ".join(word for word in plain if word != "and")
    return int(spoken if spoken.isdecimal() else text2num(spoken, "en"))


def _share(text: str, over: Numeral, under: Numeral) -> Numeral | None:
    """ "3 out of 4" is a fraction. With "in", so is "1 in 4", but not "3 in 1990" or "60 in 4 s"."""
    link = _OVER.fullmatch(text, over.end, under.start)
    if not (link and over.value and under.value) or "ordinal" in (over.form, under.form):
        return None
    ends = re.compile(r"\s*(?:$|[.,;)]|chance|or\b)").match(text, under.end)
    if " in" in link[0] and not (ends and over.value < under.value <= 1000):
        return None
    value = over.value / under.value
    return Numeral(over.start, under.end, value, "fraction", simplest=value.denominator == under.value)


def _signed(text: str, numeral: Numeral, last_end: int | None) -> Numeral:
    sign = _SIGN.search(text, max(numeral.start - 12, 0), numeral.start)
    # In "5 minus 3", the word is an operator.
    joins = sign and last_end == sign.start() - 1 and text[last_end] == " " and sign[0][0] in "mM"
    if not sign or joins or numeral.value is None:
        return numeral
    return replace(numeral, start=sign.start() + sign[0].startswith(" "), value=-numeral.value)
