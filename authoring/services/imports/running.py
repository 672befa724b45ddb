"""Carrying out an import, whole or not at all."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import msgspec
from django.db import transaction
from msgspec.structs import replace

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import HumanScore, Import, Item, Project, User
from authoring.models.jobs import Queue
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.blobs import drop_unused_blobs
from authoring.services.imports.drafts import chosen_table, draft_tables
from authoring.services.imports.items import plan_items, write_items
from authoring.services.imports.plan import Plan, make_plan
from authoring.services.imports.responses import write_responses
from authoring.services.imports.values import Choices, choices_of, stored_choices
from authoring.services.locks import lock
from authoring.services.rosters import lock_rosters
from authoring.services.scores import hold_scales
from scoring import InputError
from scoring.formats import Problem, Table, guess_columns, one_line
from scoring.items import Progress, no_progress

# Up to this many responses take less time than a page takes to show a job.
AT_ONCE = 5_000


def confirm_import(batch: Import, tables: Sequence[Table], actor: User) -> None:
    """Import a draft as its preview showed it: now if it is small or a class's, else in the background."""
    choices = choices_of(batch)
    table = chosen_table(tables, choices)
    batch.created_by = actor
    size = len(table.rows) * len((choices.columns or guess_columns(table)).questions)
    if size <= AT_ONCE or choices.for_class:
        _carry_out(batch, table)
        return
    with transaction.atomic():
        batch.job = import_job.enqueue(
            project=batch.project, actor=actor, arguments={"import": batch.pk}, key=str(batch.pk)
        )
        batch.save(update_fields=["job", "created_by"])


@job_kind("import", title="Importing responses", queue=Queue.SHORT, action=Action.IMPORT)
def import_job(claim: Claim) -> None:
    batch = Import.objects.filter(pk=claim.arguments["import"], state=Import.State.DRAFT).first()
    if batch:
        claim.progress(0.1, "Checking the rows")
        table = chosen_table(draft_tables(batch), choices_of(batch))
        _carry_out(batch, table, whole=claim.finishing, progress=claim.progress)


@transaction.atomic
def import_table(
    *,
    project: Project,
    table: Table,
    actor: User | None,
    item: Item | None = None,
    kind: Import.Kind = Import.Kind.RESPONSES,
    choices: Choices | None = None,
    source: str = HumanScore.Source.IMPORT,
) -> Import:
    """Import a table with no preview: only that item's rows, if an item is given."""
    batch = Import.objects.create(
        project=project,
        item=item,
        kind=kind,
        file_name=one_line(table.name, 255),
        choices=stored_choices(choices or Choices()),
        created_by=actor,
    )
    _carry_out(batch, table, source=source)
    return batch


def _carry_out(
    batch: Import,
    table: Table,
    *,
    whole: Callable[[], AbstractContextManager[Any]] = transaction.atomic,
    progress: Progress = no_progress,
    source: str = HumanScore.Source.IMPORT,
) -> None:
    choices = choices_of(batch)

    def checked_plan() -> Plan:
        plan = make_plan(batch, table, choices, batch.created_by)
        _check(plan.problems, choices, plan.obstacle)
        return plan

    # Read before the transaction, which on SQLite keeps every other writer waiting.
    read_at = last_action(batch)
    plan = checked_plan() if batch.kind == Import.Kind.RESPONSES else None
    progress(0.4, "Saving the responses")
    with whole():
        lock_rosters(batch.project_id)
        if not Import.objects.filter(pk=batch.pk, state=Import.State.DRAFT).exists():
            return  # The button was pressed twice.
        if plan:
            plan = plan if last_action(batch) == read_at else checked_plan()
            hold_scales(
                {each.target: each.checked_scale for each in plan.routes if isinstance(each.target, int)}
            )
            outcome = write_responses(batch, plan, choices, source)
            targets = {route.found.item.id: route.target for route in plan.routes}
            choices = replace(choices, columns=plan.columns, targets=targets, prompts={}, rubrics={})
        else:
            lock(batch.project.items.all())
            planned, problems = plan_items(batch, table)
            _check(problems, choices, "" if planned else "There is no item that can be imported.")
            outcome = write_items(batch, planned, problems)
        upload, batch.blob = batch.blob_id, None
        batch.state, batch.header, batch.row_count = Import.State.DONE, table.header, len(table.rows)
        batch.choices, batch.outcome = stored_choices(choices), msgspec.to_builtins(outcome, str_keys=True)
        batch.save()
        drop_unused_blobs([upload])
        detail = f"Import {batch.pk}: {outcome.added} added, {outcome.updated} updated"
        audit(actor=batch.created_by, action=f"Imported {batch.kind}", project=batch.project, detail=detail)


def last_action(batch: Import) -> int | None:
    """Whatever changes a project's students, classes or items leaves an entry in its audit log."""
    return batch.project.audit.order_by("pk").values_list("pk", flat=True).last()


def _check(problems: list[Problem], choices: Choices, obstacle: str) -> None:
    if problems and not choices.skip_problems:
        raise problems[0].error(len(problems) - 1)
    if obstacle:
        raise InputError(obstacle)
