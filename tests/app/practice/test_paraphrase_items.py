import csv
import io

from django.urls import reverse

from authoring.models import Item, Response
from authoring.services.publishing import publish
from authoring.services.scorings import start_scoring
from authoring.services.training import start_training
from tests.scoring.paraphrase.pairs import rated_pairs


def test_the_export_carries_a_paraphrases_score_and_advice(project, users, client_as, run_jobs, monkeypatch):
    monkeypatch.setenv("RUBRICATE_ENCODER", "off")
    source, good, *_ = next(rated_pairs())
    item = Item.objects.create(
        project=project, name="fox", kind="paraphrase", stimulus=source, min_score=1, max_score=6
    )
    Response.objects.bulk_create(
        Response(item=item, key=str(at), text=text) for at, text in enumerate((good, source))
    )
    (run,) = start_training(items=[item], actor=users["admin"])
    run_jobs()
    run.refresh_from_db()
    publish(run=run, actor=users["admin"], reason="There are no scores yet.")
    item.refresh_from_db()
    start_scoring(item=item, actor=users["admin"], percent=0)
    run_jobs()

    reply = client_as("teacher").get(
        reverse("download", args=[project.pk]), {"table": "responses", "item": item.pk}
    )
    own, copied = csv.DictReader(io.StringIO(b"".join(reply).decode("utf-8-sig"), newline=""))
    assert float(own["machine_score"]) > 3 > float(copied["machine_score"])
    assert copied["feedback"].startswith("Too close to the original. You copied")
