"""Writing a solid, given in millimetres with z up, so that each format opens at that size and way up."""

import io
import zipfile
from pathlib import Path

import numpy as np

from topple.arrays import Floats, Ints
from topple.choices import EXPORT_FORMATS
from topple.errors import ToppleError
from topple.progress import checkpoint
from topple.space import up_frame

Arrays = tuple[Floats, Ints]
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_BLOCK = 20_000


def check_format(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in EXPORT_FORMATS:
        raise ToppleError(f"Cannot export {path.name}; give a name that ends in {', '.join(EXPORT_FORMATS)}.")
    return suffix


def encode(suffix: str, solid: Arrays, modifier: Arrays | None, printed: tuple[float, float] | None) -> bytes:
    """`modifier` is a region of full infill, and `printed` the wall and the infill elsewhere."""
    vertices, faces = solid
    if suffix == ".3mf":
        return _threemf(solid, modifier, printed)
    if suffix == ".obj":
        return b"# units: mm\n# up: z\n" + _rows(b"v %.9g %.9g %.9g\n", vertices) + _rows(b"f %d %d %d\n", faces + 1)
    import trimesh

    if suffix == ".stl":
        return trimesh.exchange.stl.export_stl(trimesh.Trimesh(vertices, faces, process=False))
    # A node does the scaling to metres, as rounding the positions again could merge some.
    scene = trimesh.Scene()
    upright = trimesh.Trimesh(vertices @ up_frame("y"), faces, process=False)
    scene.add_geometry(upright, node_name="Model", transform=np.diag([0.001] * 3 + [1]))
    return bytes(scene.export(file_type="glb"))  # type: ignore[no-untyped-call]


def _rows(pattern: bytes, rows: Floats | Ints) -> bytes:
    blocks = []
    for block in np.array_split(rows, len(rows) // _BLOCK + 1):
        checkpoint()
        blocks.append(pattern * len(block) % tuple(block.ravel().tolist()))
    return b"".join(blocks)


def _threemf(solid: Arrays, modifier: Arrays | None, printed: tuple[float, float] | None) -> bytes:
    vertices, faces = solid
    entries = {}
    if modifier and printed:
        entries["Metadata/Slic3r_PE_model.config"] = _slicer_settings(len(faces), len(modifier[1]), *printed)
        vertices, faces = np.vstack([vertices, modifier[0]]), np.vstack([faces, modifier[1] + len(vertices)])
    entries["[Content_Types].xml"] = (
        f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
        '<Default Extension="config" ContentType="text/xml"/></Types>'
    ).encode()
    entries["_rels/.rels"] = (
        f'<Relationships xmlns="{_PACKAGE}/relationships"><Relationship Target="/3D/3dmodel.model" Id="model" '
        'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
    ).encode()
    entries["3D/3dmodel.model"] = (
        b'<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">\n'
        b'<resources><object id="1" type="model"><mesh>\n<vertices>\n%b</vertices>\n<triangles>\n%b</triangles>\n'
        b'</mesh></object></resources>\n<build><item objectid="1"/></build>\n</model>\n'
    ) % (
        _rows(b'<vertex x="%.9g" y="%.9g" z="%.9g"/>\n', vertices),
        _rows(b'<triangle v1="%d" v2="%d" v3="%d"/>\n', faces),
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in sorted(entries.items(), reverse=True):
            archive.writestr(name, b'<?xml version="1.0" encoding="UTF-8"?>\n' + content)
    return buffer.getvalue()


def _slicer_settings(solid_faces: int, modifier_faces: int, wall_mm: float, infill: float) -> bytes:
    """PrusaSlicer keeps all of an object's volumes in one mesh, and names their ranges of triangles here."""

    def settings(owner: str, **values: object) -> str:
        return "".join(f'<metadata type="{owner}" key="{key}" value="{value}"/>' for key, value in values.items())

    # Perimeters are about 0.45 mm wide, and full infill needs a pattern that can be full.
    whole = settings("object", fill_density=f"{100 * infill:g}%", perimeters=max(1, round(wall_mm / 0.45)))
    part = settings("volume", name="Model", volume_type="ModelPart")
    full = settings(
        "volume",
        name="Full infill",
        volume_type="ParameterModifier",
        fill_density="100%",
        fill_pattern="rectilinear",
    )
    return (
        f'<config><object id="1" instances_count="1">{whole}'
        f'<volume firstid="0" lastid="{solid_faces - 1}">{part}</volume>'
        f'<volume firstid="{solid_faces}" lastid="{solid_faces + modifier_faces - 1}">{full}</volume>'
        "</object></config>"
    ).encode()
