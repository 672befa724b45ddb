from typing import Any

from django import forms
from django.db.models import QuerySet

from authoring.models import Import, Item, Project
from authoring.permissions import Request, visible_imports

FORMATS = [("csv", "CSV"), ("xlsx", "Excel")]


def standing_imports(request: Request, project: Project) -> QuerySet[Import]:
    return (
        visible_imports(request)
        .filter(project=project, kind=Import.Kind.RESPONSES, state=Import.State.DONE)
        .order_by("-pk")
    )


class DownloadForm(forms.Form):
    """Which table, of which responses."""

    table = forms.ChoiceField(
        choices=[(name, name) for name in ("own", "responses", "items", "totals", "canvas", "moodle")]
    )
    format = forms.ChoiceField(choices=FORMATS, required=False)
    title = forms.CharField(required=False, max_length=200)

    def __init__(self, *args: Any, request: Request, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["item"] = forms.ModelMultipleChoiceField(
            Item.objects.filter(project=project).order_by("pk"),
            required=self.data.get("table") != "own",
            error_messages={"required": "Choose at least one item."},
        )
        self.fields["import"] = forms.ModelChoiceField(
            standing_imports(request, project), required=self.data.get("table") == "own"
        )
