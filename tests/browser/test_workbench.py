"""Every kind of edit, made in the browser by each role that may edit, with the mouse or the keyboard."""

import pytest
from playwright.sync_api import expect

from authoring.models import Response
from authoring.services.values import live_edits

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


class Desk:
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
        expect(self.page.locator(".htmx-settling, .htmx-added, .htmx-request")).to_have_count(0)

    def tried(self, text):
        self.page.get_by_label("Try a response").fill(text)
        expect(self.page.locator("#tried .response").first).to_have_text(text)
        return self.page.locator("#tried")


@pytest.fixture
def desk_as(page_as, item):
    Response.objects.bulk_create(
        Response(item=item, text=text, human_score=score) for text, score in RESPONSES
    )
    return lambda role, keyboard=False: Desk(page_as(role), item, keyboard)


@editors
def test_key_ideas(desk_as, role, keyboard):
    desk = desk_as(role, keyboard)
    desk.open()
    desk.press("+ Add a key idea")
    desk.field("What a response says").fill("A dog drank it")
    desk.field("It is").select_option("misconception")
    expect(desk.panel).to_contain_text("2 start matching")
    desk.save("Added the misconception “A dog drank it”")
    expect(desk.main.locator("#idea")).to_contain_text("Misconception: loses 1 point")

    desk.press("Edit the idea")
    desk.field("Wording").fill("It sank into the ground")
    desk.field("Short name").fill("Sinking")
    desk.field("Points").fill("2")
    desk.field("Feedback for students").fill("Think about the sun.")
    desk.panel.get_by_label("A misconception").uncheck()
    desk.field("The sun heats the water.").check()
    desk.save("named “Sinking”; reworded as “It sank into the ground”; worth 2 points")
    expect(desk.main.locator("#idea")).to_contain_text("Counts only with “The sun heats the water”")
    expect(desk.main.locator("#idea")).to_contain_text("Think about the sun.")

    desk.more("Merge with another")
    desk.save("Merged “The sun heats the water” into “Sinking”")
    expect(desk.main.locator("svg.graph")).to_have_count(2)

    desk.more("Delete the idea")
    desk.save("Deleted “Sinking”")
    expect(desk.main.locator(".ideas li")).to_have_count(1)
    desk.press("Undo")
    desk.shows("Undid: Deleted")
    expect(desk.main.locator(".ideas li")).to_have_count(2)


@editors
def test_word_classes_and_the_queue(desk_as, role, keyboard):
    desk = desk_as(role, keyboard)
    desk.open()
    desk.press("Add an alternative for “heat”")
    desk.field("Word or phrase").fill("zaps")
    desk.save("Accepted “zaps” for “heat”")
    expect(desk.tried("The sun zapps the water")).to_contain_text("zapps → heat")

    desk.press(desk.main.locator(".chip.accepted .word"))
    desk.press(desk.panel.get_by_role("button", name="Reject"))
    desk.shows("Rejected “zaps” for “heat”")
    expect(desk.page.locator("#tried")).not_to_contain_text("→ heat")

    desk.open("suggestions/")
    first = desk.main.locator(".question").inner_text()
    for key, summary in (("a", "Accepted"), ("u", "Undid: Accepted"), ("r", "Rejected")):
        desk.page.keyboard.press(key) if keyboard else desk.main.locator(f"[data-key={key}]").click()
        desk.shows(f"{role}: {summary}")
        if key == "u":
            expect(desk.main.locator(".question")).to_have_text(first)
        else:
            expect(desk.main).not_to_contain_text(first)


@editors
def test_graphs(desk_as, role, keyboard):
    desk = desk_as(role, keyboard)
    desk.open()
    desk.press(desk.main.locator(".ideas a").nth(1))
    expect(desk.main.locator("#idea h2").first).to_contain_text("evaporates")
    edge = desk.main.get_by_role("button", name="Edge from")

    def part(name):
        # The middle of a vertex, or of an edge, is one of its words or empty space.
        found = desk.main.locator("svg.graph").get_by_role("button", name=name)
        desk.press(found if keyboard else found.locator("text"))

    for done in range(2):
        before = desk.main.get_by_role("button", name="into, ").get_attribute("aria-label")
        part("into, ")
        desk.save(f"Made “into” {'optional' if 'required' in before else 'required'}")
        assert len(live_edits(desk.item)) == done + 1
    if keyboard:
        expect(desk.main.get_by_role("button", name="into, ")).to_be_focused()
        desk.page.keyboard.press("ArrowRight")
        expect(desk.main.get_by_role("button", name="air, ").first).to_be_focused()

    part("Edge from water to evaporates")
    desk.field("Most other words between them").fill("9")
    desk.save("Put “water” up to 9 words before “evaporates”")
    part("Edge from water to evaporates, gap 9")
    desk.switch("Reverse")
    desk.save("to put “evaporates” before “water”")
    expect(desk.main.locator("figcaption")).to_contain_text("in the order of the arrows")
    part("Edge from evaporates to water")
    desk.switch("Remove")
    desk.save("Removed the edge")
    expect(edge).to_have_count(1)

    if keyboard:
        part("noun: water")
        desk.field("Must come before").select_option(label="into air")
    else:
        source, target = (desk.main.locator(".vertex .tag text").nth(at) for at in (0, 2))
        source.drag_to(target)
    desk.save("before “into air”")
    expect(edge).to_have_count(2)

    desk.press("Word order")
    desk.panel.get_by_label("order of the arrows").uncheck()
    desk.save("Turned word order off")

    for vertex, action, summary, left in (
        ("noun: into air", "Split", "Started a new vertex at “air”", 4),
        ("verb: evaporates", "Merge", "Merged “evaporates” with “into”", 3),
        ("noun: water", "Retag", "Tagged “water” as a verb", 3),
        ("verb: water", "Drop", "Dropped “water”", 2),
    ):
        part(vertex)
        desk.switch(action)
        if action == "Retag":
            desk.field("verb").check()
        desk.save(summary)
        expect(desk.main.locator(".vertex")).to_have_count(left)


@editors
def test_teaching_from_a_response(desk_as, role, keyboard):
    desk = desk_as(role, keyboard)
    desk.open("responses/", "?show=all&search=soaks")

    def teach(words, action):
        if keyboard:
            desk.press(desk.main.get_by_role("button", name="Teach from this").first)
            desk.switch(action)
            desk.panel.locator("[name=text]").fill(words)
            return
        # From the second letter to the last but one, since a selection grows to whole words.
        start, end = desk.main.locator(".lesson .typed").first.evaluate(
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
        desk.page.mouse.move(*start)
        desk.page.mouse.down()
        desk.page.mouse.move(*end)
        desk.page.mouse.up()
        desk.press(action)
        expect(desk.panel.locator("[name=text]")).to_have_value(words)

    teach("the air soaks up the", "Mark as a test case")
    desk.field("The key idea").select_option(label="The water evaporates into the air.")
    expect(desk.panel).to_contain_text("A test case fails")
    desk.save("Marked some words as expressing")
    teach("air soaks", "Make an idea")
    desk.save("Added the key idea “air soaks”")
    desk.press("Undo")
    desk.shows("Undid")
    teach("soaks up", "Add to a word")
    desk.field("Stands for").select_option("evaporate")
    desk.save("Accepted “soaks up” for “evaporate”")

    desk.open()
    desk.press(desk.main.locator(".ideas a").nth(1))
    expect(desk.main.locator(".chip.accepted .word")).to_contain_text("soaks up")
    desk.press(desk.main.get_by_role("button", name="Remove the test case"))
    desk.shows("Removed a test case")


@editors
def test_marking_rules_and_regexes(desk_as, role, keyboard):
    desk = desk_as(role, keyboard)
    both = RESPONSES[0][0]
    desk.open("marking/")
    desk.press("Add a group")
    desk.field("Name").fill("Causes")
    for box in desk.panel.get_by_role("checkbox").all():
        box.check()
    desk.save("Set the group “Causes” to at most 1 point")
    expect(desk.tried(both)).to_contain_text("scheme gives 1")

    desk.press("Edit the table")
    desk.field("Points for a score of 2").fill("1")
    desk.field("Points for a score of 1").fill("")
    desk.save("0 points → 0, 1 point → 2")
    expect(desk.page.locator("#tried")).to_contain_text("scheme gives 2")
    desk.press("Delete the group Causes")
    desk.save("Deleted the group")

    desk.press("Add a rule")
    desk.field("This").select_option("words")
    desk.field("The word or phrase").fill("air")
    desk.field("Name").fill("No air")
    desk.save("Added the rule “No air”")
    expect(desk.page.locator("#tried")).to_contain_text("A rule applies: No air")
    expect(desk.page.locator("#tried")).to_contain_text("scheme gives 1")
    desk.press("Delete the rule No air")
    desk.save("Deleted the rule")

    desk.open("patterns/")
    desk.press("Write a regex")
    desk.field("Regex").fill("dog (drank|lapped")
    expect(desk.panel.get_by_role("alert")).to_contain_text("Column 5")
    expect(desk.panel.locator("mark.wrong")).to_have_text("(")
    desk.field("Regex").fill("dog (drank|lapped)")
    desk.save("Added the regex")
    for kind, button, summary in (
        ("Typed", "Delete", "Deleted the regex"),
        ("Mined", "Keep or change", "Kept the pattern"),
    ):
        desk.press(desk.main.locator(".patterns summary", has_text=kind).first)
        desk.press(button)
        desk.save(summary)


def test_a_reviewer_sees_the_evidence_and_can_change_nothing(desk_as):
    desk = desk_as("reviewer")
    for section in ("marking/", "patterns/", "responses/", "suggestions/", ""):
        desk.open(section)
        expect(desk.main.locator("[hx-get*='/edit/'], [hx-post*='/edit/'], [data-teach]")).to_have_count(0)
    expect(desk.main.locator("svg.graph")).to_be_visible()
    desk.press(desk.main.locator(".chip .word").first)
    expect(desk.panel).to_contain_text("If it is")
    expect(desk.panel.locator("footer")).to_have_count(0)


def test_the_second_of_two_people_is_told_of_the_first_and_keeps_what_she_typed(desk_as):
    first, second = desk_as("admin"), desk_as("teacher")
    for desk, name in ((first, "Heating"), (second, "Warming")):
        desk.open()
        desk.press("Edit the idea")
        desk.field("Short name").fill(name)
        expect(desk.panel).to_contain_text("If you save this")
    first.field("Points").fill("2")
    first.save("named “Heating”")

    second.press("Save", second.panel)
    expect(second.panel.get_by_role("alert")).to_contain_text("admin made this change")
    second.save("named “Warming”")
    expect(second.main.locator("#idea")).to_contain_text("2 points")


def test_a_failed_save_says_so_in_sight_and_the_tried_response_stays(desk_as):
    desk = desk_as("teacher")
    desk.page.set_viewport_size({"width": 1280, "height": 500})
    desk.open()
    desk.tried("The sun warms it")
    desk.press(desk.main.locator(".ideas a").nth(1))
    expect(desk.main.locator("#idea h2").first).to_contain_text("evaporates")
    expect(desk.page.locator("#tried")).to_contain_text("The sun warms it")

    desk.press("Edit the idea")
    desk.field("Points").fill("-2")
    expect(desk.panel.get_by_role("alert")).to_be_in_viewport(ratio=1)
    desk.field("Points").fill("2")
    expect(desk.panel).to_contain_text("If you save this")
    desk.page.evaluate("htmx.trigger('#panel form', 'htmx:sendError')")
    expect(desk.panel.locator(".toast.error")).to_be_in_viewport(ratio=1)
    desk.save("worth 2 points")
    expect(desk.page.get_by_label("Try a response")).to_have_value("The sun warms it")
    expect(desk.page.locator("#tried")).to_contain_text("The sun warms it")


def test_a_stale_undo_names_the_other_change_and_shows_it(desk_as):
    first, second = desk_as("admin"), desk_as("teacher")
    for desk, name in ((first, "Heating"), (second, "Warming")):
        desk.open()
        desk.press("Edit the idea")
        desk.field("Short name").fill(name)
        desk.save(f"named “{name}”")
    first.press("Undo")
    expect(first.page.locator("#toasts")).to_contain_text("teacher made this change")
    first.shows("named “Warming”")
