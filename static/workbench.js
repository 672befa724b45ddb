// The workbench: its panel, its graphs, and teaching from selected words. The server draws everything.

const byId = (id) => document.getElementById(id);
const PARTS = "svg.graph [role=button]";
const DRAG_PIXELS = 8;
const MAX_SELECTED_CHARACTERS = 500;

// The panel

let opener = null;

function openPanel(url) {
  htmx.ajax("GET", url, { source: "#workbench", target: "#panel" });
}

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (byId("workbench").contains(detail.elt) && detail.elt.id !== "try-text") opener = detail.elt;
  // A preview that arrives after a refused save would hide the refusal.
  if (detail.elt.matches("#panel form")) detail.elt.dataset.saving = "";
  if (detail.elt.matches("#panel form")) byId("panel").querySelector(".toast")?.remove();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const source = detail.requestConfig.elt;
  if (source.matches("#panel .inputs") && "saving" in source.closest("form").dataset) detail.shouldSwap = false;
});

document.addEventListener("input", (event) => delete event.target.form?.dataset.saving);

document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (!detail.xhr || detail.xhr.status >= 400) return;
  if (target.id !== "panel" || detail.requestConfig.verb !== "get") return;
  if (!target.open) target.showModal();
  const first = ".inputs :is(textarea, select, input:not([type=hidden]))";
  (target.querySelector(first) ?? target.querySelector("form footer button") ?? target.querySelector(".body")).focus();
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-close]")) byId("panel").close();
});

// No field here takes a line break, so Enter saves from any of them.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && event.target.matches("#panel textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

// The page lies inert behind the panel, so an error is shown above the panel's buttons while that is open.
new MutationObserver(() => {
  const error = byId("panel").open && document.querySelector("#toasts .toast.error");
  if (!error) return;
  byId("panel").querySelector(".toast")?.remove();
  byId("panel").querySelector(".body").after(error);
}).observe(byId("toasts"), { childList: true });

// After a save the page is drawn again, and keeps what was open, scrolled and focused.
document.addEventListener("scheme:saved", async ({ detail }) => {
  byId("panel").close();
  byId("toasts").append(...byId("panel").querySelectorAll(".toast"));
  byId("panel").replaceChildren();
  if (detail.page) history.replaceState(null, "", detail.page);
  const open = [...document.querySelectorAll("#workbench details[id][open]")].map(({ id }) => id);
  const scrolled = [...document.querySelectorAll(".wording .scroll")].map(({ scrollLeft }) => scrollLeft);
  const [action, around] = [opener?.getAttribute("hx-get"), opener?.closest("[id]")?.id];
  await htmx.ajax("GET", location.pathname + location.search, { target: "#workbench", select: "#workbench", swap: "outerHTML" });
  for (const id of open) byId(id)?.setAttribute("open", "");
  document.querySelectorAll(".wording .scroll").forEach((box, at) => (box.scrollLeft = scrolled[at] ?? 0));
  const again = action && document.querySelector(`#workbench [hx-get="${CSS.escape(action)}"]`);
  for (const element of [document.querySelector("[data-focus]"), again, byId(around), byId("workbench")]) {
    element?.focus({ preventScroll: true });
    if (element && element === document.activeElement) break;
  }
});

document.querySelector("[data-wanted]")?.scrollIntoView({ block: "center" });

// The response being tried stays for as long as the tab does, and is tried again whenever the page is drawn.

document.addEventListener("input", ({ target }) => {
  if (target.id === "try-text") sessionStorage.setItem(target.getAttribute("hx-post"), target.value);
});

function tryAgain() {
  const box = byId("try-text");
  if (!box) return;
  box.value ||= sessionStorage.getItem(box.getAttribute("hx-post")) ?? "";
  if (box.value) htmx.trigger(box, "scheme:drawn");
}
document.addEventListener("htmx:load", ({ target }) => target.matches("body, #workbench") && tryAgain());

// Graphs

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(PARTS)) return;
  const parts = [...event.target.ownerSVGElement.querySelectorAll("[role=button]")];
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (step) parts.at((parts.indexOf(event.target) + step) % parts.length).focus();
  else if (event.key === "Enter" || event.key === " ") htmx.trigger(event.target, "click");
  else return;
  event.preventDefault();
});

document.addEventListener("pointerdown", (down) => {
  const source = down.target.closest("[data-edge-from]");
  if (!source || down.button || down.pointerType === "touch") return;
  const graph = source.ownerSVGElement;
  const line = graph.querySelector(".drag");
  const dragging = new AbortController();
  const place = (end, { clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(graph.getScreenCTM().inverse());
    line.setAttribute(`x${end}`, x);
    line.setAttribute(`y${end}`, y);
  };
  place(1, down);
  document.addEventListener("pointermove", (move) => {
    place(2, move);
    if (Math.hypot(move.x - down.x, move.y - down.y) > DRAG_PIXELS) line.setAttribute("visibility", "visible");
  }, { signal: dragging.signal });
  document.addEventListener("pointerup", (up) => {
    dragging.abort();
    line.setAttribute("visibility", "hidden");
    const target = up.target.closest?.("[data-vertex]");
    if (target && target !== source && target.ownerSVGElement === graph) {
      openPanel(`${source.dataset.edgeFrom}&target=${target.dataset.vertex}`);
    }
  }, { signal: dragging.signal });
});

// Teaching from a selection

let selected = null;

// The selected words of one response, widened to whole words.
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const response = range.startContainer.parentElement?.closest(".shown-response .response");
  if (!response) return null;
  const before = new Range();
  before.setStart(response, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const whole = response.textContent;
  const inWord = (at) => /^[\p{L}\p{N}]{2}$/u.test(whole.slice(at - 1, at + 1));
  let start = before.toString().length;
  let end = Math.min(start + range.toString().length, whole.length);
  while (inWord(start)) start -= 1;
  while (inWord(end)) end += 1;
  const text = whole.slice(start, end).trim().slice(0, MAX_SELECTED_CHARACTERS);
  return /[\p{L}\p{N}]/u.test(text) && { range, about: { text, ...response.closest(".shown-response").dataset } };
}

document.addEventListener("selectionchange", () => {
  const toolbar = byId("selection");
  if (!toolbar || toolbar.matches(":focus-within")) return;
  selected = selectedWords();
  toolbar.hidden = !selected;
  if (!selected) return;
  const words = selected.range.getBoundingClientRect();
  const card = toolbar.offsetParent.getBoundingClientRect();
  toolbar.style.top = `${words.bottom - card.top + 8}px`;
  toolbar.style.left = `${Math.max(Math.min(words.left - card.left, card.width - toolbar.offsetWidth), 0)}px`;
});

// Pressing a button of the toolbar must not clear the selection.
document.addEventListener("mousedown", (event) => event.target.closest("#selection") && event.preventDefault());

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-teach]");
  if (!button || !selected) return;
  byId("selection").hidden = true;
  openPanel(`${button.dataset.teach}&${new URLSearchParams(selected.about)}`);
});
