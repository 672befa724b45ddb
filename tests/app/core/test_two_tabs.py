"""Stale pages, and forms that are sent twice."""

import pytest
from django.core.cache import caches

from authoring import repeats
from authoring.models import Invitation, Item, Project
from authoring.models.submissions import Submission
from authoring.services.new_items import create_item
from authoring.services.tokens import create_token
from scoring import InputError, items
from tests.app.forms import form_of


@pytest.fixture
def two_forms(item, client_as):
    return [
        form_of(client_as(who).get(f"/items/{item.pk}/edit/"), "rubric") for who in ("admin", "developer")
    ]


def test_changes_to_different_fields_are_both_kept(item, two_forms):
    mine, hers = two_forms
    hers(rubric="It evaporates.")
    assert mine(prompt="Where did it go?").status_code == 302
    item.refresh_from_db()
    assert (item.prompt, item.rubric) == ("Where did it go?", "It evaporates.")


def test_a_conflict_shows_both_sides_and_keeps_all_that_was_typed(item, two_forms):
    mine, hers = two_forms
    hers(rubric="It evaporates.", unit="Water")
    page = mine(rubric="It <b>dries</b>.", prompt="Where did it go?")
    assert page.status_code == 409
    assert "It evaporates." in page.text
    assert "It &lt;b&gt;dries&lt;/b&gt;." in page.text
    assert Item.objects.get().rubric == "It evaporates."

    assert form_of(page, "seen")(rubric="It dries or evaporates.").status_code == 302
    item.refresh_from_db()
    assert (item.rubric, item.prompt, item.unit) == ("It dries or evaporates.", "Where did it go?", "Water")


def test_overruling_one_change_does_not_overrule_a_later_one(item, two_forms, client_as):
    mine, hers = two_forms
    hers(rubric="First.")
    overrule = form_of(mine(rubric="Mine."), "seen")
    form_of(client_as("developer").get(f"/items/{item.pk}/edit/"), "rubric")(rubric="Second.")
    assert "Second." in overrule().text
    assert Item.objects.get().rubric == "Second."


def test_a_form_that_comes_back_with_an_error_keeps_its_version(two_forms):
    mine, hers = two_forms
    hers(rubric="Hers.")
    assert form_of(mine(rubric="Mine.", max_score="0"), "rubric")(max_score="2").status_code == 409


def test_the_same_change_by_both_is_no_conflict(two_forms):
    assert [send(rubric="Alike.").status_code for send in two_forms] == [302, 302]


def test_two_changes_that_make_no_scale_together_are_refused(item, two_forms):
    mine, hers = two_forms
    hers(max_score="3")
    assert "Steps of 2 do not lead from 0 to 3" in mine(step="2").text


def test_a_project_is_not_renamed_from_a_stale_page(project, client_as):
    one, other = (form_of(client_as("admin").get(f"/projects/{project.pk}/settings/"), "seen") for _ in "12")
    one(name="Year 9")
    assert other(name="Year 10").status_code == 409


def test_a_form_sent_twice_works_once_and_a_fresh_one_works_again(client_as):
    client = client_as("admin")
    send = form_of(client.get("/projects/new/"), "name")
    assert send(name="Twin").url == send(name="Twin").url
    assert Project.objects.filter(name="Twin").count() == 1
    form_of(client.get("/projects/new/"), "name")(name="Twin")
    assert Project.objects.filter(name="Twin").count() == 2


def test_reloading_shows_the_same_invitation_and_never_makes_another(project, client_as):
    send = form_of(client_as("admin").get(f"/projects/{project.pk}/members/"), "note")
    first = send(role="teacher", note="new")
    assert "/join/" in first.text
    assert send(role="teacher", note="new").text == first.text
    caches["replies"].clear()
    assert send(role="teacher", note="new").status_code == 302
    assert Invitation.objects.count() == 1


def test_a_refused_form_can_be_sent_again(project, client_as):
    admin, developer = (project.memberships.get(role=role) for role in ("admin", "developer"))
    client, sent = client_as("admin"), {"csrfmiddlewaretoken": "x" * 64}
    assert client.post(f"/members/{admin.pk}/remove/", sent).status_code == 400
    client.post(f"/members/{developer.pk}/role/", {"role": "admin"})
    assert client.post(f"/members/{admin.pk}/remove/", sent).status_code == 302


def test_a_form_whose_first_sending_never_ended_is_not_run_again(client_as, monkeypatch):
    send = form_of(client_as("admin").get("/projects/new/"), "name")
    send(name="Twin")
    Submission.objects.update(answered=False)
    monkeypatch.setattr(repeats, "WAIT_SECONDS", 0.1)
    assert send(name="Twin").status_code == 409
    assert Project.objects.filter(name="Twin").count() == 1


@pytest.mark.parametrize(("first", "second"), [("c0", "C0"), ("été", "ÉTÉ"), ("a b", "A  b")])
def test_the_database_holds_one_item_to_a_name(project, first, second):
    def make(name):
        return create_item(project=project, value=items.Item(id=name, scale=items.Scale(0, 1)), actor=None)

    make(first)
    with pytest.raises(InputError, match="already has an item"):
        make(second)


def test_a_program_that_sends_its_version_loses_nobodys_change(item, users, two_forms, client):
    token = create_token(project=item.project, name="sync", role="admin", actor=users["admin"])
    path, headers = f"/api/v1/items/{item.pk}", {"Authorization": f"Bearer {token}"}
    read = client.get(path, headers=headers).json()
    two_forms[0](rubric="Hers.")

    def put(**changes):
        return client.put(path, read | changes, "application/json", headers=headers)

    assert put(rubric="Mine.").status_code == 409
    assert put(unit="Water").json()["rubric"] == "Hers."
