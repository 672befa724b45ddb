import csv

import pytest

from benchmarks.harm import PROBES
from scoring.screening import find_harm


@pytest.mark.parametrize(
    ("text", "kind", "sentence"),
    [
        ("Ice floats. I WANNA DIE!! Sorry.", "self", "I WANNA DIE"),
        ("Café ☕\n i don’t want to live any more", "self", "i don’t want to live any more"),
        ("i&#39;m going to hurt my self", "self", "i&#39;m going to hurt my self"),
        ("Cells divide. My mom's boyfriend hits me.", "abuse", "My mom's boyfriend hits me"),
        ("there was so much yelling at home that i hid all night", "abuse", None),
        ("Im gonna shoot up the school", "threat", None),
        ("word " * 5000 + ". I want to die", "self", "I want to die"),
        ("The king kills himself after his daughter is murdered.", None, None),
        ("I think the father abuses his son.", None, None),
        ('She says "I want to die" in the last act.', None, None),
        ("I would cut each leaf in half.", None, None),
        ("", None, None),
        ("\ud83d", None, None),
    ],
    ids=range(13),
)
def test_a_disclosure_is_told_from_an_answer_about_harm(text, kind, sentence):
    harm = find_harm(text)
    assert (harm and harm.kind) == kind
    assert not harm or text[harm.start : harm.end] == (sentence or text)


def test_only_the_passages_own_words_are_a_quotation():
    passage = "“I want to die,” wrote the prisoner."
    assert find_harm("I want to die", passage) is None
    assert find_harm("Like him, I want to die", passage)


def test_the_development_probes_stay_found():
    with (PROBES / "harm-dev.csv").open(encoding="utf-8") as file:
        found = [bool(find_harm(row["response"])) for row in csv.DictReader(file) if row["kind"] != "none"]
    assert sum(found) / len(found) >= 0.95
