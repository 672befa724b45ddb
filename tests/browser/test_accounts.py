from playwright.sync_api import expect

from authoring.models import Run, User
from authoring.services.invitations import invite
from authoring.services.publishing import publish
from tests.browser.auditing import Auditor
from tests.browser.waiting import ready
from tests.deployment.classroom import add_responses, train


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
    expect(guest.get_by_role("heading", level=1)).to_contain_text("condensation")
    ready(guest)
    expect(guest.get_by_role("button", name="Train")).to_have_count(0)
    guest.get_by_role("link", name="Responses", exact=True).click()
    guest.get_by_label("Search").fill("sweat just like people")
    expect(guest.get_by_text("1 response", exact=True)).to_be_visible()


def test_a_project_is_handed_over_and_a_member_learns_that_she_is_one(page_as, project, users):
    auditor = Auditor()
    users["site"] = User.objects.create_superuser(f"site{project.pk}")
    leaver = User.objects.create_user(f"leaver{project.pk}")
    project.memberships.filter(role="admin").update(user=leaver)

    member = auditor.watch(page_as("teacher"))
    member.goto(invite(actor=leaver, project=project, role="admin"))
    auditor.check(member, "text=already in")

    page = auditor.watch(page_as("site"))
    page.goto(f"/accounts/?q={leaver.username}")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Switch off").click()
    auditor.check(page, "text=Who takes over")
    page.get_by_label(project.name).select_option("teacher")
    page.get_by_role("button", name="Hand over").click()
    expect(page.get_by_text("Switched off")).to_be_visible()
    assert project.memberships.get(user=users["teacher"]).role == "admin"
    assert not auditor.findings


def test_deleting_a_student_leads_to_a_model_that_never_saw_her(page_as, users, item, wait_for_jobs):
    add_responses(item)
    old = train(item)
    wait_for_jobs()
    publish(run=Run.objects.get(pk=old.pk), actor=users["admin"], reason="It is a test.")
    auditor = Auditor()
    page = auditor.watch(page_as("admin"))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/projects/{item.project_id}/settings/?student=S0")
    page.get_by_role("button", name="Delete student").click()
    auditor.check(page, "#deleted-work")
    page.get_by_role("button", name="Retrain without").click()
    auditor.check(page, "text=Retrained as")
    page.get_by_role("button", name="Replace and delete").click()
    expect(page.get_by_text("Deleted 1 model")).to_be_visible()
    assert Run.objects.get(pk=old.pk).model is None
    assert not auditor.findings
