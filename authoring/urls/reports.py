from django.urls import path

from authoring.views import (
    data_check,
    hand_scoring,
    idea_marks,
    publishing,
    report,
    response_scores,
    review,
    scorings,
    todo,
)

urlpatterns = [
    path("projects/<int:project_id>/models/", publishing.project_models, name="project_models"),
    path("projects/<int:project_id>/models/jobs/", publishing.project_jobs, name="project_jobs"),
    path("projects/<int:project_id>/models/retrain/", publishing.retrain, name="retrain"),
    path("projects/<int:project_id>/models/publish/", publishing.publish_ready, name="publish_ready"),
    path("projects/<int:project_id>/models/score/", scorings.score_project, name="score_project"),
    path(
        "projects/<int:project_id>/models/report.html", report.project_report_file, name="project_report_file"
    ),
    path("projects/<int:project_id>/review/", review.project_queue, name="project_review"),
    path("projects/<int:project_id>/review/start/", review.start, name="review_start"),
    path("projects/<int:project_id>/review/to-do/", todo.todo, name="todo"),
    path("items/<int:item_id>/check/", data_check.data_check, name="data_check"),
    path("items/<int:item_id>/runs/", publishing.runs, name="runs"),
    path("items/<int:item_id>/review/", review.item_queue, name="review"),
    path("items/<int:item_id>/scoring/", scorings.scoring, name="scoring"),
    path("items/<int:item_id>/scoring/waiting/", hand_scoring.referred, name="referred"),
    path("runs/<int:run_id>/report/", report.report, name="report"),
    path("runs/<int:run_id>/report.html", report.report_file, name="report_file"),
    path("runs/<int:run_id>/report.json", report.report_data, name="report_data"),
    path("runs/<int:run_id>/curve/", report.curve, name="curve"),
    path("runs/<int:run_id>/sample/", report.sample, name="sample"),
    path("runs/<int:run_id>/sample/score/", hand_scoring.blind, name="blind"),
    path("runs/<int:run_id>/sample/give-up/", report.give_up_sample, name="sample_give_up"),
    path("runs/<int:run_id>/compare/", publishing.comparison, name="compare"),
    path("runs/<int:run_id>/publish/", publishing.publish, name="publish"),
    path("runs/<int:run_id>/roll-back/", publishing.roll_back, name="roll_back"),
    path("responses/<int:response_id>/findings/<int:run_id>/", idea_marks.findings, name="findings"),
    path("predictions/<int:prediction_id>/", review.case, name="case"),
    path("predictions/<int:prediction_id>/evidence/", review.case_evidence, name="case_evidence"),
    path("predictions/<int:prediction_id>/similar/", review.case_similar, name="case_similar"),
    path("verdicts/<int:verdict_id>/undo/", review.take_back, name="verdict_undo"),
    path("verdicts/<int:verdict_id>/done/", todo.tick, name="verdict_done"),
    path("responses/<int:response_id>/", response_scores.response_scores, name="response"),
]
