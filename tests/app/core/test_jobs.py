import errno
import logging
from uuid import uuid4

import pytest

from authoring.jobs import broker, recovery
from authoring.jobs.claim import Claim, ClaimLost
from authoring.jobs.kinds import KINDS, JobKind
from authoring.jobs.running import run_job
from authoring.jobs.status import cancel, status_of
from authoring.logs import PrivateFormatter
from authoring.models import Job, Student
from authoring.models.jobs import Queue
from authoring.permissions import Action
from scoring.errors import InputError

STUDENT_TEXT = "my dog drank the puddle"


@pytest.fixture
def enqueue(project, monkeypatch):
    def enqueue(handler=None, **options):
        kind = JobKind("enrol", "Enrolling", Queue.SHORT, Action.IMPORT, handler or enrol)
        monkeypatch.setitem(KINDS, kind.name, kind)
        return kind.enqueue(project=project, actor=None, **options)

    return enqueue


def enrol(claim):
    with claim.finishing():
        Student.objects.create(project=claim.job.project, key=uuid4())


def test_only_one_of_two_deliveries_claims_a_job(enqueue):
    job = enqueue()
    assert [Claim.take(job.pk, worker) is not None for worker in "ab"] == [True, False]


def test_a_worker_that_was_given_up_for_dead_cannot_write(enqueue):
    job = enqueue()
    slow = Claim.take(job.pk, "a")
    recovery.put_back(recovery.running(), died=True)
    successor = Claim.take(job.pk, "b")
    run_job(slow)
    assert not Student.objects.exists()
    run_job(successor)
    assert Student.objects.count() == 1


def test_cancelling_stops_a_group_and_rolls_back_what_was_being_written(enqueue):
    first = enqueue()
    enqueue(group=first.group)
    unrelated = enqueue()
    claim = Claim.take(first.pk, "a")

    def cancelled_midway():
        with claim.finishing():
            Student.objects.create(project=first.project, key="1")
            cancel(first)

    with pytest.raises(ClaimLost):
        cancelled_midway()
    assert not Student.objects.exists()
    cancel(first)
    with pytest.raises(ClaimLost):
        claim.progress(0.5, "")
    assert list(Job.objects.filter(state__in=Job.ACTIVE)) == [unrelated]


def test_a_key_is_taken_only_while_its_job_is_active(enqueue, run_jobs):
    job = enqueue(key="k")
    assert enqueue(key="k") == job
    run_jobs()
    assert enqueue(key="k") != job


def test_deaths_count_against_a_job_and_orderly_stops_do_not(enqueue):
    job, states = enqueue(), []
    for died in (False, False, False, True, True, True):
        Claim.take(job.pk, "a")
        recovery.put_back(recovery.running(), died=died)
        states.append(status_of(job).state)
    assert states == ["queued"] * 5 + ["failed"]
    assert "stopped 3 times" in status_of(job).error


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (InputError("Row 3 has no score."), "Row 3 has no score."),
        (OSError(errno.ENOSPC, "No space left on device"), "disk is full"),
        (MemoryError(), "out of memory"),
        (KeyError(STUDENT_TEXT), "went wrong in Rubricate (KeyError)"),
    ],
)
def test_a_failure_gives_a_reason_and_logs_no_students_text(enqueue, run_jobs, caplog, error, reason):
    def fail(claim):
        raise error

    enqueue(fail)
    with caplog.at_level(logging.INFO):
        [job] = run_jobs(allow_failure=True)
    log = "".join(map(PrivateFormatter().format, caplog.records))
    assert job.state == "failed"
    assert reason in job.error
    assert STUDENT_TEXT not in log + job.error
    assert isinstance(error, InputError) or "in fail" in log


def test_the_page_shows_a_groups_progress_and_says_when_no_worker_is_alive(
    enqueue, client_as, monkeypatch, settings, tmp_path
):
    job = enqueue()
    run_job(Claim.take(enqueue(group=job.group).pk, "a"))
    Claim.take(job.pk, "a").progress(0.5, "counting heads")

    def poll():
        return client_as("reviewer").get(f"/jobs/{job.pk}/", headers={"HX-Request": "true"})

    settings.HOME = tmp_path
    monkeypatch.setattr(broker, "_SECONDS_OF_SILENCE", 600)
    broker.report_alive(["long"])
    assert "No worker is running" in poll().text
    broker.report_alive(["short"])
    assert "75%" in poll().text
    assert "Counting heads" in poll().text
    cancel(job)
    assert poll()["HX-Refresh"] == "true"
