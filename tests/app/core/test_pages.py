import re
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.html import escape, strip_tags
from hypothesis import given
from hypothesis import strategies as st

from authoring.models import Project
from authoring.services.deletion import delete_project
from authoring.services.demo import load_demo
from authoring.services.invitations import invite_first_admin
from authoring.templatetags.pages import Highlight, gist, highlight
from authoring.templatetags.prose import typeset
from scoring.text.tokens import Span

HTMX = {"HX-Request": "true", "HX-Current-URL": "http://testserver/items/1/"}


@pytest.mark.parametrize(
    ("spans", "html"),
    [
        ([], "ice &lt;melts"),
        ([Span(0, 3)], '<mark class="found">ice</mark> &lt;melts'),
        ([Span(0, 2), Span(1, 3)], '<mark class="found">ice</mark> &lt;melts'),
        ([Span(5, 99)], 'ice &lt;<mark class="found">melts</mark>'),
        (
            [Span(0, 3), Highlight(2, 3, "repair", "<e")],
            '<mark class="found">ic</mark><mark class="found repair" title="&lt;e">e</mark> &lt;melts',
        ),
    ],
)
def test_highlights(spans, html):
    assert highlight("ice <melts", spans) == f'<span class="typed">{html}</span>'


@given(st.text("ab <>&\"'", max_size=12), st.lists(st.builds(Span, st.integers(-2, 14), st.integers(-2, 14))))
def test_highlighting_never_changes_the_text(text, spans):
    assert re.sub("<[^>]*>", "", highlight(text, spans)) == escape(text)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("Ice  floats.", "Ice floats."),
        ("Heat moves through a solid by conduction.", "Heat moves … by conduction."),
        ("Heat moves through a liquid by convection.", "Heat moves … by convection."),
        ("x" * 40, f"{'x' * 15} … {'x' * 12}"),
    ],
)
def test_a_long_label_keeps_both_of_its_ends(text, short):
    assert gist(text, 30) == short


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Why?\r\nSay <b>.", '<p class="prose">Why?\nSay &lt;b&gt;.</p>'),
        ("Ideas:\n- a - b\n• <i>", '<p class="label">Ideas:</p><ul><li>a - b</li><li>&lt;i&gt;</li></ul>'),
        ("2 points\nBoth.", '<p class="label">2 points</p><p class="prose">Both.</p>'),
        ("-3 is less\n\nx = a | b", '<p class="prose">-3 is less</p><p class="prose">x = a | b</p>'),
        (
            "a | <\n1 | {}",
            '<div class="scroll"><table><tr><td>a</td><td>&lt;</td></tr>'
            "<tr><td>1</td><td>{}</td></tr></table></div>",
        ),
    ],
)
def test_a_rubric_is_set_with_its_lists_and_tables(text, html):
    assert typeset(text) == f'<div class="typeset">{html}</div>'


@pytest.mark.parametrize(
    ("path", "tab"),
    [
        ("/items/{item}/edit/", "Overview"),
        ("/items/{item}/upload/", "Responses"),
        ("/items/{item}/scheme/history/", "Scheme"),
        ("/projects/{project}/items/new/", "Items"),
        ("/projects/{project}/imports/new/", "Imports"),
    ],
)
def test_one_tab_says_where_she_is(item, client_as, path, tab):
    page = client_as("admin").get(path.format(item=item.pk, project=item.project_id)).text
    tabs = page.partition('class="bar doors"')[2].partition("</nav>")[0]
    assert re.findall('aria-current="page">([^<]*)', tabs) == [tab]


def test_a_weak_password_is_told_of_under_the_password(db, client):
    link = invite_first_admin()
    form = client.post(link, {"username": "head", "password1": "123", "password2": "123"}).context["form"]
    assert list(form.errors) == ["password1"]


def test_a_demo_that_was_deleted_stays_deleted(users):
    load_demo()
    delete_project(project=Project.objects.get(is_demo=True), actor=users["admin"])
    load_demo()
    assert not Project.objects.filter(is_demo=True).exists()


def test_no_template_has_inline_script_or_style_or_loads_from_another_host():
    forbidden = r"<style|\sstyle=|\son[a-z]+=\"|hx-on|<script(?![^>]*src=)|(?:src|href)=\"(?:https?:)?//"
    templates = list(Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html"))
    inline = [path.name for path in templates if re.search(forbidden, path.read_text(encoding="utf-8"))]
    # That one is a file to download, which must carry its own styles.
    assert inline == ["printable.html"]


def test_a_fragment_that_needs_a_sign_in_sends_the_whole_page_there(client_as):
    assert client_as(None).get("/jobs/1/", headers=HTMX)["HX-Redirect"] == "/sign-in/?next=/items/1/"


def test_bad_input_is_a_page_or_under_htmx_a_message_over_the_page(item, client_as):
    def train(**options):
        return client_as("admin").post(f"/items/{item.pk}/train/", {"recipe": "<b>"}, **options)

    page, fragment = train(), train(headers=HTMX)
    assert (page.status_code, fragment.status_code, fragment["HX-Reswap"]) == (400, 400, "none")
    assert all("no recipe &#x27;&lt;b&gt;" in each.text for each in (page, fragment))


def test_a_refusal_names_the_roles_that_may(item, client_as):
    assert "admin or item developer" in strip_tags(client_as("teacher").post(f"/items/{item.pk}/train/").text)


def test_nul_in_a_search_is_refused_before_it_reaches_the_database(item, client_as):
    assert client_as("teacher").get(f"/items/{item.pk}/responses/", {"q": "a\0"}).status_code == 400
