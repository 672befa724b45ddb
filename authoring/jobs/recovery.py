"""Putting back the jobs whose workers have gone."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from authoring.jobs import broker
from authoring.models import Job

MAX_DEATHS = 3

logger = logging.getLogger(__name__)


def running() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING)


def silent() -> QuerySet[Job]:
    return running().filter(heartbeat_at__lt=Now() - timedelta(seconds=settings.JOB_TIMEOUT))


def put_back(jobs: QuerySet[Job], *, died: bool) -> None:
    """Queue running jobs again. One that keeps killing its worker fails instead."""
    for job in jobs.only("kind", "queue", "attempt", "deaths"):
        same = jobs.filter(pk=job.pk, attempt=job.attempt)
        if died and job.deaths + 1 >= MAX_DEATHS:
            reason = (
                f"The worker stopped {MAX_DEATHS} times during this job, so it will not be tried again. "
                "The server may be short of memory or disk space."
            )
            if same.update(state=Job.State.FAILED, error=reason, deaths=MAX_DEATHS, finished_at=Now()):
                logger.error("%s lost its worker %s times, and has failed.", job, MAX_DEATHS)
        elif same.update(state=Job.State.QUEUED, progress=0, activity="", deaths=F("deaths") + int(died)):
            logger.info("%s is queued again.", job)
            broker.send(job.pk, job.queue)
