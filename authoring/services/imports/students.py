"""Which stored student each person of a file is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from authoring.models import Identifier, Import, Project, Response
from authoring.models.imports import ImportRow
from authoring.services.bulk import chunks
from authoring.services.identity import Person, Roster, differing_kinds, stored_people
from authoring.services.imports.people import People
from authoring.services.imports.values import Choices
from scoring.formats import Entry, Table

# Of the students who have no row in a file, how many are offered for one whom the roster lacks.
MAX_OFFERED = 60
# Up to this many rows are looked up by their keys. More are compared with all that is stored.
MAX_LOOKED_UP = 200

# For a row of a file, the students and imports that the very same row came with before, oldest first.
Repeats = Mapping[int, list[tuple[int, int]]]


@dataclass(frozen=True, slots=True)
class UncertainStudent:
    """A person of the file whom no identifier settles, and the stored students that she may be."""

    row: int
    person: Person
    candidates: list[Person]
    chosen: Person | None
    is_open: bool
    """Nobody has said who she is, and either guess could be wrong."""
    has_anothers_id: bool


@dataclass(frozen=True, slots=True)
class Students:
    roster: Roster
    of_row: list[Person | None]
    doubts: list[UncertainStudent]


def repeated_rows(imports: QuerySet[Import], table: Table, rows: Collection[int]) -> Repeats:
    alike = imports.filter(state=Import.State.DONE, header=table.header)
    if not rows or not alike.exists():
        return {}
    wanted, repeats = defaultdict(list), defaultdict(list)
    for row in rows:
        wanted[hash(tuple(table.rows[row]))].append(row)
    stored = ImportRow.objects.filter(batch__in=alike, student__isnull=False).order_by("pk")
    for cells, student, batch in stored.values_list("cells", "student", "batch").iterator():
        for row in wanted.get(hash(tuple(cells)), ()):
            repeats[row].append((student, batch))
    return dict(repeats)


def classless_roster(project: Project, people: People) -> Roster:
    """The students of no class: for a few rows, only those whom they could be."""
    students, few = project.students.filter(school_class=None), people.first_rows
    if len(few) <= MAX_LOOKED_UP and not people.are_numbered:
        values = [value for each in few for _, value in each.identifiers]
        possible = Q(pk__in=Identifier.objects.filter(value__in=values).values("student"))
        if any(each.name for each in few):
            possible |= ~Q(name="") | Q(key__in=[each.name for each in few])
        students = students.filter(possible)
    return Roster(stored_people(students).get(None, ()))


def look_like_another_class(
    people: People, roster: Roster, entries: Sequence[Entry], items: Mapping[str, int]
) -> bool:
    """Whether the students of these numbers have mostly given other answers to these items already."""
    holders = {person: roster.find(person)[0] for person in people.first_rows}
    texts: dict[tuple[int | None, int], set[int]] = defaultdict(set)
    for some in chunks([each.pk for each in holders.values() if each]):
        stored = Response.objects.filter(student__in=some, item__in=items.values())
        for student, item, text in stored.values_list("student", "item", "text"):
            texts[student, item].add(hash(text))
    differing = [
        hash(entry.text) not in texts[holder.pk, items[entry.item]]
        for entry in entries
        if (person := people.of_row[entry.row]) and (holder := holders[person])
        if (holder.pk, items.get(entry.item)) in texts
    ]
    return sum(differing) * 2 > len(differing)


def match_students(
    people: People,
    roster: Roster,
    choices: Choices,
    repeats_of: Callable[[Collection[int]], Repeats],
    *,
    in_class: bool,
    another_class: bool = False,
) -> Students:
    """An identifier settles who a person is, and so does a row that came before just as it is now.

    A name is followed only as `choices.match_names` allows, and outside a class only if most names are known.
    """
    students: dict[Person, Person] = {}
    unsure: dict[Person, list[Person]] = {}
    renamed = set()
    for person in people.first_rows if roster.stored else ():
        holder, is_sure = roster.find(person)
        if holder and is_sure and not another_class:
            students[person] = holder
            continue
        candidates = list(dict.fromkeys(filter(None, [holder, *roster.namesakes(person)])))
        if candidates or in_class or not person.identifiers:
            unsure[person] = candidates
        if holder and not is_sure:
            renamed.add(person)
    taken = set(students.values())
    repeats = repeats_of([people.first_rows[person] for person in unsure])
    for person in list(unsure):
        before = (roster.stored.get(pk) for pk, _ in reversed(repeats.get(people.first_rows[person], ())))
        if (same := next((each for each in before if each and each not in taken), None)) is not None:
            students[person] = same
            taken.add(same)
            del unsure[person]
    mostly_known = (len(students) + sum(map(bool, unsure.values()))) * 2 > len(people.first_rows)
    follows = choices.match_names == "all" or (choices.match_names == "likely" and (in_class or mostly_known))
    claims = Counter(each for candidates in unsure.values() for each in candidates)
    spare = [each for each in roster.stored.values() if in_class and each not in taken][:MAX_OFFERED]
    doubts = []
    for person, candidates in unsure.items():
        row, free = people.first_rows[person], [each for each in candidates if each not in taken]
        said = choices.students.get(row)
        chosen = roster.stored.get(said) if isinstance(said, int) else None
        is_open = False
        if chosen is None and said != "new":
            is_clear = len(free) == 1 and claims[free[0]] == 1
            is_open = (person in renamed and not another_class) or (follows and bool(free) and not is_clear)
            chosen = free[0] if follows and is_clear and not (is_open or another_class) else None
        if chosen:
            students[person] = chosen
        others = (each for each in spare if not differing_kinds(person, each))
        if offered := list(dict.fromkeys([*candidates, *filter(None, [chosen]), *others])):
            doubts.append(
                UncertainStudent(
                    row, Person(person.key, person.name), offered, chosen, is_open, person in renamed
                )
            )
    for person in people.first_rows:
        students[person] = roster.join(students[person], person) if person in students else roster.add(person)
    return Students(roster, [person and students[person] for person in people.of_row], doubts)
