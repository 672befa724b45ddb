import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.text.tokens import kind_of, sentences, tokenize


def words(text):
    return " ".join(token.text for token in tokenize(text))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("It doesn’t melt", "it does not melt"),
        ("it dont, it can't, it cannot", "it do not it can not it can not"),
        ("The sun's heat", "the sun heat"),
        ("3.5, 0 and -1.3", "3.5 0 and -1.3"),
        ("3.50 or .5 or 1,000", "3.5 or 0.5 or 1000"),
        ("5-10 cm", "5 10 cm"),
        ("2/3 of it", "2/3 of it"),
        ("6º C and 40%", "6 degrees C and 40 percent"),
        ("10mm", "10 mm"),
        ("CO2, H2O and CaCO3", "co2 h2o and caco3"),
        ("CO₂", "co2"),
        ("Na+ and 2Cl-(aq)", "na+ and 2 cl- aq"),
        ("a < b", "A < B"),
        ("bulb A lights a bulb", "bulb A lights a bulb"),
        ("plastic b and plastic a.", "plastic B and plastic A"),
        ("A bulb is on", "a bulb is on"),
        ("IT IS A BULB", "it is a bulb"),
        ("It melts.It drips", "it melts . it drips"),
        ("one\ntwo\n\nthree", "one . two . three"),
        ("2 ^p and (a+b)^p", "2 P and A + B P"),
        ("Metals, e.g. tin", "metals eg tin"),
        ("café", "café"),
        ("...", ""),
        ("", ""),
    ],
)
def test_tokens(typed, read):
    assert words(typed) == read


def test_a_token_points_at_what_was_typed():
    typed = "  The PUDDLE dried-up"
    assert [typed[token.start : token.end] for token in tokenize(typed)] == ["The", "PUDDLE", "dried", "up"]


@pytest.mark.parametrize(
    ("word", "kind"), [("ice", "word"), ("-1.3", "number"), ("co2", "formula"), ("B", "label"), (".", "stop")]
)
def test_kinds(word, kind):
    assert kind_of(word) == kind


def test_sentences_leave_out_their_closing_marks():
    typed = "Ice melts (slowly). It is 3.5 cm thick!"
    assert [typed[s.start : s.end] for s in sentences(typed)] == ["Ice melts (slowly)", "It is 3.5 cm thick"]


@given(st.text() | st.text("aAb 1.-'’~^p\n+½ﬁİ"))
def test_any_text_gives_ordered_tokens_that_the_normal_form_can_hold(typed):
    tokens = tokenize(typed)
    assert [token.start for token in tokens] == sorted(token.start for token in tokens)
    for token in tokens:
        assert 0 <= token.start < token.end <= len(typed)
        assert token.text.split() == [token.text]
        assert "~" not in token.text
        assert token.text.startswith(".") == (token.kind == "stop")
