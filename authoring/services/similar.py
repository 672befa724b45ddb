"""The scored responses that are most like a misscored one."""

from django.db.models import F, Q
from django.db.models.functions import Abs

from authoring.models import Prediction
from authoring.services.review import open_to_review
from scoring.text import tokenize

_SHOWN = 4
_MIN_COSINE = 0.15
# Like texts get like raw scores, so in a large run only the nearest of those need reading.
_CANDIDATES = 1000


def similar_responses(prediction: Prediction, among: Q) -> list[Prediction]:
    from scoring.text import TfidfVectors

    others = open_to_review().filter(among, run=prediction.run_id).exclude(pk=prediction.pk)
    nearest = others.order_by(Abs(F("raw_score") - prediction.raw_score), "pk").values("pk")[:_CANDIDATES]
    texts = dict(Prediction.objects.filter(pk__in=nearest).values_list("pk", "response__text"))
    words = [[token.text for token in tokenize(text)] for text in (prediction.response.text, *texts.values())]
    ranked = sorted(zip(TfidfVectors(words).cosines_to(0)[1:], texts, strict=True), reverse=True)
    best = [pk for cosine, pk in ranked[:_SHOWN] if cosine >= _MIN_COSINE]
    rows = others.select_related("response").in_bulk(best)
    return [rows[pk] for pk in best]
