"""Three hundred students hand in a quiz within one minute, and every answer is compared with what is stored.

python -m benchmarks.quiz [--students 300] [--seconds 60] [--setup embedded|district]

Each opens the quiz, autosaves after every second question, hands in, and opens her list of work. One in ten
presses the button twice at once. The clients run on the same machine as the server.
"""

import argparse
import json
import random
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

from django.urls import reverse

import benchmarks.harness  # noqa: F401

# isort: split
from authoring.models import Assignment, Item, Project, Response, User
from authoring.models.quizzes import DraftAnswer, StudentLink
from authoring.services.assignments import create_assignment
from authoring.services.classes import create_class
from authoring.services.identity import describe
from authoring.services.openings import open_quiz
from authoring.services.rosters import enrol
from benchmarks.harness.setups import running
from benchmarks.harness.visitor import Visitor

QUESTIONS = 7
PAUSE_SECONDS = 1


def prepare(students: int) -> Assignment:
    project, teacher = Project.objects.create(name="Quiz"), User.objects.create_user("teacher")
    school_class = create_class(project=project, name="Year 9", actor=teacher)
    people = [describe({"school_id": str(number)}) for number in range(students)]
    enrol(school_class=school_class, people=people, actor=teacher)
    items = [
        Item.objects.create(project=project, name=f"q{number}", prompt="Why does ice float?", max_score=2)
        for number in range(QUESTIONS)
    ]
    assignment = create_assignment(school_class=school_class, title="Quiz", actor=teacher, questions=items)
    open_quiz(assignment=assignment, actor=teacher, attempts=2)
    return assignment


def answer(student: int, question: int) -> str:
    """One student in three speaks of herself, which gives the worker a second look to take."""
    ending = "Voilà." if student % 3 else "I saw it in my glass."
    return f"Student {student} says of question {question} that ice is less dense than water. " * 3 + ending


def sit(url: str, link: StudentLink, assignment: int, start: float) -> list[tuple[float, bool]]:
    """How long each of her requests took, and whether it did what it should."""
    visitor, path = Visitor(url), reverse("my_assignment", args=[link.token, assignment])
    timings = []

    def ask(address: str, fields: dict[str, object] | None = None) -> str:
        began = time.monotonic()
        reply = visitor.post(address, fields, Accept="application/json") if fields else visitor.get(address)
        is_right = reply.status == 200 and (
            not fields or json.loads(reply.text)["handedIn"] == ("hand_in" in fields)
        )
        timings.append((time.monotonic() - began, is_right))
        return reply.text

    time.sleep(max(start - time.monotonic(), 0))
    fields: dict[str, object] = {"tab": "phone", "attempt": 1}
    for number, (question, seen) in enumerate(re.findall(r'name="seen-(\d+)" value="(.*?)"', ask(path))):
        typed = {f"answer-{question}": answer(link.student_id, int(question)), f"seen-{question}": seen}
        fields |= typed | {"sequence": number}
        if number % 2:
            ask(path, fields)
            time.sleep(PAUSE_SECONDS)
    with ThreadPoolExecutor(2) as presses:
        list(presses.map(ask, [path] * 2, [fields | {"hand_in": 1}] * (1 if link.student_id % 10 else 2)))
    ask(link.get_absolute_url())
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=55, help="over which they begin; 0 for all at once")
    parser.add_argument("--setup", choices=["embedded", "district"], default="embedded")
    args, chance = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder, running(args.setup, Path(folder)) as site, site.connected():
        assignment, links, began = prepare(args.students), list(StudentLink.objects.all()), time.monotonic()
        with ThreadPoolExecutor(len(links)) as pool:
            sittings = [
                pool.submit(sit, site.url, link, assignment.pk, began + chance.uniform(0, args.seconds))
                for link in links
            ]
        timings, took = [timing for each in sittings for timing in each.result()], time.monotonic() - began
        questions = dict(assignment.questions.values_list("item", "pk"))
        stored = Response.objects.values_list("student", "item", "text")
        intact = {
            (student, item) for student, item, text in stored if text == answer(student, questions[item])
        }
        times, errors = [seconds * 1000 for seconds, _ in timings], sum(not right for _, right in timings)
        print(f"{len(links)} students in {took:.0f} s: {len(timings):,} requests, {errors} errors.")
        print(f"Median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms.")
        print(f"{len(intact):,} of {len(links) * QUESTIONS:,} answers are stored as typed.")
        print(f"{assignment.attempts.count()} attempts; {DraftAnswer.objects.count()} drafts are left.")


if __name__ == "__main__":
    main()
