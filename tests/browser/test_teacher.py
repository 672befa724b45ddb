"""The teacher's journey: from a paste to the class summary, by keyboard."""

from playwright.sync_api import expect

from authoring.models import HumanScore, Item

BOTH = "The sun heats the water and the water evaporates"
ANSWERS = [
    f"{BOTH}.",
    f"{BOTH} today.",
    "The ground soaks it up.",
    "The ground soaks up the puddle.",
    "The sun heats the water.",
    "idk",
]
FIRST_READING = 120_000


def test_a_teacher_grades_a_pasted_class_by_keyboard(page_as, users):
    page = page_as("teacher")
    page.goto("/")
    page.get_by_role("link", name="Grade one question").click()
    page.get_by_label("The question").fill("Where does a puddle go on a hot day?")
    page.get_by_label("Your model answer").fill("The sun heats the water. The water evaporates.")
    page.get_by_label("The responses").fill("\n".join(f"pupil-{n}\t{text}" for n, text in enumerate(ANSWERS)))
    page.get_by_role("button", name="Start grading").click()
    group, rows = page.locator("#group"), page.locator(".wordings li")
    expect(group).to_contain_text("Suggested score", timeout=FIRST_READING)
    assert "pupil-" not in page.content()
    item = Item.objects.filter(created_by=users["teacher"]).latest("pk")

    def press(*keys):
        """Each time, until the group has been replaced and is ready for the next key."""
        old = page.locator("#grading > div").first.element_handle()
        for key in keys:
            page.keyboard.press(key)
        old.wait_for_element_state("hidden")
        expect(page.locator("#grading.htmx-settling, #grading .htmx-added")).to_have_count(0)

    def put_off_until(text):
        for _ in ANSWERS:
            if not rows.filter(has_text=text).count():
                press("l")
        expect(rows.filter(has_text=text)).to_have_count(2)

    def graded(count):
        expect(page.get_by_text(f"{count} of 6 graded")).to_be_visible()

    put_off_until("ground soaks")
    page.keyboard.press("c")
    page.keyboard.type("Look up 1 word: evaporation.")
    press("Enter", "0")
    graded(2)
    press("u")
    graded(0)
    expect(rows).to_have_count(2)
    expect(page.get_by_label("Comment (optional)")).to_have_value("Look up 1 word: evaporation.")
    press("0")

    put_off_until(BOTH)
    expect(group).to_contain_text("Suggested score: 2")
    expect(group.locator("mark.found").first).to_be_visible()
    press("j", "x", "Enter")
    graded(3)
    expect(rows).to_have_count(1)
    press("q", "-", "Enter")
    notice = page.get_by_role("alert")
    expect(notice).to_contain_text("You gave two similar answers different scores")
    notice.get_by_role("button", name="Give both 2").click()
    expect(notice).to_have_count(0)
    expect(page.locator("#grading .htmx-added")).to_have_count(0)

    for count in (5, 6):
        press("1" if "sun" in rows.inner_text() else "0")
        graded(count)
    page.keyboard.press("Enter")
    expect(page.locator("section", has_text="Ideas most often missed").locator(".tally").first).to_have_text(
        "The water evaporates 4 of 6"
    )
    expect(page.locator("section", has_text="Common wrong answers")).to_contain_text("ground soaks")
    expect(page.get_by_role("row", name="pupil-2")).to_contain_text("Look up 1 word")
    assert list(item.responses.order_by("pk").values_list("human_score", flat=True)) == [2, 2, 0, 0, 1, 0]
    assert HumanScore.objects.filter(response__item=item, score=1, comment__startswith="Look up").exists()
