"""What every workbench page starts from: the item, its edits, and its workbench once that is ready."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from authoring.models import Edit, Item
from authoring.permissions import Request, get_item
from authoring.services.edits import Log, lapsed, log_of
from authoring.services.going_live import UnpublishedEdits, waiting
from authoring.services.set_aside import has_test_set
from authoring.services.workbenches import workbench_within
from scoring import InputError

if TYPE_CHECKING:
    from scoring.workbench import Suggestions, Version, Workbench

# A page that would take longer shows that the responses are being read, and asks again.
PAGE_SECONDS = 1.0
ACTION_SECONDS = 30.0


@dataclass
class OpenScheme:
    """An item's scheme as one request sees it."""

    item: Item
    workbench: "Workbench"
    log: Log
    current: bool
    """Whether the workbench has the latest responses and scores."""

    @cached_property
    def version(self) -> "Version":
        return self.workbench.version(self.log.edits)

    @cached_property
    def suggestions(self) -> "Suggestions":
        return self.workbench.suggestions(self.log.edits)

    @cached_property
    def gain(self) -> float | None:
        """What the edits have added to the estimate of agreement."""
        now, first = self.version.estimate.agreement, self.workbench.suggested.estimate.agreement
        return None if now is None or first is None or not self.log.edits else now - first

    @cached_property
    def has_test_set(self) -> bool:
        return has_test_set(self.item)

    @cached_property
    def waiting(self) -> UnpublishedEdits:
        return waiting(self.item, self.log)

    @cached_property
    def latest(self) -> Edit | None:
        return self.item.edits.filter(part_of=None).select_related("created_by").defer("data").last()

    @cached_property
    def lapsed(self) -> dict[int, str]:
        """Why an entry that stands no longer applies, by its id."""
        return {row.part_of_id or row.pk: reason for row, reason in lapsed(self.workbench, self.log).items()}

    @property
    def rubric_version(self) -> str:
        return str(zlib.crc32(f"{self.item.rubric}{self.item.stimulus}".encode()))

    def at(self, entry: int) -> Log:
        return self.log if entry >= self.log.last else log_of(self.item, entry)


def open_scheme(item: Item) -> OpenScheme:
    """For what a person does on a page that is already open."""
    workbench, current = workbench_within(item, ACTION_SECONDS)
    if workbench is None:
        raise InputError("The responses are still being read. Nothing was changed, so try again in a moment.")
    return OpenScheme(item, workbench, log_of(item), current)


def workbench_page(
    template: str, *, runs_regexes: bool = True
) -> Callable[[Callable[[Request, OpenScheme], dict[str, Any] | HttpResponse]], Callable[..., HttpResponse]]:
    """Makes a page, for any member of the project, of a function that gives the template's context."""

    def decorate(
        context_of: Callable[[Request, OpenScheme], dict[str, Any] | HttpResponse],
    ) -> Callable[..., HttpResponse]:
        @require_safe
        @wraps(context_of)
        def view(request: Request, item_id: int) -> HttpResponse:
            item = get_item(request, item_id)
            workbench, current = workbench_within(item, PAGE_SECONDS)
            if workbench is None:
                return render(
                    request,
                    "workbench/reading.html",
                    {"item": item, "count": item.readable_responses.count()},
                )
            from scoring.patterns import RegexError

            opened = OpenScheme(item, workbench, log_of(item), current)
            try:
                if runs_regexes:
                    opened.version.try_regexes()
            except RegexError as error:
                messages.error(request, f"{error} Undo its edit here.")
                return redirect("scheme_history", item.pk)
            context = context_of(request, opened)
            if isinstance(context, HttpResponse):
                return context
            return render(request, template, {"item": item, "opened": opened, **context})

        return view

    return decorate
