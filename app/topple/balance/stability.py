"""The verdict comes in two steps: the body settles, and then its tip angle is judged."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from topple.balance.polygons import convex_hull_2d, nearest_edge, outward_normals
from topple.balance.settle import TOUCHING, Roll, settle
from topple.balance.tilt import SupportHull, find_support_hull
from topple.geometry.arrays import Floats
from topple.geometry.transforms import (
    affine_matrix,
    angle_between,
    azimuth_vector,
    rotation_about_line,
    rotation_matrix,
)

Verdict = Literal["stands", "precarious", "tips"]
PointsBelow = Callable[[Floats, float], Floats]  # Takes the direction of up, and a height.

# Points within this share of the height count as contacts in the polygon that is shown, and nowhere else.
_SHOWN_CONTACT = 1e-3
_STRAIGHT = 1e-6  # A corner this share of the height off a straight side is rounding in the file.
_LEVEL = 1e-3  # A contact at a slope of less than this from under the centre is on the floor, but for rounding.
LEANING_DEG = 3.0  # Uneven feet settle by less, and nobody sees that. From here on, a model visibly leans.
_SAME_PIVOT = 0.02  # Of the height: a pivot that has moved by less is still on the same edge.
_SAME_ANGLE_DEG = 1e-5  # An angle that equals a limit must not miss it by rounding.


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
    gaps: Floats  # (m), how far above the floor each contact is.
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
        """Return the footprint in the pose of `frame`. It also counts the points that very nearly touch the floor."""
        centre_height, top = self.extent
        up, height = self.frame[2], _SHOWN_CONTACT * top - centre_height
        touching = self.below(up, height) if self.below else self.points[self.points @ up <= height]
        contacts = touching @ self.frame[:2].T
        corners = convex_hull_2d(contacts, _STRAIGHT * top)
        gaps = touching @ up + centre_height
        return Footprint(touching[corners], contacts[corners], contacts, gaps, *nearest_edge(contacts[corners]))

    @property
    def leans(self) -> bool:
        """Whether it stays up, but only after visibly turning."""
        return self.feet is not None and self.settle_angle_deg >= LEANING_DEG - _SAME_ANGLE_DEG

    @cached_property
    def firm_polygon(self) -> Floats:
        """Return the corners (n, 2) of what carries weight. Unlike the footprint, it leaves out a foot that hovers."""
        footprint = self.footprint
        is_firm = footprint.gaps <= _LEVEL * np.hypot(*footprint.contacts.T) + 10 * TOUCHING * self.extent.height
        if is_firm.all():
            return footprint.polygon
        firm = footprint.contacts.compress(is_firm, axis=0)
        return firm.take(convex_hull_2d(firm), axis=0)

    @property
    def lift_angle_deg(self) -> float | None:
        """The least tilt at which a foot of the settled body lifts; None if it tips."""
        if self.tip_angle_deg is None:
            return None
        is_footprint = self.firm_polygon is self.footprint.polygon
        margin = self.footprint.margin if is_footprint else nearest_edge(self.firm_polygon)[0]
        return min(math.degrees(math.atan2(max(margin, 0), self.extent.centre_height)), self.tip_angle_deg)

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
    if settle_angle > lean_limit_deg + _SAME_ANGLE_DEG or on_its_centre:
        verdict, feet, tip_angle = "tips", None, None
        azimuth = _fall_azimuth_deg(rolls, frame, math.radians(lean_limit_deg))
    else:
        feet = find_support_hull(points, end_frame, math.radians(lean_limit_deg))
        tip_angle, azimuth = feet.least(feet.tip_angles_deg)
        verdict = "stands" if tip_angle >= min_angle_deg - _SAME_ANGLE_DEG else "precarious"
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
