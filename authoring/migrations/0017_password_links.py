from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("authoring", "0016_practice_by_class")]

    operations = [
        migrations.AddField(
            model_name="user", name="password_links_ended", field=models.PositiveIntegerField(default=0)
        )
    ]
