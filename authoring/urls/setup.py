from django.urls import path

from authoring.views.setup import assignments, classes, rosters, uploads

urlpatterns = [
    path("classes/new/", classes.new_class, name="class_new"),
    path("classes/<int:class_id>/settings/", classes.settings, name="class_settings"),
    path("classes/<int:class_id>/settings/teachers/", classes.teachers, name="class_teachers"),
    path("classes/<int:class_id>/delete/", classes.delete, name="class_delete"),
    path("classes/<int:class_id>/export/", classes.export, name="class_export"),
    path("classes/<int:class_id>/roster/", rosters.roster, name="roster"),
    path("classes/<int:class_id>/roster/join/", rosters.join, name="roster_join"),
    path("students/<int:student_id>/edit/", rosters.edit_student, name="student_edit"),
    path("classes/upload/", uploads.for_any_class, name="upload_new"),
    path("classes/<int:class_id>/assignments/new/", uploads.for_class, name="assignment_new"),
    path("assignments/<int:assignment_id>/set-up/upload/", uploads.for_assignment, name="assignment_upload"),
    path("uploads/<int:import_id>/", uploads.preview, name="upload_preview"),
    path("uploads/<int:import_id>/take-back/", uploads.take_back, name="upload_take_back"),
    path("uploads/<int:import_id>/export/", uploads.export, name="upload_export"),
    path("classes/<int:class_id>/assignments/write/", assignments.write, name="assignment_write"),
    path("assignments/<int:assignment_id>/set-up/", assignments.set_up, name="assignment_setup"),
    path("assignments/<int:assignment_id>/set-up/question/", assignments.new_question, name="question_new"),
    path("assignments/<int:assignment_id>/copy/", assignments.copy, name="assignment_copy"),
    path("assignments/<int:assignment_id>/delete/", assignments.delete, name="assignment_delete"),
    path("assignments/<int:assignment_id>/export/", assignments.export, name="assignment_export"),
    path("questions/<int:question_id>/edit/", assignments.edit_question, name="question_edit"),
    path("questions/<int:question_id>/move/", assignments.move, name="question_move"),
    path("questions/<int:question_id>/delete/", assignments.remove, name="question_delete"),
]
