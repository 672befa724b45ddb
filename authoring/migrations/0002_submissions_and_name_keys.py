import re
import unicodedata
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import authoring.models.items


def name_key(name: str) -> str:
    """`scoring.formats.name_key` as it is in 0.3.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(unicodedata.normalize("NFKC", name).split()).casefold())


def key_the_names(apps: Any, schema_editor: Any) -> None:
    """Where a project has both `c0` and `C0`, the later becomes `C0 (2)`, and the audit log says so."""
    database = schema_editor.connection.alias
    rows = apps.get_model("authoring", "Item").objects.using(database)
    items = list(rows.order_by("pk"))
    audit = apps.get_model("authoring", "AuditEntry").objects.using(database)
    stored = {(item.project_id, name_key(item.name)[:400]) for item in items}
    given: set[tuple[int, str]] = set()
    for item in items:
        name, copy, taken = item.name, 1, given
        while (key := (item.project_id, name_key(item.name)[:400])) in taken:
            copy, taken = copy + 1, given | stored
            # Cut by what its key takes too, which is longer where one character stands for several.
            item.name = f"{name[:190] if len(name_key(name)) < 390 else name[:20]} ({copy})"
        given.add(key)
        rows.filter(pk=item.pk).update(name=item.name, name_key=key[1])
        if item.name != name:
            detail = f"{name} is now {item.name}"
            audit.create(
                project_id=item.project_id, action="Renamed an item that shared a name", detail=detail
            )


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("answered", models.BooleanField(default=False)),
                ("location", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="item",
            name="one_item_per_name",
        ),
        migrations.AddField(
            model_name="blindscore",
            name="scored_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="blindscore",
            name="scored_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="name_key",
            field=authoring.models.items.NameKeyField(default="", editable=False, max_length=400),
        ),
        migrations.AlterField(
            model_name="item",
            name="max_score",
            field=models.FloatField(verbose_name="highest score"),
        ),
        migrations.AlterField(
            model_name="item",
            name="min_score",
            field=models.FloatField(default=0, verbose_name="lowest score"),
        ),
        migrations.AlterField(
            model_name="item",
            name="stimulus",
            field=models.TextField(blank=True, verbose_name="passage"),
        ),
        migrations.RunPython(key_the_names, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("project", "name_key"), name="one_item_per_name"),
        ),
    ]
