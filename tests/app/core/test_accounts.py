import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from authoring.models import AuditEntry, Invitation, User
from authoring.services.demo import load_demo
from authoring.services.invitations import invite, invite_first_admin
from authoring.services.lms.platforms import add_platform
from authoring.services.password_links import password_reset_path
from authoring.services.tokens import create_token
from authoring.services.versions import row_version
from benchmarks.harness.site import free_port
from tests.app.forms import form_of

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
    cache.clear()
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
    client_as("outsider").post(f"/accounts/{users['admin'].pk}/", {"standing": "on"})
    assert [Client().get(link).status_code for link in links] == [404, 200]


@pytest.fixture
def site_admin(users, client_as):
    User.objects.filter(username="outsider").update(is_superuser=True)
    return client_as("outsider")


def works(secret):
    return Client().get("/api/v1/items", headers={"Authorization": f"Bearer {secret}"}).status_code == 200


def sets_a_password(link):
    return Client().get(link, follow=True).context["validlink"]


def test_a_token_stays_dead_when_its_maker_comes_back(project, users, client_as):
    maker = users["teacher"]
    secret = create_token(project=project, name="Old", role="teacher", actor=maker)
    assert works(secret)
    client_as("admin").post(f"/members/{maker.memberships.get().pk}/remove/")
    client_as("teacher").post(invite(actor=users["admin"], project=project, role="teacher"))
    assert not works(secret)


def remove_her_lms(site_admin, user):
    platform = add_platform(
        name="LMS", addresses="https://lms.test", actor=User.objects.get(username="outsider")
    )
    platform.accounts.create(user=user, subject="t1")
    return site_admin.post(reverse("platform_remove", args=[platform.pk]), follow=True)


def switch_off(site_admin, user):
    site_admin.post(f"/accounts/{user.pk}/", {"standing": "off"})


@pytest.mark.parametrize("shut_out", [switch_off, remove_her_lms])
def test_nothing_of_hers_works_when_she_is_switched_on_again(project, users, client_as, site_admin, shut_out):
    user = users["teacher"]
    user.memberships.update(role="admin")
    browser = client_as("teacher")
    user.refresh_from_db()
    secret = create_token(project=project, name="Hers", role="teacher", actor=user)
    invitation = invite(actor=user, project=project, role="admin")
    link = password_reset_path(user=user, actor=users["outsider"])

    def working():
        opened = (browser.get("/").status_code, Client().get(invitation).status_code)
        return [works(secret), sets_a_password(link), *(status == 200 for status in opened)]

    assert working() == [True] * 4
    shut_out(site_admin, user)
    site_admin.post(f"/accounts/{user.pk}/", {"standing": "on"})
    assert working() == [False] * 4
    assert site_admin.get("/").status_code == 200
    assert sets_a_password(site_admin.post(f"/accounts/{user.pk}/reset/").context["link"])


def test_removing_an_lms_leaves_no_project_without_an_admin(project, users, site_admin):
    assert "admin is the only admin of" in remove_her_lms(site_admin, users["admin"]).text
    assert User.objects.get(username="admin", is_active=True).lms_account


@pytest.mark.parametrize("standing", ["off", "on"])
def test_a_site_admins_links_to_others_accounts_go_with_her_place(users, site_admin, standing):
    leaver = User.objects.create_superuser("leaver")
    hers = password_reset_path(user=users["teacher"], actor=leaver)
    anothers = password_reset_path(user=users["reviewer"], actor=users["outsider"])
    site_admin.post(f"/accounts/{leaver.pk}/", {"standing": standing})
    assert (sets_a_password(hers), sets_a_password(anothers)) == (False, True)


@pytest.mark.parametrize("to_project", [True, False])
def test_a_link_that_would_give_her_nothing_says_so_and_stays_usable(project, users, client_as, to_project):
    link = invite(actor=users["admin"], project=project if to_project else None, role="developer")
    for page in (client_as("reviewer").get(link), client_as("reviewer").post(link)):
        assert "already" in page.text
    assert project.memberships.get(user=users["reviewer"]).role == "reviewer"
    assert sign_up(link, "newcomer")[1].status_code == 302


@pytest.mark.parametrize("note", ["Teacher", "TEACHER@example.org"])
def test_inviting_a_member_by_name_points_to_her_role(project, teacher, client_as, note):
    page = client_as("admin").post(f"/projects/{project.pk}/members/", {"note": note, "role": "admin"})
    assert "teacher is already a member" in page.text
    assert not Invitation.objects.exists()


def test_switching_off_an_only_admin_takes_an_heir(project, users, site_admin):
    path = f"/accounts/{users['admin'].pk}/"
    question = site_admin.post(path, {"standing": "off"})
    assert "only admin" in question.text
    stranger = {"standing": "off", f"heir-{project.pk}": users["outsider"].pk}
    assert "only admin" in site_admin.post(path, stranger).text
    assert User.objects.get(username="admin").is_active

    form_of(question, f"heir-{project.pk}")(**{f"heir-{project.pk}": users["teacher"].pk})
    assert not User.objects.get(username="admin").is_active
    assert project.memberships.get(user=users["teacher"]).role == "admin"
    assert project.audit.filter(detail="teacher: admin").exists()


def test_a_project_with_nobody_else_in_it_can_be_handed_to_any_account(project, users, site_admin):
    project.memberships.exclude(user=users["admin"]).delete()
    heir = {"standing": "off", f"heir-{project.pk}": users["teacher"].pk}
    assert site_admin.post(f"/accounts/{users['admin'].pk}/", heir).status_code == 302
    assert project.memberships.get(user=users["teacher"]).role == "admin"


def test_a_stale_page_does_not_switch_an_account_on_or_undo_a_role(project, users, client_as, site_admin):
    teacher = users["teacher"]
    stale = {"standing": "admin", "seen": row_version(teacher, "standing")}
    site_admin.post(f"/accounts/{teacher.pk}/", {"standing": "off"})
    assert site_admin.post(f"/accounts/{teacher.pk}/", stale).status_code == 409

    membership = teacher.memberships.get()
    stale = {"role": "developer", "seen": row_version(membership, "role")}
    client_as("admin").post(f"/members/{membership.pk}/role/", {"role": "reviewer"})
    assert client_as("admin").post(f"/members/{membership.pk}/role/", stale).status_code == 409


def test_a_mail_that_fails_is_not_called_sent_and_can_be_tried_again(teacher, settings, mailoutbox):
    settings.HAS_MAIL, working = True, settings.EMAIL_BACKEND
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    # Whether an address has an account is not given away by the failure.
    for address in (teacher.email, "nobody@example.org"):
        page = Client().post("/reset/", {"email": address}, follow=True).text
        assert "could not be sent" in page
        assert "on its way" not in page
    settings.EMAIL_BACKEND = working
    Client().post("/reset/", {"email": teacher.email})
    assert len(mailoutbox) == 1
