import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from authoring.models import AuditEntry, Invitation, User
from authoring.services.demo import load_demo
from authoring.services.invitations import invite, invite_first_admin

PASSWORD = "puddles dry slowly"


def sign_up(path, name):
    client = Client()
    return client, client.post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password=PASSWORD):
    return Client().post("/sign-in/", {"username": name, "password": password}).status_code


def set_password(link, password):
    client = Client()
    form = client.get(link, follow=True).request["PATH_INFO"]
    return client.post(form, {"new_password1": password, "new_password2": password})


@pytest.fixture
def teacher(users):
    user = users["teacher"]
    user.set_password(PASSWORD)
    user.email = "teacher@example.org"
    user.save()
    return user


def test_the_first_link_makes_a_site_admin_who_runs_the_demo_and_then_no_link_does(db):
    load_demo()
    load_demo()
    from_an_earlier_start, link = invite_first_admin(), invite_first_admin()
    client, _ = sign_up(link, "head")

    head = User.objects.get()
    assert head.is_superuser
    assert [each.role for each in head.memberships.all()] == ["admin"]
    assert "model-written and model-labelled" in client.get("/").text
    assert [sign_up(path, "late")[1].status_code for path in (link, from_an_earlier_start)] == [404, 404]
    assert invite_first_admin() is None


def test_an_invitation_works_once_and_gives_its_role(project, users):
    link = invite(actor=users["admin"], project=project, role="reviewer")
    sign_up(link, "newcomer")

    newcomer = project.memberships.get(user__username="newcomer")
    assert (newcomer.role, newcomer.user.is_superuser) == ("reviewer", False)
    assert sign_up(link, "another")[1].status_code == 404


def test_a_refused_form_leaves_the_invitation_usable(project, users):
    link = invite(actor=users["admin"], project=project, role="teacher")
    assert "already exists" in sign_up(link, "TEACHER")[1].text
    assert sign_up(link, "newcomer")[1].status_code == 302


@pytest.mark.parametrize(("name", "role"), [("outsider", "reviewer"), ("admin", "admin")])
def test_someone_with_an_account_joins_and_a_member_keeps_her_role(project, users, client_as, name, role):
    client_as(name).post(invite(actor=users["admin"], project=project, role="reviewer"))
    assert project.memberships.get(user=users[name]).role == role


def test_an_expired_or_revoked_invitation_is_refused(project, users, client_as):
    expired = invite(actor=users["admin"], project=project, role="teacher")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = invite(actor=users["admin"], project=project, role="teacher")
    client_as("admin").post(f"/invitations/{Invitation.objects.latest('pk').pk}/revoke/")
    assert [Client().get(link).status_code for link in (expired, revoked)] == [404, 404]


def test_a_name_signs_in_however_it_is_capitalised(teacher):
    assert sign_in("Teacher") == 302
    assert AuditEntry.objects.filter(action="Signed in", created_by=teacher).exists()


def test_ten_failures_lock_one_account_and_not_the_school(teacher, users):
    users["reviewer"].set_password(PASSWORD)
    users["reviewer"].save()
    assert [sign_in(name, "wrong") for name in ["teacher", "TEACHER"] * 5] == [200] * 9 + [429]
    assert sign_in("teacher") == 429
    assert sign_in("reviewer") == 302


def test_a_site_admins_link_sets_a_password_once_and_unlocks_the_account(teacher, users, client_as):
    for _ in range(10):
        sign_in("teacher", "wrong")
    User.objects.filter(username="outsider").update(is_superuser=True)
    link = client_as("outsider").post(f"/accounts/{teacher.pk}/reset/").context["link"]

    set_password(link, "clouds drift east")
    assert "has been used" in set_password(link, "some other words").text
    assert (sign_in("teacher"), sign_in("teacher", "clouds drift east")) == (200, 302)


def test_with_mail_a_user_resets_her_own_password_and_gets_one_message(teacher, settings, mailoutbox):
    settings.HAS_MAIL = True
    for address in ("teacher@example.org", "Teacher@example.org", "nobody@example.org"):
        assert Client().post("/reset/", {"email": address}).status_code == 302
    [mail] = mailoutbox
    set_password(re.search(r"http\S+", mail.body)[0], "clouds drift east")
    assert sign_in("teacher", "clouds drift east") == 302


def test_without_mail_the_page_points_to_an_admin(teacher, mailoutbox):
    assert "Ask a site admin" in Client().post("/reset/", {"email": teacher.email}, follow=True).text
    assert not mailoutbox


def test_changing_a_password_signs_out_her_other_browsers(teacher, client_as):
    here, there = client_as("teacher"), client_as("teacher")
    new = {"new_password1": "clouds drift east", "new_password2": "clouds drift east"}
    assert here.post("/account/password/", {"old_password": "wrong", **new}).status_code == 200
    here.post("/account/password/", {"old_password": PASSWORD, **new})
    assert (here.get("/").status_code, there.get("/").status_code) == (200, 302)


@pytest.mark.parametrize(
    ("password", "email"), [(PASSWORD, "new@example.org"), ("wrong", "teacher@example.org")]
)
def test_changing_an_address_takes_the_password(teacher, client_as, password, email):
    client_as("teacher").post("/account/", {"email": "new@example.org", "password": password})
    assert User.objects.get(pk=teacher.pk).email == email


def test_an_account_that_is_switched_off_is_shut_out_at_once(teacher, users, client_as):
    User.objects.filter(username="outsider").update(is_superuser=True)
    hers, site_admin = client_as("teacher"), client_as("outsider")
    site_admin.post(f"/accounts/{teacher.pk}/", {"standing": "off"})
    assert (hers.get("/").status_code, sign_in("teacher")) == (302, 200)
    assert site_admin.post(f"/accounts/{users['outsider'].pk}/", {"standing": "off"}).status_code == 400


def test_a_site_admin_sees_no_project_that_she_is_not_in(project, users, client_as):
    User.objects.filter(username="outsider").update(is_superuser=True)
    assert client_as("outsider").get(project.get_absolute_url()).status_code == 404


def test_a_site_admin_who_is_demoted_loses_her_links_to_the_site_only(project, users, client_as):
    User.objects.filter(username__in=["outsider", "admin"]).update(is_superuser=True)
    links = [invite(actor=users["admin"], project=each, role="teacher") for each in (None, project)]
    client_as("outsider").post(f"/accounts/{users['admin'].pk}/", {"standing": "active"})
    assert [Client().get(link).status_code for link in links] == [404, 200]
