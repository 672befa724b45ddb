"""Real sites to measure and to test. Importing this package sets Django up, unless a test run has."""

import os

import django
from django.conf import settings

if not settings.configured:
    os.environ["DJANGO_SETTINGS_MODULE"] = "benchmarks.settings"
    django.setup()
