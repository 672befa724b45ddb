"""Every route, as each role, an outsider and a visitor. A new route fails here until it is listed."""

from copy import deepcopy

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from django.utils.http import urlsafe_base64_encode

from authoring.api.root import api
from authoring.middleware import CONTENT_SECURITY_POLICY
from authoring.models import Invitation, Picture, Run, User
from authoring.models.concerns import Concern
from authoring.models.lms import Platform
from authoring.models.review import Verdict
from authoring.services.assignments import create_assignment
from authoring.services.blobs import store_blob
from authoring.services.classes import create_class
from authoring.services.identity import describe
from authoring.services.imports.running import import_table
from authoring.services.imports.values import Choices
from authoring.services.invitations import invite
from authoring.services.lms.platforms import registration_path
from authoring.services.openings import open_quiz
from authoring.services.practice import open_practice
from authoring.services.publishing import publish
from authoring.services.rosters import enrol
from authoring.services.tokens import create_token
from scoring.formats import pasted_table
from scoring.patterns.edits import DeletePattern, edit_to_data
from tests.app.files.test_api import ROUTES as API_ROUTES
from tests.deployment.classroom import add_responses, train

ADMIN = {"admin"}
DEVELOPERS = {"admin", "developer"}
GRADERS = {"admin", "teacher"}
REVIEWERS = {"admin", "developer", "reviewer"}
CLASSROOM = {"admin", "developer", "teacher"}
MEMBERS = {"admin", "developer", "teacher", "reviewer"}
SITE_ADMIN = {"site admin"}
USERS = MEMBERS | SITE_ADMIN | {"outsider"}
ANYONE = USERS | {None}

# Route names, by who may GET them and who may POST to them. None means that the method is refused.
ROUTES = [
    (ANYONE, None, "health api_docs"),
    (ANYONE, ANYONE, "login join password_reset password_reset_confirm practise"),
    (None, ANYONE, "logout"),
    (USERS, None, "projects classes"),
    (USERS, USERS, "account password_change project_new"),
    (SITE_ADMIN, None, "site_audit"),
    (SITE_ADMIN, SITE_ADMIN, "accounts"),
    (None, SITE_ADMIN, "account_change account_reset account_invitation_revoke"),
    (MEMBERS, None, "project item responses picture run job_progress"),
    (MEMBERS, None, "project_models project_jobs project_report_file runs data_check compare"),
    (MEMBERS, None, "report report_file report_data project_review review todo case_evidence case_similar"),
    (MEMBERS, ADMIN, "members"),
    (MEMBERS, CLASSROOM, "scoring"),
    (MEMBERS, REVIEWERS, "case"),
    (ADMIN, None, "project_audit"),
    (ADMIN, ADMIN, "project_settings tokens"),
    (None, ADMIN, "member_role member_remove invitation_revoke token_revoke"),
    (None, ADMIN, "project_delete item_delete student_delete models_delete models_retrain models_replace"),
    (None, ADMIN, "retrain publish publish_ready roll_back"),
    (DEVELOPERS, DEVELOPERS, "item_new item_confirm item_edit"),
    (None, DEVELOPERS, "import_take_back train job_cancel curve sample sample_give_up"),
    (CLASSROOM, None, "imports exports download export_regexes export_model"),
    (CLASSROOM, CLASSROOM, "import_new item_upload import scheme_edit"),
    (None, CLASSROOM, "score_project verdict_done"),
    (MEMBERS, MEMBERS, "referred blind response findings"),
    (None, REVIEWERS, "review_start verdict_undo"),
    (MEMBERS, None, "scheme scheme_queue scheme_alternative scheme_responses scheme_marking scheme_patterns"),
    (MEMBERS, None, "scheme_history scheme_difference scheme_changes scheme_offers"),
    (None, MEMBERS, "scheme_try"),
    (None, CLASSROOM, "scheme_preview scheme_undo scheme_ask rubric_reading"),
    (CLASSROOM, None, "scheme_export"),
    (GRADERS, None, "class assignment"),
    (USERS, USERS, "class_new upload_new"),
    (
        GRADERS,
        GRADERS,
        "roster student_edit assignment_new assignment_write assignment_upload upload_preview",
    ),
    (GRADERS, GRADERS, "assignment_setup question_new question_edit"),
    (GRADERS, None, "class_export assignment_export upload_export"),
    (None, GRADERS, "roster_join question_move assignment_copy"),
    # The class is shared, and only its own teachers and the admins are in charge of it.
    (GRADERS, ADMIN, "class_settings"),
    (None, ADMIN, "class_teachers class_delete assignment_delete question_delete upload_take_back"),
    (ANYONE, None, "my_work"),
    (ANYONE, ANYONE, "my_assignment"),
    (None, ANYONE, "my_regrade"),
    (GRADERS, GRADERS, "collect hand_back student_links"),
    (GRADERS, None, "student_links_print student_links_download hand_back_print regrades"),
    (None, GRADERS, "collect_close collect_extend collect_late student_link take_back regrade_reply"),
    (USERS, None, "concerns"),
    (None, MEMBERS, "concern_read"),
    (GRADERS, None, "practice grade grade_ready grade_summary gradebook student learn assignment_grade"),
    (GRADERS, None, "question_grade question_grade_ready question_grade_summary"),
    (GRADERS, GRADERS, "grade_prices question_grade_prices"),
    (None, GRADERS, "grade_mark question_grade_decide question_grade_mark question_grade_undo"),
    (ANYONE, None, "lti_jwks lti_config"),
    (ANYONE, ANYONE, "lti_login lti_register"),
    (None, ANYONE, "lti_launch"),
    (SITE_ADMIN, SITE_ADMIN, "platforms"),
    (None, SITE_ADMIN, "lms_key platform_change platform_allow platform_remove"),
    (GRADERS, GRADERS, "lms_choose lms_grades"),
    (None, GRADERS, "lms_roster"),
    (GRADERS, None, "practice grade grade_summary"),
    (None, GRADERS, "grade_decide grade_undo practice_open practice_revoke practice_delete"),
    (SITE_ADMIN, SITE_ADMIN, "site_language_model"),
    (None, SITE_ADMIN, "language_model_test"),
    (ADMIN, ADMIN, "language_model"),
    (GRADERS, GRADERS, "grade_ask question_grade_ask"),
    (None, CLASSROOM, "scoring_ask draft_reject"),
    (None, DEVELOPERS, "run_ask drafts_ask"),
]
ALLOWED = {name: {"get": get, "post": post} for get, post, names in ROUTES for name in names.split()}


def routes(resolver):
    for pattern in resolver.url_patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern
        elif pattern.namespace != "api":
            yield from routes(pattern)


def furnish(item, users, run_jobs):
    """One of everything that a route can name. Gives the usual arguments, and particular routes'."""
    project, admin = item.project, users["admin"]
    add_responses(item)
    train(item)
    run_jobs()
    run = Run.objects.get()
    publish(run=run, actor=admin, reason="It is a test.")
    prediction = run.predictions.first()
    verdict = Verdict.objects.create(
        response=prediction.response, run=run, human_score=1, machine_score=prediction.score
    )
    create_token(project=project, name="Test", role="admin", actor=admin)
    bystander = User.objects.create_user("bystander")
    link = invite(actor=admin, project=project, role="teacher")
    invite(actor=admin, project=None)
    school_class = create_class(project=project, name="8A", actor=admin, shared=True)
    assignment = create_assignment(school_class=school_class, title="Quiz", actor=admin, questions=[item])
    [pupil] = enrol(school_class=school_class, people=[describe({"school_id": "1"})], actor=admin)
    open_quiz(assignment=assignment, actor=admin)
    hers = {"key": pupil.link.token, "assignment_id": assignment.pk}
    platform = Platform.objects.create(name="LMS", addresses="https://lms.example", project=project)
    platform.courses.create(school_class=school_class, context_id="8A")
    rows = {
        "platform": platform,
        "regrade": pupil.regrades.create(question=assignment.questions.get(), reason="?", points_before=0),
        "concern": Concern.objects.create(response=prediction.response),
        "class": school_class,
        "assignment": assignment,
        "question": assignment.questions.get(),
        "project": project,
        "item": item,
        "run": run,
        "job": run.job,
        "prediction": prediction,
        "response": prediction.response,
        "student": prediction.response.student,
        "verdict": verdict,
        "edit": item.edits.create(data=edit_to_data(DeletePattern(pattern="none"))),
        "import": project.imports.get(),
        "token": project.tokens.get(),
        "invitation": project.invitations.get(),
        "membership": project.memberships.create(user=bystander, role="teacher"),
        "user": bystander,
        "picture": Picture.objects.create(
            item=item, blob=store_blob(project, b"png"), media_type="image/png"
        ),
    }
    upload = import_table(
        project=project,
        table=pasted_table("s1: It dries up.\ns2: It sinks in."),
        actor=admin,
        choices=Choices(for_class=True, school_class=school_class.pk),
    )
    return {f"{name}_id": row.pk for name, row in rows.items()}, {
        **{f"upload_{name}": {"import_id": upload.pk} for name in ("preview", "export", "take_back")},
        "my_work": {"key": hers["key"]},
        "my_assignment": hers,
        "my_regrade": hers | {"question_id": rows["question"].pk},
        "collect_late": {"assignment_id": assignment.pk, "student_id": pupil.pk},
        "student_link": {"student_id": pupil.pk},
        **{name: {"student_id": school_class.students.first().pk} for name in ("student", "student_edit")},
        "lti_register": {"token": registration_path(platform).rpartition("/")[2]},
        "join": {"token": link.split("/")[2]},
        "practise": {"token": open_practice(item=item, actor=admin).token},
        "account_invitation_revoke": {"invitation_id": Invitation.objects.get(project=None).pk},
        "password_reset_confirm": {
            "uidb64": urlsafe_base64_encode(str(bystander.pk).encode()),
            "token": default_token_generator.make_token(bystander),
        },
    }


def verdict_on(reply):
    if reply.status_code == 302 and reply.url.startswith("/sign-in/?next="):
        return "sent to sign in"
    refusals = {401: "needs a token", 403: "forbidden", 404: "hidden", 405: "wrong method"}
    return refusals.get(reply.status_code, "let in" if reply.status_code < 500 else "server error")


def expected(who, name, method):
    allowed = ALLOWED[name][method]
    if who is None and ANYONE not in ALLOWED[name].values():
        return "sent to sign in"
    if allowed is None:
        return "wrong method"
    if who in allowed:
        return "let in"
    return "forbidden" if who in MEMBERS or allowed == SITE_ADMIN else "hidden"


def test_every_route_lets_in_only_those_whom_it_should(item, users, client_as, run_jobs):
    users["site admin"] = User.objects.create_superuser("site")
    ids, particular = furnish(item, users, run_jobs)
    patterns = list(routes(get_resolver()))
    assert sorted(pattern.name for pattern in patterns) == sorted(ALLOWED)
    paths = api.get_openapi_schema()["paths"]
    operations = {f"{method} {path.removeprefix('/api/v1')}" for path in paths for method in paths[path]}
    assert operations == set(API_ROUTES)

    visits = []
    for pattern in patterns:
        arguments = particular.get(pattern.name) or {name: ids[name] for name in pattern.pattern.converters}
        for method in ("get", "post"):
            path = reverse(pattern.name, kwargs=arguments)
            visits += [(who, method, path, expected(who, pattern.name, method)) for who in ANYONE]
    # Being signed in opens no API route. What each role's token opens is walked beside the API's table.
    for method, path in map(str.split, operations):
        visits += [(who, method, "/api/v1" + path.format(**ids), "needs a token") for who in ANYONE]

    clients, faults = {who: client_as(who) for who in ANYONE}, []
    for who, method, path, wanted in visits:
        client = clients[who]
        client.raise_request_exception, cookies = False, deepcopy(client.cookies)
        with transaction.atomic():
            reply = getattr(client, method)(path, {"entry": ids["edit_id"]})
            transaction.set_rollback(True)
        client.cookies = cookies
        if verdict_on(reply) != wanted:
            faults.append(f"{method} {path} as {who}: {verdict_on(reply)}, but should be {wanted}")
        if wanted != "let in":
            assert item.name not in reply.text
        framers = "https://lms.example" if path.startswith("/lti/") else "'none'"
        policy = CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", f"frame-ancestors {framers}")
        assert reply["Content-Security-Policy"] == policy
    assert not faults, "\n".join(faults)
