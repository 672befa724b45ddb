from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def date_students(apps: Any, schema_editor: Any) -> None:
    """A database and its backups must give a student the same date, whenever each is migrated."""
    projects = apps.get_model("authoring", "Project").objects.filter(pk=models.OuterRef("project"))
    students = apps.get_model("authoring", "Student").objects.using(schema_editor.connection.alias)
    students.update(created_at=models.Subquery(projects.values("created_at")))


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0002_submissions_and_name_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="student",
            name="created_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.CreateModel(
            name="DeletedWork",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deleted_work",
                        to="authoring.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Deletion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("project", "Project"),
                            ("item", "Item"),
                            ("student", "Student"),
                            ("practice", "Practice"),
                            ("upload", "Upload"),
                            ("model", "Model"),
                        ],
                        max_length=10,
                    ),
                ),
                ("row_id", models.BigIntegerField()),
                ("row_created_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("kind", "row_id", "row_created_at"), name="one_deletion_per_row"
                    )
                ],
            },
        ),
        migrations.RunPython(date_students, migrations.RunPython.noop),
    ]
