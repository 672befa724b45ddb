"""What an import would do with a file. The preview shows this, and the import carries it out."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec.structs import replace

from authoring.models import Assignment, Import, Item, Question, Response, Role, SchoolClass, User
from authoring.permissions import ALLOWED, Action, classes_of, role_of
from authoring.services.identity import Roster, roster_of
from authoring.services.imports import places
from authoring.services.imports.items import changes_meaning
from authoring.services.imports.people import OTHER_NAME, People, read_people
from authoring.services.imports.routes import Route, Router
from authoring.services.imports.students import (
    Students,
    classless_roster,
    look_like_another_class,
    match_students,
    repeated_rows,
)
from authoring.services.imports.values import Choices, Target, choices_of
from scoring import InputError
from scoring.formats import (
    MAX_ID_CHARACTERS,
    MAX_ITEMS,
    AttemptRow,
    Columns,
    Entry,
    Problem,
    Table,
    assign,
    file_items,
    guess_columns,
    id_of,
    label_at,
    number_repeats,
    quoted,
    read_attempts,
    read_entries,
)

# A mark that is put on another scale keeps this many, so that it comes back as it was.
_DECIMALS = 6


@dataclass(slots=True)
class Plan:
    table: Table
    columns: Columns
    classes: QuerySet[SchoolClass]
    """Those of the project that the importer may see."""
    may_create: bool
    students: Students = field(default_factory=lambda: Students(Roster(), [], []))
    place: places.Place | None = None
    """None where the responses belong to no class."""
    attempts: dict[int, AttemptRow] = field(default_factory=dict)
    routes: list[Route] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    """The responses to the chosen items in the sound rows, in file order, under their items' names."""
    marked: list[tuple[Entry, Route]] = field(default_factory=list)
    """Those of which only the LMS's mark is kept."""
    problems: list[Problem] = field(default_factory=list)
    repeats: int = 0
    obstacle: str = ""
    """Why nothing can be imported until the choices change."""


def make_plan(batch: Import, table: Table, choices: Choices, actor: User | None) -> Plan:
    columns = choices.columns or guess_columns(table)
    role = role_of(actor, batch.project) if actor else Role.ADMIN
    edits_items = choices.may_create and Action.EDIT_ITEMS in ALLOWED.get(role or "", ())
    classes = classes_of(actor, as_admin=choices.as_admin) if actor else SchoolClass.objects.all()
    plan = Plan(table, columns, classes.filter(project=batch.project), edits_items or choices.for_class)
    entries, plan.problems = read_entries(table, columns)
    found = file_items(table, columns, entries)
    if len(found) > MAX_ITEMS:
        plan.obstacle = f"This would make more than {MAX_ITEMS} items. Check which column names the item."
        return plan
    known = Item.objects.filter(project=batch.project).order_by("pk")
    if role is None:
        known = known.filter(questions__assignment__school_class__in=plan.classes).distinct()
    router = Router(batch, found, columns, choices, known)
    people = read_people(table, columns, entries, choices, everyone=choices.for_class)
    if choices.for_class or (people.first_rows and columns.layout != "long"):
        if None in people.of_row and not choices.for_class:
            people = read_people(table, columns, entries, choices, everyone=True)
        _place_in_class(plan, batch, router, people, shared=edits_items and not choices.for_class)
    else:
        plan.routes = router.routes(None, {}, title="", may_create=plan.may_create)
        _match_classless(plan, batch, people, entries, choices)
    _choose_entries(plan, people.problems | _open_doubts(plan))
    plan.obstacle = _obstacle(plan)
    return plan


def _match_classless(
    plan: Plan, batch: Import, people: People, entries: list[Entry], choices: Choices
) -> None:
    roster = classless_roster(batch.project, people)
    items = {route.found.item.id: route.target for route in plan.routes if isinstance(route.target, int)}
    may_differ = people.are_numbered and choices.other_text in (None, "add") and choices.match_names != "all"
    plan.students = match_students(
        people,
        roster,
        choices,
        partial(repeated_rows, batch.project.imports.filter(school_class=None), plan.table),
        in_class=False,
        another_class=may_differ and look_like_another_class(people, roster, entries, items),
    )


def _place_in_class(plan: Plan, batch: Import, router: Router, people: People, *, shared: bool) -> None:
    table, choices = plan.table, router.choices
    imports = Import.objects.filter(school_class__in=plan.classes, state=Import.State.DONE)
    repeats = repeated_rows(imports, table, range(len(table.rows)))
    if batch.school_class_id or isinstance(choices.school_class, int):
        school_class = plan.classes.filter(pk=batch.school_class_id or choices.school_class or 0).first()
        if school_class is None:
            raise InputError("That class has been deleted, or is no longer yours. Upload the file again.")
    else:
        school_class = (
            None if choices.school_class else places.likely_class(plan.classes, people, repeats, choices)
        )
    roster = roster_of(school_class) if school_class else Roster()
    plan.students = match_students(people, roster, choices, lambda _: repeats, in_class=True)
    plan.attempts = read_attempts(table, plan.columns)
    assignment, earlier = batch.assignment, None
    if school_class:
        imports = imports.filter(school_class=school_class)
        earlier = places.repeated_import(repeats, len(table.rows), imports)
        if assignment is None and isinstance(choices.assignment, int):
            assignment = school_class.assignments.filter(pk=choices.assignment).first()
        elif assignment is None and choices.assignment is None:
            assignment = _likely_assignment(plan, school_class, router, earlier, imports)
    title = choices.title or places.title_of(table)
    class_name = choices.class_name or places.class_name_of(table, people)
    plan.place = places.Place(school_class, class_name, assignment, title, shared)
    answered = Response.objects.filter(item=OuterRef("item"), attempt__assignment=OuterRef("assignment"))
    questions = Question.objects.filter(assignment=assignment or 0).select_related("item")
    before: dict[str, Target] = choices_of(earlier).targets if earlier else {}
    plan.routes = router.routes(
        list(questions.annotate(is_answered=Exists(answered))),
        before,
        title=assignment.title if assignment else title,
        may_create=plan.may_create,
    )
    for route in plan.routes:
        _mend_guessed_scale(route)


def _likely_assignment(
    plan: Plan, school_class: SchoolClass, router: Router, earlier: Import | None, imports: QuerySet[Import]
) -> Assignment | None:
    if earlier:
        return earlier.assignment
    if assignment := places.assignment_with_attempts(school_class, plan.students, plan.attempts):
        return assignment
    # Canvas heads each question with its id, so another quiz has other headings.
    alike = imports.filter(header=plan.table.header) if plan.columns.layout == "canvas" else imports.none()
    if same := alike.select_related("assignment").order_by("pk").last():
        return same.assignment
    wanted = router.wanted_items()
    return places.assignment_with_items(
        school_class, [pk for pk in wanted if isinstance(pk, int)], len(wanted)
    )


def _mend_guessed_scale(route: Route) -> None:
    """Moodle's Responses report does not say what a question is worth. Its Grades report may come later."""
    question = route.question
    if not (question and question.item and question.points_are_guessed and route.is_graded):
        return
    item, scale = question.item, route.found.item.scale
    if route.stated_points and scale != item.scale:
        used = changes_meaning(item, {"max_score"}) or item.questions.filter(~Q(pk=question.pk)).exists()
        if not used:
            route.item, route.rescales = replace(route.item, scale=scale), True


def _open_doubts(plan: Plan) -> dict[int, Problem]:
    students, columns, problems = plan.students, plan.columns, {}
    unsettled = {students.of_row[doubt.row]: doubt for doubt in students.doubts if doubt.is_open}
    for row, student in enumerate(students.of_row if unsettled else ()):
        if doubt := unsettled.get(student):
            column, cause = columns.student, f"{quoted(doubt.person.key)} {OTHER_NAME}"
            if not doubt.has_anothers_id:
                column = next(iter(columns.names), column)
                cause = f"More than one student is called {quoted(doubt.person.name or doubt.person.key)}."
            problems[row] = plan.table.problem(row, column, f"{cause} Say who this is in the preview’s list.")
    return problems


def _choose_entries(plan: Plan, of_students: dict[int, Problem]) -> None:
    """A row that has a problem is left out whole."""
    table, columns = plan.table, plan.columns
    chosen: list[Entry] = []
    for route in plan.routes:
        for entry in route.found.entries if route.is_graded else ():
            if plan.place:
                _put_on_scale(entry, route, columns)
            assign(entry, route.item, table, columns)
            chosen.append(entry)
        if route.target == "mark":
            plan.marked += [(entry, route) for entry in route.found.entries]
    chosen.sort(key=lambda entry: entry.row)
    _file_under_students(plan, chosen)
    plan.repeats = number_repeats(chosen)
    problems = [(entry.row, entry.problem) for entry in chosen if entry.problem]
    if of_students:
        rows = {entry.row for entry in chosen} | {entry.row for entry, _ in plan.marked}
        problems += [each for each in of_students.items() if each[0] in rows]
    unsound: Collection[int] = {row for row, _ in problems}
    plan.problems = sorted(plan.problems + [problem for _, problem in problems], key=lambda each: each.row)
    plan.entries = [entry for entry in chosen if entry.row not in unsound]
    plan.marked = [each for each in plan.marked if each[0].row not in unsound]


def _put_on_scale(entry: Entry, route: Route, columns: Columns) -> None:
    """A quiz's marks are out of the question's points, which need not be the item's highest score."""
    top = route.item.scale.maximum
    stated = entry.out_of or columns.questions[entry.question].maximum
    out_of = stated or (route.question and not route.rescales and route.question.points) or top
    if out_of != top:
        entry.score, entry.score2 = (
            None if mark is None else round(mark * top / out_of, _DECIMALS)
            for mark in (entry.score, entry.score2)
        )
        entry.out_of = top


def _file_under_students(plan: Plan, entries: list[Entry]) -> None:
    """A response with no id is filed under its student as she is stored, however this file spells her."""
    table, columns = plan.table, plan.columns
    for entry in entries:
        student, cells = plan.students.of_row[entry.row], table.rows[entry.row]
        if student and not id_of(cells, columns):
            attempt = label_at(cells, columns.attempt)
            entry.id = (f"{student.key} @ {attempt}" if attempt else student.key)[:MAX_ID_CHARACTERS]


def _obstacle(plan: Plan) -> str:
    targets = [route.target for route in plan.routes]
    if not plan.columns.questions:
        return "Say which column holds the responses."
    if targets and set(targets) == {"skip"}:
        return "Choose which of the file’s questions to import."
    chosen = [target for target in targets if isinstance(target, int)]
    if plan.place and len(set(chosen)) < len(chosen):
        return "Two of the file’s questions go to the same place. Give each its own."
    return "" if plan.entries or plan.marked else "There is no response that can be imported."
