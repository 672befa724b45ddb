from playwright.sync_api import expect


def test_an_invited_colleague_joins_and_sees_the_project(page_as, project, demo_item):
    admin = page_as("admin")
    admin.goto(f"/projects/{project.pk}/members/")
    admin.get_by_label("Role", exact=True).select_option("Reviewer")
    admin.get_by_role("button", name="Make a link").click()

    guest = page_as(None)
    guest.goto(admin.get_by_label("The link").input_value())
    guest.get_by_label("Username").fill(f"guest{project.pk}")
    guest.get_by_label("Password", exact=True).fill("puddles dry slowly")
    guest.get_by_label("Password confirmation").fill("puddles dry slowly")
    guest.get_by_role("button", name="Create account").click()

    guest.get_by_role("link", name="condensation").click()
    expect(guest.get_by_role("button", name="Train")).to_have_count(0)
    guest.get_by_role("link", name="Responses", exact=True).click()
    guest.get_by_label("Search").fill("sweat just like people")
    expect(guest.get_by_text("1 response", exact=True)).to_be_visible()
