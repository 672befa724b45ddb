"""The shapes that real rubrics take, each built with the workbench's forms and tried on responses."""

import pytest

from authoring.services.values import edit_values
from authoring.services.workbenches import workbench_of


@pytest.fixture
def build(editor, item):
    def build(top, ideas):
        item.rubric, item.max_score = "", top
        item.save()
        teacher = editor(item)
        return teacher, [teacher.add_idea(text) for text in ideas]

    return build


def group(teacher, name, cap, members, **fields):
    return teacher.save("group", name=name, cap=cap, members=members, **fields).data["group"]["id"]


def table(teacher, *points):
    teacher.save("marking", **{f"score_{at}": needed for at, needed in enumerate(points, 1)})


def scores(teacher, texts):
    version = workbench_of(teacher.item).version(edit_values(teacher.item))
    return dict(zip(texts, version.read(texts).rubric_scores, strict=True))


def test_one_conclusion_and_two_improvements(build):
    teacher, ideas = build(3, ["wool warmest", "cotton coldest", "repeat", "thermometer", "thickness"])
    group(teacher, "Conclusions", 1, ideas[:2])
    group(teacher, "Improvements", 2, ideas[2:])
    table(teacher, 1, 2, 3)
    expected = {
        "Wool is warmest and cotton is coldest.": 1,
        "Repeat it with a thermometer and one thickness.": 2,
        "Wool is warmest. Repeat it with a thermometer.": 3,
    }
    assert scores(teacher, expected) == expected


def test_a_table_whose_scores_take_uneven_numbers_of_ideas(build):
    steps = ["chew", "swallow", "stomach", "enzymes", "intestine"]
    teacher, _ = build(3, steps)
    table(teacher, 1, 3, 4)
    texts = [" and ".join(steps[:count]) for count in range(6)]
    assert list(scores(teacher, texts).values()) == [0, 1, 1, 2, 3, 3]


def test_any_two_processes_each_named_and_described(build):
    pairs = [("melting", "solid softens"), ("boiling", "bubbles"), ("freezing", "crystals")]
    teacher, ideas = build(2, [text for pair in pairs for text in pair])
    for named, described in zip(ideas[::2], ideas[1::2], strict=True):
        by_id = {idea.id: idea for idea in teacher.scheme.ideas}
        teacher.save("idea", {"idea": named}, **teacher.idea_form(by_id[named], points=0))
        teacher.save("idea", {"idea": described}, **teacher.idea_form(by_id[described], requires=[named]))
    table(teacher, 1, 2)
    expected = {
        "Melting, boiling and freezing.": 0,
        "Bubbles and crystals.": 0,
        "Boiling makes bubbles. Melting makes crystals.": 1,
        "Boiling makes bubbles. Freezing makes crystals. In melting a solid softens.": 2,
    }
    assert scores(teacher, expected) == expected


def test_a_detail_counts_only_with_a_trait(build):
    teacher, ideas = build(2, ["brave", "generous", "rescues lamb", "shares bread"])
    traits = group(teacher, "Traits", 1, ideas[:2])
    group(teacher, "Details", 1, ideas[2:], requires=traits)
    table(teacher, 1, 2)
    expected = {
        "He rescues the lamb and shares his bread.": 0,
        "He is brave and generous.": 1,
        "He is brave: he rescues the lamb.": 2,
    }
    assert scores(teacher, expected) == expected


def test_a_choice_that_earns_nothing_with_an_effect_and_a_result_that_must_fit_it(build):
    teacher, ideas = build(2, ["slate", "straw", "leaks rarely", "weighs little", "4 drops", "9 kilograms"])
    group(teacher, "Choices", 0, ideas[:2])
    group(teacher, "Effects", 1, ideas[2:4])
    group(teacher, "Results", 1, ideas[4:])
    for at, idea in enumerate(teacher.scheme.ideas[2:]):
        teacher.save("idea", {"idea": idea.id}, **teacher.idea_form(idea, requires=[ideas[at % 2]]))
    table(teacher, 1, 2)
    expected = {
        "Slate.": 0,
        "Slate, as it weighs little.": 0,
        "It rarely leaks: only 4 drops.": 0,
        "Straw, as it weighs little.": 1,
        "Slate let in 4 drops.": 1,
        "Slate rarely leaks: only 4 drops.": 2,
    }
    assert scores(teacher, expected) == expected
