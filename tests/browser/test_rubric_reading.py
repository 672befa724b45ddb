from playwright.sync_api import expect

from authoring.models import Item
from tests.browser.auditing import Auditor

RUBRIC = """Any two from:
- iron reacts with oxygen (accept: air)
- water is needed / moisture is needed
- salt speeds it up
- Uses correct terminology
Do not accept: rot
Deduct 1 mark for untidy work."""


def test_one_click_corrects_a_line_and_another_undoes_it(page_as, item):
    Item.objects.filter(pk=item.pk).update(rubric=RUBRIC)
    audit = Auditor()
    page = audit.watch(page_as("teacher"))
    audit.visit(page, "item", item.pk, ready="#rubric")
    line = page.locator("#line-4")
    line.get_by_role("button", name="Note").dblclick()
    expect(line).to_contain_text("Corrected by")
    expect(page.locator("#rubric")).to_contain_text("It gives 2 key ideas")
    line.get_by_role("button", name="Undo").click()
    expect(line).to_contain_text("Key idea, 1 point")
    assert item.edits.count() == 2
    assert not audit.findings
