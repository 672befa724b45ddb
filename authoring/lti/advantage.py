"""LTI Advantage: Names and Roles 2.0, Assignment and Grade Services 2.0, and Deep Linking 2.0."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from msgspec import convert
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.service_connector import ServiceConnector

from authoring.lti.calls import Session, reading_replies
from authoring.lti.claims import Member
from authoring.lti.errors import PlatformFailed, PlatformRefused
from authoring.lti.keys import registration_of
from authoring.models.lms import Course, GradeColumn, Platform

_MAX_PAGES = 2000
# Otherwise Canvas counts each score as an attempt, which may be late or one too many.
_NOT_AN_ATTEMPT = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}


class _Connector(ServiceConnector):
    """Keeps its tokens for one job. The library's cache would mix up two schools on one Canvas."""

    def __init__(self, platform: Platform) -> None:
        super().__init__(registration_of(platform), Session(platform))
        self._tokens: dict[str, str] = {}
        self._read: set[str] = set()

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._tokens.get(scope_key)

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token

    def make_service_request(self, scopes: Sequence[str], url: str, **options: Any) -> Any:
        if not options.get("is_post"):
            if url in self._read or len(self._read) >= _MAX_PAGES:
                raise PlatformFailed("The LMS gave a list that has no end.")
            self._read.add(url)
        return super().make_service_request(scopes, url, **options)


def fetch_members(course: Course) -> Iterator[list[Member]]:
    """A page at a time."""
    url: str | None = course.members_url
    service = NamesRolesProvisioningService(_Connector(course.platform), {})
    while url:
        with reading_replies(course.platform):
            page = service.get_nrps_data(url)
            members, url = convert(page["body"]["members"], list[Member]), page["next_page_url"]
        yield members


def _line_item(column: GradeColumn, possible: float) -> LineItem:
    item = LineItem().set_label(column.assignment.title).set_score_maximum(possible)
    return item.set_resource_id(column.resource_id)


class Gradebook:
    def __init__(self, course: Course) -> None:
        self._course = course
        endpoint: Any = {"scope": course.grade_scopes, "lineitems": course.line_items_url}
        self._service = AssignmentsGradesService(_Connector(course.platform), endpoint)

    def find_or_make(self, column: GradeColumn, possible: float) -> str:
        """The address of the column's line item."""
        platform, service = self._course.platform, self._service
        with reading_replies(platform):
            may_look = self._course.line_items_url and service.can_read_lineitem()
            item = service.find_lineitem_by_resource_id(column.resource_id) if may_look else None
            if not item and may_look and column.may_add and service.can_create_lineitem():
                item = service.create_lineitem(_line_item(column, possible))
            if item:
                return convert(item.get_id(), str)
        advice = "Add the assignment to the course, and open it there once."
        raise PlatformRefused(f"{platform} has no column for it yet. {advice}", 404)

    def send(self, line_item_url: str, subject: str, points: float, possible: float, stamp: datetime) -> None:
        if not self._service.can_put_grade():
            raise PlatformRefused(f"{self._course.platform} does not take grades from Rubricate.", 403)
        grade = (
            Grade()
            .set_user_id(subject)
            .set_score_given(points)
            .set_score_maximum(possible)
            .set_timestamp(stamp.isoformat(timespec="milliseconds"))
            .set_activity_progress("Completed")
            .set_grading_progress("FullyGraded")
            .set_extra_claims(_NOT_AN_ATTEMPT)
        )
        with reading_replies(self._course.platform):
            self._service.put_grade(grade, LineItem().set_id(line_item_url))


def deep_link_response(
    platform: Platform,
    deployment: str,
    settings: Any,
    *,
    url: str,
    title: str,
    custom: Mapping[str, str],
    column: GradeColumn | None = None,
    possible: float = 0,
) -> str:
    """The signed answer that gives the platform one link."""
    resource = DeepLinkResource().set_url(url).set_title(title).set_custom_params(custom)
    if column and settings.get("accept_lineitem") is not False:
        resource.set_lineitem(_line_item(column, possible))
    link = DeepLink(registration_of(platform), deployment, settings)
    # `data` goes back only if it came.
    message = {name: value for name, value in link.get_message_jwt([resource]).items() if value is not None}
    signed: str = link.encode_jwt(message | {"aud": platform.issuer})
    return signed
