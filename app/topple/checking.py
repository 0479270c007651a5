"""The check that the window, the command line and the Python API share."""

from dataclasses import dataclass

import numpy as np

from topple.arrays import Floats
from topple.balance.stability import Stability, judge
from topple.body import Body, make_body
from topple.model import Model
from topple.progress import checkpoint
from topple.result import Result
from topple.settings import Settings
from topple.solid.prisms import inertia_of
from topple.solid.solid import Finding
from topple.space import heading

_SIDES = ("right", "back right", "back", "back left", "left", "front left", "front", "front right")


@dataclass(frozen=True, eq=False)
class Check:
    """A result, with what is needed to draw it."""

    body: Body
    stability: Stability
    findings: tuple[Finding, ...]
    result: Result


def check_model(model: Model, settings: Settings) -> Check:
    body, solid = make_body(model, settings), model.solid
    checkpoint("Settling")
    stability = judge(body.points, body.frame, settings.min_angle_deg, settings.lean_limit_deg)
    findings = solid.findings
    direction = heading(stability.azimuth_deg) @ stability.frame
    result = Result(
        file=model.file,
        units=body.units,
        up=body.up,
        verdict=stability.verdict,
        settle_angle_deg=stability.settle_angle_deg,
        tip_angle_deg=stability.tip_angle_deg,
        min_angle_deg=float(settings.min_angle_deg),
        fall_direction=direction.tolist(),
        falls_towards=_side(stability.azimuth_deg, direction),
        margin=stability.footprint.margin,
        volume=solid.volume * body.scale**3,
        area=float(solid.area) * body.scale**2,
        size=(solid.size * body.scale).tolist(),
        center_of_mass=body.centre.tolist(),
        inertia=(inertia_of(body.moments) * solid.volume / body.moments[0, 0] * body.scale**5).tolist(),
        support_polygon=(stability.footprint.corners + body.centre).tolist(),
        confidence=solid.confidence,
        warnings=[finding.text for finding in findings],
    )
    return Check(body, stability, findings, result)


def _side(azimuth_deg: float, direction: Floats) -> str:
    """A side as seen in the front view, and in the file's axes: `front (-Y)`."""
    named = np.flatnonzero(np.abs(direction) > np.sin(np.pi / 8))
    axes = " ".join(("+" if direction[axis] > 0 else "-") + "XYZ"[axis] for axis in named)
    return f"{_SIDES[round(azimuth_deg / 45) % 8]} ({axes})"
