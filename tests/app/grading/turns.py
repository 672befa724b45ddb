"""Grading a question as its page does."""

from django.urls import reverse

from authoring.models import Response
from authoring.services.score_versions import scores_version, standing_scores

HTMX = {"HX-Request": "true"}


def responses(question):
    return list(
        Response.objects.filter(attempt__assignment=question.assignment, item=question.item).order_by("pk")
    )


def scores(question):
    return [row.human_score for row in responses(question)]


def turn(client, question, name="grade", **query):
    return client.get(reverse(f"question_{name}", args=[question.pk]), query, headers=HTMX, follow=True)


def send(client, question, name, **data):
    return client.post(reverse(f"question_grade_{name}", args=[question.pk]), data, headers=HTMX, follow=True)


def give(client, question, row, score, **more):
    pk = responses(question)[row].pk
    data = {"responses": pk, "score": score, "comment": "", "seen": scores_version(standing_scores([pk]))}
    return send(client, question, "decide", **data | more)


def undo(client, question, **place):
    last = turn(client, question).context
    return client.post(
        last["undo_url"], {"decision": last["decision"].pk, **place}, headers=HTMX, follow=True
    )
