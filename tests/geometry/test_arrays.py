import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array, csgraph

from topple.geometry.arrays import connected_components, sort_with_order


@given(st.integers(0, 999), st.integers(0, 400))
def test_components_agree_with_scipy(seed, links):
    one, other = np.random.default_rng(seed).integers(0, 300, (2, links))
    count, theirs = csgraph.connected_components(coo_array((np.ones(links), (one, other)), shape=(300, 300)))
    ours = connected_components(300, one, other)
    assert ours.max() + 1 == count == len(set(zip(ours, theirs, strict=True)))


@pytest.mark.parametrize("largest", [10, 2**54, 2**62])
def test_sorting_with_and_without_room_for_the_index(largest):
    keys = np.random.default_rng(1).integers(0, largest, 1000)
    ordered, order = sort_with_order(keys)
    assert ordered.tolist() == keys[order].tolist() == sorted(keys.tolist())
