"""Accepting and rejecting alternatives."""

from django import forms

from authoring.forms.workbench.base import TEACHING, EditForm, Words
from scoring.patterns import DecideAlternative, Edit, split_list


class AlternativeForm(EditForm):
    kind = "alternative"
    title = "Add an alternative"
    intro = "Wherever a response has an accepted word or phrase, it is read as the word that it stands for."
    others = TEACHING

    text = Words(label="Word or phrase", max_length=1_000, help_text="Put commas between several.")
    word = forms.ChoiceField(label="Stands for")
    decision = forms.ChoiceField(label="Decision", widget=forms.RadioSelect)

    def prepare(self) -> None:
        suggestions = self.workbench.suggestions(self.seen)
        idea = self.idea if self.about.get("idea") else None
        if not self.about.get("word") and (text := self.about.get("text", "")[:200].lower()):
            self.start(word=suggestions.best_head(text, idea))
        heads = {
            *suggestions.tags,
            *(each.head for each in self.scheme.classes if each.head == self.about.get("word")),
        }
        own = {head for head in heads if idea in suggestions.ideas_with(head)}
        self.offer("word", [(head, head) for head in sorted(heads, key=lambda head: (head not in own, head))])
        self.offer(
            "decision", [("accept", "Accept: it means the same here"), ("reject", "Reject: it does not")]
        )

    def edits(self) -> list[Edit]:
        data = self.cleaned_data
        return [
            DecideAlternative(word=data["word"], alternative=text, decision=data["decision"])
            for text in split_list(data["text"])
        ]
