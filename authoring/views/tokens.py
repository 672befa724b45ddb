from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from authoring.forms.tokens import TokenForm
from authoring.models.tokens import ApiToken
from authoring.permissions import Action, Request, fetch, get_project
from authoring.services.tokens import create_token, revoke_tokens


@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    form, secret = TokenForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        secret = create_token(project=project, actor=request.user, **form.cleaned_data)
        form = TokenForm()
    live = project.tokens.filter(revoked_at=None).select_related("user").order_by("-pk")
    context = {"project": project, "form": form, "secret": secret, "tokens": live}
    return render(request, "api/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke(request: Request, token_id: int) -> HttpResponse:
    token = fetch(request, ApiToken.objects.all(), token_id, Action.MANAGE)
    revoke_tokens(tokens=ApiToken.objects.filter(pk=token.pk), actor=request.user)
    messages.success(request, "The token no longer works.")
    return redirect("tokens", token.project_id)
