"""Slicer projects, put together without any of Topple's code."""

import json

import numpy as np

from model_files import mesh_xml, threemf

PRUSA = {
    "layer_height": 0.2,
    "first_layer_height": 0.3,
    "perimeters": 3,
    "extrusion_width": 0.45,
    "external_perimeter_extrusion_width": 0.4,
    "top_solid_layers": 5,
    "bottom_solid_layers": 4,
    "fill_density": "15%",
    "solid_infill_below_area": 70,
    "nozzle_diameter": "0.4,0.6",
    "filament_type": "PETG;FLEX",
    "filament_density": "1.3,1.1",
}
BAMBU = {
    "layer_height": "0.2",
    "wall_loops": "2",
    "line_width": "0.42",
    "inner_wall_line_width": "0.45",
    "top_shell_layers": "3",
    "top_shell_thickness": "1",
    "bottom_shell_layers": "3",
    "sparse_infill_density": "12%",
    "minimum_sparse_infill_area": "15",
    "nozzle_diameter": ["0.4"],
    "filament_type": ["PLA", "PA6-CF"],
    "filament_density": ["1.26", "1.09"],
}


def metadata(values):
    return "".join(f'<metadata key="{key}" value="{value}"/>' for key, value in values.items())


def item(number, x=0, extra=""):
    return f'<item objectid="{number}" transform="1 0 0 0 1 0 0 0 1 {x} 0 0" {extra}/>'


def components(*numbers):
    return "<components>" + "".join(f'<component objectid="{each}"/>' for each in numbers) + "</components>"


def height_ranges(place, *ranges):
    text = ""
    for low, high, values in ranges:
        options = "".join(f'<option opt_key="{key}">{value}</option>' for key, value in values.items())
        text += f'<range min_z="{low}" max_z="{high}">{options}</range>'
    return f'<objects><object id="{place}">{text}</object></objects>'


def prusa_project(objects, items=None, more_objects=(), ranges=None, **settings):
    """Each object is its own settings and then its volumes, each a mesh with settings."""
    meshes, config = [], ""
    for number, (own, *volumes) in enumerate(objects, 1):
        vertices, faces, listed = [], [], ""
        for (points, triangles), values in volumes:
            span = f'firstid="{len(faces)}" lastid="{len(faces) + len(triangles) - 1}"'
            listed += f"<volume {span}>{metadata(values)}</volume>"
            faces += list(np.array(triangles) + len(vertices))
            vertices += list(points)
        meshes.append(mesh_xml((vertices, faces)))
        config += f'<object id="{number}">{metadata(own)}{listed}</object>'
    others = {
        "Metadata/Slic3r_PE_model.config": f"<config>{config}</config>",
        "Metadata/Slic3r_PE.config": "".join(f"; {key} = {value}\r\n" for key, value in (PRUSA | settings).items()),
    }
    if ranges:
        others["Metadata/Prusa_Slicer_layer_config_ranges.xml"] = ranges
    items = items or "".join(item(number + 1, 100 * number) for number in range(len(objects)))
    return threemf([*meshes, *more_objects], items, others=others)


def bambu_project(own, parts, plates="", copies=1, others=None, **settings):
    """One object, whose parts are each a mesh, a subtype and settings. Its id follows theirs."""
    number = len(parts) + 1
    listed = "".join(
        f'<part id="{place}" subtype="{kind}">{metadata(values)}</part>'
        for place, (_, kind, values) in enumerate(parts, 1)
    )
    config = f'<config><object id="{number}">{metadata(own)}{listed}</object>{plates}</config>'
    files = {"Metadata/model_settings.config": config, "Metadata/project_settings.config": json.dumps(BAMBU | settings)}
    return threemf(
        [*(mesh_xml(mesh) for mesh, _, _ in parts), components(*range(1, number))],
        "".join(item(number, 300 * copy) for copy in range(copies)),
        others=files | (others or {}),
    )


def cura_project(objects, user="", quality="layer_height = 0.12\nwall_thickness = =line_width*3"):
    """Each object is a mesh and its own settings. `user` and `quality` are lines of those two containers."""
    stack = "[metadata]\nposition = 0\n[containers]\n0 = {}\n1 = empty_quality_changes\n4 = {}\n7 = my printer\n"
    material = "<metadata><name><material>PETG</material></name></metadata><properties><density>1.29</density>"
    others = {
        "Cura/My printer.global.cfg": stack.format("fine", "empty_material"),
        "Cura/left #2.extruder.cfg": stack.format("left #2_user", "generic_petg_175_my_printer"),
        "Cura/left #2_user.inst.cfg": f"[values]\n{user}",
        "Cura/fine.inst.cfg": f"[values]\n{quality}",
        "Cura/my printer.def.json": json.dumps({"overrides": {"machine_nozzle_size": {"default_value": 0.6}}}),
        "Cura/generic_petg_175.xml.fdm_material": f"<fdmmaterial>{material}</properties></fdmmaterial>",
    }
    bodies = []
    for mesh, values in objects:
        own = "".join(f'<metadata name="cura:{key}">{value}</metadata>' for key, value in values.items())
        bodies.append(f"<metadatagroup>{own}</metadatagroup>{mesh_xml(mesh)}")
    return threemf(bodies, "".join(item(number + 1) for number in range(len(bodies))), others=others)
