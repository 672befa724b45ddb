// Behaviour that every page has. Templates opt in with data attributes, since no script may be inline.

const TOAST_MILLISECONDS = 6000;
// How long a digit, and a decimal point, wait for the next key of the same number.
const DIGIT_MILLISECONDS = 500;
const POINT_MILLISECONDS = 1500;
// A slow typist may take this long from the 1 of 10 to its 0.
const SLOW_NUMBER_MILLISECONDS = 2000;

// The browser's storage may be switched off or full.
function stored(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

document.addEventListener("click", (event) => {
  const on = (selector) => event.target.closest(selector);
  on("[data-dismiss]")?.parentElement.remove();
  if (on("[data-back]")) history.back();
  if (on("[data-reload]")) location.reload();
  if (on("[data-overrule]")) overrule(on("[data-overrule]"));
  if (on("[data-print]")) print();
  if (on("[data-copy]")) copy(on("[data-copy]"));
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector("details.menu[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
  pressShortcut(event);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The second click of a double click would land on whatever the first one brought, such as the next response.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const writes = button?.matches("[hx-post]") || (button?.type === "submit" && button.form?.matches("[method=post], [hx-post]"));
  if (event.detail > 1 && writes) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

// A write keeps its key until it is answered, so the server knows one that is sent again (authoring/repeats.py).
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const isWrite = ({ verb, triggeringEvent }) => verb === "post" && ["click", "submit"].includes(triggeringEvent?.type);
let writeKey = newKey();
let lastWrite;

document.addEventListener("htmx:confirm", (event) => {
  if (isWrite(event.detail) && event.detail.elt.matches(".htmx-request")) event.preventDefault();
});
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (isWrite(detail)) detail.headers["Idempotency-Key"] = writeKey;
});
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (!isWrite(detail.requestConfig) || detail.xhr.status >= 500) return;
  writeKey = newKey();
  lastWrite = detail.requestConfig;
  document.querySelector(".toast.conflict")?.remove();
});

// Sends the write that met a conflict again, now with the version that has seen the other side.
function overrule(button) {
  lastWrite.formData.set("seen", button.dataset.overrule);
  htmx.ajax("POST", lastWrite.path, { source: lastWrite.elt, event: lastWrite.triggeringEvent, values: lastWrite.formData });
}

// A `data-keeps-typing` region is redrawn from what it sent. What was typed or ticked since must outlive that.
let typedSince = [];

document.addEventListener("htmx:beforeSwap", ({ detail: { target, requestConfig } }) => {
  if (!target.matches("[data-keeps-typing]")) return;
  const sent = requestConfig.formData;
  typedSince = [...target.querySelectorAll("textarea, input:is([type=text], [type=number], [type=checkbox])")]
    .filter(({ type, name, value, checked }) => (type === "checkbox" ? checked !== sent.has(name) : value !== sent.get(name)))
    .map(({ name, value, checked, selectionStart, selectionEnd }) => ({ name, value, checked, selectionStart, selectionEnd }));
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!target.matches("[data-keeps-typing]")) return;
  for (const { name, value, checked, selectionStart, selectionEnd } of typedSince.splice(0)) {
    const field = target.querySelector(`[name="${CSS.escape(name)}"]`);
    if (!field) continue;
    Object.assign(field, { value, checked });
    if (selectionStart !== null) field.setSelectionRange(selectionStart, selectionEnd);
  }
});

// `data-key="j"` clicks its element. It works only while the focus is inside its `data-shortcuts` region, or
// nowhere in particular, so that typing and screen readers' own keys are left alone.
function pressShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.defaultPrevented) return;
  if (event.target.closest("input, textarea, select, [contenteditable]")) return;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const region = event.target.matches("body, main") ? document : event.target.closest("[data-shortcuts]");
  if (!region || startsScore(event, region) || keysScore(event, region)) return;
  const target = region.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (target) {
    event.preventDefault();
    target.click();
  }
}

// Where a score may take several keys, as 10 and 3.5 do, they go into a box and only Enter gives the score.
function startsScore({ key }, region) {
  const box = region.querySelector("[data-score-box]");
  if (!box || !(/^[\d.,]$/.test(key) || (key === "-" && box.dataset.points.startsWith("-")))) return false;
  box.focus();
  box.select();
  return true;
}

// Where one digit gives a score, it waits a moment. So 10 or 3.5 is refused whole, and scores nothing.
let keyed = null;
// The last score that a digit gave by itself, and when it was typed. Giving it may have loaded this page.
const LAST_DIGIT = "rubricate-last-digit";
let lastDigit = stored(() => JSON.parse(sessionStorage.getItem(LAST_DIGIT)));

function noteDigit(digit) {
  lastDigit = digit;
  stored(() => sessionStorage.setItem(LAST_DIGIT, JSON.stringify(digit)));
}

// The digit that this key goes on from, if she is typing 10 or 3.5 slowly and has not seen the next response.
function digitBefore(key) {
  const isSoon = lastDigit && Date.now() - lastDigit.at < SLOW_NUMBER_MILLISECONDS;
  const before = isSoon && /^([1-9]0|\d[.,])$/.test(lastDigit.text + key) ? lastDigit.text : "";
  forgetDigit();
  return before;
}

function forgetDigit() {
  noteDigit(null);
  document.getElementById("slow-number")?.remove();
}

function keysScore({ key }, region) {
  const buttons = keyed?.buttons ?? [...region.querySelectorAll(".score-button[data-key]")];
  if (!/^[\d.,]$/.test(key) || !buttons.length) return false;
  clearTimeout(keyed?.timer);
  const timer = setTimeout(giveKeyedScore, /\d/.test(key) ? DIGIT_MILLISECONDS : POINT_MILLISECONDS, true);
  keyed = { before: keyed?.before ?? digitBefore(key), text: (keyed?.text ?? "") + key, at: Date.now(), buttons, timer };
  return true;
}

function giveKeyedScore(mayGoOn = false) {
  const { before, text, at, buttons, timer } = keyed;
  clearTimeout(timer);
  keyed = null;
  const button = buttons.find(({ value }) => value === text);
  if (before) {
    say("slow-number", `${before}${text} is not on this scale. The one before was given ${before}, and this one has no score yet.`);
  } else if (button?.isConnected) {
    if (mayGoOn) noteDigit({ text, at });
    button.click();
  } else if (button) {
    sayBriefly(`The page changed, so ${text} was not given.`);
  } else {
    sayBriefly(`No score was given: ${text} is not one of ${buttons.map(({ value }) => value).join(", ")}.`);
  }
}

// Any other key ends the wait and does nothing else, or Enter would give the suggested score in its place.
document.addEventListener("keydown", (event) => {
  if (/^([\d.,]|Shift)$/.test(event.key)) return;
  if (!keyed) return forgetDigit();
  event.preventDefault();
  event.stopImmediatePropagation();
  giveKeyedScore();
}, { capture: true });

// A click overrules the digit.
document.addEventListener("pointerdown", () => {
  clearTimeout(keyed?.timer);
  keyed = null;
  forgetDigit();
});

function typedScore(box) {
  const typed = box.value.trim().replace(",", ".");
  return box.dataset.points.split(" ").find((point) => typed && Number(point) === Number(typed));
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-score-box]")) return;
  event.preventDefault();
  if (!event.repeat) document.getElementById(event.target.dataset.scoreBox).click();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[id]");
  const box = button && document.querySelector(`[data-score-box="${CSS.escape(button.id)}"]`);
  if (!box || (!box.value.trim() && button.value)) return;
  const score = typedScore(box);
  if (score) {
    button.value = score;
    document.getElementById("refused-key")?.remove();
  } else {
    event.preventDefault();
    sayBriefly(box.dataset.refusal);
    box.focus();
    box.select();
  }
});

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  await navigator.clipboard?.writeText(field.value);
  button.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
}

// Good news goes by itself. An error stays until it is dismissed or replaced.
function expireToasts() {
  for (const toast of document.querySelectorAll(".toast:is(.success, .info)")) {
    setTimeout(() => toast.remove(), TOAST_MILLISECONDS);
  }
}
expireToasts();
document.addEventListener("htmx:oobAfterSwap", expireToasts);

// A table that is too wide must be scrollable by keyboard, also once it is unfolded or the screen is turned.
const widths = new ResizeObserver((changes) => {
  for (const { target: box } of changes) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
});
document.addEventListener("htmx:load", () => document.querySelectorAll(".scroll").forEach((box) => widths.observe(box)));

// A phone shows no column headings over a table of records, so each short cell says its own.
document.addEventListener("htmx:load", () => {
  for (const cell of document.querySelectorAll(".records tbody td")) {
    const heading = cell.closest("table").tHead?.rows[0].cells[cell.cellIndex];
    if (cell.querySelector("button, select, progress") || heading?.querySelector(".visually-hidden")) continue;
    if (!cell.querySelector("input") && ["", "–"].includes(cell.textContent.trim())) cell.dataset.blank = "";
    else if (heading?.textContent && !cell.matches(":first-child, .text, .whole")) cell.dataset.label = heading.textContent;
  }
});

function say(id, text) {
  document.getElementById(id)?.remove();
  const toast = Object.assign(document.createElement("div"), { id, className: "toast error", textContent: text });
  document.getElementById("toasts").append(toast);
  return toast;
}
const sayBriefly = (text) => setTimeout((toast) => toast.remove(), TOAST_MILLISECONDS, say("refused-key", text));

const sayOffline = () => say("offline", "The server is not answering, so the last change may not have been saved.");
document.addEventListener("htmx:sendError", sayOffline);
document.addEventListener("htmx:responseError", sayOffline);
document.addEventListener("htmx:beforeOnLoad", () => document.getElementById("offline")?.remove());
