"""The geometry of a chart of QWK, which `reports/chart.html` draws as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.evaluation import MIN_QWK

_WIDTH, _HEIGHT = 560, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 24, 16, 44


@dataclass(frozen=True, slots=True)
class Reading:
    label: str
    qwk: float
    low: float | None = None
    high: float | None = None
    marked: bool = False


@dataclass(frozen=True, slots=True)
class Dot:
    reading: Reading
    x: int
    y: int
    y_low: int
    y_high: int


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    axis: str
    dots: list[Dot]
    ticks: list[tuple[float, int]]
    limit: int
    width: int = _WIDTH
    height: int = _HEIGHT
    left: int = _LEFT


def qwk_chart(title: str, axis: str, readings: Sequence[Reading]) -> Chart | None:
    """The readings at even distances, with their intervals and a line at the field's limit."""
    if not readings:
        return None
    lowest = min(MIN_QWK - 0.1, *(r.qwk if r.low is None else r.low for r in readings))
    tenths = 1 if lowest >= 0.3 else 2
    bottom = math.floor(lowest * 10 / tenths) * tenths

    def y(value: float) -> int:
        return round(_TOP + (10 - value * 10) / (10 - bottom) * (_HEIGHT - _TOP - _BOTTOM))

    slot = (_WIDTH - _LEFT - _RIGHT) / len(readings)
    dots = [
        Dot(
            r,
            round(_LEFT + slot * (at + 0.5)),
            *(y(r.qwk if v is None else v) for v in (r.qwk, r.low, r.high)),
        )
        for at, r in enumerate(readings)
    ]
    ticks = [(tick / 10, y(tick / 10)) for tick in range(bottom, 11, tenths)]
    return Chart(title, axis, dots, ticks, y(MIN_QWK))
