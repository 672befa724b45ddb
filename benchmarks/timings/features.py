"""What is timed of each feature. A step ends when its result is there to be seen, and fails if it is not."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from django.urls import reverse

from authoring.models import Import, Item, Job
from authoring.models.practice import PracticeLink
from authoring.services.imports.undo import undo_import
from authoring.services.review import open_to_review
from benchmarks.harness.site import wait_for, wait_for_jobs
from benchmarks.timings import classes, library
from benchmarks.timings.inputs import PAIRS, RESPONSES, write_rows
from benchmarks.timings.scene import LONGEST_JOB, VISITS, Scene, Timing, expect
from scoring.formats.pairs import read_pairs

_BATCHES = ("batch.csv", "next-batch.csv")


def start_up(scene: Scene) -> Iterator[Timing]:
    def start() -> None:
        scene.start()
        scene.page(reverse("projects"))

    yield scene.command("`rubricate --help`", "--help")
    _ = scene.item, scene.visitor
    scene.web.stop()
    yield Timing("Start, until the first page", "command", scene.seconds(start))
    scene.settle()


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
        expect(item.responses.count() == 3 * scene.scored.row_count, "both batches")
        _take_back_batches(scene)
    yield scene.library(step, library.read)


def suggesting(scene: Scene) -> Iterator[Timing]:
    step = "Suggest patterns"
    yield scene.command(step, "patterns items.csv scored.csv")
    yield scene.library(step, library.suggest)


def workbench(scene: Scene) -> Iterator[Timing]:
    scene.restart(reverse("item", args=[scene.item.pk]))
    yield from _editing(scene, "Workbench", scene.item, scene.texts("batch.csv"))
    question = scene.quiz.questions.all()[len(scene.questions) - 1]
    assert question.item
    answers = [text for paper in scene.papers for text in paper]
    yield from _editing(scene, "Workbench with no scores", question.item, answers)


def _editing(scene: Scene, step: str, item: Item, texts: list[str]) -> Iterator[Timing]:
    ideas = list(dict.fromkeys(" ".join(text.split()[-6:]) for text in texts if len(text) > 100))
    page, queue, preview, edit, trial = (
        reverse(f"scheme{name}", args=[item.pk]) for name in ("", "_queue", "_preview", "_edit", "_try")
    )

    def open_page(_: int) -> None:
        wait_for(lambda: "do=add-idea" in scene.page(page), "the scheme")

    def look(idea: str) -> None:
        shown = scene.page(f"{preview}?do=add-idea", {"text": idea, "role": "idea"})
        expect("If you save this" in shown, "a preview")

    def save(idea: str) -> None:
        scene.page(f"{edit}?do=add-idea", {"text": idea, "role": "idea"})

    def see_queue(turn: int) -> None:
        scene.page(f"{queue}?since=0&at={turn}")

    def try_response(text: str) -> None:
        scene.page(trial, {"text": text})

    before = item.edits.order_by("pk").values_list("pk", flat=True).last() or 0
    yield scene.visits(f"{step}: open", "page", open_page, range(VISITS))
    yield scene.visits(f"{step}: suggestions", "page", see_queue, range(VISITS))
    yield scene.visits(f"{step}: preview an edit", "page", look, ideas[:21])
    yield scene.visits(f"{step}: save an edit", "page", save, ideas[21:25])
    yield scene.visits(f"{step}: try a response", "page", try_response, texts[-VISITS:])
    expect(item.edits.filter(pk__gt=before, part_of=None).count() == 4, "the edits")
    item.edits.filter(pk__gt=before).delete()


def training(scene: Scene) -> Iterator[Timing]:
    step, item = "Train", scene.item
    by_page = _as_job(lambda: scene.page(reverse("train", args=[item.pk]), {}))
    by_api = _as_job(lambda: scene.api(f"items/{item.pk}/runs", {}))
    yield scene.visits(step, "page", by_page, range(1))
    yield scene.command(step, "train items.csv scored.csv --out models")
    # The API queues the page's job, and the command calls the library. At the larger size each takes long.
    if scene.scored.row_count == RESPONSES:
        yield scene.visits(f"{step} again", "API", by_api, range(1))
        yield scene.library(step, library.train)


def report(scene: Scene) -> Iterator[Timing]:
    run = scene.run
    yield scene.visits("Report", "page", scene.page, [reverse("report", args=[run.pk])] * VISITS)
    yield scene.visits("Report", "API", scene.api, [f"runs/{run.pk}"] * VISITS)


def review(scene: Scene) -> Iterator[Timing]:
    cases = open_to_review().filter(run=scene.run, gap__gt=0).values_list("pk", flat=True)[:VISITS]

    def open_case(case: int) -> None:
        for part in ("case", "case_evidence", "case_similar"):
            scene.page(reverse(part, args=[case]))

    yield scene.visits(
        "Review: the queue", "page", scene.page, [reverse("review", args=[scene.item.pk])] * VISITS
    )
    scene.settle()
    yield scene.visits("Review: a case, with its evidence", "page", open_case, cases)


def batch(scene: Scene) -> Iterator[Timing]:
    step, item, files = "Score a batch", scene.run.item, iter(_BATCHES)
    for through, start in (
        ("page", lambda: scene.page(reverse("scoring", args=[item.pk]), {"percent": 15})),
        ("API", lambda: scene.api(f"items/{item.pk}/scorings", {})),
    ):
        scene.add(next(files))
        scene.settle()
        yield scene.visits(step, through, _as_job(start), range(1))
        expect(not item.responses.filter(human_score=None, machine_score=None).exists(), "every score")
    _take_back_batches(scene)
    yield scene.command(step, "score model batch.csv --out out.csv")
    yield scene.library(step, library.batch)


def one(scene: Scene) -> Iterator[Timing]:
    step, item = "Score one response", scene.run.item
    texts = [text for text in scene.texts("batch.csv") if text][: library.SINGLE_CALLS]
    link = PracticeLink.objects.create(item=item).get_absolute_url()
    scene.page(link)
    scene.settle()
    yield scene.visits(step, "page (practice)", partial(classes.practise, scene, link), texts)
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

    for suffix in ("csv", "xlsx"):
        step, route = f"Export as {suffix.upper()}", f"imports/{scene.scored.pk}/export?format={suffix}"
        yield scene.visits(step, "page", scene.download, [f"{page}&format={suffix}"] * 2)
        yield scene.visits(step, "API", scene.api, [route] * 2)


def paraphrasing(scene: Scene) -> Iterator[Timing]:
    line, pairs = (
        "paraphrase pairs.csv --out out.csv",
        read_pairs(scene.folder / "pairs.csv", scored=False).pairs,
    )
    yield scene.command("Assess a file of paraphrases", line)
    if len(pairs) > PAIRS:
        return  # The rest has no size.
    with tempfile.TemporaryDirectory() as cache:
        Path(cache, "hub").symlink_to(scene.cache / "hub")
        yield scene.command("The same on a new machine, downloads aside", line, RUBRICATE_CACHE=cache)
    step = "Assess a paraphrase"
    links: dict[str, str] = {}
    for source in dict.fromkeys(pair.source for pair in pairs):
        fields = {"kind": Item.Kind.PARAPHRASE, "stimulus": source, "min_score": 1, "max_score": 6}
        item = Item.objects.create(project=scene.project, name=f"paraphrase {len(links)}", **fields)
        links[source] = PracticeLink.objects.create(item=item).get_absolute_url()
    scene.restart(links[pairs[0].source])
    taken: list[float] = []
    for source, link in links.items():
        if taken:
            classes.practise(scene, link, "This only waits until the item is ready.")
        taken += [
            scene.seconds(classes.practise, scene, link, pair.response)
            for pair in pairs
            if pair.source == source
        ]
    yield Timing(step, "page (practice)", taken[0], taken[1:])
    bodies = [{"source": pair.source, "response": pair.response} for pair in pairs]
    yield scene.visits(step, "API", lambda body: scene.api("paraphrases", body), bodies)
    yield scene.library(step, library.paraphrase)


def backing_up(scene: Scene) -> Iterator[Timing]:
    _ = scene.run
    yield scene.command("Back up", "backup backup.sqlite3")
    with tempfile.TemporaryDirectory() as home:
        yield scene.command("Restore into a new site", "restore backup.sqlite3", RUBRICATE_HOME=home)


def _as_job(start: Callable[[], object]) -> Callable[[object], None]:
    def work(_: object) -> None:
        start()
        wait_for_jobs(LONGEST_JOB)
        expect(not Job.objects.exclude(state=Job.State.DONE).exists(), "every job to succeed")

    return work


def _take_back_batches(scene: Scene) -> None:
    for batch in Import.objects.filter(file_name__in=_BATCHES, state=Import.State.DONE).order_by("-pk"):
        undo_import(batch, scene.user)
        wait_for_jobs()


FEATURES: dict[str, Callable[[Scene], Iterator[Timing]]] = {
    "class": classes.setting_up,
    "quiz": classes.answering,
    "grade": classes.grading,
    "hand-back": classes.handing_back,
    "gradebook": classes.gradebook,
    "practice": classes.practising,
    "start": start_up,
    "import": importing,
    "suggest": suggesting,
    "workbench": workbench,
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
