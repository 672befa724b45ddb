"""The teacher's journey: from a paste to the class summary, by keyboard."""

from functools import partial

from playwright.sync_api import expect

from authoring.models import HumanScore, Item
from authoring.services.demo import load_demo_quiz
from tests.browser.waiting import ready, ready_to_grade
from tests.quizzes import make_class, make_quiz

BOTH = "The sun heats the water and the water evaporates"
ANSWERS = [
    f"{BOTH}.",
    f"{BOTH} today.",
    "The ground soaks it up.",
    "The ground soaks up the puddle.",
    "The sun heats the water.",
    "idk",
]


def turn(page, *keys):
    """Press the keys, and wait until the group has been replaced and is ready for the next."""
    ready(page)
    old = page.locator("#grading > div").first.element_handle()
    for key in keys:
        page.keyboard.press(key)
    old.wait_for_element_state("hidden")
    ready_to_grade(page)


def test_a_teacher_grades_a_pasted_class_by_keyboard(page_as, users):
    page = page_as("teacher")
    page.goto("/")
    page.get_by_role("link", name="Paste answers instead").click()
    page.get_by_label("Or paste the answers").fill(
        "\n".join(f"pupil-{n}\t{text}" for n, text in enumerate(ANSWERS))
    )
    page.get_by_role("button", name="Preview").click()
    for label, typed in (
        ("The question", "Where does a puddle go on a hot day?"),
        ("Your model answer to question 1", "The sun heats the water. The water evaporates."),
        ("Points for question 1", "2"),
    ):
        field = page.get_by_label(label).first
        if field.input_value() != typed:
            with page.expect_response(lambda reply: reply.status == 204):
                field.fill(typed)
                field.blur()
    page.get_by_role("button", name="Make the assignment").click()
    page.get_by_role("link", name="Grade by question").press("Enter")
    group, rows = page.locator("#group"), page.locator(".wordings li")
    expect(group).to_contain_text("Suggested score")
    ready_to_grade(page)
    assert "pupil-" not in page.content()
    item = Item.objects.filter(created_by=users["teacher"]).latest("pk")

    press = partial(turn, page)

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
    ready_to_grade(page)

    for count in (5, 6):
        page.keyboard.press("Escape")  # Or a 0 that came soon enough after a 1 would be taken for 10.
        press("1" if "sun" in rows.inner_text() else "0")
        graded(count)
    expect(page.get_by_role("link", name="Hand it back")).to_be_visible()
    page.get_by_role("link", name="Class summary").click()
    chart = page.locator("section", has_text="Ideas stated and missed")
    expect(chart.locator(".tally").last).to_have_text("The water evaporates 2 of 5")
    expect(page.locator("section", has_text="Common wrong answers")).to_contain_text("ground soaks")
    expect(page.get_by_role("row", name="pupil-2")).to_contain_text("Look up 1 word")
    assert list(item.responses.order_by("pk").values_list("human_score", flat=True)) == [2, 2, 0, 0, 1, 0]
    assert HumanScore.objects.filter(response__item=item, score=1, comment__startswith="Look up").exists()


def test_a_teacher_marks_deducts_reprices_and_changes_question_without_leaving_the_keys(page_as, project):
    quiz = load_demo_quiz(project)
    seasons = quiz.questions.all()[1]
    answer = seasons.item.responses.get(text="The Earth is tilted.")
    page, loads = page_as("teacher"), []
    page.goto(f"/questions/{seasons.pk}/grade/?show={answer.pk}")
    confirm = page.locator("#confirm")
    expect(confirm).to_be_visible()
    ready_to_grade(page)
    page.on("load", loads.append)

    page.keyboard.press("c")
    page.keyboard.type("Say why.")
    page.keyboard.press("Tab")
    page.keyboard.type("1")
    page.keyboard.press("Enter")
    for key, idea, states in (("a", "axis", False), ("s", "Sunlight", True), ("d", "longer", True)):
        box = page.locator(".idea", has_text=idea)
        if box.is_checked() != states:
            turn(page, key)
        expect(box).to_be_checked(checked=states)
    expect(confirm).to_have_text("Give 1")
    turn(page, "Enter")
    answer.refresh_from_db()
    assert answer.human_score == 1
    offered = int(confirm.get_attribute("value"))
    page.keyboard.press("q")
    expect(confirm).to_have_text(f"Give {max(offered - 1, 0)}")

    turn(page, "n")
    expect(page.locator(".asking")).to_contain_text("cyclist")
    expect(page).to_have_url(f"/questions/{quiz.questions.last().pk}/grade/")
    turn(page, "b")
    expect(page.get_by_role("navigation", name="Students")).to_contain_text("Q01 student 1 of 18")
    turn(page, "2")
    expect(page.locator(".asking")).to_contain_text("warmer in summer")
    turn(page, "Shift+N")
    turn(page, "n")
    expect(page.locator("#group")).to_contain_text("closer to the Sun")
    assert not loads

    page.keyboard.press("m")
    page.get_by_label("Points for “Say why.”").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#preview")).to_contain_text("1 → 0")
    page.get_by_role("button", name="Save and update").dblclick()
    expect(page.get_by_text("Last: new points and comments")).to_be_visible()
    turn(page, "u")
    assert list(answer.human_scores.order_by("pk").values_list("score", flat=True)) == [1, 0, 1]


def test_a_long_group_keeps_the_current_response_and_its_findings_in_sight(page_as, users, project, item):
    story = f"{BOTH} into the air. " + "That is why the puddle is gone by noon on a sunny day. " * 2
    school_class = make_class(project, users["teacher"], size=8)
    quiz = make_quiz(school_class, [item], [[f"{story}Seen {n} times."] for n in range(2, 10)])
    page = page_as("teacher", viewport={"width": 1280, "height": 800})
    page.goto(f"/questions/{quiz.questions.get().pk}/grade/")
    expect(page.locator(".wordings li")).to_have_count(8)
    ready_to_grade(page)
    is_uncovered = """(element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const x = (left + right) / 2;
      return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(x, y)));
    }"""
    for key in "j" * 7 + "k" * 7:
        page.keyboard.press(key)
        for part in (".wordings .current", ".decision h3", ".idea:visible >> nth=-1", "#confirm"):
            assert page.locator(part).evaluate(is_uncovered), part


def audit_grading(auditor, page, project):
    """Every page of grading an assignment and learning from it, for the test of accessibility."""
    quiz = load_demo_quiz(project)
    question = quiz.questions.all()[1]
    auditor.visit(page, "assignment", quiz.pk)
    auditor.visit(page, "assignment_grade", quiz.pk, ready="#group")
    auditor.visit(page, "question_grade", question.pk, ready="text=about key ideas")
    ready_to_grade(page)
    page.get_by_label("Comment (optional)").fill("Say why.")
    page.get_by_label("Points off").fill("1")
    turn(page, "Enter", "0")
    turn(page, "i")
    auditor.check(page, "#doubt-title")
    turn(page, "b")
    auditor.check(page, "label.chip, [aria-label=Students]")
    auditor.visit(page, "question_grade_prices", question.pk)
    page.get_by_label("Points for “Say why.”").fill("0")
    page.keyboard.press("Enter")
    auditor.check(page, "#preview")
    auditor.visit(page, "grade_prices", question.item_id)
    auditor.visit(page, "question_grade_summary", question.pk, ready=".share")
    auditor.visit(page, "learn", quiz.pk, ready=".share")
    auditor.visit(page, "gradebook", quiz.school_class_id)
    auditor.visit(page, "student", question.item.responses.exclude(human_score=None).first().student_id)
