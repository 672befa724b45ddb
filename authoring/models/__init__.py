"""The database. Every module of this package is loaded, and the core tables can be imported from here."""

from importlib import import_module
from pkgutil import iter_modules

from authoring.models.accounts import Invitation, User
from authoring.models.assignments import Assignment, Attempt, LmsMark, Question
from authoring.models.audit import AuditEntry
from authoring.models.blobs import Blob
from authoring.models.classes import Identifier, SchoolClass, Student
from authoring.models.edits import Edit
from authoring.models.imports import Import
from authoring.models.items import Item, Picture
from authoring.models.jobs import Job
from authoring.models.projects import Membership, Project, Role
from authoring.models.responses import HumanScore, MachineScore, Response
from authoring.models.runs import Prediction, Run

__all__ = [
    "Assignment", "Attempt", "AuditEntry", "Blob", "Edit", "HumanScore", "Identifier", "Import", "Invitation",
    "Item", "Job", "LmsMark", "MachineScore", "Membership", "Picture", "Prediction", "Project", "Question",
    "Response", "Role", "Run", "SchoolClass", "Student", "User",
]  # fmt: skip

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
