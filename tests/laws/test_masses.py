"""Law 3: the parts' masses add up to the whole where they do not overlap. A known mass is what that part weighs."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from answers import answered, asked, bodies, grams_of, parts_table, roughly
from drawn_settings import law, mixes, over
from specimens import CLIP, GCODE, KIT, MESH, PLATE, PROJECT, SPECIMENS

WITH_PARTS = (MESH, PLATE, KIT, PROJECT, CLIP)


def assert_the_parts_make_the_whole(result):
    for body in bodies(result):
        rows, share = [row for row in body["part_figures"] if row["mass_g"]], roughly(body)["share"]
        grams = [row["mass_g"] for row in rows]
        assert sum(grams) == approx(body["mass_g"], rel=share)
        centre = np.average([row["center_of_mass"] for row in rows], axis=0, weights=grams)
        assert centre == approx(body["center_of_mass"], abs=share * max(body["size"]))


@over(*WITH_PARTS)
@law(3)
@given(setting=st.sampled_from(["wall_mm", "part_materials", "part_masses"]), data=st.data())
def test_the_parts_add_up_to_the_whole(specimen, written, setting, data):
    """A move could make parts overlap, and a weight is no part."""
    assert_the_parts_make_the_whole(
        answered(written, data.draw(mixes(specimen, [setting], ["moves", "weights", "part_weights"])))
    )


@over(MESH, PROJECT)
def test_a_wall_too_thin_for_infill_is_listed_as_solid(specimen, written):
    fin = parts_table(asked(written, {"shells": True, "wall_mm": 0.9, "density": 2}))["Arms: Shell 2"]
    assert (fin["volume"], fin["mass_g"]) == approx((1 * 10 * 31, 2 * 0.31), rel=0.02)


@over(GCODE)
@law(3)
@given(data=st.data())
def test_the_parts_of_gcode_add_up_to_the_whole(specimen, written, data):
    mix = data.draw(mixes(specimen, ["part_materials", "together"], ["weights", "part_weights"], most=2))
    assert_the_parts_make_the_whole(answered(written, mix))


@over(*WITH_PARTS)
@law(3)
@given(data=st.data())
def test_a_part_weighs_its_known_mass(specimen, written, data):
    mix = data.draw(mixes(specimen, ["part_masses"], ["only", "without"]))
    result = answered(written, mix)
    assert {part: grams_of(result, part) for part in mix["part_masses"]} == approx(mix["part_masses"])


@over(*(each for each in SPECIMENS if not each.objects))
@law(3)
@given(data=st.data())
def test_the_whole_weighs_its_known_mass(specimen, written, data):
    mix = data.draw(mixes(specimen, ["mass_g"]))
    result = answered(written, mix)
    on = {part.split(": Shell")[0] for part in parts_table(result)}
    carried = [weight for part, weight in mix.get("part_weights", {}).items() if part in on]
    added = sum(grams for grams, _ in (*mix.get("weights", ()), *carried))
    assert sum(body["mass_g"] for body in bodies(result)) == approx(mix["mass_g"] + added)


@over(PLATE, CLIP)
def test_separate_pieces_share_the_known_mass(specimen, written):
    result = asked(written, {"separate": True, "mass_g": 100})
    assert result is None or sum(body["mass_g"] for body in bodies(result)) == approx(100)
