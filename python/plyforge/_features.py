"""A network's inputs for a game whose author gives no `encode`, laid out from sample states."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from . import _plain_data
from ._plain_data import Place

# A place with more values than this holds a bitboard or a large count, and gets an input for each bit.
_MOST_VALUES = 64
_MOST_BITS = 512
# The most common features of each seat that get an input.
_MOST_FEATURES = 8192

_Feature = tuple[Place, object]
_SIZE = "size"


def _leaves(state: Any) -> Iterator[tuple[Place, Any]]:
    for place, value, is_container in _plain_data.walk(state):
        if type(value) is str:
            yield from (((*place, index), letter) for index, letter in enumerate(value))
        elif not is_container:
            yield place, value


class Features:
    """An input for each value that a place of the state can have, and one for the size of each number.

    Each seat has inputs of its own, so that a network need not work out whose side it is on.
    """

    def __init__(self, samples: Iterable[Any], seats: int) -> None:
        leaves = Counter(leaf for sample in samples for leaf in _leaves(sample))
        values: dict[Place, list[Any]] = {}
        for place, value in leaves:
            values.setdefault(place, []).append(value)
        self._largest: dict[Place, float] = {}
        self._bitboards: set[Place] = set()
        for place, seen in values.items():
            sizes = [abs(float(it)) for it in seen if isinstance(it, int | float) and abs(it) < 1 << 1000]
            if len(sizes) > 2:
                self._largest[place] = max(sizes)
            if len(seen) > _MOST_VALUES:
                self._bitboards.add(place)
        counts = Counter[_Feature]()
        for (place, value), count in leaves.items():
            for feature, _ in self._of_leaf(place, value):
                counts[feature] += count
        self._indices = {feature: index for index, (feature, _) in enumerate(counts.most_common(_MOST_FEATURES))}
        self.inputs = seats * len(self._indices)

    def _of_leaf(self, place: Place, value: Any) -> Iterator[tuple[_Feature, float]]:
        if place in self._largest and isinstance(value, int | float):
            largest = self._largest[place]
            yield (place, _SIZE), max(-2 * largest, min(value, 2 * largest)) / largest
        if place not in self._bitboards or not isinstance(value, int | float):
            yield (place, value), 1.0
        elif isinstance(value, int):
            bits = range(min(value.bit_length(), _MOST_BITS))
            yield from (((place, ("bit", bit)), 1.0) for bit in bits if value >> bit & 1)

    def layout(self) -> str:
        """Text that changes when an input changes its meaning."""
        return repr((list(self._indices), self._largest))

    def encode(self, state: Any, seat: int) -> list[tuple[int, float]]:
        """The inputs that are set, each with its index. A value that no sample has sets none of its own."""
        first, indices = seat * len(self._indices), self._indices
        features = (feature for place, value in _leaves(state) for feature in self._of_leaf(place, value))
        return [(first + indices[feature], size) for feature, size in features if feature in indices]
