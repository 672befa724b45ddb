"""A teacher sets up a class and its quiz."""

from playwright.sync_api import expect

from authoring.models import Assignment
from tests.app.classes.exports import canvas
from tests.quizzes import make_class
from tests.scoring.formats import samples


def choose(page, label, data, name="Water Quiz Student Analysis Report.csv"):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def test_an_export_becomes_an_assignment_in_two_page_loads_and_nothing_typed_is_lost(page_as, project):
    page, loads = page_as("teacher"), []
    page.goto("/classes/")
    page.on("load", loads.append)
    choose(page, "Its export", samples.PARTLY_GRADED)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Your model answer").fill("Ice is less dense than water.")
    with page.expect_response(lambda reply: reply.status == 204):
        page.get_by_label("The new class’s name").fill("Year 8")
    page.get_by_label("What to do with question 2").focus()
    page.get_by_label("What to do with question 2").select_option("Grade it here")
    expect(page.locator("#rubric-1")).to_be_visible()
    page.get_by_label("Your model answer to question 2").fill("Steam")
    with page.expect_response(lambda reply: reply.status == 204):
        page.keyboard.press("Tab")
    assert len(loads) == 1
    page.reload()
    page.get_by_role("button", name="Make the assignment").dblclick()
    page.wait_for_url("**/assignments/*/")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Water")
    quiz = Assignment.objects.get(school_class__project=project)
    assert [each.item.rubric for each in quiz.questions.all()] == ["Ice is less dense than water.", "Steam"]
    assert (quiz.school_class.name, len(loads)) == ("Year 8", 3)
    page.go_back()
    expect(page).to_have_url(quiz.get_absolute_url())


def test_what_is_typed_while_a_preview_refreshes_stays(page_as, project, users):
    page, held = page_as("teacher"), []
    page.goto(make_class(project, users["teacher"]).get_absolute_url())
    choose(page, "Its export", samples.PARTLY_GRADED)
    page.get_by_role("button", name="Preview").click()
    answer = page.get_by_label("Your model answer to question 1")
    expect(answer).to_be_visible()
    page.route(page.url, lambda route: held.append(route), times=1)
    page.get_by_label("What to do with question 2").select_option("Grade it here")
    while not held:
        page.wait_for_timeout(20)
    page.get_by_label("Allow half points").check(force=True)
    answer.press_sequentially("Ice is dense.")
    for _ in " dense.":
        answer.press("ArrowLeft")
    held[0].continue_()
    expect(page.get_by_label("Your model answer to question 2")).to_be_visible()
    page.keyboard.type(" less")
    expect(answer).to_have_value("Ice is less dense.")
    expect(page.get_by_label("Allow half points")).to_be_checked()


def audit_setup(auditor, page):
    """Every page of setting up, for the test of accessibility."""
    auditor.visit(page, "upload_new")
    auditor.visit(page, "class_new")
    page.get_by_label("Name").fill("8C")
    page.get_by_label("Or paste the students").fill("S 1\nS 2\nS 2\nS 3")
    page.get_by_role("button", name="Make the class").click()
    auditor.check(page, "text=Is each of these one student?")
    class_id = page.url.split("/")[-3]
    page.get_by_role("link", name="Edit S 1").click()
    auditor.check(page, "text=On the list twice?")
    for route in ("class_settings", "assignment_write", "assignment_new"):
        auditor.visit(page, route, class_id)
    choose(
        page, "The quiz’s export", canvas((1, 1, "It is less dense.", 2, "Up.", 0), (2, 1, "Air.", 1, "", 0))
    )
    page.get_by_role("button", name="Preview").click()
    auditor.check(page, "text=More than one student is called")
    page.get_by_label("S 2 (502)").select_option(index=2)
    auditor.check(page, "#preview:not(:has(#skip-problems))")
    page.get_by_role("button", name="Make the assignment").click()
    auditor.check(page, "h1:has-text('Water')")
    quiz = Assignment.objects.get(school_class=class_id)
    for route in ("assignment_setup", "assignment_upload", "question_new"):
        auditor.visit(page, route, quiz.pk)
    auditor.visit(page, "question_edit", quiz.questions.first().pk)
    auditor.visit(page, "class", class_id)
    auditor.visit(page, "classes")
