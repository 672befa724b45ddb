from django.urls import path

from authoring.views import gradebook, grading, prices, summaries

# Each serves an item as a whole and, as `question_` and its name, one class's responses to a question.
_PILES = (
    ("grade/", grading.grade, "grade"),
    ("grade/decide/", grading.decide, "grade_decide"),
    ("grade/mark/", grading.mark, "grade_mark"),
    ("grade/undo/", grading.undo, "grade_undo"),
    ("grade/ready/", grading.ready, "grade_ready"),
    ("grade/prices/", prices.prices, "grade_prices"),
    ("grade/summary/", summaries.summary, "grade_summary"),
)

urlpatterns = [
    *(path(f"items/<int:item_id>/{end}", view, name=name) for end, view, name in _PILES),
    *(
        path(f"questions/<int:question_id>/{end}", view, name=f"question_{name}")
        for end, view, name in _PILES
    ),
    path("assignments/<int:assignment_id>/grade/", grading.grade_assignment, name="assignment_grade"),
    path("assignments/<int:assignment_id>/learn/", summaries.learn, name="learn"),
    path("classes/<int:class_id>/gradebook/", gradebook.gradebook, name="gradebook"),
    path("students/<int:student_id>/", gradebook.student, name="student"),
]
