"""What models of every kind share: a part for each item, with its scheme and calibration."""

from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.items import Item
from scoring.patterns.scheme import Scheme
from scoring.training.calibration import Calibration
from scoring.training.cross_validation import Dataset


class ItemPart(Struct, frozen=True, kw_only=True):
    item: Item
    scheme: Scheme
    calibration: Calibration

    def __post_init__(self) -> None:
        if self.calibration.scale != self.item.scale:
            raise ValueError("an item's parts do not belong together")

    @classmethod
    def trained(cls, dataset: Dataset, scheme: Scheme, peers: Sequence[Dataset] = (), **fields: Any) -> Self:
        """After cross-validation. The scheme loses its marks, which quote students and must not be stored."""
        calibration = dataset.calibration(peers)
        return cls(item=dataset.item, scheme=replace(scheme, marks=()), calibration=calibration, **fields)


Part = TypeVar("Part", bound=ItemPart)


class ByItem(Struct, Generic[Part], frozen=True, kw_only=True):
    items: dict[str, Part]

    @property
    def item_ids(self) -> tuple[str, ...]:
        return tuple(self.items)

    def item(self, item_id: str) -> Item:
        return self._part(item_id).item

    def scheme(self, item_id: str) -> Scheme:
        return self._part(item_id).scheme

    def _part(self, item_id: str) -> Part:
        if item_id not in self.items:
            raise InputError(f"This model was not trained for item '{item_id}'.")
        return self.items[item_id]
