import subprocess
import sys
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from authoring.models import SchoolClass
from authoring.models.lms import Platform, ToolKey
from authoring.services.lms.platforms import add_platform, registration_path
from tests.lms import CLAIM, TOOL, configuration


@pytest.fixture
def admin(site_admin):
    client = Client()
    client.force_login(site_admin, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def link(lms, site_admin):
    path = registration_path(add_platform(name="The LMS", addresses=lms.url, actor=site_admin))
    return f"{path}?openid_configuration={lms.url}/configuration&registration_token=once"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("School.example/courses/1, https://b.example:8443", "https://school.example https://b.example:8443"),
        ("http://school.example", None),
        ("https://*.example", None),
        ("https://a.example;script-src", None),
        ("https://a.example@b.example", None),
    ],
)
def test_only_plain_https_origins_may_frame(admin, typed, kept):
    admin.post("/lms/", {"name": "Canvas", "addresses": typed})
    assert Platform.objects.values_list("addresses", flat=True).first() == kept
    policy = Client().get("/lti/login")["Content-Security-Policy"]
    assert policy.partition("frame-ancestors ")[2] == (kept or "'none'")


def test_pasted_details_are_checked(admin, lms, platform, site_admin):
    second = add_platform(name="Other", addresses="https://school.example", actor=site_admin)
    details = lms.details | {"name": "Other", "addresses": second.addresses}
    assert "starts with https" in admin.post(f"/lms/{second.pk}/", details).text
    details["addresses"] = lms.url
    assert "has that issuer and client ID" in admin.post(f"/lms/{second.pk}/", details).text
    assert admin.post(f"/lms/{second.pk}/", details | {"client_id": "client-2"}).status_code == 302


def test_a_registration_link_works_once_and_calls_nothing_until_it_is_confirmed(lms, link):
    assert Client().get(link).status_code == 200
    assert Client().post(link.replace("?", "x?")).status_code == 404
    assert not lms.calls
    assert "is registered" in Client().post(link).text
    assert Platform.objects.values(*lms.details).get() == lms.details
    assert lms.tool_configuration["redirect_uris"] == ["http://testserver/lti/launch"]
    assert Client().post(link).status_code == 404


def test_canvas_is_given_the_same_placements_either_way(lms, link):
    lms.faults["configuration"] = [(200, configuration(lms, "canvas"))]
    Client().post(link)
    pasted = Client().get("/lti/config.json").json()["extensions"][0]["settings"]["placements"]
    asked = lms.tool_configuration[TOOL]["messages"]
    assert len(asked) == 3
    assert [([each["placement"]], each["message_type"]) for each in pasted] == [
        (each["placements"], each["type"]) for each in asked
    ]


@pytest.mark.parametrize(
    ("change", "why"),
    [({"issuer": "https://other.example"}, "another server"), ({"jwks_uri": "keys"}, "no usable")],
)
def test_a_faulty_configuration_registers_nothing(lms, link, change, why):
    lms.faults["configuration"] = [(200, configuration(lms) | change)]
    assert why in Client().post(link).text
    assert not Platform.objects.get().client_id


def test_an_admin_allows_a_refused_deployment_and_removes_an_lms(admin, browser, platform):
    teacher, elsewhere = browser(), {f"{CLAIM}deployment_id": "7:abc"}
    teacher.launch("t1", claims=elsewhere)
    assert "7:abc" in admin.get("/lms/").text
    admin.post(f"/lms/{platform.pk}/allow/", {"deployment": "7:abc"})
    page = teacher.launch("t1", claims=elsewhere).url
    admin.post(f"/lms/{platform.pk}/remove/")
    assert teacher.get(page).url.startswith("/sign-in/")
    assert "does not know that LMS" in teacher.get(teacher.lms.login_url("t1")).text
    assert SchoolClass.objects.exists()


def test_a_replaced_key_is_listed_for_a_while_and_signs_no_more(admin, browser, lms, work):
    [old] = Client().get("/lti/jwks").json()["keys"]
    assert set(old) == {"kty", "kid", "n", "e", "alg", "use"}
    admin.post("/lms/key/")
    new, kept = Client().get("/lti/jwks").json()["keys"]
    assert kept == old
    assert not ToolKey.objects.get(is_current=False).private
    ToolKey.objects.filter(is_current=False).update(retired_at=timezone.now() - timedelta(hours=2))
    assert Client().get("/lti/jwks").json()["keys"] == [new]
    lms.registration.set_tool_key_set({"keys": [new]})
    browser().launch("t1")
    work()
    assert SchoolClass.objects.get().students.count() == 3


def test_starting_loads_nothing_of_the_protocol():
    program = (
        "import sys, tests.app.settings, django; django.setup(); import authoring.urls;"
        "from authoring.jobs.running import all_kinds; assert 'lms_grades' in all_kinds();"
        "assert not {'pylti1p3', 'jwcrypto', 'jwt'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
