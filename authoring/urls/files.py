from django.urls import path

from authoring.api import reference, root
from authoring.views import exports, imports, new_items, tokens

urlpatterns = [
    path("projects/<int:project_id>/items/new/", new_items.new_item, name="item_new"),
    path("projects/<int:project_id>/items/new/parts/", new_items.confirm_item, name="item_confirm"),
    path("projects/<int:project_id>/imports/", imports.history, name="imports"),
    path("projects/<int:project_id>/imports/new/", imports.upload, name="import_new"),
    path("items/<int:item_id>/upload/", imports.upload_to_item, name="item_upload"),
    path("imports/<int:import_id>/", imports.detail, name="import"),
    path("imports/<int:import_id>/take-back/", imports.take_back, name="import_take_back"),
    path("projects/<int:project_id>/exports/", exports.exports, name="exports"),
    path("projects/<int:project_id>/exports/table/", exports.download, name="download"),
    path("items/<int:item_id>/regexes/", exports.regexes, name="export_regexes"),
    path("runs/<int:run_id>/model/", exports.model_file, name="export_model"),
    path("projects/<int:project_id>/tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="token_revoke"),
    path("api/", reference.reference, name="api_docs"),
    path("api/v1/", root.urls),
]
