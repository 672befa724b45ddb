"""From responses to a `Batch`, in training and in scoring alike."""

from collections.abc import Sequence

from scoring.features.batches import Batch
from scoring.items import Item
from scoring.meaning.judge import Judge
from scoring.meaning.table import FindingsTable
from scoring.patterns.corpus import Corpus
from scoring.patterns.reading import Reader, Readings
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding
from scoring.screening.screener import Screened, Screener


def read_batch(
    item: Item,
    screener: Screener,
    reader: Reader,
    encoder: Encoder | None,
    judge: Judge | None,
    texts: Sequence[str],
) -> tuple[Batch, list[Screened]]:
    """Screen, normalise, encode, match and judge the texts."""
    screened = screener.check_all(texts)
    normals = [reader.normaliser.normalise(seen.kept, seen.tokens) for seen in screened]
    encodings = encoder.encode([normal.as_read() for normal in normals]) if encoder else ()
    readings = reader.read(Corpus(normals))
    return judged_batch(item, judge, readings, encoder, encodings, texts, screened), screened


def judged_batch(
    item: Item,
    judge: Judge | None,
    readings: Readings,
    encoder: Encoder | None,
    encodings: Sequence[Encoding],
    typed: Sequence[str],
    screened: Sequence[Screened],
) -> Batch:
    """Models of formats 1 and 2 have no judge, and go by their patterns."""
    if judge is None:
        findings = FindingsTable.compared(item.prompt, readings, encoder, encodings)
    else:
        findings = judge.findings(readings, encodings, typed, void=[_says_nothing(seen) for seen in screened])
    return Batch(item, findings, encoder, encodings)


def _says_nothing(screened: Screened) -> bool:
    is_whole = not screened.padding
    return any(flag.withholds or (is_whole and flag.kind == "keyword_list") for flag in screened.flags)
