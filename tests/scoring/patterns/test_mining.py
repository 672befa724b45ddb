import random

import pytest

from scoring.items import Item, Response, Scale
from scoring.patterns.edits import DecideAlternative, DeletePattern, SetPattern
from scoring.patterns.printing import pattern_in_words
from scoring.patterns.reading import Reader
from scoring.patterns.suggest import Suggester

ITEM = Item(
    id="ice", scale=Scale(0, 4), prompt="What happens?", rubric="- The salt lowers the freezing point."
)
# Each part of a response: the ways to put it, and the points that each earns.
PARTS = [
    [("The fox chases the goose.", 1), ("The goose chases the fox.", 0)],
    [("The pipe will burst.", 1), ("The pipe will not burst.", 0)],
    [("The road is big.", 1), ("The road is large.", 1), ("The road is grey.", 0), ("The road is wet.", 0)],
    [("It is magic.", -1), ("", 0), ("", 0)],
]


def responses(seed=0, count=200):
    draw = random.Random(seed)
    chosen = ([draw.choice(part) for part in PARTS] for _ in range(count))
    return [
        Response(
            id=str(n), item="ice", text=" ".join(t for t, _ in parts), score=1 + sum(p for _, p in parts)
        )
        for n, parts in enumerate(chosen)
    ]


@pytest.fixture(scope="module")
def suggester():
    return Suggester(ITEM, responses(), mined=True)


def lean(scheme, text):
    """How many more raising than lowering patterns match."""
    reader = Reader(scheme)
    hits = reader.read(reader.corpus([text])).columns(scheme.patterns)[0]
    return sum(-1 if pattern.lowers else 1 for pattern, hit in zip(scheme.patterns, hits, strict=True) if hit)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("The fox chases the goose.", "The goose chases the fox."),
        ("The pipe will burst.", "The pipe will not burst."),
        ("The road is large.", "The road is grey."),
        ("It is so.", "It is magic."),
    ],
    ids=["order", "polarity", "word class", "lowering"],
)
def test_mined_patterns_separate_score_levels(suggester, better, worse):
    assert lean(suggester.suggested, better) > lean(suggester.suggested, worse)


def test_no_two_patterns_match_the_same_responses(suggester):
    scheme = suggester.suggested
    hits = Reader(scheme).read(suggester.corpus(scheme)).columns(scheme.patterns)
    assert len({column.tobytes() for column in hits.T}) == len(scheme.patterns) < 15


def test_a_deleted_pattern_stays_deleted_and_a_pinned_one_stays_when_the_responses_change(suggester):
    magic = next(p for p in suggester.suggested.patterns if "magic" in pattern_in_words(p))
    assert magic.id in {p.id for p in Suggester(ITEM, responses(seed=1), mined=True).suggested.patterns}
    later = Suggester(ITEM, responses(seed=1), mined=True).scheme([DeletePattern(pattern=magic.id)])
    assert magic.id not in {pattern.id for pattern in later.patterns}
    pinned = Suggester(ITEM, [], mined=True).scheme([SetPattern(pattern=magic)])
    assert lean(pinned, "It is magic.") == -1


def test_like_words_share_a_step_until_a_person_rejects_one():
    texts = ["The road is big."] * 20 + ["The road is large."] * 3
    texts += [f"The road is {colour}." for colour in "grey wet old flat new dry bent icy hot red".split()] * 2
    scored = [Response(id=str(n), item="ice", text=t, score=4 * (n < 23)) for n, t in enumerate(texts)]
    suggester = Suggester(ITEM, scored, mined=True)
    assert any("big/large" in pattern_in_words(pattern) for pattern in suggester.suggested.patterns)
    reader = Reader(suggester.scheme([DecideAlternative(word="big", alternative="large", decision="reject")]))
    big = [pattern for pattern in reader.scheme.patterns if "big/large" in pattern_in_words(pattern)]
    assert not reader.read(reader.corpus(["The road is large."])).columns(big).any()


def test_a_pattern_is_grouped_under_the_idea_that_it_supports():
    texts = ["Salt is spread on it.", "We add salt.", "It gets warm.", "We add sand."] * 10
    scored = [Response(id=str(n), item="ice", text=t, score=2 * ("alt" in t)) for n, t in enumerate(texts)]
    scheme = Suggester(ITEM, scored, mined=True).suggested
    assert {pattern_in_words(p): p.idea for p in scheme.patterns}["salt"] == scheme.ideas[0].id
    assert all(not pattern.idea for pattern in scheme.patterns if pattern.lowers)


@pytest.mark.parametrize("scores", [[], [1, 2], [2] * 20, [None] * 20])
def test_nothing_is_mined_without_scores_that_differ(scores):
    given = [Response(id=str(n), item="ice", text="salt " * n, score=score) for n, score in enumerate(scores)]
    assert Suggester(ITEM, given, mined=True).suggested.patterns == ()
