"""Training for paraphrase items: people's scores correct the assessment's quality, where there are any."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Floats
from scoring.features.sheets import one_thread
from scoring.items import Item, Progress, Response, no_progress
from scoring.paraphrase.model import ItemAssessor, ItemPart, ParaphraseModel, machine_scores, qualities
from scoring.paraphrase.rater import fit_rater, held_out
from scoring.paraphrase.semantic import shipped_weights
from scoring.paraphrase.tools import Tools, best_tools
from scoring.patterns.edits import Edit
from scoring.patterns.suggest import suggest
from scoring.progress import within
from scoring.training.calibration import Calibration, calibrate
from scoring.training.folds import assign_folds, shuffle_key
from scoring.training.pools import check_scores, mean_score
from scoring.training.results import HeldOut, TrainedItem, Training


def train(
    items: Sequence[Item],
    responses: Iterable[Response] = (),
    *,
    edits: Mapping[str, Sequence[Edit]] | None = None,
    progress: Progress = no_progress,
) -> Training:
    """One model for all the items, since what makes a paraphrase good does not depend on its source."""
    by_item: dict[str, list[Response]] = defaultdict(list)
    for response in responses:
        if response.score is not None:
            by_item[response.item].append(response)
    for item in items:
        check_scores(item, by_item[item.id])
    progress(0, "Getting the language models ready, which takes a few minutes the first time")
    tools = best_tools()
    edges = 0.8 * np.cumsum([0, *(len(by_item[item.id]) + 1 for item in items)])
    edges /= len(items) + sum(len(by_item[item.id]) for item in items)
    lessons = [
        _Lesson(
            item,
            by_item[item.id],
            (edits or {}).get(item.id, ()),
            tools,
            within(progress, *edges[at : at + 2]),
        )
        for at, item in enumerate(items)
    ]
    measured = [each for lesson in lessons for each in lesson.measured]
    target = np.concatenate([lesson.target for lesson in lessons])
    with one_thread():
        rater = fit_rater(measured, target) if measured else None
        folds = np.concatenate([lesson.folds for lesson in lessons])
        corrections = held_out(fit_rater, measured, target, folds, within(progress, 0.8, 1))
    parts = np.split(corrections, np.cumsum([len(lesson.measured) for lesson in lessons])[:-1])
    results = {lesson.item.id: lesson.finish(part) for lesson, part in zip(lessons, parts, strict=True)}
    model = ParaphraseModel(
        tools=tools.identity,
        weights=shipped_weights(tools.level),
        rater=rater,
        items={item_id: part for item_id, (part, _) in results.items()},
    )
    progress(1, "Done")
    trained = {
        key: TrainedItem(model=model, scheme=part.scheme, held_out=held)
        for key, (part, held) in results.items()
    }
    return Training(trained, tools.notices)


class _Lesson:
    """An item's scored responses. Measuring learns nothing from them, so one measuring serves every fold."""

    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        edits: Sequence[Edit],
        tools: Tools,
        progress: Progress,
    ) -> None:
        self.item, self._given = item, responses
        # A fixed shuffle, so that the model does not depend on the order of rows.
        self._responses = sorted(
            responses, key=lambda response: (shuffle_key(response.text), mean_score(response))
        )
        # Marks quote students, and must not outlive them in a model.
        self._scheme = replace(suggest(item, (), edits), marks=())
        self._assessor = ItemAssessor(item, self._scheme, tools, shipped_weights(tools.level))
        self._texts = [response.text for response in self._responses]
        self._human = np.array([response.score for response in self._responses], float)
        self.measured = self._assessor.measure(self._texts, progress)
        self.folds = assign_folds(self._human.tolist(), self._texts)
        means = np.array([mean_score(response) for response in self._responses], float)
        self.target = (means - item.scale.minimum) / (item.scale.maximum - item.scale.minimum) - qualities(
            self.measured
        )

    def finish(self, corrections: Floats) -> tuple[ItemPart, tuple[HeldOut, ...]]:
        """From held-out corrections. Each fold is judged by cut points and chances from the other folds."""
        findings = self._assessor.findings(self._assessor.read(self._texts), self.measured, corrections)
        raw = np.array([finding.raw for finding in findings])

        def calibration(without: int | None) -> Calibration:
            rows = self.folds != without
            return calibrate(self.item.scale, raw[rows], self._human[rows])

        held: dict[str, HeldOut] = {}
        for fold in set(self.folds.tolist()):
            rows = np.flatnonzero(self.folds == fold)
            scores = machine_scores(
                [findings[row] for row in rows], [self.measured[row] for row in rows], calibration(fold)
            )
            held |= {
                self._responses[row].id: HeldOut(self._responses[row].id, fold, score)
                for row, score in zip(rows, scores, strict=True)
            }
        in_order = tuple(held[response.id] for response in self._given) if len(held) > 1 else ()
        return ItemPart(self.item, self._scheme, calibration(None)), in_order
