"""Django's settings. What an operator may set is in `environment.py` and docs/deployment.md."""

from pathlib import Path

from authoring.environment import read_environment

_env = read_environment()

HOME = _env.home
PUBLIC_URL = f"{_env.url.scheme}://{_env.url.netloc}" if _env.url else ""
REDIS_URL = _env.redis_url
JOB_TIMEOUT = _env.job_timeout
JUDGE = _env.judge

DEBUG = _env.debug
SECRET_KEY = _env.secret_key
DATABASES = {"default": _env.database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "authoring.urls"
TIME_ZONE = "UTC"
USE_I18N = False

CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "replies": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "replies",
        "TIMEOUT": 300,
        "OPTIONS": {"MAX_ENTRIES": 100},
    },
    "workers": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "rubricate-worker",
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    },
}

INSTALLED_APPS = [
    "authoring",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "ninja",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "authoring.frames.frames",
    "authoring.middleware.protective_headers",
    "authoring.middleware.no_nul_in_address",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "authoring.middleware.SignInMiddleware",
    "authoring.middleware.LineBreaksMiddleware",
    "authoring.repeats.OnceMiddleware",
    "authoring.middleware.MessagesMiddleware",
    "axes.middleware.AxesMiddleware",
]

# A wheel holds templates/ and static/ inside the package. A checkout holds them beside it.
_package = Path(__file__).parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "authoring.permissions.abilities",
            ],
            "builtins": [
                "authoring.templatetags.pages",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
            ],
        },
    }
]
FORM_RENDERER = "authoring.forms.renderer.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

STATIC_URL = "/static/"
STATICFILES_DIRS = [] if _assets == _package else [_assets / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False

# Pasted responses arrive as form fields. An uploaded file's limit is the web server's.
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

AUTH_USER_MODEL = "authoring.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "login"
PASSWORD_RESET_TIMEOUT = 24 * 3600

OIDC = _env.provider
OIDC_RP_SIGN_ALGO = "RS256"
OIDC_TIMEOUT = 5
if OIDC:
    AUTHENTICATION_BACKENDS.append("authoring.oidc.Backend")
    OIDC_RP_CLIENT_ID, OIDC_RP_CLIENT_SECRET = OIDC.client_id, OIDC.client_secret
    OIDC_RP_SCOPES = "openid email profile"
    OIDC_USE_PKCE = True
    OIDC_AUTHENTICATION_CALLBACK_URL = "provider_callback"

# A whole school may share one address, so failures count against the account alone.
AXES_LOCKOUT_PARAMETERS = ["username"]
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
AXES_USERNAME_CALLABLE = "authoring.forms.accounts.attempted_username"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
CSRF_FAILURE_VIEW = "authoring.views.errors.stale_form"
SESSION_COOKIE_NAME = "rubricate_session"
CSRF_COOKIE_NAME = "rubricate_csrf"
if _env.url and _env.url.hostname:
    ALLOWED_HOSTS.append(_env.url.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

HAS_MAIL = bool(_env.email)
DEFAULT_FROM_EMAIL = _env.email_from
EMAIL_TIMEOUT = 10
globals().update(_env.email)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "logging.Formatter" if DEBUG else "authoring.logs.PrivateFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "authoring": {"level": "INFO"},
        "axes": {"level": "ERROR"},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
