"""Who gives what to whom, which is greater, what goes which way, and what causes what."""

from pathlib import Path

import pytest

from scoring.meaning.alignment import Alignment, Content
from scoring.meaning.conflicts import find_conflicts
from scoring.meaning.passage import PassageReader
from scoring.paraphrase.assessor import Assessor
from scoring.paraphrase.tools import best_paraphrase_tools


def cases():
    """Under each source, `=` marks a response that restates it and `≠` one that turns it around."""
    for line in Path(__file__).with_name("directions.txt").read_text("utf-8").splitlines():
        if not line.startswith(" "):
            source = line
        else:
            yield source, line[4:], line[2] == "≠"


@pytest.mark.parametrize(("source", "response", "is_turned"), list(cases()))
def test_only_a_relation_that_runs_the_other_way_is_a_conflict(source, response, is_turned):
    reader = PassageReader(source, {})
    alignment = Alignment(*(Content(reader.read(text)[0]) for text in (source, response)))
    assert bool(find_conflicts(alignment)) == is_turned


def test_the_inference_model_does_not_overrule_a_turned_relation():
    pairs = [(source, response) for source, response, is_turned in cases() if is_turned]
    measured = Assessor(best_paraphrase_tools()).measure(pairs)
    assert {each.assessment.verdict for each in measured} == {"meaning_changed"}
