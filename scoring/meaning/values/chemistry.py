"""Chemical formulas and equations, in which case counts: Co is cobalt, and CO is a gas."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import ClassVar

from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.mentions import Mention, compared
from scoring.meaning.values.substances import SYMBOLS, formulas
from scoring.patterns.scheme import ValueKind
from scoring.text.stopwords import STOP_WORDS
from scoring.text.variants import spelling_key

_STATE = r" ?_?\((?:s|l|g|aq)\)"
_UNMISTAKABLE = re.compile(r"[A-Z].*[A-Z].*\d|\d.*[A-Z]|[a-z].*[A-Z]|HCl|^(?:O2|H2|N2|CO)$")
_MAY_BE_UNMISTAKABLE = re.compile(r"[A-Z](?:(?<=\S.)|_*2)")  # a capital inside a word, or before a 2
_WRITTEN = re.compile(
    r"(?<![A-Za-z'])(?P<body>(?:[A-Za-z]|\([A-Z]\w{0,9}\)(?=_?\d))"
    r"(?:[A-Za-z\d_]|\([A-Z]\w{0,9}\)|[×.](?=\d*H_?2O)){0,40})"
    r"(?P<charge>\^\(?(?:\d?[-+]|[-+]\d)\)?| \d[-+](?!\w)|(?:\+{1,3}|-)\d?(?![\w>]|\([A-Z]))?"
    rf"(?P<state>{_STATE})?"
)
_ARROW = re.compile(r"<?=+>|<?→|[⇌⇋↔=]|\b(?:gives|yields|produces|makes|forms)\b")
_CHEMICAL = r"chemical|formula|symbol|element|compound|molecul|\bions?\b|\bgas\b|\bacid|\breact|\bmetal"
_WRONG = "This is not the right formula."
_MAX_EQUATION = 300


class Formula:
    kind: ValueKind = "formula"
    missing: ClassVar[str] = "It gives no formula."

    def __init__(self, key: str, asked: Asked) -> None:
        self._key, self._asked = key, asked
        self._by_name = not asked.says(r"formula|symbol")

    def mentions(self, text: str) -> list[Mention]:
        found, words = [], len(content(text))
        for match in _WRITTEN.finditer(text):
            written = _spelling(match)
            alone = words <= len(content(match[0]))
            word = written.isalpha() and (written.lower() in STOP_WORDS or written == "No")
            if word and re.compile(r" (?!or\b|and\b|is the\b)[a-z]|'").match(text, match.end()):
                continue
            if self._is_key(written):
                counted = text[match.start() - 1 : match.start()] in tuple("23456789")
                found.append(compared(*match.span(), self._key, _WRONG if counted else ""))
            elif written.lower() == self._key.lower() and (alone or not word):
                found.append(
                    compared(*match.span(), written, "Capital and small letters matter in a formula.")
                )
            elif atoms(written) and atoms(written) == atoms(self._key):
                reason = "It has the right atoms, written another way."
                found.append(Mention(*match.span(), "unreadable", written, reason))
            elif atoms(written) or re.search(r"\d", written) or (alone and len(written) < 4 and not word):
                found.append(compared(*match.span(), written, _WRONG, aside=self._asked.shows(match[0])))
        names = [
            compared(
                *match.span(),
                formula,
                "" if formula == self._key else "This is another substance.",
                aside=self._asked.shows(match[0]),
            )
            for match, formula in named_substances(text)
            if self._by_name and not self._asked.shows(match[0])
        ]
        return sorted(found + names, key=lambda mention: mention.start)

    def _is_key(self, written: str) -> bool:
        """Fe+3, Fe^3+ and Fe+++ are all Fe3+. So is SO42- the same as SO4^2-, but NH^4+ is not NH4+."""
        if "^" in written and "^" in self._key:
            return written == self._key
        if written.replace("^", "") != self._key.replace("^", ""):
            return _condensed(written) == _condensed(self._key)
        marked = written if "^" in written else self._key
        return "^" not in marked or marked == _charged(marked.replace("^", ""))


class Substance:
    """A key that names a substance. Its formula does as well, and words are left to the later rungs."""

    kind: ValueKind = "formula"
    missing: ClassVar[str] = ""

    def __init__(self, formula: str, asked: Asked) -> None:
        self._formula, self._asked = Formula(formula, Asked(asked.question, "formula")), asked
        self._key = formula

    def mentions(self, text: str) -> list[Mention]:
        """Only where there is nothing but formulas. In "co2" for "carbon dioxide", case is not the point."""
        found = self._formula.mentions(text)
        rest = text
        for mention in reversed(found):
            rest = rest[: mention.start] + rest[mention.end :]
        if self._asked.new_words(re.sub(r"\bgas\b", "", rest)) or any(
            self._asked.shows(text[m.start : m.end]) for m in found
        ):
            return []
        return [
            compared(m.start, m.end, self._key, "")
            if str(m.value).upper() == self._key and not self._key.isalpha()
            else m
            for m in found
            if m.fit == "right" or re.search(r"\d", str(m.value)) or atoms(str(m.value))
        ]


class Reaction:
    """An equation in formulas or in words. Each side may be in any order."""

    kind: ValueKind = "formula"
    missing: ClassVar[str] = "It gives no equation."

    def __init__(self, key: str, asked: Asked) -> None:
        self._states = bool(asked.says("state symbol")) and not asked.says(
            r"ignore state|state symbols? (?:\w+ )?not"
        )
        self._sides = self._read(key)

    def mentions(self, text: str) -> list[Mention]:
        found = []
        for line in re.finditer(r"(?:(?! or )[^\n:;])+", text):
            if len(line[0]) > _MAX_EQUATION or len(sides := self._read(line[0].removeprefix("or "))) != 2:
                continue
            same = [{name for name, _ in side} for side in sides] == [
                {name for name, _ in side} for side in self._sides
            ]
            fault = (
                ""
                if sides == self._sides
                else "The numbers are not right."
                if same
                else "The substances are not right."
            )
            found.append(compared(*line.span(), tuple(sides), fault))
        return found

    def _read(self, text: str) -> list[frozenset[tuple[str, str]]]:
        text = re.sub(r"^.*\bis\b|\( ?\+? ?(?:energy|light|heat|ATP) ?\)", "", text).strip(" .")
        sides = [
            re.split(r" \+ ?|\+(?= ?[\dA-Za-z(])(?<!\^\+)(?<!\^\d\+)| and | plus ", side)
            for side in _ARROW.split(text)
        ]
        terms = [{self._term(term.strip()) for term in side} for side in sides]
        return [frozenset(side - {("energ", "1"), ("light", "1"), ("heat", "1")}) for side in terms]

    def _term(self, term: str) -> tuple[str, str]:
        count = re.match(r"[\d/.]*", term)[0]  # type: ignore[index]
        name = term[len(count) :].strip()
        match = _WRITTEN.fullmatch(name)
        if match and (atoms(written := _spelling(match)) or re.search(r"\d", written)):
            return written.replace("^", "") + (
                (match["state"] or "").strip(" _") if self._states else ""
            ), count or "1"
        return " ".join(content(_american(name))), count or "1"


def read_chemistry(key: str, asked: Asked) -> Formula | Reaction | Substance | None:
    cued = asked.setting.kind == "formula" or asked.says(_CHEMICAL)
    if (len(sides := _ARROW.split(key)) == 2 and "+" in key) or (len(sides) == 2 and cued and "→" in key):
        species = [_spelling(match) for match in _WRITTEN.finditer(key)]
        in_formulas = (
            all(atoms(s) or s == "e-" for s in species)
            and (cued or "=" not in key)
            and any(len(s) > 1 for s in species)
        )
        in_words = "=" not in key and len(key.split()) < 20 and any(named_substances(key))
        return Reaction(key, asked) if in_formulas or in_words else None
    if (match := _WRITTEN.fullmatch(key)) and atoms(written := _spelling(match)):
        # "CO", "No" and "B12" may be other things.
        plainly = re.search(
            r"[a-z].*[A-Z]|[A-Z].*[A-Z][a-z]|[A-Z]\d+[A-Z(]|^[A-Z]{2,}\d|[a-z\d]\^?\d?[-+]|\(", written
        )
        is_unit = asked.says(r"\bunits?\b|genotype|allele|blood|vitamin|\bvariable") or (
            written == "No" and not asked.says("symbol")
        )
        named = written in formulas().values() and not written.isalpha()
        if (plainly or named or cued) and not is_unit and not (len(written) == 1 and asked.shows(written)):
            return Formula(written, asked)
    name = _american(key.lower()).removeprefix("the ").removesuffix(" gas")
    if name in formulas() and not asked.says(r"\bname of\b|\bcalled\b|in words|\bplanet|full name"):
        return Substance(formulas()[name], asked)
    return None


def written_formulas(text: str) -> Iterator[tuple[re.Match[str], str]]:
    """The formulas that cannot be taken for words or labels, such as CO2 and NaCl."""
    for match in _WRITTEN.finditer(text) if _MAY_BE_UNMISTAKABLE.search(text) else ():
        if not match[0].islower() and _UNMISTAKABLE.search(written := _spelling(match)) and atoms(written):
            yield match, written


def named_substances(text: str) -> Iterator[tuple[re.Match[str], str]]:
    for match in _names().finditer(text):
        yield match, formulas()[_american(match[0].lower())]


def atoms(formula: str) -> Counter[str]:
    """How many there are of each element, and the charge. Empty if it is not a formula."""
    body, _, charge = _charged(formula).partition("^")
    stack: list[Counter[str]] = [Counter()]
    parts = re.findall(r"([A-Z][a-z]?|[()×])((?:[1-9]\d{0,2})?)", body)
    if "".join(map("".join, parts)) != body:
        return Counter()
    for part, count in parts:
        if part == "(":
            stack.append(Counter())
        elif part == ")" and len(stack) > 1:
            group = stack.pop()
            stack[-1].update({element: n * int(count or 1) for element, n in group.items()})
        elif part in SYMBOLS or part == "×":
            stack[-1][part] += int(count or 1)
        else:
            return Counter()
    return stack[0] + Counter([charge] if charge else []) if len(stack) == 1 else Counter()


def _spelling(match: re.Match[str]) -> str:
    """Without subscript marks and state, and with any charge that is set apart written as in Fe^3+."""
    body, charge = match["body"].replace("_", "").replace(".", "×"), match["charge"] or ""
    sign, size = "-" if "-" in charge else "+", re.sub(r"\D", "", charge) or str(charge.count("+"))
    if charge in ("+", "-") and re.fullmatch(r"[A-Z][a-z]?1", body):
        return body[:-1] + charge
    if charge in ("+", "-") and "_" not in match["body"]:
        return body + charge
    return f"{body}^{size if size > '1' else ''}{sign}" if charge else body


def _charged(formula: str) -> str:
    """With the caret where it was meant: Fe3+ is Fe^3+, NH4+ is NH4^+ and SO42- is SO4^2-."""
    if "^" in formula or not formula.endswith(("+", "-")):
        return formula
    sized = re.fullmatch(r"[A-Z][a-z]?\d[-+]|.*\d\d[-+]", formula)
    return f"{formula[:-2]}^{formula[-2:]}" if sized else f"{formula[:-1]}^{formula[-1]}"


def _condensed(formula: str) -> str:
    """CH3CH2OH is C2H5OH."""
    return re.sub(r"^CH3((?:CH2)+)", lambda m: f"C{len(m[0]) // 3}H{len(m[0]) // 3 * 2 + 1}", formula)


def _american(name: str) -> str:
    return " ".join(map(spelling_key, re.split(r"[-\s]+", name.lower())))


@cache
def _names() -> re.Pattern[str]:
    names = "|".join(sorted(formulas(), key=len, reverse=True))
    names = names.replace("sulf", "sul(?:f|ph)").replace("aluminum", "alumini?um").replace(" ", "[- ]")
    return re.compile(rf"\b(?a:{names})\b(?! \w+(?:ide|ate)\b)", re.IGNORECASE)
