"""Each job finishes once or fails with a reason, nothing committed is lost, and the model keeps serving."""

import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest
from django.db import connection
from django.urls import reverse

from authoring.jobs import broker
from authoring.models import Blob, Edit, HumanScore, Item, Job, MachineScore
from authoring.services.imports.drafts import read_upload, start_draft
from authoring.services.imports.running import import_job
from authoring.services.scores import give_score
from authoring.services.scorings import start_scoring
from authoring.services.tokens import create_token
from benchmarks.harness.setups import District
from benchmarks.harness.site import wait_for, wait_for_jobs
from benchmarks.harness.visitor import Visitor
from tests.deployment.classroom import PRIVATE_WORD, SCORED, UNSCORED, add_responses, responses_file, train

district_only = pytest.mark.parametrize("site", ["district"], indirect=True)


def start_import(item):
    kind, tables = read_upload([("class.csv", responses_file(item))])
    draft = start_draft(project=item.project, kind=kind, name="class.csv", content=tables, actor=None)
    return import_job.enqueue(project=item.project, actor=None, arguments={"import": draft.pk})


def outcome(job):
    """The job's state and its number of attempts, once it has ended."""
    wait_for_jobs()
    job.refresh_from_db()
    return job.state, job.attempt


def kill_worker(site, queue, successor=""):
    worker = site.worker(queue)
    worker.kill()
    if isinstance(site, District):
        worker.wait()
        site.start_worker(queue, successor)


@pytest.fixture
def assert_serving(site, users, published):
    """Checks that the model that was published at the start still scores, through the API."""
    token = create_token(project=published.project, name="Test", role="admin", actor=users["admin"])
    body = json.dumps({"text": "The sun heats the water and it evaporates into the air."}).encode()

    def check():
        path = f"/api/v1/items/{published.pk}/score"
        reply = Visitor(site.url).send(path, body, "application/json", Authorization=f"Bearer {token}")
        assert reply.status == 200
        assert json.loads(reply.text)["run_id"] == published.published_run_id

    return check


def test_killing_a_worker_in_the_middle_of_training(site, gate, published, assert_serving):
    with gate("train-commit") as reached:
        run = train(published)
        reached()
        kill_worker(site, "long")
    assert_serving()
    assert outcome(run.job) == ("done", 2)
    assert run.predictions.count() == SCORED


def test_killing_a_worker_in_the_middle_of_scoring(site, gate, users, published):
    with gate("score-commit") as reached:
        scoring = start_scoring(item=published, actor=users["admin"])
        reached()
        kill_worker(site, "short")
    assert outcome(scoring.job) == ("done", 2)
    scoring.refresh_from_db()
    assert scoring.scored == MachineScore.objects.filter(response__item=published).count() == UNSCORED


def test_killing_a_worker_in_the_middle_of_an_import(site, gate, item):
    with gate("import-commit") as reached:
        job = start_import(item)
        reached()
        # Under a new name, so that only the job's silence tells that its worker has died.
        kill_worker(site, "short", successor="another")
        assert not item.responses.exists()
    assert outcome(job) == ("done", 2)
    assert item.responses.count() == SCORED + UNSCORED
    assert HumanScore.objects.filter(response__item=item).count() == SCORED
    if isinstance(site, District):
        kill_worker(site, "short")


def test_a_job_that_keeps_killing_its_worker_stops_being_retried(site, gate, admin, item):
    with gate("train-start") as reached:
        run = train(item)
        for attempt in (1, 2, 3):
            reached(attempt)
            kill_worker(site, "long")
        assert outcome(run.job) == ("failed", 3)
    assert "stopped 3 times" in admin.get(run.get_absolute_url()).text


def test_killing_the_whole_app(site, gate, users, published, assert_serving):
    accept = {"type": "DecideAlternative", "word": "heat", "alternative": "bake", "decision": "accept"}
    edit = Edit.objects.create(item=published, data=accept)
    response = published.responses.filter(human_score=None).first()
    give_score(responses=[response], score=1, source="grading", actor=users["teacher"])
    with gate("train-start") as reached:
        run = train(published)
        reached()
        processes = [psutil.Process(site.web.pid), site.worker("long"), site.worker("short")]
        for process in processes:
            process.suspend()
        for process in processes:
            process.kill()
        site.web.wait()
    connection.close()
    site.start()

    assert_serving()
    assert outcome(run.job) == ("done", 2)
    run.refresh_from_db()
    assert (run.last_edit_id, run.predictions.get(response=response).human_score) == (edit.pk, 1)


def test_a_broker_that_loses_its_messages(site, gate, published):
    with gate("train-start") as reached:
        running = train(published)
        reached()
        item = Item.objects.create(
            project=published.project, name="rain", rubric=published.rubric, max_score=2
        )
        add_responses(item)
        waiting = train(item)
        if isinstance(site, District):
            site.redis.stop()
            sent_to_nobody = start_import(item)
            site.redis.start()
        else:
            with closing(sqlite3.connect(broker.embedded_file(), timeout=30)) as file, file:
                assert file.execute("DELETE FROM kombu_message WHERE visible").rowcount
            sent_to_nobody = start_import(item)
    assert [outcome(job) for job in (running.job, waiting.job, sent_to_nobody)] == [("done", 1)] * 3


@district_only
def test_jobs_run_while_the_broker_is_down(site, item):
    site.redis.stop()
    try:
        assert outcome(start_import(item)) == ("done", 1)
    finally:
        site.redis.start()
    assert item.responses.count() == SCORED + UNSCORED


@district_only
def test_restarting_postgresql(site, gate, admin, published, assert_serving):
    with gate("train-commit") as reached:
        run = train(published)
        reached()
        site.postgresql.stop()
        health = admin.get("/healthz").status
        site.postgresql.start()
    assert health == 503
    connection.close()
    assert_serving()
    assert outcome(run.job) == ("done", 2)
    assert run.predictions.count() == SCORED


def test_a_job_that_is_delivered_twice(gate, item):
    with gate("import-start") as reached:
        job = start_import(item)
        reached()
        for queue in ("long", "short"):
            broker.send(job.pk, queue)
    assert outcome(job) == ("done", 1)
    # The queue keeps its order, so the second delivery has been dealt with once this is.
    assert outcome(start_import(item)) == ("done", 1)
    assert outcome(job) == ("done", 1)
    assert item.responses.count() == SCORED + UNSCORED


def test_pressing_train_twice(gate, admin, item):
    add_responses(item)
    with gate("train-start"), ThreadPoolExecutor() as pool:
        replies = list(
            pool.map(lambda _: admin.post(f"/items/{item.pk}/train/", {"recipe": "patterns"}), range(4))
        )
    assert {reply.location for reply in replies} == {item.runs.get().get_absolute_url()}
    assert outcome(item.jobs.get()) == ("done", 1)


def test_training_holds_up_no_import_scoring_or_page(gate, users, published, assert_serving):
    with gate("train-start") as reached:
        run = train(published)
        reached()
        start_import(published)
        start_scoring(item=published, actor=users["admin"])
        others = published.project.jobs.exclude(pk=run.job_id)
        wait_for(lambda: not others.exclude(state="done").exists(), "the short jobs")
        assert_serving()
        assert Job.objects.get(pk=run.job_id).state == "running"


@contextmanager
def full_disk(site):
    """The system refuses the app's writes to any file. PostgreSQL is made to answer as on a full disk."""
    if isinstance(site, District):
        refuse = "BEGIN RAISE disk_full USING MESSAGE = 'no space for ' || NEW::text; END"
        cursor = connection.cursor()
        cursor.execute(f"CREATE FUNCTION refuse() RETURNS trigger AS $${refuse}$$ LANGUAGE plpgsql")
        for table in ("authoring_blob", "authoring_project", "authoring_response", "authoring_auditentry"):
            cursor.execute(
                f"CREATE TRIGGER refuse BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION refuse()"
            )
        try:
            yield
        finally:
            cursor.execute("DROP FUNCTION refuse CASCADE")
        return
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("This system cannot limit the size of another process's files.")
    processes = [psutil.Process(site.web.pid), site.worker("long"), site.worker("short")]
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
    try:
        yield
    finally:
        for process in processes:
            process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))


def test_filling_the_disk(site, gate, admin, published, assert_serving):
    blobs = Blob.objects.count()
    with gate("train-start") as reached:
        run = train(published)
        reached()
        with full_disk(site):
            (site.folder / "train-start").unlink()
            refusal = admin.post("/projects/new/", {"name": "One more"})
            assert (refusal.status, "disk is full" in refusal.text) == (500, True)
            assert_serving()
            wait_for((site.folder / f"failed-{run.job_id}").exists, "the attempt to end")
            assert (Blob.objects.count(), run.predictions.count()) == (blobs, 0)
    if isinstance(site, District):
        assert outcome(run.job) == ("failed", 1)
        assert "disk is full" in run.job.error
        run = train(published)
    # On SQLite not even the failure could be written, so the job is tried again once there is room.
    assert outcome(run.job)[0] == "done"
    assert run.predictions.count() == SCORED


def test_data_comes_out_of_a_full_disk(site, users, admin, project, published):
    token = create_token(project=project, name="Test", role="admin", actor=users["admin"])
    table = f"/projects/{project.pk}/exports/table/?table=responses&item={published.pk}&format="
    files = [table + "csv", table + "xlsx", reverse("export_model", args=[published.published_run_id])]
    with full_disk(site):
        filled = time.monotonic()
        assert [admin.get(path).status for path in files] == [200] * len(files)
        body = json.dumps({"responses": [{"text": "It dried."}]}).encode()
        path = f"/api/v1/items/{published.pk}/responses"
        refusal = Visitor(site.url).send(path, body, "application/json", Authorization=f"Bearer {token}")
        assert (refusal.status, "disk is full" in json.loads(refusal.text)["detail"]) == (500, True)
        if not isinstance(site, District):
            time.sleep(max(0, filled + 7.5 - time.monotonic()))  # Until the last sign of life is too old.
            assert json.loads(admin.get("/healthz").text)["workers"] == {"long": True, "short": True}


def test_a_damaged_model(users, admin, published, assert_serving):
    assert_serving()
    published.rubric += "\n- The vapor rises."
    published.save()
    run = train(published)
    wait_for_jobs()
    run.refresh_from_db()
    Blob.objects.filter(pk=run.model_id).update(data=b"\0" * 100)

    refusal = admin.post(f"/runs/{run.pk}/publish/", {"reason": "It is newer."})
    assert "damaged" in (admin.get(refusal.location) if refusal.location else refusal).text
    assert Item.objects.get(pk=published.pk).published_run == published.published_run
    assert_serving()

    Item.objects.filter(pk=published.pk).update(published_run=run)
    job = start_scoring(item=published, actor=users["admin"]).job
    assert outcome(job) == ("failed", 1)
    assert "damaged" in job.error
    assert not published.responses.filter(machine_score__isnull=False).exists()


@district_only
def test_no_log_holds_a_students_text_though_the_databases_error_quotes_it(site, item):
    cursor = connection.cursor()
    refuse = f"CONSTRAINT refuse CHECK (strpos(text, '{PRIVATE_WORD}') = 0) NOT VALID"
    cursor.execute(f"ALTER TABLE authoring_response ADD {refuse}")
    try:
        assert outcome(job := start_import(item)) == ("failed", 1)
    finally:
        cursor.execute("ALTER TABLE authoring_response DROP CONSTRAINT refuse")
    logs = "".join(process.output for process in site.processes)
    assert "CheckViolation" in logs
    assert PRIVATE_WORD not in logs + job.error


@district_only
def test_a_containers_health_check_needs_a_live_worker(site):
    wait_for(lambda: site.launch("worker", "--check").wait() == 0, "a worker's first report")
    assert site.launch("worker", "--check", RUBRICATE_REDIS_URL=site.redis.url[:-1] + "1").wait() == 1
