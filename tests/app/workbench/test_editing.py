import threading

import pytest
from django.urls import reverse

from authoring.forms.workbench.base import KINDS
from authoring.models import Edit, Response
from authoring.services import edits, workbenches
from authoring.services.values import live_edits
from authoring.views.workbench import editing, opening  # noqa: F401 (editing fills KINDS)
from scoring.patterns.edits import DecideAlternative

PAGES = [
    "scheme",
    *(f"scheme_{name}" for name in "queue responses marking patterns history difference changes".split()),
]


def accepted(scheme):
    return {(c.head, a.text) for c in scheme.classes for a in c.alternatives if a.status == "accepted"}


@pytest.mark.parametrize(("role", "status"), [("reviewer", 403), ("outsider", 404)])
def test_no_kind_of_edit_is_open_to_other_roles(editor, item, role, status):
    entry, other = editor(item).decide("sun", "star"), editor(item, role)
    for kind in KINDS:
        assert {other.send(route, kind).status_code for route in ("scheme_edit", "scheme_preview")} == {
            status
        }
    assert other.undo(entry).status_code == status
    assert item.edits.count() == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_form_for_a_part_that_is_gone_or_with_nothing_filled_in_saves_nothing(editor, item, kind):
    about = dict.fromkeys(("idea", "rule", "group", "pattern", "mark", "wording"), "gone")
    assert editor(item).refusal(kind, about, score_1="many")


@pytest.mark.parametrize("fixture", ["item", "demo_item"])
def test_every_page_opens_with_and_without_responses(request, editor, fixture):
    teacher = editor(request.getfixturevalue(fixture))
    teacher.add_idea("<b>Bold</b> claims & more")
    for route in PAGES:
        assert "<b>" not in teacher.client.get(reverse(route, args=[teacher.item.pk]), follow=True).text
        assert "Teach from responses" in teacher.page(route, page="x", at="-1", idea="none")


def test_a_paraphrase_item_shows_no_marking_table_since_none_scores_it(editor, item):
    item.kind, item.stimulus = "paraphrase", "The sun heats the water."
    item.save()
    teacher = editor(item)
    assert "marking table" not in teacher.send("scheme_preview", "add-idea", text="Wind", role="idea").text
    for route in PAGES:
        page = teacher.page(route)
        assert "Agreement with" not in page
        assert "Marking table" not in page


def test_an_item_with_no_ideas_says_how_to_get_some(editor, item):
    item.rubric = ""
    item.save()
    assert "No key ideas yet" in editor(item).page()
    assert "There is nothing to decide" in editor(item).page("scheme_queue")


@pytest.mark.parametrize(
    ("regex", "reason"),
    [
        ("sun|", "matches almost any response"),
        ("(a|aa)+$", "takes too long"),
        ("sun [a", "Column 5"),
        ("", "required"),
    ],
)
def test_a_bad_regex_is_refused_with_the_reason(editor, item, regex, reason):
    assert reason in editor(item).refusal("regex", regex=regex)


def test_a_preview_saves_nothing(editor, demo_item):
    reply = editor(demo_item).send("scheme_preview", "add-idea", text="the can sweats", role="misconception")
    assert "start matching" in reply.text or "starts matching" in reply.text
    assert not Edit.objects.exists()


def test_saving_twice_adds_one_thing(editor, item):
    teacher = editor(item)
    for _ in range(2):
        teacher.decide("sun", "star")
        teacher.send("scheme_edit", "add-idea", text="Wind helps", role="idea", new_id="t0123456789ab")
    assert item.edits.count() == 2


def test_an_action_of_several_edits_is_undone_and_restored_whole(editor, item):
    teacher = editor(item)
    before = teacher.scheme
    entry = teacher.save("group", name="Both", cap=1, members=[idea.id for idea in before.ideas])
    grouped = teacher.scheme
    assert "1 edit so far" in teacher.page()
    teacher.undo(entry)
    assert teacher.scheme == before
    assert teacher.undo(entry).status_code == 400
    teacher.undo(entry.undone_by)
    assert teacher.scheme == grouped != before
    assert "Restored: Set the group “Both”" in teacher.page("scheme_history")


def test_a_rewording_cannot_be_undone_from_under_an_edit_of_its_graph(editor, item):
    teacher = editor(item)
    idea = teacher.scheme.ideas[0]
    reworded = teacher.save("idea", {"idea": idea.id}, **teacher.idea_form(idea, text="Warm air lifts vapor"))
    dropped = teacher.save("drop", {"idea": idea.id, "wording": 0, "vertex": 0})
    assert "Undo it first" in teacher.undo(reworded).text
    assert [teacher.undo(entry).status_code for entry in (dropped, reworded)] == [200, 200]
    assert teacher.scheme.ideas[0] == idea


def test_two_people_who_change_different_fields_of_one_idea_keep_both(editor, item):
    first, second = editor(item), editor(item, "developer")
    idea = first.scheme.ideas[0]
    about = {"idea": idea.id, "seen": 0}
    first.save("idea", about, **first.idea_form(idea, points=2))
    second.save("idea", about, **second.idea_form(idea, feedback="Look up."))
    assert (first.scheme.ideas[0].points, first.scheme.ideas[0].feedback) == (2, "Look up.")


@pytest.mark.parametrize(
    ("kind", "theirs", "mine"),
    [
        ("marking", {"score_2": 1}, {"score_1": 2}),
        (
            "alternative",
            {"word": "sun", "text": "star", "decision": "accept"},
            {"word": "sun", "text": "star", "decision": "reject"},
        ),
        (
            "alternative",
            {"word": "sun", "text": "glow", "decision": "accept"},
            {"word": "heat", "text": "glow", "decision": "accept"},
        ),
    ],
)
def test_nobody_overwrites_a_change_that_she_has_not_seen(editor, item, kind, theirs, mine):
    entry, second = editor(item, "admin").save(kind, **theirs), editor(item)
    assert f"admin made this change: {entry.summary}" in second.refusal(kind, {"seen": 0}, **mine)
    assert second.save(kind, {"seen": 0}, **mine, known=entry.pk) != entry


def test_an_edit_of_a_graph_that_was_redrawn_meanwhile_is_refused(editor, item):
    first = editor(item, "admin")
    idea = first.scheme.ideas[0]
    entry = first.save("idea", {"idea": idea.id}, **first.idea_form(idea, text="Warm air lifts vapor"))
    about = {"idea": idea.id, "wording": 0, "vertex": 0, "seen": 0}
    assert "redrawn" in editor(item).refusal("drop", about, known=entry.pk)


def test_an_edit_that_lands_while_another_is_being_checked_is_kept_too(editor, item, users, monkeypatch):
    other, prepared = editor(item, "admin"), edits.prepared

    def interrupted(*arguments):
        monkeypatch.setattr(edits, "prepared", prepared)
        other.decide("sun", "star")
        return prepared(*arguments)

    monkeypatch.setattr(edits, "prepared", interrupted)
    mine = DecideAlternative(word="air", alternative="sky", decision="accept")
    edits.save_edits(
        item=item, workbench=workbenches.workbench_of(item), edits=[mine], actor=users["teacher"], seen=0
    )
    assert accepted(other.scheme) == {("sun", "star"), ("air", "sky")}


def test_edits_survive_a_reworded_rubric_and_new_responses(editor, item):
    teacher = editor(item)
    idea = teacher.scheme.ideas[1]
    teacher.save("idea", {"idea": idea.id}, **teacher.idea_form(idea, name="Evaporation", points=2))
    teacher.decide("evaporate", "dries up")
    item.rubric = (
        "Key ideas:\n- The water slowly evaporates into the air.\n- The sun heats the water.\n- Wind helps."
    )
    item.save()
    Response.objects.create(item=item, text="The water dries up into the air.", human_score=1)
    assert (teacher.scheme.ideas[0].label, teacher.scheme.ideas[0].points) == ("Evaporation", 2)
    assert len(teacher.scheme.ideas) == 3
    assert accepted(teacher.scheme) == {("evaporate", "dries up")}
    assert "Matched in 1" in teacher.page()


def test_a_mark_and_the_page_forget_a_deleted_response(editor, demo_item):
    teacher = editor(demo_item)
    response = Response.objects.create(item=demo_item, text="Quokkas chill the air.")
    idea = teacher.scheme.ideas[1].id
    teacher.save("mark", {"response": response.pk}, text="Quokkas chill", expresses="yes", of=idea)
    assert "1 failing test" in teacher.page()
    response.delete()
    assert not live_edits(demo_item)
    url = reverse("scheme_responses", args=[demo_item.pk])
    assert "Quokkas" not in teacher.client.get(url, {"show": "all", "search": "quokka"}).text


def test_a_mark_cannot_quote_another_items_response(editor, item, demo_item):
    teacher = editor(item)
    about = {"response": demo_item.responses.first().pk}
    assert "no longer" in teacher.refusal(
        "mark", about, text="sun", expresses="yes", of=teacher.scheme.ideas[0].id
    )


def test_a_page_does_not_wait_for_the_responses_to_be_read(editor, demo_item, monkeypatch):
    teacher, may_go, build = editor(demo_item), threading.Event(), workbenches._build
    monkeypatch.setattr(workbenches, "_build", lambda *given: may_go.wait(60) and build(*given))
    monkeypatch.setattr(opening, "PAGE_SECONDS", 0)
    monkeypatch.setattr(workbenches, "_SECONDS_FOR_NEWS", 0)
    url = reverse("scheme", args=[demo_item.pk])
    assert "Reading the rubric and 150 responses" in teacher.client.get(url).text
    may_go.set()
    assert "Word classes" in teacher.page()

    may_go.clear()
    Response.objects.create(item=demo_item, text="New.", human_score=0)
    assert "still being read" in teacher.client.get(url).text
    may_go.set()
    assert "still being read" not in teacher.page()


def test_the_queue_keeps_its_order_while_she_works(editor, demo_item):
    teacher = editor(demo_item)
    for each in workbenches.workbench_of(demo_item).suggestions(()).queue[:3]:
        page = teacher.page("scheme_queue", since=0)
        assert f'<mark class="note">{each.text}</mark> mean <strong>{each.head}</strong>' in page
        teacher.decide(each.head, each.text, "reject")


def test_a_list_of_alternatives_is_one_action_of_several(editor, item):
    teacher = editor(item)
    teacher.decide("sun", "star, day light or sunshine")
    assert accepted(teacher.scheme) == {("sun", "star"), ("sun", "day light"), ("sun", "sunshine")}
    assert "1 edit so far" in teacher.page()


@pytest.mark.parametrize(("source", "target"), [(0, 1), (1, 0)])
def test_drawing_over_a_dashed_arrow_turns_order_on(editor, item, source, target):
    teacher = editor(item)
    about = {"idea": teacher.scheme.ideas[0].id, "wording": 0}
    teacher.save("order", about)
    teacher.save("add-edge", {**about, "vertex": source}, target=target, gap=1)
    graph = teacher.scheme.ideas[0].graph
    assert graph.ordered
    assert (source, target, 1) in {(edge.source, edge.target, edge.gap) for edge in graph.edges}
