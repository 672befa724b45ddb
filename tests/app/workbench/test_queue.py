from authoring.services import workbenches


def test_a_word_accepted_for_one_head_is_not_asked_about_for_another(editor, demo_item):
    teacher = editor(demo_item)
    first = workbenches.workbench_of(demo_item).suggestions(()).queue[0]
    question = f'<mark class="note">{first.text}</mark> mean <strong>{first.head}</strong>'
    assert question in teacher.page("scheme_queue", since=0)

    teacher.decide("water" if first.head != "water" else "air", first.text)
    assert question not in teacher.page("scheme_queue", since=0)
