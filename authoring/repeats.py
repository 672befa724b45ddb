"""A form that is sent twice, by a double click or a reload, does its work once.

Django masks the CSRF token afresh for each page, so the token and the fields together name one submission. A
page sends many htmx requests with one token, so rubricate.js gives those an `Idempotency-Key` instead.
"""

import hashlib
import json
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.cache import caches
from django.db import IntegrityError, transaction
from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh

from authoring.models.submissions import Submission
from authoring.views.errors import problem, way_back

WAIT_SECONDS = 30
_POLL_SECONDS = 0.05


class OnceMiddleware(MiddlewareMixin):
    """The repeat waits for the first, and gets its answer. One that was refused may be sent again."""

    def process_view(self, request: Any, *view: Any) -> HttpResponse | None:
        if not (digest := _digest(request)):
            return None
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            first = Submission.objects.filter(digest=digest).first()
            if first is None and _claim(digest):
                request.submission = digest
                return None
            if first and first.answered:
                return caches["replies"].get(digest) or _done_already(request, first)
            time.sleep(_POLL_SECONDS)
        advice = "It has not finished, and was not started again. Go back and reload to see where it stands."
        return problem(request, 409, "That was sent already", advice)

    def process_response(self, request: Any, response: HttpResponseBase) -> HttpResponseBase:
        if digest := getattr(request, "submission", ""):
            submission = Submission.objects.filter(digest=digest)
            if response.status_code >= 400 or response.streaming or "Content-Disposition" in response:
                submission.delete()
            else:
                # A page may show a secret link or a student's words, so it is kept only in memory.
                caches["replies"].set(digest, response)
                submission.update(answered=True, location=response.get("Location", ""))
        return response


def _digest(request: Any) -> str:
    if request.method != "POST":
        return ""
    if request.htmx:
        key = request.headers.get("Idempotency-Key", "")
    else:
        key = request.POST.get("csrfmiddlewaretoken", "")
        # A script may send the cookie's unmasked token, which is the same for all that it ever sends.
        key = key if len(key) == CSRF_TOKEN_LENGTH else ""
    if not key or not request.user.is_authenticated:
        return ""
    files = [_file_digest(file) for _, files in request.FILES.lists() for file in files]
    sent = [key, request.user.pk, request.get_full_path(), sorted(request.POST.lists()), files]
    return salted_hmac(__name__, json.dumps(sent), algorithm="sha256").hexdigest()


def _file_digest(file: Any) -> str:
    digest = hashlib.sha256(file.name.encode(errors="replace"))
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def _claim(digest: str) -> bool:
    # A form cannot outlive the session that it was shown in.
    expired = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    try:
        with transaction.atomic():
            Submission.objects.create(digest=digest)
            Submission.objects.filter(created_at__lt=expired).delete()
    except IntegrityError:
        return False
    return True


def _done_already(request: Any, first: Submission) -> HttpResponse:
    messages.info(request, "That had been done already, so it was not done again.")
    if request.htmx:
        return HttpResponseClientRefresh()
    return HttpResponseRedirect(first.location or way_back(request))
