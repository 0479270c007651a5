import json

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import topple
from shapes import arrays, box
from topple.common.assets import RESOURCES
from topple.common.number_format import format_inertia, format_length, format_mass, format_si, format_volume
from topple.report.sentences import format_point
from topple.studies.evaluate import evaluate_study, open_study

TRIPOD = arrays(Manifold.cylinder(40, 20, 0, 32))  # A cone: it stands on its base, and rolls on its side.


def options(result):
    return {each["option"]: each["value"] for each in result.suggestions}


def obj(path, mesh, head=""):
    lines = [f"v {x} {y} {z}" for x, y, z in mesh[0]] + [f"f {a} {b} {c}" for a, b, c in mesh[1] + 1]
    path.write_text(head + "\n".join(lines))
    return path


def test_another_up_is_suggested_until_one_is_chosen(tmp_path, run):
    path = obj(tmp_path / "cone.obj", TRIPOD)
    result = topple.check(path)
    assert (result.verdict, options(result), result.assumed) == ("tips", {"up": "z"}, ["up", "units"])
    assert topple.check(path, up="z").stands
    assert options(topple.check(path, up="y")) == {}
    said = run("check", path).out
    assert said.index("Try --up z") < said.index("TIPS OVER")
    assert "Y (assumed)" in said
    assert "(try --up z)" in run("check", path, path).out


@pytest.mark.parametrize(("side", "unit"), [(0.08, "m"), (2, "in"), (50_000, "um"), (4000, None), (6, ""), (2900, "")])
def test_an_odd_size_gets_units_and_a_height(side, unit):
    mesh = box(np.full(3, side))
    found = options(topple.check(mesh))
    assert found == ({} if unit == "" else {"height": 75} | ({"units": unit} if unit else {}))
    assert options(topple.check(mesh, units=unit or "mm")) == {}


def test_tinkercad_has_z_up_except_in_a_study_that_was_made_without_knowing(tmp_path):
    path = obj(tmp_path / "cone.obj", TRIPOD, "# Object Export From Tinkercad Server 2015\n")
    assert (topple.check(path).up, topple.check(path).assumed) == ("z", [])
    model = {"relative_path": "cone.obj", "path": "cone.obj", "sha256": None}
    study = {"format": "topple-study", "version": 1, "model": model, "fixes": [], "settings": {}}
    (tmp_path / "old.topple").write_text(json.dumps(study))
    assert topple.check(tmp_path / "old.topple").up == "y"


def test_figures_are_in_units_that_suit_them():
    assert [format_mass(g) for g in (3.266e-7, 0.07, 999.99, 2.5e6, 0)] == [
        "326.6 ng",
        "0.07 g",
        "1 kg",
        "2.5 t",
        "0 g",
    ]
    assert [format_si(j, "J") for j in (723_236_005.7, 0.0042, 0.25)] == ["723 MJ", "4.2 mJ", "0.25 J"]
    assert (format_length(154_700, 2), format_volume(36_000)) == ("155 m", "36 cm³")
    assert (format_volume(1e6), format_inertia(7.05), format_inertia(2e-6)) == ("1 litre", "7.05 kg m²", "20 g cm²")


def test_a_car_that_declares_its_metres_is_not_given_other_units(tmp_path):
    car, giant = (obj(tmp_path / f"{size}.obj", box((size, 2, 1.5)), "# units: m\n") for size in (4, 180))
    assert (list(options(topple.check(car))), list(options(topple.check(giant)))) == (["height"], ["units", "height"])


def test_a_cow_of_a_few_hundredths_of_a_gram_is_offered_a_size():
    assert "height" in options(topple.check(box((10, 2, 3))))
    assert options(topple.check(box((10, 10, 10)))) == {}


def test_a_life_size_figure_is_quietly_offered_a_printable_height(tmp_path):
    def offers(mesh, head="# units: m\n", **given):
        return evaluate_study(*open_study(obj(tmp_path / "a.obj", mesh, head), given)).offers

    egg = arrays(Manifold.sphere(0.8, 32).scale((0.6, 1, 0.6)))
    (offer,) = offers(egg)
    assert (offer.changes, offer.is_quiet, "1.6 m tall" in offer.reason) == ({"height_mm": 75}, True, True)
    assert offers(egg, mass_g=9000) == offers(egg, height_mm=1600) == ()
    assert offers(egg, head="")[0].changes == {"height_mm": 75}
    assert offers(box((1, 1.6, 1))) == offers(box((1, 1.6, 1)), head="", units="m") == (offer,)


def test_a_large_sculpture_in_millimetres_is_offered_a_height_but_a_cabinet_from_cad_is_not():
    def offers(mesh):
        return [each.changes for each in evaluate_study(*open_study(mesh, {"up": "z"})).offers]

    assert offers(arrays(Manifold.sphere(250, 32).scale((0.6, 0.6, 1)))) == [{"height_mm": 75}]
    assert offers(box((600, 400, 900))) == []


@pytest.mark.parametrize(("side", "lift", "is_offered"), [(25, 0, True), (10, 30, True), (25, 30, False)])
def test_pieces_are_one_figure_if_most_of_it_floats(side, lift, is_offered):
    leaning = Manifold.cube((4, 4, 60)).rotate((0, 25, 0)).translate((40, 0, 0)).trim_by_plane((0, 0, 1), 0)
    pieces = Manifold.cube((20, 20, 20)) + leaning + Manifold.cube([side] * 3).translate((-40, 0, lift))
    assert ("separate" in options(topple.check(arrays(pieces), up="z"))) == is_offered


def test_a_loose_wheel_under_a_body_is_no_thing_of_its_own():
    body = Manifold.cube((60, 30, 20)).translate((0, 0, 30)) + Manifold.cube((10, 30, 30))
    wheel = Manifold.sphere(10, 24).translate((45, 15, 10))
    assert "separate" not in options(topple.check(arrays(body + wheel), up="z"))
    assert "separate" in options(topple.check(arrays(body + wheel.translate((40, 0, 0))), up="z"))


@pytest.mark.parametrize("tall", [4.4, 15])
def test_a_game_figure_in_no_unit_is_offered_a_height_first(tmp_path, tall):
    egg = arrays(Manifold.sphere(tall / 2, 32).scale((0.6, 1, 0.6)))
    assert evaluate_study(*open_study(obj(tmp_path / "a.obj", egg), {})).offers[0].changes == {"height_mm": 75}


@pytest.mark.parametrize(("side", "is_offered"), [(2, True), (2.2, False)])
def test_the_cube_that_blender_starts_with_is_offered_to_be_left_out(tmp_path, run, side, is_offered):
    spike = trimesh.creation.cone(1.5, 4, 64).apply_transform(trimesh.geometry.align_vectors((0, 0, 1), (0, 1, 0)))
    trimesh.Scene({"Cube": trimesh.creation.box([side] * 3), "Spike": spike}).export(path := tmp_path / "a.glb")
    result = topple.check(path)
    assert (options(result).get("without") == ["Cube"], result.confidence == "uncertain") == (is_offered, is_offered)
    assert ("Try --without Cube" in run("check", path).out) == is_offered
    assert "without" not in options(topple.check(path, without=["Cube"]))


def test_a_point_has_no_exponent():
    assert format_point((2.004e-5, -1e-9, 0.041), 0.1) == "0.00002, 0, 0.041"
    assert format_point((1250.0, 0.26, 3.0), 2000) == "1250, 0.3, 3"


def test_an_open_drawer_is_no_reason_to_turn_a_dresser():
    dresser = RESOURCES / "samples" / "dresser.glb"
    assert topple.check(dresser, mass_g="30kg", moves={"Top drawer": (0, 0, 0.3)}).suggestions == []
