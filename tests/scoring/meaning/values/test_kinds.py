from pathlib import Path

import pytest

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
