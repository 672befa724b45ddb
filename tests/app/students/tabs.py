"""A quiz's page as its script uses the server."""

import secrets

from django.test import Client
from django.urls import reverse

from authoring.models.quizzes import StudentLink


def path_of(assignment, student):
    return reverse("my_assignment", args=[StudentLink.objects.get(student=student).token, assignment.pk])


def page_of(assignment, student):
    return Client().get(path_of(assignment, student))


class Tab:
    def __init__(self, assignment, student, attempt=None):
        self.path, self.name, self.sequence = path_of(assignment, student), secrets.token_hex(4), 0
        self.ids = [str(question.pk) for question in assignment.questions.all()]
        self.attempt, self.texts = 1, []
        self.attempt = attempt or self.save({})["attempt"]
        self.save({})

    def save(self, typed, *, hand_in=False, hears=True, **more):
        """`typed` is by the place of the question. A tab that never `hears` the reply stays as it was."""
        self.sequence += 1
        fields = {
            "tab": self.name,
            "sequence": self.sequence,
            "attempt": self.attempt,
            "hand_in": hand_in,
            **more,
        }
        for place, text in typed.items():
            self.texts[place] = text
        for place in range(len(self.ids)) if hand_in else typed:
            fields |= {
                f"answer-{self.ids[place]}": self.texts[place],
                f"seen-{self.ids[place]}": self.seen[place],
            }
        state = Client().post(self.path, fields, headers={"Accept": "application/json"}).json()
        if hears and "answers" in state:
            self.texts, self.seen = (
                [state["answers"][pk][part] for pk in self.ids] for part in ("text", "seen")
            )
        return state
