"""An item with its scheme and edits, as one file."""

from django.db import transaction
from msgspec.structs import replace

from authoring.models import Item, Project, User
from authoring.services.audit import audit_export
from authoring.services.blobs import read_blob
from authoring.services.edits import MAX_EDITS, store_action
from authoring.services.new_items import create_item, free_name
from authoring.services.values import edit_values, item_value
from authoring.services.workbenches import workbench_of
from scoring import InputError
from scoring.formats import ItemFile, item_to_bytes, read_picture
from scoring.patterns import AddMark


def export_item(*, item: Item, actor: User) -> bytes:
    hidden = item.hidden_quotes
    edits = tuple(e for e in edit_values(item) if not (isinstance(e, AddMark) and e.mark.response in hidden))
    # The vocabulary is the students' words, and is learned again from whichever responses the item has.
    scheme = replace(workbench_of(item).scheme(edits), vocabulary=())
    pictures = filter(None, (read_picture(read_blob(picture.blob_id)) for picture in item.pictures.all()))
    data = item_to_bytes(
        ItemFile(item=item_value(item), scheme=scheme, edits=edits, pictures=tuple(pictures))
    )
    audit_export(actor=actor, project=item.project, action="Exported an item", detail=item.name)
    return data


def import_item(*, project: Project, file: ItemFile, actor: User) -> Item:
    """If the project has an item of that name, the new one is called "name (2)"."""
    from scoring.workbench import imported_edits

    if len(file.edits) > MAX_EDITS:
        raise InputError(f"An item may have at most {MAX_EDITS:,} edits.")
    described = imported_edits(file.item, file.scheme, file.edits)
    name = free_name(file.item.id, project.items.values_list("name", flat=True))
    with transaction.atomic():
        item = create_item(
            project=project, value=replace(file.item, id=name), actor=actor, shown=file.pictures
        )
        for each in described:
            store_action(item, [each], actor)
    return item
