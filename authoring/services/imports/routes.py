"""Which item, and which question of its assignment, each of a file's items goes to."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from authoring.models import Import, Item, Question
from authoring.services.imports.values import Choices, Target
from authoring.services.new_items import free_name
from authoring.services.values import item_value
from scoring import InputError, items
from scoring.formats import Columns, FileItem, match_items, name_key, one_line

_NAME_LENGTH = 80
# What a column of responses is called where the file gives it no name.
_NAMELESS = "Responses"


@dataclass(slots=True)
class Route:
    """One of the file's items, and where its responses go."""

    found: FileItem
    target: Target
    item: items.Item
    """The item as it is, or as it would be made."""
    label: str = ""
    question: Question | None = None
    """The one that the assignment has already."""
    rescales: bool = False
    """The item's scale was a guess that nobody has used, and the file states the true one."""

    @property
    def is_graded(self) -> bool:
        return self.target not in ("mark", "skip")

    @property
    def checked_scale(self) -> items.Scale:
        """That of the stored item, when the route was planned."""
        return self.question.item.scale if self.question and self.question.item else self.item.scale

    @property
    def stated_points(self) -> float | None:
        return self.found.item.scale.maximum if self.found.scale_is_stated else None


class Router:
    """A person's choice comes first, then the assignment's own questions, then the project's items."""

    def __init__(
        self,
        batch: Import,
        found: Sequence[FileItem],
        columns: Columns,
        choices: Choices,
        known: Iterable[Item],
    ) -> None:
        self.batch, self.found, self.columns, self.choices = batch, found, columns, choices
        self.known = {item.pk: item_value(item) for item in known}
        ids = {item.id: pk for pk, item in self.known.items()}
        # Every quiz has a 'Q1', so a teacher's question is never taken for another by its name.
        matches = {} if choices.for_class else match_items(found, self.known.values())
        self.matches = {name: ids[item.id] for name, item in matches.items()}

    def wanted_items(self) -> list[Target]:
        """What the file would be imported to, were there no assignment."""
        targets = (self._target(each, None) for each in self.found)
        return [target for target in targets if target not in ("mark", "skip")]

    def routes(
        self,
        questions: Sequence[Question] | None,
        earlier: Mapping[str, Target],
        *,
        title: str,
        may_create: bool,
    ) -> list[Route]:
        """`questions` is None outside a class. `earlier` is where the same rows went before."""
        asked = self._questions(questions or (), earlier)
        by_item = {question.item_id: question for question in questions or () if question.item_id}
        taken = set(self.batch.project.items.values_list("name_key", flat=True))
        routes: list[Route] = []
        for each in self.found:
            question = asked.get(each.item.id)
            target = self._target(each, question)
            if target == "mark" and questions is None:
                target = self.choices.targets.get(each.item.id) or "new"
            item = self._described(each, title)
            if target == "new" and self.choices.for_class:
                used = {*by_item, *(route.target for route in routes)}
                target, item = self._asked_before(each, item, used) or (target, item)
            if isinstance(target, int) and target in self.known:
                item = self.known[target]
                question = by_item.get(target) or (question if question and not question.item_id else None)
            elif target == "new" and may_create:
                item = replace(item, id=free_name(item.id, taken) if name_key(item.id) in taken else item.id)
                taken.add(name_key(item.id))
                question = question if question and not question.item_id else None
            elif target != "mark" or questions is None:
                target = "skip"
            routes.append(Route(each, target, item, self._label(each), question))
        return routes

    def _target(self, found: FileItem, question: Question | None) -> Target:
        """An upload from an item's own page brings that item's rows, and no others."""
        if chosen := self.choices.targets.get(found.item.id):
            return chosen
        match = (question and question.item_id) or self.matches.get(found.item.id)
        if own := self.batch.item_id:
            return own if match == own or (len(self.found) == 1 and match is None) else "skip"
        is_marked = question or self.columns.questions[found.entries[0].question].marked_by_lms
        return match or ("mark" if is_marked else "new")

    def _label(self, found: FileItem) -> str:
        """Moodle's questions are named after their file, which may be renamed."""
        name = found.item.id
        if self.columns.layout == "moodle":
            column = self.columns.questions[found.entries[0].question].name
            return f"Question {column.split()[-1]}"
        return name

    def _questions(self, questions: Sequence[Question], earlier: Mapping[str, Target]) -> dict[str, Question]:
        """By the file's names: the assignment's question of the same wording, or else of the same label."""
        free, asked = list(questions), {}
        wordings = Counter(name_key(each.item.prompt) for each in self.found)

        def by_wording(found: FileItem, question: Question) -> bool:
            wording = name_key(found.item.prompt)
            known = (question.wording, question.item.prompt if question.item else "")
            return bool(wording) and wordings[wording] == 1 and wording in map(name_key, known)

        def by_label(found: FileItem, question: Question) -> bool:
            mine, theirs = (re.sub(r"(?s)^(\d+): .*", r"\1", x) for x in (self._label(found), question.label))
            reworded = found.item.prompt and question.wording and not mine.isdecimal()
            differs = reworded and name_key(found.item.prompt) != name_key(question.wording)
            return name_key(mine) == name_key(theirs) and mine != _NAMELESS and not differs

        def as_before(found: FileItem, question: Question) -> bool:
            return question.item_id is not None and earlier.get(found.item.id) == question.item_id

        def in_order(found: FileItem, question: Question) -> bool:
            """Questions that were written here, for answers that come with no wording."""
            return not (found.item.prompt or getattr(question, "is_answered", True)) and bool(question.item)

        for fits in (as_before, by_wording, by_label, *[in_order] * self.choices.for_class):
            for each in self.found:
                if each.item.id not in asked and (hit := next((q for q in free if fits(each, q)), None)):
                    asked[each.item.id] = hit
                    free.remove(hit)
        return asked

    def _described(self, found: FileItem, title: str) -> items.Item:
        """The item as the file and the preview's fields describe it."""
        item, name, choices = found.item, found.item.id, self.choices
        prompt = choices.prompts.get(name, item.prompt)
        item = replace(item, id=found.title, prompt=prompt, rubric=choices.rubrics.get(name, item.rubric))
        if choices.for_class:
            item = replace(item, id=one_line(prompt or f"{title}: {self._label(found)}", _NAME_LENGTH))
        if (maximum := choices.maxima.get(name)) is None:
            return item
        try:
            scale = items.Scale(
                item.scale.minimum,
                maximum,
                min(item.scale.step, maximum % 1 or 1, 0.5 if choices.halves else 1),
            )
        except InputError:
            return item
        return replace(item, scale=scale)

    def _asked_before(
        self, found: FileItem, item: items.Item, used: Container[Target]
    ) -> tuple[int, items.Item] | None:
        """The newest item with this wording, unless she has given the question another answer or scale."""
        typed, name = self.choices.rubrics.get(found.item.id), found.item.id
        is_stated = found.scale_is_stated or name in self.choices.maxima
        for pk, old in reversed(self.known.items()):
            if (
                pk not in used
                and old.rubric
                and name_key(item.prompt) == name_key(old.prompt) != ""
                and (old.kind, old.stimulus) == (item.kind, item.stimulus or old.stimulus)
                and (typed is None or typed.split() == old.rubric.split())
                and (not is_stated or old.scale.maximum == item.scale.maximum)
            ):
                return pk, old
        return None
