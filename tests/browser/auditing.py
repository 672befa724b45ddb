"""Runs axe-core on whatever a page shows, and keeps count of the routes that it has seen."""

from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from django.urls import Resolver404, resolve, reverse
from playwright.sync_api import expect

VIEWS = (("light", {"width": 1280, "height": 800}), ("dark", {"width": 375, "height": 740}))

# axe's own rules, which are WCAG 2.1 AA and best practice, and WCAG 2.2's size of a target.
# The page must hold still meanwhile, so its further requests are kept back until the end.
_FINDINGS = """async () => {
  const kept = [];
  const keepBack = (event) => (event.preventDefault(), kept.push(event.detail.issueRequest));
  addEventListener("htmx:confirm", keepBack);
  do for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  while (document.querySelector(".htmx-request"));
  const rules = { "target-size": { enabled: true } };
  const { violations } = await axe.run({ resultTypes: ["violations"], rules });
  removeEventListener("htmx:confirm", keepBack);
  for (const issue of kept) issue(true);
  const found = violations.map(({ id, impact, nodes }) => `${id} (${impact}): ${nodes[0].html}`);
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...found, "the page scrolls sideways"] : found;
}"""


class Auditor:
    def __init__(self):
        self.findings = []
        self.routes = set()
        self._loaded = {}

    def watch(self, page):
        page.add_init_script(AXE_SCRIPT)
        page.on("response", lambda reply: self._note(page, reply))
        return page

    def visit(self, page, route, *keys, ready="main", query=""):
        self._loaded[page] = set()
        page.goto(reverse(route, args=keys) + query)
        self.check(page, ready)

    def check(self, page, ready="main"):
        """In light on a desktop and in dark on a phone, once the element `ready` shows."""
        expect(page.locator(ready).first).to_be_visible()
        page.wait_for_load_state()
        for scheme, size in reversed(VIEWS):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            where = f"{urlsplit(page.url).path} with {ready}, {scheme}"
            self.findings += [f"{where}: {finding}" for finding in page.evaluate(_FINDINGS)]
        self.routes |= self._loaded.pop(page, set())

    def _note(self, page, reply):
        try:
            route = resolve(urlsplit(reply.url).path).url_name
        except Resolver404:
            return
        if reply.ok:
            self._loaded.setdefault(page, set()).add(route)
