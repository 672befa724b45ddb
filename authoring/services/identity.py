"""Which student a row is. Only an identifier says so: a name can suggest, for a person to confirm."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from django.db.models import Max, QuerySet
from msgspec import Struct

from authoring.models import Identifier, Import, Project, SchoolClass, Student
from authoring.services.bulk import insert_rows

Kind = Identifier.Kind
# Surest first. Siblings may share an address, and two schools a number, but nobody shares the LMS's own id.
KINDS = [kind.value for kind in (Kind.LTI_SUBJECT, Kind.LMS_ID, Kind.SCHOOL_ID, Kind.USERNAME, Kind.EMAIL)]

_CASELESS = (Kind.EMAIL.value, Kind.USERNAME.value)
_MAX_CHARACTERS = 255
_LIST_NUMBER = re.compile("0|[1-9][0-9]{0,2}")

# Each a kind and a value, surest first.
Identifiers = tuple[tuple[str, str], ...]


class Person(Struct, gc=False, eq=False):
    """A student as she is stored, or as a file or a launch describes her."""

    key: str
    name: str = ""
    section: str = ""
    identifiers: Identifiers = ()
    pk: int | None = None

    @property
    def words(self) -> frozenset[str]:
        """The words of her name, or else of her id. A row that names nobody has none."""
        return name_words(self.name or (self.key if self.identifiers else ""))

    @property
    def label(self) -> str:
        """Her name with her id, which tells her from a namesake."""
        return f"{self.name} ({self.key})" if self.name and self.name != self.key else self.key


def describe(identifiers: Mapping[str, str], *, name: str = "", section: str = "", key: str = "") -> Person:
    """A person from her identifiers. Her `key` defaults to the first that people use, or to her name."""
    own = []
    for kind in KINDS:
        if kind in identifiers and (value := identifiers[kind].strip()[:_MAX_CHARACTERS]):
            own.append((kind, value.casefold()[:_MAX_CHARACTERS] if kind in _CASELESS else value))
    key = key or next((value for kind, value in own if kind != Kind.LTI_SUBJECT), name)
    return Person(key[:_MAX_CHARACTERS], name[:_MAX_CHARACTERS], section[:_MAX_CHARACTERS], tuple(own))


def name_words(name: str) -> frozenset[str]:
    """A name's words as a set, so that "LEE, Ann" equals "Ann Lee"."""
    return frozenset(re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold()))


def could_be_one_name(first: str, second: str) -> bool:
    """True if either is blank, or only lacks a middle name. One word in common is not enough."""
    if first == second or not (first and second):
        return True
    shorter, longer = sorted(map(name_words, (first, second)), key=len)
    return shorter == longer or (len(shorter) > 1 and shorter < longer)


def has_only_a_list_number(person: Person) -> bool:
    """Whether all that is known of her may be her place in a class list, which says nothing outside it."""
    kinds = [kind for kind, _ in person.identifiers]
    return not person.name and kinds == [Kind.SCHOOL_ID] and bool(_LIST_NUMBER.fullmatch(person.key))


def differing_kinds(first: Person, second: Person) -> set[str]:
    """The kinds of identifier that both have, with no value in common."""
    shared = {kind for kind, _ in set(first.identifiers) & set(second.identifiers)}
    return (dict(first.identifiers).keys() & dict(second.identifiers).keys()) - shared


class Roster:
    """The students of one class, or of none, with what is learned about them until `save` stores it."""

    def __init__(self, stored: Iterable[Person] = ()) -> None:
        self.stored = {person.pk: person for person in stored}
        self._holders = {each: person for person in self.stored.values() for each in person.identifiers}
        self._named: dict[frozenset[str], list[Person]] | None = None
        self._added: list[Person] = []
        self._learned: list[tuple[Person, tuple[str, str]]] = []
        self._completed: set[Person] = set()

    def find(self, person: Person) -> tuple[Person | None, bool]:
        """Who has one of her identifiers, and whether that settles it.

        A school id that comes with another name does not: each class may number its students alike.
        """
        doubtful = None
        for identifier in person.identifiers:
            if holder := self._holders.get(identifier):
                kind = identifier[0]
                if len(person.identifiers) > 1 and differing_kinds(person, holder) & {
                    *KINDS[: KINDS.index(kind)]
                }:
                    continue
                if kind != Kind.SCHOOL_ID or could_be_one_name(person.name, holder.name):
                    return holder, True
                doubtful = holder
        return doubtful, False

    def namesakes(self, person: Person) -> list[Person]:
        """The stored students who are called as she is, and whom no identifier tells from her."""
        if not self.stored:
            return []
        if self._named is None:
            self._named = defaultdict(list)
            for each in self.stored.values():
                if words := each.words:
                    self._named[words].append(each)
        alike = self._named.get(person.words, ())
        return [each for each in alike if not differing_kinds(person, each)]

    def add(self, person: Person) -> Person:
        """A new student. An identifier that is another's stays with that one."""
        if not self._holders.keys().isdisjoint(person.identifiers):
            person.identifiers = tuple(each for each in person.identifiers if each not in self._holders)
        for identifier in person.identifiers:
            self._holders[identifier] = person
        self._added.append(person)
        return person

    def join(self, student: Person, person: Person) -> Person:
        """Take a person for a known student, who gains the name, section and identifiers that she lacked."""
        for identifier in person.identifiers:
            if identifier not in self._holders:
                self._holders[identifier] = student
                student.identifiers += (identifier,)
                if student.pk:
                    self._learned.append((student, identifier))
        if (person.name and not student.name) or (person.section and not student.section):
            student.name, student.section = student.name or person.name, student.section or person.section
            if student.pk:
                self._completed.add(student)
        return student

    @property
    def has_news(self) -> bool:
        return bool(self._added or self._learned or self._completed)

    def save(
        self,
        project: Project,
        school_class: SchoolClass | None,
        batch: Import | None = None,
        *,
        only: Container[Person | None] | None = None,
    ) -> None:
        """Gives each new student, or `only` some, her `pk`. Call this under `rosters.lock_rosters`."""
        self._added = [each for each in self._added if only is None or each in only]
        own = Student.objects.filter(project=project, school_class=school_class)
        last = Student.objects.aggregate(last=Max("pk", default=0))["last"]
        insert_rows(
            Student(project=project, school_class=school_class),
            ("key", "name", "section"),
            ((each.key, each.name, each.section) for each in self._added),
        )
        new = own.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)
        for person, pk in zip(self._added, new, strict=True):
            person.pk = pk
        fields = ("student", "kind", "value")
        given = ((person.pk, *each) for person in self._added for each in person.identifiers)
        insert_rows(Identifier(school_class=school_class), fields, given)
        learned = ((person.pk, *each) for person, each in self._learned)
        insert_rows(Identifier(school_class=school_class, batch=batch), fields, learned)
        completed = [Student(pk=each.pk, name=each.name, section=each.section) for each in self._completed]
        Student.objects.bulk_update(completed, ["name", "section"], batch_size=200)


def stored_people(students: QuerySet[Student]) -> dict[int | None, Sequence[Person]]:
    """The students with their identifiers, by the id of their class."""
    classes: dict[int | None, list[Person]] = defaultdict(list)
    person = Person("")
    fields = ("pk", "school_class", "key", "name", "section", "identifiers__kind", "identifiers__value")
    rows = students.order_by("pk").values_list(*fields)
    for pk, school_class, key, name, section, kind, value in rows.iterator():
        if pk != person.pk:
            person = Person(key, name, section, (), pk)
            classes[school_class].append(person)
        if kind:
            person.identifiers += ((KINDS[KINDS.index(kind)], key if value == key else value),)
    return dict(classes)


def roster_of(school_class: SchoolClass) -> Roster:
    return Roster(stored_people(school_class.students.all()).get(school_class.pk, ()))
