"""Small shells that overlap are joined exactly, with the findings that rays would give."""

import numpy as np
import pytest
import trimesh

from topple.geometry.transforms import rotation_matrix
from topple.solid import overlap
from topple.solid.build import solidify
from topple.solid.prisms import point_moments

TURN = rotation_matrix(np.array([2, 3, 6]) / 7, 0.7)


def box(low, high):
    return trimesh.creation.box(bounds=np.array([low, high], float))


def ball(centre, radius):
    return trimesh.creation.icosphere(2, radius).apply_translation(centre)


def box_moments(low, high):
    low, high = np.array([low, high], float)
    volume = np.prod(high - low)
    return point_moments((low + high)[None] / 2, np.array([volume])) + volume * np.diag([0, *(high - low) ** 2 / 12])


def solid_of(*parts, turn=None):
    mesh = trimesh.util.concatenate(parts)
    return solidify(np.array(mesh.vertices if turn is None else mesh.vertices @ turn.T), np.array(mesh.faces))


def by_rays(monkeypatch, *parts, turn=None):
    with monkeypatch.context() as patch:
        patch.setattr(overlap, "unite", lambda *_: None)
        return solid_of(*parts, turn=turn)


@pytest.mark.parametrize("turn", [np.eye(3), TURN])
def test_a_bar_in_a_block_has_the_moments_and_area_of_the_closed_form(turn):
    solid = solid_of(box([0, 0, 0], [4, 4, 4]), box([1, 1, 2], [2, 3, 9]), turn=turn)
    move = np.eye(4)
    move[1:, 1:] = turn
    expected = move @ (box_moments([0, 0, 0], [4, 4, 4]) + box_moments([1, 1, 4], [2, 3, 9])) @ move.T
    assert solid.moments_about(np.zeros(3)) == pytest.approx(expected, rel=1e-10)
    assert solid.area == pytest.approx(96 + 30, rel=1e-10)
    (finding,) = solid.findings
    assert finding.text == "Parts overlap by 5.4% of the volume, which is counted once."
    assert len(finding.triangles) == 2 + 8 + 2  # The block's top, and the bar's sides and foot.


def test_faces_that_are_flush_count_once_and_those_that_touch_not_at_all():
    block, beside = box([0, 0, 0], [4, 4, 4]), box([4, 1, 1], [6, 3, 3])
    touching, flush = solid_of(block, beside), solid_of(block, beside, box([0, 1, 2], [2, 3, 9]))
    assert (touching.volume, touching.area) == pytest.approx((72, 112), rel=1e-10)
    assert (touching.overlaps, touching.confidence, touching.pieces) == (False, "exact", 1)
    assert (flush.volume, flush.area) == pytest.approx((92, 152), rel=1e-10)


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_the_rays(monkeypatch, seed):
    random = np.random.default_rng(seed)
    parts = [ball([0, 0, 0], 3), ball([0.5, 0, 0], 1), ball([2, 1, 0], 2)]
    parts += [ball(random.uniform(-5, 5, 3), random.uniform(0.2, 2)) for _ in range(4)]
    parts += [box(low, low + random.uniform(0.3, 5, 3)) for low in random.uniform(-5, 3, (4, 3))]
    exact, rays = solid_of(*parts), by_rays(monkeypatch, *parts)
    assert exact.volume == pytest.approx(trimesh.boolean.union(parts).volume, rel=1e-6)
    assert exact.volume != rays.volume
    assert exact.moments == pytest.approx(rays.moments, abs=1e-3 * rays.moments.max())
    assert exact.area == pytest.approx(rays.area, rel=0.01)
    assert (exact.confidence, exact.piece.tolist()) == (rays.confidence, rays.piece.tolist())
    assert [each.text[:16] for each in exact.findings] == [each.text[:16] for each in rays.findings]


def crossing_itself():
    """One shell: a ring that is squeezed until its tube runs through itself."""
    return trimesh.creation.torus(1, 2, major_sections=15, minor_sections=13)


@pytest.mark.parametrize(
    "others",
    [
        [crossing_itself().apply_translation([5, 2, 2])],
        [trimesh.Trimesh(ball([3, 3.5, 1], 0.02).vertices, ball([0, 0, 0], 1).faces[:, ::-1])],
        [box([4 + 1e-6, 0.5, 0.5], [6, 3, 3])],
        [trimesh.creation.cylinder(3, 9, sections=1000)],
    ],
    ids=["a shell that crosses itself", "a small cavity", "a hairline gap", "slivers"],
)
def test_what_a_union_would_get_wrong_or_be_slow_at_is_left_to_the_rays(monkeypatch, others):
    parts = box([0, 0, 0], [4, 4, 4]), box([1, 1, 2], [2, 3, 9]), *others
    solid, rays = solid_of(*parts, turn=TURN), by_rays(monkeypatch, *parts, turn=TURN)
    assert (solid.volume, solid.area) == (rays.volume, rays.area)


def test_a_shell_that_goes_twice_round_its_middle_is_counted_once():
    turns = np.exp(4j * np.pi * np.arange(5) / 5)
    vertices = np.vstack([np.column_stack([turns.real, turns.imag, np.zeros(5)]), [[0, 0, 1], [0, 0, -1]]])
    faces = [face for k in range(5) for face in ([k, (k + 1) % 5, 5], [(k + 1) % 5, k, 6])]
    pentagram_area = 5 * np.sin(np.pi / 5) * np.cos(2 * np.pi / 5) / np.cos(np.pi / 5)
    assert solidify(vertices, np.array(faces)).volume == pytest.approx(2 / 3 * pentagram_area, rel=1e-3)
