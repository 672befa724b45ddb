"""The whole history of migrations, on both databases."""

from contextlib import ExitStack

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from authoring.models import AuditEntry, Item
from authoring.storage.schema import is_behind, migrate
from benchmarks.harness.servers import PostgreSQL, find_postgresql
from benchmarks.harness.site import Site
from tests.programs import needed


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def empty_database(request, tmp_path, django_db_blocker):
    """`with empty_database(name)` points the models at a new database."""
    with ExitStack() as stack, django_db_blocker.unblock():
        if request.param == "SQLite":
            yield lambda name: Site(tmp_path / name).connected()
        else:
            needed(find_postgresql(), "PostgreSQL")
            server = stack.enter_context(PostgreSQL())
            yield lambda name: Site(
                tmp_path / name, RUBRICATE_DATABASE_URL=server.create_database()
            ).connected()


def tables():
    """Each table's columns, constraints and indexes. Names that Django makes up depend on history."""
    found, look = {}, connection.introspection
    with connection.cursor() as cursor:
        # Django's migrations and its models give this unused table ids of different widths.
        for table in set(look.table_names()) - {"auth_group_permissions"}:
            columns = look.get_table_description(cursor, table)
            constraints = look.get_constraints(cursor, table).values()
            found[table] = (
                {each.name: (each.type_code, each.display_size, each.null_ok) for each in columns},
                sorted(map(str, constraints)),
            )
    return found


def test_an_upgrade_gives_a_first_starts_tables_and_renames_items_that_differ_in_case(empty_database):
    with empty_database("new"):
        migrate()
        assert not is_behind()
        new = tables()
    with empty_database("old"):
        old = MigrationExecutor(connection).migrate([("authoring", "0001_initial")]).apps
        one, other = (old.get_model("authoring", "Project").objects.create(name=name) for name in "AB")
        for project, name in [(one, "c0"), (one, "C0"), (one, "c0 (2)"), (one, "c0 "), (other, "C0")]:
            old.get_model("authoring", "Item").objects.create(project=project, name=name, max_score=1)
        migrate()
        assert tables() == new
        names = Item.objects.order_by("pk").values_list("name", flat=True)
        assert list(names) == ["c0", "C0 (3)", "c0 (2)", "c0  (4)", "C0"]
        assert AuditEntry.objects.filter(detail="C0 is now C0 (3)").exists()
