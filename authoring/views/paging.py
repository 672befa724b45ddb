from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def paginate(request: HttpRequest, rows: Any, per_page: int = 50) -> "Page[Any]":
    """The page of rows that `?page=` asks for, to show with `parts/pagination.html`."""
    return Paginator(rows, per_page).get_page(request.GET.get("page"))
