"""Expressions, equations and inequalities. This module loads SymPy."""

import re
from collections.abc import Hashable
from fractions import Fraction
from itertools import pairwise, permutations
from typing import ClassVar

import sympy
from msgspec import Struct
from msgspec.structs import replace

from scoring.meaning.values.algebra import (
    MAX_PIECES,
    Expression,
    UnreadableError,
    equal,
    parse,
    ratio,
    samples,
)
from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.mentions import Fit, Mention
from scoring.meaning.values.notation import INTERVAL, RELATIONS, Lexeme, Names, as_inequality, stretches
from scoring.meaning.values.numbers import REPEATS
from scoring.meaning.values.precision import EQUIVALENTS, SIMPLEST
from scoring.meaning.values.units import Unit, unit_at
from scoring.patterns.scheme import ValueKind

MAX_STRETCHES = 30
"""More mathematics than this in one response goes to a person."""
_MAX_CONDITIONS = 4
_ROUGH_PI = 0.0006  # The relative error of taking π as 3.14, rounded up.
_WRONG = "This is not equal to the answer."
_BETWEEN = re.compile(r"\bbetween (-?[\d.]*\d) and (-?[\d.]*\d)")
_REVERSED = {">": "<", "≥": "≤"}


class MathStatement(Struct, frozen=True):
    """Expressions with a relation between each two, as in `1 < x ≤ 5`. There may be only one."""

    start: int
    end: int
    sides: tuple[Expression, ...]
    relations: tuple[str, ...]
    bases: tuple[frozenset[str], ...]
    """The numbers written in each side, but for its exponents."""

    @property
    def conditions(self) -> list[tuple[str, sympy.Expr]]:
        """Each relation as a comparison with zero."""
        return [
            (_REVERSED.get(sign, sign), (b.value - a.value) if sign in _REVERSED else (a.value - b.value))
            for sign, (a, b) in zip(self.relations, pairwise(self.sides), strict=True)
        ]

    @property
    def subject(self) -> sympy.Expr | None:
        """The variable that stands alone on one side."""
        return next((side.value for side in self.sides if side.value.is_Symbol and side.size == 1), None)


class Algebra:
    """A key of one statement, or of several joined by "and" or "or"."""

    kind: ValueKind = "expression"
    missing: ClassVar[str] = "It gives no expression as its answer."

    def __init__(self, key: str, names: Names, asked: Asked, unit: Unit = ()) -> None:
        """Raises UnreadableError."""
        self._names, self._asked, self._unit = names, asked, unit
        self._statements = [_statement(run) for run in stretches(key, names)]
        if not self._statements:
            raise UnreadableError
        self._key = key_ = self._statements[0]
        self._either = bool(re.search(r"\bor\b", key))
        self._symbols = {s for st in self._statements for side in st.sides for s in side.value.free_symbols}
        self._unequal = bool(set(key_.relations) - {"="})
        free = re.search(EQUIVALENTS, asked.notes, re.IGNORECASE)
        cues = {
            "factorised": r"factori[sz]|\bfactor\b|factored|completed? (?:the )?square|vertex form",
            "expanded": r"expand|multiply out|distribut|(?:remove|without) (?:the )?(?:brackets|parentheses)",
            "simplified": rf"{SIMPLEST}|like terms|\bsingle\b|index form|rationali[sz]e",
        }
        self._forms = set() if free else {form for form, cue in cues.items() if asked.says(cue)}
        self._solved = self._unequal or bool(asked.says(r"subject|rearrange|solve|in terms of|\bform\b"))

    def mentions(self, text: str) -> list[Mention]:
        if self._unequal and len(self._symbols) == 1 and (intervals := self._intervals(text)):
            return intervals
        text, wrong_unit = self._without_units(text)
        runs = list(stretches(text, self._names))
        if len(runs) > MAX_STRETCHES:
            return [Mention(0, len(text), "unreadable", None, "There is too much to read.")]
        found: list[Mention] = []
        read: list[MathStatement] = []
        for run in runs:
            try:
                read.append(_statement(run))
                found.append(self._mention(text, [read[-1]], wrong_unit))
            except UnreadableError:
                found.append(
                    Mention(run[0].start, run[-1].end, "unreadable", None, "This could not be read.")
                )
        related = [statement for statement in read if statement.relations]
        wanted = sum(len(statement.relations) for statement in self._statements)
        if wanted > 1 and len(related) > 1 and len(related[-1].relations) < wanted:
            last = related[-wanted:]
            return [*(m for m in found if m.end <= last[0].start), self._mention(text, last, wrong_unit)]
        if len(found) > 1 and not self._unequal:
            found = [m for m in found if "≠" not in text[m.start : m.end]] or found  # "x + 1, where x ≠ 1"
        return _final_steps(text, found)

    def _mention(self, text: str, said: list[MathStatement], wrong_unit: bool) -> Mention:
        start, end, last = said[0].start, said[-1].end, said[-1]
        either = bool(re.search(r"\bor\b", text[start:end]))
        joined = len(said) == 1 or either == self._either or (self._either and "and" not in text[start:end])
        fit, reason = self._fit(said) if joined else ("wrong", _WRONG)
        written = text[start:end]
        repeats = self._asked.shows(written) and not self._asked.says(r"\bwhich\b|\bor\b")
        if fit == "right" and repeats and not self._is_as_key(last):
            fit, reason = "near", REPEATS
        if fit == "right" and wrong_unit:
            fit, reason = "wrong", "The unit is not right."
        symbols = {symbol for side in last.sides for symbol in side.value.free_symbols}
        foreign = bool(self._names.words and symbols - self._symbols)
        lone = not last.relations and last.sides[0].size == 1
        aside = fit != "right" and (lone or repeats or bool(self._symbols and not symbols))
        # A stray number or letter among words may be part of an answer that is given in words.
        stray = lone and len(self._asked.new_words(text)) > 1 + len(content(written))
        return Mention(
            start, end, fit, _fingerprint(said), reason, fit == "right" or not (foreign or stray), aside
        )

    def _is_as_key(self, said: MathStatement) -> bool:
        shape = [(side.size, side.terms, side.brackets, side.value) for side in said.sides]
        return shape == [(side.size, side.terms, side.brackets, side.value) for side in self._key.sides]

    def _fit(self, said: list[MathStatement]) -> tuple[Fit, str]:
        key, last = self._key, said[-1]
        only_equals = not set(last.relations) - {"="}
        if not key.relations:
            return self._side(last, key.sides[0]) if only_equals else ("wrong", _WRONG)
        if len(self._statements) == 1 and key.relations == ("=",) and key.subject is not None and only_equals:
            formula = next((side for side in key.sides if side.value != key.subject), key.sides[0])
            variables = formula.value.free_symbols
            # Each side is a step of the formula, or a name for its result.
            steps = [side for side in last.sides if side.value.free_symbols <= variables]
            names = [side for side in last.sides if side.value.is_Symbol and side not in steps]
            if len(steps + names) == len(last.sides) and (fit := self._side(last, formula))[0] != "wrong":
                return fit if all(equal(step.value, formula.value) for step in steps) else ("wrong", _WRONG)
        wanted = [condition for statement in self._statements for condition in statement.conditions]
        given = [condition for statement in said for condition in statement.conditions]
        if len(given) != len(wanted) or len(given) > _MAX_CONDITIONS or (len(said) == 1 and self._either):
            return "wrong", _WRONG
        if not any(all(map(_same_condition, order, wanted)) for order in permutations(given)):
            return "wrong", _WRONG
        if self._solved and key.subject is not None and any(s.subject != key.subject for s in said):
            return "near", "It is not solved for the variable."
        return "right", ""

    def _side(self, said: MathStatement, key: Expression) -> tuple[Fit, str]:
        """The last side is the answer, but any side may show a calculation that the key asks to see."""
        sides = list(zip(said.sides, said.bases, strict=True))
        if len(sides) > 1 and sides[-1][0].value.is_Symbol and not equal(sides[-1][0].value, key.value):
            sides.pop()
        side, bases = sides[-1]
        if key.value.is_Rational:
            shown = [
                s for s, numbers in sides if equal(s.value, key.value) and numbers <= self._key.bases[-1]
            ]
            if not shown and (
                side.size > 1 or self._asked.says(r"product|power|\bindex|exponent|expression")
            ):
                return (
                    ("near", "It is not in the form that was asked for.")
                    if equal(side.value, key.value)
                    else ("wrong", _WRONG)
                )
            side = shown[-1] if shown else side
        elif (
            key.value.is_number
            and side.value.is_Rational
            and side.size == len(bases) == 1
            and _rounds(key.value, side, *bases)
        ):
            if len(sides) > 1 and equal(sides[-2][0].value, key.value):
                return "right", ""
            exact = self._forms or self._asked.says(r"\bexact|in terms of|surd|radical")
            return ("near", "It is not the exact value.") if exact else ("right", "")
        if not equal(side.value, key.value):
            return "wrong", _WRONG
        fault = next((form for form in sorted(self._forms) if not _has_form(side, key, form)), "")
        # √12 is no longer than 2√3, nor 2x/4 than x/2, but each has a larger number.
        largest = [max(map(Fraction, numbers), default=0) for numbers in (bases, self._key.bases[-1])]
        if "simplified" in self._forms and not key.value.is_Rational and largest[0] > max(largest[1], 2):
            fault = "simplified"
        return ("near", f"It is not fully {fault}.") if fault else ("right", "")

    def _intervals(self, text: str) -> list[Mention]:
        if between := _BETWEEN.search(text):
            read = self._intervals(f"({between[1]}, {between[2]})")
            return [replace(m, start=between.start(), end=between.end(), sure=False) for m in read]
        found = list(INTERVAL.finditer(text))[:_MAX_CONDITIONS]
        [variable] = self._symbols
        spelt = " or ".join(as_inequality(match, variable.name) for match in found)
        return (
            [replace(m, start=found[0].start(), end=found[-1].end()) for m in self.mentions(spelt)[-1:]]
            if found
            else []
        )

    def _without_units(self, text: str) -> tuple[str, bool]:
        """With blanks for the units, and whether the last of them is not the key's."""
        unit: Unit = self._unit
        for number in re.finditer(r"(?:[\dπ)]|pi)(?= ?[A-Za-z°])", text) if not self._symbols else ():
            found, end = unit_at(text, number.end())
            if found and text[number.end() : end].strip() not in ("i", "p"):
                unit, text = found, text[: number.end()] + " " * (end - number.end()) + text[end:]
        return text, bool(self._unit) and unit != self._unit


def _statement(run: list[Lexeme]) -> MathStatement:
    if len(run) > MAX_PIECES:
        raise UnreadableError
    texts = [piece.text for piece in run]
    # In "f(x) = ...", the left side is only a name.
    if (
        len(run) > 5
        and texts[0] in ("f", "g", "h", "f'", "y'")
        and (texts[1], *texts[3:5]) == ("(", ")", "=")
    ):
        run = [Lexeme("y", "name", run[0].start, run[3].end), *run[4:]]
    elif texts[:6] == ["d", "y", "/", "d", "x", "="]:
        run = [Lexeme("y'", "name", run[0].start, run[4].end), *run[5:]]
    cuts = [-1, *(at for at, piece in enumerate(run) if piece.text in RELATIONS), len(run)]
    parts = [run[start + 1 : end] for start, end in pairwise(cuts)]
    bases = (
        frozenset(p.text for last, p in pairwise([part[0], *part]) if p.kind == "number" and last.text != "^")
        for part in parts
    )
    sides = tuple(map(parse, parts))
    return MathStatement(
        run[0].start, run[-1].end, sides, tuple(run[at].text for at in cuts[1:-1]), tuple(bases)
    )


def _same_condition(one: tuple[str, sympy.Expr], other: tuple[str, sympy.Expr]) -> bool:
    if one[0] != other[0] or one[1].free_symbols != other[1].free_symbols:
        return False
    if one[0] in "<≤":
        return ratio(one[1], other[1]) > 0
    return bool(ratio(one[1], other[1]) or ratio(one[1].as_numer_denom()[0], other[1].as_numer_denom()[0]))


def _has_form(said: Expression, key: Expression, form: str) -> bool:
    """Whether it has gone as far as the key has."""
    if form == "factorised":
        if key.terms > 1:
            return said.brackets or not key.brackets
        return said.terms == 1 and said.factors >= key.factors and said.common <= key.common
    if form == "expanded":
        return said.brackets <= key.brackets and (said.terms <= key.terms or key.brackets)
    # "x^-2" for "1/x^2", or "(1/2)x" for "x/2", may be a symbol longer.
    slack = int(
        any(power.exp.is_negative for power in key.value.atoms(sympy.Pow))
        or key.value.as_coeff_Mul()[0].q > 1
    )
    return said.size <= key.size + slack and (said.brackets <= key.brackets or said.size < key.size)


def _rounds(exact: sympy.Expr, decimal: Expression, written: str) -> bool:
    """Whether a decimal, `written` to three figures or more, is the value. π may have been taken as 3.14."""
    value, places = samples(exact)[0], len(written.partition(".")[2])
    slack = 0.5 * 10**-places + (_ROUGH_PI * abs(value) if exact.has(sympy.pi) else 0)
    return len(written.replace(".", "").lstrip("0")) >= 3 and abs(float(decimal.value) - value) <= slack


def _final_steps(text: str, mentions: list[Mention]) -> list[Mention]:
    """Of lines of working, the last is the answer."""
    return [
        mention
        for mention, following in zip(mentions, [*mentions[1:], None], strict=False)
        if not following
        or following.aside
        or not re.fullmatch(r"\s*(?:\n\s*=?|→)\s*", text[mention.end : following.start])
    ]


def _fingerprint(said: list[MathStatement]) -> Hashable:
    last = said[-1]
    if not set(last.relations) - {"="} and (len(last.sides) == 1 or last.subject is not None):
        values = [("", last.sides[-1].value)]
    else:
        values = [condition for statement in said for condition in statement.conditions]
    return frozenset(
        (sign, tuple(f"{sample + 0:.9g}" for sample in samples(value))) for sign, value in values
    )
