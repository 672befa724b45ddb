import pytest

from authoring.models import Item, Project, Response, Run
from authoring.services.invitations import invite
from authoring.services.scores import give_score


def test_anyone_starts_a_project_and_is_its_only_member(users, client_as):
    client_as("reviewer").post("/projects/new/", {"name": "All mine"})
    members = Project.objects.get(name="All mine").memberships
    assert list(members.values_list("user__username", "role")) == [("reviewer", "admin")]
    assert "All mine" not in client_as("admin").get("/").text


@pytest.mark.parametrize(("action", "data"), [("remove", {}), ("role", {"role": "teacher"})])
def test_a_project_keeps_an_admin(project, users, client_as, action, data):
    admin, developer = (project.memberships.get(role=role) for role in ("admin", "developer"))
    client = client_as("admin")
    assert "needs an admin" in client.post(f"/members/{admin.pk}/{action}/", data).text

    client.post(f"/members/{developer.pk}/role/", {"role": "admin"})
    link = invite(actor=users["admin"], project=project, role="admin")
    client.post(f"/members/{admin.pk}/{action}/", data)
    assert [each.user for each in project.memberships.filter(role="admin")] == [users["developer"]]
    assert client.get(link).status_code == 404
    assert "developer: admin" in client_as("developer").get(f"/projects/{project.pk}/settings/audit/").text


def test_a_member_leaves_and_then_sees_nothing(project, client_as):
    client = client_as("teacher")
    client.post(f"/members/{project.memberships.get(role='teacher').pk}/remove/")
    assert client.get(project.get_absolute_url()).status_code == 404


def edit(client, item, **changes):
    fields = {"name": item.name, "rubric": item.rubric, "min_score": 0, "max_score": 2, "step": 1}
    return client.post(f"/items/{item.pk}/edit/", fields | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "RAIN"}, "already has an item"),
        ({"max_score": 0}, "above the lowest"),
        ({"step": 0.3}, "do not lead"),
        ({"max_score": "nan"}, "Enter a number"),
        ({"max_score": 1}, "leaves out the scores of 1"),
    ],
)
def test_a_bad_edit_of_an_item_says_why_and_changes_nothing(item, users, client_as, changes, message):
    Item.objects.create(project=item.project, name="rain", max_score=1)
    response = Response.objects.create(item=item, text="it dried")
    give_score(responses=[response], score=2, source="grading", actor=users["teacher"])
    assert message in edit(client_as("developer"), item, **changes).text
    assert Item.objects.filter(name="puddle", max_score=2, step=1).exists()


@pytest.mark.parametrize(("changes", "published"), [({"rubric": "It dries."}, True), ({"step": 0.5}, False)])
def test_only_a_new_scale_takes_the_model_out_of_use(item, client_as, changes, published):
    Item.objects.update(published_run=Run.objects.create(item=item))
    assert edit(client_as("developer"), item, **changes).status_code == 302
    assert Item.objects.filter(published_run__isnull=not published, **changes).exists()


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("", ["by hand", "by model", "overruled", "100% <b>new</b>"]),
        ("show=person", ["by hand", "overruled"]),
        ("show=model", ["by model"]),
        ("show=none", ["100% <b>new</b>"]),
        ("show=2", ["by hand", "by model"]),
        ("q=BY&show=2&page=99", ["by hand", "by model"]),
        ("q=%25", ["100% <b>new</b>"]),
    ],
)
def test_the_list_of_responses_filters_by_the_score_that_counts(item, client_as, query, texts):
    for text, human, machine in [("by hand", 2, None), ("by model", None, 2), ("overruled", 0, 2)]:
        Response.objects.create(item=item, text=text, human_score=human, machine_score=machine)
    Response.objects.create(item=item, text="100% <b>new</b>")
    page = client_as("reviewer").get(f"/items/{item.pk}/responses/?{query}")
    assert [response.text for response in page.context["page"]] == texts
    assert "<b>" not in page.text
