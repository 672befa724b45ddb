import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0015_language_model"),
    ]

    operations = [
        migrations.AddField(
            model_name="practiceattempt",
            name="school_class",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="practice_attempts",
                to="authoring.schoolclass",
            ),
        ),
        migrations.AddField(
            model_name="practicelink",
            name="school_class",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="practice_links",
                to="authoring.schoolclass",
            ),
        ),
        migrations.AlterField(
            model_name="practicelink",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="practice_links",
                to="authoring.item",
            ),
        ),
        migrations.AddConstraint(
            model_name="practicelink",
            constraint=models.UniqueConstraint(
                fields=("item", "school_class"), name="one_practice_link_per_class"
            ),
        ),
        migrations.AddConstraint(
            model_name="practicelink",
            constraint=models.UniqueConstraint(
                condition=models.Q(("school_class", None)),
                fields=("item",),
                name="one_practice_link_of_no_class",
            ),
        ),
    ]
