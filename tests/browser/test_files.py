"""From a rubric document and a quiz tool's export, back out to a gradebook."""

import openpyxl
from playwright.sync_api import expect

from tests.browser.waiting import ready
from tests.scoring.formats import samples
from tests.scoring.formats.test_rubrics import word_file


def choose_file(page, label, name, data):
    page.get_by_label(label).set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )


def test_a_rubric_becomes_an_item_and_takes_its_own_rows_of_a_file(page_as, project):
    page = page_as("developer")
    page.goto(f"/projects/{project.pk}/items/new/")
    choose_file(page, "Upload it", "puddles.docx", word_file())
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_label("Highest score")).to_have_value("2")
    expect(page.get_by_alt_text("Picture 1 of the document")).to_be_visible()
    page.get_by_role("button", name="Create the item").click()

    page.get_by_role("link", name="Upload responses").first.click()
    data = b"set;who;answer;mark;item\nx;s1;It dried.;1,5;4\nx;s2;It sank.;7;4\nx;s3;Salt.;0;5\n"
    choose_file(page, "A file of responses", "class.csv", data)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="Import")).to_have_attribute("disabled", "")
    page.get_by_role("radio", name="4").check()
    expect(page.get_by_text("The score is 7, but item 'Puddles' is scored 0-2.")).to_be_visible()
    page.get_by_label("who", exact=True).select_option("Student id")
    page.get_by_label("Go on without the rows that have problems").check()
    page.get_by_role("button", name="Import 1 response").click()
    expect(page.get_by_text("Left out for their problems: row 3.")).to_be_visible()
    stored = project.items.get().responses.values_list("student__key", "text", "human_score")
    assert list(stored) == [("s1", "It dried.", 1.5)]


def test_a_quiz_export_makes_its_items_comes_back_and_is_undone(page_as, project):
    page = page_as("admin")
    page.goto(f"/projects/{project.pk}/imports/new/")
    choose_file(page, "A file of responses", "quiz.xlsx", samples.MICROSOFT)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Microsoft Forms quiz: 2 rows.")).to_be_visible()
    page.get_by_role("button", name="Import 2 responses").click()
    page.get_by_role("link", name="Get this file back with scores").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="quiz.xlsx for Excel").click()
    with download.value.path().open("rb") as file:
        first = [cell.value for cell in openpyxl.load_workbook(file).active[2]]
    assert (first[7], first[10:12]) == ("=less dense", [2, "person"])

    page.go_back()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("This import was undone.")).to_be_visible()
    assert not project.items.exists()


def test_a_token_is_shown_once_works_and_is_revoked(page_as, project):
    page = page_as("admin")
    page.goto(f"/projects/{project.pk}/tokens/")
    page.get_by_label("What will use it?").fill("Quiz bridge")
    page.get_by_role("button", name="Make a token").click()
    headers = {"Authorization": f"Bearer {page.get_by_label('The new token').input_value()}"}
    assert page.request.get("/api/v1/items", headers=headers).status == 200
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke Quiz bridge").click()
    expect(page.get_by_text("No program has access")).to_be_visible()
    assert page.request.get("/api/v1/items", headers=headers).status == 401
    page.get_by_role("link", name="API reference").click()
    expect(page.get_by_role("heading", name="/api/v1/paraphrases")).to_be_visible()


def test_the_zeros_of_a_canvas_quiz_are_scores_only_once_she_says_so(page_as, project):
    page = page_as("admin")
    page.goto(f"/projects/{project.pk}/imports/new/")
    choose_file(page, "A file of responses", "quiz.csv", samples.PARTLY_GRADED)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("the zeros are scores").check()
    ready(page)
    expect(page.get_by_label("the zeros are scores")).to_be_checked()
    page.get_by_label("Item for 813").select_option("A new item")
    page.get_by_role("button", name="Import 8 responses").click()
    expect(page.get_by_role("link", name="Get this file back with scores")).to_be_visible()
    assert project.items.filter(responses__human_score=0).count() == 5
