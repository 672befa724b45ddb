from tests.endpoints import fake  # noqa: F401
