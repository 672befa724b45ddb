"""The commands that need the database. Each sets Django up when it runs, so that its help is instant."""

import os


def set_up_django() -> None:
    import django

    os.umask(0o077)  # The database holds children's work, whatever folder it is in.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "authoring.settings")
    django.setup()
