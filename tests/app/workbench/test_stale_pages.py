"""Nobody's edit is lost to a page that was drawn before it, and History shows what no longer applies."""

import pytest

from authoring.services.edits import last_entry


def change(editor, kind, idea):
    if kind == "points":
        return editor.save("idea", {"idea": idea.id}, **editor.idea_form(idea, points=2))
    if kind == "rule":
        return editor.save("rule", when_missing="has", subject=idea.id, action="cap", score="1")
    if kind == "regex":
        return editor.save("regex", regex="sunshine", idea_of=idea.id)
    if kind == "wording":
        return editor.save("add-idea", text="Sunshine warms it", role=idea.id)
    return editor.save("word", {"idea": idea.id, "wording": 0, "word": idea.words[0].id})


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        *(
            (theirs, mine)
            for theirs in ("points", "rule", "regex", "wording")
            for mine in ("delete-idea", "merge")
        ),
        ("word", "drop"),
        ("word", "join"),
    ],
)
def test_a_stale_removal_names_what_it_would_remove(editor, item, theirs, mine):
    first, second = editor(item, "admin"), editor(item)
    idea, other = first.scheme.ideas
    entry = change(first, theirs, idea)
    about = {"idea": other.id if mine == "merge" else idea.id, "wording": 0, "vertex": 0, "seen": 0}
    fields = {"other": idea.id if mine == "merge" else 1}
    assert f"admin made this change: {entry.summary}" in second.refusal(mine, about, **fields)
    assert second.save(mine, about, **fields, known=last_entry(item)) != entry


def test_a_stale_deletion_of_a_group_names_its_new_member(editor, item):
    first = editor(item, "admin")
    group = first.save("group", name="Both", cap=1).data["group"]["id"]
    about, idea = {"group": group, "seen": last_entry(item)}, first.scheme.ideas[0]
    first.save("idea", {"idea": idea.id}, **first.idea_form(idea, group=group))
    assert "in the group “Both”" in editor(item).refusal("delete-group", about)


@pytest.mark.parametrize("theirs", ["points", "rule", "regex", "word"])
def test_undo_never_takes_another_edit_with_it(editor, item, theirs):
    teacher = editor(item)
    added = teacher.save("add-idea", text="Wind dries puddles", role="idea")
    entry = change(editor(item, "admin"), theirs, teacher.scheme.ideas[-1])
    before = teacher.scheme
    assert "admin made this change" in teacher.undo(added, seen=added.pk).text
    assert f"Undo it first: {entry.summary}" in teacher.undo(added).text
    assert (teacher.scheme, last_entry(item)) == (before, entry.pk)


def test_an_edit_of_a_deleted_idea_is_not_said_to_be_restored(editor, item):
    teacher = editor(item)
    added = teacher.save("add-idea", text="Wind dries puddles", role="idea")
    entry = change(teacher, "points", teacher.scheme.ideas[-1])
    assert [teacher.undo(each).status_code for each in (entry, added)] == [200, 200]
    assert "cannot be brought back" in teacher.undo(entry.undone_by).text


def test_history_shows_an_edit_whose_idea_has_left_the_rubric(editor, item):
    teacher = editor(item)
    change(teacher, "rule", teacher.scheme.ideas[0])
    assert "onger appl" not in teacher.page("scheme_history") + teacher.page()
    item.rubric = "- The water evaporates into the air.\n- Wind helps."
    item.save()
    assert "1 edit no longer applies" in teacher.page()
    assert "No longer applies" in teacher.page("scheme_history")


def test_a_form_that_was_open_while_the_rubric_was_corrected_does_not_put_the_old_wording_back(editor, item):
    teacher = editor(item)
    idea = teacher.scheme.ideas[0]
    about = {"idea": idea.id, "rubric": teacher.page().split('"rubric": "')[1].split('"')[0]}
    teacher.save("idea", about, **teacher.idea_form(idea, name="Heating"))
    item.rubric = item.rubric.replace("heats", "warms")
    item.save()
    assert "rubric was changed" in teacher.refusal("idea", about, **teacher.idea_form(idea, points=2))


def test_a_wording_sent_twice_is_added_once(editor, item):
    teacher = editor(item)
    for _ in range(2):
        fields = {"text": "Sunshine warms it", "role": teacher.scheme.ideas[0].id, "new_id": "t0123456789ab"}
        teacher.save("add-idea", {"seen": 0}, **fields)
    assert len(teacher.scheme.ideas[0].wordings) == 1
