"""A key or click is lost if it comes before a page's scripts have run, or just as its target is redrawn."""

from playwright.sync_api import expect

# Generous, because it only bounds a failure, and the machine may be busy.
PATIENCE_MILLISECONDS = 90_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)

# A request for part of the page is out. A page's polls do not count, since they may never end.
BUSY = ".htmx-request:not([hx-trigger^=every])"

# Playwright does not click, fill or choose within `aria-disabled`, which changes nothing else.
_DISABLED_WHILE_BUSY = """{
  let loading = document.readyState === "loading";
  const update = () => {
    if (!document.documentElement) return;
    document.documentElement.ariaDisabled = loading || document.querySelector("%s") ? "true" : null;
  };
  const changes = { subtree: true, childList: true, attributeFilter: ["class"] };
  new MutationObserver(update).observe(document, changes);
  addEventListener("DOMContentLoaded", () => {
    loading = false;
    update();
  });
}"""


def patient(context):
    """Has every click in a browser profile wait for its page's scripts, and for what they are fetching."""
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    context.add_init_script(_DISABLED_WHILE_BUSY % BUSY)
    return context


def ready(page):
    """Keys do not wait by themselves. Call this once something shows that the page is the right one."""
    expect(page.locator("html[aria-disabled]")).to_have_count(0)


def ready_to_grade(page):
    """Until the closer reading has come, and Enter, which is ignored for a moment then, works again."""
    ready(page)
    expect(page.locator("#fill-in")).to_have_count(0)
    page.evaluate("new Promise((resolve) => setTimeout(resolve, Math.max(ignoreEnterUntil - Date.now(), 0)))")
