import pytest

from authoring.models import Blob, Edit, HumanScore, MachineScore, Response, Run
from authoring.services.blobs import read_blob, store_blob
from authoring.services.scores import add_human_scores, add_machine_scores, give_score
from authoring.services.values import live_edits
from scoring.errors import InputError


def test_a_person_wins_and_every_score_is_kept(item, users):
    response = Response.objects.create(item=item, text="it dried")

    def standing():
        response.refresh_from_db()
        return response.score, response.scored_by

    def give(score):
        give_score(responses=[response], score=score, source="review", actor=users["reviewer"])
        return standing()

    assert standing() == (None, "")
    assert give(0) == (0, "person")
    run = Run.objects.create(item=item)
    add_machine_scores([MachineScore(response=response, run=run, score=2, raw_score=1.8, confidence=0.7)])
    add_human_scores([HumanScore(response=response, rater=2, score=2, source="import")])
    assert standing() == (0, "person")
    assert give(1) == (1, "person")
    assert give(None) == (2, "model")
    assert response.second_score == 2
    assert [row.score for row in response.human_scores.filter(rater=1).order_by("pk")] == [0, 1, None]
    with pytest.raises(InputError, match="outside"):
        give(3)


def test_an_undo_can_be_undone(item):
    first, second = (Edit.objects.create(item=item, data={}) for _ in range(2))
    undo = Edit.objects.create(item=item, undoes=first)
    assert live_edits(item) == [second]
    Edit.objects.create(item=item, undoes=undo)
    assert live_edits(item) == [first, second]
    assert live_edits(item, through=undo.pk) == [second]


def test_a_damaged_blob_is_refused_and_storing_it_again_mends_it(project):
    blob = store_blob(project, b"a model")
    Blob.objects.update(data=b"a mode1")
    with pytest.raises(InputError, match="damaged"):
        read_blob(blob.pk)
    assert store_blob(project, b"a model").pk == blob.pk
    assert read_blob(blob.pk) == b"a model"
