import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0004_practice_attempts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("title", models.CharField(max_length=200)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=255)),
                ("submitted_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("import", "Imported"),
                            ("link", "Answered here"),
                            ("lti", "Answered from the LMS"),
                            ("api", "Sent by a program"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
            options={
                "db_table": "authoring_assignment_attempt",
            },
        ),
        migrations.CreateModel(
            name="Identifier",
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
                            ("lms_id", "LMS id"),
                            ("school_id", "School id"),
                            ("username", "Username"),
                            ("email", "Email"),
                            ("lti_subject", "LTI subject"),
                        ],
                        max_length=12,
                    ),
                ),
                ("value", models.CharField(max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="LmsMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("points", models.FloatField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("label", models.CharField(max_length=200)),
                ("wording", models.TextField(blank=True)),
                ("points", models.FloatField(null=True)),
                ("drawn", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="SchoolClass",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=200)),
                ("term", models.CharField(blank=True, max_length=100)),
                ("shared", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "class",
            },
        ),
        migrations.RemoveConstraint(
            model_name="student",
            name="one_student_per_key",
        ),
        migrations.RemoveIndex(
            model_name="response",
            name="authoring_r_item_id_0e3973_idx",
        ),
        migrations.RemoveIndex(
            model_name="response",
            name="authoring_r_item_id_831cfb_idx",
        ),
        migrations.AddField(
            model_name="response",
            name="replaced",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="student",
            name="listed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="student",
            name="section",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="student",
            name="withdrawn",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="deletion",
            name="kind",
            field=models.CharField(
                choices=[
                    ("project", "Project"),
                    ("item", "Item"),
                    ("class", "Class"),
                    ("assignment", "Assignment"),
                    ("student", "Student"),
                    ("practice", "Practice"),
                    ("upload", "Upload"),
                    ("model", "Model"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="student",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="students", to="authoring.project"
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="batch",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="authoring.import",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="created_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="assignment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="authoring.assignment",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="assignment",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="attempts",
                to="authoring.assignment",
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="student",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="attempts", to="authoring.student"
            ),
        ),
        migrations.AddField(
            model_name="response",
            name="attempt",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="responses",
                to="authoring.attempt",
            ),
        ),
        migrations.AddIndex(
            model_name="response",
            index=models.Index(fields=["item", "id", "replaced"], name="authoring_r_item_id_2a4489_idx"),
        ),
        migrations.AddIndex(
            model_name="response",
            index=models.Index(
                fields=["item", "human_score", "machine_score", "replaced"],
                name="authoring_r_item_id_0bac5d_idx",
            ),
        ),
        migrations.AddField(
            model_name="identifier",
            name="batch",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="authoring.import",
            ),
        ),
        migrations.AddField(
            model_name="identifier",
            name="student",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="identifiers",
                to="authoring.student",
            ),
        ),
        migrations.AddField(
            model_name="lmsmark",
            name="attempt",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="authoring.attempt"
            ),
        ),
        migrations.AddField(
            model_name="lmsmark",
            name="batch",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="marks",
                to="authoring.import",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="assignment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="authoring.assignment",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="batch",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="authoring.import",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="item",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="authoring.item",
            ),
        ),
        migrations.AddField(
            model_name="lmsmark",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="authoring.question"
            ),
        ),
        migrations.AddField(
            model_name="schoolclass",
            name="batch",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="authoring.import",
            ),
        ),
        migrations.AddField(
            model_name="schoolclass",
            name="created_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="schoolclass",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="classes", to="authoring.project"
            ),
        ),
        migrations.AddField(
            model_name="schoolclass",
            name="teachers",
            field=models.ManyToManyField(related_name="classes", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="identifier",
            name="school_class",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="authoring.schoolclass",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="school_class",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="authoring.schoolclass",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="school_class",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="authoring.schoolclass",
            ),
        ),
        migrations.AddField(
            model_name="student",
            name="school_class",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="students",
                to="authoring.schoolclass",
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                fields=("assignment", "student", "key"), name="one_attempt_per_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("assignment", "item"), name="one_question_per_item"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(
                fields=("value", "kind", "school_class"), name="one_student_per_id"
            ),
        ),
    ]
