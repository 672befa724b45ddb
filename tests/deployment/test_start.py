import re
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from django.core.management import call_command
from django.db import connection

from authoring.models import Project, User
from authoring.services.concerns import second_look
from authoring.services.training import start_training
from authoring.storage.schema import migrate
from benchmarks.harness.setups import Embedded
from benchmarks.harness.site import free_port, wait_for
from benchmarks.harness.visitor import Visitor
from tests.deployment.gates import gate_variables
from tests.programs import NO_PRETRAINED_MODELS


@pytest.fixture
def site(tmp_path):
    with Embedded(tmp_path, **gate_variables(tmp_path), **NO_PRETRAINED_MODELS) as site:
        yield site


@pytest.fixture
def database(site, django_db_blocker):
    site.start()
    with django_db_blocker.unblock(), site.connected():
        yield


def have_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_stopping_start_stops_its_workers_and_hands_back_their_job(site, gate, item, how):
    with gate("train-start") as reached:
        start_training(items=[item], actor=None)
        reached()
        children = psutil.Process(site.web.pid).children(recursive=True)
        assert len(children) >= 2
        site.web.send_signal(getattr(signal, how))
        assert (site.web.wait(60) == 0) == (how == "SIGINT")
        wait_for(lambda: have_ended(children), "the workers to stop")
    assert list(item.jobs.values_list("state", "deaths")) == [("queued", 0)]
    assert "Traceback" not in site.web.output


def test_a_worker_that_has_worked_and_is_idle_makes_way_for_a_new_one(site, django_db_blocker):
    def short_workers():
        return site.web.output.count("short queue's worker is process")

    site.web = site.serve(IDLE_SECONDS="0")
    with django_db_blocker.unblock(), site.connected():
        unused, _ = site.worker("long"), site.worker("short")
        for _ in range(2):
            before = short_workers()
            job = second_look.enqueue(project=None, actor=None, arguments={"place": "response", "ids": []})
            wait_for(lambda before=before: short_workers() > before, "a new worker")
            job.refresh_from_db()
            assert (job.state, job.attempt) == ("done", 1)
    assert site.worker("long") == unused
    assert "ended with code" not in site.web.output


def test_the_first_start_listens_on_loopback_with_no_account_and_prints_a_link(site, database):
    listening = [each.laddr.ip for each in psutil.Process(site.web.pid).net_connections() if not each.raddr]
    assert listening == ["127.0.0.1"]
    assert not User.objects.exists()
    link = site.web.printed(r"http://\S+(/join/\S+)")
    account = {"username": "head", "password1": "puddles dry slowly", "password2": "puddles dry slowly"}
    assert Visitor(site.url).post(link, account).status == 302
    assert "Traceback" not in Visitor(site.url).get("/no-such-page/").text

    twin = site.launch("start", f"--port={site.url.rpartition(':')[2]}")
    assert twin.wait() == 2
    assert re.fullmatch(r"rubricate: Cannot listen .* Try another --port.\n", twin.output)


def test_a_class_that_writes_at_once_never_finds_the_database_locked(site, users):
    visitors = [Visitor(site.url, users["teacher"]) for _ in range(30)]

    def work(visitor):
        return [visitor.post("/projects/new/", {"name": "At once"}).status for _ in range(5)]

    with ThreadPoolExecutor(len(visitors)) as pool:
        assert list(pool.map(work, visitors)) == [[302] * 5] * 30
    assert Project.objects.filter(name="At once").count() == 150


def test_behind_an_https_proxy_plain_requests_are_sent_to_https(site):
    host, port = "scores.example.org", free_port()
    site.launch("web", f"--port={port}", RUBRICATE_URL=f"https://{host}").printed(f"(https://{host}/join/)")
    visitor = Visitor(f"http://127.0.0.1:{port}")
    assert visitor.get("/healthz").status == 200
    assert visitor.get("/sign-in/", Host=host).location == f"https://{host}/sign-in/"
    assert visitor.get("/static/rubricate.css", Host=host, X_Forwarded_Proto="https").status == 200
    assert (
        visitor.post("/sign-in/", Host=host, X_Forwarded_Proto="https", Origin=f"https://{host}").status
        == 200
    )
    assert visitor.get("/sign-in/", Host="other.example.org", X_Forwarded_Proto="https").status == 400


def test_the_embedded_database_is_backed_up_before_it_is_migrated(site, django_db_blocker):
    with django_db_blocker.unblock(), site.connected():
        migrate()
        call_command("migrate", "sessions", "zero", verbosity=0, skip_checks=True)
        Project.objects.create(name="From before")
        connection.close()
    with closing(
        sqlite3.connect(site.serve("web", "--port=0").printed(r"Backed up to (.+) before"))
    ) as backup:
        assert backup.execute("SELECT name FROM authoring_project").fetchall() == [("From before",)]
        assert not backup.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()


def test_a_database_from_a_later_release_is_left_alone(site, django_db_blocker):
    with django_db_blocker.unblock(), site.connected():
        migrate()
        connection.cursor().execute(
            "INSERT INTO django_migrations VALUES (9999, 'authoring', '9999_later', '2000-01-01')"
        )
    web = site.launch("web", "--port=0")
    assert (web.wait(), "later release" in web.output) == (2, True)
