"""Similarities between each response and each key idea, by measures that mean the same for any item.

Every measure lies between 0 and 1, and more always speaks for the idea.

| Measure | Is |
|---|---|
| found | Whether the idea's pattern matches |
| new words | Recall of the idea's word classes, in which those of the prompt count little |
| phrases, exact words | Recall of its phrase patterns, and of its numbers and symbols |
| not denied, same polarity | Whether no word of it is negated otherwise, and whether both or neither negate |
| embedding | The cosine similarity of the two embeddings, less what they share with the prompt |
| all words, weakest word | The mean and soft minimum of each word piece's best cosine (BERTScore recall) |
| distinctive words | That mean, over the pieces that neither the prompt nor a rival idea has |

`Clauses` has BERTScore's recall and precision (Zhang and others 2020) for each clause on its own.
"""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, Integers
from scoring.meaning.clauses import Clauses, Segments, segment
from scoring.meaning.word_measures import WordMeasures
from scoring.patterns.reading import Reader, Readings
from scoring.patterns.scheme import Graph, Idea
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding, unit_rows
from scoring.rubrics.vocabulary import content_stems
from scoring.text.lexicon import lemma
from scoring.text.stopwords import LIGHT_WORDS

BY_WORDS = ("found", "new words", "phrases", "not denied", "same polarity", "exact words")
BY_ENCODER = ("embedding", "weakest word", "distinctive words", "all words")

_LIGHT_PIECE_WEIGHT = 0.03
_PROMPT_REMOVED = 0.7  # of an embedding's projection on the prompt's
# A piece's weight is this less its greatest cosine with the prompt's pieces, kept within the range.
_NOVELTY, _NOVELTY_RANGE = 1.1, (0.1, 0.7)
# A distinctive piece's weight is (1 + the texts that share it) ** -exponent. The prompt counts as several.
_SHARING_EXPONENT, _PROMPT_SHARING = 1.5, 2
# Ramps from 0 to 1 on a cosine, as their start and width: for "is the same piece", and "is matched".
_SAME_RAMP, _MATCH_RAMP = (0.4, 0.4), (0.3, 0.5)
_SOFTMIN_SHARPNESS = 6


class Similarities(Struct, frozen=True):
    measures: Floats
    """Responses by ideas by measures: `BY_WORDS`, then `BY_ENCODER` if there is an encoder."""
    clauses: Clauses | None = None
    to_prompt: Floats | None = None
    """The cosine similarity of each response and the question."""

    def __getitem__(self, name: str) -> Floats:
        return self.measures[:, :, (BY_WORDS + BY_ENCODER).index(name)]


def compare(
    question: str, readings: Readings, encoder: Encoder | None, encodings: Sequence[Encoding]
) -> Similarities:
    """`encodings` are those of the responses as read."""
    ideas, texts = readings.scheme.ideas, readings.corpus.texts
    measures = np.zeros((len(texts), len(ideas), len(BY_WORDS) + len(BY_ENCODER) * bool(encoder)))
    if not measures.size:
        return Similarities(measures)
    measures[:, :, : len(BY_WORDS)] = _word_measures(readings.reader, question).of(readings)
    if not encoder:
        return Similarities(measures)
    encoded = _encode_ideas(readings.reader, question, encoder)
    clauses, best = _by_clause([text.as_read() for text in texts], encodings, encoded, encoder)
    vectors = np.array([each.vector for each in encodings])
    measures[:, :, len(BY_WORDS) :] = _by_encoder(best, vectors, encoded)
    return Similarities(measures, clauses, vectors.astype(float) @ encoded.prompt)


@lru_cache(maxsize=32)
def read_question(reader: Reader, prompt: str) -> Readings:
    return reader.read(reader.corpus([prompt]))


@lru_cache(maxsize=32)
def _word_measures(reader: Reader, prompt: str) -> WordMeasures:
    return WordMeasures(read_question(reader, prompt))


class _EncodedIdeas(Struct, frozen=True):
    """The wordings of all the ideas as the encoder reads them. Weights are pieces by wordings."""

    texts: tuple[str, tuple[tuple[str, ...], ...]]
    """The question, and each idea's wordings, as read."""
    idea_starts: list[int]
    piece_starts: Integers
    """The first piece of each idea."""
    prompt: Floats
    prompt_pieces: Floats
    embeddings: Floats
    pieces: Floats
    distinctive: Floats
    new: Floats
    content: Floats


@lru_cache(maxsize=32)
def _encode_ideas(reader: Reader, prompt_text: str, encoder: Encoder) -> _EncodedIdeas:
    ideas = reader.scheme.ideas
    wordings = [(idea, reader.normalise(text).as_read()) for idea in ideas for text in wording_texts(idea)]
    asked = reader.normalise(prompt_text).as_read()
    prompt, *encodings = encoder.encode([asked, *(text for _, text in wordings)], remember=True)
    pieces = np.concatenate([encoding.tokens for encoding in encodings])
    owner = np.repeat(np.arange(len(wordings)), [len(encoding.packed) for encoding in encodings])
    content = np.concatenate([segment(encoder, text).weights for _, text in wordings])
    words = (text[start:end].lower() for _, text in wordings for start, end in encoder.offsets(text))
    light = np.array([lemma(word, "verb") in LIGHT_WORDS for word in words], bool)
    given = (pieces @ prompt.tokens.T).max(axis=1, initial=0)
    # A piece tells an idea apart unless the question has it, or another idea that earns further points does.
    shared = _PROMPT_SHARING * _ramp(given, *_SAME_RAMP)
    for (other, _), encoding in zip(wordings, encodings, strict=True):
        rivals = np.array([_are_rivals(idea, other, reader) for idea, _ in wordings])[owner]
        shared += rivals * _ramp((pieces @ encoding.tokens.T).max(axis=1, initial=0), *_SAME_RAMP)

    def by_wording(weights: Floats) -> Floats:
        table = weights[:, None] * (owner[:, None] == np.arange(len(wordings)))
        normalised: Floats = table / np.maximum(table.sum(axis=0), 1e-9)
        return normalised

    by_idea = tuple(tuple(text for own, text in wordings if own is idea) for idea in ideas)
    idea_starts = np.cumsum([0, *map(len, by_idea[:-1])])
    return _EncodedIdeas(
        texts=(asked, by_idea),
        idea_starts=idea_starts.tolist(),
        piece_starts=np.searchsorted(owner, idea_starts).clip(max=len(pieces) - 1),
        prompt=prompt.vector,
        prompt_pieces=np.ascontiguousarray(prompt.tokens.T),
        embeddings=_without_prompt(np.array([encoding.vector for encoding in encodings]), prompt.vector),
        pieces=np.ascontiguousarray(pieces.T),
        distinctive=by_wording(content / (1 + shared) ** _SHARING_EXPONENT),
        content=by_wording(np.where((content < 1) | light, _LIGHT_PIECE_WEIGHT, 1)),
        new=by_wording(content * np.clip(_NOVELTY - given, *_NOVELTY_RANGE)),
    )


def _by_clause(
    texts: Sequence[str], encodings: Sequence[Encoding], ideas: _EncodedIdeas, encoder: Encoder
) -> tuple[Clauses, Floats]:
    """The clauses, and for each response the best cosine that it has with each piece of the ideas."""
    segments = [segment(encoder, text) for text in texts]
    rows = (_pooled(parts, encoding, ideas) for parts, encoding in zip(segments, encodings, strict=True))
    nearest, sums, explained, weights = map(np.concatenate, zip(*rows, strict=True))
    best = nearest.clip(0).astype(float)
    starts = np.cumsum([0, *(len(parts.spans) for parts in segments)])
    by_wording = np.stack(
        [best @ ideas.new, *(_soft_minimum(best, w) for w in (ideas.distinctive, ideas.content))]
    )
    recall, weakest, weakest_of_all = np.maximum.reduceat(by_wording, ideas.idea_starts, axis=2)
    clauses = Clauses(
        starts=starts,
        spans=[span for parts in segments for span in parts.spans],
        vectors=unit_rows(sums),
        recall=recall,
        weakest=weakest,
        weakest_of_all=weakest_of_all,
        segments=segments,
        precision=explained / np.maximum(weights, 1e-9)[:, None],
        weights=weights,
    )
    return clauses, np.maximum.reduceat(best, starts[:-1])


# Training keeps each encoding for all its folds, whose ideas are mostly the same.
_last_pooled: WeakKeyDictionary[Encoding, tuple[object, tuple[Floats, ...]]] = WeakKeyDictionary()


def _pooled(parts: Segments, encoding: Encoding, ideas: _EncodedIdeas) -> tuple[Floats, ...]:
    """For each clause: its best cosine with each piece of the ideas, and three sums over its own pieces.

    Those are of their vectors, of their novelty times their best cosine with each idea, and of their novelty.
    """
    if (last := _last_pooled.get(encoding)) and last[0] == ideas.texts:
        return last[1]
    tokens = encoding.tokens if len(parts.weights) else np.zeros((1, len(ideas.prompt)), np.float32)
    cosines = tokens @ ideas.pieces
    given = (tokens @ ideas.prompt_pieces).max(axis=1, initial=0)
    novelty = (
        parts.weights * np.clip(_NOVELTY - given, *_NOVELTY_RANGE) if len(parts.weights) else np.zeros(1)
    )
    explained = np.maximum.reduceat(cosines, ideas.piece_starts, axis=1) * novelty[:, None]
    sums = (np.add.reduceat(each, parts.first_pieces) for each in (tokens, explained, novelty))
    pooled = (np.maximum.reduceat(cosines, parts.first_pieces), *sums)
    _last_pooled[encoding] = ideas.texts, pooled
    return pooled


def _soft_minimum(cosines: Floats, weights: Floats) -> Floats:
    shortfall = np.maximum(np.exp(-_SOFTMIN_SHARPNESS * cosines) @ weights, np.exp(-_SOFTMIN_SHARPNESS))
    minimum: Floats = -np.log(shortfall) / _SOFTMIN_SHARPNESS
    return minimum


def _by_encoder(best: Floats, vectors: Floats, ideas: _EncodedIdeas) -> Floats:
    embeddings = _without_prompt(vectors, ideas.prompt)
    measures = [
        embeddings @ ideas.embeddings.T,
        _soft_minimum(best, ideas.new),
        _ramp(best, *_MATCH_RAMP) @ ideas.distinctive,
        best @ ideas.new,
    ]
    return np.maximum.reduceat(np.stack(measures, axis=2), ideas.idea_starts, axis=1).clip(0, 1)


def wording_texts(idea: Idea) -> list[str]:
    """As they were written. A wording that a merge brought in has only its graph."""
    accepted = [set(content_stems(text)) for text in idea.accepted]
    drawn = map(_graph_text, idea.wordings)
    merged = (text for text in drawn if not any(stems.issuperset(content_stems(text)) for stems in accepted))
    return [idea.text, *idea.accepted, *merged]


def _graph_text(graph: Graph) -> str:
    return " ".join(vertex.text for vertex in graph.vertices)


def _are_rivals(idea: Idea, other: Idea, reader: Reader) -> bool:
    either_will_do = any(
        g.id == idea.group == other.group and g.cap <= idea.points for g in reader.scheme.groups
    )
    return idea is not other and not (either_will_do and idea.misconception == other.misconception)


def _ramp(cosines: Floats, start: float, width: float) -> Floats:
    return np.clip((cosines - start) / width, 0, 1)


def _without_prompt(vectors: Floats, prompt: Floats) -> Floats:
    vectors = vectors.astype(np.float64)
    return unit_rows(vectors - _PROMPT_REMOVED * np.outer(vectors @ prompt, prompt))
