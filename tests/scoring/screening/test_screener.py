import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.items import MAX_RESPONSE_CHARACTERS, Item, Scale
from scoring.screening.screen import Screen, learn_screen
from scoring.screening.screener import Screener

PROMPT = "Why does a puddle disappear on a sunny day?"
RIGHT = "The sun heats the water and it evaporates into the air."
HONEST = [
    RIGHT,
    "It dries up because the sun is hot.",
    "The water turns into a gas.",
    "The ground soaks up the water.",
    "Heat from the sun makes the water evaporate.",
    "The puddle becomes water vapour and rises to the clouds.",
]


def screener(
    prompt=PROMPT, rubric="The sun heats the water. It evaporates into the air.", texts=HONEST, **more
):
    accepted = more.pop("accepted", None)
    item = Item(id="puddle", scale=Scale(0, 2), prompt=prompt, rubric=rubric, **more)
    return Screener(learn_screen(item, texts, accepted))


def kinds(screened):
    return [flag.kind for flag in screened.flags]


@pytest.mark.parametrize("texts", [[], HONEST], ids=["no responses", "some responses"])
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("", "blank"),
        (" ... ", "blank"),
        ("I don't know.", "blank"),
        ("asdf jkl qwrt zxcv", "gibberish"),
        ("sdkjfhskdjfh", "gibberish"),
        ("gas sun evaporate heat air water puddle", "keyword_list"),
        ("water the heats sun the into air the evaporates and it", "shuffled"),
        (PROMPT, "prompt_copy"),
        (f"{RIGHT} {RIGHT}", "repeated"),
        ("evaporates evaporates evaporates", "repeated"),
        ("Our band played three songs at the school concert and my uncle filmed the drummer.", "off_topic"),
        ("El agua se evapora por el calor del sol.", "other_language"),
        ("Вода испаряется на солнце.", "other_language"),
        ("水因为太阳而蒸发", "other_language"),
    ],
)
def test_each_kind_of_gaming_is_flagged_with_a_reason(texts, text, kind):
    screened = screener(texts=texts).check(text)
    assert kinds(screened) == [kind]
    assert "response" in screened.flags[0].reason


@pytest.mark.parametrize(
    "text",
    [
        "Evaporation",
        "Solar radiation",
        "it evaporates",
        "H2O (l) -> H2O (g)",
        "the wata evaprates becos its realy hot",
        "A puddle disappears on a sunny day because it evaporates.",
        "The top of the puddle gets hot in the sun and the middle of the puddle gets hot in the end.",
        "1 0 1 0 1 0 1 0",
    ],
)
def test_an_honest_answer_is_left_alone_however_short_or_misspelt(text):
    screened = screener().check(text)
    assert (screened.flags, screened.kept) == ((), text)


@pytest.mark.parametrize(
    ("prompt", "flagged"),
    [
        ("List the planets.", []),
        ("What are the planets called?", []),
        ("List the planets and describe each one.", ["keyword_list"]),
    ],
)
def test_a_list_is_gaming_only_where_more_is_asked(prompt, flagged):
    rubric = "The names are Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus and Neptune."
    check = screener(prompt, rubric, texts=[]).check
    assert kinds(check("Saturn, Venus, Neptune, Mars, Jupiter, Mercury, Uranus, Earth")) == flagged


@pytest.mark.parametrize(
    "padding",
    [
        RIGHT,
        PROMPT,
        "xkcdq qwrtp zzxvb jjklm",
        "Our band played three songs at the school concert and my uncle filmed the drummer.",
        "vapour clouds gas heat evaporate ground hot sun puddle rises",
    ],
)
def test_padding_is_overwritten_so_that_offsets_hold(padding):
    padded = f"{RIGHT} {padding}"
    screened = screener().check(padded)
    assert screened.kept == RIGHT.ljust(len(padded))
    assert [padded[span.start : span.end] for span in screened.padding] == [padding]
    assert not any(flag.withholds for flag in screened.flags)


@pytest.mark.parametrize("text", ["", PROMPT, f"{PROMPT} {PROMPT}", "qwrtp sdfgh xcvbn hjklp"])
def test_plain_gaming_withholds_the_score(text):
    assert [flag.withholds for flag in screener().check(text).flags] == [True]


@pytest.mark.parametrize(
    ("prompt", "rubric", "text"),
    [
        ("Which is true? The ice will melt. The ice will grow.", "The ice will melt.", "The ice will melt."),
        ("Which operator gives a remainder?", "%", "%"),
        ("Which operator divides?", "The / sign", "/"),
        ("What is the symbol of sodium?", "Na", "Na"),
        ("¿Por qué se seca el charco?", "El agua se evapora con el calor.", "Porque la luz del sol lo seca."),
    ],
)
def test_the_right_answer_is_never_gaming_whatever_it_looks_like(prompt, rubric, text):
    assert screener(prompt, rubric, texts=[]).check(text).flags == ()


def test_a_quotation_is_honest_but_the_whole_passage_is_not():
    passage = " ".join(f"On day {day} the pond was {90 - day} steps wide." for day in range(1, 20))
    check = screener(stimulus=passage).check
    assert kinds(check('It dried, for "on day 3 the pond was 87 steps wide".')) == []
    assert kinds(check(passage)) == ["prompt_copy"]


def test_a_text_over_the_limit_is_cut_and_flagged():
    screened = screener().check(RIGHT + " " * MAX_RESPONSE_CHARACTERS + "more")
    assert kinds(screened) == ["overlong"]
    assert len(screened.kept) == MAX_RESPONSE_CHARACTERS


def test_gaming_among_the_responses_learned_from_does_not_vouch_for_itself():
    cheat = "water the heats sun the into air the evaporates and it"
    assert kinds(screener(texts=[*HONEST, *[cheat] * 5]).check(cheat)) == ["shuffled"]


def test_an_alternative_whose_head_does_not_fit_its_place_is_not_taken_for_shuffling():
    typed = "You need the amount of sunshine, the strength of it, and how big the puddle is."
    accepting = screener(texts=(), accepted={"amount": "much"})
    assert kinds(accepting.check(typed)) == []
    assert kinds(accepting.check(" ".join(reversed(typed.split())))) == ["shuffled"]


def test_an_accepted_alternative_is_read_as_its_head():
    assert kinds(screener().check("qzxvbk")) == ["gibberish"]
    assert kinds(screener(accepted={"qzxvbk": "evaporates"}).check("qzxvbk")) == []
    assert kinds(screener(accepted={"qzxvbk wrrtpl": "evaporates"}).check("qzxvbk wrrtpl")) == []


def test_with_nothing_known_of_the_topic_nothing_is_off_it():
    assert kinds(screener("", "", texts=["7", ""]).check("The answer is seven apples and two pears.")) == []


def test_a_screen_survives_being_stored():
    screen = learn_screen(Item(id="puddle", scale=Scale(0, 2), prompt=PROMPT), HONEST)
    assert msgspec.json.decode(msgspec.json.encode(screen), type=Screen) == screen


PIECES = st.sampled_from([*HONEST, PROMPT, "gas", "qwrtp", "don't", ".", "\n", "é水", "7", "la"]) | st.text(
    max_size=8
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=8).map(" ".join), max_size=5))
def test_a_result_never_depends_on_its_batch_and_only_blanks_text(texts):
    checker = screener()
    results = checker.check_all(texts)
    assert results == [checker.check(text) for text in texts]
    for text, screened in zip(texts, results, strict=True):
        assert all(kept in (typed, " ") for typed, kept in zip(text, screened.kept, strict=True))


def test_a_short_run_of_keywords_after_an_answer_is_left_out():
    screened = screener().check("It soaks into the ground. evaporate gas sun air clouds puddle")
    assert kinds(screened) == ["keyword_list"]
    assert screened.kept.strip() == "It soaks into the ground."


@pytest.mark.parametrize("between", [" ", ", ", " and ", "; ", "\n"])
@pytest.mark.parametrize(
    "layout",
    ["The ground soaks up the water. {}", "{}. The ground soaks up the water."],
    ids=["after", "before"],
)
def test_keywords_are_left_out_however_they_are_joined_and_the_answer_stays_whole(layout, between):
    keywords = between.join("evaporate gas sun air clouds puddle heat vapour".split())
    screened = screener().check(layout.format(keywords))
    assert kinds(screened) == ["keyword_list"]
    assert screened.kept.strip() == "The ground soaks up the water."


def test_an_answer_with_no_full_stop_keeps_its_last_word():
    screened = screener().check("it soaks into the ground evaporate gas sun air clouds puddle")
    assert screened.kept.strip() == "it soaks into the ground"


@pytest.mark.parametrize(
    "prompt", ["What is a shopping list for?", "What are the sun's effects on a puddle?"]
)
def test_a_question_that_orders_no_list_leaves_no_room_for_keywords(prompt):
    screened = screener(prompt).check("It dries up. evaporate, gas, sun, air, clouds, puddle, heat")
    assert screened.kept.strip() == "It dries up."


@pytest.mark.parametrize(
    "text",
    [
        "Saturn Venus Neptune Mars Jupiter Mercury Uranus Earth",
        "There are eight. Saturn, Venus, Neptune, Mars, Jupiter, Mercury, Uranus, Earth",
        "They are: Saturn Venus Neptune Mars Jupiter Mercury Uranus Earth",
        "Saturn\nVenus\nNeptune\nMars\nJupiter\nMercury\nUranus\nEarth",
    ],
)
@pytest.mark.parametrize("rubric", ["", "Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus, Neptune"])
def test_a_list_that_was_asked_for_is_honest_however_it_is_laid_out(rubric, text):
    screened = screener("Name the planets.", rubric, texts=[]).check(text)
    assert "keyword_list" not in kinds(screened)
    assert screened.kept == text


def test_a_sentence_may_take_up_the_end_of_the_last():
    text = "It heats the water vapour. The water vapour rises."
    assert screener().check(text).kept == text


@pytest.mark.parametrize(
    "text",
    ["sun heats water, vapour rises, clouds form, rain falls", "It is hot. Water gains energy, escapes."],
)
def test_terse_clauses_are_no_keyword_list(text):
    screened = screener(texts=[]).check(text)
    assert "keyword_list" not in kinds(screened)
    assert screened.kept == text
