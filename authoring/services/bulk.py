"""Reading, inserting and deleting many rows without model objects, which take far longer to build."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import msgspec
from django.db import connection
from django.db.models import CASCADE, SET_NULL, Model, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

Value = TypeVar("Value")

_CHUNK = 900


def chunks(values: Sequence[Value], size: int = _CHUNK) -> Iterator[Sequence[Value]]:
    """Consecutive pieces, by default of a size that fits a query's parameters."""
    return (values[start : start + size] for start in range(0, len(values), size))


def pages(rows: QuerySet[Any], *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    """Rows in the order that they were added, each its id and these fields."""
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:_CHUNK]):
        last = page[-1][0]
        yield page


def as_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


def insert_rows(template: Model, fields: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Insert copies of an unsaved row, each with its own values of some fields (JSON from `as_json`)."""
    meta = template._meta
    varying = {field.name: field for field in meta.concrete_fields if field.name in fields}
    fixed = [field for field in meta.concrete_fields if not field.primary_key and field.name not in varying]
    same = tuple(field.get_db_prep_save(getattr(template, field.attname), connection) for field in fixed)
    names = [str(field.column) for field in (*(varying[name] for name in fields), *fixed)]
    target = (
        f"{connection.ops.quote_name(meta.db_table)} ({', '.join(map(connection.ops.quote_name, names))})"
    )
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + same)
        else:
            marks = ", ".join(["%s"] * len(names))
            whole = (row + same for row in rows)
            # Django holds on to all that one call is given.
            while some := list(islice(whole, _CHUNK)):
                cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", some)


def pointing_to(model: type[Model]) -> list[Any]:
    """The foreign keys of every table that lead to this one."""
    return [relation.field for relation in get_candidate_relations_to_delete(model._meta)]  # type: ignore[attr-defined]


def delete_rows(rows: QuerySet[Any]) -> None:
    """Delete rows and what hangs from them, a query to a table. `delete` would first load every one."""
    if not rows.exists():
        return
    for field in pointing_to(rows.model):
        hanging = field.model._base_manager.filter(**{f"{field.name}__in": rows.values("pk")})
        if field.remote_field.on_delete is CASCADE:
            delete_rows(hanging)
        elif field.remote_field.on_delete is SET_NULL:
            hanging.update(**{field.name: None})
    rows._raw_delete(rows.db)
