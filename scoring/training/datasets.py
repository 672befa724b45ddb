"""A short-answer item's responses in training: screened and encoded once, read anew by each fold."""

import dataclasses
import threading
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Integers
from scoring.estimators.interface import Predictor, ensemble_mean
from scoring.estimators.recipes import Recipe
from scoring.features.batches import BasePieces, Batch, TrainingSet
from scoring.features.codebook import Codebook
from scoring.items import Item, Progress, Response, no_progress
from scoring.meaning.exact import digest, rulings_of
from scoring.meaning.judge import Judge, JudgeSettings
from scoring.meaning.weights import shipped_weights
from scoring.patterns.corpus import Corpus
from scoring.patterns.edits import Edit
from scoring.patterns.reading import Reader, accepted_replacements
from scoring.patterns.suggest import Suggester, item_speller, suggest
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding
from scoring.screening.screen import learn_screen
from scoring.screening.screener import Screener
from scoring.text.normal import Normaliser, NormalText
from scoring.training.batching import judged_batch
from scoring.training.cross_validation import Dataset
from scoring.training.folds import fold_count
from scoring.training.postprocessing import RawPrediction, predictions

MAX_UNSCORED = 1_000
"""More unscored responses than this teach next to nothing further."""

MANY_SCORES = 100
"""From here on an item's own scores teach more than the inference model does, which is slow."""


class ShortAnswerDataset(Dataset):
    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        edits: Sequence[Edit],
        recipe: Recipe,
        encoder: Encoder | None,
        *,
        entails: bool = True,
    ) -> None:
        scored = sum(response.score is not None for response in responses)
        super().__init__(item, responses, max_unscored=MAX_UNSCORED, fold_count=fold_count(scored))
        self._edits, self._recipe, self._encoder = edits, recipe, encoder
        self._entails = entails and scored < MANY_SCORES
        accepted = accepted_replacements(suggest(item, (), edits)) if edits else {}
        self.screen = learn_screen(item, self.texts, accepted, scores=scored)
        self.screened = Screener(self.screen).check_all(self.texts)
        self.judges: dict[int | None, Judge] = {}
        """By the fold left out, once its training set is made."""
        self._encodings: dict[str, Encoding] = {}
        self._encoding = threading.Lock()
        self._base_pieces = BasePieces()
        self._codebook: Codebook | None = None
        self._fitting_codebook = threading.Lock()

    def training_set(self, fold: int | None, progress: Progress = no_progress) -> TrainingSet:
        """The responses outside a fold, or all of them, read by the scheme that they alone suggest."""
        if fold is None:
            # First, so that the encoder works while another fold holds the interpreter to suggest a scheme.
            self._shared_codebook(progress)
        rows = np.flatnonzero(self.folds != fold)
        responses = [replace(self.responses[row], text=self.screened[row].kept) for row in rows]
        tokens = [self.screened[row].tokens for row in rows]
        suggester = Suggester(self.item, responses, mined=self._recipe.mines_patterns, tokens=tokens)
        scheme = suggester.scheme(self._edits)
        # A mark on a held-out response would flatter its score.
        left_out = {digest(self.texts[row]) for row in np.flatnonzero(self.folds == fold) if scheme.marks}
        marks = [mark for mark in scheme.marks if digest(mark.text) not in left_out]
        weights = self._recipe.judge_weights.get(self.item.id) or shipped_weights()
        settings = JudgeSettings(weights=weights, entails=self._entails, rulings=rulings_of(marks))
        judge = Judge(self.item.prompt, Reader(scheme), self._encoder, settings, remember=True)
        if len(self.human) < MANY_SCORES:
            judge = judge.adapted(marks)
        batch = self._batch(judge, suggester.corpus(scheme), rows, progress)
        if len(self.human) >= MANY_SCORES and fold is None:
            # This changes findings and no feature, so the folds can do without it.
            judge = judge.adapted(marks, (batch.findings, self.target[rows]))
        self.judges[fold] = judge
        return TrainingSet(batch, self.target[rows], fold, held_out=len(self.folds) - len(rows))

    def predict(
        self, fold: int | None, predictors: Sequence[Predictor], rows: Integers
    ) -> list[RawPrediction]:
        """The predictors are those that were fitted without the fold."""
        batch, screened = self.fold_batch(fold, rows), [self.screened[row] for row in rows]
        return predictions(ensemble_mean(predictors, batch), batch, [self.texts[r] for r in rows], screened)

    def fold_batch(self, fold: int | None, rows: Integers) -> Batch:
        """The rows as the judge that was made without the fold reads them."""
        judge, screened = self.judges[fold], (self.screened[row] for row in rows)
        corpus = Corpus([judge.reader.normaliser.normalise(seen.kept, seen.tokens) for seen in screened])
        return self._batch(judge, corpus, rows)

    def _batch(self, judge: Judge, corpus: Corpus, rows: Integers, progress: Progress = no_progress) -> Batch:
        codebook = self._shared_codebook(progress)
        encodings = self._encoded(self._encoder, corpus.texts, progress) if self._encoder else ()
        typed, screened = [self.texts[row] for row in rows], [self.screened[row] for row in rows]
        batch = judged_batch(
            self.item, judge, judge.reader.read(corpus), self._encoder, encodings, typed, screened
        )
        return dataclasses.replace(batch, base_pieces=self._base_pieces, codebook=codebook)

    def _shared_codebook(self, progress: Progress) -> Codebook | None:
        """It sees no score, and among many responses those that a fold leaves out barely change it."""
        with self._fitting_codebook:
            if self._encoder and not self._codebook and len(self.human) >= MANY_SCORES:
                speller = item_speller(self.item, (seen.tokens for seen in self.screened))
                normaliser = Normaliser(speller, self.screen.accepted)
                normals = [normaliser.normalise(seen.kept, seen.tokens) for seen in self.screened]
                self._codebook = Codebook.fit(self._encoded(self._encoder, normals, progress))
        return self._codebook

    def _encoded(self, encoder: Encoder, normals: Sequence[NormalText], progress: Progress) -> list[Encoding]:
        texts = [normal.as_read() for normal in normals]
        with self._encoding:  # Folds read nearly the same texts, so one waits for another's.
            if new := [text for text in texts if text not in self._encodings]:
                encodings = encoder.encode(new, remember=True, progress=progress)
                self._encodings.update(zip(new, encodings, strict=True))
        return [self._encodings[text] for text in texts]


def dataset_size(responses: Sequence[Response]) -> int:
    """How many of an item's responses training reads."""
    scored = sum(response.score is not None for response in responses)
    return scored + min(len(responses) - scored, MAX_UNSCORED)
