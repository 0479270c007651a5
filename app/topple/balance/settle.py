"""Settling rolls a body on a level floor, without momentum or sliding, until it rests.

With `down` a unit vector in the body's axes, the centre of mass is max(point . down) above the floor.
Settling is the steepest descent of that height. The body turns about the place, among those touching the
floor, that is nearest to the plumb line, until another point touches. This needs no hull, only the points.
"""

import math
from dataclasses import dataclass

import numpy as np

from topple.balance.polygons import convex_hull_2d, nearest_edge, outward_normals
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, distances_to, lengths
from topple.geometry.transforms import horizontal_axes

# Points within this share of the body's radius of the floor touch it: above rounding, below any real feature.
TOUCHING = 1e-9
# A nudge that is caught within this many radians has only crossed a seam in a flat base.
_SEAM = 3e-4
_MANY_POINTS = 3000  # With more, it pays to roll in stages, on the points within each stage's reach.
_FIRST_STAGE, _LAST_STAGE = math.radians(12), math.radians(1)


@dataclass(frozen=True, eq=False)
class Roll:
    """A turn about `pivot` that takes the body's down direction `angle` radians towards `toward`."""

    pivot: Floats
    down: Floats
    toward: Floats
    angle: float

    @property
    def axis(self) -> Floats:
        """Return the unit vector, in the body's axes, about which the body turns."""
        (a, b, c), (x, y, z) = self.toward.tolist(), self.down.tolist()
        return np.array([b * z - c * y, c * x - a * z, a * y - b * x])

    def down_after(self, angle: float) -> Floats:
        """Return the unit down direction, in the body's axes, after `angle` radians of this roll."""
        down = self.down * math.cos(angle) + self.toward * math.sin(angle)
        return down / math.hypot(*down)


def settle(points: Floats, down: Floats) -> list[Roll]:
    """Return the rolls that bring points (n, 3), taken from the centre of mass, to rest; none if they rest already.

    A centre of mass outside the points' hull can reach the floor; the rolling ends there.
    """
    tolerance = TOUCHING * float(lengths(points).max())
    rolls: list[Roll] = []
    _append_rolls(points, down, math.inf, tolerance, rolls)
    return rolls


def rests_within(points: Floats, down: Floats, angle: float) -> bool:
    """Return whether points (n, 3), taken from the centre of mass, come to rest within `angle` radians of rolling."""
    return _append_rolls(points, down, angle, TOUCHING * float(lengths(points).max()), [])


def contact_candidates(points: Floats, down: Floats, angle: float) -> Floats:
    """Return the points that could touch the floor after a roll of up to `angle` radians, and some that could not."""
    depths = points @ down
    lowest = int(depths.argmax())
    distances = distances_to(points, points[lowest])
    near = depths[lowest] - depths <= distances * math.sin(angle) + TOUCHING * distances.max()
    return points.compress(near, axis=0)


def _append_rolls(points: Floats, down: Floats, allowed: float, tolerance: float, rolls: list[Roll]) -> bool:
    """Append rolls of up to `allowed` radians in all to `rolls`. Returns whether the body then rests."""
    stage = min(_FIRST_STAGE, allowed / 8)
    while allowed > 1e-12:
        checkpoint()
        if len(points) > _MANY_POINTS and stage >= _LAST_STAGE:
            angle = min(stage, allowed)
            if _append_rolls(contact_candidates(points, down, angle), down, angle, tolerance, rolls):
                return True
        elif roll := _next_roll(points, down, allowed, tolerance):
            rolls.append(roll)
            angle = roll.angle
        else:
            return True
        down = rolls[-1].down_after(rolls[-1].angle)
        allowed -= angle
    return False


def _next_roll(points: Floats, down: Floats, allowed: float, tolerance: float) -> Roll | None:
    """Return the roll, of at most `allowed` radians, that ends when another point touches; None if the body rests."""
    depths = points @ down
    height = float(depths.max())
    if height <= tolerance:
        return None
    gaps = height - depths
    touching = gaps <= tolerance
    axes = horizontal_axes(down)
    contacts = points.compress(touching, axis=0) @ axes.T
    polygon = contacts[convex_hull_2d(contacts, tolerance)] if len(contacts) > 2 else contacts
    margin, nearest = nearest_edge(polygon)
    if margin > tolerance:
        return None
    balanced = margin > -tolerance
    toward = (_fall_direction(polygon, tolerance) if balanced else nearest / margin) @ axes
    pivot = nearest @ axes + height * down
    # The point that the floor meets first is the one seen at the least angle from the pivot.
    ahead, gaps[touching] = points @ toward - pivot @ toward, 1.0
    ahead[touching] = -math.inf
    first = (ahead / gaps).argmax()
    angle = min(math.atan2(gaps[first], ahead[first]), math.atan2(height, -margin))
    if balanced and len(polygon) > 2 and angle < _SEAM:
        return None
    return Roll(pivot, down, toward, min(angle, allowed))


def _fall_direction(polygon: Floats, tolerance: float) -> Floats:
    """Return the level unit vector (2,) along which a body falls when balanced on the edge of its support polygon."""
    if math.dist(polygon[0], polygon[-1]) <= tolerance:
        return np.array([0.0, -1.0])
    normals = outward_normals(polygon)
    nudge: Floats = normals[(normals * polygon).sum(axis=1).argmin()]
    return nudge
