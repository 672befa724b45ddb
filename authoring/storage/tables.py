"""Copying every row from one database to another of the same schema, whatever their engines."""

from itertools import islice
from typing import Any

from django.apps import apps
from django.db import connections
from django.db.models import Model

from authoring.models import Blob

# Sessions and failed sign-ins are not worth keeping, and Django rebuilds the tables of its own apps.
_EMPTIED_APPS = {"sessions", "axes"}


def lock_tables(alias: str) -> None:
    """Keep other writers out until the transaction ends. On SQLite they are kept out already."""
    database = connections[alias]
    if database.vendor == "postgresql":
        tables = ", ".join(database.ops.quote_name(model._meta.db_table) for model in _kept() + _emptied())
        database.cursor().execute(f"LOCK TABLE {tables} IN EXCLUSIVE MODE")


def replace_rows(*, source: str, target: str) -> None:
    """Call this in a transaction that has locked the target. Its used ids are never given out again."""
    database = connections[target]
    tables = {model: database.ops.quote_name(model._meta.db_table) for model in _kept() + _emptied()}
    with database.cursor() as cursor:
        for table in tables.values():
            cursor.execute(f"DELETE FROM {table}")
        for model in _kept():
            _copy(model, source, target, cursor)
            if database.vendor == "postgresql":
                key = model._meta.pk.column
                highest = f"greatest(nextval(counter), (SELECT max({key}) FROM {tables[model]}))"
                cursor.execute(
                    f"SELECT setval(counter, {highest}) FROM pg_get_serial_sequence(%s, %s) AS counter",
                    [model._meta.db_table, key],
                )


def _kept() -> list[type[Model]]:
    return list(apps.get_app_config("authoring").get_models(include_auto_created=True))


def _emptied() -> list[type[Model]]:
    return [model for model in apps.get_models() if model._meta.app_label in _EMPTIED_APPS]


def _copy(model: type[Model], source: str, target: str, cursor: Any) -> None:
    database = connections[target]
    quote, fields = database.ops.quote_name, model._meta.concrete_fields
    columns, places = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})"
    at_once = 1 if model is Blob else 500
    rows = (
        model._base_manager.using(source).values_list(*(field.attname for field in fields)).iterator(at_once)
    )
    while batch := list(islice(rows, at_once)):
        cursor.executemany(
            statement,
            [
                [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)]
                for row in batch
            ],
        )
