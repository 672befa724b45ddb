from html import unescape

import pytest
from django.urls import reverse

from authoring.models import Item
from authoring.services.edits import last_entry

RUBRIC = "- Rust needs oxygen.\n- Paint it blue.\n- salt water\nDeduct 1 mark for untidy work."


@pytest.fixture
def rusting(item):
    Item.objects.filter(pk=item.pk).update(rubric=RUBRIC)
    item.refresh_from_db()
    return item


def correct(editor, **fields):
    fields.setdefault("seen", last_entry(editor.item))
    reply = editor.client.post(reverse("rubric_reading", args=[editor.item.pk]), fields, follow=True)
    return unescape(reply.text)


def texts(editor):
    return [idea.text for idea in editor.scheme.ideas]


def test_the_page_shows_each_lines_part_and_what_was_not_read(editor, rusting):
    page = editor(rusting).page("item")
    assert page.count("Key idea, 1 point") == 3
    assert "1 line could not be read" in page


def test_a_correction_is_an_edit_that_can_be_undone(editor, rusting):
    teacher = editor(rusting)
    assert "as a note" in correct(teacher, line="- Paint it blue.", part="note")
    assert texts(teacher) == ["Rust needs oxygen.", "salt water"]
    assert "Paint it blue" in teacher.page("scheme_history")
    correct(teacher, undo=last_entry(rusting))
    assert len(texts(teacher)) == 3


def test_a_line_called_a_note_is_no_longer_unread(editor, rusting):
    teacher = editor(rusting)
    assert "could not be read" not in correct(teacher, line="Deduct 1 mark for untidy work.", part="note")
    assert teacher.scheme.unread == ()


def test_an_edited_idea_goes_with_its_line(editor, rusting):
    teacher = editor(rusting)
    salt = teacher.scheme.ideas[2]
    teacher.save("idea", {"idea": salt.id}, **teacher.idea_form(salt, points=2))
    correct(teacher, line="- salt water", part="rejected")
    assert "salt water" not in texts(teacher)


def test_a_second_tab_is_told_of_the_first_ones_correction(editor, rusting):
    teacher = editor(rusting)
    correct(teacher, line="- salt water", part="note")
    assert "Since your page was drawn" in correct(teacher, line="- salt water", part="accepted", seen=0)
    assert rusting.edits.count() == 1


@pytest.mark.parametrize(
    "fields", [{"line": "- gone", "part": "note"}, {"line": "- salt water", "part": "x"}]
)
def test_a_correction_that_names_no_line_or_part_changes_nothing(editor, rusting, fields):
    assert "Nothing was changed" in correct(editor(rusting), **fields)
    assert not rusting.edits.exists()


def test_a_correction_lapses_with_its_line(editor, rusting):
    teacher = editor(rusting)
    correct(teacher, line="- salt water", part="note")
    Item.objects.filter(pk=rusting.pk).update(rubric="- Rust needs oxygen.")
    rusting.refresh_from_db()
    assert "That line is no longer in the rubric" in teacher.page("scheme_history")


def test_a_criterion_is_shown_as_one_in_the_workbench(editor, rusting):
    teacher = editor(rusting)
    correct(teacher, line="- Paint it blue.", part="criterion")
    assert "learned from scores, not looked for" in teacher.page(idea=teacher.scheme.ideas[1].id)


def test_an_added_line_on_quality_is_a_criterion(editor, rusting):
    teacher = editor(rusting)
    teacher.add_idea("Supports the claim with a detail from the text")
    added = teacher.scheme.ideas[-1]
    assert (added.criterion, added.points, added.words) == (True, 0, ())


def test_a_condition_is_a_rule_until_its_line_is_called_a_note(editor, item):
    line = "Max 1 if paint is mentioned"
    Item.objects.filter(pk=item.pk).update(rubric=f"- oxygen\n- water\n{line}")
    item.refresh_from_db()
    teacher = editor(item)
    assert "Caps the score at 1" in teacher.page("item")
    assert [rule.name for rule in teacher.scheme.rules] == [line]
    correct(teacher, line=line, part="note")
    assert teacher.scheme.rules == ()
