from django.urls import path

from authoring.views import practice

urlpatterns = [
    path("items/<int:item_id>/practice/", practice.practice, name="practice"),
    path("items/<int:item_id>/practice/open/", practice.open_link, name="practice_open"),
    path("items/<int:item_id>/practice/revoke/", practice.revoke_link, name="practice_revoke"),
    path("items/<int:item_id>/practice/delete/", practice.delete_attempts, name="practice_delete"),
    path("practice/<slug:token>/", practice.practise, name="practise"),
]
