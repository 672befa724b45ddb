from datetime import timedelta

import jwt
import pytest
from django.utils import timezone

from authoring.lti import calls
from authoring.models import Membership, SchoolClass, Student, User
from authoring.models.lms import Course, GradeColumn, Nonce
from authoring.services.assignments import create_assignment
from authoring.services.identity import describe
from authoring.services.practice import close_practice, open_practice
from authoring.services.rosters import enrol
from scoring.items import Item, Scale
from tests.lms import CLAIM, LEARNER, TEACHER, VOCABULARY, key_pair

QUESTION = Item(id="puddle", prompt="Where does a puddle go?", scale=Scale(0, 2))


@pytest.fixture
def teacher(browser):
    teacher = browser()
    teacher.launch("t1")
    return teacher


def roster():
    return sorted(Student.objects.filter(withdrawn=False).values_list("name", flat=True))


def choose(teacher, lms, **choice):
    onward = teacher.post(teacher.launch("t1", "choose").url, choice)
    return lms.take_deep_link(onward.context["fields"])


def test_a_course_becomes_one_class_with_the_roster_of_every_page(teacher, lms, work):
    lms.members |= {"s4": [LEARNER], "parent": [f"{VOCABULARY}/membership#Mentor"]}
    work()
    assert teacher.launch("t1").url == SchoolClass.objects.get(name="Science 8").get_absolute_url()
    assert roster() == ["S1", "S2", "S3", "S4"]
    assert lms.calls.count("/members") == 3


def test_the_roster_follows_the_course_and_keeps_the_teachers_own_students(teacher, browser, lms, work):
    school_class = SchoolClass.objects.get()
    people = [describe({"email": "S1@school.example"}, name="S1"), describe({}, name="Guest")]
    imported, _ = enrol(school_class=school_class, people=people, actor=None)
    lms.members["t2"] = [TEACHER]
    (colleague := browser()).launch("t2")
    work()
    assert imported.identifiers.get(kind="lti_subject").value == "s1"
    del lms.members["s2"], lms.members["t2"]
    teacher.post(f"/classes/{school_class.pk}/lms/roster/")
    work()
    assert roster() == ["Guest", "S1", "S3"]
    assert colleague.get(school_class.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(
    ("faults", "told"),
    [
        ([None, (503, "")], "out of order"),
        ([None, (200, "Back soon")], "could not be read"),
        ([None, (200, {})], "could not be read"),
        ([(200, {"members": []})], "empty roster"),
        (
            [(200, {"members": []}, {"Link": '<http://localhost:{}/members?limit=2>; rel="next"'})],
            "has no end",
        ),
        ([(200, {"members": []}, {"Link": '<http://127.0.0.1:{}/members>; rel="next"'})], "another server"),
    ],
)
def test_a_roster_that_cannot_be_read_whole_changes_nothing(teacher, lms, work, faults, told):
    work()
    for fault in faults:
        for headers in (fault or ())[2:]:
            headers["Link"] = headers["Link"].format(lms.server.server_port)
    lms.faults["members"] = faults
    page = f"/classes/{SchoolClass.objects.get().pk}"
    teacher.post(f"{page}/lms/roster/")
    work()
    assert roster() == ["S1", "S2", "S3"]
    assert told in teacher.get(f"{page}/roster/").text


@pytest.mark.parametrize(
    ("roles", "lands"),
    [
        ([TEACHER, f"{VOCABULARY}/system/person#Administrator"], "/classes/"),
        ([f"{VOCABULARY}/membership/Instructor#TeachingAssistant"], "/classes/"),
        (["Learner"], "/s/"),
        (
            [
                LEARNER,
                f"{VOCABULARY}/institution/person#Instructor",
                f"{VOCABULARY}/institution/person#Administrator",
            ],
            "/s/",
        ),
        ([f"{VOCABULARY}/institution/person#Administrator"], None),
        ([f"{VOCABULARY}/membership#Mentor"], None),
        ([], None),
    ],
)
def test_only_a_role_in_the_course_counts(teacher, browser, lms, roles, lands):
    lms.members["x"] = roles
    reply = browser().launch("x")
    assert reply.url.startswith(lands) if lands else reply.status_code == 403


def test_a_teacher_gets_her_class_and_nothing_else(teacher, browser, lms, platform, site_admin):
    User.objects.filter(pk=site_admin.pk).update(email="site@school.example")
    lms.members["site"] = [TEACHER]
    other = browser()
    own = other.launch("site", course="c2").url
    assert other.get(own).status_code == 200
    assert other.get(Course.objects.get(context_id="c1").school_class.get_absolute_url()).status_code == 404
    assert other.get(platform.project.get_absolute_url()).status_code == 404
    assert other.get("/lms/").status_code == 403
    assert other.post("/projects/new/", {"name": "Mine"}).status_code == 400
    assert list(Membership.objects.values_list("user", flat=True)) == [site_admin.pk]


def test_a_student_never_has_the_account_of_whoever_came_before(teacher, lms):
    page = SchoolClass.objects.get().get_absolute_url()
    hers = teacher.launch("s1").url
    assert teacher.get(page).url.startswith("/sign-in/")
    teacher.launch("s2")
    assert teacher.get(hers).status_code == 404


def test_a_teacher_who_comes_back_as_a_student_teaches_no_more(teacher, browser, lms):
    lms.members["t1"] = [LEARNER]
    browser().launch("t1")
    assert teacher.get(SchoolClass.objects.get().get_absolute_url()).status_code == 404


def test_a_student_cannot_make_a_class_or_choose_a_link(browser):
    assert "not ready yet" in browser().launch("s1").text
    assert not SchoolClass.objects.exists()
    browser().launch("t1")
    assert browser().launch("s1", "choose").status_code == 403


def refused(reply, why):
    return reply.status_code >= 400 and why in reply.text and not SchoolClass.objects.exists()


@pytest.mark.parametrize(
    ("launch", "why"),
    [
        ({"lifetime": -120}, "has expired"),
        ({"lifetime": 0}, "not properly signed"),
        ({"claims": {"aud": "client-2"}}, "another tool"),
        ({"claims": {"aud": ["client-2", "client-1"], "azp": "client-2"}}, "another tool"),
        ({"claims": {"iss": "https://other.example"}}, "another tool"),
        ({"claims": {f"{CLAIM}deployment_id": "deployment-2"}}, "allow the deployment deployment-2"),
        ({"claims": {f"{CLAIM}version": "1.1"}}, "lacks something"),
        ({"claims": {f"{CLAIM}roles": "Instructor"}}, "lacks something"),
        ({"claims": {f"{CLAIM}context": {}}}, "not from a course"),
        ({"claims": {"sub": ""}}, "lacks something"),
    ],
)
def test_a_faulty_launch_is_refused_with_its_reason(browser, launch, why):
    assert refused(browser().launch("t1", **launch), why)


@pytest.mark.parametrize("algorithm", ["RS256", "HS256", "none", "garbage"])
def test_a_launch_that_the_platform_did_not_sign_is_refused(browser, algorithm):
    form = (visitor := browser()).begin("t1")
    token = form["id_token"]
    claims = jwt.decode(token, options={"verify_signature": False})
    keys = {"RS256": key_pair("stranger")[0], "HS256": "k" * 32, "none": None}
    header = {"kid": jwt.get_unverified_header(token)["kid"]}
    forged = jwt.encode(claims, keys[algorithm], algorithm, header) if algorithm in keys else algorithm
    assert refused(visitor.finish(form | {"id_token": forged}), "not properly signed by The LMS")


def test_a_launch_works_once_in_time_and_in_its_own_browser(browser):
    visitor = browser()
    form, other, late = (visitor.begin("t1") for _ in range(3))
    assert refused(browser().finish(form), "another browser")
    assert refused(visitor.finish(other | {"id_token": form["id_token"]}), "used already")
    assert refused(visitor.finish(other | {"error": "login_required"}), "did not let you in")
    Nonce.objects.filter(state=late["state"]).update(created_at=timezone.now() - timedelta(minutes=6))
    assert refused(visitor.finish(late), "has expired")
    assert visitor.finish(form).status_code == 302
    assert "used already" in visitor.finish(form).text


def test_the_platforms_keys_are_kept_until_it_changes_them(teacher, lms):
    teacher.launch("t1")
    assert lms.calls.count("/jwks") == 1
    lms.use_key("second")
    assert teacher.launch("t1").status_code == 302


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ("down", "could not be reached"),
        ("trickle", "took too long"),
        ((429, ""), "slow down"),
        ((200, []), "not be read"),
    ],
)
def test_a_platform_that_gives_no_keys_is_named(browser, lms, monkeypatch, fault, why):
    monkeypatch.setattr(calls, "TIMEOUT_SECONDS", 0.5 if fault == "trickle" else 10)
    lms.faults["jwks"] = [fault]
    assert refused(browser().launch("t1"), why)


def test_a_deep_link_opens_its_assignment_and_has_a_column(teacher, browser, lms):
    link = choose(teacher, lms, title="Water", points="5")
    column = GradeColumn.objects.get()
    assert lms.line_items["1"].items() >= {"label": "Water", "scoreMaximum": 5}.items()
    assert teacher.launch("t1", link).url == f"/assignments/{column.assignment_id}/set-up/"
    assert browser().launch("s1", link).url == f"/s/lms-{Student.objects.get().pk}/{column.assignment_id}/"


def test_a_link_to_practice_opens_it_while_it_is_open(teacher, browser, lms, site_admin):
    quiz = create_assignment(
        school_class=SchoolClass.objects.get(), title="Water", actor=None, questions=[QUESTION]
    )
    item = quiz.questions.get().item
    practice = open_practice(item=item, school_class=quiz.school_class, actor=site_admin)
    link = choose(teacher, lms, practice=item.pk)
    assert not lms.line_items
    assert browser().launch("s1", link).url == practice.get_absolute_url()
    close_practice(item=item, school_class=quiz.school_class, actor=site_admin)
    assert "practice is closed" in browser().launch("s1", link).text


def test_a_link_in_a_copied_course_opens_nothing_until_its_teacher_chooses(teacher, browser, lms):
    quiz = create_assignment(
        school_class=SchoolClass.objects.get(), title="Water", actor=None, questions=[QUESTION]
    )
    link = lms.add_link({"assignment": str(quiz.pk)}, {"label": "Water"})
    lms.members["t2"] = [TEACHER]
    page = (stranger := browser()).launch("t2", link, course="c2").url
    assert "Water" not in stranger.get(page).text
    assert stranger.post(page, {"assignment": quiz.pk}).status_code == 404
    assert "not ready yet" in browser().launch("s1", link, course="c2").text

    teacher.post(teacher.launch("t1", link, course="c2").url, {"assignment": quiz.pk})
    copy = Course.objects.get(context_id="c2").school_class.assignments.get()
    assert browser().launch("s1", link, course="c2").url.endswith(f"/{copy.pk}/")
    assert GradeColumn.objects.get().assignment == copy
