"""Writes a 3MF file in the form that one slicer reads, with its print settings, modifiers and pauses.

Each slicer prints another's modifier as a solid block. The forms follow their readers: PrusaSlicer's `3mf.cpp`, the
`bbs_3mf.cpp` of Bambu Studio and OrcaSlicer, and Cura's `ThreeMFReader.py` with libSavitar.
"""

import io
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from topple.files.slicer_profiles import USUAL_LINE_WIDTH_MM
from topple.files.text import format_rows
from topple.geometry.arrays import Arrays, concatenate_meshes
from topple.geometry.print_objects import Modifier

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_CURA = "http://software.ultimaker.com/xml/cura/3mf/2015/10"
_PAUSE = 'type="1" extruder="1" color="" extra="Put the ballast in"'


@dataclass(frozen=True)
class PrintJob:
    """What a slicer should know beside the shape. None leaves a setting to the user's profile."""

    slicer: str = "prusa"
    wall_mm: float | None = None
    infill_percent: float | None = None
    modifiers: tuple[Modifier, ...] = ()
    pauses_mm: tuple[float, ...] = ()
    top_mm: float | None = None  # The least thickness of the solid top.


class _Volume(NamedTuple):
    name: str
    mesh: Arrays
    modifier: Modifier | None = None


def encode_3mf(parts: Mapping[str, Arrays], job: PrintJob) -> bytes:
    """Return the archive of one object, whose volumes are the parts and the modifiers."""
    volumes = [_Volume(name, mesh) for name, mesh in parts.items()] + [
        _Volume("Full infill" if each.infill_percent == 100 else "Modifier", (each.vertices, each.faces), each)
        for each in job.modifiers
    ]
    entries = {"prusa": _for_prusa, "cura": _for_cura}.get(job.slicer, _for_bambu)(volumes, job)
    entries["[Content_Types].xml"] = (
        f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
        '<Default Extension="config" ContentType="text/xml"/><Default Extension="xml" ContentType="text/xml"/></Types>'
    ).encode()
    entries["_rels/.rels"] = (
        f'<Relationships xmlns="{_PACKAGE}/relationships"><Relationship Target="/3D/3dmodel.model" Id="model" '
        'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
    ).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in sorted(entries.items(), reverse=True):
            archive.writestr(name, b'<?xml version="1.0" encoding="UTF-8"?>\n' + content)
    return buffer.getvalue()


def _for_prusa(volumes: list[_Volume], job: PrintJob) -> dict[str, bytes]:
    """PrusaSlicer keeps all of an object's volumes in one mesh, and names their ranges of triangles."""

    def settings(owner: str, source: PrintJob | Modifier | None, **more: str) -> str:
        values = more | _slic3r_settings(source, "perimeters", "fill_density", {"fill_pattern": "rectilinear"})
        return "".join(
            f'<metadata type="{owner}" key="{key}" value={_quoted(value)}/>' for key, value in values.items()
        )

    entries = _model([_object(1, concatenate_meshes([each.mesh for each in volumes]))])
    text, first = settings("object", job, **_top(job, "top_solid_min_thickness")), 0
    if text or len(volumes) > 1:
        for name, (_, faces), modifier in volumes:
            own = settings("volume", modifier, name=name, volume_type="ParameterModifier" if modifier else "ModelPart")
            text += f'<volume firstid="{first}" lastid="{first + len(faces) - 1}">{own}</volume>'
            first += len(faces)
        config = f'<config><object id="1" instances_count="1">{text}</object></config>'
        entries["Metadata/Slic3r_PE_model.config"] = config.encode()
    if pauses := "".join(f'<code print_z="{z:g}" {_PAUSE} gcode="M601"/>' for z in job.pauses_mm):
        codes = f'<custom_gcodes_per_print_z>{pauses}<mode value="SingleExtruder"/></custom_gcodes_per_print_z>'
        entries["Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml"] = codes.encode()
    return entries


def _for_bambu(volumes: list[_Volume], job: PrintJob) -> dict[str, bytes]:
    """Bambu Studio and OrcaSlicer make each volume a component, and give its kind in a file of settings.

    They drop the pauses of a file that has no project settings, and those would replace the user's presets.
    """

    def settings(name: str, source: PrintJob | Modifier | None, **more: str) -> str:
        values = _slic3r_settings(source, "wall_loops", "sparse_infill_density", {"sparse_infill_pattern": "zig-zag"})
        return "".join(
            f'<metadata key="{key}" value={_quoted(each)}/>' for key, each in {"name": name, **values, **more}.items()
        )

    objects = [_object(number, each.mesh) for number, each in enumerate(volumes, 1)]
    entries = _model([*objects, _group(len(objects))])
    parts = "".join(
        f'<part id="{number}" subtype="{"modifier" if modifier else "normal"}_part">{settings(name, modifier)}</part>'
        for number, (name, _, modifier) in enumerate(volumes, 1)
    )
    own = settings("Model", job, **_top(job, "top_shell_thickness"))
    config = f'<config><object id="{len(objects) + 1}">{own}{parts}</object></config>'
    entries["Metadata/model_settings.config"] = config.encode()
    return entries


def _for_cura(volumes: list[_Volume], job: PrintJob) -> dict[str, bytes]:
    """Cura keeps each mesh's settings in the mesh's own object. It has no place for a pause."""
    objects = []
    for number, (name, mesh, modifier) in enumerate(volumes, 1):
        source = modifier or job
        values = {"wall_thickness": source.wall_mm, "infill_sparse_density": source.infill_percent}
        said = {key: f"{value:g}" for key, value in values.items() if value is not None}
        if source.infill_percent is not None:
            said["gradual_infill_steps"] = "0"  # Steps in the user's profile would thin the infill that was weighed.
        if modifier:
            said["cutting_mesh" if modifier.wall_mm else "infill_mesh"] = "True"
        else:
            said |= _top(job, "top_thickness")
        own = "".join(
            f'<metadata name="cura:{key}" preserve="true" type="xs:string">{each}</metadata>'
            for key, each in said.items()
        )
        objects.append(_object(number, mesh, name, f"<metadatagroup>{own}</metadatagroup>" if own else ""))
    return _model([*objects, _group(len(objects))], f' xmlns:cura="{_CURA}"')


def _top(job: PrintJob, key: str) -> dict[str, str]:
    """Return the thickness of the top under a slicer's key, if the job has one."""
    return {key: f"{job.top_mm:g}"} if job.top_mm else {}


def _slic3r_settings(
    source: PrintJob | Modifier | None, walls: str, infill: str, if_full: dict[str, str]
) -> dict[str, str]:
    """Return the wall and the infill under the given keys. Full infill needs a pattern that can be solid."""
    values = {}
    if source and source.infill_percent is not None:
        values = {infill: f"{source.infill_percent:g}%"} | (if_full if source.infill_percent == 100 else {})
    if source and source.wall_mm:
        values[walls] = str(max(1, round(source.wall_mm / USUAL_LINE_WIDTH_MM)))
    return values


def _object(number: int, mesh: Arrays, name: str = "", settings: str = "") -> bytes:
    named = f" name={_quoted(name)}" if name else ""
    return b"%b<mesh>\n<vertices>\n%b</vertices>\n<triangles>\n%b</triangles>\n</mesh></object>\n" % (
        f'<object id="{number}"{named} type="model">{settings}'.encode(),
        format_rows(b'<vertex x="%.9g" y="%.9g" z="%.9g"/>\n', mesh[0]),
        format_rows(b'<triangle v1="%d" v2="%d" v3="%d"/>\n', mesh[1]),
    )


def _group(count: int) -> bytes:
    """Return the object whose components are the first `count`."""
    components = "".join(f'<component objectid="{number}"/>' for number in range(1, count + 1))
    return f'<object id="{count + 1}" type="model"><components>{components}</components></object>\n'.encode()


def _model(objects: Iterable[bytes], attributes: str = "") -> dict[str, bytes]:
    """Return the entry of a model that builds the last of its objects."""
    objects = list(objects)
    start = f'<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"{attributes}>\n<resources>'
    end = f'</resources>\n<build><item objectid="{len(objects)}"/></build>\n</model>\n'
    return {"3D/3dmodel.model": b"".join([start.encode(), *objects, end.encode()])}


def _quoted(text: str) -> str:
    """Return a text as an attribute's value. The standard library's `quoteattr` would load its whole web client."""
    return '"' + escape(text).replace("\n", "&#10;").replace("\r", "&#13;").replace("\t", "&#9;") + '"'
