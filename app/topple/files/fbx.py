"""Reads FBX files with ufbx, in a child process."""

from dataclasses import replace
from functools import cache, partial

from topple.common.errors import ToppleError
from topple.common.processes import CannotStartError
from topple.files.child_process import read_in_child_process
from topple.files.fbx_clips import bake_motion
from topple.files.fbx_scene import LOAD_OPTIONS, as_list, keep_alive, scene_nodes
from topple.files.refusals import damaged_clip
from topple.files.scene import flatten
from topple.geometry.mesh import Clip, Mesh
from topple.geometry.rig import Motion, named_clips


def read_fbx(data: bytes) -> Mesh:
    """Return the visible surfaces of an FBX file, with skins posed, in the file's units and up axis."""
    mesh, takes = read_in_child_process(_parse_with_ufbx, data, format_name="FBX", library="ufbx")
    clips = (Clip(name, duration, cache(partial(_load_motion, data, index))) for index, name, duration in takes)
    return replace(mesh, clips=named_clips(clips))


def _load_motion(data: bytes, index: int) -> Motion:
    try:
        return read_in_child_process(bake_motion, data, index, format_name="FBX", library="ufbx")
    except CannotStartError:
        raise
    except ToppleError as error:
        raise damaged_clip() from error


def _parse_with_ufbx(data: bytes) -> tuple[Mesh, list[tuple[int, str, float]]]:
    """Return the visible surfaces as one mesh, and each take's number, name and length. This runs in the child."""
    import ufbx

    scene = keep_alive(ufbx.load_memory(data, evaluate_skinning=True, ignore_animation=True, **LOAD_OPTIONS))
    takes = [
        (index, take.name, float(f"{take.time_end - take.time_begin:.7g}"))
        for index, take in enumerate(as_list(scene.anim_stacks))
        if take.time_end > take.time_begin and any(len(keep_alive(layer.anim_props)) for layer in as_list(take.layers))
    ]
    nodes, fields = scene_nodes(scene)
    return flatten(nodes, **fields), takes
