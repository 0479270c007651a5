"""Writes a solid, given in millimetres with z up, so that each format opens at that size and the same way up."""

import io
import zipfile
from pathlib import Path

import numpy as np

from topple.common.blocks import map_blocks
from topple.common.choices import EXPORT_FORMATS
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, concatenate_meshes
from topple.geometry.transforms import normalize_rows, up_frame

Arrays = tuple[Floats, Ints]
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_BLOCK_ROWS = 20_000
_PERIMETER_WIDTH_MM = 0.45  # About what a slicer lays down.
_MODIFIER_NAME = "Full infill"
_MODIFIER_SETTINGS = {"volume_type": "ParameterModifier", "fill_density": "100%", "fill_pattern": "rectilinear"}


def check_format(path: Path) -> str:
    """Return a path's suffix in lower case. Raises ToppleError if Topple cannot export that format."""
    if (suffix := path.suffix.lower()) not in EXPORT_FORMATS:
        raise ToppleError(f"Cannot export {path.name}; give a name that ends in {', '.join(EXPORT_FORMATS)}.")
    return suffix


def encode_model(
    suffix: str, parts: dict[str, Arrays], modifier: Arrays | None = None, printed: tuple[float, float] | None = None
) -> bytes:
    """Return the bytes of a model file that holds the named parts. For STL there must be exactly one.

    Only 3MF keeps `modifier`, a region of full infill, and `printed`, the wall in mm and the infill share elsewhere.
    """
    if suffix == ".3mf":
        return _encode_3mf(parts, modifier, printed)
    if suffix == ".obj":
        text, first_index = [b"# units: mm\n# up: z\n"], 1
        for name, (vertices, faces) in parts.items():
            text += [
                f"o {name}\n".encode(),
                _format_rows(b"v %.9g %.9g %.9g\n", vertices),
                _format_rows(b"f %d %d %d\n", faces + first_index),
            ]
            first_index += len(vertices)
        return b"".join(text)
    if suffix == ".stl":
        (only,) = parts.values()
        return _encode_stl(*only)
    import trimesh

    scene = trimesh.Scene()
    for name, (vertices, faces) in parts.items():
        # A node does the scaling to metres, as rounding the positions again could merge some.
        upright = trimesh.Trimesh(vertices @ up_frame("y"), faces, process=False)
        scene.add_geometry(upright, node_name=name, geom_name=name, transform=np.diag([0.001] * 3 + [1]))
    return bytes(scene.export(file_type="glb"))  # type: ignore[no-untyped-call]


def _format_rows(pattern: bytes, rows: Floats | Ints) -> bytes:
    """Return the rows of an array, each formatted by the % `pattern`, as one text."""
    blocks = []
    for block in np.array_split(rows, len(rows) // _BLOCK_ROWS + 1):
        checkpoint()
        blocks.append(pattern * len(block) % tuple(block.ravel().tolist()))
    return b"".join(blocks)


def _encode_stl(vertices: Floats, faces: Ints) -> bytes:
    """Return a binary STL. It is filled block by block, in a fraction of the time and memory that trimesh takes."""
    records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])

    def fill(block: slice) -> None:
        records["corners"][block] = vertices.take(faces[block], axis=0)
        a, b, c = vertices.take(faces[block].T, axis=0)
        records["normal"][block] = normalize_rows(np.cross(b - a, c - a))

    map_blocks(fill, len(faces), _BLOCK_ROWS)
    return b"".join([bytes(80), len(faces).to_bytes(4, "little"), records.data])


def _encode_3mf(parts: dict[str, Arrays], modifier: Arrays | None, printed: tuple[float, float] | None) -> bytes:
    """Return a 3MF archive of one object, whose volumes are the parts and the modifier."""
    volumes = parts | ({_MODIFIER_NAME: modifier} if modifier else {})
    vertices, faces = concatenate_meshes(volumes.values())
    entries = {}
    if len(volumes) > 1:
        sizes = {name: len(own) for name, (_, own) in volumes.items()}
        entries["Metadata/Slic3r_PE_model.config"] = _slicer_settings(sizes, printed if modifier else None)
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
        _format_rows(b'<vertex x="%.9g" y="%.9g" z="%.9g"/>\n', vertices),
        _format_rows(b'<triangle v1="%d" v2="%d" v3="%d"/>\n', faces),
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in sorted(entries.items(), reverse=True):
            archive.writestr(name, b'<?xml version="1.0" encoding="UTF-8"?>\n' + content)
    return buffer.getvalue()


def _slicer_settings(sizes: dict[str, int], printed: tuple[float, float] | None) -> bytes:
    """Return PrusaSlicer's config XML for volumes with the given numbers of triangles.

    PrusaSlicer keeps all of an object's volumes in one mesh, and names their ranges of triangles here.
    """

    def settings(owner: str, **values: object) -> str:
        return "".join(f'<metadata type="{owner}" key="{key}" value="{value}"/>' for key, value in values.items())

    text, first = "", 0
    if printed:
        wall_mm, infill = printed
        perimeters = max(1, round(wall_mm / _PERIMETER_WIDTH_MM))
        text = settings("object", fill_density=f"{100 * infill:g}%", perimeters=perimeters)
    for name, size in sizes.items():
        own = settings(
            "volume", name=name, **_MODIFIER_SETTINGS if name == _MODIFIER_NAME else {"volume_type": "ModelPart"}
        )
        text += f'<volume firstid="{first}" lastid="{first + size - 1}">{own}</volume>'
        first += size
    return f'<config><object id="1" instances_count="1">{text}</object></config>'.encode()
