import math

import numpy as np
import pytest
import trimesh

from model_files import mesh_xml, threemf
from project_files import bambu_project, components, cura_project, height_ranges, item, metadata, prusa_project
from shapes import box
from topple.files.threemf import read_3mf
from topple.files.write import encode_model
from topple.files.write_3mf import PrintJob
from topple.geometry.print_objects import Modifier

OVERLAP = 0.2 * (1 - math.pi / 4)  # Of neighbouring lines in a 0.2 mm layer.
PLAIN = ({"name": "Pawn"}, (box(), {}))
FOOT = box((40, 40, 10), (-5, -5, 0))
MODIFIER = {"volume_type": "ParameterModifier"}


def setup_in(data):
    return read_3mf(data).objects[0].setup


def regions(thing):
    """Each modifier's infill, lowest x, lowest z and highest z."""
    assert all(trimesh.Trimesh(each.vertices, each.faces).is_volume for each in thing.modifiers)
    return [(m.infill_percent, *m.vertices.min(axis=0)[::2].round(), m.vertices[:, 2].max()) for m in thing.modifiers]


def filaments(mesh):
    return {part.name: part.material for part in mesh.parts if part.material}


def test_a_prusa_project_brings_its_settings():
    mesh = read_3mf(prusa_project([PLAIN]))
    assert mesh.notes == ()
    assert vars(mesh.objects[0].setup) == {
        "source": "the PrusaSlicer project",
        "material": "PETG",
        "density": 1.3,
        "wall_mm": pytest.approx(0.4 + 2 * 0.45 - 2.5 * OVERLAP, abs=1e-3),
        "infill_percent": 15,
        "top_mm": 1,
        "bottom_mm": 0.9,
        "solid_area_mm2": 70,
    }


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"top_solid_min_thickness": 1.3, "bottom_solid_min_thickness": 1.1}, {"top_mm": 1.4, "bottom_mm": 1.1}),
        ({"top_solid_min_thickness": 1.3, "top_solid_layers": 0}, {"top_mm": 0}),
        ({"first_layer_height": "50%"}, {"bottom_mm": 0.7}),
        ({"spiral_vase": 1}, {"wall_mm": 0.4 - OVERLAP / 2, "top_mm": 0, "infill_percent": 0, "bottom_mm": 0.9}),
        ({"perimeters": 1, "external_perimeter_extrusion_width": "300%"}, {"wall_mm": 0.6 - OVERLAP / 2}),
        (
            {"perimeters": 1, "external_perimeter_extrusion_width": 0, "extrusion_width": 0, "perimeter_extruder": 2},
            {"wall_mm": 1.125 * 0.6 - OVERLAP / 2, "material": "TPU", "density": 1.1},
        ),
        ({"filament_density": 0}, {"material": "PETG", "density": None}),
        ({"printer_technology": "SLA"}, {"material": "resin", "wall_mm": None, "infill_percent": None}),
    ],
)
def test_settings_mean_what_they_do_to_the_slicer(settings, expected):
    setup = setup_in(prusa_project([PLAIN], **settings))
    assert {name: getattr(setup, name) for name in expected} == pytest.approx(expected, abs=1e-3)


def test_each_printable_instance_is_an_object_with_its_settings_and_modifiers():
    pawn = ({"name": "Pawn", "fill_density": "5%"}, (box(), {}), (FOOT, MODIFIER | {"fill_density": "90%"}))
    items = item(1) + item(3, 100) + item(3, 200, 'printable="0"') + item(2, 300)
    mesh = read_3mf(prusa_project([pawn, PLAIN], items, [components(1)]))
    assert [(each.name, each.setup.infill_percent, regions(each)) for each in mesh.objects] == [
        ("Pawn", 5, [(90, -5, 0, 10)]),
        ("Pawn 2", 5, [(90, 95, 0, 10)]),
        ("Pawn 3", 15, []),
    ]


def test_parts_have_their_own_filament_and_infill_even_under_one_name():
    foot = (FOOT, {"name": "Leg", "extruder": 1, "fill_density": "60%"})
    mesh = read_3mf(prusa_project([({"extruder": 2}, (box(), {"name": "Leg", "extruder": 0}), foot)]))
    (thing,) = mesh.objects
    assert (thing.setup.density, filaments(mesh)) == (1.1, {"Leg 2": 1.3})
    assert regions(thing) == [(60, -5, 0, 10)]


def test_the_settings_of_an_only_part_are_its_objects():
    (thing,) = read_3mf(prusa_project([({"fill_density": "5%"}, (box(), {"fill_density": "7%"}))])).objects
    assert (thing.setup.infill_percent, thing.modifiers) == (7, ())


def test_height_ranges_belong_to_their_object_and_come_before_modifiers():
    ranges = height_ranges(2, (5, 20, {"perimeters": 1}), (0, 8, {"fill_density": "80%"}), (30, 40, {"extruder": 0}))
    second = (*PLAIN, (FOOT, MODIFIER | {"fill_density": "0%"}))
    plain, ranged = read_3mf(prusa_project([PLAIN, second], ranges=ranges)).objects
    assert (regions(plain), regions(ranged)) == ([], [(80, 100, 0, 8), (None, 100, 8, 20), (0, 95, 0, 10)])
    assert [each.wall_mm for each in ranged.modifiers] == [None, pytest.approx(0.4 - OVERLAP / 2, abs=1e-3), None]


def test_a_bambu_project_brings_its_settings_for_each_plate():
    parts = [
        (box(), "normal_part", {"name": "Body"}),
        (box((5, 5, 5)), "negative_part", {"extruder": 1}),
        (FOOT, "normal_part", {"name": "Foot", "extruder": 1}),
        (FOOT, "modifier_part", {"sparse_infill_density": "100%", "extruder": 0}),
    ]
    instance = f"<model_instance>{metadata({'object_id': 5, 'instance_id': 1})}</model_instance>"
    plates = f"<plate>{metadata({'spiral_mode': 'true'})}{instance}</plate>"
    mesh = read_3mf(bambu_project({"name": "Toy", "extruder": 2, "wall_loops": 4}, parts, plates, 2))
    first, vase = mesh.objects
    assert vars(first.setup) == {
        "source": "the Bambu Studio project",
        "material": "nylon",
        "density": 1.09,
        "wall_mm": pytest.approx(0.42 + 3 * 0.45 - 3.5 * OVERLAP, abs=1e-3),
        "infill_percent": 12,
        "top_mm": 1,
        "bottom_mm": 0.6,
        "solid_area_mm2": 15,
    }
    assert regions(first) == [(100, -5, 0, 10)]
    assert (vase.name, vase.setup.infill_percent, filaments(mesh)) == ("Toy 2", 0, {"Foot": 1.26, "Foot 2": 1.26})


def test_orca_gives_widths_as_a_share_of_the_nozzle():
    settings = {"outer_wall_line_width": "100%", "inner_wall_line_width": "125%", "alternate_extra_wall": "1"}
    setup = setup_in(bambu_project({}, [(box(), "normal_part", {})], **settings))
    assert setup.source == "the OrcaSlicer project"
    assert setup.wall_mm == pytest.approx(0.4 + 1.5 * 0.5 - 2 * OVERLAP, abs=1e-3)


@pytest.mark.parametrize("value", ["nan", "-3", "1e999", "many", "", "5000000000%"])
@pytest.mark.parametrize("key", ["fill_density", "perimeters", "layer_height", "extruder", "extrusion_width"])
def test_an_absurd_override_is_skipped_with_a_note(key, value):
    mesh = read_3mf(prusa_project([({key: value}, (box(), {}))]))
    assert mesh.objects[0].setup == setup_in(prusa_project([PLAIN]))
    assert mesh.notes == (f"The project's setting {key} = {value!r} makes no sense, and is skipped.",)


@pytest.mark.parametrize(
    ("others", "said"),
    [
        ({"Metadata/project_settings.config": '{"wall_loops": '}, "settings are damaged"),
        ({"Metadata/project_settings.config": "[" * 100_000}, "settings are damaged"),
        ({"Metadata/layer_config_ranges.xml": "<objects>"}, "height ranges are damaged"),
        ({"Metadata/layer_config_ranges.xml": height_ranges(1, ("nan", 4, {}))}, "height range of the project"),
    ],
    ids=["cut off", "nested", "ranges", "range"],
)
def test_a_damaged_file_of_settings_is_skipped_with_a_note(others, said):
    (note,) = read_3mf(bambu_project({}, [(box(), "normal_part", {})], others=others)).notes
    assert said in note


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"extruder": 2}, "filament"),
        ({"top_solid_layers": 9}, "top or bottom"),
        ({"fill_pattern": "lightning"}, "G-code"),
    ],
)
def test_what_a_modifier_does_that_cannot_be_weighed_is_said(values, said):
    assert said in " ".join(read_3mf(prusa_project([(*PLAIN, (FOOT, MODIFIER | values))])).notes)


def test_a_file_that_no_slicer_saved_is_one_body():
    assert read_3mf(threemf([mesh_xml(box())], item(1) + item(1, 50))).objects == ()


@pytest.mark.parametrize("slicer", ["prusa", "bambu", "orca", "cura"])
def test_an_export_with_a_fill_reads_back_as_that_print(slicer):
    model, foot = (tuple(map(np.array, each)) for each in (box(), FOOT))
    job = PrintJob(slicer, 0.9, 10, (Modifier(*foot, 100),))
    (thing,) = read_3mf(encode_model(".3mf", {"Model": model}, job)).objects
    assert thing.setup.wall_mm == pytest.approx(0.9, abs=0.11)
    assert (thing.setup.infill_percent, regions(thing)) == (10, [(100, -5, 0, 10)])


def test_a_cura_project_brings_its_stacks_of_settings():
    tall, light = box((20, 20, 60), (100, 0, 0)), {"infill_sparse_density": 5, "wall_line_count": 1}
    heavy = {"infill_mesh": True, "infill_sparse_density": 90}
    first, second = read_3mf(
        cura_project([(box(), {}), (tall, light), (FOOT, heavy)], user="infill_sparse_density = 12")
    ).objects
    setup = first.setup
    assert (setup.source, setup.material, setup.density) == ("the Cura project", "PETG", 1.29)
    assert (setup.wall_mm, setup.infill_percent, setup.top_mm) == (1.8, 12, 0.84)  # Seven layers reach 0.8 mm.
    assert (second.setup.wall_mm, second.setup.infill_percent, second.modifiers) == (0.6, 5, ())
    assert regions(first) == [(90, -5, 0, 10)]


@pytest.mark.parametrize("value", ["=infill_sparse_density", "=__import__('os')", "=1/0", "=(", "500", "=9**9**9"])
def test_a_cura_formula_that_is_not_arithmetic_is_skipped_with_a_note(value):
    mesh = read_3mf(cura_project([(box(), {})], user=f"infill_sparse_density = {value}"))
    assert mesh.objects[0].setup.infill_percent == 20
    assert "makes no sense" in mesh.notes[0]
