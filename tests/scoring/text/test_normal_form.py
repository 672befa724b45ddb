import pytest

from scoring.text.normal import Normaliser
from scoring.text.spelling import Speller

RUBRIC = """Mitosis makes two cells. mRNA and ATP leave the nucleus by endocytosis, and NADPH stays.
The temperature of the greenhouse rises when lactase, vinegar and sulfate are connected. Bulb B is lit.
Vapor forms."""


@pytest.fixture(scope="module")
def speller():
    return Speller.learn([RUBRIC], ["because the water is warm", "the water is warm"])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("tempature", "temperature"),
        ("vinager", "vinegar"),
        ("nuclues", "nucleus"),
        ("becuase", "because"),
        ("watter", "water"),
        ("vapr", "vapor"),
        ("mran", "mrna"),
        ("temper ature", "temperature"),
        ("green house", "greenhouse"),
        ("m-RNA", "mrna"),
        ("in t he nucleus", "in the nucleus"),
        ("thenucleus", "the nucleus"),
        ("notconnected", "not connected~"),
        ("bulb a lights", "bulb A lights"),
    ],
)
def test_spelling_is_repaired_toward_the_item(speller, typed, read):
    assert Normaliser(speller).normalise(typed).text == read


@pytest.mark.parametrize(
    "term",
    ["meiosis", "trna", "rrna", "adp", "nadh", "exocytosis", "lactose", "sulfite", "unconnected", "zorbex"],
)
def test_another_real_term_is_never_merged_with_the_rubrics(speller, term):
    assert Normaliser(speller).normalise(term).text == term


def test_a_common_misspelling_does_not_become_a_term():
    speller = Speller.learn(["temperature"], ["the temputure rose"] * 9)
    assert "temputure" not in speller.vocabulary


def test_a_term_that_students_share_attracts_its_misspellings():
    speller = Speller.learn([], ["the zorbexite glows"] * 5)
    assert speller.repair("zorbexit") == ("zorbexite",)


def test_repairs_point_at_what_was_typed(speller):
    normal = Normaliser(speller).normalise("The Tempature of the green house")
    assert [(repair.typed, repair.repaired) for repair in normal.repairs] == [
        ("Tempature", "temperature"),
        ("green house", "greenhouse"),
    ]
    assert normal.typed[normal.spans[-1].start : normal.spans[-1].end] == "green house"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("it doesn't melt", "it does not melt~"),
        ("there is no gap", "there is no gap~"),
        ("it is not in the same path", "it is not in the same~ path"),
        ("it never really melts", "it never really melts~"),
        ("they did not say how much salt", "they did not say~ how much salt"),
        ("No, ice melts", "no ice melts"),
        ("not only ice", "not only ice"),
        ("whether or not ice melts", "whether or not ice melts"),
        ("It does not. Ice melts", "it does not . ice melts"),
    ],
)
def test_negation_marks_the_next_content_word(speller, typed, read):
    assert Normaliser(speller).normalise(typed).text == read


def test_an_accepted_alternative_is_read_as_its_head(speller):
    normal = Normaliser(speller, {"soaks up": "absorbs", "soaks": "wets"}).normalise(
        "It never Soaks up watter."
    )
    assert normal.text == "it never absorbs~ water"
    assert [(each.typed, each.repaired) for each in normal.replacements] == [("Soaks up", "absorbs")]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("odour", "odor"),
        ("centres", "centers"),
        ("ionised", "ionized"),
        ("analyse", "analyze"),
        ("anaemia", "anemia"),
        ("oestrogen", "estrogen"),
        ("faeces", "feces"),
        ("labelled", "labeled"),
        ("sulphate", "sulfate"),
        ("grey mould", "gray mold"),
        ("defence", "defense"),
        ("practise", "practice"),
        ("Bogotá", "Bogota"),
        ("São Tomé", "Sao Tome"),
        ("non-living", "nonliving"),
        ("sea water", "seawater"),
        ("e-mail", "email"),
        ("co-operate", "cooperate"),
        ("X-ray", "xray"),
        ("R.N.A.", "RNA"),
        ("U.K", "UK"),
        ("U.S.", "USA"),
    ],
)
def test_each_spelling_is_read_as_the_rubric_spells_it(one, other):
    for authored, typed in ((one, other), (other, one)):
        normaliser = Normaliser(Speller.learn([authored], [typed] * 5))
        assert normaliser.normalise(typed).text == normaliser.normalise(authored).text


@pytest.mark.parametrize(
    ("one", "other"),
    [("four", "for"), ("mourning", "morning"), ("filled", "filed"), ("prise", "prize"), ("larvae", "larva")],
)
def test_two_words_are_not_taken_for_spellings_of_one(one, other):
    for authored, typed in ((one, other), (other, one)):
        assert Normaliser(Speller.learn([authored], [])).normalise(typed).text == typed
