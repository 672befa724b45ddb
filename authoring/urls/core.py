from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from authoring.views import accounts, deletion, items, jobs, members, projects, site, training

urlpatterns = [
    path("healthz", site.health, name="health"),
    path("sign-in/", accounts.SignIn.as_view(), name="login"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="logout"),
    path("join/<token>/", accounts.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("reset/", accounts.ForgotPassword.as_view(), name="password_reset"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="password_reset_confirm"),
    path("accounts/", site.accounts, name="accounts"),
    path("accounts/audit/", site.audit_log, name="site_audit"),
    path("accounts/<int:user_id>/", site.change, name="account_change"),
    path("accounts/<int:user_id>/reset/", site.reset_password, name="account_reset"),
    path("accounts/invitations/<int:invitation_id>/revoke/", site.revoke, name="account_invitation_revoke"),
    path("", projects.projects, name="projects"),
    path("projects/new/", projects.new_project, name="project_new"),
    path("projects/<int:project_id>/", projects.project, name="project"),
    path("projects/<int:project_id>/settings/", projects.project_settings, name="project_settings"),
    path("projects/<int:project_id>/settings/audit/", projects.audit_log, name="project_audit"),
    path("projects/<int:project_id>/members/", members.members, name="members"),
    path("members/<int:membership_id>/role/", members.change_role, name="member_role"),
    path("members/<int:membership_id>/remove/", members.remove, name="member_remove"),
    path("invitations/<int:invitation_id>/revoke/", members.revoke, name="invitation_revoke"),
    path("items/<int:item_id>/", items.item, name="item"),
    path("items/<int:item_id>/edit/", items.edit_item, name="item_edit"),
    path("items/<int:item_id>/responses/", items.responses, name="responses"),
    path("items/<int:item_id>/train/", training.train, name="train"),
    path("projects/<int:project_id>/delete/", deletion.project, name="project_delete"),
    path("projects/<int:project_id>/delete-models/", deletion.models, name="models_delete"),
    path("projects/<int:project_id>/retrain-models/", deletion.retrain_models, name="models_retrain"),
    path("projects/<int:project_id>/replace-models/", deletion.replace_old_models, name="models_replace"),
    path("items/<int:item_id>/delete/", deletion.item, name="item_delete"),
    path("students/<int:student_id>/delete/", deletion.student, name="student_delete"),
    path("pictures/<int:picture_id>/", items.picture, name="picture"),
    path("runs/<int:run_id>/", training.run, name="run"),
    path("jobs/<int:job_id>/", jobs.progress, name="job_progress"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel_job, name="job_cancel"),
]
