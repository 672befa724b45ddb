// Autosave. What the server has not confirmed stays on this device, and any later page of the quiz sends it.
// authoring/services/answering.py decides between two tabs' texts.

const PAUSE_MILLISECONDS = 2000;
const LONGEST_UNSAVED_MILLISECONDS = 15000;
const RETRY_MILLISECONDS = 4000;
const TIMEOUT_MILLISECONDS = 20000;
const COUNTDOWN_SECONDS = 3600;

async function send(url, fields, keepalive = false) {
  const headers = { Accept: "application/json", ...JSON.parse(document.body.getAttribute("hx-headers") ?? "{}") };
  const body = new URLSearchParams(fields);
  const reply = await fetch(url, { method: "POST", headers, body, keepalive, signal: AbortSignal.timeout?.(TIMEOUT_MILLISECONDS) });
  if ([403, 404].includes(reply.status)) {
    return { refusal: "This page is no longer open to you. Open your link or your course again on this device, and your answers will be sent." };
  }
  // A school's sign-in page for its network is no answer either, and fails here.
  return reply.json();
}

const prefixOf = (element) => `rubricate-draft:${element.dataset.drafts}:`;

// Returns whether there was anything to send. Throws while the server is out of reach.
async function recover(element, besides) {
  const keys = stored(() => Object.keys(localStorage)) ?? [];
  let recovered = false;
  for (const key of keys.filter((key) => key.startsWith(prefixOf(element)) && key !== besides)) {
    const left = localStorage.getItem(key);
    if (!left || (await send(element.dataset.url, { ...JSON.parse(left), recovered: 1 })).refusal) continue;
    if (localStorage.getItem(key) === left) localStorage.removeItem(key);
    recovered = true;
  }
  return recovered;
}

class Quiz {
  constructor(form) {
    this.form = form;
    this.boxes = [...form.querySelectorAll("[data-question]")];
    // A duplicated tab has the same page, so the name that the server gave it will not do.
    this.tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.key = prefixOf(form) + this.tab;
    this.sequence = 0;
    this.unsaved = new Set();
    this.setClock(form.dataset.secondsLeft === "" ? null : Number(form.dataset.secondsLeft));

    form.addEventListener("input", ({ target }) => this.typed(target));
    form.addEventListener("click", ({ target }) => target.matches("[data-add]") && this.add(target));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.handIn();
    });
    addEventListener("online", () => this.save());
    addEventListener("beforeunload", (event) => this.unsaved.size && !this.isKept && event.preventDefault());
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) this.save();
      else if (this.unsaved.size) send(form.dataset.url, this.fields(this.unsaved), true).catch(() => {});
    });
    setInterval(() => this.tick(), 1000);
    // On a slow line she may have typed before this script came.
    for (const box of this.boxes) if (box.value !== box.defaultValue) this.typed(box);
    if (stored(() => Object.keys(localStorage).some((key) => key.startsWith(prefixOf(form))))) this.save();
    else this.say("Saves as you type.");
  }

  seen(box) {
    return this.form.elements[`seen-${box.dataset.question}`];
  }

  fields(boxes) {
    const fields = { tab: this.tab, sequence: this.sequence, attempt: this.form.elements.attempt.value };
    for (const box of boxes) Object.assign(fields, { [box.name]: box.value, [this.seen(box).name]: this.seen(box).value });
    return fields;
  }

  keep() {
    this.isKept = stored(() => {
      if (this.unsaved.size) localStorage.setItem(this.key, JSON.stringify(this.fields(this.unsaved)));
      else localStorage.removeItem(this.key);
      return true;
    });
  }

  typed(box) {
    if (!this.unsaved.size) this.unsavedSince = Date.now();
    this.sequence += 1;
    this.unsaved.add(box);
    this.keep();
    this.refuse(box.value.length >= box.maxLength ? "This answer is as long as it can be." : "");
    if (this.isOffline) return;
    this.say("Saving…");
    this.saveIn(Math.min(PAUSE_MILLISECONDS, this.unsavedSince + LONGEST_UNSAVED_MILLISECONDS - Date.now()));
  }

  add(button) {
    const box = button.closest("section").querySelector("textarea");
    box.value = `${box.value}\n${button.previousElementSibling.textContent}`.trim();
    button.parentElement.remove();
    box.focus();
    this.typed(box);
  }

  handIn() {
    const blanks = this.boxes.filter((box) => !box.value.trim()).length;
    const warning = blanks ? `${blanks} of the ${this.boxes.length} questions ${blanks > 1 ? "have" : "has"} no answer. ` : "";
    if (this.isHandingIn || !confirm(`${warning}Hand in now? You cannot change this attempt afterwards.`)) return;
    this.setHandingIn(true);
    this.say("Handing in…");
    this.save();
  }

  setHandingIn(isHandingIn) {
    this.isHandingIn = isHandingIn;
    for (const box of this.boxes) box.readOnly = isHandingIn;
  }

  saveIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), milliseconds);
  }

  // One request at a time. With nothing to send, it fetches what other tabs have saved.
  async save() {
    if (this.isSending) return;
    clearTimeout(this.timer);
    this.isSending = true;
    const { isHandingIn } = this;
    try {
      await recover(this.form, this.key);
      const sent = new Map([...(isHandingIn ? this.boxes : this.unsaved)].map((box) => [box, box.value]));
      const state = await send(this.form.dataset.url, { ...this.fields(sent.keys()), ...(isHandingIn && { hand_in: 1 }) });
      this.isOffline = false;
      if (state.refusal) {
        this.setHandingIn(false);
        this.refuse(state.refusal);
        this.say(this.unsaved.size ? "Not saved." : "", "warn");
      } else {
        this.take(state, sent, isHandingIn);
      }
    } catch {
      this.isOffline = true;
      const kept = this.isKept || !this.unsaved.size ? "Your answers are kept on this device." : "Keep this page open.";
      this.say(`No connection${this.isHandingIn ? ", so not handed in yet" : ""}. ${kept} Trying again…`, "warn");
      // At random, so that a whole class does not come back in the same instant.
      this.saveIn(RETRY_MILLISECONDS * (0.5 + Math.random()));
    } finally {
      this.isSending = false;
    }
  }

  take(state, sent, wasHandingIn) {
    for (const box of this.boxes) {
      const answer = state.answers[box.dataset.question];
      if (!answer) continue;
      if (sent.get(box) === box.value) this.unsaved.delete(box);
      if (!this.unsaved.has(box) && box.value.trim() !== answer.text.trim()) box.value = answer.text;
      // Only a text that this page has shown counts as seen.
      if (!this.unsaved.has(box) || sent.get(box) === answer.text) this.seen(box).value = answer.seen;
      document.getElementById(`aside-${box.dataset.question}`).replaceChildren(...answer.setAside.map(setAside));
    }
    this.keep();
    this.setClock(state.secondsLeft);
    this.unsavedSince = Date.now();
    const hasEnded = !state.isOpen || state.attempt !== Number(this.form.elements.attempt.value);
    if (state.handedIn) {
      location.assign(this.form.dataset.done);
    } else if (this.unsaved.size || this.isHandingIn !== wasHandingIn) {
      this.saveIn(hasEnded || this.isHandingIn ? 0 : PAUSE_MILLISECONDS);
    } else if (hasEnded) {
      location.reload();
    } else {
      this.say("✓ Saved");
      if (!wasHandingIn) return;
      this.setHandingIn(false);
      this.refuse("Not handed in yet. You changed an answer in another tab or on another device. Check your answers, then hand in again.");
    }
  }

  // The server says how long is left, since a phone's clock may be wrong.
  setClock(secondsLeft) {
    this.closesAt = secondsLeft === null ? Infinity : Date.now() + secondsLeft * 1000;
  }

  tick() {
    const left = Math.max(Math.ceil((this.closesAt - Date.now()) / 1000), 0);
    const shown = left > 60 ? `${Math.ceil(left / 60)} min left` : `${left} s left`;
    document.getElementById("time-left").textContent = left > COUNTDOWN_SECONDS ? "" : left ? shown : "Time is up.";
    if (!left && !this.isOffline && document.getElementById("refusal").hidden) this.save();
  }

  say(text, tone = "") {
    const status = document.getElementById("saved");
    if (status.textContent !== text) Object.assign(status, { textContent: text, className: tone });
  }

  refuse(text) {
    const notice = Object.assign(document.getElementById("refusal"), { textContent: text, hidden: !text });
    if (text && !document.activeElement.matches("textarea")) notice.scrollIntoView({ block: "center" });
  }
}

function setAside(text) {
  const notice = document.getElementById("set-aside").content.firstElementChild.cloneNode(true);
  notice.querySelector(".typed").textContent = text;
  return notice;
}

for (const element of document.querySelectorAll("[data-drafts]")) {
  if (element.matches("form")) new Quiz(element);
  else recover(element).then((recovered) => recovered && location.reload(), () => {});
}

// A regrade request outlives a reload, or a send that fails, for as long as its tab does.
for (const box of document.querySelectorAll("[data-keep]")) {
  const key = `rubricate-request:${box.dataset.keep}`;
  box.value ||= stored(() => sessionStorage.getItem(key)) ?? "";
  box.closest("details").open = Boolean(box.value);
  box.addEventListener("input", () => stored(() => sessionStorage.setItem(key, box.value)));
}

// A new quiz's times are in the teacher's own time zone.
for (const select of document.querySelectorAll("[data-own-zone]")) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if ([...select.options].some(({ value }) => value === timeZone)) select.value = timeZone;
}

// Paper cannot be unfolded.
addEventListener("beforeprint", () => document.querySelectorAll(".evidence details").forEach((each) => (each.open = true)));
