from django.urls import path

from authoring.views import assignments, classes

urlpatterns = [
    path("classes/", classes.classes, name="classes"),
    path("classes/<int:class_id>/", classes.school_class, name="class"),
    path("assignments/<int:assignment_id>/", assignments.assignment, name="assignment"),
]
