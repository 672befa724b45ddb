"""Settings for a site whose jobs can be stopped at a chosen point, so that no fault depends on timing.

A gate is a file in the folder that $GATES names. A job that finds it there says so, and waits until it goes.
"""

import os
import random
import time
from contextlib import contextmanager
from pathlib import Path

from django.apps import AppConfig

from authoring.settings import *  # noqa: F403
from authoring.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.Gates"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def gate_variables(folder):
    return {"DJANGO_SETTINGS_MODULE": __name__, "GATES": str(folder)}


def wait_at(point, claim):
    gate = Path(os.environ["GATES"]) / f"{claim.job.kind}-{point}"
    if gate.exists():
        gate.with_suffix(f".attempt{claim.job.attempt}").touch()
        while gate.exists():
            time.sleep(0.02)


class Gates(AppConfig):
    name = __name__
    path = str(Path(__file__).parent)

    def ready(self):
        from authoring.jobs import worker
        from authoring.jobs.claim import Claim
        from authoring.server import supervisor

        random.seed(0)  # For the draw of a blind sample.
        # A test that looks up a worker's process must find it there. A new one would load its tools again.
        worker.IDLE_SECONDS = float(os.environ.get("IDLE_SECONDS", "inf"))
        # These only bound a stop that hangs, and a busy machine could reach them.
        worker._SECONDS_TO_HAND_BACK = supervisor._SECONDS_TO_STOP = 15
        progress, finishing, fail = Claim.progress, Claim.finishing, Claim.fail

        def noted_fail(claim, reason):
            try:
                fail(claim, reason)
            finally:
                (Path(os.environ["GATES"]) / f"failed-{claim.job.pk}").touch()

        def gated_progress(claim, share, activity):
            wait_at("start", claim)
            progress(claim, share, activity)

        @contextmanager
        def gated_finishing(claim):
            with finishing(claim):
                yield
                # The worst moment: everything is written, and nothing is committed.
                wait_at("commit", claim)

        Claim.progress, Claim.finishing, Claim.fail = gated_progress, gated_finishing, noted_fail
