"""Every kind of edit, made in the browser by each role that may edit, with the mouse or the keyboard."""

import pytest
from playwright.sync_api import expect

from authoring.models import Response
from authoring.services.values import live_edits
from tests.browser.waiting import ready

RESPONSES = [
    ("The sun heats the water and the water evaporates into the air.", 2),
    ("The sun warms the water so the air soaks up the water.", 2),
    ("Water evaporates into the air.", 1),
    ("The sun heats the puddle.", 1),
    ("The water heats the sun.", 0),
    ("It sank into the ground.", 0),
    ("A dog drank it.", 0),
] * 2

editors = pytest.mark.parametrize(
    ("role", "keyboard"), [("admin", False), ("developer", False), ("teacher", True)]
)


class Editor:
    def __init__(self, page, item, keyboard=False):
        self.page, self.item, self.keyboard = page, item, keyboard
        self.panel = page.locator("#panel")
        self.main = page.locator("#workbench")

    def open(self, section="", query=""):
        self.page.goto(f"/items/{self.item.pk}/scheme/{section}{query}")
        expect(self.main.locator("nav.sections")).to_be_visible()

    def press(self, target, within=None):
        if isinstance(target, str):
            target = (within or self.main).get_by_role("button", name=target, exact=True)
        ready(self.page)
        target.press("Enter") if self.keyboard else target.click()

    def more(self, name):
        self.press(self.main.locator("details.menu summary"))
        self.press(name)

    def switch(self, name):
        self.press(name, self.panel)
        expect(self.panel.locator("[aria-current]")).to_have_text(name)

    def field(self, label):
        return self.panel.get_by_label(label, exact=True)

    def save(self, summary):
        self.press(self.panel.locator("footer button").first)
        self.shows(summary)

    def shows(self, summary):
        expect(self.main.locator(".latest")).to_contain_text(summary)
        ready(self.page)

    def tried(self, text):
        self.page.get_by_label("Try a response").fill(text)
        expect(self.page.locator("#tried .response").first).to_have_text(text)
        return self.page.locator("#tried")


@pytest.fixture
def editor_as(page_as, item):
    Response.objects.bulk_create(
        Response(item=item, text=text, human_score=score) for text, score in RESPONSES
    )
    return lambda role, keyboard=False: Editor(page_as(role), item, keyboard)


@editors
def test_key_ideas(editor_as, role, keyboard):
    editor = editor_as(role, keyboard)
    editor.open()
    editor.press("+ Add a key idea")
    editor.field("What a response says").fill("A dog drank it")
    editor.field("It is").select_option("misconception")
    expect(editor.panel).to_contain_text("2 start matching")
    editor.save("Added the misconception “A dog drank it”")
    expect(editor.main.locator("#idea")).to_contain_text("Misconception: loses 1 point")

    editor.press("Edit the idea")
    editor.field("Wording").fill("It sank into the ground")
    editor.field("Short name").fill("Sinking")
    editor.field("Points").fill("2")
    editor.field("Feedback for students").fill("Think about the sun.")
    editor.panel.get_by_label("A misconception").uncheck()
    editor.field("The sun heats the water.").check()
    editor.save("named “Sinking”; reworded as “It sank into the ground”; worth 2 points")
    expect(editor.main.locator("#idea")).to_contain_text("Counts only with “The sun heats the water”")
    expect(editor.main.locator("#idea")).to_contain_text("Think about the sun.")

    editor.more("Merge with another")
    editor.save("Merged “The sun heats the water” into “Sinking”")
    expect(editor.main.locator("svg.graph")).to_have_count(2)

    editor.more("Delete the idea")
    editor.save("Deleted “Sinking”")
    expect(editor.main.locator(".ideas li")).to_have_count(1)
    editor.press("Undo")
    editor.shows("Undid: Deleted")
    expect(editor.main.locator(".ideas li")).to_have_count(2)


@editors
def test_word_classes_and_the_queue(editor_as, role, keyboard):
    editor = editor_as(role, keyboard)
    editor.open()
    editor.press("Add an alternative for “heat”")
    editor.field("Word or phrase").fill("zaps")
    editor.save("Accepted “zaps” for “heat”")
    expect(editor.tried("The sun zapps the water")).to_contain_text("zapps → heat")

    editor.press(editor.main.locator(".chip.accepted .word"))
    editor.press(editor.panel.get_by_role("button", name="Reject"))
    editor.shows("Rejected “zaps” for “heat”")
    expect(editor.page.locator("#tried")).not_to_contain_text("→ heat")

    editor.open("suggestions/")
    first = editor.main.locator(".question").inner_text()
    for key, summary in (("a", "Accepted"), ("u", "Undid: Accepted"), ("r", "Rejected")):
        editor.page.keyboard.press(key) if keyboard else editor.main.locator(f"[data-key={key}]").click()
        editor.shows(f"{role}: {summary}")
        if key == "u":
            expect(editor.main.locator(".question")).to_have_text(first)
        else:
            expect(editor.main).not_to_contain_text(first)


@editors
def test_graphs(editor_as, role, keyboard):
    editor = editor_as(role, keyboard)
    editor.open()
    editor.press(editor.main.locator(".ideas a").nth(1))
    expect(editor.main.locator("#idea h2").first).to_contain_text("evaporates")
    edge = editor.main.get_by_role("button", name="Edge from")

    def part(name):
        # The middle of a vertex, or of an edge, is one of its words or empty space.
        found = editor.main.locator("svg.graph").get_by_role("button", name=name)
        editor.press(found if keyboard else found.locator("text"))

    for done in range(2):
        before = editor.main.get_by_role("button", name="into, ").get_attribute("aria-label")
        part("into, ")
        editor.save(f"Made “into” {'optional' if 'required' in before else 'required'}")
        assert len(live_edits(editor.item)) == done + 1
    if keyboard:
        expect(editor.main.get_by_role("button", name="into, ")).to_be_focused()
        editor.page.keyboard.press("ArrowRight")
        expect(editor.main.get_by_role("button", name="air, ").first).to_be_focused()

    part("Edge from water to evaporates")
    editor.field("Most other words between them").fill("9")
    editor.save("Put “water” up to 9 words before “evaporates”")
    part("Edge from water to evaporates, gap 9")
    editor.switch("Reverse")
    editor.save("to put “evaporates” before “water”")
    expect(editor.main.locator("figcaption")).to_contain_text("in the order of the arrows")
    part("Edge from evaporates to water")
    editor.switch("Remove")
    editor.save("Removed the edge")
    expect(edge).to_have_count(1)

    if keyboard:
        part("noun: water")
        editor.field("Must come before").select_option(label="into air")
    else:
        source, target = (editor.main.locator(".vertex .tag text").nth(at) for at in (0, 2))
        source.drag_to(target)
    editor.save("before “into air”")
    expect(edge).to_have_count(2)

    editor.press("Word order")
    editor.panel.get_by_label("order of the arrows").uncheck()
    editor.save("Turned word order off")

    for vertex, action, summary, left in (
        ("noun: into air", "Split", "Started a new vertex at “air”", 4),
        ("verb: evaporates", "Merge", "Merged “evaporates” with “into”", 3),
        ("noun: water", "Retag", "Tagged “water” as a verb", 3),
        ("verb: water", "Drop", "Dropped “water”", 2),
    ):
        part(vertex)
        editor.switch(action)
        if action == "Retag":
            editor.field("verb").check()
        editor.save(summary)
        expect(editor.main.locator(".vertex")).to_have_count(left)


@editors
def test_teaching_from_a_response(editor_as, role, keyboard):
    editor = editor_as(role, keyboard)
    editor.open("responses/", "?show=all&search=soaks")

    def teach(words, action):
        if keyboard:
            editor.press(editor.main.get_by_role("button", name="Teach from this").first)
            editor.switch(action)
            editor.panel.locator("[name=text]").fill(words)
            return
        ready(editor.page)
        # From the second letter to the last but one, since a selection grows to whole words.
        start, end = editor.main.locator(".shown-response .typed").first.evaluate(
            """(typed, words) => {
                const node = [...typed.childNodes].find((node) => node.data?.includes(words));
                return [1, words.length - 1].map((offset) => {
                    const range = new Range();
                    range.setStart(node, node.data.indexOf(words) + offset);
                    const { x, y, height } = range.getBoundingClientRect();
                    return [x, y + height / 2];
                });
            }""",
            words,
        )
        editor.page.mouse.move(*start)
        editor.page.mouse.down()
        editor.page.mouse.move(*end)
        editor.page.mouse.up()
        editor.press(action)
        expect(editor.panel.locator("[name=text]")).to_have_value(words)

    teach("the air soaks up the", "Mark as a test case")
    editor.field("The key idea").select_option(label="The water evaporates into the air.")
    expect(editor.panel).to_contain_text("A test case fails")
    editor.save("Marked some words as expressing")
    teach("air soaks", "Make an idea")
    editor.save("Added the key idea “air soaks”")
    editor.press("Undo")
    editor.shows("Undid")
    teach("soaks up", "Add to a word")
    editor.field("Stands for").select_option("evaporate")
    editor.save("Accepted “soaks up” for “evaporate”")

    editor.open()
    editor.press(editor.main.locator(".ideas a").nth(1))
    expect(editor.main.locator(".chip.accepted .word")).to_contain_text("soaks up")
    editor.press(editor.main.get_by_role("button", name="Remove the test case"))
    editor.shows("Removed a test case")


@editors
def test_marking_rules_and_regexes(editor_as, role, keyboard):
    editor = editor_as(role, keyboard)
    both = RESPONSES[0][0]
    editor.open("marking/")
    editor.press("Add a group")
    editor.field("Name").fill("Causes")
    for box in editor.panel.get_by_role("checkbox").all():
        box.check()
    editor.save("Set the group “Causes” to at most 1 point")
    expect(editor.tried(both)).to_contain_text("scheme gives 1")

    editor.press("Edit the table")
    editor.field("Points for a score of 2").fill("1")
    editor.field("Points for a score of 1").fill("")
    editor.save("0 points → 0, 1 point → 2")
    expect(editor.page.locator("#tried")).to_contain_text("scheme gives 2")
    editor.press("Delete the group Causes")
    editor.save("Deleted the group")

    editor.press("Add a rule")
    editor.field("This").select_option("words")
    editor.field("The word or phrase").fill("air")
    editor.field("Name").fill("No air")
    editor.save("Added the rule “No air”")
    expect(editor.page.locator("#tried")).to_contain_text("A rule applies: No air")
    expect(editor.page.locator("#tried")).to_contain_text("scheme gives 1")
    editor.press("Delete the rule No air")
    editor.save("Deleted the rule")

    editor.open("patterns/")
    editor.press("Write a regex")
    editor.field("Regex").fill("dog (drank|lapped")
    expect(editor.panel.get_by_role("alert")).to_contain_text("Column 5")
    expect(editor.panel.locator("mark.wrong")).to_have_text("(")
    editor.field("Regex").fill("dog (drank|lapped)")
    editor.save("Added the regex")
    for kind, button, summary in (
        ("Typed", "Delete", "Deleted the regex"),
        ("Mined", "Keep or change", "Kept the pattern"),
    ):
        editor.press(editor.main.locator(".patterns summary", has_text=kind).first)
        editor.press(button)
        editor.save(summary)


def test_a_reviewer_sees_the_evidence_and_can_change_nothing(editor_as):
    editor = editor_as("reviewer")
    for section in ("marking/", "patterns/", "responses/", "suggestions/", ""):
        editor.open(section)
        expect(editor.main.locator("[hx-get*='/edit/'], [hx-post*='/edit/'], [data-teach]")).to_have_count(0)
    expect(editor.main.locator("svg.graph")).to_be_visible()
    editor.press(editor.main.locator(".chip .word").first)
    expect(editor.panel).to_contain_text("If it is")
    expect(editor.panel.locator("footer")).to_have_count(0)


def test_the_second_of_two_people_is_told_of_the_first_and_keeps_what_she_typed(editor_as):
    first, second = editor_as("admin"), editor_as("teacher")
    for editor, name in ((first, "Heating"), (second, "Warming")):
        editor.open()
        editor.press("Edit the idea")
        editor.field("Short name").fill(name)
        expect(editor.panel).to_contain_text("If you save this")
    first.field("Points").fill("2")
    first.save("named “Heating”")

    second.press("Save", second.panel)
    expect(second.panel.get_by_role("alert")).to_contain_text("admin made this change")
    second.save("named “Warming”")
    expect(second.main.locator("#idea")).to_contain_text("2 points")


def test_a_failed_save_says_so_in_sight_and_the_tried_response_stays(editor_as):
    editor = editor_as("teacher")
    editor.page.set_viewport_size({"width": 1280, "height": 500})
    editor.open()
    editor.tried("The sun warms it")
    editor.press(editor.main.locator(".ideas a").nth(1))
    expect(editor.main.locator("#idea h2").first).to_contain_text("evaporates")
    expect(editor.page.locator("#tried")).to_contain_text("The sun warms it")

    editor.press("Edit the idea")
    editor.field("Points").fill("-2")
    expect(editor.panel.get_by_role("alert")).to_be_in_viewport(ratio=1)
    editor.field("Points").fill("2")
    expect(editor.panel).to_contain_text("If you save this")
    ready(editor.page)
    editor.page.evaluate("htmx.trigger('#panel form', 'htmx:sendError')")
    expect(editor.panel.locator(".toast.error")).to_be_in_viewport(ratio=1)
    editor.save("worth 2 points")
    expect(editor.page.get_by_label("Try a response")).to_have_value("The sun warms it")
    expect(editor.page.locator("#tried")).to_contain_text("The sun warms it")


def test_a_stale_undo_names_the_other_change_and_shows_it(editor_as):
    first, second = editor_as("admin"), editor_as("teacher")
    for editor, name in ((first, "Heating"), (second, "Warming")):
        editor.open()
        editor.press("Edit the idea")
        editor.field("Short name").fill(name)
        editor.save(f"named “{name}”")
    first.press("Undo")
    expect(first.page.locator("#toasts")).to_contain_text("teacher made this change")
    first.shows("named “Warming”")


def test_values(editor_as, item):
    Response.objects.bulk_create(
        Response(item=item, text=text) for text in ("120 mm", "12.2 cm", "12", "21 cm")
    )
    editor = editor_as("teacher")
    editor.open()
    editor.press("+ Add a key idea")
    editor.field("What a response says").fill("12 cm")
    expect(editor.panel).to_contain_text("2 start matching")
    editor.save("Added")

    editor.press("Edit the value")
    editor.field("Tolerance").fill("2 mm")
    editor.field("A number with no unit").select_option("yes")
    expect(editor.panel).to_contain_text("1 stop")
    expect(editor.panel).to_contain_text("12.2 cm")
    editor.save("within 2 mm; unit required")
    expect(editor.main.locator("#idea")).to_contain_text("from 11.8 to 12.2")
    expect(editor.tried("0.119 m")).to_contain_text("12 cm")
