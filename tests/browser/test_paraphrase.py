"""Paraphrase items from a file to the review queue, and practice from both sides."""

import csv
import io

from playwright.sync_api import expect

from authoring.models import Item
from tests.browser.test_files import choose_file
from tests.scoring.paraphrase.pairs import rated_pairs

PAIRS = list(rated_pairs())


def test_a_student_practises_and_the_teacher_watches_then_revokes(page_as, project):
    source, good = PAIRS[0][:2]
    item = Item.objects.create(
        project=project, name="fox", kind="paraphrase", stimulus=source, min_score=1, max_score=6
    )
    teacher, student = page_as("teacher"), page_as(None)
    teacher.goto(f"/items/{item.pk}/")
    teacher.get_by_role("link", name="Practice").click()
    teacher.get_by_role("button", name="Open a practice link").click()
    student.goto(teacher.get_by_label("The practice link").input_value())

    student.get_by_label("Your name").fill("student-7")
    for text, verdict in ((PAIRS[2][1], "The meaning has changed"), (good, "A good paraphrase")):
        student.get_by_label("Your answer").fill(text)
        student.get_by_role("button", name="Check my answer").click()
        expect(student.get_by_role("heading", name=verdict)).to_be_visible()

    teacher.reload()
    expect(teacher.get_by_role("row").filter(has_text=good)).to_contain_text("student-7")
    teacher.on("dialog", lambda dialog: dialog.accept())
    teacher.get_by_role("button", name="Revoke the link").click()
    expect(teacher.get_by_text("Practice is off")).to_be_visible()
    student.get_by_role("button", name="Check my answer").click()
    expect(student.get_by_text("This practice link is closed")).to_be_visible()
    expect(student.get_by_label("Your answer")).to_have_value(good)


def test_a_file_of_pairs_is_trained_reported_and_reviewed_like_any_item(page_as, project):
    source = PAIRS[0][0]
    rows = [[source, f"{row[1]} {word}", row[2]] for row in PAIRS[:4] for word in ("", "Yes.", "Truly.")]
    rows.append([source, "The fox was caught by the rabbit at the river.", 6])
    file = io.StringIO()
    csv.writer(file).writerows([["Clean_Target_Sentence", "Clean_Utterance", "Paraphrase_Quality"], *rows])
    page = page_as("admin")
    page.goto(f"/projects/{project.pk}/imports/new/")
    choose_file(page, "A file of responses", "pairs.csv", file.getvalue().encode())
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import 13 responses").click()
    expect(page.get_by_role("link", name="Get this file back with scores")).to_be_visible()

    page.goto(project.items.get().get_absolute_url())
    page.get_by_role("button", name="Train").click()
    page.get_by_role("link", name="Open the misscored responses").click()
    page.get_by_role("button", name="Start reviewing").click()
    expect(page.get_by_text("have changed places").first).to_be_visible()
    expect(page.locator("mark.wrong", has_text="rabbit").first).to_be_visible()
