"""Putting students on a class's roster, and joining two rows that are one student."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from django.db import IntegrityError, transaction

from authoring.models import Attempt, Identifier, Project, SchoolClass, Student, User
from authoring.services.audit import audit
from authoring.services.bulk import chunks, pointing_to
from authoring.services.identity import (
    Person,
    Roster,
    describe,
    differing_kinds,
    has_only_a_list_number,
    roster_of,
    stored_people,
)
from authoring.services.locks import lock
from authoring.services.releases import announce_scores
from authoring.services.versions import Difference, changed_since, conflict, take_changes
from scoring import InputError
from scoring.formats import IDENTIFIER_KINDS

MAX_STUDENTS = 20_000

_OWN_FIELDS = ("name", "section", "withdrawn")


def lock_rosters(project_id: int) -> None:
    """Let one import or roster change run at a time in a project, or both would add the same student."""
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
    for some in chunks([each.pk or 0 for each in taken]):
        Student.objects.filter(pk__in=some).update(listed=True, withdrawn=False)
    rows = school_class.students.in_bulk()
    return [rows[each.pk] for each in students]


def same_student(student: Student) -> list[int]:
    """The ids of her row, and of the rows that an identifier says are hers in the project's classes."""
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
    """Pairs of students of one name whom no identifier tells apart."""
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
    hers = {draft.question_id: draft for draft in student.drafts.all()}
    for draft in other.drafts.filter(question__in=hers):
        hers[draft.question_id].set_aside += draft.texts
        hers[draft.question_id].save()
    for field in pointing_to(Student):
        rows = field.model._base_manager
        for pk in list(rows.filter(**{field.name: other}).values_list("pk", flat=True)):
            # Of what a student has only one of, such as her link, she keeps her own.
            with suppress(IntegrityError), transaction.atomic():
                rows.filter(pk=pk).update(**{field.name: student})
    student.name, student.section = student.name or other.name, student.section or other.section
    student.listed |= other.listed
    student.save(update_fields=["name", "section", "listed"])
    other.delete()
    announce_scores(student.responses.all())
    audit(
        actor=actor, project=student.project, action="Joined two students", detail=str(student.school_class)
    )


def student_fields(student: Student) -> dict[str, Any]:
    """The fields that a teacher may correct. Of two identifiers of a kind, it has the first."""
    identifiers = dict(student.identifiers.order_by("-pk").values_list("kind", "value"))
    own = {name: getattr(student, name) for name in _OWN_FIELDS}
    return own | {kind: identifiers.get(kind, "") for kind in IDENTIFIER_KINDS}


@transaction.atomic
def change_student(*, student: Student, typed: Mapping[str, Any], actor: User, seen: str = "") -> None:
    """`typed` is her `student_fields`, corrected."""
    lock_rosters(student.project_id)
    changes = take_changes(student, {name: typed[name] for name in _OWN_FIELDS}, seen)
    student.save(update_fields=changes)
    if "withdrawn" in changes:
        announce_scores(student.responses.all())
    stored = student_fields(student)
    person = describe({kind: typed[kind] for kind in IDENTIFIER_KINDS}, name=student.name)
    if not person.key:
        raise InputError("A student needs a name or an id.")
    given, theirs = dict(person.identifiers), changed_since(seen, stored)
    for kind in IDENTIFIER_KINDS:
        value = given.get(kind, "")
        if value == stored[kind] or (kind in theirs and not changed_since(seen, {kind: value})):
            continue
        label = Identifier.Kind(kind).label
        if kind in theirs:
            raise conflict(seen, stored, [Difference(kind, str(label), stored[kind], value)])
        holders = Identifier.objects.filter(school_class=student.school_class_id, kind=kind, value=value)
        if other := holders.exclude(student=student).first():
            raise InputError(
                f"{label}: {other.student} has that already. If they are one student, join them."
            )
        student.identifiers.filter(kind=kind, value__in=(stored[kind], value)).delete()
        if value:
            student.identifiers.create(school_class=student.school_class, kind=kind, value=value)
    if student.key.casefold() not in {value.casefold() for value in given.values()}:
        student.key = person.key
    student.listed = True
    student.save(update_fields=["key", "listed"])
    audit(actor=actor, project=student.project, action="Changed a student", detail=str(student.school_class))
