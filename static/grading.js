// The keys of the grading page that do more than press a button. Those are `data-key`, in rubricate.js.

const gradingRows = () => [...document.querySelectorAll(".wordings li")];
const currentRow = () => document.querySelector(".wordings li.current");

function moveTo(row, preventScroll = false) {
  if (!row) return;
  const reasons = document.querySelectorAll("#group .reasons");
  gradingRows().forEach((other, index) => {
    other.classList.toggle("current", other === row);
    reasons[index].hidden = other !== row;
  });
  row.focus({ preventScroll });
}

function offerScore(score) {
  const confirm = document.getElementById("confirm");
  confirm.value = score;
  confirm.textContent = `Give ${score}`;
}

function stepScore(steps) {
  const confirm = document.getElementById("confirm");
  const points = confirm.dataset.points.trim().split(" ");
  offerScore(points[points.indexOf(confirm.value) + steps] ?? confirm.value);
  clearScoreBox();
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
  if (event.target.id === "comment" && ["Enter", "Escape"].includes(event.key)) {
    // The comment is done, but the score is still hers to choose.
    event.preventDefault();
    moveTo(currentRow(), true);
  } else if (event.key === "Escape" && event.target.matches("[data-score-box]")) {
    clearScoreBox();
    offerScore(document.getElementById("confirm").dataset.suggested);
    moveTo(currentRow(), true);
  } else if (document.activeElement.matches("body, main, [data-shortcuts] :not(#comment)") && !isMinusSign(event) && GRADING_KEYS[event.key]) {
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
  if (event.target.id === "comment") setComment(event.target.value);
  if (event.target.matches("[data-score-box]")) offerScore(typedScore(event.target) ?? document.getElementById("confirm").dataset.suggested);
  if (event.target.name === "responses") moveTo(event.target.closest("li"), true);
});

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.target.id !== "grading") return;
  moveTo(gradingRows()[0], true);
  if (event.target.getBoundingClientRect().top < 0) event.target.scrollIntoView();
});
