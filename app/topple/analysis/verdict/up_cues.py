"""The cues by which a way up is scored: what the shape looks like that way, and how the file would have to be wrong.

The score is a weighted sum, and a difference of 1 means odds of e to 1. See docs/methods.md for the fitting.
"""

import numpy as np

from topple.analysis.shape.stand_in import StandIn
from topple.geometry.arrays import Floats
from topple.geometry.transforms import horizontal_axes

# Each cue runs from 0 to 1, except height and taper, which can be negative.
WEIGHTS = {
    "sole": 2.6,  # It has a flat underside at the floor.
    "footprint": 2.8,  # What touches the floor spans much of its width.
    "steady": 1.4,  # It survives a tilt.
    "level": 11.0,  # Much of its surface is level.
    "roof": -2.5,  # Its very top is flat, as that of a thing on its head is.
    "height": 2.6,  # It is tall for its width.
    "taper": 3.6,  # It is wider below than above.
    "mirrored": 5.6,  # Its left is like its right.
    "round": 3.4,  # It is the same all round, as turned things are.
    "reversible": -3.7,  # Its top is like its bottom, as with anything that lies on its side.
    "near_own": 5.4,  # It is the file's own up, or a tilt of it such as a photograph gives.
    "own": 2.4,  # It is exactly the file's own up,
    "trusted": 1.3,  # and the format declares that, or has Z up, as files for printing reliably do.
    "other_axis": 3.2,  # It is another of the file's axes,
    "y_or_z": 3.8,  # and one of the two that programs use,
    "upside_down": 2.9,  # or the opposite of the file's own.
}

_AZIMUTHS = 16
_TURNS = np.arange(_AZIMUTHS) * 2 * np.pi / _AZIMUTHS
_ELEVATIONS = np.radians([0, -55, -20, 20, 55])
_DIRECTIONS = np.array(
    [[np.cos(e) * np.cos(turn), np.cos(e) * np.sin(turn), np.sin(e)] for e in _ELEVATIONS for turn in _TURNS]
)
_GRID, _STEPS = np.arange((len(_ELEVATIONS) - 1) * _AZIMUTHS).reshape(-1, _AZIMUTHS), np.arange(_AZIMUTHS)
# Where each direction that is not level goes in a mirror: in either upright principal plane, and in the level one.
_REFLECTIONS = np.reshape([_GRID[:, -_STEPS], _GRID[:, _AZIMUTHS // 2 - _STEPS], _GRID[::-1]], (3, -1))
_NEAR_FLOOR, _SKIN = 0.02, 0.03  # Of the height: how far from the floor a foot may be, and a sole.
_LEAST_HEIGHT = 0.3  # Of the diagonal. A flat thing's feet are no more exact than a tall one's.
_FLAT, _LEVEL = np.cos(np.radians([18, 5])).tolist()
_FULL_SOLE = 0.15  # Of the area seen from above. More says no more.
_FULL_TIP_DEG = 20
_ALIKE, _ROUND = 0.015, 0.05  # Of the diagonal and of the radius: a mismatch at which a symmetry counts 1/e.
_ON_AXIS_DEG = 4
_USUAL_TILT_DEG, _MOST_TILT_DEG = 35, 60


def shape_cues(stand_in: StandIn, ups: Floats) -> dict[str, Floats]:
    """Return each cue of the shape (k,) for unit vectors (k, 3) that may be up."""
    # Single precision, and the points along the first axis of each array, make this three times as quick.
    outline, across = stand_in.outline.astype(np.float32), ups.T.astype(np.float32)
    heights = outline @ across
    floor = heights.min(axis=0)
    height = heights.max(axis=0) - floor
    directions = _DIRECTIONS @ _principal_frames(stand_in.spread, ups)  # (k, elevations x azimuths, 3)
    along = (outline @ directions.reshape(-1, 3).T.astype(np.float32)).reshape(len(outline), len(ups), -1, _AZIMUTHS)
    # How far it reaches each way (k, elevations, azimuths). A symmetry of the shape is one of these too.
    farthest = along.max(axis=0)
    radii, reach = farthest[:, 0], farthest[:, 1:]
    is_foot = heights <= floor + _NEAR_FLOOR * np.maximum(height, _LEAST_HEIGHT)
    ways, points = np.nonzero(is_foot.T)
    feet = np.maximum.reduceat(along[points, ways, 0], np.searchsorted(ways, np.arange(len(ups))))
    tip_deg = np.degrees(np.arctan2(feet.min(axis=1), -floor)).clip(0, _FULL_TIP_DEG)
    unlike = np.abs(reach.reshape(len(ups), -1)[:, _REFLECTIONS] - reach.reshape(len(ups), 1, -1)).mean(axis=2)

    levels, facing = across.T @ stand_in.surface.T.astype(np.float32), across.T @ stand_in.normals.T.astype(np.float32)
    steepness, each = np.abs(facing), np.full(facing.shape[1], 1 / facing.shape[1], np.float32)
    from_above = steepness @ each / 2 + 1e-3
    sole = ((levels < (floor + _SKIN * height)[:, None]) & (facing < -_FLAT)) @ each / from_above
    roof = ((levels > (floor + (1 - _SKIN) * height)[:, None]) & (facing > _FLAT)) @ each / from_above
    widths = _widths(radii)
    return {
        "sole": np.sqrt((sole / _FULL_SOLE).clip(0, 1)),
        "footprint": np.sqrt((_widths(feet) / widths.clip(1e-30)).min(axis=1).clip(0)),
        "steady": np.log1p(tip_deg / 3) / np.log1p(_FULL_TIP_DEG / 3),
        "level": np.sqrt((steepness > _LEVEL) @ each),
        "roof": np.sqrt(roof.clip(0, 1)),
        "height": np.log((height / widths.max(axis=1)).clip(0.3, 2)),
        "taper": 3 * (reach[:, 0] - reach[:, -1]).mean(axis=1),
        "mirrored": np.exp(-unlike[:, :2].min(axis=1) / _ALIKE),
        "round": np.exp(-reach.std(axis=2).mean(axis=1) / radii.mean(axis=1) / _ROUND),
        "reversible": np.exp(-unlike[:, 2] / _ALIKE),
    }


def file_cues(ups: Floats, own: Floats, is_declared: bool) -> dict[str, Floats]:
    """Return each cue of the file's axes (k,) for unit vectors (k, 3), given the axis that the file has for up."""
    off_deg = _degrees(ups @ own)
    is_own, is_other = _on_axis(ups @ own), off_deg > 45
    return {
        "near_own": ((_MOST_TILT_DEG - off_deg) / (_MOST_TILT_DEG - _USUAL_TILT_DEG)).clip(0, 1),
        "own": is_own,
        "trusted": is_own * (is_declared or own[2] > 0),
        "other_axis": _on_axis(np.abs(ups).max(axis=1)) * is_other,
        "y_or_z": _on_axis(ups[:, 1:].max(axis=1)) * is_other,
        "upside_down": _on_axis(-ups @ own),
    }


def score(cues: dict[str, Floats]) -> Floats:
    """Return the weighted sum (k,) of all the cues."""
    total: Floats = np.array(list(WEIGHTS.values())) @ [cues[name] for name in WEIGHTS]
    return total


def _principal_frames(spread: Floats, ups: Floats) -> Floats:
    """Return frames (k, 3, 3) whose rows are the two level principal axes of a covariance (3, 3), and up."""
    level = np.array([horizontal_axes(down) for down in -ups])
    principal = np.linalg.eigh(level @ spread @ level.mT).eigenvectors.mT @ level
    return np.concatenate([principal, ups[:, None]], axis=1)


def _widths(radii: Floats) -> Floats:
    """Return the widths (k, azimuths / 2) of outlines that reach so far (k, azimuths) towards each azimuth."""
    return radii[:, : _AZIMUTHS // 2] + radii[:, _AZIMUTHS // 2 :]


def _degrees(cosines: Floats) -> Floats:
    angles: Floats = np.degrees(np.arccos(cosines.clip(-1, 1)))
    return angles


def _on_axis(cosines: Floats) -> Floats:
    """Return 1 for a direction on an axis, fading to 0 within a few degrees."""
    return np.exp(-((_degrees(cosines) / _ON_AXIS_DEG) ** 2))
