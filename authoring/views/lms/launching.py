"""A launch from an LMS: beginning it, finishing it, and where each person lands."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from authoring import lti
from authoring.frames import enter_frame, keeps_cookies
from authoring.lti.claims import Launch
from authoring.lti.errors import LaunchRefused, NotReady
from authoring.models.lms import Course
from authoring.services.lms.courses import (
    admit_teacher,
    assignment_of,
    course_of,
    practice_links,
    stop_teaching,
    student_of,
)
from authoring.services.lms.members import start_sync
from authoring.services.lms.platforms import platform_for_login
from authoring.views.lms.choosing import ask_to_choose
from authoring.views.lms.pages import post_onward, refusal, site_url
from authoring.views.student_access import admit_student

_LOGIN_FIELDS = ("iss", "client_id", "lti_deployment_id", "login_hint", "lti_message_hint")
_TEACHER_SESSION_SECONDS = 12 * 3600


@login_not_required
@csrf_exempt
@require_http_methods(["GET", "POST"])
def begin(request: HttpRequest) -> HttpResponse:
    """Cookies are tried first, since Canvas and Moodle answer each login only once."""
    sent = request.POST or request.GET
    given = {name: sent.get(name, "").replace("\0", "") for name in _LOGIN_FIELDS}
    platform = platform_for_login(given["iss"], given["client_id"], given["lti_deployment_id"])
    if not platform or not given["login_hint"]:
        advice = (
            "Open Rubricate from your course. A site admin can add your LMS on the page “LMS connections”."
        )
        return refusal(request, LaunchRefused("Rubricate does not know that LMS", advice, 400))
    step = request.GET.get("step")
    if keeps_cookies(request) or step == "window" or request.headers.get("Sec-Fetch-Dest") == "document":
        return lti.begin_launch(request, platform, site_url(request) + reverse("lti_launch"))
    if step == "cookies":
        window = reverse("lti_login", query=given | {"step": "window"})
        return render(request, "lms/new_window.html", {"window": window})
    response = redirect(reverse("lti_login", query=given | {"step": "cookies"}))
    enter_frame(response)
    return response


@login_not_required
@csrf_exempt
@require_POST
def finish(request: HttpRequest) -> HttpResponse:
    if not keeps_cookies(request) and "again" not in request.POST:
        # A post from another site comes without the session, so it would replace that of her other tabs.
        fields = {name: request.POST.get(name, "") for name in ("id_token", "state", "error")}
        return post_onward(request, reverse("lti_launch"), fields | {"again": "1"})
    try:
        platform, launch = lti.verify_launch(request)
        course = course_of(platform, launch)
        if launch.role == "teacher":
            return _land_teacher(request, course, launch)
        stop_teaching(course, launch.sub)
        if launch.role != "student" or launch.deep_linking:
            raise LaunchRefused("That is not open to you", "It takes another role in this course.")
        return _land_student(request, course, launch)
    except LaunchRefused as refused:
        return refusal(request, refused)


def _land_teacher(request: HttpRequest, course: Course, launch: Launch) -> HttpResponse:
    user = admit_teacher(course, launch)
    if request.user != user:
        auth.logout(request)
        auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    request.session.set_expiry(_TEACHER_SESSION_SECONDS)
    start_sync(course=course, actor=user, only_if_stale=True)
    if launch.deep_linking:
        return ask_to_choose(request, course, launch)
    if practice := practice_links(course).filter(item=launch.custom_id("practice")).first():
        return redirect(practice)
    if assignment := assignment_of(course, launch):
        if not assignment.questions.exists():
            return redirect("assignment_setup", assignment.pk)
        if not hasattr(assignment, "opening") and not assignment.attempts.exists():
            messages.info(request, "Students cannot answer this until you open it under Collect.")
        return redirect(assignment)
    return (
        ask_to_choose(request, course, launch) if _lacks_assignment(launch) else redirect(course.school_class)
    )


def _land_student(request: HttpRequest, course: Course, launch: Launch) -> HttpResponse:
    # Whoever used this browser before must not lend her an account.
    if request.user.is_authenticated:
        auth.logout(request)
    student = student_of(course, launch)
    assignment = assignment_of(course, launch)
    page = admit_student(request, student, assignment)
    if item_id := launch.custom_id("practice"):
        if not (practice := practice_links(course).filter(item=item_id).first()):
            raise LaunchRefused("This practice is closed", "Ask your teacher.", 404)
        return redirect(practice)
    if not assignment and _lacks_assignment(launch):
        raise NotReady
    return redirect(page)


def _lacks_assignment(launch: Launch) -> bool:
    """A link with neither a column nor an assignment, as in a course's menu, is for the whole class."""
    return bool(launch.grades.lineitem or launch.custom_id("assignment"))
