// The keys of the grading page that do more than press a button. Those are `data-key`, in rubricate.js.

// Enter is ignored for so long after a closer reading has changed the score under her finger.
const CHANGED_SCORE_MILLISECONDS = 800;

const groupForm = () => document.getElementById("group");
const gradingRows = () => [...document.querySelectorAll(".wordings li")];
const currentRow = () => document.querySelector(".wordings li.current");

function moveTo(row, preventScroll = false) {
  if (!row) return;
  const reasons = document.querySelectorAll("#group .reasons");
  gradingRows().forEach((other, index) => {
    other.classList.toggle("current", other === row);
    reasons[index].hidden = other !== row;
    for (const idea of reasons[index].querySelectorAll(".idea")) idea.dataset.key = other === row ? idea.dataset.ideaKey : "";
  });
  row.focus({ preventScroll });
}

function offerScore(score) {
  const confirm = document.getElementById("confirm");
  confirm.value = score;
  confirm.textContent = `Give ${score}`;
}

const scalePoints = () => document.getElementById("confirm").dataset.points.trim().split(" ");
const nearestPoint = (score) => scalePoints().reduce((best, point) => (Math.abs(point - score) <= Math.abs(best - score) ? point : best));

// The offered score, less the ticked deductions and a new one.
function reckoning() {
  const { offered, points } = groupForm().elements;
  const ticked = [...document.querySelectorAll("[data-off]:checked")].map((box) => Number(box.dataset.off));
  return nearestPoint(offered.value - ticked.reduce((sum, each) => sum + each, Math.abs(points.value.replace(",", ".")) || 0));
}

function offerReckoning() {
  offerScore(reckoning());
  clearScoreBox();
}

function stepScore(steps) {
  const { offered } = groupForm().elements;
  offered.value = scalePoints()[scalePoints().indexOf(nearestPoint(offered.value)) + steps] ?? offered.value;
  offerReckoning();
}

function clearScoreBox() {
  const box = document.querySelector("[data-score-box]");
  if (box) box.value = "";
}

function setComment(text) {
  document.getElementById("comment").value = text;
  for (const chip of document.querySelectorAll("[data-comment]")) chip.ariaPressed = chip.dataset.comment === text;
}

const GRADING_KEYS = {
  j: () => moveTo(currentRow().nextElementSibling),
  k: () => moveTo(currentRow().previousElementSibling),
  x: () => gradingRows().length > 1 && currentRow().querySelector("input").click(),
  o: () => gradingRows().forEach((row) => (row.querySelector("input").checked = row === currentRow())),
  c: () => document.getElementById("comment").focus(),
  "+": () => stepScore(1),
  "=": () => stepScore(1),
  "-": () => stepScore(-1),
};

const isMinusSign = ({ key }) => key === "-" && document.activeElement.matches("[data-score-box]");

document.addEventListener("keydown", (event) => {
  if (!currentRow() || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("#comment, #points") && ["Enter", "Escape"].includes(event.key)) {
    // The comment is done, but the score is still hers to choose.
    event.preventDefault();
    moveTo(currentRow(), true);
  } else if (event.key === "Escape" && event.target.matches("[data-score-box]")) {
    offerReckoning();
    moveTo(currentRow(), true);
  } else if (document.activeElement.matches("body, main, [data-shortcuts] :not(#comment, #points)") && !isMinusSign(event) && GRADING_KEYS[event.key]) {
    event.preventDefault();
    GRADING_KEYS[event.key]();
  }
});

document.addEventListener("click", (event) => {
  const chip = event.target.closest("[data-comment]");
  if (!chip) return;
  setComment(chip.ariaPressed === "true" ? "" : chip.dataset.comment);
  moveTo(currentRow(), true);
});

document.addEventListener("input", (event) => {
  if (!groupForm()) return;
  if (event.target.id === "comment") setComment(event.target.value);
  if (event.target.matches("[data-score-box]")) offerScore(typedScore(event.target) ?? reckoning());
  if (event.target.matches("#points, [data-off]")) offerReckoning();
  if (event.target.matches("[data-off]")) moveTo(currentRow(), true);
  if (event.target.name === "responses") moveTo(event.target.closest("li"), true);
});

const formState = () => String(new URLSearchParams(new FormData(groupForm() ?? undefined)));
const fieldsOf = (form) => [...(form?.querySelectorAll("#comment, #points, [type=checkbox]") ?? [])];
let drawnState;
let outgoing;
let ignoreEnterUntil = 0;

// The closer reading comes in by itself, unless she has begun on this group.
document.addEventListener("findings", () => {
  const begun = keyed || formState() !== drawnState || document.activeElement.matches("input") || currentRow()?.previousElementSibling;
  if (!begun) document.getElementById("fill-in")?.click();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && Date.now() < ignoreEnterUntil) event.preventDefault();
}, { capture: true });

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "grading" || detail.xhr.status !== 200) return;
  outgoing = { source: detail.requestConfig.elt, fields: fieldsOf(groupForm()), score: document.getElementById("confirm")?.value };
});

// A mark on an idea brings the group back, and what she had typed and ticked must come with it.
function restoreFields(old) {
  for (const field of fieldsOf(groupForm())) {
    const was = old.find(({ name, value }) => name === field.name && (field.type !== "checkbox" || value === field.value));
    if (was) Object.assign(field, { value: was.value, checked: was.checked || field.closest("li") === gradingRows()[0] });
  }
  setComment(document.getElementById("comment").value);
  offerReckoning();
}

// A long group needs the room of the page's heading, but an alert above it must stay in sight.
function needsScrolling(grading) {
  const isCutOff = groupForm()?.getBoundingClientRect().bottom > innerHeight;
  return grading.getBoundingClientRect().top < 0 || (isCutOff && !grading.parentElement.previousElementSibling);
}

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.target.id !== "grading" || !outgoing) return;
  const { source, fields, score } = outgoing;
  outgoing = null;
  drawnState = formState();
  if (groupForm() && source.matches(".idea")) restoreFields(fields);
  if (source.id === "fill-in" && document.getElementById("confirm")?.value !== score) ignoreEnterUntil = Date.now() + CHANGED_SCORE_MILLISECONDS;
  moveTo(gradingRows()[0], true);
  if (source.id !== "fill-in" && needsScrolling(event.target)) event.target.scrollIntoView();
});
