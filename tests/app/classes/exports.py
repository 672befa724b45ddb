"""Small exports of one quiz, as Canvas and Moodle write them. The text is model-written."""

from tests.scoring.formats.samples import as_csv

QUESTIONS = {1: "Why does ice float?", 2: "Where does a puddle go?", 3: "Why is the sea salty?"}


def canvas(*rows, questions=(1, 2), quiz=8):
    """A row is a student's number, her attempt's number, and a text and a mark for each question."""
    header = ["name", "id", "section", "submitted", "attempt"]
    header += [cell for number in questions for cell in (f"{quiz}{number}: {QUESTIONS[number]}", "2.0")]
    return as_csv(
        [
            [*header, "n correct", "n incorrect", "score"],
            *(
                [
                    f"S {student}",
                    500 + student,
                    "8A",
                    f"2026-03-0{quiz} 09:0{attempt}:00 UTC",
                    attempt,
                    *answers,
                    0,
                    0,
                    0,
                ]
                for student, attempt, *answers in rows
            ),
        ]
    )


def _moodle(headings, rows):
    header = [
        "Last name",
        "First name",
        "Email address",
        "Status",
        "Started",
        "Completed",
        "Duration",
        "Grade/10.00",
    ]
    times = ["Finished", "2 March 2026 9:00 AM", "2 March 2026 9:10 AM", "10 mins", "-"]
    people = ([f"No{n}", "S", f"s{n}@example.org", *times, *row] for n, row in enumerate(rows, 1))
    return as_csv([[*header, *headings], *people])


def moodle_responses(*rows):
    return _moodle(["Response 1", "Response 2"], rows)


def moodle_grades(*rows):
    return _moodle(["Q. 1 /5.00", "Q. 2 /5.00"], rows)
