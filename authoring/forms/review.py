"""The filters of the review queue, and the forms with which people give scores and verdicts."""

from collections.abc import Sequence

import msgspec
from django import forms
from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404

from authoring.models import Item, Project, Run
from authoring.models.review import Verdict
from authoring.services.held_out import report_of
from authoring.services.item_status import latest_runs
from authoring.services.review import Filters
from authoring.templatetags.pages import gist
from scoring.items import Scale
from scoring.patterns import Idea
from scoring.screening import FLAG_LABELS


def idea_labels(run: Run, *, criteria: bool = True) -> dict[str, str]:
    stored = Run.objects.values_list("scheme__ideas", flat=True).get(pk=run.pk)
    ideas = msgspec.convert(stored or [], list[Idea])
    return {idea.id: idea.label for idea in ideas if criteria or not idea.criterion}


class QueueForm(forms.Form):
    """Read from the query string. A filter that makes no sense for the chosen item is left out."""

    search = forms.CharField(required=False, max_length=200, widget=forms.SearchInput)
    direction = forms.ChoiceField(
        label="Scored", required=False, choices=[("", "Either way"), ("high", "Too high"), ("low", "Too low")]
    )
    flag = forms.ChoiceField(
        required=False, choices=[("", "Flagged or not"), ("any", "Any flag"), *FLAG_LABELS.items()]
    )
    show = forms.ChoiceField(required=False, choices=[("", "To review"), ("reviewed", "Reviewed")])
    run = forms.IntegerField(required=False, widget=forms.HiddenInput)
    human = forms.FloatField(required=False, widget=forms.HiddenInput)
    machine = forms.FloatField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict, project: Project) -> None:
        super().__init__(data)
        items = list(project.items.only("name", "project").order_by("name"))
        self.fields["item"] = forms.TypedChoiceField(
            required=False, coerce=int, choices=[("", "All items"), *((item.pk, item.name) for item in items)]
        )
        chosen = [item for item in items if str(item.pk) == data.get("item")]
        self.runs = self._runs(chosen or items)
        ideas = idea_labels(self.runs[0], criteria=False) if chosen and self.runs else {}
        self.has_ideas = bool(ideas)
        self.fields["idea"] = forms.ChoiceField(
            label="Key idea",
            required=False,
            choices=[
                ("", "Any"),
                *(
                    (
                        name,
                        [(f"{state}:{pk}", f"{name}: {gist(label, 70)}") for pk, label in ideas.items()],
                    )
                    for state, name in (("missed", "Not stated"), ("found", "Stated"))
                ),
            ],
        )
        self.is_valid()

    def _runs(self, items: Sequence[Item]) -> list[Run]:
        try:
            wanted = self.fields["run"].clean(self.data.get("run"))
        except forms.ValidationError:
            raise Http404 from None
        if wanted is None:
            return list(latest_runs(items).defer("scheme"))
        return [
            get_object_or_404(
                Run.objects.defer("scheme").exclude(finished_at=None), item__in=items, pk=wanted
            )
        ]

    @property
    def filters(self) -> Filters:
        given = self.cleaned_data
        cell = None
        if given.get("run") and None not in (given.get("human"), given.get("machine")):
            half = report_of(self.runs[0]).scale.step / 2
            cell = given["human"] - half - 1e-9, given["human"] + half - 1e-9, given["machine"]
        return Filters(
            **{name: given.get(name, "") for name in ("direction", "idea", "flag", "search")},
            reviewed=given.get("show") == "reviewed",
            cell=cell,
        )


class ScoreForm(forms.Form):
    comment = forms.CharField(label="Why (optional)", required=False, max_length=2000)
    seen = forms.CharField(required=False)

    def __init__(self, data: QueryDict | None, scale: Scale) -> None:
        super().__init__(data)
        points = [(f"{point:g}", f"{point:g}") for point in scale.points]
        self.fields["score"] = forms.TypedChoiceField(coerce=float, choices=[("", "–"), *points])


class VerdictForm(ScoreForm):
    """A score with no `kind` says that the rater was wrong, so that one key can give both."""

    kind = forms.ChoiceField(required=False, choices=Verdict.Kind)

    def __init__(self, data: QueryDict | None, scale: Scale, ideas: dict[str, str]) -> None:
        super().__init__(data, scale)
        self.fields["score"].required = False
        self.fields["comment"].label = "Note for the item developer (optional)"
        self.fields["idea"] = forms.ChoiceField(
            label="Key idea concerned (optional)",
            required=False,
            choices=[("", "None in particular"), *((pk, gist(label, 70)) for pk, label in ideas.items())],
        )


class QueuedScoreForm(ScoreForm):
    """It names the response that was on the page, which need not be the head of the queue by now."""

    response = forms.IntegerField()
