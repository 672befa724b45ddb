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
