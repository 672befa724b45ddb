"""What is timed of each feature. A step ends when its result is there to be seen, and fails if it is not."""

import html
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from django.urls import reverse

from authoring.models import Import, Item, Job, Question
from authoring.models.practice import PracticeLink
from authoring.services.imports.undo import undo_import
from benchmarks.harness.site import wait_for, wait_for_jobs
from benchmarks.harness.visitor import Visitor
from benchmarks.timings import library
from benchmarks.timings.inputs import PAIRS, write_rows
from benchmarks.timings.scene import LONGEST_JOB, Scene, Timing
from scoring.formats.pairs import read_pairs

_VISITS = range(6)
_BATCHES = ("batch.csv", "next-batch.csv")
_HTMX = {"HX_Request": "true"}


def start_up(scene: Scene) -> Iterator[Timing]:
    def start() -> None:
        scene.start()
        scene.page(reverse("projects"))

    yield scene.command("`rubricate --help`", "--help")
    _ = scene.item, scene.visitor
    scene.web.stop()
    serving = scene.seconds(start)
    yield Timing("Start, until the first page", "command", serving)
    yield Timing("Start, until idle", "command", serving + scene.seconds(scene.settle))


def importing(scene: Scene) -> Iterator[Timing]:
    item, step = scene.item, "Import"

    def by_page(file: str) -> None:
        preview = scene.upload(reverse("item_upload", args=[item.pk]), "upload", file).location
        scene.page(preview)
        scene.page(preview, {"confirm": ""})

    def by_api(file: str) -> None:
        scene.upload("/api/v1/imports", "file", file, item_id=item.pk)

    for through, work in (("page", by_page), ("API", by_api)):
        yield scene.visits(step, through, work, _BATCHES)
        _expect(item.responses.count() == 3 * scene.scored.row_count, "both batches")
        _take_back_batches(scene)
    yield scene.library(step, library.read)


def suggesting(scene: Scene) -> Iterator[Timing]:
    step = "Suggest patterns"
    yield scene.visits(step, "page", _open_workbench, [scene])
    yield scene.command(step, "patterns items.csv scored.csv")
    yield scene.library(step, library.suggest)


def workbench(scene: Scene) -> Iterator[Timing]:
    ideas = [
        " ".join(text.split()[-6:]) for text in dict.fromkeys(scene.texts("batch.csv")) if len(text) > 150
    ]
    queue, preview, edit = (
        reverse(f"scheme_{name}", args=[scene.item.pk]) for name in ("queue", "preview", "edit")
    )

    def look(idea: str) -> None:
        shown = scene.page(f"{preview}?do=add-idea", {"text": idea, "role": "idea"})
        _expect("If you save this" in shown, "a preview")

    def save(idea: str) -> None:
        scene.page(f"{edit}?do=add-idea", {"text": idea, "role": "idea"})

    def see_queue(turn: int) -> None:
        scene.page(f"{queue}?since=0&at={turn}")

    scene.restart(reverse("item", args=[scene.item.pk]))
    yield scene.visits("Workbench: open", "page", _open_workbench, [scene] * len(_VISITS), fresh=False)
    yield scene.visits("Workbench: suggestions", "page", see_queue, _VISITS, fresh=False)
    yield scene.visits("Workbench: preview an edit", "page", look, ideas[:21], fresh=False)
    yield scene.visits("Workbench: save an edit", "page", save, ideas[21:25], fresh=False)
    _expect(scene.item.edits.filter(part_of=None).count() == 4, "the edits")
    scene.item.edits.all().delete()


def grading(scene: Scene) -> Iterator[Timing]:
    item, texts = scene.item, scene.texts("batch.csv")
    size, group = len(texts) // 10, ""

    def paste(turn: int) -> None:
        nonlocal group
        answers = "\n".join(texts[turn * size : (turn + 1) * size])
        preview = scene.visitor.post(reverse("upload_new"), {"text": answers}).location
        name = html.unescape(re.findall(r'name="name" value="(.*?)"', scene.page(preview))[0])
        typed = {"prompt-0": f"{item.prompt} ({turn})", "rubric-0": item.rubric, "maximum-0": item.max_score}
        scene.page(preview, {"name": name, "shown_target": "new", "target": "new", "confirm": "", **typed})
        group = scene.page(reverse("question_grade", args=[Question.objects.latest("pk").pk]), None, **_HTMX)

    def decide(turn: int) -> None:
        nonlocal group
        shown = re.findall(r'"checkbox" name="responses" value="([\d ]+)"', group)
        path = reverse("question_grade_decide", args=[Question.objects.latest("pk").pk])
        group = scene.page(path, {"responses": shown, "score": turn % 2}, **_HTMX)

    scene.restart(reverse("upload_new"))
    yield scene.visits("Grade a class: paste, until the first group", "page", paste, range(2), fresh=False)
    yield scene.visits("Grade a class: a decision", "page", decide, _VISITS, fresh=False)


def training(scene: Scene) -> Iterator[Timing]:
    step, item = "Train", scene.item
    by_page = _as_job(lambda: scene.page(reverse("train", args=[item.pk]), {}))
    yield scene.visits(step, "page", by_page, range(2))
    yield scene.visits(step, "API", _as_job(lambda: scene.api(f"items/{item.pk}/runs", {})), range(1))
    yield scene.command(step, "train items.csv scored.csv --out models")
    yield scene.library(step, library.train)


def report(scene: Scene) -> Iterator[Timing]:
    run = scene.run
    yield scene.visits("Report", "page", scene.page, [reverse("report", args=[run.pk])] * len(_VISITS))
    yield scene.visits("Report", "API", scene.api, [f"runs/{run.pk}"] * len(_VISITS), fresh=False)


def review(scene: Scene) -> Iterator[Timing]:
    cases = scene.run.predictions.filter(gap__gt=0).values_list("pk", flat=True)[: len(_VISITS)]

    def open_case(case: int) -> None:
        for part in ("case", "case_evidence", "case_similar"):
            scene.page(reverse(part, args=[case]))

    yield scene.visits(
        "Review: the queue", "page", scene.page, [reverse("review", args=[scene.item.pk])] * len(_VISITS)
    )
    scene.settle()
    yield scene.visits("Review: a case, with its evidence", "page", open_case, cases, fresh=False)


def batch(scene: Scene) -> Iterator[Timing]:
    step, item = "Score a batch", scene.run.item
    for through, start in (
        ("page", lambda: scene.page(reverse("scoring", args=[item.pk]), {"percent": 15})),
        ("API", lambda: scene.api(f"items/{item.pk}/scorings", {})),
    ):
        scene.restart()
        taken = []
        for file in _BATCHES:
            scene.add(file)
            taken.append(scene.seconds(_as_job(start), None))
            _expect(not item.responses.filter(human_score=None, machine_score=None).exists(), "every score")
        yield Timing(step, through, taken[0], taken[1:])
        _take_back_batches(scene)
    yield scene.command(step, "score model batch.csv --out out.csv")
    yield scene.library(step, library.batch)


def one(scene: Scene) -> Iterator[Timing]:
    step, item = "Score one response", scene.run.item
    texts = [text for text in scene.texts("batch.csv") if text][: library.SINGLE_CALLS]
    link = PracticeLink.objects.create(item=item).get_absolute_url()
    scene.restart(link)
    practise = partial(_practise, scene, link)
    yield scene.visits(step, "page (practice)", practise, texts[:50], fresh=False)
    yield scene.visits(step, "API", lambda text: scene.api(f"items/{item.pk}/score", {"text": text}), texts)
    yield scene.command(step, "score model one.csv --out out.csv")
    yield scene.library(step, library.one)


def evaluating(scene: Scene) -> Iterator[Timing]:
    rows = scene.run.predictions.values_list("response__key", "run__item__name", "human_score", "score")
    write_rows(scene.folder / "held-out.csv", ["id", "item", "score", "machine_score"], list(map(list, rows)))
    yield scene.command("Evaluate", "evaluate held-out.csv")
    yield scene.library("Evaluate", library.evaluate)


def exporting(scene: Scene) -> Iterator[Timing]:
    page = reverse("download", args=[scene.project.pk], query={"table": "own", "import": scene.scored.pk})

    def download(suffix: str) -> None:
        _expect(scene.visitor.get(f"{page}&format={suffix}").status == 200, "a file")

    for suffix in ("csv", "xlsx"):
        step, route = f"Export as {suffix.upper()}", f"imports/{scene.scored.pk}/export?format={suffix}"
        yield scene.visits(step, "page", download, [suffix] * 2, fresh=suffix == "csv")
        yield scene.visits(step, "API", scene.api, [route] * 2, fresh=False)


def paraphrasing(scene: Scene) -> Iterator[Timing]:
    step, pairs = "Assess a paraphrase", read_pairs(scene.folder / "pairs.csv", scored=False).pairs
    links: dict[str, str] = {}
    for source in dict.fromkeys(pair.source for pair in pairs):
        fields = {"kind": Item.Kind.PARAPHRASE, "stimulus": source, "min_score": 1, "max_score": 6}
        item = Item.objects.create(project=scene.project, name=f"paraphrase {len(links)}", **fields)
        links[source] = PracticeLink.objects.create(item=item).get_absolute_url()
    scene.restart(links[pairs[0].source])
    taken: list[float] = []
    for source, link in links.items():
        if taken:
            _practise(scene, link, "This only waits until the item is ready.")
        taken += [
            scene.seconds(_practise, scene, link, pair.response) for pair in pairs if pair.source == source
        ]
    yield Timing(step, "page (practice)", taken[0], taken[1:])
    bodies = [{"source": pair.source, "response": pair.response} for pair in pairs]
    yield scene.visits(step, "API", lambda body: scene.api("paraphrases", body), bodies)
    yield scene.library(step, library.paraphrase)
    line = "paraphrase pairs.csv --out out.csv"
    yield scene.command("Assess a file of paraphrases", line)
    if len(pairs) == PAIRS:
        with tempfile.TemporaryDirectory() as cache:
            Path(cache, "hub").symlink_to(scene.cache / "hub")
            yield scene.command("The same on a new machine, downloads aside", line, RUBRICATE_CACHE=cache)


def backing_up(scene: Scene) -> Iterator[Timing]:
    _ = scene.run
    yield scene.command("Back up", "backup backup.sqlite3")
    with tempfile.TemporaryDirectory() as home:
        yield scene.command("Restore into a new site", "restore backup.sqlite3", RUBRICATE_HOME=home)


def _open_workbench(scene: Scene) -> None:
    page = reverse("scheme", args=[scene.item.pk])
    wait_for(lambda: "do=add-idea" in scene.page(page), "the scheme")


def _practise(scene: Scene, link: str, text: str) -> None:
    """As a new student each time, since one may try only so often."""
    student = Visitor(scene.url)
    replies = (student.post(link, {"text": text}, **_HTMX) for _ in range(LONGEST_JOB))
    _expect(next(reply for reply in replies if reply.status != 202).status == 200, "feedback")


def _as_job(start: Callable[[], object]) -> Callable[[object], None]:
    def work(_: object) -> None:
        start()
        wait_for_jobs(LONGEST_JOB)
        _expect(not Job.objects.exclude(state=Job.State.DONE).exists(), "every job to succeed")

    return work


def _take_back_batches(scene: Scene) -> None:
    for batch in Import.objects.filter(file_name__in=_BATCHES, state=Import.State.DONE).order_by("-pk"):
        undo_import(batch, scene.user)
        wait_for_jobs()


def _expect(found: bool, what: str) -> None:
    if not found:
        raise RuntimeError(f"Expected {what}.")


FEATURES: dict[str, Callable[[Scene], Iterator[Timing]]] = {
    "start": start_up,
    "import": importing,
    "suggest": suggesting,
    "workbench": workbench,
    "grade": grading,
    "train": training,
    "report": report,
    "review": review,
    "batch": batch,
    "one": one,
    "evaluate": evaluating,
    "export": exporting,
    "paraphrase": paraphrasing,
    "backup": backing_up,
}
