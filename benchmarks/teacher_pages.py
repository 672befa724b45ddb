"""The teacher of `benchmarks.teacher` takes her quiz from its export to released grades, in Chromium.

She presses keys and never clicks. Page loads are counted, and then each page's queries, before and after
her class is matched by one with ten times the students and assignments. The site has the shipped weights.
"""

import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.harness.site import Site, session_cookie  # isort: split

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import Page, expect, sync_playwright

from authoring.models import Assignment, Attempt, Response, User
from authoring.services.assignments import copy_assignment
from authoring.services.attempts import add_attempt
from authoring.services.classes import create_class
from authoring.services.grading import decide
from authoring.services.identity import describe
from authoring.services.piles import Pile
from authoring.services.releases import release, released_sheet
from authoring.services.rosters import enrol
from authoring.services.scores import give_score
from benchmarks.datasets import Split, data_parser, print_table
from benchmarks.harness.uploads import export_of
from benchmarks.teacher import POINT, choose, read_quiz

_TIMES = 10
_PATIENCE_MILLISECONDS = 180_000


def set_up(page: Page, quiz: Split) -> None:
    export = export_of(quiz.items, ([row.text for row in rows] for rows in quiz.by_item.values()))
    page.get_by_label("Its export").set_input_files(
        {"name": "Quiz.csv", "mimeType": "text/csv", "buffer": export}
    )
    page.get_by_role("button", name="Preview").press("Enter")
    for at, item in enumerate(quiz.items, 1):
        page.get_by_label(f"Your model answer to question {at}").fill(item.rubric)
    page.get_by_label("Allow half points").press("Space")
    page.get_by_role("button", name="Make the assignment").press("Enter")
    page.get_by_role("link", name="Grade by question").press("Enter")


def grade(page: Page, human: dict[int, float]) -> Counter[str]:
    counts: Counter[str] = Counter()
    while True:
        # She waits for the closer reading, so that the count does not depend on the machine's speed.
        expect(page.locator("#grading .standing")).to_be_visible()
        expect(page.locator("#fill-in, .htmx-settling, .htmx-added")).to_have_count(0)
        if page.get_by_role("link", name="Hand it back").count():
            return counts
        rows = [box.get_attribute("value") or "" for box in page.locator(".wordings input").all()]
        keys = ["Enter"]
        if rows:
            deserved = [int(2 * median(human[int(pk)] for pk in row.split()) + 0.5) / 2 for row in rows]
            score, ticked = choose(deserved, POINT)
            last = max((at for at, stays in enumerate(ticked) if not stays), default=-1)
            moves = [key for stays in ticked[: last + 1] for key in ("j" if stays else "xj")][:-1]
            typed = "" if page.locator("#confirm").get_attribute("value") == f"{score:g}" else f"{score:g}"
            keys = [*moves, *typed, "Enter"]
            counts.update(decisions=1 + ticked.count(False))
        shown = page.locator("#grading > div").first.element_handle()
        for key in keys:
            page.keyboard.press(key)
        shown.wait_for_element_state("hidden")
        counts.update(keys=len(keys))


def queries(assignment: Assignment, teacher: User) -> dict[str, int]:
    """For a page that fetches its content, both requests count."""
    client = Client(headers={"Host": "localhost"})
    client.force_login(teacher, "django.contrib.auth.backends.ModelBackend")
    question, student = assignment.questions.all()[0], assignment.school_class.students.all()[0]
    routes = {
        (): "projects",
        (assignment.school_class_id,): "class gradebook",
        (student.pk, "student"): "student",
        (assignment.pk, "assignment"): "assignment hand_back learn",
        (question.pk, "question"): "question_grade question_grade_prices question_grade_summary",
    }
    paths = {name: reverse(name, args=key[:1]) for key, names in routes.items() for name in names.split()}
    counts = {}
    for name, path in (paths | {"by student": f"{paths['question_grade']}?student={student.pk}"}).items():
        with CaptureQueriesContext(connection) as made:
            fetches = [{}, {"HX-Request": "true"}] if "/questions/" in path else [{}]
            assert all(client.get(path, headers=each).status_code == 200 for each in fetches), path
        counts[name] = len(made)
    return counts


def enlarged(assignment: Assignment, teacher: User) -> Assignment:
    """The last of ten copies, in a class where each student has ten likes."""
    school_class = create_class(project=assignment.school_class.project, name="Large", actor=teacher)
    attempts = list(assignment.attempts.prefetch_related("responses")) * _TIMES
    people = [describe({"school_id": f"L{at}"}) for at in range(len(attempts))]
    students = enrol(school_class=school_class, people=people, actor=teacher)
    for _ in range(_TIMES):
        copy = copy_assignment(assignment=assignment, school_class=school_class, actor=teacher)
        asked = dict(copy.questions.values_list("item", "pk"))
        for student, attempt in zip(students, attempts, strict=True):
            answers = {asked[row.item_id]: row.text for row in attempt.responses.all()}
            add_attempt(assignment=copy, student=student, answers=answers, source=Attempt.Source.API)
    rows = list(Response.objects.filter(attempt__assignment=copy).order_by("pk"))
    give_score(responses=rows[1:], score=0, source="grading", actor=teacher)
    for question in copy.questions.select_related("item")[:1]:
        assert question.item
        decide(pile=Pile(question.item, question), responses=[rows[0].pk], score=0, comment="", actor=teacher)
    release(assignment=copy, actor=teacher)
    return copy


def main() -> None:
    quiz = read_quiz(data_parser(__doc__).parse_args().data)
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    expect.set_options(timeout=_PATIENCE_MILLISECONDS)
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site, sync_playwright() as playwright:
        site.serve()
        with site.connected():
            teacher = User.objects.create_user("teacher")
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(_PATIENCE_MILLISECONDS)
            name, value = session_cookie(teacher)
            page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
            loads: list[Page] = []
            page.on("load", lambda loaded: loads.append(loaded))
            page.goto(site.url)
            set_up(page, quiz)
            assignment = Assignment.objects.get()
            human = {
                row.pk: answer.score or 0
                for question, answers in zip(assignment.questions.all(), quiz.by_item.values(), strict=True)
                for row, answer in zip(
                    Response.objects.filter(item=question.item).order_by("student__name"),
                    answers,
                    strict=True,
                )
            }
            counts = grade(page, human)
            page.keyboard.press("Enter")
            page.get_by_role("button", name="Release to students").press("Enter")
            expect(page.get_by_role("button", name="Take back")).to_be_visible()
            sheet = released_sheet(assignment)
            assert sheet
            given = Response.objects.values_list("pk", "human_score")
            near = sum(score is not None and abs(score - human[pk]) <= POINT for pk, score in given)
            print_table(
                [
                    "Answers",
                    "Grades released",
                    "Page loads",
                    "Decisions",
                    "Keys while grading",
                    "Within a point",
                ],
                [
                    [
                        len(human),
                        sheet.complete,
                        len(loads),
                        counts["decisions"],
                        counts["keys"],
                        near / len(human),
                    ]
                ],
            )
            before, after = queries(assignment, teacher), queries(enlarged(assignment, teacher), teacher)
            print_table(
                ["Page", "Queries", "At ten times"], ([name, before[name], after[name]] for name in before)
            )


if __name__ == "__main__":
    main()
