import re
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.html import escape, strip_tags
from hypothesis import given
from hypothesis import strategies as st

from authoring.templatetags.pages import Highlight, highlight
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
