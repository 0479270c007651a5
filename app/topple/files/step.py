"""Reads STEP files, which cascadio (Open CASCADE) tessellates in a child process."""

from dataclasses import replace

from topple.files.child_process import read_in_child_process
from topple.files.gltf import read_gltf
from topple.files.refusals import cut_off, damaged
from topple.geometry.mesh import Mesh


def read_step(data: bytes) -> Mesh:
    """Return the tessellated shapes of a STEP file, in millimetres with z up."""
    if b"END-ISO-10303" not in data[-2000:].upper():
        raise cut_off("it lacks the last line of a STEP file")
    return read_in_child_process(_tessellate, data, format_name="STEP", library="cascadio")


def _tessellate(data: bytes) -> Mesh:
    """Convert STEP to glTF with cascadio and return that as a mesh. This runs in the child process."""
    import cascadio

    # With this angle between facets, a cylinder keeps 99.9% of its volume.
    scene = cascadio.load(data, "step", tol_linear=0.01, tol_angular=0.15, tol_relative=True)
    if not scene:
        raise damaged("the STEP reader finds no shape in it")
    mesh = read_gltf(scene)
    return replace(mesh, vertices=mesh.vertices * 1000, units="mm", up="z", up_declared=False)
