"""Reads one take of an FBX file, in the child process. ufbx bakes its curves, layers and pivots into linear keys."""

from typing import Any

import numpy as np

from topple.files.fbx_scene import LOAD_OPTIONS, as_list, as_matrix, keep_alive, scene_nodes, unit_and_scale
from topple.files.refusals import damaged_clip
from topple.files.scene import Shape, flatten, joined_binding
from topple.geometry.arrays import Floats, Ints, ragged_indices
from topple.geometry.keyframes import Track, Tracks
from topple.geometry.rig import Binding, Morph, Motion, bind

_KEYS_PER_SECOND, _MOST_KEYS = 120, 20_000


def bake_motion(data: bytes, index: int) -> Motion:
    """Return the motion of a take, whose time starts at 0."""
    import ufbx

    helpers = ufbx.InheritModeHandling.HELPER_NODES  # So that every node simply inherits its parent's matrix.
    scene = keep_alive(ufbx.load_memory(data, evaluate_skinning=True, inherit_mode_handling=helpers, **LOAD_OPTIONS))
    take, nodes = as_list(scene.anim_stacks)[index], as_list(scene.nodes)
    anim, duration = keep_alive(take.anim), take.time_end - take.time_begin
    rate = min(_KEYS_PER_SECOND, _MOST_KEYS / duration)
    baked = as_list(keep_alive(ufbx.bake_anim(scene, anim, resample_rate=rate, minimum_sample_rate=rate)).nodes)
    roots, fields = scene_nodes(scene, _binding)
    rests = [node.local_transform for node in nodes]
    translations, rotations, scales = (np.array([each[column] for each in rests], float) for column in range(3))

    channels, times = as_list(scene.blend_channels), np.linspace(0, duration, int(duration * rate) + 2).tolist()
    is_extrapolated = _extrapolates(take)

    def tracks(kind: str) -> list[Track]:
        found = []
        for each in baked:
            keys = {key.time - take.time_begin: key.value for key in as_list(getattr(each, f"{kind}_keys"))}
            if is_extrapolated:  # ufbx bakes a curve only between its keys, but it evaluates one anywhere.
                node = nodes[each.typed_id]
                keys = {
                    at: getattr(ufbx.evaluate_transform(anim, node, take.time_begin + at), kind)
                    for at in sorted({*keys, *times})
                }
            if keys:
                found.append(_track(each.typed_id, list(keys), list(keys.values())))
        return found

    weights = [
        _track(each.typed_id, times, [[each.evaluate_blend_weight(anim, take.time_begin + at)] for at in times])
        for each in channels
    ]
    # A unit that Topple has no name for is scaled to millimetres, by one more node above all the others.
    _, size = unit_and_scale(scene)
    parents = [len(nodes) if (parent := keep_alive(node.parent)) is None else parent.typed_id for node in nodes]
    return Motion(
        flatten(roots, **fields),
        joined_binding(roots),
        np.array([*parents, -1]),
        Tracks(np.vstack([translations, [0, 0, 0]]), tracks("translation")),
        Tracks(np.vstack([rotations, [0, 0, 0, 1]]), tracks("rotation"), are_rotations=True),
        Tracks(np.vstack([scales, [size] * 3]), tracks("scale")),
        Tracks(np.zeros((len(channels), 1)), weights),
    )


def _extrapolates(take: Any) -> bool:
    """Return whether the take runs past the keys of a curve that goes on moving there, as a cycle does."""
    import ufbx

    still = ufbx.ExtrapolationMode.CONSTANT
    values = (value for layer in as_list(take.layers) for value in as_list(layer.anim_values))
    return any(
        (curve.min_time > take.time_begin and keep_alive(curve.pre_extrapolation).mode != still)
        or (curve.max_time < take.time_end and keep_alive(curve.post_extrapolation).mode != still)
        for value in values
        for curve in as_list(value.curves)
        if curve is not None
    )


def _track(row: int, times: list[float], values: list[Any]) -> Track:
    track = Track(row, np.array(times, float), np.array(values, float))
    if not (np.isfinite(track.times).all() and np.isfinite(track.values).all()):
        raise damaged_clip()
    return track


def _binding(node: Any, mesh: Any, shape: Shape) -> Binding:
    """Return how a mesh follows its skin and its blend shapes, or a NURBS surface its node."""
    holder = node.typed_id, as_matrix(node.geometry_to_node)
    if mesh is None:
        return bind(shape.vertices, holder, None, ())
    points, morphs = np.array(list(keep_alive(mesh.vertices)), float), []
    for channel in (each for deformer in as_list(mesh.blend_deformers) for each in as_list(deformer.channels)):
        if (target := keep_alive(channel.target_shape)) is not None:
            vertices = np.array(list(keep_alive(target.offset_vertices)), int)
            offsets = np.array(list(keep_alive(target.position_offsets)), float).reshape(-1, 3)
            shares = np.array(list(keep_alive(target.offset_weights)), float)[: len(offsets), None]
            offsets[: len(shares)] *= shares  # Blender's vertex group for a shape key.
            morphs.append(Morph(channel.typed_id, vertices[vertices < len(points)], offsets[vertices < len(points)]))
    skins = as_list(mesh.skin_deformers)
    return bind(points, holder, _skin(skins[0], len(points)) if skins else None, morphs)


def _skin(deformer: Any, count: int) -> tuple[Ints, Floats, Ints, Floats] | None:
    """Return each vertex's bones and weights, and each bone's node and matrix."""
    clusters = [
        each for each in as_list(deformer.clusters) if keep_alive(each.bone_node) is not None and each.num_weights
    ]
    rows = [
        (vertex, bone, weight)
        for bone, each in enumerate(clusters)
        for vertex, weight in zip(keep_alive(each.vertices), keep_alive(each.weights), strict=False)
        if vertex < count
    ]
    if not rows:
        return None
    vertex, bone, weight = (np.array(each) for each in zip(*sorted(rows), strict=True))
    _, place = ragged_indices(np.bincount(vertex))
    bones, weights = np.zeros((count, place.max() + 1), int), np.zeros((count, place.max() + 1))
    bones[vertex, place], weights[vertex, place] = bone, weight
    nodes = np.array([keep_alive(each.bone_node).typed_id for each in clusters])
    return bones, weights, nodes, np.array([as_matrix(each.geometry_to_bone) for each in clusters])
