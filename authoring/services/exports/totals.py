"""Students' grades as tables and as the files that gradebooks take."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from authoring.models import Assignment, Import, Item, Response, SchoolClass, Student
from authoring.services.bulk import pages
from authoring.services.exports.results import Results
from authoring.services.grades import Answers, Grade, GradeSheet, answer_of, best_answers, grade_sheets
from authoring.services.identity import Person, Roster, has_only_a_list_number, stored_people
from authoring.services.imports.values import choices_of, outcome_of
from scoring import InputError
from scoring.formats import IDENTIFIER_KINDS, GradebookEntry, Identity, to_cell


@dataclass(frozen=True, slots=True)
class Totals:
    """Grades, ready to be written out."""

    headings: dict[int, str]
    """Of the columns, by the keys of the grades' answers."""
    possible: float
    grades: list[Grade]
    people: dict[int | None, Person]
    is_partial: bool
    """Whether the quiz had questions that are not counted here."""


def assignment_totals(sheet: GradeSheet) -> Totals:
    headings = {each.pk: each.item.name if each.item else each.label for each in sheet.questions}
    people = _people(sheet.assignment.school_class.students.all())
    return Totals(headings, sheet.possible, sheet.grades, people, _is_partial([sheet]))


def item_totals(items: Sequence[Item], classes: QuerySet[SchoolClass], batch: Import | None = None) -> Totals:
    """Students' totals over some items, in any assignment or in none.

    Where these are all the items of an assignment, the LMS's marks for its other questions count too.
    """
    assignments = Assignment.objects.filter(school_class__in=classes, questions__item__in=items).distinct()
    if batch:
        assignments = assignments.filter(pk=batch.assignment_id or 0)
    whole = assignments.exclude(questions__item__in=Item.objects.exclude(pk__in=[each.pk for each in items]))
    only = Q(item__in=items) | Q(item=None, assignment__in=whole)
    sheets = grade_sheets(list(assignments.order_by("pk")), only=only)
    headings = {item.pk: item.name for item in items}
    worth = {item.pk: item.max_score for item in items}
    parts: dict[int, list[Answers]] = defaultdict(list)
    for sheet in sheets:
        # An LMS's question has no item to go by, and no item has a negative id.
        columns = {each.pk: each.item_id or -each.pk for each in sheet.questions}
        headings |= {-each.pk: each.label for each in sheet.questions if not each.item_id}
        worth |= {columns[each.pk]: each.points or 0 for each in sheet.questions}
        for grade in filter(lambda grade: grade.answers, sheet.grades):
            parts[grade.student.pk].append({columns[pk]: answer for pk, answer in grade.answers.items()})
    classless = Response.objects.filter(item__in=items, attempt=None, student__isnull=False)
    fields = ("student", "item", "human_score", "machine_score", "blank")
    for page in pages(classless.annotate(blank=Q(text="")), *fields):
        for pk, student, item, human, machine, blank in page:
            parts[student].append({item: answer_of(pk, None, human, machine, blank=blank)})
    students = items[0].project.students.filter(Q(school_class=None) | Q(school_class__in=classes))
    people = _people(students.filter(pk__in=batch.rows.values("student")) if batch else students)
    joined = _joined({people[pk]: own for pk, own in sorted(parts.items()) if pk in people})
    if not joined:
        raise InputError(
            "These responses do not say whose they are, so there are no totals. "
            "Import them again with a column as the student id."
        )
    best = {person: best_answers(own) for person, own in joined.items()}
    possible = max(sum(worth[column] for column in answers) for answers in best.values())
    grades = [
        Grade(Student(pk=person.pk, key=person.key, name=person.name), answers, possible, 0)
        for person, answers in best.items()
    ]
    return Totals(headings, possible, grades, people, _is_partial(sheets) or _has_other_items(items))


def _people(students: QuerySet[Student]) -> dict[int | None, Person]:
    return {person.pk: person for stored in stored_people(students).values() for person in stored}


def _joined(parts: Mapping[Person, list[Answers]]) -> dict[Person, list[Answers]]:
    """Join a student's rows from several classes by her identifiers, though never by a list number."""
    roster = Roster()
    firsts: dict[Person, Person] = {}
    joined: dict[Person, list[Answers]] = defaultdict(list)
    for person, own in parts.items():
        same, is_sure = roster.find(person)
        if same and is_sure and not (has_only_a_list_number(person) or has_only_a_list_number(firsts[same])):
            joined[firsts[same]] += own
        else:
            firsts[roster.add(Person("", person.name, identifiers=person.identifiers))] = person
            joined[person] += own
    return joined


def _is_partial(sheets: Iterable[GradeSheet]) -> bool:
    counts = {sheet.assignment.pk: len(sheet.questions) for sheet in sheets}
    imports = Import.objects.filter(assignment__in=counts, state=Import.State.DONE).only(
        "choices", "assignment"
    )
    chosen = ((choices_of(each), counts[each.assignment_id or 0]) for each in imports)
    return any(
        max(len(each.targets), len(each.columns.questions) if each.columns else 0) > count
        for each, count in chosen
    )


def _has_other_items(items: Sequence[Item]) -> bool:
    """Whether a file of no class that brought these items has others too."""
    chosen = {item.pk for item in items}
    imports = items[0].project.imports.filter(
        kind=Import.Kind.RESPONSES, state=Import.State.DONE, assignment=None
    )
    outcomes = (outcome_of(each) for each in imports.only("outcome", "project"))
    return any(each.left_out or set(each.items) - chosen for each in outcomes if chosen & set(each.items))


def totals_rows(totals: Totals) -> Iterator[list[str]]:
    yield ["student", "name", *totals.headings.values(), "total", "out_of", "unscored"]
    for grade in totals.grades:
        points = (grade.answers[key].points if key in grade.answers else None for key in totals.headings)
        figures = (*points, grade.total, totals.possible, grade.unscored)
        yield [grade.student.key, grade.student.name, *map(to_cell, figures)]


def gradebook_entries(totals: Totals, *, with_feedback: bool) -> list[GradebookEntry]:
    """The feedback is that of the responses which count, question by question."""
    counting = [answer.response_id for grade in totals.grades for answer in grade.answers.values()]
    results = Results().of([pk for pk in counting if pk and with_feedback])
    entries = []
    for grade in totals.grades:
        told = (
            f"{heading.rstrip('?.:')}: {result.feedback}" if len(totals.headings) > 1 else result.feedback
            for key, heading in totals.headings.items()
            if key in grade.answers and (result := results.get(grade.answers[key].response_id or 0))
            if result.feedback
        )
        entries.append(
            GradebookEntry(identity(totals.people[grade.student.pk]), grade.total, "\n".join(told))
        )
    return entries


def identity(person: Person) -> Identity:
    """A person as a gradebook file names her. Of two identifiers of a kind, it has the first."""
    first = {kind: value for kind, value in reversed(person.identifiers) if kind in IDENTIFIER_KINDS}
    return Identity(**first, name=person.name, section=person.section)


def class_rows(school_class: SchoolClass) -> Iterator[list[str]]:
    """The roster, as a roster is read, with each student's total for each assignment."""
    sheets = grade_sheets(list(school_class.assignments.order_by("created_at", "pk")))
    totals = [{grade.student.pk: grade.total for grade in sheet.grades} for sheet in sheets]
    titles = (f"{sheet.assignment} (of {to_cell(sheet.possible)})" for sheet in sheets)
    yield ["Name", "LMS ID", "Student ID", "Username", "Email", "Section", *titles]
    for pk, person in _people(school_class.students.filter(withdrawn=False)).items():
        said = identity(person)
        ids = (getattr(said, kind) for kind in IDENTIFIER_KINDS)
        yield [said.name, *ids, said.section, *(to_cell(each.get(pk or 0)) for each in totals)]
