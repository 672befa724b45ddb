"""Word-order graphs (Ramachandran, Cheng and Foltz, 2015, section 3.2)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest

from scoring.patterns.scheme import DEFAULT_GAP, MAX_GAP, Edge, Graph, Tag, Vertex, Word
from scoring.text.lexicon import lemma, parts_of_speech
from scoring.text.normal import NEGATED, mark_negation
from scoring.text.stopwords import AUXILIARIES, NEGATORS, PREPOSITIONS, STOP_WORDS
from scoring.text.tags import part_of_speech, tag
from scoring.text.tokens import Token, tokenize

_LINKS = PREPOSITIONS | {"and", "or", "but", "because", "when", "where", "how", "what", "which", "who", "if"}
_DIRECTIONS = frozenset({"into", "toward", "towards", "against", "onto"})


def build_graph(text: str, tokens: list[Token] | None = None, tags: Sequence[str] | None = None) -> Graph:
    """The graph of a text, with every content word required. A word's id is its token's index.

    Give `tokens` (repaired ones, say) and a Penn tag for each if they are at hand.
    """
    tokens = tokenize(text) if tokens is None else tokens
    marked = mark_negation(text, tokens)
    vertices: list[Vertex] = []
    edges: list[Edge] = []
    stops = [-1, *(index for index, token in enumerate(tokens) if token.kind == "stop"), len(tokens)]
    for before, after in pairwise(stops):
        penn = tags[before + 1 : after] if tags else tag([token.text for token in tokens[before + 1 : after]])
        found = _vertices(_tagged_words(text, tokens, marked, enumerate(penn, before + 1)), len(vertices))
        vertices += found
        edges += _edges(found)
    return Graph(vertices=tuple(vertices), edges=tuple(edges))


def directions(graph: Graph) -> set[int]:
    """The ids of the prepositions that say which way something goes, and so are kept in phrases."""
    words = graph.words
    found = {word.id for word in words if word.text in _DIRECTIONS}
    found |= {word.id for word, following in pairwise(words) if (word.text, following.text) == ("out", "of")}
    for start in (word for word in words if word.text == "from"):
        if end := next((w for w in words if w.id > start.id and w.text in ("to", "into")), None):
            found |= {start.id, end.id}
    # "Into or out of" names no direction.
    for first, link, second in zip(words, words[1:], words[2:], strict=False):
        if link.text in ("and", "or") and first.function and second.function:
            found -= {first.id, second.id}
    return found


def is_name(text: str, tokens: list[Token], index: int) -> bool:
    """Whether a word has a capital that neither starts a sentence nor is part of a Title In Capitals."""
    token, before = tokens[index], tokens[index - 1]
    capital = index > 0 and token.kind == "word" and text[token.start : token.end].istitle()
    return capital and text[before.start : before.end].islower() and text[before.end : token.start] == " "


def _tagged_words(
    text: str, tokens: list[Token], marked: list[str], tags: Iterable[tuple[int, str]]
) -> list[tuple[Word, Tag | None]]:
    """A sentence's words without its determiners and pronouns. A link, such as "of", has no tag."""
    words: list[tuple[Word, Tag | None]] = []
    for index, penn in tags:
        word = tokens[index].text
        if word in AUXILIARIES or word in _LINKS:
            function = Word(id=index, text=word, head=word, required=False, function=True)
            words.append((function, "verb" if word in AUXILIARIES else None))
        elif word not in STOP_WORDS and (word not in NEGATORS or _negates_nothing(marked, index)):
            pos = part_of_speech(penn) or ("noun" if penn in ("CD", "FW", "PRP") else "adjective")
            named = is_name(text, tokens, index)
            pos = "noun" if named else pos
            rival = _or_partner(text, tokens, index, words)
            content = Word(
                id=index,
                text=word,
                head=word if word in NEGATORS or named else lemma(word, rival[1] if rival else pos),
                negated=marked[index].endswith(NEGATED),
                instead_of=rival[0] if rival else None,
            )
            words.append((content, rival[1] if rival else pos))
    return words


def _negates_nothing(marked: list[str], index: int) -> bool:
    """As in the answer "No", where the negator is itself the content."""
    return not any(word.endswith(NEGATED) for word in marked[index : index + 6])


def _or_partner(
    text: str, tokens: list[Token], index: int, earlier: list[tuple[Word, Tag | None]]
) -> tuple[int, Tag] | None:
    """The word that this one may replace: "size or type", "size/type", "members (attributes)"."""
    token = tokens[index]
    back = 2 if index > 1 and tokens[index - 1].text == "or" else 1
    for word, pos in earlier[-2:]:
        if word.id == index - back and pos and not word.function and token.kind == tokens[word.id].kind:
            possible = parts_of_speech(token.text)
            if (possible and pos not in possible) or lemma(token.text, pos) == word.head:
                continue
            between = text[tokens[word.id].end : token.start].strip()
            if between.lower() in ("or", "/") or (between == "(" and text[token.end :].startswith(")")):
                return (word.id if word.instead_of is None else word.instead_of), pos
    return None


def _vertices(words: list[tuple[Word, Tag | None]], first_id: int) -> list[Vertex]:
    """Runs of one part of speech. Links join the run of the word that follows them."""
    runs: list[tuple[Tag, list[Word]]] = []
    links: list[Word] = []
    for word, pos in words:
        if pos is None:
            links.append(word)
            continue
        if not runs or runs[-1][0] != pos:
            runs.append((pos, []))
        runs[-1][1].extend((*links, word))
        links = []
    if runs:
        runs[-1][1].extend(links)
    return [Vertex(first_id + index, pos, tuple(run)) for index, (pos, run) in enumerate(runs)]


def _edges(vertices: list[Vertex]) -> list[Edge]:
    """Subject-verb, verb-object, adjective-noun and adverb-verb, each from the earlier to the later."""
    pairs: list[tuple[Vertex, Vertex]] = []
    latest: dict[Tag, Vertex] = {}
    for vertex, following in zip_longest(vertices, vertices[1:]):
        described = {"adjective": ("noun",), "adverb": ("verb", "adjective")}.get(vertex.tag, ())
        if following and following.tag in described:
            pairs.append((vertex, following))
        else:
            # With no verb before it, a phrase such as "amount of pure water" hangs on the last noun.
            wanted: tuple[Tag, ...] = ("noun",) if vertex.tag == "verb" else ("verb", "noun")
            if source := next((latest[pos] for pos in wanted if pos in latest), None):
                pairs.append((source, vertex))
        latest[vertex.tag] = vertex
    return [
        Edge(source.id, target.id, min(DEFAULT_GAP + target.words[0].id - source.words[-1].id - 1, MAX_GAP))
        for source, target in pairs
    ]
