"""Reads glTF and GLB files: the default scene as a viewer shows it before any animation, in metres with y up."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from topple.files.gltf_data import Document
from topple.files.gltf_scene import GltfScene
from topple.geometry.mesh import Mesh


def read_gltf(data: bytes, folder: Path | None = None) -> Mesh:
    """Return the default scene of a glTF or GLB file as one mesh. External buffers are sought in `folder`."""
    return _mesh_of(Document(data, folder))


def read_vrm(data: bytes, folder: Path | None = None) -> Mesh:
    """Return an avatar so that it faces +z, as glTF's figures do. Before VRM 1.0 they were saved facing -z."""
    mesh = _mesh_of(document := Document(data, folder))
    is_backwards = "VRM" in document.json.get("extensions", ()) and not mesh.clips
    return mesh.transformed(np.diag([-1.0, 1, -1, 1])) if is_backwards else mesh


def _mesh_of(document: Document) -> Mesh:
    mesh = GltfScene(document).mesh()
    if not (document.json.get("animations") and document.json.get("nodes")):
        return mesh
    from topple.files.gltf_clips import read_clips

    return replace(mesh, clips=read_clips(document))
