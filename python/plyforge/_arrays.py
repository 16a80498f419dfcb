"""Actions that are not yet the array that a batch takes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def as_actions(actions: ArrayLike) -> NDArray[np.int64]:
    """Whole numbers of any width. Fractions are refused, not rounded."""
    array = np.asarray(actions)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise TypeError(f"actions are one row of whole numbers, not {array.dtype} of shape {array.shape}")
    return array.astype(np.int64)
