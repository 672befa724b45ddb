from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("authoring", "0003_deletions")]

    operations = [
        migrations.AlterModelTable("Attempt", "authoring_attempt"),
        migrations.RenameModel("Attempt", "PracticeAttempt"),
        migrations.AlterField(
            "PracticeAttempt",
            "item",
            models.ForeignKey(
                "authoring.item", models.CASCADE, db_index=False, related_name="practice_attempts"
            ),
        ),
    ]
