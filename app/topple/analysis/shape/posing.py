"""Choosing a clip and a moment in it, and the mesh in that pose."""

import math
from dataclasses import replace
from typing import Protocol

from topple.analysis.settings.declared import Settings
from topple.common.errors import ToppleError
from topple.common.number_format import format_count, format_first, format_number
from topple.geometry.mesh import Clip, Mesh, Posable
from topple.solid.solid import Finding

AS_A_STATUE = "Each frame is judged as a statue put down in that pose; a run or a jump is not meant to balance."
_MOST_NAMED = 100
_LATE_S = 1e-3  # A length that is typed as it is shown may be a little too long.


class Timed(Protocol):
    """A clip, or anything else that plays."""

    @property
    def duration_s(self) -> float: ...


def find_clip(mesh: Mesh, wanted: str | int | None) -> Clip:
    """Return the clip with a name or a number, or the only one if none is given. Else list those that there are."""
    names, text = [clip.name for clip in mesh.clips], str(wanted)
    if not names:
        raise ToppleError("It has no animation clips that Topple can read; those are read from glTF and FBX files.")
    if wanted is None and len(names) == 1:
        return mesh.clips[0]
    if text in names:
        return mesh.clips[names.index(text)]
    if text.isdecimal() and len(text) < 9 and 0 < int(text) <= len(names):
        return mesh.clips[int(text) - 1]
    alike = [clip for clip in mesh.clips if text.lower() in (clip.name.lower(), clip.name.lower().rpartition("|")[2])]
    if wanted is not None and len(alike) == 1:
        return alike[0]
    listed = format_first(names, _MOST_NAMED)
    lacking = "A time needs a clip" if wanted is None else f"It has no clip {text!r}"
    raise ToppleError(f"{lacking}; its clips, which count from 1, are: {listed}.")


def clip_of(mesh: Mesh, settings: Settings) -> Clip | None:
    """Return the clip that the settings take a pose from, or None for the rest pose."""
    return None if settings.animation is None and settings.time_s is None else find_clip(mesh, settings.animation)


def load_motion(clip: Clip) -> Posable:
    """Return a clip's motion, or refuse the clip by its name."""
    try:
        return clip.load()
    except ToppleError as error:
        raise ToppleError(f"The clip {clip.name!r} cannot be used. {error}") from error


def posed_mesh(mesh: Mesh, clip: Clip, time_s: float) -> Mesh:
    """Return the mesh at a moment of one of its clips."""
    if not 0 <= time_s <= clip.duration_s + _LATE_S:
        length = format_number(clip.duration_s)
        raise ToppleError(f"The clip {clip.name!r} is {length} s long; give a time from 0 to {length}.")
    motion = load_motion(clip)
    return replace(motion.mesh, vertices=motion.vertices_at(time_s), clips=mesh.clips, looks=mesh.looks)


def frame_count(clip: Timed, fps: float) -> int:
    return math.ceil(clip.duration_s * fps * (1 - 1e-6) - 1e-3) + 1


def frame_times(clip: Timed, fps: float) -> list[float]:
    """Return the times of the frames: 0, 1 / fps and so on, and the end."""
    return [*(frame / fps for frame in range(frame_count(clip, fps) - 1)), clip.duration_s]


def pose_name(mesh: Mesh, settings: Settings) -> str:
    """Return which pose the settings choose, in words: "Walk at 0.5 s"."""
    clip = clip_of(mesh, settings)
    return f"{clip.name} at {format_number(settings.time_s or 0, 3)} s" if clip else "the rest pose"


def pose_remarks(mesh: Mesh, settings: Settings) -> tuple[Finding, ...]:
    """Return a remark on the pose of a model that has clips."""
    if not mesh.clips:
        return ()
    at_rest = f"This is the rest pose; the file also has {format_count(len(mesh.clips), 'animation clip')}."
    return (Finding(AS_A_STATUE if clip_of(mesh, settings) else at_rest, kind="pose"),)
