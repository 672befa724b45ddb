"""One class's responses to one item, read once, and what can be said of them as the scores come in."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Booleans, Floats, one_thread
from scoring.estimators.kernel_regression import KernelTrainer
from scoring.estimators.recipes import DEFAULT_RECIPE, recipe_named
from scoring.grading.groups import Similarities
from scoring.grading.results import Clash, Group, IdeaCount, Summary, Wording
from scoring.items import Item, Response
from scoring.meaning.values.identities import identities
from scoring.meaning.weights import JudgeWeights
from scoring.patterns.edits import Edit
from scoring.training.calibration import calibrate
from scoring.training.datasets import ShortAnswerDataset
from scoring.training.evidence import explanation
from scoring.training.pipeline import encoder_for
from scoring.training.postprocessing import machine_scores, predictions
from scoring.training.results import Explanation, MachineScore, Scorer

Scores = Mapping[str, float]
"""The scores given so far, by response id."""

_MOST_LISTED = 8
# Expected scores crowd toward their mean. She grades the hardest first, so hers can't show by how much.
_STRETCH = 1.3


class Classroom:
    """It keeps no scores, so that undo, and two teachers at once, need nothing of it."""

    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        edits: Sequence[Edit] = (),
        scorer: Scorer | None = None,
        *,
        entailment: bool = True,
        weights: JudgeWeights | None = None,
    ) -> None:
        """For 1 to 2,000 responses. A `scorer` suggests in place of the learner, as for a paraphrase item.

        Without `entailment` it is ready much sooner, and less sure. `weights` replace the judge's own.
        """
        recipe = replace(recipe_named(DEFAULT_RECIPE), judge_weights=weights)
        unscored = [replace(response, score=None, score2=None) for response in responses]
        with one_thread():
            dataset = ShortAnswerDataset(
                item, unscored, edits, recipe, encoder_for(recipe)[0], entails=entailment
            )
            self._texts = dataset.texts
            batch = dataset.training_set(None).batch
            self._trainer = KernelTrainer(batch)
            vectors = np.array([encoding.vector for encoding in batch.encodings]) if batch.encoder else None
            self._similarities = Similarities(
                self._texts,
                batch.corpus.texts,
                vectors,
                [seen.flags for seen in dataset.screened],
                identities(item.prompt, batch.scheme, self._texts),
            )
        self._item, self._batch, self._screened = item, batch, dataset.screened
        self._ids = [response.id for response in dataset.responses]
        self._scorer = scorer
        self._predicted = predictions(np.zeros(len(batch)), batch, self._texts, self._screened)
        self._fixed = scorer.score(item.id, self._texts) if scorer else None

    def suggestions(self, scores: Scores) -> dict[str, float]:
        """A score for each response that has none."""
        suggested = self._suggest(self._given(scores))
        return {key: each.score for key, each in zip(self._ids, suggested, strict=True) if key not in scores}

    def next_group(
        self, scores: Scores, *, show: Sequence[str] = (), later: Sequence[str] = ()
    ) -> Group | None:
        """The responses to grade now, or None when all are graded.

        Those to `show` come first, and one that is named alone comes even if it is graded. Those put off
        until `later` come last, in the order given.
        """
        given = self._given(scores)
        graded, suggested = ~np.isnan(given), self._suggest(given)
        points = np.array([each.score for each in suggested])
        asked = self._rows(show)
        if len(show) > 1:
            asked &= ~graded
        if asked.any():
            first = self._ids.index(next(key for key in show if key in self._named(asked)))
            sets = self._similarities.by_wording(first, asked)
        elif graded.all():
            return None
        else:
            open_ = ~graded & ~self._rows(later)
            if open_.any():
                doubts = 1 - np.array([each.confidence for each in suggested])
                first = self._similarities.most_informative(doubts, open_, graded)
            else:
                open_ = ~graded
                first = self._ids.index(next(key for key in later if key in self._named(open_)))
            alike = (points == points[first]) | self._similarities.equal_values[first]
            sets = self._similarities.gather(first, open_ & alike)
        precedent = self._similarities.nearest(first, graded)
        return Group(
            wordings=tuple(Wording(self._named(rows), self._explain(rows[0], suggested)) for rows in sets),
            score=suggested[first].score,
            precedent=None if precedent is None else self._ids[precedent],
        )

    def clashes(self, scores: Scores) -> tuple[Clash, ...]:
        return tuple(Clash(*self._named(pair)) for pair in self._similarities.clashes(self._given(scores)))

    def summary(self, scores: Scores) -> Summary:
        scale = self._item.scale
        points = self._given({**self.suggestions(scores), **scores})
        counts = [
            (idea, IdeaCount(idea.label, self._named(says == idea.misconception)))
            for idea, says in zip(self._batch.scheme.ideas, self._batch.findings.stated.T, strict=True)
            if not idea.criterion
        ]
        counts.sort(key=lambda pair: -len(pair[1].responses))
        blank = np.array([any(flag.kind == "blank" for flag in seen.flags) for seen in self._screened])
        wrong = ~blank & (points < (scale.minimum + scale.maximum) / 2)
        return Summary(
            missed=tuple(count for idea, count in counts if not idea.misconception and idea.points),
            misconceptions=tuple(count for idea, count in counts if idea.misconception and count.responses),
            wrong_answers=tuple(map(self._named, self._similarities.clusters(wrong)[:_MOST_LISTED])),
            blanks=self._named(blank),
            clashes=self.clashes(scores)[:_MOST_LISTED],
        )

    def _suggest(self, given: Floats) -> list[MachineScore]:
        """The learner's scores, but a wording that she has scored gets her score, unless a rule binds it."""
        suggested = self._fixed
        if suggested is None:
            with one_thread():
                raw = self._trainer.fit_predict(given)
            raw = raw.mean() + _STRETCH * (raw - raw.mean())
            predicted = [
                replace(each, raw=at) for each, at in zip(self._predicted, raw.tolist(), strict=True)
            ]
            rows = np.flatnonzero(~np.isnan(given))
            marks = [predicted[row].marked for row in rows]
            calibration = calibrate(self._item.scale, (), ()).with_rubric(
                raw[rows], given[rows], marks, len(rows)
            )
            suggested = machine_scores(predicted, calibration)
        wordings = self._similarities.wordings.tolist()
        hers = {
            wording: score
            for wording, score in zip(wordings, given.tolist(), strict=True)
            if not np.isnan(score)
        }
        return [
            replace(each, score=self._item.scale.nearest(hers[wording]), confidence=0.99)
            if wording in hers and not each.rules
            else each
            for each, wording in zip(suggested, wordings, strict=True)
        ]

    def _explain(self, row: int, suggested: Sequence[MachineScore]) -> Explanation:
        if self._scorer:
            return self._scorer.explain(self._item.id, self._texts[row])
        return explanation((), self._batch, self._screened[row], self._predicted[row], suggested[row], row)

    def _given(self, scores: Scores) -> Floats:
        return np.array([scores.get(key, np.nan) for key in self._ids], float)

    def _rows(self, ids: Collection[str]) -> Booleans:
        return np.array(list(map(set(ids).__contains__, self._ids)))

    def _named(self, rows: Booleans | Sequence[int]) -> tuple[str, ...]:
        return tuple(np.array(self._ids, object)[np.asarray(rows)])
