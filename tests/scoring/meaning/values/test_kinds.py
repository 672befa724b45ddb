from pathlib import Path

import pytest

import scoring
from scoring.items import Item, Scale
from tests.scoring.meaning.values.keys import cases, key_for, marks


@pytest.mark.parametrize("table", sorted(Path(__file__).parent.glob("*.txt")), ids=lambda path: path.stem)
def test_each_response_gets_its_verdict(table):
    wrong = []
    for question, text, fields, response, mark in cases(table):
        key = key_for(question, text, **fields)
        finding = key and key.judge(response)
        if mark not in marks(finding):
            wrong.append(
                f"{text} | {response!r} wants {mark}, got {marks(finding)} {finding and finding.reason}"
            )
    assert not wrong, "\n".join(wrong)


def test_a_finding_quotes_what_was_typed_and_keeps_the_key_back():
    key, typed = key_for("How far is it?", "1200 m"), r"I make it \(1.3\times10^{3}\) m in all."
    finding = key.judge(typed)
    assert [typed[span.start : span.end] for span in finding.spans] == [r"\(1.3\times10^{3}\) m"]
    assert (finding.verdict, finding.reason) == ("contradicted", "This is not the right number.")


def test_a_value_that_is_met_is_restated_for_the_later_rungs():
    key = key_for("Describe the result.", "The mass falls by 0.5 kg as the water leaves.")
    assert key.judge("It loses 500 g of H₂O.") is None
    assert key.restate("It loses 500 g of H₂O.") == "It loses 0.5 kg of water."


def test_a_wrong_value_does_not_contradict_a_misconception():
    key = key_for("What is 2 + 3 × 4?", "20", misconception=True)
    assert [key.judge(typed).verdict for typed in ("twenty", "14")] == ["stated", "absent"]


@pytest.mark.parametrize(
    ("prompt", "rubric", "scores"),
    [
        ("Write Python that prints Hi.", 'print("Hi")', {"print('Hi')": 1, "print(Hi)": 0}),
        ("Give the formula of sulfuric acid.", "H2SO4", {"H₂SO₄": 1, "H2So4": 0}),
        ("How long is it?", "8 cm\nAllow ± 0.2", {"79 mm": 1, "8.3 cm": 0, "8 m": 0}),
    ],
)
def test_values_decide_the_score(prompt, rubric, scores):
    item = Item(id="value", scale=Scale(0, 1), prompt=prompt, rubric=rubric)
    model = scoring.train([item], []).items[item.id].model
    assert [machine.score for machine in model.score(item.id, list(scores))] == list(scores.values())
