from typing import Any

from django.db import migrations, models
from django.utils import timezone


def revoke(apps: Any, schema_editor: Any) -> None:
    """These did not work, but would have again once their makers came back."""
    tokens = apps.get_model("authoring", "ApiToken").objects.using(schema_editor.connection.alias)
    working = tokens.filter(user__is_active=True, project__memberships__user=models.F("user"))
    tokens.filter(revoked_at=None).exclude(pk__in=working).update(revoked_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("authoring", "0005_classes")]

    operations = [migrations.RunPython(revoke, migrations.RunPython.noop)]
