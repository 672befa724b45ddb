from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st

from scoring.patterns.graphs import build_graph
from scoring.patterns.scheme import Edge, Graph, Vertex, Word
from scoring.workbench.drawing import WIDTH, draw_graph


@st.composite
def graphs(draw):
    texts = draw(
        st.lists(
            st.lists(st.text("aimW", min_size=1, max_size=14), min_size=1, max_size=4), min_size=2, max_size=8
        )
    )
    vertices = tuple(
        Vertex(at, "noun", tuple(Word(id=0, text=text, head=text) for text in words))
        for at, words in enumerate(texts)
    )
    pairs = draw(st.sets(st.sampled_from(list(combinations(range(len(texts)), 2))), max_size=8))
    return Graph(vertices=vertices, edges=tuple(Edge(*draw(st.permutations(pair))) for pair in sorted(pairs)))


@given(graphs())
def test_nothing_overlaps_or_leaves_the_picture(graph):
    drawing = draw_graph(graph)
    assert all(left.x + left.width < right.x for left, right in pairwise(drawing.vertices))
    for box in drawing.vertices:
        assert box.x + box.width <= drawing.width
        assert box.y + box.height <= drawing.height
        assert all(box.x < word.x < word.x + word.width < box.x + box.width for word in box.words)
        assert all(a.y < b.y or a.x + a.width < b.x for a, b in pairwise(box.words))
    assert all(12 <= bracket.y < drawing.vertices[0].y for bracket in drawing.edges)
    assert all(a.y != b.y or abs(a.x - b.x) >= 34 for a, b in combinations(drawing.edges, 2))


def test_a_long_idea_wraps_its_words_to_fit():
    graph = build_graph(
        "Bacteria in the mud at the bottom of ponds decompose remains of plants and algae in lake water"
    )
    drawing = draw_graph(graph)
    assert drawing.width <= WIDTH
    assert any(len({word.y for word in box.words}) > 1 for box in drawing.vertices)
