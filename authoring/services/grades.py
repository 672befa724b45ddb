"""The one way from attempts to grades. Every page, file, API call and LMS gets its grades here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from django.db.models import Q

from authoring.models import Assignment, Attempt, LmsMark, Question, Response, Student

# Enough for any gradebook, and it hides the error of adding floats.
_DECIMALS = 4
# Ways to choose among one student's tied attempts. Ten ties at each of three sets of questions make so many.
_MOST_TIE_BREAKS = 1000


@dataclass(frozen=True, slots=True)
class QuestionGrade:
    """What one attempt earned on one question."""

    points: float | None
    """None while it has no score."""
    source: Literal["person", "model", "lms", "blank", ""]
    attempt_id: int | None = None
    response_id: int | None = None


# By the id of the question.
Answers = dict[int, QuestionGrade]


@dataclass(frozen=True, slots=True)
class Grade:
    student: Student
    answers: Answers
    """Those that count. Empty if she has made no attempt."""
    possible: float
    attempts: int

    @property
    def unscored(self) -> int:
        return sum(answer.points is None for answer in self.answers.values())

    @property
    def status(self) -> Literal["complete", "incomplete", "missing"]:
        if not self.answers:
            return "missing"
        return "incomplete" if self.unscored else "complete"

    @property
    def total(self) -> float | None:
        """The points, or None while any answer is unscored: part of a total would pass for a low grade."""
        return _sum(self.answers) if self.status == "complete" else None


@dataclass(frozen=True, slots=True)
class GradeSheet:
    assignment: Assignment
    questions: list[Question]
    possible: float
    grades: list[Grade]
    """One for each student of the class, by name."""

    @property
    def handed_in(self) -> int:
        return sum(grade.status != "missing" for grade in self.grades)

    @property
    def complete(self) -> int:
        return sum(grade.status == "complete" for grade in self.grades)


def grade_sheet(assignment: Assignment, *, student: Student | None = None) -> GradeSheet:
    return grade_sheets([assignment], student=student)[0]


def grade_sheets(
    assignments: Sequence[Assignment], *, student: Student | None = None, only: Q | None = None
) -> list[GradeSheet]:
    """Each assignment's grades, in five queries for any number. `only` picks among the questions."""
    questions = Question.objects.filter(only or Q(), assignment__in=assignments).select_related("item")
    by_id = {each.pk: each for each in questions.defer("item__stimulus")}
    answers = _answers(assignments, by_id)
    asked, sat = defaultdict(list), defaultdict[int, dict[int, list[Answers]]](dict)
    for question in by_id.values():
        asked[question.assignment_id].append(question)
    attempts = Attempt.objects.filter(assignment__in=assignments).order_by("submitted_at", "pk")
    for pk, assignment_id, student_id in attempts.values_list("pk", "assignment", "student"):
        if pk in answers:
            sat[assignment_id].setdefault(student_id, []).append(answers[pk])
    students = Student.objects.filter(school_class__in={each.school_class_id for each in assignments})
    rosters = defaultdict(list)
    chosen = students.filter(pk=student.pk) if student else students.filter(withdrawn=False)
    for each in sorted(chosen, key=Student.roster_order):
        rosters[each.school_class_id].append(each)
    return [_sheet(each, asked[each.pk], rosters[each.school_class_id], sat[each.pk]) for each in assignments]


def mean(points: Iterable[float | None]) -> float | None:
    """The mean of the values that are not None."""
    known = [each for each in points if each is not None]
    return sum(known) / len(known) if known else None


def _answers(assignments: Sequence[Assignment], questions: Mapping[int, Question]) -> dict[int, Answers]:
    """Each attempt's points, by its id. A response that is graded here replaces the LMS's mark."""
    found: dict[int, Answers] = defaultdict(dict)
    marks = LmsMark.objects.filter(question__assignment__in=assignments).order_by("pk")
    for attempt, question_id, points in marks.values_list("attempt", "question", "points"):
        if question_id in questions and (points is not None or question_id not in found[attempt]):
            found[attempt][question_id] = QuestionGrade(points, "" if points is None else "lms", attempt)
    by_item = {(each.assignment_id, each.item_id): each for each in questions.values()}
    responses = Response.objects.filter(attempt__assignment__in=assignments).annotate(blank=Q(text=""))
    for pk, attempt, assignment, item, human, machine, blank in responses.values_list(
        "pk", "attempt", "attempt__assignment", "item", "human_score", "machine_score", "blank"
    ):
        if question := by_item.get((assignment, item)):
            worth = question.points_per_score
            found[attempt][question.pk] = answer_of(pk, attempt, human, machine, blank=blank, worth=worth)
    return found


def answer_of(
    pk: int, attempt: int | None, human: float | None, machine: float | None, *, blank: bool, worth: float = 1
) -> QuestionGrade:
    """A response's points. A person's score wins over the model's, and a skipped question needs neither."""
    if human is not None:
        return QuestionGrade(round(human * worth, _DECIMALS), "person", attempt, pk)
    if blank:
        return QuestionGrade(0.0, "blank", attempt, pk)
    if machine is not None:
        return QuestionGrade(round(machine * worth, _DECIMALS), "model", attempt, pk)
    return QuestionGrade(None, "", attempt, pk)


def _sheet(
    assignment: Assignment, questions: list[Question], roster: list[Student], sat: dict[int, list[Answers]]
) -> GradeSheet:
    every = [attempt for attempts in sat.values() for attempt in attempts]
    drawn = {each.pk: each.points or 0 for each in questions if each.drawn}
    possible = sum(each.points or 0 for each in questions if not each.drawn)
    possible += max((sum(drawn.get(pk, 0) for pk in attempt) for attempt in every), default=0)
    possible = round(possible, _DECIMALS)
    # She earns nothing for a question that she left out. One that nobody has answered is still to come.
    answered = {pk for attempt in every for pk in attempt}
    lacking = {
        each.pk: QuestionGrade(0.0, "blank") if each.pk in answered else QuestionGrade(None, "")
        for each in questions
        if not each.drawn
    }
    grades = [
        Grade(student, lacking | best_answers(sat[student.pk], drawn), possible, len(sat[student.pk]))
        if student.pk in sat
        else Grade(student, {}, possible, 0)
        for student in roster
    ]
    return GradeSheet(assignment, questions, possible, grades)


def best_answers(attempts: Iterable[Answers], drawn: Collection[int] = ()) -> Answers:
    """The answers that count, of one student's attempts, whichever order they came in.

    Attempts at the same questions compete as wholes, and the best counts. An attempt at other questions,
    such as a make-up, can only raise those that it has. What has no score yet may be the best, and so counts.
    Of attempts that tie, the one counts that gives the best total with the make-ups.
    """
    rivals = defaultdict(list)
    for attempt in attempts:
        rivals[frozenset(attempt).difference(drawn)].append(attempt)
    tied = [_tied_for_best(rivals[questions]) for questions in sorted(rivals, key=sorted)]
    tied.sort(key=lambda each: (-len(each[0].keys() - drawn), -_sum(each[0])))
    choices = islice(product(*tied), _MOST_TIE_BREAKS)
    return max((_joined(chosen, drawn) for chosen in choices), key=_merit)


def _tied_for_best(attempts: list[Answers]) -> list[Answers]:
    """The best attempts, sorted by their points so that nothing depends on which came first."""
    top = max(map(_merit, attempts))
    tied = (each for each in attempts if _merit(each) == top)
    return sorted(tied, key=lambda each: [each[pk].points or 0 for pk in sorted(each)], reverse=True)


def _joined(attempts: Sequence[Answers], drawn: Collection[int]) -> Answers:
    """The first attempt's answers, each raised to the best of the other attempts."""
    best = dict(attempts[0]) if attempts else {}
    for attempt in attempts[1:]:
        for pk, answer in attempt.items():
            if pk in best:
                best[pk] = max(best[pk], answer, key=lambda each: (each.points is None, each.points or 0))
            elif pk not in drawn:
                best[pk] = answer
    return best


def _merit(answers: Answers) -> tuple[bool, float]:
    return any(answer.points is None for answer in answers.values()), _sum(answers)


def _sum(answers: Answers) -> float:
    return round(sum(answer.points or 0 for answer in answers.values()), _DECIMALS)
