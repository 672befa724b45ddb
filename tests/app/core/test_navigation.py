"""No level of the navigation has more than five tabs, and no role has lost a page by it."""

import re

import pytest
from django.urls import reverse

from tests.quizzes import make_class, make_quiz

MAX_TABS = 5
EVERYONE = "project project_models project_review members item responses scheme runs review scoring"
DOORS = {
    "reviewer": EVERYONE,
    "developer": f"{EVERYONE} imports exports",
    "teacher": f"{EVERYONE} imports exports grade practice",
    "admin": f"{EVERYONE} imports exports grade practice tokens project_settings",
}


def levels(page):
    """The labels of each row of tabs."""
    rows = re.findall(r'<(nav|div) class="[^"]*\b(?:tabs|sections)\b[^"]*"[^>]*>(.*?)</\1>', page.text, re.S)
    return [re.findall(r"<a [^>]*>(.*?)</a>", row.split("<details")[0]) for _, row in rows]


@pytest.mark.parametrize("role", DOORS)
def test_a_role_has_at_most_five_tabs_at_a_level_and_a_link_to_each_of_its_pages(
    client_as, users, item, role
):
    quiz = make_quiz(make_class(item.project, users[role]), [item])
    client = client_as(role)
    keys = {"project": item.project_id, "item": item.pk, "class": quiz.school_class_id, "assignment": quiz.pk}
    pages = {name: client.get(reverse(name, args=[pk])) for name, pk in (keys | {"scheme": item.pk}).items()}
    for name, page in pages.items():
        assert levels(page), name
        for labels in levels(page):
            assert 0 < len(labels) <= MAX_TABS, labels
            assert len({"Review", "Scoring", "Grade"} & set(labels)) <= 1
    for route in DOORS[role].split():
        level = "project" if reverse(route, args=[1]).startswith("/projects/") else "item"
        assert f'href="{reverse(route, args=[keys[level]])}"' in pages[level].text


def test_a_menu_goes_by_the_name_of_its_page_that_is_open(client_as, project):
    admin = client_as("admin")
    assert "<summary>Manage</summary>" in admin.get(reverse("project", args=[project.pk])).text
    assert "<summary>API</summary>" in admin.get(reverse("tokens", args=[project.pk])).text


def test_home_leads_with_classes_for_those_who_teach(client_as, users, project):
    make_class(project, users["teacher"], "8A")
    make_class(project, users["admin"], "9B")
    home = client_as("teacher").get("/").text
    assert "<h1>Your classes</h1>" in home
    assert set(re.findall(r"\b(?:8A|9B)\b", home)) == {"8A"}
    assert "<h1>Your projects</h1>" in client_as("reviewer").get("/").text
