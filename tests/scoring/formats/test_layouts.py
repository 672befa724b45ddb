import argparse

import pytest
from msgspec.structs import replace

from scoring.commands.inputs import add_inputs, read_inputs
from scoring.errors import InputError
from scoring.formats.answered_items import file_items, match_items
from scoring.formats.entries import read_entries, student_of
from scoring.formats.layouts import guess_columns
from scoring.formats.responses import read_response_file, read_responses, response_tables
from scoring.formats.roles import roles_of, with_roles
from scoring.formats.table_files import read_tables
from scoring.formats.writing import write_table
from scoring.items import Item, Scale
from tests.scoring.formats import samples
from tests.scoring.formats.samples import ICE, as_csv, rows_of


def read(*files, name="file"):
    table = response_tables([table for data in files for table in read_tables(data, name)])[0]
    return table, guess_columns(table)


def responses(table, columns):
    entries, problems = read_entries(table, columns)
    assert not problems
    return [(student_of(table.rows[e.row], columns)[0], e.item, e.text, e.score) for e in entries]


def test_canvas_pairs_columns_by_position_and_doubts_a_column_of_zeros():
    table, columns = read(samples.CANVAS)
    ice, salt = f"811: {ICE}", "812: What happens to salt in water?"
    assert responses(table, columns) == [
        ("501", ice, "It is less dense.", 2),
        ("501", salt, "It dissolves.", None),
        ("502", ice, "Air is trapped.", 0.5),
        ("502", ice, "", 0),
        ("502", salt, "It melts.", None),
    ]
    assert (columns.layout, columns.unsure) == ("canvas", (8, 10))


def test_zeros_become_scores_when_a_person_says_so():
    table, columns = read(samples.CANVAS)
    assert [row[3] for row in responses(table, replace(columns, unsure=()))] == [2, 0, 0.5, 0, 0]


def test_a_partly_graded_canvas_quiz_gives_no_zero_for_an_essay_and_keeps_those_of_a_choice():
    table, columns = read(samples.PARTLY_GRADED)
    scores = [row[3] for row in responses(table, columns)]
    assert (scores[::2], scores[1::2]) == ([2, None, None, 0], [1, 0, 1, 0])
    assert [question.marked_by_lms for question in columns.questions] == [False, True]


def test_correcting_another_column_keeps_the_doubt_about_zeros_and_every_identifier():
    table, columns = read(samples.CANVAS)
    roles = roles_of(columns, len(table.header))
    roles[3] = ""
    assert with_roles(table, columns, roles) == replace(columns, groups=())


def test_new_quizzes_is_read_in_fives():
    table, columns = read(samples.NEW_QUIZZES)
    assert responses(table, columns) == [
        ("501", f"71: {ICE}", "It is less dense.", 2),
        ("501", "72: Which is a gas?", "Steam", 1),
        ("502", f"71: {ICE}", "Air.", None),
        ("502", "72: Which is a gas?", "Sand", 0),
        ("503", f"71: {ICE}", "", 0),
    ]


@pytest.mark.parametrize(
    ("first", "second", "items"),
    [
        ("Pick one: which is a gas?: steam; sand; ice", "Pick one: which is a gas?: ice; steam; sand", 1),
        ("Which is a gas?\n: steam\n; sand\n", "Which is a gas?\n: sand\n; steam\n", 1),
        ("Match. {ice; steam} -> {gas; solid}", "Match. {steam; ice} -> {solid; gas}", 1),
        ("Which is a gas?: steam; sand", "Which is a solid?: sand; steam", 2),
        ("Turn 5 m into cm.", "Turn 5 cm into m.", 2),
    ],
)
def test_shuffled_choices_are_one_moodle_question(first, second, items):
    header = ["Last name", "First name", "Started", "Question 1", "Response 1"]
    table, columns = read(
        as_csv([header, ["1", "S", "May", first, "steam"], ["2", "S", "May", second, "steam"]])
    )
    assert len({row[1] for row in responses(table, columns)}) == items
    assert columns.questions[0].marked_by_lms == (";" in first)


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        *((each, "score") for each in ("Human mark", "Teacher's mark", "Marks awarded", "PointsEarned")),
        *((each, "score") for each in ("Final mark (out of 3)", "Score /3", "Mark given by teacher")),
        *((each, "score2") for each in ("Second marker", "Rater 2 mark", "Score 2 (0-3)")),
        *(
            (each, "")
            for each in ("Max marks", "Grade level", "Predicted score", "final_score", "Total marks")
        ),
    ],
)
def test_a_persons_scores_are_found_under_any_usual_heading(heading, role):
    _, columns = read(as_csv([["Answer", heading], ["It melts.", "2"]]))
    assert roles_of(columns, 2)[1] == role


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        *((each, "names") for each in ("Your name", "What is your full name?", "Name (first and last)")),
        ("Please enter your student ID:", "student"),
        ("Which class are you in?", "groups"),
        *(
            (each, "response")
            for each in ("Name the gas.", "What is your hypothesis?", "Which group is it in?")
        ),
    ],
)
def test_a_form_that_asks_who_she_is_asks_no_question(heading, role):
    header = ["Timestamp", "Total score", heading, f"{heading} [Score]", ICE, f"{ICE} [Score]"]
    _, columns = read(as_csv([header, ["May", "1 / 2", "S 7", "-- / 0", "Less dense.", "1 / 2"]]))
    assert roles_of(columns, 6)[2] == role


def test_moodle_joins_on_student_and_start_and_splits_random_questions():
    table, columns = read(samples.MOODLE_GRADES, samples.MOODLE_RESPONSES, name="Water-responses.csv")
    assert responses(table, columns) == [
        ("s1@example.org", "Water Question 1", "Less dense.", 1.5),
        ("s1@example.org", "Water Question 2: Name a gas.", "Oxygen", 2),
        ("s1@example.org", "Water Question 1", "", None),
        ("s1@example.org", "Water Question 2: Name a metal.", "Iron", None),
    ]
    first = file_items(table, columns, read_entries(table, columns)[0])[0].item
    assert (first.prompt, first.rubric, first.scale) == (ICE, "It is less dense.", Scale(0, 2, 0.5))


def test_moodles_grades_alone_say_what_is_missing():
    with pytest.raises(InputError, match="together with the Responses report"):
        read(samples.MOODLE_GRADES)


@pytest.mark.parametrize(
    ("data", "layout", "expected"),
    [
        (
            samples.GOOGLE,
            "google",
            [("s1@example.org", ICE, "Less dense.", 1), ("s2@example.org", ICE, "None", None)],
        ),
        (
            samples.MICROSOFT,
            "microsoft",
            [("s1@example.org", ICE, "=less dense", 2), ("s2@example.org", ICE, "NA", None)],
        ),
        (
            samples.WIDE,
            "wide",
            [
                ("007", "Q1", "It is less dense.", 2),
                ("007", "Q2", "It dissolves.", 1),
                ("008", "Q1", "It is cold.", 0),
                ("008", "Q2", "", 0),
            ],
        ),
        (
            b'Id\tEssaySet\tScore1\tScore2\tEssayText\n1\t4\t2\t1\t"Ice" floats\n2\t4\t0\t0\t"no idea\n',
            "long",
            [("", "4", '"Ice" floats', 2), ("", "4", '"no idea', 0)],
        ),
    ],
    ids=["google", "microsoft", "wide", "unquoted tabs"],
)
def test_a_layout_is_recognised(data, layout, expected):
    table, columns = read(data)
    assert (columns.layout, responses(table, columns)) == (layout, expected)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("name | Q1 | Q2 | Q1 points | Q2 points", [(1, 3), (2, 4)]),
        ("name | Q1 | Q2 | Score | Total", [(1, None), (2, None)]),
        ("name | Response 1 | Response 2 | Score 1 | Score 2", [(1, 3), (2, 4)]),
    ],
)
def test_a_wide_files_scores_go_to_their_own_questions(header, expected):
    _, columns = read(as_csv(rows_of(f"{header}\ns1 | it is less dense | it all dissolves | 1 | 2")))
    assert [(question.response, question.score) for question in columns.questions] == expected


def test_a_forms_scores_are_found_wherever_their_column_was_moved():
    table, columns = read(b"Timestamp,Why? [Score],How?,Why?,How? [Score]\nMay,1 / 2,a,b,0 / 1\n")
    assert responses(table, columns) == [("", "How?", "a", 0), ("", "Why?", "b", 1)]


def test_a_pair_file_describes_a_paraphrase_item_for_each_source():
    table, columns = read(b"source,response\nIce floats.,Ice stays up.\nSalt dissolves.,x\nIce floats.,y\n")
    found = file_items(table, columns, read_entries(table, columns)[0])
    assert [(each.item.kind, each.item.stimulus, len(each.entries)) for each in found] == [
        ("paraphrase", "Ice floats.", 2),
        ("paraphrase", "Salt dissolves.", 1),
    ]


def test_two_questions_that_are_worded_alike_are_not_taken_for_one_item():
    table, columns = read(b"name,Why?,Why?,How?\ns1,a,b,c\n")
    items = [Item(id=name, prompt=f"{name}?", scale=Scale(0, 1)) for name in ("why", "how")]
    matches = match_items(file_items(table, columns, read_entries(table, columns)[0]), items)
    assert matches == {"How?": items[1]}


def test_a_command_scores_only_the_questions_that_are_its_items(tmp_path):
    (tmp_path / "quiz.csv").write_bytes(samples.CANVAS)
    item = Item(id="ice", prompt=ICE, scale=Scale(0, 2))
    file = read_response_file(tmp_path / "quiz.csv", [item])
    write_table(tmp_path / "out.csv", file.with_results({"machine_score": [2, 1, 0]}))
    again = read_response_file(tmp_path / "out.csv", [item])
    assert [response.item for response in file.responses] == ["ice"] * 3
    assert again.table.header[14:] == [f"811: {ICE} machine_score"]
    assert again.results("machine_score") == [2, 1, 0]


def test_moodles_row_for_a_student_who_made_no_attempt_is_no_response_and_no_question(tmp_path):
    header = "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/2.00"
    header += ",Question 1,Response 1"
    rows = [
        "1,S,s1@example.org,Finished,1 May,1 May,1 min,1,Why?,It is hot.",
        "2,S,s2@example.org" + ",-" * 7,
    ]
    (tmp_path / "quiz.csv").write_text("\n".join([header, *rows]))
    assert [(each.item, each.text) for each in read_responses(tmp_path / "quiz.csv")] == [
        ("quiz Question 1", "It is hot.")
    ]


@pytest.mark.parametrize(("option", "zeros"), [([], 1), (["--zeros-are-scores"], 3)])
def test_a_command_says_that_it_doubts_canvas_zeros_and_can_be_told_otherwise(
    tmp_path, capsys, option, zeros
):
    (tmp_path / "items.csv").write_text(f"item,prompt,max_score\nice,{ICE},2\n")
    (tmp_path / "quiz.csv").write_bytes(samples.PARTLY_GRADED)
    parser = argparse.ArgumentParser()
    add_inputs(parser)
    inputs = read_inputs(
        parser.parse_args([str(tmp_path / "items.csv"), str(tmp_path / "quiz.csv"), *option])
    )
    assert [response.score for response in inputs.responses].count(0) == zeros
    assert ("--zeros-are-scores" in capsys.readouterr().err) == (not option)
