"""What a file of responses says about the items that it answers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from scoring.formats.cells import cell_at, one_line
from scoring.formats.columns import Columns
from scoring.formats.entries import Entry, without_fingerprint
from scoring.formats.items import by_name, name_key
from scoring.formats.markup import is_about_markup, plain_text
from scoring.formats.tables import Table
from scoring.items import MAX_SCORE_POINTS, Item, Scale

_UNKNOWN_MAXIMUM = 2.0
_HIGHEST_MAXIMUM = 100
_FINEST_STEP = 0.25
_EXAMPLE_LENGTH = 140
_PARAPHRASE_SCALE = Scale(1.0, 6.0)


class FileItem(Struct, frozen=True):
    item: Item
    """The item as far as the file describes it."""
    entries: list[Entry]
    scale_is_stated: bool
    title: str
    """Its name for people. Two long questions that start alike have one title, and different ids."""

    @property
    def example(self) -> str:
        return next((one_line(entry.text, _EXAMPLE_LENGTH) for entry in self.entries if entry.text), "")


def file_items(table: Table, columns: Columns, entries: list[Entry]) -> list[FileItem]:
    named: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        named[entry.item].append(entry)
    # Pairs are rated on one scale, which each source's few ratings would not show.
    paired = any(question.source is not None for question in columns.questions)
    ratings = _scores(entries) if paired else set()
    return [_describe(table, columns, group, ratings or _scores(group)) for group in named.values()]


def _scores(entries: Iterable[Entry]) -> set[float]:
    return {score for entry in entries for score in (entry.score, entry.score2) if score is not None}


def _describe(table: Table, columns: Columns, entries: list[Entry], scores: set[float]) -> FileItem:
    question, cells = columns.questions[entries[0].question], table.rows[entries[0].row]
    prompt, source = (plain_text(cell_at(cells, column)) for column in (question.prompt, question.source))
    rubric = plain_text(cell_at(cells, question.rubric), literal=is_about_markup(prompt))
    stated = question.maximum or next((entry.out_of for entry in entries if entry.out_of), None)
    usual = source and not stated and all(score in _PARAPHRASE_SCALE for score in scores)
    item = Item(
        id=entries[0].item,
        scale=_PARAPHRASE_SCALE if usual else _scale(scores, stated),
        prompt=prompt or question.wording,
        stimulus=source,
        rubric="" if rubric == "-" else rubric,
        kind="paraphrase" if source else "short_answer",
    )
    title = without_fingerprint(item.id) if question.item is None else item.id
    return FileItem(item, entries, scale_is_stated=bool(stated), title=title)


def _scale(scores: set[float], stated: float | None) -> Scale:
    """The coarsest scale for these scores. An outlier is left outside it, to be listed as a problem."""
    usual = {score for score in scores if abs(score) <= _HIGHEST_MAXIMUM}
    minimum = min(math.floor(min(usual, default=0)), 0)
    maximum = (
        stated if stated and _FINEST_STEP <= stated <= _HIGHEST_MAXIMUM else math.ceil(max(usual, default=0))
    )
    maximum = round(max(maximum, 0) / _FINEST_STEP) * _FINEST_STEP or _UNKNOWN_MAXIMUM
    step = _FINEST_STEP if maximum % 0.5 else 0.5 if any(score % 1 for score in (maximum, *usual)) else 1.0
    if (maximum - minimum) / step >= MAX_SCORE_POINTS:
        return Scale(float(minimum), float(math.ceil(maximum)))
    return Scale(float(minimum), float(maximum), step)


def match_items(found: Sequence[FileItem], items: Iterable[Item]) -> Mapping[str, Item]:
    """The known item that each of a file's is: by its name, or else by a wording that only they share."""
    named = by_name(items)
    worded = {_wording(item): item for item in named.values() if _wording(item)}
    uses = Counter(map(_wording, (*named.values(), *(each.item for each in found))))
    matches = {}
    for each in found:
        alike = worded.get(_wording(each.item)) if uses[_wording(each.item)] == 2 else None
        if item := named.get(name_key(each.item.id), alike):
            matches[each.item.id] = item
    return matches


def _wording(item: Item) -> str:
    return name_key(item.stimulus if item.kind == "paraphrase" else item.prompt)
