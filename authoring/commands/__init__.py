"""The commands that need the database. Each sets Django up when it runs, so that its help is instant."""

import os


def set_up_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "authoring.settings")
    django.setup()
