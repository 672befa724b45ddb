"""The quizzes that 0.2.0 imported become classes, assignments and attempts, on both databases."""

import json
import sqlite3
from contextlib import ExitStack, closing

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from authoring.models import (
    Assignment,
    HumanScore,
    Import,
    Item,
    Project,
    Response,
    SchoolClass,
    Student,
    User,
)
from authoring.services.exports.totals import item_totals
from authoring.services.imports.undo import undo_import
from authoring.storage.backups import restore
from benchmarks.harness.servers import PostgreSQL, find_postgresql
from benchmarks.harness.site import Site
from benchmarks.harness.uploads import import_file
from tests.deployment.test_stored_formats import FIXTURES, unpack
from tests.programs import needed

QUIZZES = FIXTURES / "0.2.0-quizzes"
KEPT = {
    Response: "id, item_id, key, text, human_score",
    HumanScore: "id, response_id, score, batch_id",
    Student: "id, key",
    Import: "id, file_name, state",
}


def copy_to_postgresql(stored):
    """The same rows, in the tables of 0.2.0."""
    call_command("migrate", "authoring", "0001", verbosity=0)
    with transaction.atomic(), connection.cursor() as cursor:
        for table in (
            name for name in connection.introspection.table_names() if name.startswith("authoring")
        ):
            rows = stored.execute(f"SELECT * FROM {table}")
            names = ", ".join(f'"{column[0]}"' for column in rows.description)
            with cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            if '"id"' in names:
                cursor.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), 1000)")


@pytest.fixture(params=["SQLite backup", "PostgreSQL"])
def stored(request, tmp_path, django_db_blocker):
    """The database as 0.2.0 left it, while the models read its migrated copy."""
    with ExitStack() as stack:
        old = stack.enter_context(closing(sqlite3.connect(unpack(QUIZZES, tmp_path / "backup"))))
        variables = {}
        if request.param == "PostgreSQL":
            needed(find_postgresql(), "PostgreSQL")
            variables["RUBRICATE_DATABASE_URL"] = stack.enter_context(PostgreSQL()).create_database()
        stack.enter_context(django_db_blocker.unblock())
        stack.enter_context(Site(tmp_path, **variables).connected())
        if variables:
            copy_to_postgresql(old)
            call_command("migrate", verbosity=0)
        else:
            restore(tmp_path / "backup")
        yield old


def totals():
    grades = item_totals(list(Item.objects.all()), SchoolClass.objects.all()).grades
    return {grade.student.key: grade.total for grade in grades}


def test_every_row_and_total_is_kept_and_the_imports_repeat_and_undo(stored):
    for model, columns in KEPT.items():
        query = f"SELECT {columns} FROM {model._meta.db_table}"
        assert set(stored.execute(query)) <= set(connection.cursor().execute(query).fetchall())
    before = json.loads((QUIZZES / "totals.json").read_bytes())
    assert totals() == before
    sizes = [(each.questions.count(), each.attempts.count()) for each in Assignment.objects.order_by("pk")]
    assert sizes == [(2, 5), (3, 2), (2, 2), (1, 2)]
    assert not Response.every.filter(student__school_class__isnull=False, attempt=None).exists()

    project, actor = Project.objects.get(), User.objects.get()
    first, corrected, again, *_ = Import.objects.order_by("pk")
    for path in sorted(QUIZZES.glob("[3-9]*")):
        repeat = import_file(project=project, data=path.read_bytes(), name=path.name, actor=actor)
        assert (repeat.outcome["added"], repeat.outcome["updated"]) == (0, 0), path.name
        undo_import(repeat, actor)
    undo_import(corrected, actor)
    assert totals() == before
    with transaction.atomic():
        undo_import(first, actor)
        assert totals() == {key: total for key, total in before.items() if key != "503"}
        transaction.set_rollback(True)
    undo_import(again, actor)
    answers = Response.objects.filter(student__key="502").order_by("item").values_list("text", "human_score")
    assert (list(answers), "504" in totals()) == ([("It is cold.", 0.5), ("It sinks.", 0)], False)
