from django.db import transaction

from authoring.models import Item, User
from authoring.services.audit import audit
from authoring.services.new_items import unique_name
from authoring.services.releases import announce_item
from authoring.services.samples import give_up_samples
from authoring.services.scores import lock_scales, require_scores_on_scale
from authoring.services.versions import take_changes

FIELDS = ["name", "unit", "prompt", "stimulus", "rubric", "min_score", "max_score", "step"]


@transaction.atomic
def update_item(*, item: Item, actor: User, seen: str = "") -> None:
    """Save an item's changed wording or scale. Its edits, scores and models stay."""
    typed = {name: getattr(item, name) for name in FIELDS}
    before = lock_scales([item.pk]).get(item.pk)
    changed = take_changes(item, typed, seen)
    if item.scale != before:
        # Its model would go on giving scores on the old scale, and no sample of it could be finished.
        Item.objects.filter(pk=item.pk).update(published_run=None)
        give_up_samples(item=item, actor=actor)
        announce_item(item)
    require_scores_on_scale(item)
    with unique_name(item.name):
        item.save(update_fields=[*changed, "name_key", "updated_at"])
    audit(actor=actor, project=item.project, action="Changed an item", detail=item.name)
