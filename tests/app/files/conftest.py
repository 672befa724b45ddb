import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from authoring.models import Import
from authoring.services.publishing import publish
from authoring.services.training import start_training


@pytest.fixture
def preview(client_as, project):
    """Uploads files, and returns the draft."""

    def upload(*files, user="developer", item=None):
        url = reverse("item_upload", args=[item.pk]) if item else reverse("import_new", args=[project.pk])
        uploads = [SimpleUploadedFile("quiz.csv", data) for data in files]
        reply = client_as(user).post(url, {"upload": uploads})
        assert reply.status_code == 302, reply.context["form"].errors
        return Import.objects.latest("pk")

    return upload


@pytest.fixture
def bring(preview, client_as):
    """Uploads files and confirms their preview with these choices."""

    def confirm(*files, user="developer", item=None, **choices):
        batch = preview(*files, user=user, item=item)
        client = client_as(user)
        assert client.get(batch.get_absolute_url()).status_code == 200
        batch.page = client.post(batch.get_absolute_url(), {"confirm": "", **choices}, follow=True).text
        batch.refresh_from_db()
        return batch

    return confirm


@pytest.fixture
def download(client_as, project):
    def rows(**asked):
        reply = client_as("teacher").get(reverse("download", args=[project.pk]), asked)
        assert reply.status_code == 200
        return list(csv.reader(io.StringIO(b"".join(reply).decode("utf-8-sig"), newline="")))

    return rows


@pytest.fixture
def published(demo_item, users, run_jobs):
    """The demo item's published run."""
    (run,) = start_training(items=[demo_item], actor=users["admin"], recipe="patterns")
    run_jobs()
    run.refresh_from_db()
    publish(run=run, actor=users["admin"], reason="For a test.")
    return run
