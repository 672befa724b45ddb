from django.urls import reverse
from playwright.sync_api import expect


def test_a_click_waits_for_the_pages_scripts(page_as):
    page = page_as(None)
    page.route("**/rubricate.js", lambda route: None)  # Held until it is unrouted.
    with page.expect_request("**/rubricate.js"):
        page.goto("/sign-in/", wait_until="commit")
    button = page.get_by_role("button", name="Sign in")
    expect(button).to_be_disabled()
    page.unroute("**/rubricate.js")
    expect(button).to_be_enabled()


def test_a_click_waits_for_a_part_that_is_being_fetched(page_as, item):
    page = page_as("admin")
    check = f"**{reverse('data_check', args=[item.pk])}"
    item.responses.create(text="It dries.", human_score=1)
    page.route(check, lambda route: None)
    with page.expect_request(check):
        page.goto(item.get_absolute_url())
    button = page.get_by_role("button", name="Train", exact=True)
    expect(button).to_be_disabled()
    page.unroute(check)
    expect(button).to_be_enabled()
