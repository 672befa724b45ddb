"""The parts of a launch and of a roster that Rubricate reads (LTI Core 1.3, Names and Roles 2.0)."""

from typing import Any, Literal

from msgspec import Struct, field

_CORE = "https://purl.imsglobal.org/spec/lti/claim/"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# Only a role in the course counts. Canvas also sends those that she has anywhere in the school.
_TEACHERS = {f"{_IN_COURSE}#Instructor", f"{_IN_COURSE}/Instructor#TeachingAssistant", "Instructor"}
_STUDENTS = {f"{_IN_COURSE}#Learner", "Learner"}


class Named(Struct, kw_only=True):
    roles: list[str]
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    @property
    def full_name(self) -> str:
        return self.name or " ".join(filter(None, [self.given_name, self.family_name]))

    @property
    def role(self) -> Literal["teacher", "student", ""]:
        if _TEACHERS.intersection(self.roles):
            return "teacher"
        return "student" if _STUDENTS.intersection(self.roles) else ""


class Member(Named, kw_only=True):
    user_id: str | int
    status: str | None = None
    lis_person_sourcedid: str | None = None

    @property
    def subject(self) -> str:
        return str(self.user_id)

    @property
    def is_active(self) -> bool:
        return self.status in (None, "Active")


class Titled(Struct):
    id: str | int = ""
    title: str | None = None
    label: str | None = None


class GradeService(Struct):
    scope: list[str] = []
    lineitems: str | None = None
    lineitem: str | None = None


class RosterService(Struct):
    context_memberships_url: str | None = None


class SchoolRecords(Struct):
    person_sourcedid: str | None = None


class Launch(Named, kw_only=True):
    roles: list[str] = field(name=f"{_CORE}roles")
    sub: str
    message_type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = field(
        name=f"{_CORE}message_type"
    )
    deployment: str = field(name=f"{_CORE}deployment_id")
    context: Titled = field(name=f"{_CORE}context", default_factory=Titled)
    link: Titled = field(name=f"{_CORE}resource_link", default_factory=Titled)
    # PHP writes an empty object as an empty list.
    custom: dict[str, Any] | list[Any] | None = field(name=f"{_CORE}custom", default=None)
    records: SchoolRecords = field(name=f"{_CORE}lis", default_factory=SchoolRecords)
    grades: GradeService = field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default_factory=GradeService
    )
    roster: RosterService = field(
        name="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice", default_factory=RosterService
    )
    deep_linking: dict[str, Any] | None = field(
        name="https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings", default=None
    )

    @property
    def member(self) -> Member:
        return Member(
            user_id=self.sub,
            roles=self.roles,
            name=self.full_name,
            email=self.email,
            lis_person_sourcedid=self.records.person_sourcedid,
        )

    def custom_id(self, name: str) -> int:
        """0 if there is none. A teacher can type anything there, so look for it in her class alone."""
        given = str(self.custom.get(name, "")) if isinstance(self.custom, dict) else ""
        return int(given) if given.isdecimal() and len(given) < 18 else 0
