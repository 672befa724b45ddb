import pytest
from django.urls import reverse

from scoring.screening.english import english


@pytest.mark.parametrize("page", ["item", "review", "upload_new"])
def test_the_page_before_starts_loading_the_tools_once(page, client_as, item, preloaded):
    url, teacher = reverse(page, args=[item.pk] * (page != "upload_new")), client_as("teacher")
    teacher.get(url)
    loading = preloaded["short_answer"]
    teacher.get(url)
    assert preloaded == {"short_answer": loading}


def test_other_pages_and_outsiders_load_nothing(client_as, item, preloaded):
    assert client_as("teacher").get(reverse("projects")).status_code == 200
    assert client_as(None).get(reverse("item", args=[item.pk])).status_code == 302
    assert not preloaded


@pytest.mark.parametrize("kind", ["short_answer", "paraphrase"])
def test_loading_leaves_the_tools_in_memory(kind, client_as, item, preloaded):
    item.kind, item.stimulus = kind, "Ice floats."
    item.save()
    client_as("teacher").get(reverse("item", args=[item.pk]))
    english.cache_clear()
    preloaded[kind]()
    assert english.cache_info().currsize == 1
