import numpy as np
import pytest

from haengma.kernels.masks import WORD, list_nonzero


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.int32])
@pytest.mark.parametrize("share", [0, 0.2, 1])
def test_every_stretch_lists_what_numpy_does(kind, share):
    array = (np.random.default_rng(0).random(3 * WORD) < share).astype(kind) * kind(128)
    places = np.empty(len(array), np.uint16)
    for start in (0, 5, WORD):
        for end in range(start, len(array) + 1):
            found = places[: list_nonzero(array, start, end, places)]
            assert found.tolist() == (start + np.flatnonzero(array[start:end])).tolist()
