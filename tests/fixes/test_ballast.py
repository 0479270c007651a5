import math
import re
import zipfile

import pytest
import trimesh

import topple
from shapes import box, leaning, write
from topple.fixes.stock import STOCK


def pockets_in(path):
    return [shell for shell in trimesh.load_mesh(path).split() if shell.volume < 0]


def ballast_grams(fixed, pockets):
    return fixed.added_g - sum(each.volume for each in pockets) * 1.24 / 1000


def test_shot_is_counted_at_its_packing_and_the_pause_comes_before_the_pocket_closes(tmp_path):
    fixed = topple.fix(leaning(17), "ballast", tmp_path / "out.stl", ballast="lead")
    pockets = sorted(pockets_in(tmp_path / "out.stl"), key=lambda each: each.bounds[1, 2])
    assert "lead shot" in fixed.description
    assert 0.45 < ballast_grams(fixed, pockets) / sum(-each.volume * 11.34 / 1000 for each in pockets) < 0.6
    assert fixed.pauses_mm == pytest.approx(sorted({round(each.bounds[1, 2], 3) for each in pockets}))


def test_a_pause_is_rounded_down(run, tmp_path):
    study = tmp_path / "old.topple"
    write(tmp_path / "in.stl", box((30, 30, 120)))
    study.write_text("""{"format": "topple-study", "version": 2, "settings": {},
    "model": {"relative_path": "in.stl", "path": "in.stl", "sha256": null}, "fixes": [{"settings": {},
    "method": "ballast", "fix": {"material": "lead", "pockets": [[0, 0, 98.68, 10, 10]]}}]}""")
    (said,) = run("fix", study, "--method=flatten", "--min-angle=1", "-o", tmp_path / "out.3mf", "--json").objects
    assert said["pauses_mm"] == [103.6]


@pytest.mark.parametrize("form", ["nuts", "coins", "ball"])
def test_things_from_stock_are_whole_and_have_clearance(run, tmp_path, form):
    source, out = write(tmp_path / "in.stl", box((30, 30, 90))), tmp_path / "out.stl"
    (said,) = run(
        "fix", source, "--method=ballast", "--ballast-form", form, "--min-angle=19.5", "-o", out, "--json"
    ).objects
    item, counts = STOCK[said["fix"]["item"]], []
    for pocket in pockets_in(out):
        assert pocket.extents[0] == pytest.approx(item.diameter + 0.4, abs=0.01)
        counts.append((pocket.extents[2] - 0.6) / item.height)
    assert counts == pytest.approx([max(round(each), 1) for each in counts], abs=1e-3)
    weights = [each.removeprefix("--weight=") for each in said["check_options"] if each.startswith("--weight=")]
    assert sum(float(each.split("@")[0]) for each in weights) == pytest.approx(sum(counts) * item.grams, rel=1e-3)
    assert run("check", out, *said["check_options"], "--min-angle=19.5").code == 0


def test_the_stock_weighs_what_the_standards_say():
    weights = {key: STOCK[key].grams for key in ("nut-m6", "nut-m10", "washer-24", "ball-10")}
    assert weights == pytest.approx({"nut-m6": 2.5, "nut-m10": 11.6, "washer-24": 6.26, "ball-10": 4.11}, rel=0.06)


def test_the_pause_goes_into_prusaslicers_own_file(tmp_path):
    fixed = topple.fix(leaning(17), "ballast", tmp_path / "out.3mf", ballast="lead", slicer="prusa")
    text = zipfile.ZipFile(tmp_path / "out.3mf").read("Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml").decode()
    assert list(map(float, re.findall('print_z="([^"]*)" type="1"', text))) == fixed.pauses_mm != []


@pytest.mark.parametrize("slicer", ["bambu", "orca"])
def test_bambu_studio_and_orcaslicer_are_told_to_add_the_pause(tmp_path, slicer):
    fixed = topple.fix(leaning(17), "ballast", tmp_path / "out.3mf", ballast="lead", slicer=slicer)
    heights = " and ".join(f"{each:g}" for each in fixed.pauses_mm)
    assert re.search(f"will not pause by itself.* at {heights} mm.*Add Pause", " ".join(fixed.file_notes))


def test_cura_is_told_to_add_the_pause(tmp_path):
    fixed = topple.fix(leaning(17), "ballast", tmp_path / "out.3mf", ballast="lead", slicer="cura")
    assert f"Pause at height, at {fixed.pauses_mm[0]:g}" in " ".join(fixed.file_notes)


def test_in_resin_the_pocket_opens_from_below_and_has_a_plug(tmp_path):
    fixed = topple.fix(box((30, 30, 90)), "ballast", tmp_path / "out.stl", material="resin", min_angle_deg=19.5)
    body, plug = (trimesh.load_mesh(tmp_path / name) for name in ("out.stl", "out-plug.stl"))
    assert (fixed.reached, fixed.pauses_mm, fixed.warnings) == (True, [], [])
    assert (body.is_watertight, body.body_count, plug.is_watertight) == (True, 1, True)
    across = float(re.search(r"pocket ([\d.]+) mm across", fixed.description)[1])
    assert plug.volume == pytest.approx(math.pi / 4 * (across - 0.24) ** 2 * plug.extents[2], rel=0.02)
    with pytest.raises(topple.ToppleError, match="no infill"):
        topple.fix(leaning(30), "fill", material="resin")
