"""Law 7: a setting is obeyed, or refused with a reason. It is never dropped in silence."""

import json

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from answers import answered, asked, bodies, in_mm, parts_table
from drawn_settings import DECLARED, law, mixes, over, values
from specimens import CLIP, GCODE, KIT, MESH, MINIATURE, PLATE, ROBOT, SPECIMENS
from topple.common.choices import DENSITIES

# What a setting needs beside it, to have anything to change.
NEEDS = {name: {"wall_mm": 1} for name in ("top_mm", "bottom_mm", "solid_area_mm2", "solid_beyond")}
ECHOED = {"up", "wall_mm", "infill_percent", "min_angle_deg", "lean_limit_deg", "strict", "push_height_mm", "animation"}
# Where a setting asks for what is so already. Everywhere else, it must change the answer or be refused.
ALREADY_SO = {
    "only": [MINIATURE],
    "shells": [PLATE, GCODE],
    "together": [MESH, PLATE, KIT, CLIP, MINIATURE, ROBOT],
    "separate": [MESH, KIT, GCODE, MINIATURE, ROBOT],
    "ignore_project": [MESH, PLATE, KIT, GCODE, CLIP, MINIATURE, ROBOT],
    "slicer": SPECIMENS,  # It is for the file that a fix writes.
    "top_mm": [ROBOT],  # The one link that is weighed as a print lies between two others.
    "bottom_mm": [ROBOT],
}


def rounded(result):
    """Return a result without the rounding noise that would pass for a change."""
    return json.loads(json.dumps(result), parse_float=lambda text: float(f"{round(float(text), 15):.9g}"))


@over(*SPECIMENS)
@law(1)
@given(data=st.data())
def test_each_setting_changes_the_answer_or_is_refused(specimen, written, data):
    plain, printed, dropped = asked(written, {}), asked(written, {"wall_mm": 1}), []
    for name in DECLARED:
        value = data.draw(values(name, specimen), name)
        is_chosen_already = name == "object_name" and value == plain["object"]
        if specimen not in ALREADY_SO.get(name, ()) and not is_chosen_already:
            result = asked(written, NEEDS.get(name, {}) | {name: value})
            dropped += [name] if result and rounded(result) == rounded(printed if name in NEEDS else plain) else []
    assert dropped == []


@over(*SPECIMENS)
@law(3)
@given(data=st.data())
def test_the_answer_shows_what_was_set(specimen, written, data):
    mix = data.draw(mixes(specimen, most=6))
    result = answered(written, mix)
    on = {part.split(": Shell")[0] for part in parts_table(result)}
    assert not on & {*mix.get("without", ()), "UCX_Post"}
    if "only" in mix and specimen is not MINIATURE:  # Its shells are not named for it.
        assert on == set(mix["only"])
    for body in bodies(result):
        assert {name: body[name] for name in ECHOED & mix.keys()} == {name: mix[name] for name in ECHOED & mix.keys()}
        assert len(body["tests"]) == len(mix.get("tests", ()))
    if "height_mm" in mix and not result["objects"] and not mix.keys() & {"moves", "hinges", "slides"}:
        assert in_mm(result, result["size"])["xyz".index(result["up"][-1])] == approx(mix["height_mm"])


@over(MESH, KIT, GCODE, CLIP)
@law(3)
@given(data=st.data())
def test_a_solid_part_weighs_its_volume_times_its_density(specimen, written, data):
    never = ["wall_mm", "infill_percent", "mass_g", "part_masses", "moves", "shells", "weights"]
    mix = data.draw(mixes(specimen, ["part_materials", "density"], never, most=3))
    result = answered(written, mix)
    for part, row in parts_table(result).items():
        material = mix["part_materials"].get(part, mix["density"])
        cm3 = row["volume"] * (in_mm(result, [1])[0] / 10) ** 3
        assert row["mass_g"] == approx(cm3 * DENSITIES.get(material, material), rel=1e-4)
