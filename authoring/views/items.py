from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from authoring.forms.items import ItemForm
from authoring.models import Item, Picture
from authoring.models.runs import unfinished_samples
from authoring.permissions import Action, Request, fetch, get_item, may_identify, readable
from authoring.services.blobs import read_blob
from authoring.services.items import update_item
from authoring.services.preloading import preload
from authoring.services.recipes import recipe_choices
from authoring.services.referrals import tallies
from authoring.views.paging import paginate
from authoring.views.rubric_reading import rubric_reading
from scoring import InputError
from scoring.estimators import DEFAULT_RECIPE

_FILTERS = {
    "person": ("Scored by a person", Q(human_score__isnull=False)),
    "model": ("Scored by the model", Q(human_score=None, machine_score__isnull=False)),
    "none": ("Not scored", Q(human_score=None, machine_score=None)),
}


@require_safe
def item(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id)
    preload(item.kind)
    runs = item.runs.select_related("job").defer("scheme", "report").order_by("pk")
    last_run, last_finished = runs.last(), runs.filter(finished_at__isnull=False).last()
    context = {
        "item": item,
        "tally": tallies([item], readable(request))[item.pk],
        "reading": rubric_reading(item),
        "last_run": last_run,
        "last_finished": last_finished,
        "recipes": recipe_choices(item),
        "recipe_in_use": last_finished.recipe if last_finished else DEFAULT_RECIPE,
    }
    return render(request, "items/overview.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def edit_item(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.EDIT_ITEMS)
    # A form changes its instance as it checks it, and the heading must show what is saved.
    form = ItemForm(request.POST or None, instance=Item.objects.get(pk=item.pk))
    if form.is_valid():
        try:
            update_item(item=form.instance, actor=request.user, seen=form.cleaned_data["seen"])
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The item is saved. Train it again to bring its model up to date.")
            return redirect(item)
    return render(request, "items/edit.html", {"item": item, "form": form})


@require_safe
def responses(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id)
    filters = _FILTERS | {
        f"{point:g}": (f"Score {point:g}", Q(human_score=point) | Q(human_score=None, machine_score=point))
        for point in item.scale.points
    }
    rows = item.readable_responses.select_related("student").order_by("pk")
    rows = rows.annotate(in_sample=Q(pk__in=unfinished_samples()))
    if (chosen := request.GET.get("show", "")) in filters:
        rows = rows.filter(filters[chosen][1])
    if words := request.GET.get("q", "").strip():
        by_id = Q(key=words) | Q(student__key=words) if may_identify(request) else Q()
        rows = rows.filter(Q(text__icontains=words) | by_id)
    context = {
        "item": item,
        "page": paginate(request, rows),
        "filters": [(name, label) for name, (label, _) in filters.items()],
        "chosen": chosen,
        "words": words,
    }
    return render(request, "items/responses.html#rows" if request.htmx else "items/responses.html", context)


@require_safe
def picture(request: Request, picture_id: int) -> HttpResponse:
    picture = fetch(request, Picture.objects.all(), picture_id, Action.VIEW, via="item__project")
    return HttpResponse(read_blob(picture.blob_id), content_type=picture.media_type)
