"""Two writers at one instant, on SQLite and on PostgreSQL."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import transaction

from authoring.models import Invitation, Item, Response
from authoring.services.items import update_item
from authoring.services.scores import give_score
from authoring.services.tokens import create_token
from benchmarks.harness.visitor import Visitor
from tests.deployment.classroom import add_responses

# Long enough for a request to pass its checks and reach the database. If it is slower, nothing fails.
OVERLAP_SECONDS = 0.7


def overlap(first, second):
    """Runs `second` while what `first` wrote is not committed, and returns its reply."""
    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            first()
            reply = pool.submit(second)
            time.sleep(OVERLAP_SECONDS)
        return reply.result()


def change(item, actor, **fields):
    for name, value in fields.items():
        setattr(item, name, value)
    update_item(item=item, actor=actor)


def edit(visitor, item, **changes):
    fields = {"name": item.name, "rubric": item.rubric, "min_score": 0, "max_score": 2, "step": 1}
    return visitor.post(f"/items/{item.pk}/edit/", fields | changes)


@pytest.mark.parametrize("way", ["by hand", "by import"])
def test_no_score_gets_past_a_maximum_that_is_being_lowered(item, users, admin, way):
    response = Response.objects.create(item=item, text="It dries.")
    token = create_token(project=item.project, name="race", role="admin", actor=users["admin"])

    def score():
        if way == "by hand":
            return admin.post(f"/responses/{response.pk}/", {"score": 2})
        body = json.dumps({"responses": [{"text": "It evaporates.", "score": 2}]}).encode()
        path = f"/api/v1/items/{item.pk}/responses"
        return admin.send(path, body, "application/json", Authorization=f"Bearer {token}")

    assert overlap(lambda: change(item, users["admin"], max_score=1), score).status == 400
    assert not item.responses.filter(human_score=2).exists()


def test_a_maximum_is_not_lowered_under_scores_that_are_being_imported(item, admin):
    assert (
        "leaves out the scores"
        in overlap(lambda: add_responses(item), lambda: edit(admin, item, max_score=1)).text
    )
    assert Item.objects.get(pk=item.pk).max_score == 2


def test_of_two_renames_to_one_name_the_second_is_told(item, users, admin):
    other = Item.objects.create(project=item.project, name="other", max_score=2)
    reply = overlap(lambda: change(other, users["admin"], name="c0"), lambda: edit(admin, item, name="C0"))
    assert (reply.status, "already has an item" in reply.text) == (200, True)


def test_of_two_scores_for_one_response_the_second_is_a_conflict(item, users, admin):
    response = Response.objects.create(item=item, text="It dries.")
    reply = overlap(
        lambda: give_score(responses=[response], score=1, source="grading", actor=users["teacher"]),
        lambda: admin.post(f"/items/{item.pk}/grade/decide/", {"responses": response.pk, "score": 2}),
    )
    assert (reply.status, "teacher gave 1" in reply.text) == (409, True)


def test_a_form_sent_four_times_at_once_works_once_and_all_get_its_answer(project, site, users):
    visitor = Visitor(site.url, users["admin"])
    path = f"/projects/{project.pk}/members/"
    token = visitor.get(path).text.split('name="csrfmiddlewaretoken" value="')[1][:64]
    sent = {"csrfmiddlewaretoken": token, "role": "teacher", "note": "new"}
    with ThreadPoolExecutor(4) as pool:
        (answer,) = set(pool.map(lambda _: visitor.post(path, sent), range(4)))
    assert "/join/" in answer.text
    assert Invitation.objects.filter(project=project).count() == 1
