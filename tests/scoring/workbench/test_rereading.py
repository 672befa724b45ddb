from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.items import Item, Response, Scale
from scoring.patterns.edits import DecideAlternative
from scoring.patterns.reading import Reader
from scoring.patterns.suggest import Suggester

TEXTS = [
    "The sponge soaks up the juice.",
    "It does not soak it up, it is a dish cloth.",
    "A dishcloth soacks up juice and the zorbex helps.",
    "The zor bex and the zorbax take up room.",
    "The spunge takes upjuice with thezorbex.",
    "The dish cloth is a cloth for a dish.",
]
SUGGESTER = Suggester(
    Item(id="spill", scale=Scale(0, 1), rubric="- The sponge absorbs the juice."),
    [Response(id=str(at), item="spill", text=text) for at, text in enumerate(TEXTS)],
)
decisions = st.builds(
    DecideAlternative,
    word=st.sampled_from(["sponge", "absorb", "juice"]),
    alternative=st.sampled_from(
        [
            "soak",
            "soak up",
            "take up",
            "zorbex",
            "zorbax",
            "spunge",
            "dishcloth",
            "dish cloth",
            "cloth",
            "sponge",
        ]
    ),
    decision=st.sampled_from(["accept", "reject"]),
)


@settings(max_examples=60)
@given(st.lists(decisions, max_size=4))
def test_rereading_from_whatever_was_read_before_equals_reading_afresh(edits):
    scheme = SUGGESTER.scheme(edits)
    assert SUGGESTER.corpus(scheme).texts == Reader(scheme).corpus(TEXTS).texts
