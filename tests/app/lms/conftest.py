"""A registered LMS, and a browser that follows its launches."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client

from authoring import lti
from authoring.jobs.claim import Claim
from authoring.jobs.running import run_job
from authoring.lti import keys
from authoring.models import Job, User
from authoring.models.jobs import is_due
from authoring.services.lms.platforms import add_platform, change_platform
from tests.lms import Lms, key_pair


@pytest.fixture
def site_admin(db):
    return User.objects.create_superuser("site")


@pytest.fixture
def lms(db, monkeypatch):
    names = iter(["tool", "next tool"])
    monkeypatch.setattr(keys, "generate_key_pair", lambda bits: key_pair(next(names)))
    with Lms(tool="http://testserver") as lms:
        lms.registration.set_tool_key_set({"keys": lti.public_keys()})
        yield lms


@pytest.fixture
def platform(lms, site_admin):
    platform = add_platform(name="The LMS", addresses=lms.url, actor=site_admin)
    change_platform(platform=platform, details=lms.details, actor=site_admin)
    return platform


class Browser(Client):
    def __init__(self, lms):
        super().__init__(headers={"Sec-Fetch-Dest": "document"})
        self.lms = lms

    def begin(self, *who, **launch):
        """The form that the LMS would post."""
        sent_on = self.get(self.lms.login_url(*who, **launch))
        return self.lms.launch_form(dict(parse_qsl(urlsplit(sent_on.url).query))) | {"again": "1"}

    def finish(self, form):
        return self.post("/lti/launch", form)

    def launch(self, *who, **launch):
        return self.finish(self.begin(*who, **launch))


@pytest.fixture
def browser(lms, platform):
    return lambda: Browser(lms)


@pytest.fixture
def work(db):
    """Runs the LMS's jobs that are due. With `later`, those that have put themselves off are due too."""

    def run(*, later=False):
        jobs = Job.objects.filter(kind__startswith="lms_")
        if later:
            jobs.update(not_before=None)
        while job := jobs.filter(is_due()).first():
            run_job(Claim.take(job.pk, "tests"))
        assert not jobs.filter(error__startswith="Something went wrong").exists()

    return run
