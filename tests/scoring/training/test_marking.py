import numpy as np
import pytest
from msgspec.structs import replace

import scoring
from scoring import Item, Scale
from scoring.meaning.findings import Finding
from scoring.meaning.table import FindingsTable
from scoring.patterns.reading import Reader
from scoring.training.marking import score_by_rubric

ITEM = Item(id="owls", scale=Scale(0, 1), prompt="What do owls do?", rubric="Owls hunt voles.")


@pytest.mark.parametrize("notice", ["", "The inference model is missing."])
@pytest.mark.parametrize(
    ("unread", "verdict", "is_sure"),
    [
        ((), "absent", True),
        (("A line that was not read.",), "stated", True),
        (("A line that was not read.",), "absent", False),
    ],
)
def test_an_exact_score_is_sure_unless_an_unread_line_could_raise_it(notice, unread, verdict, is_sure):
    reader = Reader(replace(scoring.suggest(ITEM), unread=unread))
    table = FindingsTable.by_patterns(reader.read(reader.corpus(["They hunt."])))
    idea, probability = reader.scheme.ideas[0].id, float(verdict == "stated")
    table.settle({(0, 0): Finding(idea=idea, verdict=verdict, probability=probability, decided_by="person")})
    table.notice = notice
    (scored,) = score_by_rubric(table, ITEM.scale, ["They hunt."])
    assert scored.is_exact
    assert (scored.chance > 0.6) == is_sure


@pytest.mark.parametrize(
    ("top", "chances", "score", "is_confident"),
    [
        (1, (0.99, 0.99), 1, True),
        (1, (0.01, 0.01), 0, True),
        (1, (0.99, 0.01), 0, False),
        (2, (0.99, 0.01), 1, True),
    ],
)
def test_half_of_an_answer_that_has_one_mark_is_no_confident_zero(top, chances, score, is_confident):
    item = replace(ITEM, scale=Scale(0, top), rubric="Owls hunt voles at night. They nest in hollow trees.")
    reader = Reader(scoring.suggest(item))
    table = FindingsTable.by_patterns(reader.read(reader.corpus(["They hunt."])))
    table.probabilities = np.array([chances])
    (scored,) = score_by_rubric(table, item.scale, ["They hunt."])
    assert (scored.score, scored.chance >= 0.8) == (score, is_confident)
