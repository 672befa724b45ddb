import re

import pytest
from django.urls import reverse

from authoring.models import HumanScore, Item, Response, Student
from authoring.services import classrooms
from authoring.services.decisions import first_scores
from authoring.services.score_versions import scores_version, standing_scores
from authoring.services.scores import give_score
from tests.app.forms import form_of

HTMX = {"HX-Request": "true"}
TEXTS = [
    "The sun heats the water and it evaporates into the air.",
    "the sun heats the water and it evaporates into the air",
    "The ground soaks it up.",
    "A <b>dog</b> drank it.",
]


def standing_comments(responses):
    return dict(first_scores(responses).values_list("response_id", "comment"))


@pytest.fixture
def rows(item):
    return [
        Response.objects.create(
            item=item,
            text=text,
            key=f"key-{n}",
            student=Student.objects.create(project=item.project, key=f"S-{n}"),
        )
        for n, text in enumerate(TEXTS)
    ]


def page(client, item, name="grade", **query):
    return client.get(reverse(name, args=[item.pk]), query, headers=HTMX)


def decide(client, chosen, score, **more):
    data = {"responses": [row.pk for row in chosen], "score": score, **more}
    return client.post(reverse("grade_decide", args=[chosen[0].item_id]), data, headers=HTMX, follow=True)


def undo(client, item, decision=None):
    data = {"decision": decision or page(client, item).context["decision"].pk}
    return client.post(reverse("grade_undo", args=[item.pk]), data, headers=HTMX, follow=True)


def seen(rows):
    return scores_version(standing_scores([row.pk for row in rows]))


def scores(item):
    return list(item.responses.order_by("pk").values_list("human_score", flat=True))


def test_names_are_hidden_until_all_are_graded_and_text_stays_text(teacher, item, rows):
    decide(teacher, rows[:3], 1)
    for name in ("grade", "grade_summary"):
        text = page(teacher, item, name).text
        assert "S-" not in text
        assert "key-" not in text
    assert "<b>" not in page(teacher, item).text
    assert "All graded" in decide(teacher, rows[3:], 0).text
    summary = page(teacher, item, "grade_summary").text
    assert "S-3" in summary
    assert "&lt;b&gt;dog" in summary


def test_a_decision_scores_the_ticked_ones_and_offers_the_others_next(teacher, item, rows):
    reply = decide(teacher, rows[:2], 2, comment="Well put.", show=" ".join(str(row.pk) for row in rows[:3]))
    assert scores(item) == [2, 2, None, None]
    assert set(HumanScore.objects.values_list("source", "comment")) == {("grading", "Well put.")}
    assert reply.context["shown"] == str(rows[2].pk)
    assert reply.context["chips"] == [("Well put.", "q", None)]


def test_a_stale_group_scores_the_rest_and_shows_both_sides_of_a_colleagues_score(
    teacher, client_as, item, rows
):
    decide(client_as("admin"), rows[:1], 2, comment="Good.")
    reply = decide(teacher, rows[:2], 0)
    assert reply.status_code == 409
    assert "admin gave 2: “Good.”" in reply.text
    assert "You gave 0" in reply.text
    assert scores(item) == [2, 0, None, None]
    decide(teacher, rows[:2], 0, seen=re.search('data-overrule="(.*?)"', reply.text)[1])
    assert scores(item) == [0, 0, None, None]
    assert rows[1].human_scores.count() == 1


def test_an_unticked_response_that_a_colleague_graded_is_not_offered(teacher, client_as, item, rows):
    decide(client_as("admin"), rows[1:2], 2)
    reply = decide(teacher, rows[:1], 0, show=f"{rows[0].pk} {rows[1].pk}")
    assert str(rows[1].pk) not in reply.context["shown"].split()
    assert "admin gave one of them" in reply.text
    assert "You gave two" not in reply.text


def test_a_stale_change_keeps_a_colleagues_score_which_stays_hers(teacher, client_as, item, rows):
    decide(teacher, rows[2:3], 1)
    mine, hers = (form_of(page(who, item, show=rows[2].pk), "seen") for who in (teacher, client_as("admin")))
    hers(score=2)
    assert mine(score=1).status_code == 409
    assert "admin gave 2" in page(teacher, item, show=rows[2].pk).text
    form_of(page(teacher, item, show=rows[2].pk), "seen")(score=0)
    undo(teacher, item)
    assert "admin gave 2" in page(teacher, item, show=rows[2].pk).text
    undo(teacher, item)
    assert scores(item)[2] == 2


def test_a_stale_response_page_keeps_a_colleagues_score(teacher, client_as, item, rows):
    send = form_of(teacher.get(reverse("response", args=[rows[0].pk])), "seen")
    decide(client_as("admin"), rows[:1], 2)
    both_sides = send(score=1, comment="Half of it.")
    assert scores(item)[0] == 2
    form_of(both_sides, "seen")()
    assert (scores(item)[0], rows[0].human_scores.last().comment) == (1, "Half of it.")


def test_an_undone_comment_comes_back_once_and_for_its_own_responses_only(teacher, item, rows):
    decide(teacher, rows[:1], 2, comment="Just this one.")
    undone = undo(teacher, item).context
    assert undone["comment"] == ("Just this one." if undone["size"] == 1 else "")
    both = f"{rows[0].pk} {rows[1].pk}"
    assert page(teacher, item, show=both, undone="on").context["comment"] == ""
    assert page(teacher, item, show=rows[0].pk).context["comment"] == ""
    decide(teacher, rows[:2], 2, comment="Both.")
    assert undo(teacher, item).context["comment"] == "Both."


def test_undo_does_not_bring_back_a_score_that_the_scale_has_lost(teacher, item, rows):
    decide(teacher, rows[:1], 2)
    decide(teacher, rows[:1], 1, seen=seen(rows))
    Item.objects.update(max_score=1)
    assert "outside this item" in undo(teacher, item).text
    assert scores(item)[0] == 1


@pytest.mark.parametrize(
    "data", [{"score": 3}, {"score": "nan"}, {"responses": []}, {"responses": ["9" * 30]}]
)
def test_a_bad_decision_changes_nothing(teacher, item, rows, data):
    reply = teacher.post(
        reverse("grade_decide", args=[item.pk]), {"responses": [rows[0].pk], "score": 1} | data
    )
    assert reply.status_code == 400
    assert scores(item) == [None] * 4


def test_another_items_response_cannot_be_scored_from_here(teacher, item, rows):
    other = Item.objects.create(project=item.project, name="other", max_score=2)
    teacher.post(reverse("grade_decide", args=[other.pk]), {"responses": [rows[0].pk], "score": 1})
    assert scores(item) == [None] * 4


def test_undo_goes_back_a_decision_at_a_time_and_keeps_the_history(teacher, item, rows):
    decide(teacher, rows[:2], 2, comment="Well put.")
    decide(teacher, rows[:1], 1, comment="On second thoughts.", seen=seen(rows))
    second = page(teacher, item).context["decision"].pk
    for _ in range(2):
        undo(teacher, item, second)
        assert scores(item) == [2, 2, None, None]
    assert standing_comments([rows[0].pk]) == {rows[0].pk: "Well put."}
    assert undo(teacher, item).context["size"] == 2
    assert scores(item) == [None] * 4
    assert [row.score for row in rows[0].human_scores.order_by("pk")] == [2, 1, 2, None]


def test_undo_touches_neither_a_colleagues_decision_nor_a_score_changed_since(
    teacher, client_as, users, item, rows
):
    decision = decide(teacher, rows[:2], 2).context["decision"].pk
    undo(client_as("admin"), item, decision)
    give_score(responses=rows[:1], score=0, source="review", actor=users["reviewer"])
    assert scores(item)[:2] == [0, 2]
    undo(teacher, item, decision)
    assert scores(item)[:2] == [0, None]


def test_she_is_told_of_like_answers_with_different_scores_and_can_settle_it(teacher, item, rows):
    assert "different scores" not in decide(teacher, rows[:1], 2, comment="Well put.").text
    assert "You gave two similar answers different scores" in decide(teacher, rows[1:2], 1).text
    assert "Similar answers with different scores" in page(teacher, item, "grade_summary").text
    assert "different scores" not in decide(teacher, rows[:2], 2, seen=seen(rows)).text
    assert standing_comments([row.pk for row in rows]) == {rows[0].pk: "Well put.", rows[1].pk: ""}


def test_a_large_item_is_graded_a_batch_at_a_time_to_its_end(teacher, item, monkeypatch):
    monkeypatch.setattr(classrooms, "BATCH", 2)
    Response.objects.bulk_create(Response(item=item, text=text) for text in TEXTS * 2 + ["It dries."])
    assert "covers the batch of 4" in page(teacher, item, "grade_summary").text
    reply = page(teacher, item)
    while "group" in reply.context:
        reply = decide(teacher, list(item.responses.filter(pk__in=reply.context["shown"].split())), 1)
    assert scores(item) == [1] * 9


def test_a_copy_is_not_suggested_the_top_score_of_a_paraphrase_item(teacher, project):
    source = "Plants use sunlight to make sugar from water and carbon dioxide."
    item = Item.objects.create(
        project=project, name="p", kind="paraphrase", stimulus=source, min_score=1, max_score=6
    )
    Response.objects.create(item=item, text=source)
    assert page(teacher, item).context["score"] <= 3


@pytest.mark.parametrize("name", ["grade", "grade_summary"])
def test_an_item_with_no_responses_says_how_to_add_some(teacher, item, name):
    assert "Add responses" in page(teacher, item, name).text


@pytest.mark.parametrize(("role", "status"), [("reviewer", 403), ("developer", 403), ("outsider", 404)])
def test_only_those_who_grade_may(client_as, item, rows, role, status):
    client = client_as(role)
    assert {page(client, item).status_code, decide(client, rows, 1).status_code} == {status}
    assert scores(item) == [None] * 4


@pytest.mark.parametrize(
    ("key", "name", "typed", "shown"),
    [
        ("1043", "Quince Zorbex", "It dries. - quince ZORBEX (1043)", "It dries. - [name] ([name])"),
        ("qz7@example.org", "Zorbex, Quince", "Zorbex's idea, by qz7", "[name]'s idea, by [name]"),
        ("Quince Z", "", "Quince thinks it dries", "[name] thinks it dries"),
        ("s1", "Cloud Zorbex", "A cloud forms. Cloud", "A cloud forms. [name]"),
        ("s1", "Sun Zorbex", "The Sun heats it. Sun Zorbex", "The Sun heats it. [name]"),
        ("100", "", "It boils at 100", "It boils at 100"),
        ("s1", "Zorbex", "Zorbexes drink it", "Zorbexes drink it"),
    ],
)
def test_a_name_typed_inside_a_response_is_hidden(teacher, item, key, name, typed, shown):
    student = Student.objects.create(project=item.project, key=key, name=name)
    response = Response.objects.create(item=item, text=typed, student=student)
    assert [text for _, text, _ in page(teacher, item).context["wordings"]] == [shown]
    decide(teacher, [response], 1)
    assert item.responses.get().text == typed
