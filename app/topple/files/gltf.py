"""Reads glTF and GLB files: the default scene as a viewer shows it before any animation, in metres with y up."""

from dataclasses import replace
from pathlib import Path

from topple.files.gltf_data import Document
from topple.files.gltf_scene import GltfScene
from topple.geometry.mesh import Mesh


def read_gltf(data: bytes, folder: Path | None = None) -> Mesh:
    """Return the default scene of a glTF or GLB file as one mesh. External buffers are sought in `folder`."""
    document = Document(data, folder)
    mesh = GltfScene(document).mesh()
    if not (document.json.get("animations") and document.json.get("nodes")):
        return mesh
    from topple.files.gltf_clips import read_clips

    return replace(mesh, clips=read_clips(document))
