from django.urls import path

from authoring.views import grading

urlpatterns = [
    path("grade/", grading.quick_start, name="quick_start"),
    path("items/<int:item_id>/grade/", grading.grade, name="grade"),
    path("items/<int:item_id>/grade/decide/", grading.decide, name="grade_decide"),
    path("items/<int:item_id>/grade/undo/", grading.undo, name="grade_undo"),
    path("items/<int:item_id>/grade/summary/", grading.summary, name="grade_summary"),
]
