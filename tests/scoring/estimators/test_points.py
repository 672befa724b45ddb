import random

import numpy as np
import pytest

from scoring.estimators.points import MAX_PATTERNS, fit_points
from scoring.features.batches import Batch, TrainingSet
from scoring.items import Item, Response, Scale
from scoring.meaning.table import FindingsTable
from scoring.patterns.edits import AddIdea
from scoring.patterns.reading import Reader
from scoring.patterns.suggest import Suggester

ITEM = Item(id="pond", scale=Scale(0, 2), rubric="- Algae block the light.\n- Bacteria use up the oxygen.")
LIGHT, OXYGEN, POISON = "Algae block the light.", "Bacteria use up the oxygen.", "Fertiliser poisons fish."
WRONG = [AddIdea(idea="poison", text=POISON, misconception=True)]


def learn(rows, edits=(), item=ITEM):
    given = [
        Response(id=str(n), item=item.id, text=text, score=score) for n, (text, score) in enumerate(rows)
    ]
    suggester = Suggester(item, given, mined=True)
    reader = Reader(suggester.scheme(edits))
    readings = reader.read(suggester.corpus(reader.scheme))
    learned = fit_points(
        TrainingSet(Batch(item, FindingsTable.by_patterns(readings)), np.array([s for _, s in rows], float)),
        readings.rubric_scores,
    )
    return (
        learned,
        lambda text: learned.predict(
            Batch(item, FindingsTable.by_patterns(reader.read(reader.corpus([text]))))
        )[0],
        reader,
    )


def test_with_no_responses_the_points_are_the_rubrics():
    _, raw, _ = learn([], WRONG)
    assert [raw(text) for text in ("No.", LIGHT, f"{LIGHT} {OXYGEN}", f"{LIGHT} {POISON}")] == [0, 1, 2, 0]


def test_each_score_moves_the_points_a_little_further_from_the_rubrics():
    raws = [learn([(LIGHT, 2), ("It is green.", 0)] * count)[1](LIGHT) for count in (0, 1, 3, 10, 60)]
    assert raws == sorted(raws)
    assert raws[1] < 1.6 < raws[-1]


def test_an_idea_never_costs_points_and_a_misconception_never_earns_them():
    learned, _, reader = learn([(LIGHT, 0), (POISON, 2), ("It is green.", 1)] * 30, WRONG)
    for pattern in reader.patterns:
        if pattern.idea:
            assert learned.points.get(pattern.id, 0) * (-1 if pattern.idea == "poison" else 1) >= 0


def test_at_most_eighty_patterns_have_points():
    draw = random.Random(0)
    terms = [f"k{n}" for n in range(130)]
    item = Item(id="many", scale=Scale(0, 10), rubric="\n".join(f"- Uses {term}." for term in terms[:60]))
    rows = [(" . ".join(f"uses {t}" for t in draw.sample(terms, n % 11)), n % 11) for n in range(800)]
    learned, raw, _ = learn(rows, item=item)
    assert MAX_PATTERNS - 10 < len(learned.points) <= MAX_PATTERNS
    assert raw("") == pytest.approx(learned.base)
