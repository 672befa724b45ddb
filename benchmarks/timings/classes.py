"""What is timed of a class's quiz: setting it, taking it, grading it and handing it back."""

import html
import json
import re
from collections.abc import Iterator
from functools import partial

from django.urls import reverse

from authoring.models import Assignment, Question, SchoolClass
from authoring.models.practice import PracticeLink
from authoring.services.assignments import copy_assignment
from authoring.services.openings import open_quiz
from authoring.services.piles import UNGRADED, handed_in
from authoring.services.scores import give_score
from benchmarks.harness.site import wait_for
from benchmarks.harness.visitor import Visitor
from benchmarks.timings.scene import HTMX, LONGEST_JOB, VISITS, Scene, Timing, expect

# As often as the grading page asks whether the closer reading is there.
_SECONDS_BETWEEN_ASKS = 1


def setting_up(scene: Scene) -> Iterator[Timing]:
    names = [f"Student {number}" for number in range(len(scene.papers))]
    _ = scene.project

    def class_by_page(turn: int) -> None:
        scene.page(reverse("class_new"), {"name": f"Listed {turn}", "text": "\n".join(names)})

    def class_by_api(turn: int) -> None:
        made = json.loads(scene.api("classes", {"name": f"Sent {turn}"}))
        scene.api(f"classes/{made['id']}/students", {"students": [{"name": name} for name in names]})

    for through, work in (("page", class_by_page), ("API", class_by_api)):
        yield scene.visits("Make a class, with its roster", through, work, range(2))
        expect(SchoolClass.objects.latest("pk").students.count() == len(names), "the students")
    school_class = SchoolClass.objects.latest("pk")

    def write(turn: int) -> None:
        fields: dict[str, object] = {"form-TOTAL_FORMS": len(scene.questions), "form-INITIAL_FORMS": 0}
        for at, item in enumerate(scene.questions):
            typed = {"prompt": f"{item.prompt} ({turn})", "rubric": item.rubric, "points": 5}
            fields |= {f"form-{at}-{name}": value for name, value in typed.items()}
        scene.page(reverse("assignment_write", args=[school_class.pk]), {"title": f"Quiz {turn}", **fields})

    def send(turn: int) -> None:
        asked = [{"item_id": each.item_id} for each in Assignment.objects.latest("pk").questions.all()]
        scene.api("assignments", {"class_id": school_class.pk, "title": f"Sent {turn}", "questions": asked})

    # The assignment's page starts loading the language tools, which would count against what follows.
    scene.page(reverse("upload_new"))
    scene.settle()
    yield scene.visits("Make an assignment", "page", write, range(2))
    yield scene.visits("Make an assignment", "API", send, range(2))
    yield scene.visits("Upload a quiz's export", "page", lambda _: scene.quiz, range(1))
    yield _looks(scene, "A class", "class", scene.quiz.school_class_id)
    yield scene.visits("A class", "API", scene.api, [f"classes/{school_class.pk}/students"] * VISITS)
    yield _looks(scene, "An assignment", "assignment", scene.quiz.pk)
    yield scene.visits("An assignment", "API", scene.api, [f"assignments/{scene.quiz.pk}"] * VISITS)


def answering(scene: Scene) -> Iterator[Timing]:
    school_class = scene.quiz.school_class
    again = copy_assignment(assignment=scene.quiz, school_class=school_class, actor=scene.user)
    open_quiz(assignment=again, actor=scene.user, attempts=2)
    asked = list(again.questions.values_list("pk", flat=True))
    students = school_class.students.select_related("link").order_by("pk")[:VISITS]
    paths = [reverse("my_assignment", args=[student.link.token, again.pk]) for student in students]
    phone, versions = Visitor(scene.url), {}

    def open_page(turn: int) -> None:
        versions[turn] = dict(re.findall(r'name="(seen-\d+)" value="(.*?)"', phone.get(paths[turn]).text))
        expect(len(versions[turn]) == len(asked), "the questions")

    def save(turn: int, **more: int) -> None:
        typed = {f"answer-{pk}": text for pk, text in zip(asked, scene.papers[turn], strict=True)}
        fields = {"tab": "phone", "attempt": 1, "sequence": len(more), **versions[turn], **typed, **more}
        reply = phone.post(paths[turn], fields, Accept="application/json")
        expect(json.loads(reply.text)["handedIn"] == bool(more), "the answers to be taken")

    def send(turn: int) -> None:
        typed = zip(asked, scene.papers[turn], strict=True)
        answers = [{"question_id": pk, "text": text} for pk, text in typed]
        body = {"student_id": students[turn].pk, "key": "sent", "answers": answers}
        scene.api(f"assignments/{again.pk}/attempts", body)

    yield _looks(scene, "Print the students' links", "student_links_print", school_class.pk)
    yield scene.visits("A student opens a quiz", "page", open_page, range(VISITS))
    yield scene.visits("Her answers are saved", "page", save, range(VISITS))
    yield scene.visits("She hands in", "page", partial(save, hand_in=1), range(VISITS))
    yield scene.visits("She hands in", "API", send, range(VISITS))
    yield _looks(scene, "Who has handed in", "collect", again.pk)


def grading(scene: Scene) -> Iterator[Timing]:
    first, second, *_ = scene.quiz.questions.all()
    shown = ""

    def open_page(question: Question) -> None:
        nonlocal shown
        path = reverse("question_grade", args=[question.pk])
        scene.page(path)
        shown = scene.page(path, None, **HTMX)
        expect('id="group"' in shown, "a group")

    def fill_in(question: Question) -> None:
        nonlocal shown
        path = reverse("question_grade", args=[question.pk])
        ready = reverse("question_grade_ready", args=[question.pk])
        wait_for(
            lambda: scene.visitor.get(ready, **HTMX).event, "the closer reading", pause=_SECONDS_BETWEEN_ASKS
        )
        shown = scene.page(path, None, **HTMX)
        expect('id="fill-in"' not in shown, "the closer reading")

    def decide(turn: int) -> None:
        nonlocal shown
        [path] = re.findall(r'id="group".*? hx-post="(.*?)"', shown)
        ticked = re.findall(r'"checkbox" name="responses" value="([\d ]+)"', shown)
        student = re.findall(r'name="student" value="(\d+)"', shown)[:1]
        shown = scene.page(path, {"responses": ticked, "score": turn % 6, "student": student}, **HTMX)

    def mark(_: int) -> None:
        nonlocal shown
        path = html.unescape(re.findall(r'hx-post="([^"]*/mark/\?[^"]*)"', shown)[0])
        shown = scene.page(path, {}, **HTMX)

    def open_paper(_: int) -> None:
        nonlocal shown
        path = reverse("assignment_grade", args=[scene.quiz.pk], query={"papers": "on"})
        shown = scene.page(path, None, **HTMX)

    scene.restart()
    yield scene.visits("Grade: the first group, straight after a start", "page", open_page, [first])
    scene.restart(reverse("assignment", args=[scene.quiz.pk]))
    yield scene.visits("Grade: the first group, from the assignment", "page", open_page, [first])
    yield scene.visits("Grade: then the closer reading", "page", fill_in, [first])
    scene.settle()
    yield scene.visits("Grade: open a question again", "page", open_page, [first] * VISITS)
    yield scene.visits("Grade by question: a decision", "page", decide, range(4))
    yield scene.visits("Grade: mark a key idea", "page", mark, range(2))
    yield scene.visits("Grade: the next question", "page", open_page, [second])
    path = reverse("question_grade_summary", args=[first.pk])
    yield scene.visits(
        "A question's findings", "page", partial(scene.page, fields=None, **HTMX), [path] * VISITS
    )
    yield _looks(scene, "What the class found hard", "learn", scene.quiz.pk)
    yield scene.visits("Grade by student: a paper", "page", open_paper, range(VISITS))
    yield scene.visits("Grade by student: a decision", "page", decide, range(3))


def handing_back(scene: Scene) -> Iterator[Timing]:
    quiz = scene.quiz
    _grade_the_rest(scene)
    scene.settle()
    path = reverse("hand_back", args=[quiz.pk])
    release = partial(scene.page, fields={"shows_reasons": "on", "takes_regrades": "on"})

    def with_reasons(address: str) -> None:
        wait_for(lambda: "are being prepared" not in scene.page(address), "the reasons")

    yield _looks(scene, "Hand back: the page", "hand_back", quiz.pk)
    yield scene.visits("Hand back: release", "page", release, [path])
    students = quiz.school_class.students.order_by("-pk")[:VISITS]
    theirs = [reverse("my_assignment", args=[student.link.token, quiz.pk]) for student in students]
    yield scene.visits("A student's results, with reasons", "page", with_reasons, theirs)
    yield _looks(scene, "Print the marked papers, 50 to a page", "hand_back_print", quiz.pk, times=2)


def gradebook(scene: Scene) -> Iterator[Timing]:
    quiz, school_class = scene.quiz, scene.quiz.school_class
    _grade_the_rest(scene)
    yield _looks(scene, "Gradebook", "gradebook", school_class.pk)
    yield scene.visits("Gradebook", "API", scene.api, [f"assignments/{quiz.pk}/grades"] * VISITS)
    yield _looks(scene, "A student's grades", "student", school_class.students.earliest("pk").pk)
    for step, route, query in (
        ("Export grades for Canvas", f"assignments/{quiz.pk}/export", "table=canvas"),
        ("Export an assignment's responses", f"assignments/{quiz.pk}/export", "table=responses"),
        ("Export a class as XLSX", f"classes/{school_class.pk}/export", "format=xlsx"),
    ):
        yield scene.visits(step, "page", scene.download, [f"/{route}/?{query}"] * 3)
        yield scene.visits(step, "API", scene.api, [f"{route}?{query}"] * 3)


def practising(scene: Scene) -> Iterator[Timing]:
    question = scene.quiz.questions.all()[0]
    link = PracticeLink.objects.create(item_id=question.item_id or 0).get_absolute_url()
    scene.restart(link)
    texts = [paper[0] for paper in scene.papers[:21]]
    yield scene.visits("Practise, with no scores", "page", partial(practise, scene, link), texts)


def practise(scene: Scene, link: str, text: str) -> None:
    """As a new student each time, since one may try only so often."""
    student = Visitor(scene.url)
    replies = (student.post(link, {"text": text}, **HTMX) for _ in range(LONGEST_JOB))
    expect(next(reply for reply in replies if reply.status != 202).status == 200, "feedback")


def _grade_the_rest(scene: Scene) -> None:
    """With no findings stored, as if by a file, so that handing back must work the reasons out."""
    left = list(handed_in(scene.quiz).filter(UNGRADED))
    give_score(responses=left, score=4, source="grading", actor=scene.user)


def _looks(scene: Scene, step: str, route: str, pk: int, times: int = VISITS) -> Timing:
    return scene.visits(step, "page", scene.page, [reverse(route, args=[pk])] * times)
