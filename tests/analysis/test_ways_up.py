import json
import math
import shlex

import numpy as np
import pytest
from manifold3d import Manifold

import topple
from miniatures import knight, supports_for, tilted
from model_files import mesh_xml, threemf
from project_files import item, prusa_project
from shapes import arrays, together, write
from topple.analysis.shape.stand_in import make_stand_in
from topple.analysis.verdict.ways_up import ways_up
from topple.fixes.options import FixOptions
from topple.report.assumptions import suggestion_as_option, suggestion_in_brief
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import run_fix


def block(*size, at=(0, 0, 0)):
    return Manifold.cube(size, True).translate((at[0], at[1], at[2] + size[2] / 2))


def rod(height, radius, top=None, z=0):
    return Manifold.cylinder(height, radius, top or radius, 32).translate((0, 0, z))


def head(radius, x, z):
    return Manifold.sphere(radius, 24).translate((x, 0, z))


def legs():
    return [block(4, 4, 31, at=(x, y, 0)) for x in (-16, 16) for y in (-16, 16)]


def chair():
    return sum(legs(), block(36, 36, 4, at=(0, 0, 30)) + block(36, 4, 45, at=(0, 16, 33)))


def pawn():
    return rod(5, 13) + rod(40, 8, 4) + head(8, 0, 42)


def bottle():
    return (rod(100, 24) + rod(25, 24, 8, 100) + rod(160, 8)).scale((1, 0.6, 1))


def crane():
    return rod(2, 5) + rod(40, 3) + head(11, 9, 42)


def dresser():
    """Its lowest drawer is open."""
    return block(60, 45, 100) + block(60, 40, 16, at=(0, -40, 4))


THINGS = {"dresser": dresser, "chair": chair, "pawn": pawn, "bottle": bottle}


def body_of(model, **options):
    return evaluate_study(*open_study(model, options), checking=False).body


def turns(result):
    return [each for each in result.suggestions if each["option"] in ("up", "turn")]


def check_as_suggested(run, path):
    (first,) = turns(topple.check(path))
    return first, json.loads(run("check", path, "--json", *shlex.split(suggestion_as_option(first))).out)


@pytest.mark.parametrize("name", ["chair", "pawn", "bottle"])
@pytest.mark.parametrize("angles", [(12, 0, 0), (0, -22, 0), (-24, 25, 40)], ids=str)
def test_a_tilted_model_is_turned_back_by_the_option_that_is_suggested(tmp_path, run, name, angles):
    first, after = check_as_suggested(run, write(tmp_path / "a.stl", arrays(THINGS[name]().rotate(angles))))
    tilt = math.degrees(math.acos(math.cos(math.radians(angles[0])) * math.cos(math.radians(angles[1]))))
    assert (first["reason"], suggestion_in_brief(first)) == (
        f"It seems to be tilted by {tilt:.0f}°.",
        "Turn it upright",
    )
    assert after["tip_angle_deg"] == pytest.approx(topple.check(arrays(THINGS[name]())).tip_angle_deg, abs=0.02)
    assert (after["settle_angle_deg"] < 0.02, after["suggestions"]) == (True, [])


@pytest.mark.parametrize(
    ("name", "angles", "file", "up", "said"),
    [
        ("pawn", (0, 0, 0), "a.glb", "z", "on its side"),
        ("dresser", (0, 0, 0), "a.obj", "z", "on its side"),
        ("chair", (0, 0, 0), "a.obj", "z", "on its side"),
        ("bottle", (0, 0, 0), "a.obj", "z", "on its side"),
        ("bottle", (-90, 0, 0), "a.stl", "y", "on its side"),
        ("pawn", (0, -90, 0), "a.stl", "-x", "on its side"),
        ("chair", (90, 0, 0), "a.obj", "-y", "upside down"),
        ("pawn", (180, 0, 0), "a.stl", "-z", "upside down"),
    ],
)
def test_a_model_along_another_axis_is_offered_that_axis(tmp_path, run, name, angles, file, up, said):
    first, after = check_as_suggested(run, write(tmp_path / file, arrays(THINGS[name]().rotate(angles))))
    assert (first["option"], first["value"], said in first["reason"]) == ("up", up, True)
    assert after["tip_angle_deg"] == pytest.approx(topple.check(arrays(THINGS[name]())).tip_angle_deg, abs=0.02)


@pytest.mark.parametrize("file", ["a.stl", "a.obj"])
@pytest.mark.parametrize(
    ("shape", "verdict"),
    [
        (lambda: block(8, 8, 100), "precarious"),
        (lambda: block(2, 2, 150), "precarious"),
        (lambda: block(40, 3, 80), "precarious"),
        (lambda: rod(150, 2), "precarious"),
        (crane, "tips"),
        (lambda: block(12, 12, 60).transform([[1, 0, 0.5, 0], [0, 1, 0, 0], [0, 0, 1, 0]]), "tips"),
        (lambda: block(80, 50, 3), "stands"),
        (lambda: block(100, 10, 8), "stands"),
        (lambda: block(20, 20, 20), "stands"),
        (lambda: rod(4, 30), "stands"),
        (lambda: sum(legs(), block(50, 50, 3, at=(0, 0, 30))), "stands"),
        (lambda: pawn().rotate((6, 0, 0)), "stands"),
    ],
)
def test_what_is_upright_is_left_so_whether_or_not_it_stands(tmp_path, file, shape, verdict):
    result = topple.check(write(tmp_path / file, arrays(shape().rotate((-90 if file == "a.obj" else 0, 0, 0)))))
    assert (result.verdict, turns(result)) == (verdict, [])


def test_it_is_suggested_before_a_check_and_not_after_a_choice():
    mesh = arrays(pawn().rotate((30, 0, 0)))
    (offer,) = evaluate_study(*open_study(mesh, {}), checking=False).suggestions
    assert offer.changes == {"turn_deg": pytest.approx((-30, 0, 0))}
    assert turns(topple.check(mesh)) == [offer.to_dict()]
    assert turns(topple.check(mesh, up="z")) == turns(topple.check(mesh, turn_deg=(0, 0, 5))) == []


def test_a_fix_warns_of_a_pending_way_up(tmp_path, run):
    path = write(tmp_path / "a.stl", arrays(pawn().rotate((30, 0, 0))))
    command = ("fix", path, "--method", "base", "-o", tmp_path / "b.stl")
    said = run(*command).out
    assert ("tilted by 30°" in said, "--turn=-30,0,0" in said) == (True, True)
    assert "tilted" not in run(*command, "--up", "z").out


def test_each_way_up_is_what_its_changes_give():
    mesh = arrays(chair().rotate((25, 0, 0)))
    ways = ways_up(body_of(mesh, up="x", turn_deg=(5, 6, 7)))
    assert len(ways) == 4
    assert ways[0].frame[2] == pytest.approx([0, -math.sin(math.radians(25)), math.cos(math.radians(25))], abs=1e-3)
    for way in ways:
        options = {"up": "x"} | way.changes
        result = topple.check(mesh, **options)
        assert body_of(mesh, **options).frame == pytest.approx(way.frame)
        assert (result.verdict, result.tip_angle_deg) == (way.verdict, pytest.approx(way.tip_angle_deg))
        assert [each.is_current for each in ways_up(body_of(mesh, **options))] == [each is way for each in ways]


def test_the_stand_in_of_a_fine_figure_keeps_its_plain_base():
    shape = block(60, 60, 4) + Manifold.sphere(20, 300).translate((0, 0, 22))
    solid = body_of(arrays(shape)).solid
    stand_in = make_stand_in(solid)
    assert len(solid.faces) > 40_000
    assert np.ptp(stand_in.outline, axis=0) * solid.diagonal == pytest.approx([60, 60, 42], abs=0.2)
    is_sole = stand_in.surface[:, 2] < stand_in.outline[:, 2].min() + 1e-9
    assert is_sole.mean() == pytest.approx(60 * 60 / shape.surface_area(), abs=0.03)


def test_a_pebble_has_no_way_up():
    pebble = Manifold.sphere(10, 48).scale((1, 3, 2))
    assert [turns(topple.check(arrays(pebble.rotate((angle, 0, 0))))) for angle in (0, 25, 65)] == [[], [], []]


def test_a_miniature_is_offered_a_turn_once_its_supports_are_left_out():
    figure = tilted(knight())
    mesh = together(*map(arrays, [*figure, *supports_for(figure)]))
    assert turns(topple.check(mesh)) == []
    (offer,) = turns(topple.check(mesh, without_supports=True))
    stood = topple.check(mesh, without_supports=True, turn_deg=offer["value"])
    assert stood.tip_angle_deg == pytest.approx(topple.check(together(*map(arrays, knight()))).tip_angle_deg, abs=0.1)


def test_what_a_slicer_or_a_fix_has_placed_is_left_as_it_is(tmp_path):
    mesh = arrays(bottle().rotate((-90, 0, 0)).translate((0, 0, 15)))
    (tmp_path / "plain.3mf").write_bytes(threemf([mesh_xml(mesh)], item(1)))
    (tmp_path / "project.3mf").write_bytes(prusa_project([({}, (mesh, {}))]))
    assert [len(turns(topple.check(tmp_path / name))) for name in ("plain.3mf", "project.3mf")] == [1, 0]
    opened = open_study(write(tmp_path / "a.stl", arrays(pawn().rotate((30, 0, 0)))), {})
    fixed = run_fix(evaluate_study(*opened), "base", FixOptions()).study
    assert evaluate_study(fixed, opened.source).suggestions == ()


def test_furniture_on_a_broad_sole_keeps_the_up_that_its_file_declares(tmp_path):
    handles = [block(10, 12, 30, at=(0, -31, z)) for z in (5, 40)]
    fridge = sum(handles, block(60, 52, 75))
    assert turns(topple.check(write(tmp_path / "a.glb", arrays(fridge.rotate((-90, 0, 0)))))) == []


def test_a_chair_that_leans_a_little_is_quietly_offered_a_levelling():
    mesh = arrays(chair().rotate((7, 0, 0)))
    evaluation = evaluate_study(*open_study(mesh, {}))
    (offer,) = evaluation.offers
    assert (offer.action, offer.is_quiet, evaluation.result.suggestions) == ("Level it", True, [])
    assert topple.check(mesh, **offer.changes).settle_angle_deg < 0.02
