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
