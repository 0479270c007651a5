"""Reads the colours of a STEP file's bodies and faces, which Open CASCADE passes on in the GLB that it makes."""

from topple.files.child_process import read_in_child_process
from topple.files.colours import gltf
from topple.files.colours.side_files import SideFiles
from topple.files.step import as_glb
from topple.files.step_visibility import without_hidden_bodies
from topple.geometry.appearance import Appearance


def read_appearance(data: bytes, sides: SideFiles) -> Appearance | None:
    """Return the colours of the visible shapes. A file that names none is not tessellated again."""
    if b"COLOUR" not in data:
        return None
    return gltf.read_appearance(read_in_child_process(_visible, data, format_name="STEP", library="cascadio"), sides)


def _visible(data: bytes) -> bytes:
    return as_glb(without_hidden_bodies(data).data)
