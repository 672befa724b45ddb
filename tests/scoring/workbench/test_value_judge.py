from msgspec.structs import replace

from scoring.meaning.values.key import ValueKey
from scoring.patterns.graphs import Graph
from scoring.patterns.scheme import Idea, Scheme
from scoring.workbench.values import ValueJudge

QUESTION, TEXTS = "What are the lengths?", ["12 cm", "12 cm, 7 cm", "12.2 cm"]
TWELVE, SEVEN, PROSE = (Idea(id=text, text=text, graph=Graph()) for text in ("12 cm", "7 cm", "it is long"))


def test_an_edit_that_leaves_a_value_alone_does_not_judge_it_again(monkeypatch):
    judge = ValueJudge(QUESTION, TEXTS)
    before = judge.findings(Scheme(ideas=(TWELVE,)))
    monkeypatch.delattr(ValueKey, "judge")
    assert judge.findings(Scheme(ideas=(TWELVE, PROSE))) == before


def test_an_edit_that_bears_on_a_value_judges_it_again():
    loose = replace(TWELVE, value=replace(TWELVE.value, tolerance="0.5"))
    judge, stated = ValueJudge(QUESTION, TEXTS), []
    for ideas in ((TWELVE,), (TWELVE, SEVEN), (loose,)):
        found = judge.findings(Scheme(ideas=ideas))
        stated.append([found[row, TWELVE.id].verdict == "stated" for row in range(len(TEXTS))])
    assert stated == [[True, False, False], [True, True, False], [True, False, True]]
