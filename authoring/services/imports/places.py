"""Which class and assignment a quiz's file goes to. The preview shows the suggestion, to be changed."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath

from django.db.models import QuerySet

from authoring.models import Assignment, Attempt, Import, SchoolClass, Student
from authoring.services.bulk import chunks
from authoring.services.identity import Person, Roster, stored_people
from authoring.services.imports.people import People
from authoring.services.imports.students import Repeats, Students
from authoring.services.imports.values import Choices
from scoring.formats import AttemptRow, Table

# What Canvas, Moodle and the form tools add to a quiz's name in the name of its file.
_AROUND_THE_TITLE = re.compile(
    r"(?i)[-_ ]*(?:(?:quiz )?student analysis(?: report)?|\(?responses\)?)?(?: ?\([\d-]+\))*$"
)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a class or an assignment is None, it is made under the name beside it."""

    school_class: SchoolClass | None
    class_name: str
    assignment: Assignment | None
    title: str
    shared: bool


def title_of(table: Table) -> str:
    stem = PurePath(table.name.replace("/", " ")).stem.removesuffix(".csv")[:200]
    return _AROUND_THE_TITLE.sub("", stem).replace("_", " ").strip() or stem


def class_name_of(table: Table, people: People) -> str:
    sections = sorted({person.section for person in people.first_rows} - {""})
    return ", ".join(sections[:4]) or f"The class of {title_of(table)}"


def likely_class(
    classes: QuerySet[SchoolClass], people: People, repeats: Repeats, choices: Choices
) -> SchoolClass | None:
    """The newest of those that know the most of the file's students, if that is most of either's."""
    suggestions = []
    for pk, stored in stored_people(Student.objects.filter(school_class__in=classes)).items():
        roster, known, is_repeat = Roster(stored), 0, False
        for person, row in people.first_rows.items():
            came_before = any(student in roster.stored for student, _ in repeats.get(row, ()))
            is_repeat |= came_before and bool(person.identifiers) and not people.are_numbered
            known += came_before or (not people.are_numbered and _is_known(person, roster, choices))
        if is_repeat or known * 2 > min(len(people.first_rows), len(stored)):
            suggestions.append((is_repeat, known, pk or 0))
    return classes.get(pk=max(suggestions)[-1]) if suggestions else None


def _is_known(person: Person, roster: Roster, choices: Choices) -> bool:
    return roster.find(person)[1] or bool(choices.match_names and person.name and roster.namesakes(person))


def attempt_key(attempt: AttemptRow) -> str:
    """What tells an attempt from the student's others, in any file of the quiz."""
    return " ".join(str(part) for part in (attempt.number, attempt.time) if part not in (None, ""))


def repeated_import(repeats: Repeats, rows: int, imports: QuerySet[Import]) -> Import | None:
    """The newest import that brought most of these rows, or most of whose rows these are."""
    counts = Counter(batch for earlier in repeats.values() for batch in {batch for _, batch in earlier})
    for batch in imports.filter(pk__in=counts).select_related("assignment").order_by("-pk"):
        if counts[batch.pk] * 2 > min(rows, batch.row_count):
            return batch
    return None


def assignment_with_attempts(
    school_class: SchoolClass, students: Students, attempts: Mapping[int, AttemptRow]
) -> Assignment | None:
    """The assignment with an attempt that the same student started at the same time."""
    timed = {
        (student.pk, attempt_key(attempt))
        for row, attempt in attempts.items()
        if ":" in attempt.time and (student := students.of_row[row]) and student.pk
    }
    stored = Attempt.objects.filter(assignment__school_class=school_class)
    return _commonest(
        assignment
        for keys in chunks(sorted({key for _, key in timed}))
        for assignment, *attempt in stored.filter(key__in=keys).values_list("assignment", "student", "key")
        if tuple(attempt) in timed
    )


def assignment_with_items(school_class: SchoolClass, items: list[int], asked: int) -> Assignment | None:
    """The assignment that asks most of the questions that are being imported."""
    having = school_class.assignments.filter(questions__item__in=items)
    return _commonest(having.values_list("pk", flat=True), at_least=asked // 2 + 1)


def _commonest(assignments: Iterable[int], at_least: int = 1) -> Assignment | None:
    count, pk = max(((count, pk) for pk, count in Counter(assignments).items()), default=(0, 0))
    return Assignment.objects.get(pk=pk) if count >= at_least else None
