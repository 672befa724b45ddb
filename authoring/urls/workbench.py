from django.urls import path

from authoring.views import rubric_reading
from authoring.views.workbench import editing, history, ideas, offers, patterns, responses, suggestions

urlpatterns = [
    path(f"items/<int:item_id>/scheme/{route}", view, name=name)
    for route, view, name in (
        ("", ideas.ideas, "scheme"),
        ("suggestions/", suggestions.queue, "scheme_queue"),
        ("alternative/", suggestions.alternative, "scheme_alternative"),
        ("responses/", responses.responses, "scheme_responses"),
        ("offers/", offers.offers, "scheme_offers"),
        ("try/", responses.try_response, "scheme_try"),
        ("marking/", patterns.marking, "scheme_marking"),
        ("patterns/", patterns.patterns, "scheme_patterns"),
        ("reading/", rubric_reading.correct_reading, "rubric_reading"),
        ("edit/", editing.edit, "scheme_edit"),
        ("preview/", editing.preview, "scheme_preview"),
        ("history/", history.history, "scheme_history"),
        ("history/undo/", history.undo, "scheme_undo"),
        ("history/difference/", history.difference, "scheme_difference"),
        ("history/changes/", history.changes, "scheme_changes"),
        ("ask/", history.ask, "scheme_ask"),
        ("export/", history.export, "scheme_export"),
    )
]
