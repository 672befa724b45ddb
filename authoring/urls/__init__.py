from django.conf import settings
from django.urls import include, path

from authoring.urls import (
    classes,
    core,
    files,
    grading,
    language_model,
    lms,
    practice,
    reports,
    setup,
    students,
    workbench,
)

_MODULES = (core, classes, setup, files, workbench, reports, grading, practice, students, lms, language_model)

urlpatterns = [path("", include(module)) for module in _MODULES]

handler400 = "authoring.views.errors.bad_request"
handler403 = "authoring.views.errors.forbidden"
handler404 = "authoring.views.errors.not_found"
handler500 = "authoring.views.errors.server_error"
if settings.OIDC:
    urlpatterns.append(path("", include("authoring.urls.single_sign_on")))
