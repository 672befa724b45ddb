"""Present only where a provider is set up."""

from django.urls import path

from authoring.views import single_sign_on

urlpatterns = [
    path("oidc/start/", single_sign_on.Start.as_view(), name="provider_sign_in"),
    path("oidc/callback/", single_sign_on.Callback.as_view(), name="provider_callback"),
    path("account/connect/", single_sign_on.connect, name="provider_connect"),
    path("account/disconnect/", single_sign_on.disconnect, name="provider_disconnect"),
]
