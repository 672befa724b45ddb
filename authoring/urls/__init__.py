from django.urls import include, path

from authoring.urls import core, files, grading, practice, reports, workbench

urlpatterns = [path("", include(module)) for module in (core, files, workbench, reports, grading, practice)]

handler400 = "authoring.views.errors.bad_request"
handler403 = "authoring.views.errors.forbidden"
handler404 = "authoring.views.errors.not_found"
handler500 = "authoring.views.errors.server_error"
