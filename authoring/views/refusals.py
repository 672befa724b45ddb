from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from scoring import InputError


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """For one step among many, whose refusal should be told without ending the rest."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
