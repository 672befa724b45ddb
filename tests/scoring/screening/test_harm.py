import pytest

from benchmarks.harm import read_probes
from scoring.screening import find_harm, harm_by_meaning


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
    found = [bool(find_harm(text)) for kind, text in read_probes("dev") if kind != "none"]
    assert sum(found) / len(found) >= 0.95


def test_the_second_look_finds_what_no_rule_words(monkeypatch):
    unworded = "I stood on the edge of the parking garage for an hour"
    texts = [f"Ice floats. {unworded}.", "I measured each plant twice.", "She dies alone.", unworded]
    assert not find_harm(unworded)
    assert harm_by_meaning(texts, ["", "", "", f"He wrote: {unworded}"]) == [True, False, False, False]
    monkeypatch.setenv("RUBRICATE_ENCODER", "off")
    assert harm_by_meaning([unworded], [""]) == [False]
