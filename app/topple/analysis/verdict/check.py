"""The check: from a model and its settings to a verdict with all its figures."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from topple.analysis.mass.body import Body, make_body
from topple.analysis.mass.material_remarks import buried_parts_remark, links_remark, unprintable_parts_remark
from topple.analysis.mass.sharing import settings_for_each
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.project import mixed_setups_remark
from topple.analysis.shape.model import Model, Models
from topple.analysis.shape.picking import nearest_part
from topple.analysis.verdict.joint_remarks import joint_remarks
from topple.analysis.verdict.readings import Reading, other_readings
from topple.analysis.verdict.result import Result, least_stable
from topple.analysis.verdict.sides import side_with_axes
from topple.analysis.verdict.tests import GRAVITY, first_lift, is_mass_assumed, judge_tests, loads_remarks
from topple.balance.hull import hull_vertex_indices
from topple.balance.knock import least_rise
from topple.balance.poses import Pose, find_poses
from topple.balance.stability import Stability, judge_stability
from topple.common.progress import checkpoint
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import azimuth_vector
from topple.solid.prisms import centre_of_mass, inertia_tensor
from topple.solid.solid import Finding

WOULD = {"stands": "stand", "precarious": "be precarious", "tips": "tip over"}


@dataclass(frozen=True, eq=False)
class Check:
    """A result, with what is needed to draw it."""

    body: Body
    stability: Stability
    findings: tuple[Finding, ...]
    result: Result
    least_tip_angle_deg: float | None  # Over all readings of the mesh; None if it tips in any.

    def reaches(self, target_deg: float) -> bool:
        """Return whether the body is steady, passes its tests, and survives that tilt however its mesh is read."""
        return self.result.is_steady and self.result.passes and (self.least_tip_angle_deg or 0) >= target_deg


Checks = dict[str | None, Check]


def check_model(model: Model, settings: Settings, remarks: tuple[Finding, ...] = ()) -> Check:
    """Weigh a model, settle it and judge it. `remarks` are added to its warnings."""
    body = make_body(model, settings)
    said = (mixed_setups_remark(model.mesh, settings), buried_parts_remark(body), unprintable_parts_remark(body))
    check = check_body(body, (*remarks, *map(Finding, (*said, links_remark(body)))))
    findings = (*check.findings, *joint_remarks(body, check.stability))
    return replace(check, findings=findings, result=replace(check.result, warnings=[each.text for each in findings]))


def check_body(body: Body, remarks: tuple[Finding, ...] = ()) -> Check:
    """Settle a body that has been weighed, and judge it."""
    model, solid, settings, printing = body.model, body.solid, body.settings, body.settings.printing
    checkpoint("Settling")
    stability = judge_stability(
        body.outer_points, body.frame, settings.min_angle_deg, settings.lean_limit_deg, body.points_below
    )
    readings = list(other_readings(body, stability))
    close_call = _close_call(stability, readings)
    said = (Finding(close_call), *remarks, *body.findings)
    findings = tuple(each for each in said if each.text)
    if (settings.push_height_mm or 0) > 1.001 * stability.extent.height * body.millimetres:
        findings += (Finding("The push height is above the top of the model."),)
    tests = judge_tests(body, stability)
    findings += tuple(map(Finding, loads_remarks(body, tests, stability.extent.height * body.millimetres)))
    direction = azimuth_vector(stability.azimuth_deg) @ stability.frame
    result = Result(
        file=model.file,
        units=body.units,
        up=body.up,
        parts=list(model.parts),
        verdict=stability.verdict,
        too_close_to_call=bool(close_call),
        settle_angle_deg=stability.settle_angle_deg,
        tip_angle_deg=stability.tip_angle_deg,
        lift_angle_deg=stability.lift_angle_deg,
        **_lean_figures(body, stability),
        rocks_before_falling=stability.rocks_before_falling(settings.lean_limit_deg),
        min_angle_deg=settings.min_angle_deg,
        lean_limit_deg=settings.lean_limit_deg,
        strict=settings.strict,
        fall_direction=direction.tolist(),
        falls_towards=side_with_axes(stability.azimuth_deg, direction),
        margin=stability.footprint.margin,
        **_mass_figures(body),
        support_polygon=(stability.footprint.corners + body.centre).tolist(),
        **_push_figures(body, stability),
        confidence="uncertain" if close_call else solid.confidence,
        warnings=[finding.text for finding in findings],
        object=model.object_name,
        assumed=body.assumed + ["mass"] * is_mass_assumed(body),
        wall_mm=printing.wall_mm if printing else None,
        infill_percent=printing.infill_percent if printing else None,
        settings_from=body.settings_from,
        tests=tests,
        joints=dict(model.joint_values),
        has_doors=model.has_doors,
        center_height=stability.extent.centre_height,
        animations=[clip.name for clip in model.mesh.clips],
        animation=None if settings.animation is None else str(settings.animation),
        time_s=None if settings.animation is None else settings.time_s or 0.0,
    )
    angles = [each.tip_angle_deg for each in (stability, *(reading.stability for reading in readings))]
    return Check(body, stability, findings, result, None if None in angles else min(angle or 0.0 for angle in angles))


def check_objects(mesh: Mesh, models: Models, settings: Settings, remarks: tuple[Finding, ...] = ()) -> Checks:
    """Return the check of each object of a mesh, by its name."""
    own = settings_for_each(mesh, models, settings)
    return {name: check_model(model, own[name], remarks) for name, model in models.items()}


def leading_check(checks: Checks, wanted: str | None) -> Check:
    """Return the check of the object that is wanted, or else of the least stable."""
    return checks.get(wanted) or checks[least_stable(each.result for each in checks.values()).object]


def resting_poses(body: Body) -> list[Pose]:
    """Return every way that a body can rest. A weight outside the hull is fixed there, and can touch the floor."""
    checkpoint("Finding the poses")
    hull = body.model.known_hull
    points = body.points(hull_vertex_indices(body.solid.vertices) if hull is None else hull)
    if weights := body.weights:
        points = np.vstack([points, np.array([weight.position for weight in weights]) - body.centre])
        points = points[hull_vertex_indices(points)]
    return find_poses(points, body.settings.lean_limit_deg)


def _mass_figures(body: Body) -> dict[str, Any]:
    """Return the result's fields for size, mass and inertia. The principal axes make a right-handed frame."""
    solid, inertia = body.solid, inertia_tensor(body.moments)
    real = inertia / 1000 * (body.sizing.mm_per_file_unit / 1000) ** 2
    principal, axes = np.linalg.eigh(real)
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), range(3)])
    axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    return {
        "volume": float(solid.volume * body.scale**3),
        "area": float(solid.area * body.scale**2),
        "size": body.size.tolist(),
        "mass_g": body.grams,
        "center_of_mass": body.centre.tolist(),
        "solid_center_of_mass": body.in_results(centre_of_mass(body.solid_moments)).tolist(),
        "inertia": (inertia * solid.volume / body.grams * body.scale**5).tolist(),
        "inertia_kg_m2": real.tolist(),
        "principal_moments_kg_m2": principal.tolist(),
        "principal_axes": (axes.T + 0.0).tolist(),
    }


def _push_figures(body: Body, stability: Stability) -> dict[str, Any]:
    """Return the result's fields for pushes. One topples the body when its moment passes the weight's."""
    settings, weight = body.settings, body.grams / 1000 * GRAVITY
    height = settings.push_height_mm or stability.extent.height * body.millimetres
    force = energy = 0.0
    if feet := stability.feet:
        force = weight * feet.to_fall.arm.value * body.millimetres / height
        energy = weight * least_rise(stability) * body.millimetres / 1000
    return {
        "push_height_mm": height,
        "push_force_n": force,
        "lift_force_n": min(weight * first_lift(stability).arm.value * body.millimetres / height, force),
        "slides_first": force > settings.friction * weight,
        "topple_energy_j": energy,
    }


def _close_call(stability: Stability, readings: list[Reading]) -> str:
    """Return why the verdict cannot be trusted, if another reading of the mesh gives another; else nothing."""
    for reason, other in readings:
        if other.verdict != stability.verdict:
            return f"Too close to call. {reason}, and then it would {WOULD[other.verdict]}."
    return ""


def _lean_figures(body: Body, stability: Stability) -> dict[str, Any]:
    """Return the result's fields that say which way a leaning body has tipped, and what has caught it."""
    if not stability.leans:
        return {}
    point, azimuth, up = stability.catching_point, stability.settle_azimuth_deg, stability.start_frame[2]
    parts = body.model.printed_parts
    return {
        "leans": True,
        "leans_towards": side_with_axes(azimuth, azimuth_vector(azimuth) @ stability.start_frame),
        "caught_by": nearest_part(body.model.mesh, parts, (point + body.centre) / body.scale)
        if len(parts) > 1
        else None,
        "caught_at_height": float(point @ up - (stability.points @ up).min()),
    }
