"""A parser that accepts only mathematics, and builds SymPy expressions within limits.

SymPy's own parsers call `eval`, so it is never given a string but the name of a symbol.
"""

import cmath
import zlib
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random

import sympy
from msgspec import Struct

from scoring.meaning.values.notation import FUNCTIONS, Lexeme

MAX_PIECES = 120
MAX_DEPTH = 10
MAX_POWER = 200
MAX_MAGNITUDE = 1e60
MAX_FACTORIAL = 40
_POINTS = 4
_FAR_POINTS, _FAR_SCALES = 24, (1, 30, 1000)
_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}
_CONSTANTS = {"π": sympy.pi, "e": sympy.E, "i": sympy.I}


class UnreadableError(ValueError):
    """The text is not mathematics, or is past a limit."""


class Expression(Struct, frozen=True):
    """Its value, and what simplifying would hide of how it was written."""

    value: sympy.Expr
    terms: int = 1
    factors: int = 1
    """How many factors of a single term hold a sum or a variable, a square counting twice."""
    brackets: bool = False
    """Whether a sum in brackets is multiplied or raised to a power."""
    size: int = 1
    """How many numbers and letters it has."""
    common: bool = False
    """Whether the terms of a bracket share a whole factor."""


def parse(pieces: Sequence[Lexeme]) -> Expression:
    if len(pieces) > MAX_PIECES:
        raise UnreadableError
    parser = _Parser(pieces)
    expression = parser.sum()
    if parser.next:
        raise UnreadableError
    samples(expression.value)
    return expression


@lru_cache(maxsize=5_000)
def samples(value: sympy.Expr) -> tuple[complex, ...]:
    """Its values at fixed points. Expressions that agree there are equal (Schwartz 1980; Zippel 1979)."""
    found = []
    for point in range(_POINTS):
        at = {s: sympy.Float(_coordinate(s.name, point)) for s in value.free_symbols}
        try:
            found.append(complex(value.xreplace(at)))
        except (TypeError, OverflowError) as error:
            raise UnreadableError from error
        if not cmath.isfinite(found[-1]) or abs(found[-1]) > MAX_MAGNITUDE:
            raise UnreadableError
    return tuple(found)


def equal(one: sympy.Expr, other: sympy.Expr) -> bool:
    if one.is_Rational and other.is_Rational:
        return bool(one == other)
    pairs = _paired_samples(one, other)
    return all(cmath.isclose(a, b, rel_tol=1e-11, abs_tol=1e-13 * (not a or not b)) for a, b in pairs)


def ratio(one: sympy.Expr, other: sympy.Expr) -> float:
    """The real number by which `other` is multiplied to give `one`, or 0."""
    ratios = [a / b if b else 0 for a, b in _paired_samples(one, other)]
    steady = all(cmath.isclose(r, ratios[0].real, rel_tol=1e-9) for r in ratios)
    return ratios[0].real if steady else 0


def _paired_samples(one: sympy.Expr, other: sympy.Expr) -> Iterator[tuple[complex, complex]]:
    """|x - 3| equals 3 - x at all the usual points, so a modulus is also tried far to either side of them."""
    yield from zip(samples(one), samples(other), strict=True)
    for point in range(_FAR_POINTS) if one.has(sympy.Abs) or other.has(sympy.Abs) else ():
        try:
            yield complex(_far_value(one, point)), complex(_far_value(other, point))
        except (UnreadableError, TypeError, ValueError):
            continue


@lru_cache(maxsize=5_000)
def _far_value(value: sympy.Expr, point: int) -> sympy.Expr:
    """Worked out from the inside, so that a part which is too large there is met before it is used."""
    if value.is_Symbol:
        return sympy.Float(Random(f"{value} {point}").uniform(-2, 2) * _FAR_SCALES[point % len(_FAR_SCALES)])
    result = value.func(*(_far_value(part, point) for part in value.args)) if value.args else value
    result = result if result.is_Rational else result.evalf()
    if not abs(complex(result)) <= MAX_MAGNITUDE:
        raise UnreadableError
    return result


def _coordinate(name: str, point: int) -> float:
    """A variable's value at a point: arbitrary but fixed, from 0.6 to 1.9, where roots and logs are real."""
    return 0.6 + 1.3 * (zlib.crc32(f"{point}{name * (point + 2)}".encode()) % 9973) / 9973


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """The size of the result is checked before SymPy works it out."""
    for a, b in zip(samples(base), samples(exponent), strict=True):
        if abs(b) > MAX_POWER or (a and abs(b * cmath.log(a)) > cmath.log(MAX_MAGNITUDE).real):
            raise UnreadableError
    if any(number.q > MAX_POWER for number in exponent.atoms(sympy.Rational)):
        exponent = exponent.evalf()
    if base.is_Rational and len(str(base.q)) * abs(samples(exponent)[0]) > 2 * MAX_POWER:
        raise UnreadableError
    return sympy.Pow(base, exponent, evaluate=bool(base.is_Atom and exponent.is_Rational))


class _Parser:
    """Recursive descent. A product without a sign binds as in print: `b/2a` is b/(2a), but `1/2x` is x/2."""

    def __init__(self, pieces: Sequence[Lexeme]) -> None:
        self._pieces, self._at, self._open = pieces, 0, list[str]()

    @property
    def next(self) -> str:
        return self._pieces[self._at].text if self._at < len(self._pieces) else ""

    def sum(self) -> Expression:
        terms = [self._product()]
        while self.next in ("+", "-", "±"):
            terms.append(self._product())
        if len(terms) == 1:
            return terms[0]
        return Expression(
            sympy.Add(*(term.value for term in terms)),
            terms=sum(term.terms for term in terms),
            brackets=any(term.brackets for term in terms),
            size=sum(term.size for term in terms),
        )

    def _product(self) -> Expression:
        parts = [self._signed()]
        value, divisors = parts[0].value, list[Expression]()
        while self.next in ("×", "/") or self._starts_factor():
            divides = self.next == "/"
            self._at += self.next in ("×", "/")
            part = self._signed()
            while divides and not (value.is_Rational and part.value.is_Rational) and self._is_glued():
                more = self._raised()
                part = Expression(part.value * more.value, size=part.size + more.size)
            (divisors if divides else parts).append(part)
            value = value / part.value if divides else value * part.value
            samples(value)
        if len(parts) + len(divisors) == 1:
            return parts[0]
        sums = [part for part in parts if part.terms > 1]
        return Expression(
            value,
            factors=sum(part.factors for part in parts if not part.value.is_number),
            brackets=any(part.brackets for part in parts) or (bool(sums) and len(parts) > 1),
            size=sum(part.size for part in parts + divisors),
            common=any(part.common for part in parts) or any(map(_has_common_factor, sums)),
        )

    def _signed(self) -> Expression:
        if self.next == "±":
            self._at += 1
            either = self._raised()
            return Expression(either.value * sympy.Symbol("±"), size=either.size)
        negative = False
        while self.next in ("+", "-"):
            negative ^= self._take().text == "-"
        part = self._raised()
        if not negative:
            return part
        return Expression(
            -part.value, 1, part.factors, part.brackets or part.terms > 1, part.size, part.common
        )

    def _raised(self) -> Expression:
        base = self._atom()
        if self.next == "!":
            self._at += 1
            if max(map(abs, samples(base.value))) > MAX_FACTORIAL:
                raise UnreadableError
            base = Expression(sympy.factorial(base.value), size=base.size)
        if self.next != "^":
            return base
        self._at += 1
        exponent = self._within("^", self._signed)
        while base.value is sympy.E and self._is_glued() and self._pieces[self._at].kind == "name":
            exponent = Expression(exponent.value * self._atom().value, size=exponent.size + 1)  # e^2x
        times = int(exponent.value) if exponent.value.is_Integer else 1
        return Expression(
            _power(base.value, exponent.value),
            factors=base.factors * max(times, 1),
            brackets=base.brackets or base.terms > 1,
            size=base.size + exponent.size,
            common=base.terms > 1 and _has_common_factor(base),
        )

    def _atom(self) -> Expression:
        piece = self._take()
        if piece.kind == "number":
            number = Fraction(piece.text)
            return Expression(sympy.Rational(number.numerator, number.denominator))
        if piece.kind == "name":
            return Expression(_CONSTANTS.get(piece.text) or sympy.Symbol(piece.text))
        if piece.kind == "function":
            return self._within("f", lambda: self._call(piece.text))
        if piece.text not in _CLOSING:
            raise UnreadableError
        inner = self._within(piece.text, self.sum)
        if self._take().text != _CLOSING[piece.text]:
            raise UnreadableError
        return (
            Expression(sympy.Abs(inner.value, evaluate=False), size=inner.size)
            if piece.text == "|"
            else inner
        )

    def _call(self, name: str) -> Expression:
        name, _, base = name.partition("_")
        exponent = None
        if self.next == "^":
            self._at += 1
            exponent = self._signed().value
        bracketed = self.next in _CLOSING
        argument = self._atom() if bracketed else self._raised()
        value, size = argument.value, argument.size
        while not bracketed and name != "sqrt" and self._is_glued() and self._pieces[self._at].kind == "name":
            value, size = value * self._raised().value, size + 1
        if name in ("sqrt", "cbrt"):
            value = _power(value, sympy.Rational(1, 2 if name == "sqrt" else 3))
        elif name == "exp":
            value = _power(sympy.E, value)
        elif max(abs(sample.imag) for sample in samples(value)) > MAX_POWER:
            raise UnreadableError
        else:
            inverse = exponent == -1 and name in ("sin", "cos", "tan")
            value = getattr(sympy, FUNCTIONS[f"arc{name}" if inverse else name])(value, evaluate=False)
            value = value / sympy.log(int(base or 10)) if name == "log" else value
            exponent = None if inverse else exponent
        samples(value)
        return Expression(value if exponent is None else _power(value, exponent), size=size)

    def _within(self, bracket: str, read: Callable[[], Expression]) -> Expression:
        self._open.append(bracket)
        if len(self._open) > MAX_DEPTH:
            raise UnreadableError
        inner = read()
        self._open.pop()
        return inner

    def _take(self) -> Lexeme:
        if not self.next:
            raise UnreadableError
        self._at += 1
        return self._pieces[self._at - 1]

    def _starts_factor(self) -> bool:
        if not self.next or (self.next == "|" and "|" in self._open):
            return False
        piece, last = self._pieces[self._at], self._pieces[self._at - 1]
        if piece.kind == last.kind == "number":
            raise UnreadableError
        return piece.kind != "sign" or self.next in _CLOSING

    def _is_glued(self) -> bool:
        return self._starts_factor() and self._pieces[self._at].start <= self._pieces[self._at - 1].end


def _has_common_factor(part: Expression) -> bool:
    return bool(abs(part.value.primitive()[0].p) > 1)
