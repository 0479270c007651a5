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
_RING = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_ELEVATIONS = np.radians([-55, -20, 20, 55])
_MIRRORS = (-np.arange(_AZIMUTHS), _AZIMUTHS // 2 - np.arange(_AZIMUTHS))  # In either upright principal plane.
_NEAR_FLOOR, _SKIN = 0.02, 0.03  # Of the height: how far from the floor a foot may be, and a sole.
_LEAST_HEIGHT = 0.3  # Of the diagonal. A flat thing's feet are no more exact than a tall one's.
_FLAT, _LEVEL = np.cos(np.radians([18, 5]))
_FULL_SOLE = 0.15  # Of the area seen from above. More says no more.
_FULL_TIP_DEG = 20
_ALIKE, _ROUND = 0.015, 0.05  # Of the diagonal and of the radius: a mismatch at which a symmetry counts 1/e.
_ON_AXIS_DEG = 4
_USUAL_TILT_DEG, _MOST_TILT_DEG = 35, 60


def shape_cues(stand_in: StandIn, ups: Floats) -> dict[str, Floats]:
    """Return each cue of the shape (k,) for unit vectors (k, 3) that may be up."""
    heights = ups @ stand_in.outline.T
    floor, height = heights.min(axis=1), np.ptp(heights, axis=1)
    level = np.array([horizontal_axes(-up) for up in ups])
    principal = np.linalg.eigh(level @ stand_in.spread @ level.mT).eigenvectors.mT @ level
    outward = _RING @ principal @ stand_in.outline.T  # (k, azimuths, points)
    radii = outward.max(axis=2)
    is_foot = heights <= (floor + _NEAR_FLOOR * height.clip(_LEAST_HEIGHT))[:, None]
    feet = np.where(is_foot[:, None], outward, -1).max(axis=2)
    tip_deg = np.degrees(np.arctan2(feet.min(axis=1), -floor)).clip(0, _FULL_TIP_DEG)
    # How far it reaches in each direction (k, elevations, azimuths). A symmetry of the shape is one of these too.
    reach = np.stack([(np.cos(e) * outward + np.sin(e) * heights[:, None]).max(axis=2) for e in _ELEVATIONS], axis=1)
    unmirrored = np.min([np.abs(reach - reach[:, :, mirror]).mean(axis=(1, 2)) for mirror in _MIRRORS], axis=0)

    shares = (ups @ stand_in.surface.T - floor[:, None]) / height[:, None]
    facing = ups @ stand_in.normals.T
    from_above = np.abs(facing).mean(axis=1) / 2 + 1e-3
    sole = ((shares < _SKIN) & (facing < -_FLAT)).mean(axis=1) / from_above
    roof = ((shares > 1 - _SKIN) & (facing > _FLAT)).mean(axis=1) / from_above
    return {
        "sole": np.sqrt((sole / _FULL_SOLE).clip(0, 1)),
        "footprint": np.sqrt((_widths(feet) / _widths(radii)).min(axis=1).clip(0)),
        "steady": np.log1p(tip_deg / 3) / np.log1p(_FULL_TIP_DEG / 3),
        "level": np.sqrt((np.abs(facing) > _LEVEL).mean(axis=1)),
        "roof": np.sqrt(roof.clip(0, 1)),
        "height": np.log((height / _widths(radii).max(axis=1)).clip(0.3, 2)),
        "taper": 3 * (reach[:, 0] - reach[:, -1]).mean(axis=1),
        "mirrored": np.exp(-unmirrored / _ALIKE),
        "round": np.exp(-reach.std(axis=2).mean(axis=1) / radii.mean(axis=1) / _ROUND),
        "reversible": np.exp(-np.abs(reach - reach[:, ::-1]).mean(axis=(1, 2)) / _ALIKE),
    }


def file_cues(ups: Floats, own: Floats, is_declared: bool) -> dict[str, Floats]:
    """Return each cue of the file's axes (k,) for unit vectors (k, 3), given the axis that the file has for up."""
    off_deg = _degrees(ups @ own)
    is_other = off_deg > 45
    return {
        "near_own": ((_MOST_TILT_DEG - off_deg) / (_MOST_TILT_DEG - _USUAL_TILT_DEG)).clip(0, 1),
        "own": _on_axis(ups @ own),
        "trusted": _on_axis(ups @ own) * (is_declared or own[2] > 0),
        "other_axis": _on_axis(np.abs(ups).max(axis=1)) * is_other,
        "y_or_z": _on_axis(ups[:, 1:].max(axis=1)) * is_other,
        "upside_down": _on_axis(-ups @ own),
    }


def score(cues: dict[str, Floats]) -> Floats:
    """Return the weighted sum (k,) of all the cues."""
    total: Floats = np.sum([weight * cues[name] for name, weight in WEIGHTS.items()], axis=0)
    return total


def _widths(radii: Floats) -> Floats:
    """Return the widths (k, azimuths / 2) of outlines that reach so far (k, azimuths) towards each azimuth."""
    return radii[:, : _AZIMUTHS // 2] + radii[:, _AZIMUTHS // 2 :]


def _degrees(cosines: Floats) -> Floats:
    angles: Floats = np.degrees(np.arccos(cosines.clip(-1, 1)))
    return angles


def _on_axis(cosines: Floats) -> Floats:
    """Return 1 for a direction on an axis, fading to 0 within a few degrees."""
    return np.exp(-((_degrees(cosines) / _ON_AXIS_DEG) ** 2))
