"""Adding, changing, merging and deleting key ideas, and marking their test cases."""

from django import forms

from authoring.forms.numbers import number
from authoring.forms.workbench.base import TEACHING, DeleteForm, EditForm, Words, idea_choices, lines
from scoring import InputError
from scoring.patterns import AddIdea, AddMark, ChangeIdea, DeleteIdea, Edit, Mark, MergeIdeas, RemoveMark


class AddIdeaForm(EditForm):
    kind = "add-idea"
    title = "Add a key idea"
    button = "Add it"
    others = TEACHING

    text = Words(label="What a response says", widget=lines(3), help_text="One short statement works best.")
    role = forms.ChoiceField(label="It is")

    def prepare(self) -> None:
        wordings = [(key, f"Another way to say: {label}") for key, label in idea_choices(self.scheme.ideas)]
        roles = [
            ("idea", "A new key idea, which earns a point"),
            ("misconception", "A misconception, which loses one"),
        ]
        self.offer("role", roles + wordings)

    def edits(self) -> list[Edit]:
        role, new = self.cleaned_data["role"], self.fresh_id
        same = next((idea for idea in self.scheme.ideas if idea.id == role), None)
        wrong = same.misconception if same else role == "misconception"
        added = AddIdea(idea=new, text=self.cleaned_data["text"], misconception=wrong)
        return [added, MergeIdeas(idea=same.id, other=new)] if same else [added]


class IdeaForm(EditForm):
    kind = "idea"
    title = "Edit the key idea"

    text = Words(label="Wording", widget=lines(3), help_text="New wording draws a new graph.")
    name = Words(label="Short name", required=False, help_text="Shown in place of the wording.")
    points = forms.FloatField(label="Points", widget=forms.NumberInput({"step": "any", "min": 0}))
    misconception = forms.BooleanField(
        label="A misconception: a response that says this loses the points", required=False
    )
    feedback = Words(
        label="Feedback for students",
        widget=lines(2),
        required=False,
        help_text="Told to a student who misses the idea, or who states the misconception.",
    )
    group = forms.ChoiceField(label="Group", required=False)
    requires = forms.MultipleChoiceField(
        label="Counts only with at least one of", widget=forms.CheckboxSelectMultiple, required=False
    )

    def prepare(self) -> None:
        idea = self.idea
        names = ("text", "name", "misconception", "feedback", "group", "requires")
        self.start(points=f"{idea.points:g}", **{name: getattr(idea, name) for name in names})
        groups = [(group.id, group.name) for group in self.scheme.groups]
        self.offer("group", [("", "None"), *groups])
        others = idea_choices(other for other in self.scheme.ideas if other is not idea)
        self.offer("requires", [(key, f"Any idea of the group {name}") for key, name in groups] + others)

    def edits(self) -> list[Edit]:
        changed = self.changed("text", "name", "points", "misconception", "feedback", "group", "requires")
        if changed.get("points") == self.idea.points:
            del changed["points"]
        if "requires" in changed:
            changed["requires"] = tuple(changed["requires"])
        return [ChangeIdea(idea=self.idea.id, **changed)] if changed else []


class MergeIdeasForm(EditForm):
    kind = "merge"
    title = "Merge two key ideas"
    button = "Merge them"

    other = forms.ChoiceField(label="The idea to merge into this one")

    def prepare(self) -> None:
        idea = self.idea
        self.intro = f"Either wording will then find “{idea.label}”, and it earns its points once."
        alike = (each for each in self.scheme.ideas if each.misconception == idea.misconception)
        self.offer("other", idea_choices(each for each in alike if each is not idea))

    def edits(self) -> list[Edit]:
        return [MergeIdeas(idea=self.idea.id, other=self.cleaned_data["other"])]


class DeleteIdeaForm(DeleteForm):
    kind = "delete-idea"
    title = "Delete the key idea"
    noun = "idea"
    edit_type = DeleteIdea

    def prepare(self) -> None:
        self.intro = f"“{self.idea.label}” goes, with its patterns, rules and test cases. You can undo this."


class MarkForm(EditForm):
    kind = "mark"
    title = "Mark words as a test case"
    intro = "It is checked on every edit. If it fails, its words are suggested for the idea."
    button = "Mark it"
    others = TEACHING

    text = Words(label="The words", widget=lines(3))
    expresses = forms.ChoiceField(label="These words", widget=forms.RadioSelect)
    of = forms.ChoiceField(label="The key idea")

    def prepare(self) -> None:
        if self.about.get("idea"):
            self.start(of=self.idea.id)
        self.offer("expresses", [("yes", "express the idea"), ("no", "do not express the idea")])
        self.offer("of", idea_choices(idea for idea in self.scheme.ideas if not idea.criterion))

    def edits(self) -> list[Edit]:
        data, quoted = self.cleaned_data, self.about.get("response", "")
        if quoted and not (self.item.readable_responses.filter(pk=number(quoted, 0)).exists()):
            raise InputError("That response is no longer in this item.")
        expresses = data["expresses"] == "yes"
        mark = Mark(
            id=self.fresh_id, idea=data["of"], text=data["text"], expresses=expresses, response=quoted
        )
        return [AddMark(idea=mark.idea, mark=mark)]


class RemoveMarkForm(DeleteForm):
    kind = "remove-mark"
    title = "Remove the test case"
    noun = "mark"
    edit_type = RemoveMark
