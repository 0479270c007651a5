import numpy as np
import pytest

import topple
from shapes import ball, box, flipped, soup, together
from topple.analysis.shape.shells import MOST_SHELLS, split_shells
from topple.geometry.mesh import Mesh
from topple.studies.edits import edit_study, part_under, switch_off
from topple.studies.evaluate import evaluate_study, open_study

SMALL, CAVITY = box((10, 10, 10), (40, 0, 0)), flipped(box((10, 10, 30), (5, 5, 5)))


@pytest.mark.parametrize("as_saved", [soup, flipped])
def test_shells_are_parts_by_size_and_keep_their_cavities(as_saved):
    mesh = as_saved(together(SMALL, CAVITY, box()))
    assert topple.check(mesh).parts == ["Model"]
    assert topple.check(mesh, shells=True).parts == ["Shell 1", "Shell 2"]
    assert topple.check(mesh, shells=True, only=["Shell 1"]).volume == pytest.approx(36000 - 3000)
    heavy = topple.check(mesh, shells=True, density=1, part_materials={"Shell 2": 8})
    assert heavy.mass_g == pytest.approx(33 + 8)


def test_names_do_not_depend_on_the_order_in_the_file():
    shells = [box(), SMALL, box((10, 10, 10), (-40, 0, 0))]
    for order in (shells, shells[::-1]):
        assert topple.check(together(*order), shells=True, only=["Shell 2"]).center_of_mass[0] == pytest.approx(-35)


def test_an_inverted_shell_beside_another_is_no_cavity():
    assert len(topple.check(together(box(), flipped(SMALL)), shells=True).parts) == 2


def test_parts_are_split_one_by_one():
    parts = {"Body": box(), "Feet": together(SMALL, box((5, 5, 5), (-5, 0, 0)))}
    assert topple.check(parts, shells=True).parts == ["Body", "Feet: Shell 1", "Feet: Shell 2"]


def test_triangle_soup_has_a_bounded_number_of_parts():
    points = np.random.default_rng(0).random((9000, 3))
    split = split_shells(Mesh(points, np.arange(9000).reshape(-1, 3)))
    assert (len(split.parts), split.parts[-1].name) == (MOST_SHELLS + 1, "Other shells")
    assert sum(part.count for part in split.parts) == 3000


def test_a_point_picks_the_nearest_surface_and_one_edit_switches_it_off():
    study, source, _ = open_study(together(box(), ball(3, (24, 15, 30))), {"part_materials": {"Model": 2}})
    assert part_under(study, source, np.array([20, 15, 30.0])) == "Shell 1"  # The ball has the nearest vertex.
    edited = edit_study(study, source, switch_off(study, source, "Shell 2"))
    result = evaluate_study(edited, source).result
    assert (result.mass_g, result.warnings) == (pytest.approx(72), [])
    assert edit_study(edited, source, {"shells": False}).settings.named_parts == ["Model"]


TWINS = {"Post": box(), "Knobs": together(box((4, 4, 4), (18, 2, 56)), box((4, 4, 4), (18, 20, 56)))}


@pytest.mark.parametrize("options", [{"part_masses": {"Knobs": 30}}, {"part_materials": {"Knobs": "lead"}}])
def test_what_is_set_for_a_part_holds_for_its_shells_through_a_fix(options):
    whole, split = (topple.fix(TWINS, "base", min_angle_deg=25, shells=each, **options) for each in (False, True))
    assert split.result.mass_g == pytest.approx(whole.result.mass_g, rel=1e-3)
    assert split.result.center_of_mass == pytest.approx(whole.result.center_of_mass, abs=0.01)


def test_a_shells_mass_is_kept_and_named_while_shells_are_not_listed():
    study, source, _ = open_study(TWINS, {"shells": True, "part_masses": {"Knobs: Shell 1": 30}})
    unlisted = edit_study(study, source, {"shells": False})
    assert "no part named 'Knobs: Shell 1'" in " ".join(evaluate_study(unlisted, source).result.warnings)
    assert edit_study(unlisted, source, {"shells": True}) == study


def test_pieces_keep_their_size_when_they_are_parted():
    study, source, _ = open_study(together(box(), box((6, 6, 6), (40, 0, 0))), {"height_mm": 30})
    pieces = evaluate_study(edit_study(study, source, {"separate": True}), source).result.objects
    assert [each.height_mm for each in pieces] == pytest.approx([30, 3])


def test_metal_in_a_print_is_said_to_have_the_infill():
    assert "also Knobs" in " ".join(topple.check(TWINS, infill_percent=15, part_materials={"Knobs": "lead"}).warnings)
