"""Putting students on a class's roster, and joining two rows that are one student."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models.deletion import get_candidate_relations_to_delete

from authoring.models import Attempt, Identifier, Project, SchoolClass, Student, User
from authoring.services.audit import audit
from authoring.services.identity import (
    Person,
    Roster,
    differing_kinds,
    has_only_a_list_number,
    roster_of,
    stored_people,
)
from authoring.services.imports.bulk import chunks
from authoring.services.locks import lock
from scoring import InputError

MAX_STUDENTS = 20_000


def lock_rosters(project_id: int) -> None:
    """One import or change of a roster at a time in a project, or each would find the same student new."""
    lock(Project.objects.filter(pk=project_id))


@transaction.atomic
def enrol(*, school_class: SchoolClass, people: Sequence[Person], actor: User | None) -> list[Student]:
    """Each person's row of the roster, which is made unless she has one. `identity.describe` makes a person.

    An identifier finds her. A bare name that the roster has already adds nobody, and joins nothing.
    """
    if len(people) > MAX_STUDENTS:
        raise InputError(f"A roster may have at most {MAX_STUDENTS:,} students.")
    lock_rosters(school_class.project_id)
    roster, students = roster_of(school_class), []
    taken: set[Person] = set()
    for person in people:
        student, is_sure = roster.find(person)
        if student and is_sure:
            roster.join(student, person)
        else:
            namesakes = () if person.identifiers else roster.namesakes(person)
            student = next((each for each in namesakes if each not in taken), None) or roster.add(person)
        taken.add(student)
        students.append(student)
    if roster.has_news:
        detail = f"{school_class}: {sum(each.pk is None for each in taken)} new"
        audit(actor=actor, project=school_class.project, action="Enrolled students", detail=detail)
    roster.save(school_class.project, school_class)
    for some in chunks([each.pk for each in taken]):
        Student.objects.filter(pk__in=some).update(listed=True, withdrawn=False)
    rows = school_class.students.in_bulk()
    return [rows[each.pk] for each in students]


def same_student(student: Student) -> list[int]:
    """Her own row, and those that an identifier says are hers in the project's other classes."""
    students = Student.objects.filter(project=student.project_id)
    holders = Identifier.objects.filter(value__in=student.identifiers.values("value")).values("student")
    people = [each for stored in stored_people(students.filter(pk__in=holders)).values() for each in stored]
    own = Roster(each for each in people if each.pk == student.pk)
    others = (
        each
        for each in people
        if own.find(each)[1] and not any(map(has_only_a_list_number, (each, own.stored[student.pk])))
    )
    return [student.pk, *(each.pk or 0 for each in others)]


def likely_twins(people: Iterable[Person]) -> list[tuple[Person, Person]]:
    """Pairs of one name whom no identifier tells apart."""
    named = defaultdict(list)
    for person in people:
        if words := person.words:
            named[words].append(person)
    pairs = (pair for alike in named.values() for pair in combinations(alike[:3], 2))
    return [pair for pair in pairs if not differing_kinds(*pair)]


@transaction.atomic
def join_students(*, student: Student, other: Student, actor: User) -> None:
    """A person says that two rows are one student. The other's work and identifiers become hers."""
    if student.pk == other.pk or student.school_class_id != other.school_class_id:
        raise InputError("Choose two different students of this class.")
    lock_rosters(student.project_id)
    taken = set(student.attempts.values_list("assignment", "key"))
    for attempt in other.attempts.all():
        if (attempt.assignment_id, attempt.key) in taken:
            attempt.key = f"{attempt.key} #{attempt.pk}"
        Attempt.objects.filter(pk=attempt.pk).update(student=student, key=attempt.key)
    other.identifiers.update(student=student, batch=None)
    for relation in get_candidate_relations_to_delete(Student._meta):
        field: Any = relation.field  # type: ignore[attr-defined]
        rows = field.model._base_manager
        for pk in list(rows.filter(**{field.name: other}).values_list("pk", flat=True)):
            # Of what a student has only one of, such as her link, she keeps her own.
            with suppress(IntegrityError), transaction.atomic():
                rows.filter(pk=pk).update(**{field.name: student})
    student.name, student.section = student.name or other.name, student.section or other.section
    student.listed |= other.listed
    student.save(update_fields=["name", "section", "listed"])
    other.delete()
    audit(
        actor=actor, project=student.project, action="Joined two students", detail=str(student.school_class)
    )
