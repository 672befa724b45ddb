"""Where a word-order graph's parts go in a picture: vertices in a row, and edges as brackets above them."""

from msgspec import Struct

from scoring.patterns.deriving import edge_gap
from scoring.patterns.scheme import Edge, Graph, Vertex, Word

# All in pixels, for the stylesheet's 14px words.
WIDTH = 780
_MOST_SHRINKING = 0.86
_LETTER, _NARROW_LETTER, _BOLD = 8.6, 4.8, 1.12
_WORD_HEIGHT, _WORD_PADDING, _WORD_SPACE = 28, 6, 3
_TAG_HEIGHT, _TAG_LETTER, _PADDING, _VERTEX_SPACE = 24, 7, 5, 10
_LEVEL, _CORNER, _MARGIN, _ARROW = 28, 9, 4, 7


class WordBox(Struct, frozen=True):
    word: Word
    text: str
    x: int
    y: int
    width: int
    height: int = _WORD_HEIGHT

    @property
    def centre(self) -> int:
        return self.x + self.width // 2


class VertexBox(Struct, frozen=True):
    vertex: Vertex
    x: int
    y: int
    width: int
    height: int
    words: tuple[WordBox, ...]

    @property
    def centre(self) -> int:
        return self.x + self.width // 2


class Bracket(Struct, frozen=True):
    edge: Edge
    gap: int
    source: Vertex
    target: Vertex
    path: str
    arrow: str
    x: int
    y: int
    """Where its label goes."""

    @property
    def name(self) -> str:
        return f"{self.edge.source}-{self.edge.target}"


class Drawing(Struct, frozen=True):
    width: int
    height: int
    vertices: tuple[VertexBox, ...]
    edges: tuple[Bracket, ...]

    @property
    def size(self) -> tuple[int, int]:
        """The width and height to show it at. One that is much too wide must be scrolled."""
        zoom = min(max(WIDTH / self.width, _MOST_SHRINKING), 1)
        return round(self.width * zoom), round(self.height * zoom)


def draw_graph(graph: Graph) -> Drawing:
    """Vertices wrap their words until the row fits `WIDTH`, or cannot get narrower."""
    places = {vertex.id: at for at, vertex in enumerate(graph.vertices)}
    levels = _levels(graph.edges, places)
    top = _MARGIN + (max(levels.values()) * _LEVEL + _WORD_HEIGHT // 2 if levels else 0)
    for line_width in (400, 280, 200, 150, 110, 0):
        boxes = _row(graph, top, line_width)
        width = max((box.x + box.width for box in boxes), default=0) + _MARGIN
        if width <= WIDTH:
            break
    height = top + max((box.height for box in boxes), default=0) + _MARGIN
    brackets = (
        _bracket(edge, edge_gap(graph, edge), top - levels[edge] * _LEVEL, boxes, places, levels)
        for edge in sorted(graph.edges, key=lambda edge: (places[edge.source], places[edge.target]))
    )
    return Drawing(width, height, boxes, tuple(brackets))


def _row(graph: Graph, top: int, line_width: int) -> tuple[VertexBox, ...]:
    boxes: list[VertexBox] = []
    left = _MARGIN
    for vertex in graph.vertices:
        words: list[WordBox] = []
        x, y, least = 0, top + _TAG_HEIGHT, 20 + _TAG_LETTER * len(vertex.tag)
        for word in vertex.words:
            text = f"not {word.text}" if word.negated else word.text
            width = round(_text_width(text) * (_BOLD if word.required else 1)) + 2 * _WORD_PADDING
            width = max(width, least - 2 * _PADDING) if len(vertex.words) == 1 else width
            if x and x + width > line_width:
                x, y = 0, y + _WORD_HEIGHT + _WORD_SPACE
            words.append(WordBox(word, text, left + _PADDING + x, y, width))
            x += width + _WORD_SPACE
        width = max([least, *(word.x + word.width + _PADDING - left for word in words)])
        boxes.append(VertexBox(vertex, left, top, width, y + _WORD_HEIGHT + _PADDING - top, tuple(words)))
        left += width + _VERTEX_SPACE
    return tuple(boxes)


def _text_width(text: str) -> int:
    widths = (_NARROW_LETTER if c in "ijlft r." else _LETTER * (1.5 if c in "mwMW" else 1) for c in text)
    return max(round(sum(widths)), 10)


def _levels(edges: tuple[Edge, ...], places: dict[int, int]) -> dict[Edge, int]:
    """Each edge lies above the shorter ones that it overlaps."""
    spans = {edge: sorted((places[edge.source], places[edge.target])) for edge in edges}
    levels: dict[Edge, int] = {}
    for edge in sorted(edges, key=lambda edge: spans[edge][1] - spans[edge][0]):
        first, last = spans[edge]
        under = (
            level for other, level in levels.items() if spans[other][0] < last and first < spans[other][1]
        )
        levels[edge] = max(under, default=0) + 1
    return levels


def _bracket(
    edge: Edge,
    gap: int,
    y: int,
    boxes: tuple[VertexBox, ...],
    places: dict[int, int],
    levels: dict[Edge, int],
) -> Bracket:
    def port(vertex: int) -> int:
        """Along a vertex's top: leftward edges from the lowest, then rightward ones from the highest."""

        def turn(other: Edge) -> float:
            rightward = places[other.source + other.target - vertex] > places[vertex]
            return (1 if rightward else -1) / levels[other]

        own = sorted((other for other in levels if vertex in (other.source, other.target)), key=turn)
        box = boxes[places[vertex]]
        return round(box.centre + (own.index(edge) - (len(own) - 1) / 2) * min(14, box.width / len(own)))

    source, target = boxes[places[edge.source]], boxes[places[edge.target]]
    start, end = port(edge.source), port(edge.target)
    corner = _CORNER if end > start else -_CORNER
    path = (
        f"M{start} {source.y}V{y + _CORNER}Q{start} {y} {start + corner} {y}"
        f"H{end - corner}Q{end} {y} {end} {y + _CORNER}V{target.y - _ARROW}"
    )
    arrow = f"M{end} {target.y}l-4 -{_ARROW + 1}h8z"
    return Bracket(edge, gap, source.vertex, target.vertex, path, arrow, (start + end) // 2, y)
