"""How strongly each response expresses each key idea, by measures that mean the same for any item.

Every measure lies between 0 and 1, and more always speaks for the idea.
"""

from functools import lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.arrays import Floats
from scoring.features.detector import BY_ENCODER, BY_WORDS
from scoring.features.sheets import Sheet
from scoring.patterns.deriving import content_steps
from scoring.patterns.reading import Reader, Readings
from scoring.patterns.scheme import Graph, Idea
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import unit_rows
from scoring.text.forms import is_exact
from scoring.text.normal import NEGATED
from scoring.text.stopwords import STOP_WORDS

# A word that the question supplies shows little.
_GIVEN = 0.2
_SOFTNESS = 6


def measure(sheet: Sheet) -> Floats:
    """Responses by ideas by measures: `BY_WORDS`, then `BY_ENCODER` if the sheet has one."""
    readings, ideas = sheet.readings, sheet.scheme.ideas
    measures = np.zeros((len(sheet), len(ideas), len(BY_WORDS) + len(BY_ENCODER) * bool(sheet.encoder)))
    if not measures.size:
        return measures
    negates = np.array([any(word.endswith(NEGATED) for word in text.words) for text in sheet.corpus.texts])
    prompt = _read_prompt(readings.reader, sheet.item.prompt)
    for at, idea in enumerate(ideas):
        wordings = [_by_words(readings, prompt, idea, index, negates) for index in range(len(idea.graphs))]
        measures[:, at, 1 : len(BY_WORDS)] = np.max(wordings, axis=0)
    measures[:, :, 0] = readings.found
    if sheet.encoder:
        measures[:, :, len(BY_WORDS) :] = _by_encoder(
            sheet, _targets(readings.reader, sheet.item.prompt, sheet.encoder)
        )
    return measures


@lru_cache(maxsize=32)
def _read_prompt(reader: Reader, prompt: str) -> Readings:
    return reader.read(reader.corpus([prompt]))


def _by_words(readings: Readings, prompt: Readings, idea: Idea, wording: int, negates: Floats) -> Floats:
    steps = list(content_steps(idea.graphs[wording]))
    has = readings.columns(steps)
    weights = np.where(prompt.columns(steps)[0], _GIVEN, 1)
    new_words = has @ weights / max(weights.sum(), _GIVEN)
    own = f"{idea.id}.{wording}."
    phrases = readings.columns(
        p for p in readings.reader.patterns if p.kind == "phrase" and p.id.startswith(own)
    )
    denied = readings.columns(replace(step, negated=not step.negated) for step in steps) & ~has
    exact = has[:, [is_exact(step.head) for step in steps]]
    return np.column_stack([
        new_words,
        phrases.mean(axis=1) if phrases.size else new_words,
        ~denied.any(axis=1),
        negates == any(step.negated for step in steps),
        exact.mean(axis=1) if exact.size else np.ones(len(has)),
    ])  # fmt: skip


class _Targets(Struct, frozen=True):
    """The wordings of all the ideas as the encoder reads them. Weights are pieces by wordings."""

    idea_starts: list[int]
    prompt: Floats
    gists: Floats
    pieces: Floats
    telling: Floats
    new: Floats


@lru_cache(maxsize=32)
def _targets(reader: Reader, prompt_text: str, encoder: Encoder) -> _Targets:
    ideas = reader.scheme.ideas
    wordings = [(idea, reader.normalise(text).as_read()) for idea in ideas for text in _texts(idea)]
    prompt, *encodings = encoder.encode(
        [reader.normalise(prompt_text).as_read(), *(text for _, text in wordings)], remember=True
    )
    pieces = np.concatenate([encoding.tokens for encoding in encodings])
    owner = np.repeat(np.arange(len(wordings)), [len(encoding.packed) for encoding in encodings])
    words = [text[start:end].lower() for _, text in wordings for start, end in encoder.offsets(text)]
    content = np.array([1 if word.isalnum() and word not in STOP_WORDS else 0.1 for word in words])
    given = (pieces @ prompt.tokens.T).max(axis=1, initial=0)
    # A piece tells an idea apart unless the question has it, or another idea that earns further points does.
    shared = 2 * _is_same(given)
    for (other, _), encoding in zip(wordings, encodings, strict=True):
        rivals = np.array([_are_rivals(idea, other, reader) for idea, _ in wordings])[owner]
        shared += rivals * _is_same((pieces @ encoding.tokens.T).max(axis=1, initial=0))

    def by_wording(weights: Floats) -> Floats:
        table = weights[:, None] * (owner[:, None] == np.arange(len(wordings)))
        shares: Floats = table / np.maximum(table.sum(axis=0), 1e-9)
        return shares

    return _Targets(
        idea_starts=np.cumsum([0, *(len(idea.graphs) for idea in ideas[:-1])]).tolist(),
        prompt=prompt.vector,
        gists=_beyond(np.array([encoding.vector for encoding in encodings]), prompt.vector),
        pieces=np.ascontiguousarray(pieces.T),
        telling=by_wording(content / (1 + shared) ** 1.5),
        new=by_wording(content * np.clip(1.1 - given, 0.1, 0.7)),
    )


def _by_encoder(sheet: Sheet, targets: _Targets) -> Floats:
    best = np.array(
        [(each.tokens @ targets.pieces).max(axis=0, initial=0) for each in sheet.encodings], float
    )
    gists = _beyond(np.array([each.vector for each in sheet.encodings]), targets.prompt)
    measures = [
        gists @ targets.gists.T,
        -np.log(np.maximum(np.exp(-_SOFTNESS * best) @ targets.new, np.exp(-_SOFTNESS))) / _SOFTNESS,
        np.clip((best - 0.3) / 0.5, 0, 1) @ targets.telling,
        best @ targets.new,
    ]
    return np.maximum.reduceat(np.stack(measures, axis=2), targets.idea_starts, axis=1).clip(0, 1)


def _texts(idea: Idea) -> list[str]:
    return [idea.text, *map(_graph_text, idea.wordings)]


def _graph_text(graph: Graph) -> str:
    return " ".join(vertex.text for vertex in graph.vertices)


def _are_rivals(idea: Idea, other: Idea, reader: Reader) -> bool:
    either_will_do = any(
        g.id == idea.group == other.group and g.cap <= idea.points for g in reader.scheme.groups
    )
    return idea is not other and not (either_will_do and idea.misconception == other.misconception)


def _is_same(likeness: Floats) -> Floats:
    return np.clip((likeness - 0.4) / 0.4, 0, 1)


def _beyond(vectors: Floats, prompt: Floats) -> Floats:
    """The vectors, less most of what they share with the question."""
    vectors = vectors.astype(np.float64)
    return unit_rows(vectors - 0.7 * np.outer(vectors @ prompt, prompt))
