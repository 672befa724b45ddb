"""Short answers in which each letter counts: choices, blood groups, genotypes, base sequences and units."""

import re
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import ClassVar

from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.mentions import Mention, Value, compared
from scoring.meaning.values.notation import GREEK
from scoring.meaning.values.units import Unit, as_meant, convert, read_unit, unit_at
from scoring.patterns.scheme import ValueKind
from scoring.text.stopwords import STOP_WORDS

_WRONG = "This is not the right answer."
_LETTER = (
    r"(?<![\w'.^/-])[^\W\d_](?![\w'^]|\.\w|-(?!ax[ie]s|intercept|coordinate)\w\w)|(?<=\b[A-Z][/-])[A-Z]\b"
)
_BLOOD = (
    r"(?i)(?<![\w'])(AB|[ABO0])(?: ?(?:Rh ?D? ?)?([-+](?:ve)?(?!\w)|pos(?:itive)?|neg(?:ative)?))?(?![\w'])"
)
_BASES = r"(?i)\b[ACGTU]{2,}(?:[- ,]+[ACGTU]{2,}\b)*\b|\b[ACGTU](?:[- ,]+[ACGTU]\b)+"
_SHELLS = r"(?:\[[A-Z][a-z]\] ?)?[1-7][spdf]\^?\d+(?:,? ?[1-7]?[spdf]\^?\d+)*"
_BINARY = r"(?<!base )\b(?:0b)?\d+(?: [01]{4}\b)*(?:_2)?\b"
_HEXADECIMAL = r"(?<!base )\b(?:0x)?[\dA-Fa-f]+(?:_16)?\b"
_TAG = r"\b[A-Z][-_]?\d{1,3}\b"
_ALLELE = r"[A-Za-z](?:\^\(?[A-Za-z]\)?)?"
_OPTION = re.compile(r"(?:^|(?<=\s))\(?([A-Ha-h])[.):] +((?:(?!\s\(?[A-Ha-h][.):] )[^\n])+)")


class Symbol:
    """`meaning` gives the same for each way to write one symbol, and None for what is no symbol."""

    kind: ValueKind = "symbol"
    missing: ClassVar[str] = "It does not give the answer in letters."

    def __init__(self, key: str, asked: Asked, pattern: str, meaning: Callable[[str], Hashable]) -> None:
        self._asked = asked
        self._key, self._pattern, self._meaning = meaning(key), re.compile(pattern), meaning

    def mentions(self, text: str) -> list[Mention]:
        read = [(m, self._meaning(m[0])) for m in self._pattern.finditer(text) if not _is_word(m)]
        return [
            compared(*m.span(), meant, "" if meant == self._key else _WRONG, aside=self._asked.shows(m[0]))
            for m, meant in read
            if meant
        ]


class ChoiceKey:
    """One or more letters. Where the question lists its options, an option's own words choose it too."""

    kind: ValueKind = "symbol"
    missing: ClassVar[str] = "It does not say which."

    def __init__(self, letters: list[str], asked: Asked, wording: str = "") -> None:
        self._cased = bool(
            asked.says(r"\bsymbol|case[- ]sensitive|\ballele|(?:upper|lower)[- ]?case|capital letter")
        )
        self._key = frozenset(map(self._fold, letters))
        options = {letter.upper(): words for letter, words in _OPTION.findall(asked.question)}
        options = (options if len(options) > 1 else {}) | ({letters[0].upper(): wording} if wording else {})
        self._options = {
            letter: re.sub(r"(?:,? or|[ ,;.?])+$", "", words) for letter, words in options.items()
        }
        if asked.says(r"[DR]NA|\bbase\b|nucleotide") and not options:
            self._options = {
                name[0].upper(): name for name in "adenine thymine guanine cytosine uracil".split()
            }
        # A letter that the question gives, where it does not give the key's, is no choice.
        given = {
            self._fold(match[0]) for match in re.finditer(_LETTER, asked.question) if not _is_word(match)
        }
        self._given = given if given.isdisjoint(self._key) else set()
        self._options |= {sign: name for name, sign in GREEK.items() if sign in letters}

    def mentions(self, text: str) -> list[Mention]:
        found = [(m.span(), self._fold(m[0])) for m in re.finditer(_LETTER, text) if not _is_word(m)]
        if len(self._key) > 1 and re.fullmatch(r"[A-H]{2,6}|[a-h]{2,6}", text):
            found = [((at, at + 1), self._fold(letter)) for at, letter in enumerate(text)]
        for letter, words in self._options.items():
            bare = re.sub(r"(?i)^(?:the|an?) ", "", words)
            named = re.finditer(rf"(?i)(?<![\w.]){re.escape(bare)}(?!\w|\.\d)", text) if bare else ()
            for match in named:
                found = [(s, other) for s, other in found if not match.start() <= s[0] < match.end()]
                found.append((match.span(), self._fold(letter)))
        found.sort()
        if len(self._key) == 1:
            return [
                compared(*span, letter, "" if letter in self._key else _WRONG, aside=letter in self._given)
                for span, letter in found
            ]
        chosen = [(span, letter) for span, letter in found if not re.search(r"\bnot $", text[: span[0]])]
        letters = frozenset(letter for _, letter in chosen)
        if not chosen:
            return []
        start, end = chosen[0][0][0], chosen[-1][0][1]
        right = letters == self._key and " or " not in text[start:end]
        return [compared(start, end, letters, "" if right else "These are not the right choices.")]

    def _fold(self, letter: str) -> str:
        return letter if self._cased else letter.upper()


class UnitName:
    """The answer to "What is the unit of force?", by name or by symbol."""

    kind: ValueKind = "symbol"
    missing: ClassVar[str] = ""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit

    def mentions(self, text: str) -> list[Mention]:
        found: list[Mention] = []
        for word in re.finditer(r"[^\W\d]+|[°%]", text):
            unit, end = unit_at(text, word.start())
            if not unit or _is_word(word) or (found and word.start() < found[-1].end):
                continue
            unit = as_meant(unit, self._unit)
            right = convert(Fraction(1), unit, self._unit) == 1
            found.append(compared(word.start(), end, unit, "" if right else "This is not the right unit."))
        return found


def read_symbol(key: str, asked: Asked) -> Value | None:
    if asked.says(r"\bunits?\b") and (unit := read_unit(re.sub(r"(?i)^the | ?\(\S+\)$", "", key))):
        if asked.says("symbol|abbreviat") and len(key) < 4:
            return Symbol(key, asked, r"[^\s.,;()]+", lambda word: word if read_unit(word) else None)
        if not asked.shows(key):
            return UnitName(unit)
    if asked.says(r"blood") and (
        group := re.fullmatch(rf"(?i)(?:blood )?(?:group |type )?({_BLOOD.removeprefix('(?i)')})", key)
    ):
        return Symbol(group[1], asked, _BLOOD, _blood_group)
    if (
        asked.says(r"[DR]NA|codon|strand|\bbases?\b")
        and re.fullmatch(_BASES, bases := re.sub(r"-?[35]'-?", "", key).strip())
        and bases.isupper()
    ):
        return Symbol(bases, asked, _BASES, lambda written: re.sub(r"\W", "", written).upper())
    if re.fullmatch(_SHELLS, key) and asked.says("configuration|electron"):
        return Symbol(key, asked, _SHELLS, lambda written: re.sub(r"[\s^,]", "", written))
    base = asked.says(r"\b(?:to|in|into|as|the) (?:an? )?(?:\d+-bit )?(?:(binary)|hex(?:adecimal)?)\b")
    decimal = asked.says(
        r"\b(?:decimal|denary) (?:value|equiv)|(?:to|in) (?:decimal|denary)|how many|search|tree"
    )
    if base and not decimal and re.fullmatch(pattern := _BINARY if base[1] else _HEXADECIMAL, key):
        return Symbol(
            key,
            asked,
            pattern,
            lambda digits: re.sub(r"^0[BX](?=.)|_\d+$| ", "", digits.upper()).lstrip("0") or "0",
        )
    if (tagged := re.fullmatch(rf"(?:([A-Za-z]+) )?({_TAG})", key)) and not asked.new_words(tagged[1] or ""):
        return Symbol(tagged[2], asked, rf"(?i){_TAG}", lambda tag: re.sub(r"[-_ ]", "", tag.upper()))
    if key in ("XX", "XY"):
        return Symbol(
            key,
            asked,
            r"(?i)\b[XY](?:(?: and |, | )?[XY])*\b",
            lambda pair: "".join(sorted(re.findall("[XY]", pair.upper()))),
        )
    if _genotype(key) and (
        asked.says(r"genotype|zygous|allele|chromosome|\bcross")
        or re.fullmatch(r"(?:([A-Z])(?=[a-z])(?i:\1))+", key)
    ):
        letters = "".join(
            sorted(set(re.findall("[a-z]", key.lower())) | ({"x", "y"} if "X" in key else set()))
        )
        return Symbol(
            key,
            asked,
            rf"(?i)(?<![\w'])(?:[{letters}](?:\^\(?[a-z]\)?)?(?: (?=[{letters}][{letters}^]))?)+(?![\w'])",
            lambda written: _genotype(written) or written,
        )
    return None


def read_letters(key: str, asked: Asked) -> Value | None:
    """A choice, or else a short symbol or a word whose case is said to count."""
    if choice := _read_choice(key, asked):
        return choice
    cased = (
        re.search(r"(?i)case[- ]sensitive|case matters|exact(?:ly as| match)", asked.notes)
        or asked.setting.kind == "symbol"
    )
    if re.fullmatch(r"\w+", key) and (cased or (len(key) <= 3 and asked.says(r"\bsymbol"))):
        return Symbol(
            key, asked, r"\w+", lambda word: word if word.lower() == key.lower() or len(word) <= 2 else None
        )
    return None


def _read_choice(key: str, asked: Asked) -> ChoiceKey | None:
    if labelled := re.fullmatch(r"\(?([A-Ha-h])(?:\) ?|[.:] | - | \()([^()]+)\)?", key):
        listed = dict(_OPTION.findall(asked.question))
        if labelled[1] in listed and not asked.new_words(labelled[2]):
            return ChoiceKey([labelled[1]], asked, labelled[2])
    found = [match for match in re.finditer(_LETTER, key) if not _is_word(match)]
    rest = re.sub(_LETTER, " ", key).replace(" -", " ")
    if not found or re.search(r"[^\w\s,.()&]|\d|\b(?:or|not|than)\b", rest) or asked.new_words(rest):
        return None
    if content(rest) and (asked.wants_reasons or not asked.says(r"\b(?:which|what)\b")):
        return None
    return ChoiceKey([match[0] for match in found], asked)


def _is_word(match: re.Match[str]) -> bool:
    """Whether it is the article, the pronoun or another small word, to judge by what follows it."""
    following = re.compile(r" ([A-Za-z]+|\d)").match(match.string, match.end())
    if match[0].lower() not in STOP_WORDS or not following:
        return False
    word = following[1].lower()
    if match[0] == "A" and re.search(r"[a-z] $", match.string[max(match.start() - 2, 0) : match.start()]):
        return False
    if match[0] == "A" and re.fullmatch(r"\w+[^sua]s", word):
        return False
    if match[0] in "aA":
        return word not in STOP_WORDS - {"very"} and word != "not" and len(word) > 1
    return word not in ("or", "and", "is", "because")


def _blood_group(written: str) -> Hashable:
    group = re.match("(?i)AB|.", written)[0].upper().replace("0", "O")  # type: ignore[index]
    return group, "-" if re.search("(?i)-|neg", written) else "+" if re.search(r"(?i)\+|pos", written) else ""


def _genotype(written: str) -> Hashable:
    """The alleles of each gene, in any order."""
    alleles = [re.sub(r"[\^()]", "", allele) for allele in re.findall(_ALLELE, written)]
    pairs = list(zip(alleles[::2], alleles[1::2], strict=False))
    paired = all(a[0].lower() == b[0].lower() or {a[0], b[0]} == {"X", "Y"} for a, b in pairs)
    if not re.fullmatch(rf"(?:{_ALLELE} ?){{2,12}}", written) or len(alleles) % 2 or not paired:
        return None
    return tuple(sorted(alleles))
