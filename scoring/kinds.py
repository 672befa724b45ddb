"""Training and loading for items of any kind. Each kind has its own model, and all are a `Scorer`."""

from collections.abc import Iterable, Mapping, Sequence

from scoring.errors import InputError
from scoring.estimators.outlines import DEFAULT_RECIPE
from scoring.estimators.recipes import Recipe
from scoring.items import Item, Progress, Response, no_progress
from scoring.meaning.language_model.queries import Consultant
from scoring.patterns.edits import Edit
from scoring.progress import within
from scoring.training import model, stored
from scoring.training import pipeline as training
from scoring.training.results import Scorer, Training


def train(
    items: Iterable[Item],
    responses: Iterable[Response] = (),
    *,
    recipe: str | Recipe = DEFAULT_RECIPE,
    edits: Mapping[str, Sequence[Edit]] | None = None,
    per_unit: bool = False,
    consultant: Consultant | None = None,
    progress: Progress = no_progress,
) -> Training:
    """A model and held-out predictions for each item. `recipe` and `per_unit` apply to short answers.

    So does a `consultant`, a language model that is tried on the held-out responses in doubt.
    """
    items, responses = list(items), list(responses)
    if len({(item.id, item.kind) for item in items}) > len({item.id for item in items}):
        raise InputError("A paraphrase item and a short-answer item have the same id.")
    short_answers = [item for item in items if item.kind != "paraphrase"]
    paraphrases = [item for item in items if item.kind == "paraphrase"]
    split = len(short_answers) / len(items) if items else 1
    parts = []
    if short_answers:
        report = within(progress, 0, split)
        parts.append(
            training.train(
                short_answers,
                responses,
                recipe=recipe,
                edits=edits,
                per_unit=per_unit,
                consultant=consultant,
                progress=report,
            )
        )
    if paraphrases:
        from scoring.paraphrase.training import train as train_paraphrases

        parts.append(
            train_paraphrases(paraphrases, responses, edits=edits, progress=within(progress, split, 1))
        )
    trained = {item_id: each for part in parts for item_id, each in part.items.items()}
    return Training({item.id: trained[item.id] for item in items}, sum((part.notices for part in parts), ()))


def load_model(data: bytes) -> Scorer:
    """For any bytes, a model or an InputError."""
    if stored.kind_of(data) != "paraphrase":
        return model.load_model(data)
    from scoring.paraphrase.model import KIND, ParaphraseModel

    return stored.unpack(data, KIND, ParaphraseModel)
