from benchmarks.settings import *  # noqa: F403
from benchmarks.settings import DATABASES

# As on a first start, the tables come straight from the models.
DATABASES["default"]["TEST"] = {"MIGRATE": False}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client would list every static file.
WHITENOISE_AUTOREFRESH = True
