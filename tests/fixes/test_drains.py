import pytest
import trimesh
from manifold3d import Manifold
from scipy.spatial import KDTree

import topple
from shapes import arrays, box
from topple.fixes.hollow import Hollow
from topple.fixes.options import FixOptions
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import editable_for, run_fix

RESIN = {"material": "resin", "up": "z", "units": "mm"}


def bust():
    stand = Manifold.cube((20, 20, 8)).translate((-10, -10, 0)) + Manifold.cylinder(30, 5, -1, 24)
    return stand + Manifold.sphere(13, 32).translate((7, 0, 38))


def hollowed(model, options, **settings):
    return run_fix(evaluate_study(*open_study(model, RESIN | settings)), "hollow", options).proposal


def surface(proposal):
    return trimesh.Trimesh(*proposal.editable.whole.printable, process=False)


def test_a_block_that_stands_is_hollowed_whole_and_drains_underneath():
    proposal = hollowed(box((40, 40, 40)), FixOptions(hollow_all=True))
    mesh = surface(proposal)
    assert 40**3 - 37**3 < mesh.volume < 40**3 - 36**3
    assert proposal.fix.saved_ml == pytest.approx((40**3 - mesh.volume) / 1000, rel=0.01)
    assert (mesh.body_count, mesh.euler_number) == (1, 0)
    assert [each[-1][2] for each in proposal.fix.channels] == pytest.approx([0, 0], abs=1e-3)
    assert "in the underside" in proposal.fix.describe()
    assert proposal.fix.usual_wall == pytest.approx((40 - (40**3 - mesh.volume) ** (1 / 3)) / 2, abs=0.15)


def test_a_hollow_head_drains_through_the_neck_and_keeps_its_face():
    angle = topple.check(arrays(bust()), **RESIN).tip_angle_deg
    proposal = hollowed(arrays(bust()), FixOptions(), min_angle_deg=angle + 2)
    assert proposal.reaches
    assert surface(proposal).body_count == 1
    taken = bust().transform(proposal.editable.from_results[:3]) - proposal.editable.whole.to_manifold()
    points = max(taken.decompose(), key=lambda each: each.volume()).refine_to_length(1).to_mesh().vert_properties
    outside = trimesh.Trimesh(*arrays(bust().transform(proposal.editable.from_results[:3])))
    assert KDTree(outside.sample(200_000)).query(points[points[:, 2] > 1.5])[0].min() > 0.6
    assert [each[-1][2] for each in proposal.fix.channels] == pytest.approx([0, 0], abs=1e-3)


def test_a_drain_comes_out_where_it_is_asked_for():
    proposal = hollowed(box((20, 20, 30)), FixOptions(hollow_all=True, drain_at=[(20, 10, 22)]))
    placed, other = (each[-1] for each in proposal.fix.channels)
    assert (placed, other[2]) == (pytest.approx((10, 0, 22), abs=0.7), pytest.approx(0, abs=1e-3))
    assert surface(proposal).euler_number == 0


def test_a_hollow_that_release_1_1_saved_keeps_its_shape():
    editable = editable_for(evaluate_study(*open_study(box((20, 30, 60)), RESIN)))
    saved = Hollow.from_stored({"x": 0, "y": 0, "z": 1, "offset": 20, "wall": 1.5, "drain": 1.5})
    assert saved.apply(editable).whole.volume == pytest.approx(19329.459, rel=1e-6)  # As that release gives it.


@pytest.mark.parametrize(
    ("name", "material", "is_solid"), [("a.stl", "PLA", True), ("a.3mf", "resin", True), ("a.3mf", "PLA", False)]
)
def test_a_model_that_is_set_to_hollow_says_when_its_file_is_solid(tmp_path, name, material, is_solid):
    fixed = topple.fix(box(), "base", tmp_path / name, material=material, infill_percent=0)
    assert any("the file is solid" in each for each in fixed.result.warnings) == is_solid


def test_a_model_that_falls_gets_a_base_and_a_whole_hollow():
    falling = arrays(Manifold.cube((8, 8, 24)) + Manifold.cube((26, 8, 7)).translate((0, 0, 17)))
    fixed = topple.fix(falling, "base+hollow", hollow_all=True, min_angle_deg=35, **RESIN)
    assert (fixed.reached, "Hollow throughout" in fixed.description) == (True, True)
