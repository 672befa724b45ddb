"""Seeded property tests: no response is run as code, breaks a reader, or is worked on past the limits."""

import builtins
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from scoring.meaning.values import algebra
from tests.scoring.meaning.values.keys import cases, key_for

PIECES = [
    *"0123456789xyeiπ+-*/^=<>()[]{}|.,:;%$°!'\" \n_±√²³½−×İſ٣\\",
    *r"10^ 1e 9^9 sqrt sin tan log ln exp \frac \sqrt \( \) \text \begin{a} \input{a} m/s km °C °F".split(),
    *" or | and | not |hundred |one |half |million |third |July |pm| per |H2O|Fe3+|→|yes |no |O(|<b>".split(
        "|"
    ),
    *"__import__('os') lambda: .__class__ exec( Symbol( open(".split(),
]
KEYS = {
    (question, text): fields
    for table in sorted(Path(__file__).parent.glob("*.txt"))
    for question, text, fields, _, _ in cases(table)
}


def noise(chance):
    return "".join(chance.choices(PIECES, k=chance.randint(1, 9)))


def test_no_response_is_run_as_code_or_breaks_a_reader(monkeypatch):
    keys = [key for (question, text), fields in KEYS.items() if (key := key_for(question, text, **fields))]
    chance, run = random.Random(1), []

    def watched(real):
        def call(source, *rest, **named):
            # Importing a module runs code too, but never text from a response.
            if isinstance(source, str) and sys._getframe(1).f_globals["__name__"].startswith(
                ("sympy", "pint", "scoring")
            ):
                run.append(source)
            return real(source, *rest, **named)

        return call

    for name in ("eval", "exec", "compile"):
        monkeypatch.setattr(builtins, name, watched(getattr(builtins, name)))
    for key in keys:
        for _ in range(25):
            text = noise(chance)
            finding = key.judge(text)
            key.identity(text)
            assert not finding or all(0 <= span.start < span.end <= len(text) for span in finding.spans)
    assert run == []
    sympy.sympify("1 + x")
    assert run, "The watch must see SymPy's own parser."


def test_no_key_breaks_a_reader():
    chance, questions = random.Random(2), [question for question, _ in KEYS]
    for _ in range(1_500):
        text = noise(chance)
        if key := key_for(chance.choice(questions), text):
            finding = key.judge(text)
            assert not finding or 0 < finding.probability < 1


def test_a_huge_or_deep_expression_is_refused_before_it_is_worked_out(monkeypatch):
    chance, key, real = random.Random(3), key_for("Simplify.", "2x + 1"), sympy.Pow

    def power(base, exponent, **named):
        assert max(map(abs, algebra.samples(exponent))) <= algebra.MAX_POWER
        return real(base, exponent, **named)

    monkeypatch.setattr(algebra.sympy, "Pow", power)
    for _ in range(15):
        n, digit = chance.randint(algebra.MAX_DEPTH + 1, 900), chance.choice("3456789")
        for text in (
            "(" * n + "x" + ")" * n,
            "^".join(digit * n),
            f"(x+{digit})^{digit * 3}",
            "sqrt(" * n + "x" + ")" * n,
            "x+" * (algebra.MAX_PIECES + n) + "1",
            digit * (60 + n) + "x",
            r"\(" + r"\frac{1}{" * n + "x" + "}" * n + r"\)",
            f"({digit * 3}!)",
            "exp(exp(exp(x+3)))",
        ):
            finding = key.judge(text)
            assert (finding.verdict, finding.needs_person) == ("absent", True), text


def test_a_number_is_itself_however_it_is_written_and_no_other():
    chance = random.Random(4)
    for _ in range(150):
        value = Fraction(chance.randint(-(10**7), 10**7), chance.choice([1, 10, 100]))
        key = key_for("What is the total?", f"{float(value):.2f}")
        for written, same in ((value, True), (-value, False), (value * 10, False), (value + 1, False)):
            forms = (f"{float(written):,.2f}", f"{float(written):.9e}", f"It is {written}.".replace("-", "−"))
            assert {key.judge(form).verdict == "stated" for form in forms} == {same}


@pytest.mark.parametrize(
    ("text", "unused"),
    [("The puddle evaporates.", "scoring.meaning.values.key"), ("15 cm", "sympy pint pylatexenc")],
)
def test_only_what_a_key_needs_is_loaded(text, unused):
    program = (
        "import sys; from tests.scoring.meaning.values.keys import key_for;"
        f"key = key_for('Why?', {text!r}); key and key.judge('15cm'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert set(unused.split()).isdisjoint(loaded.stdout.split())
