"""What kind of figure a model is, as far as that decides which base suits it."""

import math

import numpy as np

from topple.common.choices import TARGETS_DEG
from topple.fixes.editable import EditableSolid
from topple.geometry.arrays import Floats
from topple.solid.core import inside_spans
from topple.solid.sections import cross_sections, cut_faces

_LONG = 2.0  # How many times further the bulk of a long figure spreads along it than across it.
_LOW = 0.85  # Of the height: the least length of a long figure.
_SQUARE_DEG = 8  # A figure that is this near to an axis is taken to lie along it.
_MINIATURE_MM, _LARGEST_ON_TABLE_MM = (20, 45), 120
_NECK, _HEAD = 0.7, 0.9  # A bust's neck is narrower than its shoulders, and its head's section about as large.
_BROAD = 0.25  # Of the height: the least width of a bust's shoulders.


def long_axis(editable: EditableSolid) -> Floats | None:
    """Return the level direction (2) along which a long, low figure such as a dog lies, or None if it is not one."""
    solid = editable.model.solid
    rods = inside_spans(solid, 1500)
    if len(rods.volumes) < 2:
        return None
    points = (rods.starts + (rods.ends - rods.starts) * np.array([0.2, 0.8])[:, None, None]).reshape(-1, 3)
    (across, along), axes = np.linalg.eigh(np.cov(points[:, :2].T, aweights=np.tile(rods.volumes, 2)))
    heading = math.degrees(math.atan2(axes[1, 1], axes[0, 1]))
    square = 90 * round(heading / 90)
    turn = math.radians(square if abs(heading - square) < _SQUARE_DEG else heading)
    axis = np.array([math.cos(turn), math.sin(turn)])
    # Arms that are held out make a biped wide, but its bulk is still taller than it is long.
    upright = np.cov(points[:, 2], aweights=np.tile(rods.volumes, 2))
    is_low = np.ptp(solid.vertices[:, :2] @ axis) > _LOW * editable.height and along > upright
    return axis if is_low and along > _LONG**2 * across else None


def is_bust(editable: EditableSolid) -> bool:
    """Return whether it is a head on a neck and broad shoulders, with no legs under those."""
    whole, heights = editable.whole, np.linspace(0.06, 0.8, 20) * editable.height
    areas = whole.section_areas(heights)
    if not areas.min() > 0 or areas[10:].max() < _HEAD * areas[:9].max():
        return False
    sections = cross_sections(cut_faces(whole.vertices, whole.faces, heights[:16]), 16, editable.height / 500)
    widths = np.array([np.ptp(np.reshape(each.bounds(), (2, 2)), axis=0).max() for each in sections])
    shoulders = int(widths[:9].argmax())
    neck = shoulders + int(widths[shoulders:].argmin())
    if widths[neck] > _NECK * widths[shoulders] or areas[neck:].max() < 1.15 * areas[neck]:
        return False
    largest = np.array([max((each.area() for each in one.decompose()), default=0) for one in sections[:9]])
    return bool((largest > 0.85 * areas[:9]).all() and widths[shoulders] > _BROAD * editable.height)


def is_for_tabletop(editable: EditableSolid) -> bool:
    """Return whether it is as tall as a gaming miniature, or is a larger piece that must survive a game."""
    least, most = _MINIATURE_MM
    is_for_game = editable.settings.min_angle_deg == TARGETS_DEG["Tabletop game"]
    return not editable.is_product and least <= editable.height <= (_LARGEST_ON_TABLE_MM if is_for_game else most)
