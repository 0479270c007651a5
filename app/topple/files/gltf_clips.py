"""Reads the animations of a glTF file: the motion of nodes, and so of skins, and the weights of morph targets."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import get_args

import numpy as np

from topple.common.errors import ToppleError
from topple.files.gltf_data import Document, Json
from topple.files.gltf_scene import GltfScene, surface_primitives
from topple.files.refusals import MALFORMED, damaged_clip
from topple.files.scene import Shape, joined_binding
from topple.geometry.arrays import Floats
from topple.geometry.keyframes import Interpolation, Track, Tracks
from topple.geometry.mesh import Clip, Mesh
from topple.geometry.rig import Binding, Morph, Motion, bind, named_clips
from topple.geometry.transforms import decompose_matrix

_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def read_clips(document: Document) -> tuple[Clip, ...]:
    """Return the document's animations. Nothing but their names and lengths is read until one is loaded."""
    animations, scene = document.json["animations"], _RiggedScene(document)
    if not isinstance(animations, list):
        return ()
    animations = [each if isinstance(each, dict) else {} for each in animations]
    return named_clips(
        Clip(str(each.get("name", "")), _duration(document, each), cache(partial(scene.motion, each)))
        for each in animations
    )


def _duration(document: Document, animation: Json) -> float:
    """Return the time of the last key, or 0 if it cannot be told, as loading the clip will then refuse it."""
    with suppress(ToppleError, *MALFORMED):
        inputs = {sampler["input"] for sampler in animation["samplers"]}
        ends = [(document.item("accessors", each).get("max") or [document.array(each).max()])[0] for each in inputs]
        if 0 <= (end := float(f"{max(ends):.7g}")) < np.inf:
            return end
    return 0.0


class _RiggedScene(GltfScene):
    """The default scene, with a binding for every shape."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._first_weight_row: dict[int, int] = {}
        self._weight_counts: dict[int, int] = {}
        self._rest_weights: list[float] = []

    def motion(self, animation: Json) -> Motion:
        try:
            with np.errstate(all="ignore"):
                mesh, binding = self._rig
                tracks: dict[str, list[Track]] = {path: [] for path in (*_REST, "weights")}
                for channel in animation["channels"]:
                    if (target := channel["target"]).get("path") in tracks and "node" in target:
                        self._item("nodes", target["node"])
                        sampler = animation["samplers"][channel["sampler"]]
                        tracks[target["path"]] += self._tracks(sampler, target["node"], target["path"])
                nodes = self._document.json["nodes"]
                translations, rotations, scales = (
                    np.array(each, float) for each in zip(*map(_rest_of, nodes), strict=True)
                )
                return Motion(
                    mesh,
                    binding,
                    np.array([self._parents.get(index, -1) for index in range(len(nodes))]),
                    Tracks(translations, tracks["translation"]),
                    Tracks(rotations, tracks["rotation"], are_rotations=True),
                    Tracks(scales, tracks["scale"]),
                    Tracks(np.array(self._rest_weights, float).reshape(-1, 1), tracks["weights"]),
                )
        except (ToppleError, *MALFORMED) as error:
            raise damaged_clip() from error

    @cached_property
    def _rig(self) -> tuple[Mesh, Binding]:
        return self.mesh(), joined_binding(self.roots)

    def _tracks(self, sampler: Json, node: int, path: str) -> list[Track]:
        """Return a sampler's track or, for morph weights, one for each target."""
        times, kind = self._array(sampler["input"]).astype(float).ravel(), sampler.get("interpolation", "LINEAR")
        if path == "weights" and not self._weight_counts.get(node):
            return []
        columns = self._weight_counts[node] if path == "weights" else len(_REST[path])
        shape = (len(times), 3, columns) if kind == "CUBICSPLINE" else (len(times), columns)
        values = self._array(sampler["output"]).astype(float).reshape(shape)
        is_sound = len(times) and np.isfinite(times).all() and np.isfinite(values).all() and (np.diff(times) >= 0).all()
        if not is_sound or kind not in get_args(Interpolation):
            raise damaged_clip()
        if path != "weights":
            return [Track(node, times, values, kind)]
        return [Track(self._first_weight_row[node] + each, times, values[..., [each]], kind) for each in range(columns)]

    def _shapes_of(self, index: int, instance: Floats) -> list[Shape]:
        node = self._item("nodes", index)
        mesh, shapes = self._item("meshes", node["mesh"]), []
        if index not in self._first_weight_row:
            count = max((len(each.get("targets", ())) for each in mesh["primitives"]), default=0)
            self._first_weight_row[index], self._weight_counts[index] = len(self._rest_weights), count
            self._rest_weights += [*(node.get("weights") or mesh.get("weights", ())), *[0] * count][:count]
        for primitive, at_rest in zip(surface_primitives(mesh), super()._shapes_of(index, instance), strict=True):
            attributes, faces = self._read_primitive(primitive)
            used, morphs = np.unique(faces), []
            for row, target in enumerate(primitive.get("targets", ()), self._first_weight_row[index]):
                if "POSITION" in target:
                    offsets = self._array(target["POSITION"])[used].astype(float)
                    morphs.append(Morph(row, moved := np.flatnonzero(offsets.any(axis=1)), offsets[moved]))
            attributes = {name: rows[used] for name, rows in attributes.items()}
            skin = self._read_skin(attributes, index) if "skin" in node and "JOINTS_0" in attributes else None
            binding = bind(attributes["POSITION"].astype(float), (index, instance), skin, morphs)
            shapes.append(replace(at_rest, binding=binding))
        return shapes


def _rest_of(node: Json) -> tuple[Floats, ...]:
    """Return a node's translation, rotation and scale."""
    if "matrix" in node:
        return decompose_matrix(np.array(node["matrix"], float).reshape(4, 4).T)
    return tuple(np.array(node.get(path, usual), float) for path, usual in _REST.items())
