"""Bringing the database's tables up to this release."""

from django.apps import apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from authoring.storage.snapshots import AUTOMATIC_BACKUP_LIFETIME, automatic_backup_path, snapshot_sqlite
from scoring import InputError

_MIGRATION_LOCK = 7_822_742


def migrate() -> None:
    """Apply what migrations there are. The embedded database is backed up first."""
    if not is_behind():
        return
    if connection.vendor == "sqlite":
        if connection.introspection.table_names():
            path = automatic_backup_path("migration")
            snapshot_sqlite(path)
            days = AUTOMATIC_BACKUP_LIFETIME.days
            print(f"Backed up to {path} before updating the database. It is kept {days} days.", flush=True)
        update_tables()
    else:
        # Web servers that start together take turns. The lock ends with the connection.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        update_tables()
        connection.close()


def update_tables(alias: str = DEFAULT_DB_ALIAS) -> None:
    """An empty database gets its tables straight from the models, since replaying history takes seconds."""
    database = connections[alias]
    if database.introspection.table_names():
        call_command("migrate", database=alias, verbosity=0, skip_checks=True)
        return
    history = MigrationRecorder.Migration
    with database.schema_editor() as editor:
        editor.create_model(history)
        for model in apps.get_models():
            editor.create_model(model)
        MigrationRecorder(database).migration_qs.bulk_create(
            history(app=app, name=name) for app, name in sorted(MigrationLoader(None).disk_migrations)
        )
    emit_post_migrate_signal(verbosity=0, interactive=False, db=alias)


def require_current() -> None:
    if is_behind():
        raise InputError("The database is not set up for this release. Run 'rubricate web' or 'start' first.")


def is_behind(alias: str = DEFAULT_DB_ALIAS) -> bool:
    try:
        executor = MigrationExecutor(connections[alias])
    except DatabaseError as error:
        setting = "RUBRICATE_HOME" if connection.vendor == "sqlite" else "RUBRICATE_DATABASE_URL"
        raise InputError(f"{setting}: the database cannot be opened: {error}") from error
    loader = executor.loader
    if any(name[0] == "authoring" and name not in loader.graph.nodes for name in loader.applied_migrations):
        raise InputError("This data was written by a later release of Rubricate. Install that release.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))
