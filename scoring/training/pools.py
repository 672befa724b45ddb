"""One item's responses as training holds them: checked, screened, encoded and dealt into folds."""

import threading
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Integers
from scoring.errors import InputError
from scoring.estimators.deep.plan import TUNED_FOLDS, is_worth_tuning
from scoring.estimators.learners import Member, raw_scores
from scoring.estimators.recipes import Recipe
from scoring.features.sheets import Lesson, Sheet
from scoring.items import Item, Progress, Response, no_progress
from scoring.patterns.corpus import Corpus
from scoring.patterns.edits import Edit
from scoring.patterns.reading import Reader, replacements
from scoring.patterns.suggest import Suggester, suggest
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding
from scoring.screening.screen import learn_screen
from scoring.screening.screener import Screener
from scoring.training.folds import FOLDS, assign_folds, fold_count, shuffle_key
from scoring.training.judging import Finding, find

MAX_UNSCORED = 1_000
"""More unscored responses than this teach next to nothing further."""

NO_FOLD = -1


class Pool:
    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        edits: Sequence[Edit],
        recipe: Recipe,
        encoder: Encoder | None,
    ) -> None:
        self.item, self._edits, self._recipe, self._encoder = item, edits, recipe, encoder
        # A fixed shuffle: the model does not depend on the order of rows, and any first rows are a sample.
        order = sorted(range(len(responses)), key=lambda at: _place(responses[at]))
        scored = [at for at in order if responses[at].score is not None]
        unscored = [at for at in order if responses[at].score is None][:MAX_UNSCORED]
        self.places = scored
        """Where each scored response stood among those given."""
        self.responses = [responses[at] for at in scored + unscored]
        self.human = np.array([responses[at].score for at in scored], float)
        texts = [response.text for response in self.responses]
        self.screen = learn_screen(item, texts, replacements(suggest(item, (), edits)) if edits else {})
        self.screened = Screener(self.screen).check_all(texts)
        self.folds = np.full(len(texts), NO_FOLD)
        self.is_tuned = recipe.fine_tunes and is_worth_tuning(len(scored))
        count = FOLDS if self.is_tuned else fold_count(len(scored))
        folds = assign_folds(self.human.tolist(), texts[: len(scored)], count)
        if len(set(folds)) > 1:
            self.folds[: len(scored)] = folds
        if self.is_tuned:
            self.folds[~np.isin(self.folds, TUNED_FOLDS)] = NO_FOLD
        self._encodings: dict[str, Encoding] = {}
        self._encoding = threading.Lock()

    def lesson(self, fold: int | None, progress: Progress = no_progress) -> Lesson:
        """The responses outside a fold, or all of them, read by the scheme that they alone suggest."""
        rows = np.flatnonzero(self.folds != fold)
        responses = [replace(self.responses[row], text=self.screened[row].kept) for row in rows]
        suggester = Suggester(self.item, responses, mined=self._recipe.mines_patterns)
        scheme = suggester.scheme(self._edits)
        sheet = self._sheet(Reader(scheme), suggester.corpus(scheme), progress)
        return Lesson(sheet, np.array([mean_score(response) for response in responses], float))

    def find(self, members: Sequence[Member], lesson: Lesson, rows: Integers) -> list[Finding]:
        """What the members, taught that lesson, make of these responses."""
        reader, screened = lesson.sheet.readings.reader, [self.screened[row] for row in rows]
        corpus = Corpus([reader.normaliser.normalise(seen.kept, seen.tokens) for seen in screened])
        typed = [self.responses[row].text for row in rows]
        sheet = self._sheet(reader, corpus)
        return find(raw_scores(members, sheet), sheet, typed, screened)

    def _sheet(self, reader: Reader, corpus: Corpus, progress: Progress = no_progress) -> Sheet:
        if not self._encoder:
            return Sheet(self.item, reader.read(corpus))
        texts = [normal.as_read() for normal in corpus.texts]
        with self._encoding:  # Folds read nearly the same texts, so one waits for another's.
            if new := [text for text in texts if text not in self._encodings]:
                encodings = self._encoder.encode(new, remember=True, progress=progress)
                self._encodings.update(zip(new, encodings, strict=True))
        return Sheet(self.item, reader.read(corpus), self._encoder, [self._encodings[text] for text in texts])


def _place(response: Response) -> tuple[bytes, str]:
    return shuffle_key(response.text), f"{response.score} {response.score2}"


def mean_score(response: Response) -> float | None:
    if response.score is None or response.score2 is None:
        return response.score
    return (response.score + response.score2) / 2


def check_scores(item: Item, responses: Sequence[Response]) -> None:
    for response in responses:
        for score in (response.score, response.score2):
            if score is not None and score not in item.scale:
                raise InputError(
                    f"Response '{response.id}' has the score {score:g}, "
                    f"but item '{item.id}' is scored {item.scale}."
                )


def pool_size(responses: Sequence[Response]) -> int:
    """How many of an item's responses training reads."""
    scored = sum(response.score is not None for response in responses)
    return scored + min(len(responses) - scored, MAX_UNSCORED)
