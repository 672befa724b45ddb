"""Typed regexes and mined patterns."""

from typing import Any

from django import forms
from msgspec.structs import replace

from authoring.forms.workbench.base import DeleteForm, EditForm, idea_choices
from scoring.patterns import MAX_GAP, DeletePattern, Edit, Pattern, SetPattern


class RegexField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            label="Regex",
            help_text="It runs on the normal form: lower case, spelling repaired, accepted alternatives "
            "read as their head word, “ . ” between sentences and “~” after a negated word.",
            widget=forms.Textarea(
                {"rows": 2, "class": "regex", "spellcheck": "false", "autocapitalize": "off"}
            ),
            strip=False,
            **options,
        )

    def to_python(self, value: Any) -> str:
        """A space is part of a regex, but the normal form has no line breaks."""
        return (super().to_python(value) or "").replace("\r", "").replace("\n", "")


class PatternForm(EditForm):
    idea_of = forms.ChoiceField(label="Key idea", required=False)

    def prepare(self) -> None:
        self.offer(
            "idea_of", [("", "None: it is only evidence for the model"), *idea_choices(self.scheme.ideas)]
        )

    @property
    def pattern(self) -> Pattern:
        return self.part("pattern", {pattern.id: pattern for pattern in self.scheme.patterns})


class RegexForm(PatternForm):
    kind = "regex"
    title = "Write a regex"
    intro = "A regex under a key idea is one more way to find that idea."
    field_order = ["regex"]

    regex = RegexField()
    lowers = forms.BooleanField(label="A match speaks for a lower score", required=False)

    def prepare(self) -> None:
        from scoring.patterns import to_regex

        super().prepare()
        if self.about.get("pattern"):
            self.start(regex=self.pattern.regex, idea_of=self.pattern.idea, lowers=self.pattern.lowers)
        elif self.about.get("like"):
            like = self.part("like", self.workbench.version(self.seen).patterns)
            self.start(regex=to_regex(like, self.scheme.classes), idea_of=like.idea, lowers=like.lowers)

    def edits(self) -> list[Edit]:
        data = self.cleaned_data
        idea = data.get("idea_of", "")
        wrong = any(each.misconception for each in self.scheme.ideas if each.id == idea)
        pattern_id = self.pattern.id if self.about.get("pattern") else self.fresh_id
        typed = Pattern(
            id=pattern_id, kind="typed", regex=data["regex"], idea=idea, lowers=wrong or data["lowers"]
        )
        return [SetPattern(pattern=typed)]


class MinedForm(PatternForm):
    kind = "mined"
    title = "Keep the pattern"
    intro = "A pattern that you keep stays as you leave it, whatever is mined later."
    button = "Keep it"

    gap = forms.IntegerField(label="Most other words between its words", min_value=0, max_value=MAX_GAP)

    def prepare(self) -> None:
        super().prepare()
        gaps = [step.gap for chain in self.pattern.chains for step in chain[1:]]
        self.start(idea_of=self.pattern.idea, gap=max(gaps, default=0))
        if not gaps:
            del self.fields["gap"]

    def edits(self) -> list[Edit]:
        pattern = replace(self.pattern, idea=self.cleaned_data.get("idea_of", ""))
        if gap := self.changed("gap"):
            chains = ((first, *(replace(step, **gap) for step in rest)) for first, *rest in pattern.chains)
            pattern = replace(pattern, chains=tuple(chains))
        return [SetPattern(pattern=pattern)]


class DeletePatternForm(DeleteForm):
    kind = "delete-pattern"
    title = "Delete the pattern"
    intro = "A mined pattern that you delete is not mined again."
    noun = "pattern"
    edit_type = DeletePattern
