from html import unescape
from urllib.parse import urlencode

import pytest
from django.urls import reverse

from authoring.services.edits import last_entry
from authoring.services.workbenches import current_scheme, workbench_of


class Editor:
    """Someone at an item's workbench, sending what its forms send."""

    def __init__(self, client, item):
        self.client, self.item = client, item

    def send(self, route, kind, about=(), **fields):
        workbench_of(self.item)
        query = urlencode({"do": kind, "seen": last_entry(self.item), **dict(about)})
        headers = {"HX-Request": "true", "HX-Target": "outcome"}
        return self.client.post(f"{reverse(route, args=[self.item.pk])}?{query}", fields, headers=headers)

    def save(self, kind, about=(), **fields):
        reply = self.send("scheme_edit", kind, about, **fields)
        assert reply.status_code == 200, reply.text
        return self.item.edits.filter(part_of=None).last()

    def refusal(self, kind, about=(), **fields):
        before = self.item.edits.count()
        reply = self.send("scheme_edit", kind, about, **fields)
        assert (reply.status_code, self.item.edits.count()) == (400, before)
        return unescape(reply.text)

    def decide(self, word, text, decision="accept"):
        return self.save("alternative", word=word, text=text, decision=decision)

    def add_idea(self, text):
        return self.save("add-idea", text=text, role="idea").data["idea"]

    def idea_form(self, idea, **changes):
        names = ("text", "name", "points", "feedback", "group", "requires")
        return {name: getattr(idea, name) for name in names} | changes

    def undo(self, entry, **fields):
        url = reverse("scheme_undo", args=[self.item.pk])
        return self.client.post(url, {"entry": entry.pk, **fields}, headers={"HX-Request": "true"})

    def page(self, route="scheme", **query):
        workbench_of(self.item)
        reply = self.client.get(reverse(route, args=[self.item.pk]), query, follow=True)
        assert reply.status_code == 200
        return " ".join(unescape(reply.text).split())

    @property
    def scheme(self):
        return current_scheme(self.item)


@pytest.fixture
def editor(client_as):
    return lambda item, role="teacher": Editor(client_as(role), item)
