from typing import Any

from django import template

from authoring.models import Project
from authoring.services.deleted_work import replacements

register = template.Library()


@register.inclusion_tag("projects/deleted_work.html")
def deleted_work(project: Project) -> dict[str, Any]:
    found = replacements(project)
    return {
        "project": project,
        "replacements": found,
        "training": any(each.is_training for each in found),
        "untrained": any(each.needs_training for each in found),
        "replaceable": any(each.successor or not each.published for each in found),
    }
