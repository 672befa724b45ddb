"""Writing an assignment's questions, changing them, and copying or deleting the assignment."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.assignments import (
    MAX_WRITTEN,
    CopyForm,
    EditedQuestionForm,
    ExportForm,
    KnownItemForm,
    NewQuestionForm,
    NewQuestions,
    PointsForm,
    TitleForm,
)
from authoring.forms.errors import valid
from authoring.forms.numbers import number
from authoring.models import Assignment, Import, Item
from authoring.permissions import (
    GUEST,
    Request,
    get_assignment,
    get_class,
    get_question,
    is_in_charge,
    may_change_item,
    require_charge,
    visible_classes,
)
from authoring.services import assignments
from authoring.services.classes import create_class
from authoring.services.deletion import delete_assignment, delete_question
from authoring.services.imports.undo import scores_given_since
from authoring.views.deletion import require_typed
from authoring.views.downloads import download_assignment
from scoring import InputError


@require_http_methods(["GET", "HEAD", "POST"])
def write(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    sent = request.POST if request.method == "POST" else None
    form, questions = TitleForm(sent), NewQuestions(sent)
    if "more" in request.POST:
        count = min(number(request.POST.get("form-TOTAL_FORMS"), 0), MAX_WRITTEN - 1)
        typed = [{name: each[name].value() for name in each.fields} for each in questions.forms[:count]]
        form, questions = TitleForm(initial={"title": form["title"].value()}), NewQuestions(initial=typed)
        questions.extra = len(typed)
        questions.forms[-1].fields["prompt"].widget.attrs["autofocus"] = True
    elif form.is_valid() and questions.is_valid():
        written = [each.item for each in questions if each.cleaned_data]
        title = form.cleaned_data["title"]
        return redirect(
            assignments.create_assignment(
                school_class=school_class, title=title, questions=written, actor=request.user
            )
        )
    context = {"school_class": school_class, "form": form, "questions": questions}
    return render(request, "setup/write.html", context, status=400 if form.is_bound else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def set_up(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    form = TitleForm(request.POST if request.method == "POST" else None, initial={"title": assignment.title})
    if form.is_valid():
        assignments.rename_assignment(assignment=assignment, actor=request.user, **form.cleaned_data)
        messages.success(request, "The title is saved.")
        return redirect("assignment_setup", assignment.pk)
    uploads = assignment.imports.filter(state=Import.State.DONE).select_related("created_by").order_by("-pk")
    scored = scores_given_since(uploads)
    context = {
        "school_class": assignment.school_class,
        "assignment": assignment,
        "form": form,
        "questions": assignment.questions.select_related("item"),
        "uploads": [(batch, scored.get(batch.pk, 0)) for batch in uploads.defer("header", "choices")],
        "copy_form": _copy_form(request, assignment),
        "in_charge": is_in_charge(request, assignment.school_class),
    }
    return render(request, "setup/assignment.html", context, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def new_question(request: Request, assignment_id: int) -> HttpResponse:
    """One that she writes, or an item of the project."""
    assignment = get_assignment(request, assignment_id)
    items = Item.objects.filter(project=assignment.school_class.project_id).exclude(
        questions__assignment=assignment
    )
    if request.role == GUEST:
        items = items.filter(questions__assignment__school_class__in=visible_classes(request)).distinct()
    is_known, sent = "item" in request.POST, request.POST if request.method == "POST" else None
    form = NewQuestionForm(None if is_known else sent)
    known = KnownItemForm(sent if is_known else None, items=items.order_by("name"))
    if form.is_valid() or known.is_valid():
        item = known.cleaned_data["item"] if is_known else form.item
        assignments.add_question(assignment=assignment, item=item, actor=request.user)
        return redirect("assignment_setup", assignment.pk)
    context = {
        "school_class": assignment.school_class,
        "assignment": assignment,
        "form": form,
        "known": known if items.exists() else None,
    }
    return render(request, "setup/new_question.html", context, status=400 if sent is not None else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def edit_question(request: Request, question_id: int) -> HttpResponse:
    question = get_question(request, question_id)
    item, sent = question.item, request.POST if request.method == "POST" else None
    wording = (
        {"prompt": item.prompt, "rubric": item.rubric} if item and may_change_item(request, item) else {}
    )
    points = None if question.points is None else f"{question.points:.15g}"
    initial = {"points": points, **wording}
    form = (
        EditedQuestionForm(sent, initial=initial, step=item.step)
        if item and wording
        else PointsForm(sent, initial=initial)
    )
    if form.is_valid():
        given = form.cleaned_data
        assignments.change_question(
            question=question,
            points=given["points"],
            wording={name: given[name] for name in wording},
            halves=given.get("halves", False),
            seen=given["seen"],
            actor=request.user,
        )
        messages.success(request, "The question is saved.")
        return redirect("assignment_setup", question.assignment_id)
    context = {
        "school_class": question.assignment.school_class,
        "assignment": question.assignment,
        "question": question,
        "form": form,
        "may_reword": bool(wording),
        "other_uses": item.questions.exclude(pk=question.pk).count() if item else 0,
        "in_charge": is_in_charge(request, question.assignment.school_class),
    }
    return render(request, "setup/question.html", context, status=400 if form.errors else 200)


@require_POST
def move(request: Request, question_id: int) -> HttpResponse:
    question = get_question(request, question_id)
    assignments.move_question(question=question, to=number(request.POST.get("to"), 1))
    return redirect("assignment_setup", question.assignment_id)


@require_POST
def remove(request: Request, question_id: int) -> HttpResponse:
    question = get_question(request, question_id)
    require_charge(request, question.assignment.school_class)
    delete_question(question=question, actor=request.user)
    messages.success(request, "The question is removed, and no longer counts.")
    return redirect("assignment_setup", question.assignment_id)


def _copy_form(request: Request, assignment: Assignment, *sent: object) -> CopyForm:
    classes = visible_classes(request).filter(project=assignment.school_class.project_id)
    return CopyForm(*sent, classes=classes.order_by("-created_at", "-pk"))


@require_POST
def copy(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    given = valid(_copy_form(request, assignment, request.POST))
    if given["to"]:
        get_class(request, given["to"].pk)
    elif request.role == GUEST:
        raise InputError("Open the other course from your LMS first. It is then in this list.")
    with transaction.atomic():
        school_class = given["to"] or create_class(
            project=assignment.school_class.project,
            name=given["name"],
            term=given["term"],
            actor=request.user,
        )
        made = assignments.copy_assignment(
            assignment=assignment, school_class=school_class, actor=request.user
        )
    messages.success(
        request, f"Copied to {school_class}, with its model answers and all that it has learned."
    )
    return redirect(made)


@require_POST
def delete(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    require_charge(request, assignment.school_class)
    require_typed(request, assignment.title)
    delete_assignment(assignment=assignment, actor=request.user)
    messages.success(request, f"The assignment '{assignment}' is deleted.")
    return redirect(assignment.school_class)


@require_safe
def export(request: Request, assignment_id: int) -> HttpResponseBase:
    assignment = get_assignment(request, assignment_id)
    asked = valid(ExportForm(request.GET))
    try:
        return download_assignment(request, assignment, asked["table"] or "totals", asked["format"])
    except InputError as error:
        messages.error(request, str(error))
        return redirect("hand_back", assignment.pk)
