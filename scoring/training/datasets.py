"""A short-answer item's responses in training: screened and encoded once, read anew by each fold."""

import threading
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Integers
from scoring.estimators.interface import Predictor, ensemble_mean
from scoring.estimators.recipes import Recipe
from scoring.features.batches import Batch, TrainingSet
from scoring.items import Item, Progress, Response, no_progress
from scoring.patterns.corpus import Corpus
from scoring.patterns.edits import Edit
from scoring.patterns.reading import Reader, accepted_replacements
from scoring.patterns.suggest import Suggester, suggest
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding
from scoring.screening.screen import learn_screen
from scoring.screening.screener import Screener
from scoring.training.cross_validation import Dataset
from scoring.training.folds import FOLDS, fold_count
from scoring.training.postprocessing import Prediction, predictions

MAX_UNSCORED = 1_000
"""More unscored responses than this teach next to nothing further."""


class ShortAnswerDataset(Dataset):
    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        edits: Sequence[Edit],
        recipe: Recipe,
        encoder: Encoder | None,
    ) -> None:
        scored = sum(response.score is not None for response in responses)
        only = [fold for estimator in recipe.estimators for fold in estimator.folds(scored)]
        count = FOLDS if only else fold_count(scored)
        super().__init__(item, responses, max_unscored=MAX_UNSCORED, fold_count=count, only_folds=only)
        self._edits, self._recipe, self._encoder = edits, recipe, encoder
        accepted = accepted_replacements(suggest(item, (), edits)) if edits else {}
        self.screen = learn_screen(item, self.texts, accepted, scores=scored)
        self.screened = Screener(self.screen).check_all(self.texts)
        self._encodings: dict[str, Encoding] = {}
        self._encoding = threading.Lock()

    def training_set(self, fold: int | None, progress: Progress = no_progress) -> TrainingSet:
        """The responses outside a fold, or all of them, read by the scheme that they alone suggest."""
        rows = np.flatnonzero(self.folds != fold)
        responses = [replace(self.responses[row], text=self.screened[row].kept) for row in rows]
        suggester = Suggester(self.item, responses, mined=self._recipe.mines_patterns)
        scheme = suggester.scheme(self._edits)
        batch = self._batch(Reader(scheme), suggester.corpus(scheme), progress)
        return TrainingSet(batch, self.target[rows], fold, held_out=len(self.folds) - len(rows))

    def predict(self, reader: Reader, predictors: Sequence[Predictor], rows: Integers) -> list[Prediction]:
        """`reader` is that of the training set to which the predictors were fitted."""
        screened = [self.screened[row] for row in rows]
        corpus = Corpus([reader.normaliser.normalise(seen.kept, seen.tokens) for seen in screened])
        batch = self._batch(reader, corpus)
        return predictions(ensemble_mean(predictors, batch), batch, [self.texts[r] for r in rows], screened)

    def _batch(self, reader: Reader, corpus: Corpus, progress: Progress = no_progress) -> Batch:
        if not self._encoder:
            return Batch(self.item, reader.read(corpus))
        texts = [normal.as_read() for normal in corpus.texts]
        with self._encoding:  # Folds read nearly the same texts, so one waits for another's.
            if new := [text for text in texts if text not in self._encodings]:
                encodings = self._encoder.encode(new, remember=True, progress=progress)
                self._encodings.update(zip(new, encodings, strict=True))
        return Batch(self.item, reader.read(corpus), self._encoder, [self._encodings[text] for text in texts])


def dataset_size(responses: Sequence[Response]) -> int:
    """How many of an item's responses training reads."""
    scored = sum(response.score is not None for response in responses)
    return scored + min(len(responses) - scored, MAX_UNSCORED)
