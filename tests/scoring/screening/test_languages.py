import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from scoring import Item, Response, Scale, train
from scoring.screening import languages
from scoring.screening.languages import is_other_language, item_language
from scoring.screening.screen import learn_screen
from scoring.screening.screener import Screener

RUST = Item(id="rust", scale=Scale(0, 1), prompt="Why does a nail rust?", rubric="Iron reacts with oxygen.")
OXIDO = Item(
    id="óxido",
    scale=Scale(0, 1),
    prompt="¿Por qué se oxida un clavo?",
    rubric="El hierro reacciona con el oxígeno.",
)


@pytest.mark.parametrize(
    ("prompt", "rubric", "language"),
    [
        (OXIDO.prompt, OXIDO.rubric, "es"),
        ("¿Cuál es la capital de Francia?", "París", "es"),
        ("Quelle est la capitale du Japon ?", "Tokyo", "fr"),
        ("Warum rostet ein Nagel?", "Eisen reagiert mit Sauerstoff.", "de"),
        ("Почему ржавеет гвоздь?", "кислород", "ru"),
        ("铁为什么会生锈", "氧气", "zh"),
        ("Translate: the cat is on the table.", "Le chat est sur la table.", "fr"),
        ("Name two vessels.", "vena cava, aorta, vasa recta", "en"),
        ("Name our species.", "Homo sapiens sapiens", "en"),
        ("Who wrote it?", "Miguel de Cervantes", "en"),
        ("Which city?", "Rio de Janeiro", "en"),
        ("What does 'la casa' mean?", "the house", "en"),
        ("Simplify.", r"\frac{\sin x}{\cos x} = \tan x", "en"),
        ("", "NaCl + AgNO3 -> AgCl + NaNO3", "en"),
        ("", "", "en"),
    ],
)
def test_an_items_language(prompt, rubric, language):
    assert item_language(prompt, rubric) == language


@pytest.mark.parametrize(
    ("text", "language", "other"),
    [
        ("El hierro reacciona con el aire", "en", True),
        ("por el oxígeno", "en", True),
        ("el agua", "en", True),
        ("PORQUE TIENE AGUA", "en", True),
        ("Le fer réagit avec l'eau", "en", True),
        ("Eisen reagiert mit Wasser", "en", True),
        ("sắt phản ứng với nước", "en", True),
        ("氧气", "en", True),
        ("الأكسجين", "en", True),
        ("teh irn reakts wiht oxigen", "en", False),
        ("ferric oxide, haematite, goethite", "en", False),
        ("Antoine Lavoisier", "en", False),
        ("Leonardo da Vinci", "en", False),
        ("4Fe + 3O2 -> 2Fe2O3", "en", False),
        ("ΔH = πr²", "en", False),
        ("The iron reacts with the air around it", "es", True),
        ("Porque el metal se moja con la lluvia", "es", False),
        ("agua y aire", "es", False),
    ],
)
def test_a_response_in_another_language_than_its_items(text, language, other):
    assert is_other_language(text, language, ()) == other


def flags(item, text, scores):
    checked = Screener(learn_screen(item, [], scores=scores)).check(text)
    return [(flag.kind, flag.withholds) for flag in checked.flags]


@pytest.mark.parametrize(
    ("item", "text", "scores", "expected"),
    [
        (RUST, "El hierro reacciona con el aire", 0, [("other_language", False)]),
        (RUST, "\ufffc", 0, [("picture", False)]),
        (RUST, "Iron reacts with oxygen \ufffc", 50, [("picture", False)]),
        (OXIDO, "El hierro reacciona con el aire", 0, [("needs_scores", False)]),
        (OXIDO, "El hierro reacciona con el aire", 50, []),
        (OXIDO, "", 0, [("blank", True)]),
    ],
)
def test_what_the_machine_cannot_read_is_flagged_and_not_withheld(item, text, scores, expected):
    assert flags(item, text, scores) == expected


def test_an_item_in_spanish_learns_from_its_own_scores():
    right = [f"{start} hierro reacciona con el oxígeno {end}" for start in ("El", "Su") for end in "abcdef"]
    wrong = [f"{start} clavo es muy viejo y está sucio {end}" for start in ("El", "Su") for end in "abcdef"]
    responses = [
        Response(id=text, item=OXIDO.id, text=text, score=float(text in right)) for text in (*right, *wrong)
    ]
    model = train([OXIDO], responses).items[OXIDO.id].model
    scores = model.score(OXIDO.id, ["Porque el hierro reacciona con oxígeno", "Porque el clavo es viejo"])
    assert [(each.score, each.flags) for each in scores] == [(1, ()), (0, ())]


@pytest.mark.parametrize("text", ["el agua se evapora", "вода испаряется", "watr evaprates", ""])
def test_the_mapped_tables_rank_languages_as_the_library_does(text, as_shipped):
    assert languages._identifier().rank(text) == as_shipped.rank(text)


@pytest.fixture(scope="module")
def as_shipped():
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(languages._LANGUAGES)
    return identifier
