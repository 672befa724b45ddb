from typing import Any

from django.db import migrations, models


def hide_sampled_scores(apps: Any, schema_editor: Any) -> None:
    """Only the copy on the response goes. It is made again when the sample is finished or given up."""
    database = schema_editor.connection.alias
    entries = apps.get_model("authoring", "BlindScore").objects.using(database)
    unfinished = entries.filter(run__in=entries.filter(human_score=None).values("run"))
    responses = apps.get_model("authoring", "Response")._base_manager.using(database)
    responses.filter(pk__in=unfinished.values("response")).update(machine_score=None)


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0006_revoke_leavers_tokens"),
    ]

    operations = [
        migrations.AddField(
            model_name="blindscore",
            name="corrected_late",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="sample_given_up",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(hide_sampled_scores, migrations.RunPython.noop),
    ]
