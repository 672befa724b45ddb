"""An LMS on loopback. lti1p3platform signs its launches, checks Rubricate's signatures and tokens, and
serves its roster and gradebook. What is written here is storage, faults and dynamic registration.
"""

import json
import socket
import threading
import time
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from jwcrypto.jwk import JWK
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2"
TEACHER, LEARNER = f"{VOCABULARY}/membership#Instructor", f"{VOCABULARY}/membership#Learner"
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
PAGE_SIZE = 2


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


class Lms(LTI1P3PlatformConfAbstract):
    """It has one course, with the teacher t1 and the students s1 to s3."""

    def init_platform_config(self, tool):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.lms = self
        # To a browser this is another site than 127.0.0.1, where Rubricate is.
        self.url = f"http://localhost:{self.server.server_port}"
        self.registration = self._registration = (
            Registration()
            .set_iss(self.url)
            .set_client_id("client-1")
            .set_deployment_id("deployment-1")
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch")
            .set_tool_key_set_url(f"{tool}/lti/jwks")
        )
        self.use_key("first")
        self.members = {"t1": [TEACHER], "s1": [LEARNER], "s2": [LEARNER], "s3": [LEARNER]}
        self.links, self.line_items, self.scores, self.calls, self.launches = {}, {}, {}, [], []
        self.tool_configuration, self.turned_away = None, []
        # By the end of a path: what to do in place of the next calls. See `_Handler.misbehave`.
        self.faults, self.let_through = {}, threading.Event()

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()

    def get_registration_by_params(self):
        return self.registration

    def use_key(self, name):
        private, public = key_pair(name)
        # Loaded once, and unchecked: reading it for each signature would double the tests' time.
        loaded = load_pem_private_key(private.encode(), None, unsafe_skip_rsa_key_validation=True)
        self.registration.set_platform_private_key(loaded).set_platform_public_key(public)
        self.registration.get_kid = lambda: Registration.get_jwk(public)["kid"]

    @property
    def details(self):
        return {
            "issuer": self.url,
            "client_id": "client-1",
            "deployments": "deployment-1",
            "login_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "key_set_url": f"{self.url}/jwks",
        }

    def login_url(self, user, link="menu", **launch):
        """The link "choose" is Deep Linking. `launch` may have `course`, `claims` and `lifetime`."""
        self.launches.append({"link": link} | launch)
        login = _Login(None, self)
        login.set_lti_message_hint(hint=str(len(self.launches) - 1))
        return login.initiate_login(user)

    def launch_form(self, query):
        return _Launch(_Request({"get_data": query}), self).lti_launch()

    def add_link(self, custom=None, line_item=None):
        link = f"link-{len(self.links) + 1}"
        self.links[link] = {
            "custom": custom or {},
            "line_item": line_item and self.add_line_item(line_item)["id"],
        }
        return link

    def take_deep_link(self, form):
        [item] = self.validate_deeplinking_resp(form)
        return self.add_link(item["custom"], item.get("lineItem"))

    def add_line_item(self, fields):
        # With a query, as Moodle's have.
        number = str(max(map(int, self.line_items), default=0) + 1)
        self.line_items[number] = fields | {"id": f"{self.url}/items/{number}?type_id=1"}
        return self.line_items[number]

    def gradebook(self, number="1"):
        scores = self.scores.items()
        return {
            user: (each["scoreGiven"], each["scoreMaximum"]) for (at, user), each in scores if at == number
        }


class _Request(Request):
    def build_metadata(self, request):
        return request


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def prepare_launch(self, query):
        lms, user = self._platform_config, query["login_hint"]
        # Canvas and Moodle answer a login once.
        number = int(query["lti_message_hint"])
        launch, lms.launches[number] = lms.launches[number], None
        link = lms.links.get(launch["link"], {})
        self.set_user_data(user, lms.members.get(user, []), user.upper(), f"{user}@school.example")
        self.set_launch_context_claim(launch.get("course", "c1"), context_title="Science 8")
        self.set_ags(f"{lms.url}/items", link.get("line_item"))
        self.set_nrps(f"{lms.url}/members?limit={PAGE_SIZE}")
        if launch["link"] == "choose":
            self.set_dl(f"{lms.url}/chosen", extra_data="opaque")
        else:
            self.set_resource_link_claim(launch["link"])
            self.set_custom_parameters_claim(link.get("custom", {}))
        self.set_extra_claims(launch.get("claims", {}))
        self.set_id_token_expiration(launch.get("lifetime", 300))

    def render_launch_form(self, launch_data):
        return launch_data


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context("c1", "S8", "Science 8")

    def get_member_data_page(self, limit, page=1):
        members = [
            {"user_id": user, "roles": roles, "name": user.upper(), "email": f"{user}@school.example"}
            for user, roles in self.platform_config.members.items()
        ]
        return {
            "content": members[(page - 1) * limit : page * limit],
            "has_next": page * limit < len(members),
        }


class _Gradebook(AssignmentsGradesService):
    find_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self):
        return {"content": list(self.platform_config.line_items.values()), "has_next": False}

    def create_lineitem(self, fields):
        return self.platform_config.add_line_item(fields)

    def update_score(self, number, score):
        lms, key = self.platform_config, (number, score["userId"])
        if number not in lms.line_items:
            raise LineItemNotFoundException
        if LEARNER not in lms.members.get(score["userId"], []):
            return UpdateScoreStatus.NOTAPPLIED
        # Moodle's rule, which is the stricter.
        if key in lms.scores and _second(score) <= _second(lms.scores[key]):
            lms.turned_away.append(score)
            return UpdateScoreStatus.OLD_TIMESTAMP
        lms.scores[key] = score
        return UpdateScoreStatus.SUCCESS


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        lms, address = self.server.lms, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        lms.calls.append(address.path)
        waiting = lms.faults.get(address.path.rpartition("/")[2])
        try:
            if not (waiting and self.misbehave(waiting.pop(0))):
                self.answer(lms, address.path, dict(parse_qsl(address.query)), body)
        except ConnectionError:
            pass

    do_POST = do_GET

    def misbehave(self, fault):
        """True if that was the whole answer. A call that is held up fails, and yet arrives later."""
        if fault == "held up":
            self.connection.shutdown(socket.SHUT_RDWR)
            self.server.lms.let_through.wait()
            return False
        if fault == "trickle":
            self.send_response(200)
            self.end_headers()
            for _ in range(40):
                self.wfile.write(b" ")
                time.sleep(0.05)
        elif isinstance(fault, tuple):
            self.reply(*fault)
        return fault is not None

    def reply(self, status, body, headers=None):
        is_page = isinstance(body, str)
        content = (body if is_page else json.dumps(body)).encode()
        self.send_response(status)
        kind = {
            "Content-Type": "text/html" if is_page else "application/json",
            "Content-Length": len(content),
        }
        for name, value in (kind | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def answer(self, lms, path, query, body):
        numbers = {name: int(value) for name, value in query.items() if name in ("limit", "page")}
        sent = json.loads(body) if body.startswith("{") else None
        request = _Request(
            {"method": self.command, "headers": self.headers, "get_data": numbers, "json": sent}
        )
        gradebook = _Gradebook(request, lms, f"{lms.url}/items")
        match path.split("/")[1:]:
            case ["jwks"]:
                self.reply(200, lms.get_jwks())
            case ["token"]:
                self.reply(200, lms.get_access_token(dict(parse_qsl(body))))
            case ["auth"]:
                form = lms.launch_form(query)
                fields = "".join(
                    f'<input type=hidden name={name} value="{form[name]}">' for name in ("id_token", "state")
                )
                page = f'<form method=post action="{form["launch_url"]}">{fields}</form>'
                self.reply(200, page + "<script>document.forms[0].submit()</script>")
            case ["course"]:
                self.reply(
                    200, f'<iframe src="{escape(query["frame"])}" width=1100 height=680></iframe>{_LISTENER}'
                )
            case ["chosen"]:
                self.reply(200, f"<h1>Added {lms.take_deep_link(dict(parse_qsl(body)))}</h1>")
            case ["members"]:
                found = _Roster(request, lms, f"{lms.url}/members").handle_get_members().result
                following = found.pop("next", None)
                self.reply(200, found, following and {"Link": generate_next_link(following)})
            case ["items"] if sent:
                self.reply(201, gradebook.handle_create_lineitem().result)
            case ["items"]:
                self.reply(200, gradebook.handle_get_lineitems().result["content"])
            case ["items", number, "scores"]:
                done = gradebook.handle_update_score(number)
                self.reply(done.code, {"reason": done.message})
            case ["configuration"]:
                self.reply(200, configuration(lms))
            case ["registrations"] if self.headers["Authorization"] == "Bearer once":
                lms.tool_configuration = sent
                self.reply(
                    200,
                    sent | {"client_id": "client-1", TOOL: sent[TOOL] | {"deployment_id": "deployment-1"}},
                )
            case _:
                self.reply(404, "")


_LISTENER = "<script>onmessage = (event) => document.title = event.data.subject</script>"


def configuration(lms, product="moodle"):
    return {
        "issuer": lms.url,
        "authorization_endpoint": f"{lms.url}/auth",
        "token_endpoint": f"{lms.url}/token",
        "jwks_uri": f"{lms.url}/jwks",
        "registration_endpoint": f"{lms.url}/registrations",
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": product},
    }
