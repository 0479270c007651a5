import operator
import os
import threading
import time
from functools import partial

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import topple
from shapes import ball, box, together
from topple.common.errors import ToppleError
from topple.common.progress import Cancelled, listening
from topple.fixes import polyhedron
from topple.fixes.patch import cut_patch
from topple.fixes.polyhedron import EMPTY, Polyhedron
from topple.solid.build import solidify

MAKERS = {
    "ball": lambda: Manifold.sphere(20, 48),
    "hollow": lambda: Manifold.sphere(20, 48) - Manifold.sphere(19, 48),
    "ring": lambda: Manifold.revolve(Manifold.sphere(4, 24).project().translate((16, 0)), 48).rotate((90, 0, 0)),
    "legs": lambda: (leg := Manifold.sphere(20, 48).scale((0.3, 0.3, 1))).translate((-8, 0, 0)) + leg,
}
SHAPES = {name: Polyhedron.from_manifold(make().translate((0, 0, 20))) for name, make in MAKERS.items()}
BALL, DISC = SHAPES["ball"], Polyhedron.from_manifold(Manifold.cylinder(5, 9, -1, 32).translate((2, 1, -1)))


@pytest.fixture
def handed_over(monkeypatch):
    """Let small meshes count as large, and list the triangles of each boolean, which is made in this process."""
    counts = []

    def combine(operands, operation, _slow_count=0):
        counts.append(sum(len(each.faces) for each in operands))
        return Polyhedron.from_manifold(polyhedron._batch_boolean([(x.vertices, x.faces) for x in operands], operation))

    monkeypatch.setattr(polyhedron, "LARGE", 500)
    monkeypatch.setattr(polyhedron, "_combine", combine)
    return counts


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(
    ("ours", "theirs"), [(operator.add, operator.add), (operator.sub, operator.sub), (operator.and_, operator.xor)]
)
def test_an_edit_of_the_lowest_faces_equals_one_of_the_whole(handed_over, name, ours, theirs):
    whole, expected = SHAPES[name], theirs(SHAPES[name].to_manifold(), DISC.to_manifold())
    made = ours(whole, DISC).to_manifold()
    assert (made.volume(), made.surface_area()) == pytest.approx((expected.volume(), expected.surface_area()))
    assert made.genus() == expected.genus()
    assert max(handed_over) < 0.6 * len(whole.faces)


def test_a_patch_whose_rim_has_changed_is_not_stitched():
    whole = BALL
    patch = cut_patch(whole.vertices, whole.faces, 4)
    vertices, faces = patch.closed
    assert len(patch.stitch(vertices, faces)[1]) == len(whole.faces)
    assert patch.stitch(vertices + np.array([1e-9, 0, 0]), faces) is None


@pytest.mark.parametrize("name", SHAPES)
def test_section_areas_agree_with_slices(name):
    heights = np.array([-1, 0.5, 3, 11, 33])
    expected = [SHAPES[name].to_manifold().slice(height).area() for height in heights]
    assert SHAPES[name].section_areas(heights) == pytest.approx(expected, abs=1e-4)


def test_booleans_with_nothing():
    whole = BALL
    assert whole + EMPTY is EMPTY + whole is whole - EMPTY is whole
    assert EMPTY - whole is whole & EMPTY is EMPTY


@pytest.mark.parametrize("method", ["base", "flatten"])
def test_a_large_model_gets_the_fix_that_a_small_one_gets(request, tmp_path, method):
    model = ball(subdivisions=4)
    expected = topple.fix(model, method, min_angle_deg=15)
    counts = request.getfixturevalue("handed_over")
    fixed = topple.fix(model, method, tmp_path / "out.stl", min_angle_deg=15)
    written = trimesh.load_mesh(tmp_path / "out.stl")
    assert (written.is_watertight, written.body_count) == (True, 1)
    assert (written.volume, fixed.added_g) == pytest.approx((expected.result.volume, expected.added_g), rel=1e-3)
    assert max(counts) < len(model[1]) / 2


def test_a_slow_boolean_is_made_in_a_child_process(monkeypatch):
    expected = (DISC.to_manifold() - BALL.to_manifold()).volume()
    monkeypatch.setattr(polyhedron, "LARGE", 0)
    monkeypatch.setattr(polyhedron, "from_arrays", None)  # Only the child can still make a Manifold.
    cut = DISC - BALL
    assert cut.shells()[2].sum() == pytest.approx(expected)


def test_cancel_ends_the_child_process():
    threads = threading.active_count()
    checkpoints = iter(range(3))

    def cancel_soon(_):
        if next(checkpoints, None) is None:
            raise Cancelled

    with listening(cancel_soon), pytest.raises(Cancelled):
        polyhedron._evaluate(partial(time.sleep, 3600), is_slow=True)
    assert threading.active_count() == threads  # The thread that feeds the child lasts as long as the child does.


def test_a_crash_in_the_child_process_becomes_a_message():
    with pytest.raises(ToppleError, match="could not be cut or joined"):
        polyhedron._evaluate(partial(os._exit, 1), is_slow=True)


@pytest.mark.parametrize("method", ["base", "flatten"])
def test_a_tangle_is_fixed_without_joining_its_shells(monkeypatch, method):
    vertices, faces = ball(14, subdivisions=2)
    bowl = vertices, faces[vertices[faces, 2].max(axis=1) < vertices[:, 2].mean()]
    bowls = [(bowl[0] + [10 + 3.1 * i, 15 + 0.3 * i, 45 + 2 * i], bowl[1]) for i in range(6)]
    model = together(box(), *bowls)
    joined = topple.fix(model, method, min_angle_deg=25 if method == "base" else 15.5)
    monkeypatch.setattr(polyhedron, "MOST_TANGLED_SHELLS", 5)
    monkeypatch.setattr(polyhedron, "to_manifold", None)
    fixed = topple.fix(model, method, min_angle_deg=joined.result.min_angle_deg)
    assert fixed.reached == joined.reached
    assert fixed.added_g != 0
    assert fixed.added_g == pytest.approx(joined.added_g, rel=0.1, abs=0.2)
    assert any("not fused" in warning for warning in fixed.result.warnings)
    assert topple.check((fixed.vertices, fixed.faces)).volume == pytest.approx(joined.result.volume, rel=0.01)


@pytest.mark.parametrize("name", MAKERS)
def test_a_solid_whose_shells_are_known_equals_one_that_is_searched_for_faults(name):
    speck = Manifold.cube((1e-3, 1e-3, 1e-3)).translate((-60, 0, 0))
    rounded = Polyhedron.from_manifold(speck + MAKERS[name]()).rounded
    quick, plain = solidify(rounded.vertices, rounded.faces, rounded.shell), solidify(rounded.vertices, rounded.faces)
    assert rounded.shell.max() + 1 == (2 if name == "hollow" else 1)
    assert np.array_equal(quick.shell, plain.shell)
    assert np.array_equal(quick.moments, plain.moments)
    assert (quick.area, quick.pieces, quick.confidence) == (plain.area, plain.pieces, plain.confidence)
