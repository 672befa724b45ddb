"""Small files in each quiz tool's layout. The text is model-written, and the students are ids."""

# ruff: noqa: E501

import csv
import io
import zipfile

from scoring.formats.writing import write_xlsx

ICE, SALT = "Why does ice float?", "What happens to salt\nin water?"


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows):
    file = io.BytesIO()
    write_xlsx(file, rows)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def rows_of(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().split("\n")]


CANVAS = as_csv([
    ["name", "id", "sis_id", "section", "section_id", "submitted", "attempt",
     f"811: {ICE}", "2.0", f"812: {SALT}", "2.0", "n correct", "n incorrect", "score"],
    *rows_of("""
        S 1 | 501 | 0071 | 8A | 3 | 2026-03-02 09:10:00 UTC | 1 | <p>It is less&nbsp;dense.</p> | 2.0 | It dissolves. | 0.0 | 1 | 1 | 2.0
        S 2 | 502 | 0072 | 8B | 4 | 2026-03-02 09:12:00 UTC | 2 | Air is trapped. | 0.5 | | | 0 | 1 | 0.5
        S 2 | 502 | 0072 | 8B | 4 | 2026-03-02 09:02:00 UTC | 1 | | 0.0 | It melts. | 0.0 | 0 | 2 | 0.0
    """),
])  # fmt: skip

PARTLY_GRADED = as_csv(
    rows_of(f"""
        name | id | section | submitted | 811: {ICE} | 2.0 | 813: Which is a gas? | 1.0 | n correct | n incorrect | score
        S 1 | 501 | 8A | 2026-03-02 09:10:00 UTC | It is less dense. | 2.0 | Steam | 1.0 | 2 | 0 | 3.0
        S 2 | 502 | 8A | 2026-03-02 09:11:00 UTC | Its density is lower. | 0.0 | Sand | 0.0 | 1 | 1 | 0.0
        S 3 | 503 | 8A | 2026-03-02 09:12:00 UTC | It is cold. | 0.0 | Steam | 1.0 | 2 | 0 | 1.0
        S 4 | 504 | 8A | 2026-03-02 09:13:00 UTC | | 0.0 | Sand | 0.0 | 1 | 1 | 0.0
    """)
)

NEW_QUIZZES = as_csv(
    rows_of(f"""
        Name | ID | SISID | SectionIDs | SectionNames | Submitted | ElapsedTime | Attempt | ItemID | ItemType | {ICE} | EarnedPoints | Status | ItemID | ItemType | Which is a gas? | EarnedPoints | Status | NumberOfCorrect | PointsPossible | OverallScore
        S 1 | 501 | 0071 | 3 | 8A | 2026-03-02 09:10:00 UTC | 00:05:00 | 1 | 71 | essay | <p>It is less dense.</p> | 2.0 | Graded | 72 | choice | Steam | 1.0 | Graded | 2 | 3 | 3.0
        S 2 | 502 | 0072 | 3 | 8A | 2026-03-02 09:11:00 UTC | 00:05:00 | 1 | 71 | essay | <p>Air.</p> | 0.0 | | 72 | choice | Sand | 0.0 | Graded | 0 | 3 | 0.0
        S 3 | 503 | 0073 | 3 | 8A | 2026-03-02 09:12:00 UTC | 00:05:00 | 1 | 71 | essay | | 0.0 | | | | | | | 0 | 2 | 0.0
    """)
)

MOODLE_RESPONSES = as_csv(
    rows_of(f"""
        Last name | First name | Email address | Status | Started | Completed | Duration | Grade/4.00 | Question 1 | Response 1 | Right answer 1 | Question 2 | Response 2 | Right answer 2
        One | S | s1@example.org | Finished | 2 March 2026 9:00 AM | 2 March 2026 9:10 AM | 10 mins | 3,50 | {ICE} | Less dense. | It is less dense. | Name a gas. | Oxygen | -
        One | S | s1@example.org | Finished | 3 March 2026 9:00 AM | 3 March 2026 9:10 AM | 10 mins | 0,00 | {ICE} | - | It is less dense. | Name a metal. | Iron | -
    """),
    encoding="utf-8-sig",
)

MOODLE_GRADES = as_csv(
    rows_of("""
        Surname | First name | Email address | State | Started on | Completed | Time taken | Grade/4.00 | Q. 1 /2.00 | Q. 2 /2.00
        One | S | s1@example.org | Finished | 3 March 2026 9:00 AM | 3 March 2026 9:10 AM | 10 mins | 0,00 | - | Requires grading
        One | S | s1@example.org | Finished | 2 March 2026 9:00 AM | 2 March 2026 9:10 AM | 10 mins | 3,50 | 1,50 | 2,00
        Overall average | | | | | | | 1,75 | 0,75 | 2,00
    """),
    encoding="utf-8-sig",
)

GOOGLE = zipped({
    "Water quiz.csv": as_csv(rows_of(f"""
        Timestamp | Username | Total score | Class | Class [Score] | Class [Feedback] | {ICE} | {ICE} [Score] | {ICE} [Feedback]
        2026/03/02 9:10:11 AM GMT | s1@example.org | 1.00 / 2 | 8A | -- / 0 | | Less dense. | 1.00 / 2 | Say than what.
        2026/03/02 9:11:12 AM GMT | s2@example.org | 0.00 / 2 | 8B | -- / 0 | | None | -- / 2 |
    """)),
    "__MACOSX/._Water quiz.csv": b"\0\5\26\7",
})  # fmt: skip

MICROSOFT = as_xlsx(
    rows_of(f"""
        ID | Start time | Completion time | Email | Name | Total points | Quiz feedback | {ICE} | Points - {ICE} | Feedback - {ICE}
        1 | 3/2/26 9:00:00 | 3/2/26 9:05:00 | s1@example.org | S 1 | 2 | | =less dense | 2 |
        2 | 3/2/26 9:01:00 | 3/2/26 9:06:00 | s2@example.org | S 2 | 0 | | NA | |
    """)
)

WIDE = as_csv(
    rows_of("""
        Student ID | Gender | Q1 | Q1 score | Q2 | Q2 score | Total
        007 | f | It is less dense. | 2 | It dissolves. | 1 | 3
        008 | m | It is cold. | 0 | | 0 | 0
    """)
)
