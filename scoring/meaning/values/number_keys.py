"""Reading a key that is one number, with its label, range or tolerance and the words around it."""

import re

from msgspec.structs import replace

from scoring.meaning.values.amounts import Amount, amounts, in_unit, noun_after
from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.numbers import LABEL, NumberKey, label_in, unadorned
from scoring.meaning.values.numerals import roman_numerals
from scoring.meaning.values.precision import TOLERANCE
from scoring.meaning.values.units import PERCENT, read_unit

# To a question that asks for one number, a key in a sentence is that number, if it adds so few words.
_ONE_NUMBER = r"(?i)\b(?:how (?:many|much|long|far|old)|what (?:year|temperature|percent\w*)|add up to)\b"
_OWN_WORDS = 3
_RANGE_WORDS = re.compile(
    r"(?i)\b(?:accept|allow|any(?:thing|where)?|answers?|values?|numbers?|range|inclusive)\b"
)


def read_number(key: str, asked: Asked) -> NumberKey | None:
    """From "x = -7", "9.8 ± 0.1 m/s2", "between 3 and 4 cm", "5 × 3 = 15" or "It sank in 1912"."""
    if (term := re.fullmatch(r"-?[\d./]+([a-z]{1,2})(?:\^\d)?", key)) and _is_algebra(term[1], asked):
        return None
    key = unadorned(key, asked).strip()
    if bracketed := re.fullmatch(r"(.*\d) ?\(([^()]+)\)", key):
        if read_unit(bracketed[2]):
            asked = Asked(asked.question, f"{asked.notes}\nunit optional", asked.setting)
        key = f"{bracketed[1]} {bracketed[2]}" if not re.fullmatch(r"\d+", bracketed[2]) else key
    found = amounts(key)
    if not found and (asked.says("roman") or re.fullmatch("[IVX]{2,}", key)) and not asked.says("chromosome"):
        found = [Amount(n.start, n.end, n) for n in roman_numerals(key) if n.end - n.start == len(key)]
    if len(found) > 1 and found[-2].operand and re.search(r"= ?$", key[: found[-1].start]):
        key = key[found[-1].start :]
        found = amounts(key)
    if not 1 <= len(found) <= 2 or any(amount.value is None for amount in found):
        return None
    first, last = found[0], found[-1]
    before, between, after = key[: first.start], key[first.end : last.start].strip(" (,"), key[last.end :]
    label, top = label_in(before), None
    if len(found) == 2:
        if re.fullmatch(rf"(?i)(?:accept |allow )?(?:{TOLERANCE})", between):
            first = replace(first, unit=first.unit or (last.unit if last.unit != PERCENT else ()))
            asked = Asked(asked.question, f"± {key[last.start : last.end]}\n{asked.notes}", asked.setting)
        elif _is_range(before, between, first, last, asked):
            first = replace(first, unit=first.unit or last.unit)
            top = in_unit(last, first.unit) if last.unit else last.value
            before = _RANGE_WORDS.sub("", before)
        else:
            return None
    elif first.operand:
        return None
    before = (
        before[: match.start()] if label and (match := LABEL.search(before)) and "=" in match[0] else before
    )
    after = re.sub(r"^ (?:square |sq\.? |cubic )?units?(?:\^?[23]| squared| cubed)?", "", after)
    frame = f"{before} {_RANGE_WORDS.sub('', after)}"
    if re.search(r"[-+×*/^<>≤≥=±√\\\[\]{}\d_#]|\b(?:not?|than|least|most|over|under)\b", frame):
        return None
    if not _is_frame(before, _RANGE_WORDS.sub("", after), asked):
        return None
    return NumberKey(first, asked, label=label, top=top, noun=noun_after(key, last))


def _is_algebra(letters: str, asked: Asked) -> bool:
    """Whether the n of "5n" is a variable, and not newtons."""
    cued = asked.says(r"simplif|expand|expression|differentiat|derivative|integra|\bnth\b|in terms of")
    return bool(
        cued
        or (
            re.search(rf"[\d ]{letters} ?[-+×*=]|[-+×*=] ?\d*{letters}\b(?! ?[/^])", asked.question)
            and not asked.says(r"calculate|what is|work out")
        )
    )


def _is_range(before: str, between: str, first: Amount, last: Amount, asked: Asked) -> bool:
    accepts = _RANGE_WORDS.search(before) or re.search(r"(?i)\baccept", asked.notes)
    years = asked.says(r"\bwhen\b|\byears\b|\bdates\b") and (first.value or 0) > 1000 and not first.unit
    if not accepts and (years or asked.says(r"\brange\b|between (?:which|what)")):
        return False  # Both ends are the answer.
    if between == "and":
        return "between" in before.lower()
    rising = (first.value or 0) < (last.value or 0) or bool(_RANGE_WORDS.search(before))
    return between in ("to", "-", "...", "..") and rising and not asked.says(r"\bratio|\bodds|\bscore")


def _is_frame(before: str, after: str, asked: Asked) -> bool:
    """Whether the words around a number add nothing to the question, but for the name of what is counted."""
    if not content(before + " " + after):
        return True
    new = asked.new_words(before + " " + after)
    if asked.setting.kind == "number":
        return True
    if asked.wants_reasons or not asked.says(
        r"\b(?:how|what|when|which|calculate|find|work out|give|state|solve)\b"
    ):
        return False
    if len(new) <= _OWN_WORDS and content(before) and re.search(_ONE_NUMBER, asked.question):
        return not new or not asked.says(r"\b(?:who|where|which|and)\b")
    if len(content(after)) > 1 and not asked.says(
        r"\b(?:how (?:many|much|long|far|old)|when|calculate|work out)\b|what (?:is|was) the"
    ):
        return False
    counts = asked.says(r"how (?:many|much|old|long|far)") and not re.search(
        r"\b(?:north|south|east|west|left|right|up|down)", after
    )
    return not new or bool(counts and len(new) == 1 and not asked.new_words(before))
