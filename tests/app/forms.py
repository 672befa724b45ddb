"""Sending a page's form as a browser would, with the hidden fields that the page gave it."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.open = [], None

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.forms.append((given.get("action") or given.get("hx-post"), {}))
        elif self.forms and "name" in given and tag in {"input", "textarea", "select"}:
            if given.get("type") not in {"checkbox", "radio"} or "checked" in given:
                values = self.forms[-1][1].setdefault(given["name"], [])
                values.append(given.get("value", "on" if "checked" in given else ""))
                self.open = None if tag == "input" else (tag, values)
        elif tag == "option" and self.open and "selected" in given:
            self.open[1][-1] = given.get("value", "")

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.open[1][-1] = data.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.open = self.open if tag == "option" else None


def form_of(page, having):
    """The first form with that field, as a function that takes what to change in it and sends it."""
    parser = _Forms()
    parser.feed(page.text)
    action, fields = next(form for form in parser.forms if having in form[1])
    path = action or page.wsgi_request.get_full_path()
    return lambda headers=None, **typed: page.client.post(path, fields | typed, headers=headers)
