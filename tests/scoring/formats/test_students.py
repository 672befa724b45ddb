from datetime import datetime

import pytest

from scoring.errors import InputError
from scoring.formats import Identity, identity_of, read_attempts, read_roster, read_tables
from tests.scoring.formats import samples
from tests.scoring.formats.test_layouts import read

EMAIL = "s1@example.org"


def attempts(*files):
    return list(read_attempts(*read(*files)).values())


@pytest.mark.parametrize(
    ("data", "student"),
    [
        (samples.CANVAS, Identity(lms_id="501", school_id="0071", name="S 1", section="8A")),
        (samples.NEW_QUIZZES, Identity(lms_id="501", school_id="0071", name="S 1", section="8A")),
        (samples.MOODLE_RESPONSES, Identity(email=EMAIL, name="S One")),
        (samples.GOOGLE, Identity(email=EMAIL, section="8A")),
        (samples.MICROSOFT, Identity(email=EMAIL, name="S 1")),
        (samples.WIDE, Identity(school_id="007")),
        (
            b"Last name,First name,Username,ID number,Started,Response 1\nOne,S,SOne,71,May,a\n",
            Identity(username="sone", school_id="71", name="S One"),
        ),
        (b"Student,Email,Answer\nPupil One,S1@Example.org,a\n", Identity(email=EMAIL, name="Pupil One")),
        (b"Student,Answer\ns1,a\n", Identity(school_id="s1")),
        (b"ID,Name,Answer\n4410,S 1,a\n4977,S 1,b\n", Identity(school_id="4410", name="S 1")),
        (b"ID,Name,Answer\n1,S 1,a\n2,S 2,b\n", Identity(name="S 1")),
        (b"Student ID,Name,Q1\n2,S 1,a\n1,S 2,b\n", Identity(name="S 1")),
        (b"ID,Name,Item,Answer\nr7,S 1,ice,a\nr9,S 1,salt,b\n", Identity(name="S 1")),
        (b"ID,Answer\n4410,a\n", Identity()),
    ],
    ids=lambda each: "" if isinstance(each, bytes) else each.label,
)
def test_each_identifier_has_its_kind_and_a_row_number_is_none(data, student):
    table, columns = read(data)
    assert identity_of(table.rows[0], table.header, columns) == student


def test_an_attempt_has_the_marks_of_the_questions_that_she_was_given():
    second = attempts(samples.CANVAS)[1]
    assert (second.number, second.started) == (2, datetime(2026, 3, 2, 9, 12))
    assert second.marks == {0: 0.5}


def test_a_question_skipped_in_moodle_earns_nothing_and_an_ungraded_one_has_no_mark():
    second = attempts(samples.MOODLE_RESPONSES, samples.MOODLE_GRADES)[1]
    assert (second.marks, second.started) == ({0: 0, 1: None}, datetime(2026, 3, 3, 9))


@pytest.mark.parametrize(
    ("times", "first"),
    [
        (["02/03/2026 9:00", "25/03/2026 9:00"], datetime(2026, 3, 2, 9)),
        (["02/03/2026 9:00", "02/25/2026 9:00"], datetime(2026, 2, 3, 9)),
        (["02/03/2026 9:00", "04/03/2026 9:00"], None),
        (["2026/03/02 1:10:11 PM GMT+1"], datetime(2026, 3, 2, 13, 10, 11)),
        (["2. März 2026 09:00"], None),
        (["9:00"], None),
    ],
)
def test_a_time_is_read_only_where_it_is_certain(times, first):
    data = samples.as_csv([["Timestamp", "Answer"], *([time, "a"] for time in times)])
    assert (attempts(data)[0].time, attempts(data)[0].started) == (times[0], first)


@pytest.mark.parametrize(
    ("data", "students"),
    [
        (
            b"Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4)\n    Points Possible,,,,,2\n"
            b'"One, S",501,0071,S1,8A,2\n"Student, Test",999,,x9,8A,\n',
            [Identity(lms_id="501", school_id="0071", username="s1", name="One, S", section="8A")],
        ),
        (
            b"First name,Last name,Email address,Groups,Roles\nS,One,s1@example.org,8A,Student\n"
            b"T,One,t1@example.org,8A,Teacher\n",
            [Identity(email=EMAIL, name="S One", section="8A")],
        ),
        (b"Name\nS 1\nS 1\n", [Identity(name="S 1")] * 2),
        (b"Name,Item,Answer\nS 1,ice,a\nS 1,salt,b\n", [Identity(name="S 1")]),
        (b"Student ID,Name\n1,S 1\n", [Identity(school_id="1", name="S 1")]),
        (b"ID,Name\n1,S 1\n", [Identity(name="S 1")]),
        (samples.MOODLE_RESPONSES, [Identity(email=EMAIL, name="S One")]),
        (samples.MOODLE_GRADES, [Identity(email=EMAIL, name="S One")]),
    ],
    ids=["canvas", "moodle", "namesakes", "long", "ids from 1", "row numbers", "responses", "grades"],
)
def test_a_roster_lists_each_student_once(data, students):
    assert read_roster(read_tables(data, "class.csv")[0]) == students


def test_a_roster_with_no_students_says_what_it_needs():
    with pytest.raises(InputError, match="Head a column 'Name'"):
        read_roster(read_tables(b"Colour,Size\nred,2\n", "class.csv")[0])
