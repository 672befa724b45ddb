"""Turns the imports of 0.1.0 and 0.2.0 into classes, assignments and attempts. No row is deleted.

Quizzes that share a student become one class, which is shared with its project as their responses were.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Any

import msgspec
from django.db import migrations
from django.utils import timezone

from authoring.migrations._stored_rows import Columns, attempts_of, score_at, student_of

BATCH = 500

# A row of a table as it is at this migration.
Row = Any
# A student's id, and the key of her attempt.
Sitting = tuple[int, str]


class Tables:
    """The app's tables in the database that is being migrated, which may be a backup."""

    def __init__(self, apps: Any, alias: str) -> None:
        self.apps, self.alias = apps, alias

    def __getattr__(self, name: str) -> Any:
        return self.apps.get_model("authoring", name)._base_manager.using(self.alias)


def migrate(apps: Any, schema_editor: Any) -> None:
    db = Tables(apps, schema_editor.connection.alias)
    for project in db.Project.order_by("pk"):
        standing = db.Import.filter(project=project, kind="responses", state="done").order_by("pk")
        imports = [batch for batch in standing if batch.choices.get("columns")]
        for batch in imports:
            batch.columns = msgspec.convert(batch.choices["columns"], Columns)
            batch.linked = db.ImportRow.filter(batch=batch).order_by("pk")
        quizzes = [batch for batch in imports if batch.columns.layout != "long" and student_keys(batch)]
        for alike in connected(quizzes, student_keys):
            make_class(db, project, alike)
        part_classless_work(db, project)
        add_identifiers(db, project, imports)
        keep_replaced_texts(db, imports)
        add_restatements(db, imports)


def student_keys(batch: Row) -> set[str]:
    return {
        key.casefold() for key in batch.linked.exclude(student=None).values_list("student__key", flat=True)
    }


def connected(imports: list[Row], marks_of: Callable[[Row], Iterable[object]]) -> list[list[Row]]:
    """The imports in groups, such that two which share a mark are in one."""
    groups: list[tuple[set[object], list[Row]]] = []
    for batch in imports:
        marks = set(marks_of(batch))
        joined = [group for group in groups if group[0] & marks]
        groups = [group for group in groups if not group[0] & marks]
        members = [each for _, group in joined for each in group]
        groups.append((marks.union(*(each for each, _ in joined)), [*members, batch]))
    return sorted(
        (sorted(group, key=lambda each: each.pk) for _, group in groups), key=lambda group: group[0].pk
    )


def title_of(batch: Row) -> str:
    stem = PurePath(batch.file_name.partition(" + ")[0]).stem
    return (re.sub(r"(?i)[-_ ]*(?:(?:quiz )?student analysis|responses).*", "", stem) or stem)[:150]


def make_class(db: Tables, project: Row, imports: list[Row]) -> None:
    first = imports[0]
    made = {"created_by_id": first.created_by_id, "created_at": first.created_at, "batch": first}
    school_class = db.SchoolClass.create(
        project=project, name=f"The class of {title_of(first)}", shared=True, **made
    )
    for batch in imports:
        db.Student.filter(pk__in=batch.linked.values("student")).update(school_class=school_class)

    def quiz_marks(batch: Row) -> list[object]:
        return [*batch.outcome["items"], *[tuple(batch.header)] * (batch.columns.layout == "canvas")]

    for alike in connected(imports, quiz_marks):
        first = alike[0]
        made = {"created_by_id": first.created_by_id, "created_at": first.created_at, "batch": first}
        assignment = db.Assignment.create(school_class=school_class, title=title_of(first), **made)
        db.Import.filter(pk__in=[each.pk for each in alike]).update(
            school_class=school_class, assignment=assignment
        )
        add_attempts(db, assignment, alike)


def add_attempts(db: Tables, assignment: Row, imports: list[Row]) -> None:
    attempts: dict[Sitting, object] = {}
    filled: dict[tuple[int, str, int], Row] = {}
    attempt_of: dict[int, Sitting] = {}
    questions: dict[int, Row] = {}
    for batch in imports:
        rows = list(batch.linked.values_list("student", "cells", "responses"))
        read = attempts_of(batch.header, [cells for _, cells, _ in rows], batch.columns)
        theirs = db.Response.filter(
            student__in=batch.linked.values("student"), item__in=batch.outcome["items"]
        )
        stored = {pk: rest for pk, *rest in theirs.filter(attempt=None).values_list("pk", "student", "item")}
        given, sittings = Counter[tuple[int, int]](), 0
        for row, (student, cells, links) in enumerate(rows):
            own = {pk: at for at, pk in enumerate(links) if pk in stored and stored[pk][0] == student}
            sittings += bool(own)
            given.update((stored[pk][1], at) for pk, at in own.items())
            if not (new := [pk for pk in own if pk not in attempt_of]):
                continue
            key, started = read[row]
            key = next((attempt_of[pk][1] for pk in own if pk in attempt_of), key)
            items = [stored[pk][1] for pk in new]
            if any(filled.get((student, key, item), batch) != batch for item in items):
                texts = (cells[question.response] for question in batch.columns.questions)
                key = f"{key} #{hashlib.sha256(chr(0).join(texts).encode()).hexdigest()[:10]}"
            base, count = key, 1
            while any((student, key, item) in filled for item in items):
                count += 1
                key = f"{base} ({count})"
            time = timezone.make_aware(started) if started else batch.created_at
            attempts.setdefault((student, key), time)
            filled |= {(student, key, item): batch for item in items}
            attempt_of |= dict.fromkeys(new, (student, key))
        for (item, at), count in sorted(given.items(), key=lambda each: each[0][::-1]):
            question = questions.get(item) or add_question(
                db, assignment, batch, item, at, len(questions) + 1
            )
            question.drawn |= batch.columns.layout in ("canvas", "moodle") and count < sittings
            question.save()
            questions[item] = question
    made = db.Attempt.bulk_create(
        (
            db.Attempt.model(
                assignment=assignment, student_id=student, key=key, submitted_at=time, source="import"
            )
            for (student, key), time in attempts.items()
        ),
        BATCH,
    )
    ids = {(each.student_id, each.key): each.pk for each in made}
    responses = [db.Response.model(pk=pk, attempt_id=ids[attempt]) for pk, attempt in attempt_of.items()]
    db.Response.bulk_update(responses, ["attempt"], BATCH)


def add_question(db: Tables, assignment: Row, batch: Row, item_id: int, at: int, position: int) -> Row:
    item, column = db.Item.get(pk=item_id), batch.columns.questions[at]
    return db.Question.create(
        assignment=assignment,
        item=item,
        position=position,
        label=f"Question {column.name.split()[-1]}" if batch.columns.layout == "moodle" else column.name,
        wording=column.wording or (item.prompt if column.prompt is not None else ""),
        points=item.max_score,
        points_are_guessed=column.maximum is None,
        batch=batch,
    )


def part_classless_work(db: Tables, project: Row) -> None:
    """A class's student who is also in a file of no class gets a second row for that file."""
    loose = (db.Response.filter(attempt=None), db.ImportRow.filter(batch__assignment=None))
    in_class = db.Student.filter(project=project, school_class__isnull=False)
    for student in in_class.filter(pk__in=loose[0].values("student")).order_by("pk"):
        twin = db.Student.create(
            project=project, key=student.key, name=student.name, created_at=project.created_at
        )
        for rows in loose:
            rows.filter(student=student).update(student=twin)


def add_identifiers(db: Tables, project: Row, imports: list[Row]) -> None:
    students = {each.pk: each for each in db.Student.filter(project=project)}
    holders: dict[tuple[int | None, str, str], int] = {}
    named, seen = {}, set()
    for batch in imports:
        for pk, cells in batch.linked.exclude(student=None).values_list("student", "cells").iterator():
            student, said = students[pk], student_of(cells, batch.header, batch.columns)
            name, section = said.pop("name"), said.pop("section")
            seen.add(pk)
            for kind, value in said.items():
                holders.setdefault((student.school_class_id, kind, value), pk)
            if (name and not student.name) or (section and not student.section):
                student.name, student.section = student.name or name, student.section or section
                named[pk] = student
    for pk, student in students.items():
        if pk not in seen and student.key != student.name:
            holders.setdefault((student.school_class_id, "school_id", student.key), pk)
    db.Student.bulk_update(named.values(), ["name", "section"], BATCH)
    db.Identifier.bulk_create(
        (
            db.Identifier.model(student_id=pk, school_class_id=school_class, kind=kind, value=value)
            for (school_class, kind, value), pk in holders.items()
        ),
        BATCH,
    )


def keep_replaced_texts(db: Tables, imports: list[Row]) -> None:
    """A text that an import overwrote becomes a row again, with the scores that it had, for an undo."""
    relinked: dict[Row, dict[int, int]] = defaultdict(dict)
    for change in (
        db.ImportChange.filter(batch__in=imports, field="text").select_related("batch").order_by("pk")
    ):
        db.Response.filter(pk=change.response_id).update(first_version=change.response_id)
        old = db.Response.get(pk=change.response_id)
        old.pk, old.text, old.replaced, old.machine_score = None, change.before, True, None
        old.human_score = old.second_score = None
        old.save()
        db.Response.filter(pk=change.response_id).update(batch=change.batch)
        later = [batch.pk for batch in imports if batch.pk >= change.batch_id]
        scores = db.HumanScore.filter(response=change.response_id).exclude(batch__in=later).order_by("pk")
        for score in scores.exclude(batch=None, created_at__gt=change.batch.created_at):
            score.pk, score.response_id = None, old.pk
            score.save()
            setattr(old, "human_score" if score.rater == 1 else "second_score", score.score)
        old.save()
        for batch in imports:
            if batch.pk < change.batch_id:
                relinked[batch].setdefault(change.response_id, old.pk)
    for batch, moved in relinked.items():
        rows = [row for row in batch.linked.only("responses") if not moved.keys().isdisjoint(row.responses)]
        for row in rows:
            row.responses = [moved.get(pk, pk) for pk in row.responses]
        db.ImportRow.bulk_update(rows, ["responses"], BATCH)


def add_restatements(db: Tables, imports: list[Row]) -> None:
    """What each import said of the responses that were there before it, and of their new texts."""
    for batch in imports:
        if not (batch.outcome.get("updated") or batch.outcome.get("unchanged")):
            continue
        reworded = db.ImportChange.filter(field="text").values("response")
        responses = db.Response.filter(item__in=batch.outcome["items"])
        met = {*responses.exclude(batch=batch).values_list("pk", flat=True)}
        met.update(responses.filter(first_version__in=reworded).values_list("pk", flat=True))
        said = [
            db.Restatement.model(
                batch=batch,
                response_id=pk,
                score=score_at(cells, each.score),
                score2=score_at(cells, each.score2),
            )
            for cells, links in batch.linked.values_list("cells", "responses").iterator()
            for pk, each in zip(links, batch.columns.questions, strict=True)
            if pk in met
        ]
        db.Restatement.bulk_create(said, BATCH)


class Migration(migrations.Migration):
    dependencies = [("authoring", "0010_restatements")]

    operations = [migrations.RunPython(migrate)]
