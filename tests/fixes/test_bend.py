import json

import numpy as np
import pytest
import trimesh

import topple
from topple.fixes.bend import Bend, Level
from topple.fixes.options import FixOptions
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import evaluate_to_fix, run_fix


def stooping(reach=30.0, width=20.0):
    """A finely divided column, 100 tall, whose top curves over to +x. Its vertices are shuffled."""
    column = (
        trimesh.creation.box(bounds=[(0, 0, 0), (width, width, 100)]).subdivide().subdivide().subdivide().subdivide()
    )
    order = np.random.default_rng(1).permutation(len(column.vertices))
    vertices = np.array(column.vertices)[order]
    vertices[:, 0] += reach * (vertices[:, 2] / 100) ** 2
    return vertices, np.argsort(order)[column.faces]


def test_an_even_curvature_lays_the_axis_on_a_circle():
    bend, turns = (
        Bend(90, (Level(0, 5, 0.01, 0, 0), *(Level(z, 5, 0.01, 0, 0) for z in range(5, 51, 5)))),
        np.arange(6) / 10,
    )
    moved = bend.moved(np.column_stack([np.full(6, 7), np.full(6, 5), 100 * turns]))
    circle = np.column_stack([np.full(6, 7), 105 - 100 * np.cos(turns), 100 * np.sin(turns)])
    assert moved == pytest.approx(circle, abs=0.01)


def test_a_creature_comes_back_in_its_own_order_axes_and_unit():
    upright, faces = stooping()
    given = (upright[:, [1, 2, 0]] + [3, 40, -7]) / 1000
    options = {"up": "y", "units": "m", "min_angle_deg": 8}
    assert not topple.check((given, faces), **options).is_steady
    fixed = topple.fix((given, faces), "bend", **options)
    is_sole = upright[:, 2] <= 4
    assert np.array_equal(fixed.faces, faces)
    assert np.array_equal(fixed.vertices[is_sole], given[is_sole])
    assert trimesh.Trimesh(fixed.vertices, faces).volume == pytest.approx(
        trimesh.Trimesh(given, faces).volume, rel=1e-4
    )
    assert 8 <= topple.check((fixed.vertices, faces), **options).tip_angle_deg < 9


def test_one_that_stands_comes_back_as_it_was():
    vertices, faces = stooping(0)
    assert np.array_equal(topple.fix((vertices, faces), "bend").vertices, vertices)


def test_known_masses_stay_and_weights_are_carried_along():
    eye = trimesh.creation.box(bounds=[(45, 5, 90), (53, 15, 98)])
    model, weights = {"Body": stooping(), "Eye": eye}, [(2, (35, 10, 95))]
    fixed = topple.fix(model, "bend", part_masses={"Eye": 1}, mass_g=60, weights=weights)
    bent = {"Body": (fixed.vertices[:-8], model["Body"][1]), "Eye": (fixed.vertices[-8:], eye.faces)}
    assert (fixed.reached, fixed.result.mass_g) == (True, pytest.approx(62, abs=0.02))
    assert trimesh.Trimesh(*bent["Eye"]).edges_unique_length == pytest.approx(eye.edges_unique_length, rel=0.01)
    left_behind = topple.check(bent, part_masses={"Eye": 1}, mass_g=60, weights=weights)
    assert left_behind.tip_angle_deg < fixed.result.tip_angle_deg - 0.2


def test_a_grotesque_bend_is_not_offered():
    fixed = topple.fix(stooping(150), "bend")
    assert (fixed.reached, "would deform it" in fixed.description) == (False, True)


def test_soles_that_are_too_small_give_their_best_angle():
    fixed = topple.fix(stooping(10, width=8), "bend", min_angle_deg=10)
    assert not fixed.reached
    assert fixed.result.tip_angle_deg == pytest.approx(np.degrees(np.arctan(4 / 50)), abs=0.4)


def test_it_is_made_again_from_its_dimensions():
    before = evaluate_to_fix(open_study(stooping(), {}))
    outcome = run_fix(before, "bend", FixOptions())
    assert Bend.from_stored(json.loads(json.dumps(outcome.proposal.fix.to_stored()))) == outcome.proposal.fix
    again = evaluate_study(outcome.study, open_study(stooping(), {}).source)
    assert again.result.tip_angle_deg == pytest.approx(outcome.result.tip_angle_deg)


def test_its_colours_are_written_with_it(tmp_path):
    mesh = trimesh.Trimesh(*stooping(), process=False)
    mesh.visual.vertex_colors = (255, 0, 0, 255)
    mesh.export(tmp_path / "red.ply")
    assert topple.fix(tmp_path / "red.ply", "bend", tmp_path / "bent.glb", up="z").reached
    (written,) = trimesh.load(tmp_path / "bent.glb").geometry.values()
    colours = (
        written.visual.vertex_attributes["color"] if written.visual.kind == "texture" else written.visual.vertex_colors
    )
    assert (np.asarray(colours)[:, 1] == 0).all()
