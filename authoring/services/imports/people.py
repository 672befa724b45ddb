"""A file's own account of who its rows belong to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from authoring.services.identity import Person, Roster, describe, has_only_a_list_number
from authoring.services.imports.values import Choices
from scoring.formats import Columns, Entry, Problem, Table, id_of, identity_of, quoted, student_of

OTHER_NAME = "is already the id of a student of another name."


@dataclass
class People:
    of_row: list[Person | None]
    first_rows: dict[Person, int] = field(default_factory=dict)
    problems: dict[int, Problem] = field(default_factory=dict)

    @cached_property
    def are_numbered(self) -> bool:
        """Whether they are known only as 1, 2, 3 and so on, as the next class's students would be too."""
        count = len(self.first_rows)
        numbered = (has_only_a_list_number(each) and int(each.key) <= count for each in self.first_rows)
        return count > 1 and all(numbered)


def read_people(
    table: Table, columns: Columns, entries: Sequence[Entry], choices: Choices, *, everyone: bool
) -> People:
    """With `everyone`, a row that names nobody is a student too. So is one that is left out, for deleting."""
    people = People([None] * len(table.rows))
    if columns.student is None and not columns.names and not everyone:
        return people
    answered, roster = {entry.row for entry in entries} if columns.layout == "moodle" else None, Roster()
    named: dict[object, Person] = {}
    # A student has a row for each item, and the same cells need reading only once.
    about = [
        at
        for at in (columns.student, *columns.identifiers, *columns.names, *columns.groups)
        if at is not None
    ]
    identified: dict[tuple[str, ...], Person] = {}
    for row, cells in enumerate(table.rows):
        if known := identified.get(own := tuple([cells[at] for at in about])):
            people.of_row[row] = known
            continue
        said = identity_of(cells, table.header, columns)
        identifiers = said.identifiers
        if not identifiers and answered is not None and row not in answered:
            continue  # Moodle's row of averages.
        if identifiers:
            person = describe(
                identifiers, name=said.name, section=said.section, key=student_of(cells, columns)[0]
            )
            holder, is_sure = roster.find(person)
            if holder and not is_sure:
                advice = "If the ids only number the rows, set their column to 'Not used'."
                message = f"{quoted(person.key)} {OTHER_NAME} {advice}"
                people.problems[row] = table.problem(row, columns.student, message)
            person = roster.join(holder, person) if holder and is_sure else roster.add(person)
            if row not in people.problems:
                identified[own] = person
        elif said.name:
            number = id_of(cells, columns) if columns.layout == "wide" else ""
            person = named.setdefault(
                (said.name, number), Person(number or said.name, said.name, said.section)
            )
        elif everyone:
            person = Person(f"Unnamed, row {table.number(row)}")
        else:
            continue
        people.of_row[row] = person
        people.first_rows.setdefault(person, row)
    # Only her own choice of columns makes a column of names the students' ids.
    names_are_ids = not columns.names and (
        choices.match_names == "all" or columns.student == table.find("name")
    )
    if named and not names_are_ids:
        _part_namesakes(people, table, columns, entries)
    return people


def _part_namesakes(people: People, table: Table, columns: Columns, entries: Iterable[Entry]) -> None:
    """A name with no identifier that answers an item again may be two students'.

    A form's timestamp does not make it one student's second attempt. A number does, or Moodle's own record.
    Under a heading for names, with no id of the row's own, that is a problem. Otherwise they are two.
    """
    rows: dict[tuple[Person, str, str], list[int]] = defaultdict(list)
    namesakes: dict[tuple[Person, int], Person] = {}
    moved = {}
    for entry in entries:
        person, cells = people.of_row[entry.row], table.rows[entry.row]
        if person is None or person.identifiers:
            continue
        attempt = "" if columns.attempt is None else cells[columns.attempt].strip()
        earlier = rows[
            person, entry.item, attempt if attempt.isdecimal() or columns.layout == "moodle" else ""
        ]
        if earlier and columns.names and id_of(cells, columns) == id_of(table.rows[earlier[0]], columns):
            people.problems[entry.row] = table.problem(
                entry.row,
                columns.names[0],
                f"{quoted(person.name)} is also in row {table.number(earlier[0])}, and has no student id to "
                "say whether that is the same student. Make two students' names differ, or add their ids.",
            )
        elif earlier:
            namesake = Person(person.key, person.name, person.section)
            moved[entry.row] = namesakes.setdefault((person, len(earlier)), namesake)
        earlier.append(entry.row)
    for row, namesake in moved.items():
        people.of_row[row] = namesake
        people.first_rows.setdefault(namesake, row)
