"""The moments about the edge that a body tips over in a test, load by load, so that the sum can be checked by hand.

A load of weight W lies an arm a inside the edge, at a height z. The test acts at an angle b to the edge's outward
normal. A foot lifts under a push of sum(W a) / (H cos b) at a height H, or at a tilt of
atan(sum(W a) / (sum(W z) cos b)).
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_weights import carried_weights
from topple.analysis.settings.tip_tests import TipTest
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.tests import GRAVITY, limit_of
from topple.balance.stability import Stability
from topple.geometry.arrays import Floats
from topple.geometry.transforms import azimuth_vector

_MOST_PARTS = 10  # The heaviest get a line each.
_ON_THE_EDGE = 1e-5  # Of the height.
_NEGLIGIBLE = 1e-6  # Of the mass.
_TRIFLE = 1e-3  # A remainder is folded into the heaviest part if it changes its mass and place by less than this share.


class Load(NamedTuple):
    name: str
    grams: float
    place: Floats  # In metres from the middle of the edge: outwards, along it, and up.
    is_added: bool = False  # A weight, rather than a part.

    @property
    def newtons(self) -> float:
        return self.grams / 1000 * GRAVITY

    @property
    def arm_m(self) -> float:
        """How far inside the edge it is; negative outside."""
        return -float(self.place[0])

    @property
    def height_m(self) -> float:
        return float(self.place[2])


@dataclass(frozen=True, eq=False)
class MomentSum:
    loads: list[Load]
    to_edge: Floats  # The 4 x 4 map from the body's coordinates to those of the loads' places.
    edge_length_m: float
    skew_deg: float  # From the edge's outward normal to the test's direction, anticlockwise from above.

    @property
    def holding_nm(self) -> float:
        """The moment with which the loads hold it down on a level floor."""
        return sum(each.newtons * each.arm_m for each in self.loads)

    @property
    def raised_nm(self) -> float:
        """The sum of each load's weight times its height."""
        return sum(each.newtons * each.height_m for each in self.loads)

    @property
    def squareness(self) -> float:
        """The share of a push or a slope that is square to the edge."""
        return math.cos(math.radians(self.skew_deg))

    @property
    def tilt_deg(self) -> float:
        """The tilt at which the moments cancel."""
        return math.degrees(math.atan2(self.holding_nm, self.raised_nm * self.squareness))

    def push_n(self, height_m: float) -> float:
        """Return the push at which the moments cancel."""
        return self.holding_nm / (height_m * self.squareness)


def sum_moments(check: Check, test: TipTest) -> MomentSum:
    """Return the moments about a test's tipping edge; for a body that is not on its feet, as it is put down."""
    body, stability = check.body, check.stability
    outward, up, heading, feet = _tipping_edge(stability, test)
    axes = np.array([outward, np.cross(up, outward), up])
    feet, near = feet @ axes.T, _ON_THE_EDGE * stability.extent.height
    ends = feet[feet[:, 0] >= feet[:, 0].max() - near, 1]
    middle = np.array([feet[:, 0].max(), (ends.min() + ends.max()) / 2, feet[:, 2].min()])
    metres, to_edge = body.millimetres / 1000, np.eye(4)
    to_edge[:3] = np.column_stack([axes, -middle]) * metres
    loads = [
        each._replace(place=(axes @ (each.place - body.centre) - middle) * metres)
        for each in (*_own_loads(check), *_added_loads(body))
    ]
    skew = math.degrees(math.atan2(heading @ axes[1], heading @ axes[0]))
    return MomentSum(loads, to_edge, float(np.ptp(ends)) * metres, skew)


def _tipping_edge(stability: Stability, test: TipTest) -> tuple[Floats, Floats, Floats, Floats]:
    """Return, in the body's axes: the edge's outward normal, up, the test's direction, and the points on the floor."""
    azimuth = limit_of(test, stability).azimuth_deg
    if stability.feet and stability.is_on_its_feet:
        rest = stability.feet.last_rests(np.array([azimuth]), test.unit != "deg", to_lift=True)
        depths, frame = stability.feet.points @ rest.downs[0], stability.frame
        feet = stability.feet.points[depths >= depths.max() - _ON_THE_EDGE * stability.extent.height]
        return rest.ways[0] @ frame, -rest.downs[0] @ frame, rest.headings[0] @ frame, feet @ frame
    footprint, frame = stability.put_down, stability.start_frame
    x, y = footprint.nearest * np.sign(footprint.margin)
    outward = azimuth_vector(math.degrees(math.atan2(y, x)) if footprint.margin else azimuth) @ frame
    return outward, frame[2], outward, footprint.corners


def _own_loads(check: Check) -> list[Load]:
    """Return the heaviest parts, and whatever makes them add up to the model, in the results' coordinates."""
    body = check.body
    first = body.centre * body.grams - sum(np.multiply(at, grams) for grams, at in body.weights)
    parts = [each for each in check.result.part_figures if each["center_of_mass"] and each["mass_g"] > 0]
    heaviest = parts if len(parts) <= _MOST_PARTS else sorted(parts, key=lambda each: -each["mass_g"])[:_MOST_PARTS]
    loads = [Load(each["part"], each["mass_g"], np.array(each["center_of_mass"])) for each in heaviest]
    rest = body.own_grams - sum(each.grams for each in loads)
    rest_first = first - sum(each.place * each.grams for each in loads)
    if len(parts) > 1:
        main = max(loads, key=lambda each: each.grams)
        shift = rest_first - rest * main.place
        if max(abs(rest), np.abs(shift).max() / body.size.max()) < _TRIFLE * main.grams:
            folded = Load(main.name, main.grams + rest, main.place + shift / (main.grams + rest))
            return [folded if each is main else each for each in loads]
    is_all = abs(rest) < _NEGLIGIBLE * body.grams
    if len(parts) < 2 or is_all:
        return [Load("The model", body.own_grams, first / body.own_grams)]
    name = "The other parts" if len(parts) > len(loads) else "Less overlaps" if rest < 0 else "The rest"
    return [*loads, Load(name, rest, rest_first / rest)]


def _added_loads(body: Body) -> list[Load]:
    names = ["Weight"] * len(body.settings.weights)
    names += [f"Weight on {each.part}" for each in carried_weights(body.model, body.settings, body.scale)]
    names += ["Ballast"] * len(body.inserts)
    return [Load(name, grams, np.array(at), True) for name, (grams, at) in zip(names, body.weights, strict=True)]
