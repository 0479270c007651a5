"""Law 6: what is set for a part goes with it, through moves, shells, kits and a new size. For fixes, see law 5."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from answers import after_edit, answered, asked, assert_alike, bodies, grams_of, in_mm, parts_table, roughly
from drawn_settings import between, law, mixes, over
from shapes import box, write
from specimens import CLIP, KIT, MESH, PROJECT, Written


@over(MESH, KIT, PROJECT, CLIP)
@law(2)
@given(data=st.data())
def test_a_part_keeps_its_mass_when_it_is_split_into_shells(specimen, written, data):
    setting = "part_materials" if specimen in (KIT, CLIP) else "part_masses"
    mix = data.draw(mixes(specimen, [setting], ["shells"], most=2))
    whole = answered(written, mix)
    for split in (asked(written, mix | {"shells": True}), after_edit(written, mix, {"shells": True})):
        assert_alike(split, whole, **roughly(whole))
        for part in specimen.parts:
            assert grams_of(split, part) == approx(grams_of(whole, part), rel=roughly(whole)["share"])


@over(MESH, KIT, PROJECT, CLIP)
@law(2)
@given(by=between(100, 200), data=st.data())
def test_moving_every_part_moves_the_centre_and_nothing_else(specimen, written, by, data):
    mix = data.draw(mixes(specimen, never=["moves", "weights", "solid_beyond"]))
    before = answered(written, mix)
    shift = by * max(before["size"]) / 60
    after = asked(written, mix | {"moves": dict.fromkeys(specimen.parts, (shift, 0, 0))})
    assert_alike(after, before, **roughly(before), in_place=False)
    for part, row in parts_table(before).items():
        x, y, z = row["center_of_mass"]
        assert parts_table(after)[part]["center_of_mass"] == approx([x + shift, y, z], abs=0.005 * shift)


@over(MESH, KIT, CLIP)
@pytest.mark.parametrize("setting", ["moves", "weights", "part_weights"])
@law(2)
@given(factor=between(1.5, 3), data=st.data())
def test_what_has_a_place_keeps_it_on_a_resized_model(specimen, written, setting, factor, data):
    """A known mass keeps the weights' share the same."""
    mix = data.draw(mixes(specimen, [setting, "mass_g"], ["scale", "height_mm", "wall_mm", "infill_percent"], most=2))
    before = answered(written, mix)
    after = after_edit(written, mix, {"scale": factor})
    assert_alike(after, before, in_place=False)
    assert in_mm(after, after["center_of_mass"]) == approx(
        [factor * x for x in in_mm(before, before["center_of_mass"])]
    )


@over(MESH, KIT, CLIP)
@law(2)
@given(data=st.data())
def test_a_weight_on_a_part_is_a_weight_at_the_moved_place(specimen, written, data):
    mix = data.draw(mixes(specimen, ["part_weights", "moves"], ["weights", "only", "without", "separate"], most=2))
    moved = [
        (grams, [x + by for x, by in zip(at, mix["moves"].get(part, (0, 0, 0)), strict=True)])
        for part, (grams, at) in mix["part_weights"].items()
    ]
    assert_alike(answered(written, mix), asked(written, mix | {"part_weights": {}, "weights": moved}))


@over(PROJECT)
def test_a_project_keeps_its_print_settings_and_modifiers_in_a_kit(specimen, written, tmp_path):
    speck = write(tmp_path / "speck.stl", box((1, 1, 1), (-1, 0, 0)))
    apart = sum(body["mass_g"] for body in bodies(asked(written, {})))
    assert asked(written, {"together": True})["mass_g"] == approx(apart, rel=0.01)
    for kit in ([written.model, speck], [speck, written.model]):
        assert asked(Written(kit, {}), {})["mass_g"] == approx(apart, rel=0.01)
