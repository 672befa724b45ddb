"""The points and comments of an item's key ideas and deductions, all in one form."""

from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from authoring.forms.grading import IdsField, PointsField
from authoring.services.prices import PriceList, check_deduction
from authoring.services.versions import Difference, changed_since, conflict, version_of
from scoring import InputError, grading
from scoring.items import Scale


class Row(NamedTuple):
    label: str
    misconception: bool
    points: forms.BoundField
    comment: forms.BoundField
    offered: forms.BoundField | None = None


class PricesForm(forms.Form):
    """A field that was not on her page, or that she left alone, keeps what a colleague has saved since."""

    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    assignments = IdsField(required=False)

    def __init__(self, data: QueryDict | None, prices: PriceList, scale: Scale, *, with_ideas: bool) -> None:
        super().__init__(data)
        self._prices, self._scale = prices, scale
        self._ideas = grading.idea_prices(prices.scheme, scale) if with_ideas else {}
        for idea in prices.scheme.ideas:
            if price := self._ideas.get(idea.id):
                self._add(idea.id, idea.label, price.points, price.comment, required=False)
        for pk, each in prices.deductions.items():
            self._add(str(pk), each.comment, each.points, each.comment, required=True)
            self.fields[f"offered-{pk}"] = forms.BooleanField(label=f"Offer “{each.comment}”", required=False)
            self.initial[f"offered-{pk}"] = pk not in prices.retired
        self._stored = dict(self.initial)
        self.initial["seen"] = version_of(self._stored)
        if data is not None:
            self.data = sent = data.copy()
            for name, value in self._stored.items():
                if f"points-{name.partition('-')[2]}" not in data:
                    sent[name] = str(value)

    def _add(self, key: str, label: str, points: float, comment: str, *, required: bool) -> None:
        self.fields[f"points-{key}"] = PointsField(label=f"Points for “{label}”", max_value=1_000)
        self.fields[f"comment-{key}"] = forms.CharField(
            label=f"Comment for “{label}”",
            max_length=2_000,
            required=required,
            widget=forms.TextInput({"placeholder": "Comment"}),
        )
        self.initial.update({f"points-{key}": float(points), f"comment-{key}": comment})

    @property
    def idea_rows(self) -> list[Row]:
        ideas = (idea for idea in self._prices.scheme.ideas if idea.id in self._ideas)
        return [Row(i.label, i.misconception, self[f"points-{i.id}"], self[f"comment-{i.id}"]) for i in ideas]

    @property
    def deduction_rows(self) -> list[Row]:
        return [
            Row("", False, self[f"points-{pk}"], self[f"comment-{pk}"], self[f"offered-{pk}"])
            for pk in self._prices.deductions
        ]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        for pk, each in self._prices.deductions.items():
            try:
                if (points := given.get(f"points-{pk}", each.points)) != each.points:
                    check_deduction(points, self._scale)
            except InputError as error:
                self.add_error(f"points-{pk}", str(error))
        if not self.errors:
            try:
                self.wanted = self._wanted(self._merged(given))
            except InputError as error:
                raise forms.ValidationError(str(error)) from error
        return given

    def _merged(self, given: dict[str, Any]) -> dict[str, Any]:
        seen, typed = given["seen"], {name: given[name] for name in self._stored}
        theirs, hers = changed_since(seen, self._stored), changed_since(seen, typed)
        if both := [name for name in typed if name in theirs & hers and typed[name] != self._stored[name]]:
            sides = [
                Difference(n, str(self.fields[n].label), str(self._stored[n]), str(typed[n])) for n in both
            ]
            raise conflict(seen, self._stored, sides)
        return typed | {name: self._stored[name] for name in theirs - hers}

    def _wanted(self, values: dict[str, Any]) -> PriceList:
        def price(key: object) -> "grading.Price":
            return grading.Price(values[f"points-{key}"], values[f"comment-{key}"])

        known = self._prices.deductions
        retired = [pk for pk in known if not values[f"offered-{pk}"]]
        ideas = {idea: price(idea) for idea in self._ideas}
        return self._prices.changed(self._scale, ideas, {pk: price(pk) for pk in known}, retired)
