import re
import zipfile

import numpy as np
import pytest

import topple
from project_files import cura_project
from shapes import box
from topple.files.threemf import read_3mf

GRADUAL = "infill_sparse_density = 90\ngradual_infill_steps = 5\ngradual_infill_step_height = 1.6"


def project(user=GRADUAL, size=(50, 50, 60)):
    return cura_project([(box(size), {})], user=user, quality="layer_height = 0.2\nline_width = 0.4")


def test_gradual_infill_weighs_what_its_layers_add_up_to(tmp_path):
    (tmp_path / "in.3mf").write_bytes(project())
    result, layers = topple.check(tmp_path / "in.3mf"), np.arange(300)
    shares = np.where((layers < 4) | (layers >= 296), 1, 0.9 * 0.5 ** ((295 - layers) // 8).clip(0, 5))
    grams = (50**2 - 48.4**2 * (1 - shares)) * 0.2 * 1.29e-3
    assert result.mass_g == pytest.approx(grams.sum(), rel=0.1)  # The estimate adds the anchors of infill lines.
    assert result.center_of_mass[2] == pytest.approx(np.average(layers * 0.2 + 0.1, weights=grams), abs=0.6)
    assert "gradual infill" in " ".join(result.warnings)


def test_a_pattern_that_has_no_steps_keeps_its_percentage():
    assert read_3mf(project(GRADUAL + "\ninfill_pattern = cross")).objects[0].setup.infill_percent == 90


@pytest.mark.parametrize(
    ("slicer", "key"),
    [("cura", "top_thickness"), ("prusa", "top_solid_min_thickness"), ("orca", "top_shell_thickness")],
)
def test_a_fixed_print_keeps_the_top_that_stands_for_the_steps(tmp_path, slicer, key):
    (tmp_path / "in.3mf").write_bytes(project(size=(6, 6, 90)))
    topple.fix(tmp_path / "in.3mf", "base", tmp_path / "out.3mf", slicer=slicer)
    with zipfile.ZipFile(tmp_path / "out.3mf") as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    steps = sum(1.6 * (90 / 2**step - 90 / 32) for step in range(5)) / (100 - 90 / 32)
    assert float(re.search(rf'{key}"[^0-9]*([0-9.]+)', text)[1]) == pytest.approx(0.8 + steps, abs=1e-3)
