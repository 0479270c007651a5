import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array, csgraph

from topple.geometry.arrays import bounds, connected_components, lengths, look_up, sort_with_order, sum_by_group


@given(st.integers(0, 999), st.integers(0, 400))
def test_components_agree_with_scipy(seed, links):
    one, other = np.random.default_rng(seed).integers(0, 300, (2, links))
    count, theirs = csgraph.connected_components(coo_array((np.ones(links), (one, other)), shape=(300, 300)))
    ours = connected_components(300, one, other)
    assert ours.max() + 1 == count == len(set(zip(ours, theirs, strict=True)))


@pytest.mark.parametrize("largest", [10, 2**45, 2**54, 2**62])
@pytest.mark.parametrize("count", [1000, 300_001])
def test_sorting_with_and_without_room_for_the_index(largest, count):
    keys = np.random.default_rng(1).integers(0, largest, count)
    ordered, order = sort_with_order(keys)
    assert ordered.tolist() == keys[order].tolist() == sorted(keys.tolist())
    assert np.array_equal(sort_with_order(keys.copy(), may_overwrite=True), (ordered, order))


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_long_chain_falls_apart_where_links_are_missing(is_shuffled):
    random = np.random.default_rng(1)
    nodes = random.permutation(600_000) if is_shuffled else np.arange(600_000)
    is_linked = random.random(len(nodes) - 1) > 1e-5
    component = connected_components(len(nodes), nodes[:-1][is_linked], nodes[1:][is_linked])[nodes]
    assert np.array_equal(component[:-1] == component[1:], is_linked)
    assert len(np.unique(component)) == component.max() + 1 == (~is_linked).sum() + 1


def test_looking_up_and_bounding_in_blocks_agree_with_numpy():
    random = np.random.default_rng(1)
    table, indices = random.normal(size=500_000), random.integers(0, 500_000, (200_001, 3))
    points = look_up(table, indices)
    assert np.array_equal(points, table[indices])
    assert np.array_equal(bounds(points), [points.min(axis=0), points.max(axis=0)])
    assert np.allclose(lengths(points), np.linalg.norm(points, axis=1), rtol=1e-14, atol=0)


@pytest.mark.parametrize(("group", "count", "sums"), [(0, 0, [1e5]), (0, 3, [1e5, 0, 0]), (1, 0, [0, 1e5])])
def test_summing_many_values_of_one_group(group, count, sums):
    assert sum_by_group(np.full(100_000, group), np.ones(100_000, bool), count).tolist() == sums
