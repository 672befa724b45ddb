"""What the edit forms share."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from django import forms
from django.http import QueryDict

from authoring.models import Item
from authoring.templatetags.pages import gist
from scoring import InputError
from scoring.patterns import Edit, Idea

if TYPE_CHECKING:
    from scoring.workbench import Workbench

Part = TypeVar("Part")
Choices = list[tuple[Any, str]]

KINDS: dict[str, type["EditForm"]] = {}
"""Each form, by the `do` of its address."""

TEACHING = (("alternative", "Add to a word"), ("mark", "Mark as a test case"), ("add-idea", "Make an idea"))
"""What can be done with words from a response."""


class EditForm(forms.Form):
    """`about` names what is being edited. It may also give a field its first value."""

    kind: ClassVar[str]
    title = ""
    intro = ""
    button = "Save"
    removes = False
    others: ClassVar[tuple[tuple[str, str], ...]] = ()
    """The kind and label of each thing that can be done to the same part."""
    template_name = "workbench/form.html"

    # Chosen when the form opens, so that saving twice adds one thing.
    new_id = forms.RegexField(r"^t[0-9a-f]{12}\Z", widget=forms.HiddenInput, required=False)

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def __init__(
        self, item: Item, workbench: "Workbench", seen: tuple[Edit, ...], about: QueryDict, data: Any = None
    ) -> None:
        """`seen` holds the edits behind the page that the person is looking at."""
        super().__init__(data, auto_id="edit-%s", label_suffix="")
        self.item, self.workbench, self.seen, self.about = item, workbench, seen, about
        self.scheme = workbench.scheme(seen)
        self.initial = {"new_id": f"t{secrets.token_hex(6)}"}
        self.prepare()
        self.initial = {**self.initial, **{name: about[name] for name in about if name in self.fields}}

    def prepare(self) -> None:
        """Set the choices and first values."""

    def edits(self) -> list[Edit]:
        """What a valid form asks for."""
        raise NotImplementedError

    def start(self, **values: Any) -> None:
        self.initial = {**self.initial, **values}

    def offer(self, name: str, choices: Choices) -> None:
        """A field with nothing to choose from is left out, unless it needs an answer."""
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
        if not field.required and not any(value for value, _ in choices):
            del self.fields[name]
        elif field.required and choices and name not in self.initial:
            self.start(**{name: choices[0][0]})

    def changed(self, *names: str) -> dict[str, Any]:
        """Only what she changed is saved, which leaves alone what someone else has changed meanwhile."""
        return {name: self.cleaned_data[name] for name in names if name in self.changed_data}

    @property
    def fresh_id(self) -> str:
        return str(self.cleaned_data["new_id"] or self.initial["new_id"])

    def part(self, name: str, parts: Mapping[Any, Part]) -> Part:
        for key, part in parts.items():
            if str(key) == self.about.get(name):
                return part
        raise InputError(f"That {name} is no longer in the scheme. Reload the page to see it as it is now.")

    @property
    def idea(self) -> Idea:
        return self.part("idea", {idea.id: idea for idea in self.scheme.ideas})


class DeleteForm(EditForm):
    """Deletes the part that `about` names under `noun`. The scheme lists those under its plural."""

    button = "Delete it"
    removes = True
    noun: ClassVar[str]
    edit_type: ClassVar[Callable[..., Edit]]

    def edits(self) -> list[Edit]:
        ids = {part.id: part.id for part in getattr(self.scheme, f"{self.noun}s")}
        return [type(self).edit_type(**{self.noun: self.part(self.noun, ids)})]


class Words(forms.CharField):
    """Text whose line breaks and runs of spaces mean nothing."""

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


def lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows})


def idea_choices(ideas: Iterable[Idea]) -> Choices:
    return [(idea.id, gist(idea.label, 80)) for idea in ideas]
