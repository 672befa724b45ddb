from django.urls import path

from authoring.views import language_model as views

urlpatterns = [
    path("language-model/", views.site, name="site_language_model"),
    path("language-model/test/", views.test, name="language_model_test"),
    path("projects/<int:project_id>/language-model/", views.consent, name="language_model"),
    path("items/<int:item_id>/scoring/ask/", views.ask_in_scoring, name="scoring_ask"),
    path("runs/<int:run_id>/ask/", views.ask_in_training, name="run_ask"),
    path("items/<int:item_id>/grade/ask/", views.ask_in_grading, name="grade_ask"),
    path("questions/<int:question_id>/grade/ask/", views.ask_in_grading, name="question_grade_ask"),
    path("items/<int:item_id>/drafts/", views.ask_for_drafts, name="drafts_ask"),
    path("items/<int:item_id>/drafts/reject/", views.reject_draft, name="draft_reject"),
]
