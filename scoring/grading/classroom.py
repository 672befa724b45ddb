"""One class's responses to one item, read once, and what can be said of them as the scores come in."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Booleans, Floats, one_thread
from scoring.estimators.kernel_regression import KernelTrainer
from scoring.estimators.outlines import DEFAULT_RECIPE
from scoring.estimators.recipes import recipe_named
from scoring.grading.groups import ResponseSimilarity
from scoring.grading.results import Clash, Doubt, IdeaCount, ResponseGroup, Summary, Wording
from scoring.items import Item, Progress, Response, Scale, no_progress
from scoring.meaning.language_model.queries import Consultant
from scoring.meaning.values.identities import identities
from scoring.meaning.weights import JudgeWeights
from scoring.patterns.edits import AddMark, Edit
from scoring.patterns.marking import bound
from scoring.patterns.scheme import Scheme
from scoring.training.calibration import calibrate
from scoring.training.consulting import Doubts, Opinion, consult, revised_scores
from scoring.training.datasets import ShortAnswerDataset
from scoring.training.explaining import explanation
from scoring.training.pipeline import encoder_for
from scoring.training.postprocessing import machine_scores, predictions
from scoring.training.results import Explanation, MachineScore, Scorer
from scoring.training.weighting import weight_by_tables

Scores = Mapping[str, float]
"""The scores given so far, by response id."""

_MOST_LISTED = 8
# Predictions shrink toward their mean. The hardest are graded first, so those can't show by how much.
_STRETCH = 1.3
# On a fine scale, suggestions that differ by this share of it or less are as good as the same.
_SAME_SUGGESTION = 0.1  # chosen on Mohler's assignments 2, 3, 7 and 10
_WRONG_BELOW = 0.5


class Classroom:
    """Active learning for grading: it picks what to grade next, and suggests scores by kernel regression.

    The scores so far are an argument of each method, so undo and a second teacher need no state here.
    """

    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        edits: Sequence[Edit] = (),
        scorer: Scorer | None = None,
        *,
        earlier: Sequence[Response] = (),
        entailment: bool = True,
        weights: JudgeWeights | None = None,
    ) -> None:
        """For 1 to 2,000 responses. A `scorer` suggests in place of the learner, as for a paraphrase item.

        The scores of the `earlier` responses teach the suggestions, and nothing else is said of those.
        Without `entailment` it is ready much sooner, and less sure. `weights` replace the judge's own.
        """
        recipe = replace(recipe_named(DEFAULT_RECIPE), judge_weights={item.id: weights} if weights else {})
        unscored = [replace(response, score=None, score2=None) for response in (*responses, *earlier)]
        with one_thread():
            dataset = ShortAnswerDataset(
                item, unscored, edits, recipe, encoder_for(recipe)[0], entails=entailment
            )
            self._texts = dataset.texts
            batch = dataset.training_set(None).batch
            self._trainer = KernelTrainer(batch)
            vectors = np.array([encoding.vector for encoding in batch.encodings]) if batch.encoder else None
            self._similarities = ResponseSimilarity(
                self._texts,
                batch.corpus.texts,
                vectors,
                [seen.flags for seen in dataset.screened],
                identities(item.prompt, batch.scheme, self._texts),
            )
        self._item, self._batch, self._screened = item, batch, dataset.screened
        self._ids = [response.id for response in dataset.responses]
        self._earlier = {each.id: each.score for each in earlier if each.score is not None}
        self._own = self._mask([response.id for response in responses])
        self._blank = self._similarities.blank
        marked = {edit.mark.text for edit in edits if isinstance(edit, AddMark)}
        self._marked = [row for row, text in enumerate(self._texts) if text in marked]
        self._scorer = scorer
        self._predicted = predictions(np.zeros(len(batch)), batch, self._texts, self._screened)
        self._by_scorer = scorer.score(item.id, self._texts) if scorer else None
        self._opinions: dict[int, Opinion] = {}
        self._opinion_weight = 0.0
        self.unanswered = 0
        """How many calls a language model would take to answer for the responses in doubt."""

    def consulting(
        self, consultant: Consultant, scores: Scores, progress: Progress = no_progress
    ) -> "Classroom":
        """A copy with a language model's answers, unless her scores show that they do not help."""
        if self._scorer:
            return self
        [(batch, opinions)] = consult(consultant, [self._in_doubt], progress)
        other = copy(self)
        waiting = (row for row, each in opinions.items() if each.consulted.outcome == "unanswered")
        other.unanswered = len({self._texts[row] for row in waiting})
        answered = {row: each.prediction for row, each in opinions.items() if each.prediction}
        if weight := weight_by_tables(self._predicted, answered, self._score_column(scores), self.scale):
            other._batch, other._opinions, other._opinion_weight = batch, opinions, weight
            # Where it read the whole rubric, the ideas keep their own score, which her marks go by.
            by_ideas = {row: each for row, each in answered.items() if opinions[row].consulted.level is None}
            other._predicted = [by_ideas.get(row, each) for row, each in enumerate(self._predicted)]
            vars(other).pop("_doubtful", None)
        return other

    @cached_property
    def _in_doubt(self) -> Doubts:
        """Going by the rubric alone, so that the count holds still while she grades."""
        local = machine_scores(self._predicted, calibrate(self.scale, (), ()).with_rubric((), (), (), 0))
        local = [
            each if own else replace(each, confidence=1) for each, own in zip(local, self._own, strict=True)
        ]
        return Doubts(self._batch, self._texts, self._screened, self._predicted, local)

    @property
    def scheme(self) -> Scheme:
        return self._batch.scheme

    @property
    def scale(self) -> Scale:
        return self._item.scale

    @property
    def notice(self) -> str:
        """Which of the judge's pretrained models could not be loaded, if any."""
        return self._batch.findings.notice

    def suggestions(self, scores: Scores) -> dict[str, float]:
        """A score for each response that has none."""
        given = self._score_column(scores)
        suggested = self._suggest(given)
        return {self._ids[row]: suggested[row].score for row in np.flatnonzero(np.isnan(given))}

    def explain(self, ids: Sequence[str], scores: Scores) -> dict[str, Explanation]:
        suggested = self._suggest(self._score_column(scores))
        return {key: self._explain(self._ids.index(key), suggested) for key in ids}

    def doubts(self) -> list[Doubt]:
        """Uncertainty sampling: a mark teaches most where the probability is nearest one half."""
        findings, wordings = self._batch.findings, self._similarities.wordings
        rows, columns = np.nonzero(self._doubtful)
        order = np.argsort(abs(findings.probabilities[rows, columns] - 0.5), kind="stable")
        places = dict.fromkeys(zip(wordings[rows[order]].tolist(), columns[order].tolist(), strict=True))
        return [
            Doubt(self._ids_of(self._own & (wordings == wording)), self.scheme.ideas[at])
            for wording, at in places
        ]

    def next_group(
        self, scores: Scores, *, show: Sequence[str] = (), later: Sequence[str] = ()
    ) -> ResponseGroup | None:
        """The responses to grade now, or None when all are graded.

        Those to `show` come first, as far as they share the first one's suggested score. One that is named
        alone comes even if it is graded. Those put off until `later` come last, in the order given.
        """
        given = self._score_column(scores)
        graded, suggested = ~np.isnan(given), self._suggest(given)
        points = np.array([each.score for each in suggested])
        asked = self._mask(show) & self._own
        if len(show) > 1:
            asked &= ~graded
        if asked.any():
            first = self._ids.index(next(key for key in show if key in self._ids_of(asked)))
            sets = self._similarities.by_wording(first, asked & self._may_share_a_group(first, points))
        elif graded.all():
            return None
        else:
            open_ = ~graded & ~self._mask(later)
            if open_.any():
                doubts = 1 - np.array([each.confidence for each in suggested])
                first = self._similarities.most_informative(doubts, open_, graded)
            else:
                open_ = ~graded
                first = self._ids.index(next(key for key in later if key in self._ids_of(open_)))
            # Wrong answers are wrong in different ways, and each way needs its own comment.
            is_wrong = bool(self.scale.to_fraction(points[first]) < _WRONG_BELOW)
            sets = self._similarities.gather(
                first, open_ & self._may_share_a_group(first, points), closely=is_wrong
            )
        precedent = self._similarities.nearest(first, graded & self._own)
        return ResponseGroup(
            wordings=tuple(Wording(self._ids_of(rows), self._explain(rows[0], suggested)) for rows in sets),
            score=suggested[first].score,
            precedent=None if precedent is None else self._ids[precedent],
        )

    def clashes(self, scores: Scores) -> tuple[Clash, ...]:
        hers = np.where(self._own, self._score_column(scores), np.nan)
        return tuple(Clash(*self._ids_of(pair)) for pair in self._similarities.clashes(hers))

    def summary(self, scores: Scores) -> Summary:
        findings, answered = self._batch.findings, self._own & ~self._blank
        tables = (
            findings.stated,
            findings.contradicted,
            ~(findings.stated | findings.denied),
            self._doubtful,
        )
        counts = np.array([table[answered].sum(axis=0) for table in tables]).T.tolist()
        points = self._score_column({**self.suggestions(scores), **scores})
        wrong = answered & (self.scale.to_fraction(points) < _WRONG_BELOW)
        return Summary(
            answered=int(answered.sum()),
            ideas=tuple(
                IdeaCount(idea.label, idea.misconception, *count)
                for idea, count in zip(self.scheme.ideas, counts, strict=True)
                if not idea.criterion
            ),
            wrong_answers=tuple(map(self._ids_of, self._similarities.clusters(wrong)[:_MOST_LISTED])),
            blanks=self._ids_of(self._own & self._blank),
            clashes=self.clashes(scores)[:_MOST_LISTED],
        )

    @cached_property
    def _doubtful(self) -> Booleans:
        """Responses by ideas."""
        doubtful: Booleans = np.zeros_like(self._batch.findings.stated)
        for row in () if self._scorer else np.flatnonzero(self._own & ~self._blank).tolist():
            doubtful[row] = [finding.is_unsure for finding in self._batch.findings.of(row)]
        doubtful[:, [idea.criterion for idea in self.scheme.ideas]] = False
        return doubtful

    def _may_share_a_group(self, first: int, points: Floats) -> Booleans:
        """Those that may share a group with a response, going by the suggested scores."""
        leeway = _SAME_SUGGESTION * (self.scale.maximum - self.scale.minimum)
        near: Booleans = (abs(points - points[first]) <= leeway + 1e-9) | self._similarities.equal_values[
            first
        ]
        return near

    def _suggest(self, given: Floats) -> list[MachineScore]:
        """The learner's scores, but a wording that she has scored gets her score, unless a rule binds it."""
        suggested = self._by_scorer
        if suggested is None:
            with one_thread():
                raw = self._trainer.fit_predict(given)
            raw = raw.mean() + _STRETCH * (raw - raw.mean())
            predicted = [
                replace(each, raw=at) for each, at in zip(self._predicted, raw.tolist(), strict=True)
            ]
            rows = np.flatnonzero(~np.isnan(given))
            marks = [predicted[row].by_rubric for row in rows]
            calibration = calibrate(self.scale, (), ()).with_rubric(raw[rows], given[rows], marks, len(rows))
            suggested = revised_scores(predicted, self._opinions, self._opinion_weight, calibration)
        wordings = self._similarities.wordings.tolist()
        hers = {
            wording: score
            for wording, score in zip(wordings, given.tolist(), strict=True)
            if not np.isnan(score)
        }
        suggested = [
            replace(each, score=self.scale.nearest(hers[wording]), confidence=0.99, doubt="")
            if wording in hers and not each.rules
            else each
            for each, wording in zip(suggested, wordings, strict=True)
        ]
        # Where she has marked an idea, the score follows from the ideas.
        for row in self._marked:
            if by_rubric := self._predicted[row].by_rubric:
                suggested[row] = replace(
                    suggested[row], score=bound(by_rubric.score, self._predicted[row].rules)
                )
        return suggested

    def _explain(self, row: int, suggested: Sequence[MachineScore]) -> Explanation:
        if self._scorer:
            return self._scorer.explain(self._item.id, self._texts[row])
        return explanation((), self._batch, self._screened[row], self._predicted[row], suggested[row], row)

    def _score_column(self, scores: Scores) -> Floats:
        """Each row's human score, or NaN."""
        return np.array([scores.get(key, self._earlier.get(key, np.nan)) for key in self._ids], float)

    def _mask(self, ids: Collection[str]) -> Booleans:
        return np.array(list(map(set(ids).__contains__, self._ids)))

    def _ids_of(self, rows: Booleans | Sequence[int]) -> tuple[str, ...]:
        return tuple(np.array(self._ids, object)[np.asarray(rows)])
