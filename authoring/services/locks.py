"""Making writers take turns. On SQLite they do anyway."""

from typing import Any

from django.db.models import QuerySet


def lock(rows: QuerySet[Any]) -> None:
    """Hold rows until the transaction ends, in order against deadlock. Others may still point to them."""
    list(rows.select_for_update(no_key=True).order_by("pk").values_list("pk"))
