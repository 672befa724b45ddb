"""A page shows before its deferred scripts have run. A key or click that came so early would be lost."""

from playwright.sync_api import expect

# Generous, because it only bounds a failure, and the machine may be busy.
PATIENCE_MILLISECONDS = 90_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)

# Playwright does not click, fill or choose within `aria-disabled`, which changes nothing else.
_DISABLED_WHILE_LOADING = """
if (document.readyState === "loading") {
  const observer = new MutationObserver(() => {
    if (!document.documentElement) return;
    observer.disconnect();
    document.documentElement.ariaDisabled = "true";
  });
  observer.observe(document, { childList: true });
  addEventListener("DOMContentLoaded", () => {
    observer.disconnect();
    document.documentElement.ariaDisabled = null;
  });
}"""


def patient(context):
    """Has every click in a browser profile wait for its page's scripts."""
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    context.add_init_script(_DISABLED_WHILE_LOADING)
    return context


def ready(page):
    """Keys do not wait by themselves. Call this once something shows that the page is the right one."""
    expect(page.locator("html[aria-disabled], .htmx-settling, .htmx-added")).to_have_count(0)


def ready_to_grade(page):
    """Until the closer reading has come, and Enter, which is ignored for a moment then, works again."""
    ready(page)
    expect(page.locator("#fill-in")).to_have_count(0)
    page.evaluate("new Promise((resolve) => setTimeout(resolve, Math.max(ignoreEnterUntil - Date.now(), 0)))")
