import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.patterns.printing import to_regex
from scoring.patterns.scheme import Alternative, Pattern, Scheme, Step, WordClass
from scoring.patterns.typed import RegexError, check_regex, regex_rows
from scoring.text.tokens import Span
from tests.scoring.patterns.schemes import read

CLASSES = (
    WordClass(head="ice", forms=("ice", "iced", "ices")),
    WordClass(
        head="dry",
        forms=("dry", "dried"),
        alternatives=(
            Alternative(text="dry up", forms=("dry up", "dried up"), reason="synonym"),
            Alternative(text="up ice dry", forms=("up ice dry",), reason="synonym"),
            Alternative(text="rice", forms=("rice",), reason="synonym", status="rejected"),
        ),
    ),
    WordClass(head="3", forms=("3",)),
    WordClass(head="na+", forms=("na+",)),
)
SCHEME = Scheme(classes=CLASSES)
HEADS = st.sampled_from(["ice", "dry", "3", "na+", "up", "A", "a"])
STEPS = st.builds(
    Step, HEADS, st.sampled_from([False, False, True]), st.integers(0, 3), st.tuples() | st.tuples(HEADS)
)
CHAINS = st.lists(STEPS, min_size=1, max_size=3).map(tuple)
PATTERNS = st.builds(
    Pattern,
    id=st.just("p"),
    kind=st.just("mined"),
    chains=st.lists(CHAINS, min_size=1, max_size=2).map(tuple),
    unless=st.lists(CHAINS, max_size=1).map(tuple),
    same_sentence=st.booleans(),
)
WORDS = "ice iced rice dry dried up not the 3 3.5 -3 Na+ A a . ,".split()


@settings(max_examples=400)
@given(PATTERNS, st.randoms(use_true_random=True, note_method_calls=False), st.integers())
def test_the_printed_regex_the_matcher_and_the_highlights_agree(pattern, random, seed):
    random.seed(seed)
    readings = read(SCHEME, *(" ".join(random.choices(WORDS, k=random.randrange(25))) for _ in range(30)))
    regex = re.compile(to_regex(pattern, CLASSES))
    expected = [bool(regex.search(text.text)) for text in readings.corpus.texts]
    assert readings.rows(pattern).tolist() == expected
    assert regex_rows(regex.pattern, [text.text for text in readings.corpus.texts])[0] == expected
    assert [bool(readings.spans(row, pattern)) for row in range(30)] == expected


def test_a_match_is_shown_in_the_text_as_typed():
    pattern = Pattern(id="p", kind="mined", chains=((Step("ice"), Step("dry", gap=1)),))
    assert read(SCHEME, "no", "Ice. The ICE has dried up.").spans(1, pattern) == (Span(9, 12), Span(17, 22))


def test_no_responses_give_no_rows():
    assert read(SCHEME).rows(Pattern(id="p", kind="mined", chains=((Step("ice"),),))).shape == (0,)


def test_a_typed_regex_runs_on_the_normal_form_and_shows_in_the_typed_text():
    pattern = Pattern(id="p", kind="typed", regex=r"NOT melt")
    readings = read(SCHEME, "It doesn’t melt, ever", "It melts")
    assert readings.rows(pattern).tolist() == [True, False]
    assert readings.spans(0, pattern) == (Span(3, 15),)


@pytest.mark.parametrize(
    "source", [r"\bmelt(s|ed)?\b", r"ice(?: \S+){0,4} melt", r"^(?=.*ice)(?=.*melt)", r"ice.*melt"]
)
def test_an_ordinary_regex_is_accepted_and_matches(source):
    check_regex(source)
    assert regex_rows(source, ["the ice will melt", "sand"]) == ([True, False], [])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("ice (melt", "Column 5"),
        ("ice [", "Column 5"),
        ("", "Type a regex"),
        ("  ", "Type a regex"),
        (".*", "almost any"),
        ("ice|", "almost any"),
        (r"\w+", "almost any"),
        (r"(a|aa)+b", "too long"),
        (r"((a{100}){100}){100}", "braces"),
        ("(" * 900 + "a" + ")" * 900, "nested"),
        ("a" * 3000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_regex_is_refused_with_its_reason(source, reason):
    with pytest.raises(RegexError, match=reason):
        check_regex(source)


def test_a_response_on_which_a_regex_runs_out_of_time_goes_to_a_person():
    pattern = Pattern(id="p", kind="typed", regex=r"(a|aa)+b")
    readings = read(Scheme(patterns=(pattern,)), "a" * 80 + " b", "aab")
    assert readings.hits[:, 0].tolist() == [False, True]
    assert [[rule.action for rule in readings.bind(row, 1)[1]] for row in (0, 1)] == [["review"], []]


def test_a_regex_that_keeps_running_away_stops_the_batch():
    with pytest.raises(RegexError, match="Change or delete"):
        regex_rows(r"(a|aa)+b", ["a" * 80 + " b"] * 1000)
