"""The verdict comes in two steps: the body settles, and then its tip angle is judged."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from topple.balance.polygons import convex_hull_2d, nearest_edge, outward_normals
from topple.balance.settle import TOUCHING, Roll, settle
from topple.balance.tilt import WOBBLE, SupportHull, find_support_hull
from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import (
    affine_matrix,
    angle_between,
    azimuth_vector,
    rotation_about_line,
    rotation_matrix,
)

Verdict = Literal["stands", "precarious", "tips"]
PointsBelow = Callable[[Floats, float], Floats]  # Takes the direction of up, and a height.

_STRAIGHT = 1e-6  # A corner this share of the height off a straight side is rounding in the file.
_FIRM = 0.15  # Of the model's width, both ways: what a firm footprint spans. A dresser's does, and a hoof does not.
_CLEARLY = 0.01  # Of the footprint's width: a plumb line that is less far outside is on a wobble's diagonal.
_VISIBLE_LIFT = 0.01  # Of the height.
LEANING_DEG = 3.0  # Uneven feet settle by less, and nobody sees that. From here on, a model visibly leans.
_SAME_PIVOT = 0.02  # Of the height: a pivot that has moved by less is still on the same edge.
_SKETCHED_CONTACTS = 200
SAME_ANGLE_DEG = 1e-5  # An angle that equals a limit must not miss it by rounding.


class Extent(NamedTuple):
    """The heights of the centre of mass and of the top, above the floor."""

    centre_height: float
    height: float


@dataclass(frozen=True, eq=False)
class Footprint:
    """The support polygon and the contacts with the floor, seen from above with the centre of mass at the origin."""

    corners: Floats  # (n, 3), in the body's axes.
    polygon: Floats  # (n, 2), the same corners on the floor, anticlockwise.
    contacts: Floats  # (m, 2)
    margin: float  # From the plumb line to the polygon's rim; negative outside.
    nearest: Floats  # The point of the rim at that distance.

    def edge_towards(self, azimuth_deg: float) -> Floats:
        """Return the ends (2, 2) of the side that faces an azimuth, or the only corner twice if there is just one."""
        if len(self.polygon) == 1:
            return self.polygon[[0, 0]]
        side = int((outward_normals(self.polygon) @ azimuth_vector(azimuth_deg)[:2]).argmax())
        return self.polygon[[side, (side + 1) % len(self.polygon)]]


@dataclass(frozen=True, eq=False)
class Stability:
    """How a body behaves when it is put down. Frames turn the body's axes into the world's."""

    verdict: Verdict
    settle_angle_deg: float
    tip_angle_deg: float | None
    azimuth_deg: float  # The way that it falls, or would fall first.
    points: Floats  # All that can touch the floor.
    below: PointsBelow | None  # Also finds those that only come near it.
    start_frame: Floats
    end_frame: Floats
    rolls: tuple[Roll, ...]
    feet: SupportHull | None  # None if it tips.

    @property
    def frame(self) -> Floats:
        """Return the rotation (3, 3) of the pose that the verdict describes: settled, or as put down if it tips."""
        return self.start_frame if self.feet is None else self.end_frame

    @cached_property
    def extent(self) -> Extent:
        """Return how high the centre of mass and the top are in the pose of `frame`."""
        heights = self.points @ self.frame[2]
        return Extent(-float(heights.min()), float(np.ptp(heights)))

    @cached_property
    def footprint(self) -> Footprint:
        """The footprint in the pose of `frame`. It counts a foot that hovers by a wobble, but not a wheel's curve."""
        return self._footprint_in(self.frame, self.feet.firm_points @ self.frame if self.feet else None)

    @cached_property
    def put_down(self) -> Footprint:
        """The footprint before it settles."""
        return self._footprint_in(self.start_frame)

    def _footprint_in(self, frame: Floats, firm: Floats | None = None) -> Footprint:
        """Return the footprint in a pose. Its polygon is around the `firm` points, or else all that nearly touch."""
        heights = self.points @ frame[2]
        top = float(np.ptp(heights))
        level = float(heights.min()) + WOBBLE * top
        touching = self.below(frame[2], level) if self.below else self.points[heights <= level]
        firm = touching if firm is None else firm
        corners = firm[convex_hull_2d(firm @ frame[:2].T, _STRAIGHT * top)]
        polygon = corners @ frame[:2].T
        return Footprint(corners, polygon, touching @ frame[:2].T, *nearest_edge(polygon))

    @cached_property
    def lifted(self) -> float:
        """How far a foot has left the floor as the body settled from a firm footprint, as a share of its height.

        It is 0 for a wobble, and for feet that are not firm, as those must settle before anything can be said.
        """
        if self.feet is None or not self.rolls or (put_down := self._firm_as_put_down) is None:
            return 0.0
        rise = np.ptp(put_down.corners @ self.end_frame[2]) - np.ptp(put_down.corners @ self.start_frame[2])
        share = float(rise) / self.extent.height
        return share if share > WOBBLE else 0.0

    @cached_property
    def _firm_as_put_down(self) -> Footprint | None:
        """The footprint before it settles, if that spans a fair share of the body both ways."""
        footprint = self.put_down
        if len(footprint.polygon) < 3:
            return None
        sides = subsample(outward_normals(footprint.polygon), 90)
        narrowest = sides[np.ptp(subsample(footprint.polygon, 1000) @ sides.T, axis=0).argmin()]
        ways = np.array([narrowest, narrowest[::-1] * [1, -1]]) @ self.start_frame[:2]
        is_firm = np.ptp(footprint.corners @ ways.T, axis=0) >= _FIRM * np.ptp(ways @ self.points.T, axis=1)
        return footprint if is_firm.all() else None

    @property
    def leans(self) -> bool:
        """Whether it stays up, but only after visibly turning, or after a firm foot has visibly lifted."""
        if self.feet is None:
            return False
        if self.lifted > _VISIBLE_LIFT and (put_down := self._firm_as_put_down):
            plumb = self.rolls[0].pivot @ self.start_frame[:2].T
            if math.hypot(*plumb) > _CLEARLY * np.ptp(put_down.polygon, axis=0).max():
                return True
        return self.settle_angle_deg >= LEANING_DEG - SAME_ANGLE_DEG

    @property
    def is_on_its_feet(self) -> bool:
        """Whether it stays up with no foot lifted, so that it can pass a test."""
        return self.feet is not None and not self.lifted and not self.leans

    @property
    def lift_angle_deg(self) -> float | None:
        """The least tilt at which a foot of the settled body lifts; None if it tips."""
        return None if self.feet is None else min(self.feet.to_lift.tilt.value, self.feet.to_fall.tilt.value)

    @property
    def catching_point(self) -> Floats:
        """The corner of the footprint that was highest as the body was put down, in the body's axes."""
        point: Floats = self.footprint.corners[(self.footprint.corners @ self.start_frame[2]).argmax()]
        return point

    @property
    def settle_azimuth_deg(self) -> float:
        """The way that it turns as it settles."""
        x, y, _ = self.start_frame @ -self.end_frame[2]
        return math.degrees(math.atan2(y, x)) % 360

    def sketch(self) -> "Stability":
        """Return a copy of only a few points, which has the same footprint, extent and placement, to keep and draw."""
        (centre_height, height), footprint = self.extent, self.footprint
        contacts = np.insert(subsample(footprint.contacts, _SKETCHED_CONTACTS), 2, -centre_height, axis=1)
        points = np.vstack([footprint.corners @ self.frame.T, contacts, [0, 0, height - centre_height]])
        feet = self.feet and replace(self.feet, base=points[: len(footprint.corners)], facets=None)
        return replace(self, points=points @ self.frame, below=None, feet=feet)

    def rocks_before_falling(self, lean_limit_deg: float) -> bool:
        """Return whether it tips, but has rolled onto another pivot by the time that it passes the lean limit."""
        if self.feet is not None:
            return False
        for roll in self.rolls:
            if math.dist(roll.pivot, self.rolls[0].pivot) > _SAME_PIVOT * self.extent.height:
                return True
            if math.degrees(angle_between(roll.down_after(roll.angle), -self.start_frame[2])) > lean_limit_deg:
                break
        return False

    def placement(self, share: float = 0.0) -> Floats:
        """Return the motion (4, 4) from the body's axes to the floor, `share` of the way through its fall.

        `share` runs from 0 to 1, and makes no difference to a body that does not tip.
        """
        matrix = affine_matrix(self.frame, np.array([0, 0, self.extent.centre_height]))
        left = share * sum(roll.angle for roll in self.rolls) if self.feet is None else 0.0
        for roll in self.rolls:
            if left <= 0:
                break
            matrix = matrix @ rotation_about_line(roll.pivot, roll.axis, min(left, roll.angle))
            left -= roll.angle
        return matrix


def judge_stability(
    points: Floats, frame: Floats, min_angle_deg: float, lean_limit_deg: float, below: PointsBelow | None = None
) -> Stability:
    """Return how a body behaves when its points (n, 3), taken from the centre of mass, are put down turned by `frame`.

    It tips if settling turns it by more than `lean_limit_deg`. Otherwise it stands if its tip angle is at least
    `min_angle_deg`, and is precarious if not. `below` supplies the footprint's points where `points` is only the
    hull.
    """
    rolls = settle(points, -frame[2])
    end_frame = frame
    for roll in rolls:
        end_frame = end_frame @ rotation_matrix(roll.axis, roll.angle)
    settle_angle = math.degrees(angle_between(frame[2], end_frame[2]))
    heights = points @ end_frame[2]
    on_its_centre = -heights.min() <= 10 * TOUCHING * heights.max()  # Only an added weight can do that.
    verdict: Verdict
    if settle_angle > lean_limit_deg + SAME_ANGLE_DEG or on_its_centre:
        verdict, feet, tip_angle = "tips", None, None
        azimuth = _fall_azimuth_deg(rolls, frame, math.radians(lean_limit_deg))
    else:
        feet = find_support_hull(points, end_frame, math.radians(lean_limit_deg))
        tip_angle, azimuth = feet.to_fall.tilt
        verdict = "stands" if tip_angle >= min_angle_deg - SAME_ANGLE_DEG else "precarious"
    return Stability(verdict, settle_angle, tip_angle, azimuth, points, below, frame, end_frame, tuple(rolls), feet)


def _fall_azimuth_deg(rolls: list[Roll], frame: Floats, lean_limit: float) -> float:
    """Return the azimuth towards which the body leans as it passes `lean_limit` radians. Later it may roll aside."""
    down = -frame[2]
    for roll in rolls:
        down = roll.down_after(min(roll.angle, math.pi / 2))
        if angle_between(down, -frame[2]) > lean_limit:
            break
    x, y, _ = frame @ down
    return math.degrees(math.atan2(y, x)) % 360
