"""What goes wrong between Rubricate and an LMS. Each message is for the person who sees it."""

from scoring import InputError


class LaunchRefused(Exception):
    def __init__(
        self, title: str, advice: str = "Open it again from your course.", status: int = 403
    ) -> None:
        super().__init__(title)
        self.title, self.advice, self.status = title, advice, status


class NotReady(LaunchRefused):
    def __init__(self) -> None:
        super().__init__("This is not ready yet", "Your teacher has to open it first.", 404)


class PlatformFailed(InputError):
    """A call that may work later, or once an admin has mended the set-up."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class PlatformRefused(PlatformFailed):
    """The LMS understood one request, and would refuse it again."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status
