"""Reads STEP files, which cascadio (Open CASCADE) tessellates in a child process."""

import json
import re
import struct
from dataclasses import replace

from topple.files.child_process import read_in_child_process
from topple.files.gltf import read_gltf
from topple.files.omissions import left_out
from topple.files.refusals import all_hidden, cut_off, damaged
from topple.files.step_entities import missing_entities
from topple.files.step_visibility import without_hidden_bodies
from topple.files.text import decode_name
from topple.geometry.mesh import Mesh

# What Open CASCADE calls a shape that has no name of its own.
_PLACEHOLDER = re.compile(r"|=>.*|NAUO\d+|COMPOUND|COMPSOLID|SOLID|SHELL|FACE")
_CURVE_SET = re.compile(rb"=\s*GEOMETRIC_CURVE_SET\s*\(")
# Open CASCADE reads boundary representations only, and passes over these without a word.
_PROCEDURAL_SOLID = re.compile(
    rb"=\s*(?:(?:CSG|SWEPT_DISK|(?:EXTRUDED|REVOLVED)_(?:AREA|FACE))_SOLID|SOLID_REPLICA)\s*\("
)
_GLB_JSON_START = 20


def read_step(data: bytes) -> Mesh:
    """Return the visible shapes of a STEP file, tessellated, in millimetres with z up."""
    if b"END-ISO-10303" not in data[-2000:].upper():
        raise cut_off("it lacks the last line of a STEP file")
    return read_in_child_process(_tessellate, data, format_name="STEP", library="cascadio")


def _tessellate(data: bytes) -> Mesh:
    """Convert STEP to glTF with cascadio and return that as a mesh. This runs in the child process."""
    visible = without_hidden_bodies(data)
    if visible.is_empty:
        raise all_hidden()
    mesh = read_gltf(_with_product_names(as_glb(visible.data)))
    unread = len(_PROCEDURAL_SOLID.findall(data))
    notes = [
        *left_out("CSG, swept and replicated solids", unread),
        *left_out("Hidden bodies", visible.hidden_count),
        *left_out("Sets of curves", len(_CURVE_SET.findall(data))),
    ]
    if visible.is_doubtful:
        notes.append("It hides single faces or single copies of a part, which may be counted; export it without them.")
    # Open CASCADE drops whatever needs a missing entity, be it a face, a whole body or a unit, without a word.
    if missing := missing_entities(data):
        notes.append(f"It is damaged: entity #{missing[0]} is missing, so parts may be lost or wrong; export it again.")
    return replace(
        mesh,
        vertices=mesh.vertices * 1000,
        units="mm",
        up="z",
        up_declared=False,
        notes=tuple(notes),
        confidence="uncertain" if unread or missing or visible.is_doubtful else mesh.confidence,
    )


def as_glb(data: bytes) -> bytes:
    """Return a STEP file's shapes and colours as a GLB file. This runs in the child process."""
    import cascadio

    # With this angle between facets, a cylinder keeps 99.9% of its volume.
    if not (scene := cascadio.load(data, "step", tol_linear=0.01, tol_angular=0.15, tol_relative=True)):
        raise damaged("the STEP reader finds no shape in it")
    return bytes(scene)


def _with_product_names(glb: bytes) -> bytes:
    """Return the GLB with each node named for its product, or left to take its parent's name.

    Open CASCADE gives a product's name to its mesh, and the name of the place where it is used to the node.
    """
    end = _GLB_JSON_START + int.from_bytes(glb[12:16], "little")
    document = json.loads(decode_name(glb[_GLB_JSON_START:end]))
    meshes, nodes = document.get("meshes", []), document.get("nodes", [])
    for each in meshes + nodes:
        if _PLACEHOLDER.fullmatch(each.get("name", "").strip()):
            each["name"] = ""
    for node in nodes:
        if "mesh" in node:
            node["name"] = meshes[node["mesh"]]["name"] or node["name"]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    length = _GLB_JSON_START + len(text) + len(glb) - end
    return struct.pack("<4sIII4s", b"glTF", 2, length, len(text), b"JSON") + text + glb[end:]
