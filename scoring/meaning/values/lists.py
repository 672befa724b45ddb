"""Lists of words in order, and several numbers together: sequences, solutions, coordinates and ratios."""

import re
from typing import ClassVar

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from scoring.meaning.values.amounts import Amount, amounts, in_unit
from scoring.meaning.values.asked import Asked, content, root
from scoring.meaning.values.mathematics import is_interval
from scoring.meaning.values.mentions import Mention, Value, compared
from scoring.meaning.values.numbers import REPEATS, NumberKey, label_in
from scoring.meaning.values.precision import EQUIVALENTS, SIMPLEST
from scoring.meaning.values.yes_no import read_yes_or_no
from scoring.patterns.scheme import ValueKind
from scoring.text.lexicon import is_word
from scoring.text.questions import ASKS_ORDER

MAX_ENTRIES = 30
_SPAN = r"\bwhen\b|\byears\b|\bdates\b|\brange\b|between (?:which|what)"
_ANY_ORDER = r"(?:any|either) order|order (?:does not|doesn't|is not|not) "
_SEPARATOR = re.compile(
    r"\s*(?:[,;\n]\s*(?:and then|and|then)?|[→<>]| - |\b(?:and then|then|followed by|and)\b)\s*"
)
_NUMBERING = re.compile(r"(?:^|(?<=\s))\d{1,2}[.)] ")
_JOINS = re.compile(
    r"(?: [a-z]+(?= ?:))?[\s,;:&<>→]*(?:(?:and|or|then|to|until)\b|"
    r"(?:with a )?remainder(?: of)?|rem\.?|[rR])?"
    r"[\s,]*(?:[^\W\d]\w* ?(?:=|is) ?)?\+?"
)
_LINKS = frozenset(
    map(root, "first second third fourth next last lastly finally followed comes order".split())
)
_WRONG_ORDER = "They are not in the right order."


class OrderedWords:
    kind: ValueKind = "list"
    missing: ClassVar[str] = ""

    def __init__(self, entries: list[str], asked: Asked, sign: str) -> None:
        words = [_words(entry) for entry in entries]
        shared = set.intersection(*map(set, words))
        self._entries = [[word for word in entry if word not in shared] or entry for entry in words]
        self._shared, self._asked, self._sign = shared, asked, sign

    def mentions(self, text: str) -> list[Mention]:
        lettered = all(len(entry) == 1 == len(entry[0]) for entry in self._entries)
        words = list(re.finditer(r"[^\W\d_]" if lettered and text.isalpha() else r"[^\W_]+", text))
        read = [self._as_entry_word(word[0].lower()) for word in words]
        found: list[tuple[int, int]] = []
        extra, at = [], 0
        while at < len(read):
            fitting = [n for n, entry in enumerate(self._entries) if read[at : at + len(entry)] == entry]
            if fitting:
                number = max(fitting, key=lambda n: len(self._entries[n]))
                found.append((self._entries.index(self._entries[number]), at))
                at += len(self._entries[number])
                continue
            if self._asked.new_words(words[at][0]) and read[at] not in _LINKS | self._shared:
                extra.append(words[at][0])
            at += 1
        order = [number for number, _ in found]
        if {self._sign, *re.findall("[<>]", text)} == {"<", ">"} or "←" in text:
            order.reverse()
        wanted = [self._entries.index(entry) for entry in self._entries]
        short = all(len(entry) <= 2 for entry in self._entries)
        if not found or (not short and order == sorted(order) != wanted):
            return []
        start, end = words[found[0][1]].start(), words[-1].end()
        if re.search(r"\bafter\b", text) and order != wanted:
            return [Mention(start, end, "unreadable", None, "The order could not be read.")]
        listed = sum(
            bool(self._asked.new_words(p) or set(_words(p)) & set(read)) for p in _SEPARATOR.split(text)
        )
        padded = extra and listed > len(wanted) and max(len(content(p)) for p in _SEPARATOR.split(text)) <= 2
        if order == wanted and not padded and " or " not in text[start:end]:
            return [compared(start, end, tuple(order), "")]
        fault = (
            _WRONG_ORDER if sorted(order) == sorted(wanted) != order else "These are not the right entries."
        )
        return [
            Mention(start, end, "wrong", (*order, *extra), fault, sure=not extra or fault == _WRONG_ORDER)
        ]

    def _as_entry_word(self, word: str) -> str:
        """A slip of the pen is forgiven, but another real word is not."""
        own = [other for entry in self._entries for other in entry]
        if root(word) in own or len(word) < 4:
            return root(word)
        near = min(own, key=lambda other: OSA.distance(root(word), other))
        slip = OSA.distance(root(word), near) <= 1 + (len(near) > 6) and word[0] == near[0]
        return near if slip and not is_word(word) else root(word)


class Numbers:
    """Several numbers that make one answer."""

    kind: ValueKind = "list"
    missing: ClassVar[str] = "It gives no numbers as its answer."

    def __init__(self, key: str, found: list[Amount], asked: Asked, *, ordered: bool) -> None:
        self._asked, self._ordered = asked, ordered
        self._span = len(found) == 2 and bool(asked.says(_SPAN))
        self._ratio = bool(re.search(r"\d ?(?::|to) ?\d", key)) and not self._span
        self._labels = _labels(key, found)
        unit = found[-1].unit
        self.numbers = [
            NumberKey(replace(a, unit=a.unit or unit), Asked("", asked.notes, asked.setting)) for a in found
        ]
        self._scalable = self._ratio and bool(
            re.search(EQUIVALENTS, asked.notes) or not asked.says(SIMPLEST + "|form 1 ?:")
        )
        self._alternatives = " or " in key or "±" in key or bool(asked.says(r"\bsolve|\broots?\b|solutions"))

    def mentions(self, text: str) -> list[Mention]:
        """Whether "1,200" is one number or two is settled by which reading fits."""
        if self._span:
            text = re.sub(r"(?<=\d) ?- ?(?=\d)", lambda dash: ",".ljust(len(dash[0])), text)
        if len(self.numbers) > 2:
            text = re.sub(r"\b\d+([-.])\d+(?:\1\d+)+", lambda run: run[0].replace(run[1], ","), text)
        readings = [[self._mention(text, run) for run in _runs(text, listed)] for listed in (False, True)]
        return max(readings, key=lambda mentions: any(mention.fit == "right" for mention in mentions))

    def _mention(self, text: str, run: list[Amount]) -> Mention:
        extra = len(run) - len(self.numbers)
        if (
            extra > 1
            and self._asked.says(r"\bnext\b")
            and self._asked.shows(text[run[0].start : run[extra - 1].end])
        ):
            run = run[extra:]
        start, end = run[0].start, run[-1].end
        written, labels = text[start:end], _labels(text, run)
        wanted = self._labels or (["x", "y", "z"][: len(run)] if self._ordered else [])
        if labels and sorted(labels) == sorted(wanted):
            run = [run[labels.index(label)] for label in wanted]
        elif re.fullmatch(r"[^<]*>[^<]*", written) and self._ordered and not self._falls:
            run = run[::-1]
        values = tuple(amount.value for amount in run)
        fault = self._fault(run)
        if not fault and " or " in written and not self._alternatives:
            fault = "It gives more than one answer."
        if self._ratio and fault and self._is_scaled(run):
            fault = (
                ""
                if self._scalable and not self._asked.shows(written)
                else REPEATS
                if self._asked.shows(written)
                else "It is not in its simplest form."
            )
            return Mention(start, end, "near" if fault else "right", values, fault)
        same = values if self._ordered else tuple(sorted(values, key=lambda value: value or 0))
        return compared(
            start, end, same, fault, aside=bool(fault) and (len(run) == 1 or self._asked.shows(written))
        )

    @property
    def _falls(self) -> bool:
        return self.numbers[0].low > self.numbers[-1].low

    def _fault(self, run: list[Amount]) -> str:
        if len(run) != len(self.numbers):
            return "It does not give the right number of values."
        fits = [[number.compare(amount, "").fit == "right" for amount in run] for number in self.numbers]
        if all(row[at] for at, row in enumerate(fits)):
            return ""
        left = set(range(len(run)))
        for row in fits:
            left.discard(next((at for at in left if row[at]), -1))
        return "These are not the right numbers." if left else _WRONG_ORDER if self._ordered else ""

    def _is_scaled(self, run: list[Amount]) -> bool:
        if len(run) != len(self.numbers) or not all(n.low for n in self.numbers):
            return False
        scales = {(in_unit(a, run[0].unit) or 0) / n.low for a, n in zip(run, self.numbers, strict=True)}
        return len(scales) == 1 and 0 not in scales


def read_numbers(key: str, asked: Asked) -> Value | None:
    if is_interval(key, asked):
        return None
    if asked.says(_SPAN):
        key = re.sub(r"^(\d+) ?- ?(?=\d+$)", r"\1 to ", key)
    for listed in (False, True):
        runs = _runs(key, listed)
        if len(runs) == 1 and 1 < len(run := runs[0]) <= MAX_ENTRIES and None not in (a.value for a in run):
            before = re.sub(r"[^\W\d]\w* ?= ?(?:± ?)?$", "", key[: run[0].start])
            frame = f"{before} {key[run[-1].end :]}"
            if (
                asked.new_words(frame)
                or (content(frame) and asked.wants_reasons)
                or re.search(r"[^\w\s()\[\]{}.±]|\d", frame)
            ):
                return None
            ordered = bool(
                re.search(r"^[(\[]|:|\d to |[<>→]|\d ?[rR]", key)
                or _labels(key, run)
                or is_ordered(asked)
                or asked.says(r"\bnext\b|\bterms\b|coordinates|\bprint|output")
            )
            repeats = len({amount.value for amount in run}) < len(run)
            ordered = ordered or repeats or bool(asked.says("coefficients|balance"))
            return Numbers(key, run, asked, ordered=ordered and not asked.says(_ANY_ORDER))
    return None


def read_ordered_words(key: str, asked: Asked) -> Value | None:
    if not (is_ordered(asked) or key.count("→") > 1) or asked.says(_ANY_ORDER):
        return None
    if re.search(r"[+^=]", key):
        return None
    parts = _SEPARATOR.split(_NUMBERING.sub(",", key.rpartition(": ")[2]))
    entries = [part for part in parts if _words(part)]
    if len(entries) == 1 and re.fullmatch(r"[A-H](?: ?[A-H]){2,}", key):
        entries = list(key.replace(" ", ""))
    if not 2 <= len(entries) <= MAX_ENTRIES or any(len(entry.split()) > 4 for entry in entries):
        return None
    if read_yes_or_no(entries[0].strip(), asked) and not read_yes_or_no(entries[1].strip(), asked):
        return None  # an answer and its reason
    return OrderedWords(entries, asked, "".join(set(re.findall("[<>]", key))))


def is_ordered(asked: Asked) -> bool:
    return asked.setting.kind == "list" or bool(asked.says(ASKS_ORDER.pattern))


def _words(entry: str) -> list[str]:
    return [root(word) for word in re.findall(r"[^\W_]+", re.sub(r"^(?:the|an?) (?=\w)", "", entry.lower()))]


def _runs(text: str, listed: bool) -> list[list[Amount]]:
    """Numbers with nothing between them but what joins a list. "±3" is two numbers."""
    runs: list[list[Amount]] = []
    for amount in amounts(text, listed=listed):
        if amount.operand:
            continue
        both = [amount]
        if amount.value and re.search(
            r"(?:±|\+-|plus or minus) ?$",
            text[max(amount.start - 15, 0) : amount.start + 1].rstrip("0123456789"),
        ):
            both.append(replace(amount, numeral=replace(amount.numeral, value=-amount.value)))
        if runs and _JOINS.fullmatch(text, runs[-1][-1].end, amount.start):
            runs[-1] += both
        else:
            runs.append(both)
    return runs


def _labels(text: str, run: list[Amount]) -> list[str]:
    """The name of each, if each has its own, as in "x = 3, y = 2"."""
    labels = [label_in(text[max(amount.start - 30, 0) : amount.start]) for amount in run]
    return labels if all(labels) and len(set(labels)) == len(labels) > 1 else []
