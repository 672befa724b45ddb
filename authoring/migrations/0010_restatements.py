import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0009_quizzes_and_releases"),
    ]

    operations = [
        migrations.CreateModel(
            name="Restatement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.FloatField(null=True)),
                ("score2", models.FloatField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="question",
            name="points_are_guessed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="response",
            name="first_version",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddIndex(
            model_name="response",
            index=models.Index(
                condition=models.Q(("first_version__isnull", False)),
                fields=["first_version"],
                name="versions",
            ),
        ),
        migrations.AddField(
            model_name="restatement",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="restatements",
                to="authoring.import",
            ),
        ),
        migrations.AddField(
            model_name="restatement",
            name="response",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="restatements",
                to="authoring.response",
            ),
        ),
    ]
