from django.urls import path

from authoring.views import collecting, concerns, handing_back, student_links, student_pages

_ASSIGNMENT = "assignments/<int:assignment_id>"

urlpatterns = [
    path("s/<slug:key>/", student_pages.my_work, name="my_work"),
    path("s/<slug:key>/<int:assignment_id>/", student_pages.my_assignment, name="my_assignment"),
    path(
        "s/<slug:key>/<int:assignment_id>/regrade/<int:question_id>/",
        student_pages.my_regrade,
        name="my_regrade",
    ),
    path(f"{_ASSIGNMENT}/collect/", collecting.collect, name="collect"),
    path(f"{_ASSIGNMENT}/collect/close/", collecting.close, name="collect_close"),
    path(f"{_ASSIGNMENT}/collect/extend/", collecting.extend, name="collect_extend"),
    path(f"{_ASSIGNMENT}/collect/late/<int:student_id>/", collecting.take_late, name="collect_late"),
    path("classes/<int:class_id>/links/", student_links.links, name="student_links"),
    path("classes/<int:class_id>/links/print/", student_links.print_links, name="student_links_print"),
    path(
        "classes/<int:class_id>/links/download/", student_links.download_links, name="student_links_download"
    ),
    path("students/<int:student_id>/link/", student_links.change_link, name="student_link"),
    path(f"{_ASSIGNMENT}/hand-back/", handing_back.hand_back, name="hand_back"),
    path(f"{_ASSIGNMENT}/hand-back/take-back/", handing_back.take_back, name="take_back"),
    path(f"{_ASSIGNMENT}/hand-back/print/", handing_back.print_papers, name="hand_back_print"),
    path(f"{_ASSIGNMENT}/hand-back/regrades/", handing_back.regrades, name="regrades"),
    path("regrades/<int:regrade_id>/", handing_back.reply, name="regrade_reply"),
    path("concerns/", concerns.concerns, name="concerns"),
    path("concerns/<int:concern_id>/", concerns.read, name="concern_read"),
]
