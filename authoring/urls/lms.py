from django.urls import path

from authoring.views.lms import choosing, launching, platforms, status

urlpatterns = [
    path("lti/jwks", platforms.jwks, name="lti_jwks"),
    path("lti/config.json", platforms.canvas_configuration, name="lti_config"),
    path("lti/register/<token>", platforms.register, name="lti_register"),
    path("lti/login", launching.begin, name="lti_login"),
    path("lti/launch", launching.finish, name="lti_launch"),
    path("lms/", platforms.platforms, name="platforms"),
    path("lms/key/", platforms.rotate_key, name="lms_key"),
    path("lms/<int:platform_id>/", platforms.change, name="platform_change"),
    path("lms/<int:platform_id>/allow/", platforms.allow, name="platform_allow"),
    path("lms/<int:platform_id>/remove/", platforms.remove, name="platform_remove"),
    path("classes/<int:class_id>/lms/choose/", choosing.choose, name="lms_choose"),
    path("classes/<int:class_id>/lms/roster/", status.sync_roster, name="lms_roster"),
    path("assignments/<int:assignment_id>/hand-back/lms/", status.grades, name="lms_grades"),
]
