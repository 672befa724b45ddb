import pytest

from scoring.meaning.values import value_key


@pytest.fixture
def editor(editor, item):
    return editor(item)


@pytest.fixture
def length(editor):
    return {"idea": editor.add_idea("12 cm")}


def verdicts(editor, about, *responses):
    idea = next(idea for idea in editor.scheme.ideas if idea.id == about["idea"])
    key = value_key(editor.item.prompt, idea)
    return [key.judge(response).verdict == "stated" for response in responses]


def test_a_teacher_sets_a_tolerance_and_requires_the_unit(editor, length):
    assert "a number: 12 cm; the unit is optional" in editor.page(**length)
    assert "Word classes" not in editor.page(**length)
    assert verdicts(editor, length, "12.2 cm", "12") == [False, True]

    entry = editor.save("value", length, tolerance="2 mm", unit_required="yes")

    assert "a number: from 11.8 to 12.2 cm; the unit is required" in editor.page(**length)
    assert verdicts(editor, length, "12.2 cm", "12.3 cm", "12") == [True, False, False]
    editor.undo(entry)
    assert verdicts(editor, length, "12.2 cm", "12") == [False, True]


def test_a_value_can_be_compared_as_words(editor, length):
    editor.save("value", length, compare_as="words")
    page = editor.page(**length)
    assert "Compared as</span> words." in page
    assert "Word classes" in page


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"tolerance": "a bit"}, "Give the tolerance as one number"),
        ({"tolerance": "2 kg"}, "in a unit that fits"),
        ({"unit": "__import__"}, "is not a unit"),
        ({"compare_as": "formula"}, "cannot be read as a chemical formula"),
        ({"compare_as": "words", "tolerance": "1"}, "Only a number has a tolerance"),
    ],
)
def test_a_setting_that_could_do_nothing_is_refused(editor, length, fields, message):
    assert message in editor.refusal("value", length, **fields)
