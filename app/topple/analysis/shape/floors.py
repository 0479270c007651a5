"""Finds a floor, or a patch of table, that was generated or scanned with a figure, and takes it away.

A floor is a plane that holds much of the surface, has the figure on one side, reaches out well beyond the feet all
round, and is a sheet or thinner than anyone would make a base. It is looked for among points spread over the surface,
so it may lie at any angle.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topple.analysis.shape.shells import find_shells
from topple.geometry.arrays import Bools, Floats, Ints, diagonal, lengths, look_up, subsample, sum_by_group
from topple.geometry.mesh import Mesh
from topple.solid.prisms import area_vectors
from topple.solid.rays import SKEW
from topple.solid.solid import Solid

_POINTS, _TRIED_PLANES, _MOST_SAMPLED = 2000, 48, 10_007
_LONG_FACE = 0.03  # Of the model's width. Such faces may be few and yet hold most of the area.
_NEAR = 0.025  # Of the diagonal: how far a point of a floor may be from its plane.
_PARALLEL = 0.8  # The cosine between a face of a floor and its plane.
_LEAST_SHARE, _LEAST_FIGURE = 0.15, 0.01  # Of the whole area.
# Shares of the floor's mean width.
_THICKEST_FLAT = 0.009  # A true plane may well have been designed.
_THICKEST_UNEVEN = 0.035
_FLAT = 2e-5
_MARGIN = 0.08  # By which it reaches beyond the feet.
_HEIGHTS = (0.1, 2.0)  # Of the figure. Less is a relief, and more is a pole on its foot.
_LEAST_COVER = 0.5  # Of the square on its width. A ring or a cross covers less.
_MOST_SPHERICITY = 0.85  # The area of a ball of the same volume, over its own. A ball on a floor has less than 0.6.
_AROUND = np.array([[np.cos(turn), np.sin(turn)] for turn in np.arange(16) * np.pi / 8]).T


class Floor(NamedTuple):
    """All of a floor is lower than `level` along `up`, but for bumps that are less than `bumps` higher."""

    up: Floats
    level: float
    bumps: float
    designed_thickness: float  # 0 unless it has true planes.


def may_have_floor(solid: Solid) -> bool:
    """Return whether a solid is worth the search: it has open sheets, or more surface than a compact body."""
    is_closed = solid.was_watertight and len(solid.shown.faces) == len(solid.faces)
    return not is_closed or 36 * np.pi * solid.volume**2 < (_MOST_SPHERICITY * solid.area) ** 3


def find_floor(vertices: Floats, faces: Ints) -> Floor | None:
    """Return the floor among some triangles, or None if they have none."""
    points, normals, area = _spread_points(vertices, faces)
    if not area:
        return None
    near, tried = _NEAR * diagonal(points), subsample(np.arange(_POINTS), _TRIED_PLANES)
    planes = (
        (np.abs(points @ normal - offset) < near) & (np.abs(normals @ normal) > _PARALLEL)
        for normal, offset in zip(normals[tried], np.vecdot(points[tried], normals[tried]), strict=True)
    )
    on = max(planes, key=np.count_nonzero)
    for _ in range(3):
        if on.mean() < _LEAST_SHARE:
            return None
        middle = points[on].mean(axis=0)
        axes = np.linalg.eigh(np.cov(points[on].T))[1].T
        on = (np.abs((points - middle) @ axes[0]) < near) & (np.abs(normals @ axes[0]) > _PARALLEL)
    if not _LEAST_SHARE < on.mean() < 1 - _LEAST_FIGURE:
        return None
    up = axes[0] * (1 if (points[~on] - middle).mean(axis=0) @ axes[0] > 0 else -1)
    usual = np.median(normals[on] * np.sign(normals[on] @ up)[:, None], axis=0)
    if is_flat := bool((lengths(np.cross(normals[on], usual)) < 10 * _FLAT).mean() > 0.35):
        up = usual / lengths(usual)
    height, reach = points @ up, (points - middle) @ axes[1:].T @ _AROUND
    outline = reach[on].max(axis=0)
    widths = outline[:8] + outline[8:]
    width = float(widths.mean())
    sides = [side for side in (on & (normals @ up > 0), on & (normals @ up < 0)) if side.sum() > 0.2 * on.sum()]
    top = max((height[side] for side in sides), key=lambda each: float(np.median(each)))
    usual_top = float(np.median(top))
    roughness = 1.5 * float(np.median(np.abs(top - usual_top)))
    thickness = usual_top - float(np.quantile(height, 0.003))
    level = usual_top + 3 * roughness + 10 * _FLAT * width
    tall = float(height.max()) - level
    is_thin = thickness < (_THICKEST_FLAT if is_flat else _THICKEST_UNEVEN) * width
    is_whole = area * len(top) / _POINTS > _LEAST_COVER * widths.min() * widths.max() > 0.2 * width**2
    if not (is_thin and is_whole and _HEIGHTS[0] * width < tall < _HEIGHTS[1] * width):
        return None
    is_above = ~on & (height > level + 2 * roughness)
    is_foot = is_above & (height < level + max(0.25 * tall, 2 * near))
    feet = reach[is_foot if is_foot.any() else is_above].max(axis=0, initial=-width)
    if (outline - feet > _MARGIN * width).mean() < 0.75:
        return None
    if not is_flat and (outline - reach[is_above].max(axis=0, initial=-width)).mean() < _MARGIN * width:
        return None  # The foot of a scanned glass is as thin, but no wider than its bowl.
    return Floor(up, level, thickness + 6 * roughness, thickness * is_flat)


def take_floor(mesh: Mesh, floor: Floor) -> tuple[Bools, Mesh] | None:
    """Return which faces are the floor's, and the mesh without them; None if that is none or all of them.

    A shell that merely stands on the floor stays whole. One that is fused with it gets flat, open soles.
    """
    height = mesh.vertices @ floor.up - floor.level
    tops, shell = look_up(height, mesh.faces).max(axis=1), find_shells(mesh).of_face
    is_low = tops <= 0
    if is_low.all() or not is_low.any():
        return None
    areas = lengths(area_vectors(mesh.vertices[mesh.faces[is_low]]))
    is_fused = (sum_by_group(shell[is_low], areas, int(shell.max()) + 1) > 0.25 * areas.sum())[shell]
    is_floor = is_low & is_fused
    left = np.flatnonzero(~is_floor)
    island = find_shells(Mesh(mesh.vertices, mesh.faces[left])).of_face
    is_floor[left] = (sum_by_group(island, tops[left] > floor.bumps) == 0)[island]
    if is_floor.all():
        return None
    vertices, cut = mesh.vertices.copy(), np.unique(mesh.faces[is_fused & ~is_floor])
    vertices[cut] -= height[cut, None].clip(max=0) * floor.up
    return is_floor, replace(mesh, vertices=vertices).select(~is_floor)


def _spread_points(vertices: Floats, faces: Ints) -> tuple[Floats, Floats, float]:
    """Return points spread evenly over the surface, the unit normals there, and about the whole area."""
    groups = [np.arange(len(faces))]
    if len(faces) > _MOST_SAMPLED:
        along = (vertices @ SKEW[0]).astype(np.float32)
        a, b, c = look_up(along, faces).T
        is_long = np.abs(a - b) + np.abs(a - c) > _LONG_FACE * np.ptp(along)
        groups = [rows for rows in (np.flatnonzero(is_long), np.flatnonzero(~is_long)) if len(rows)]
    samples = [subsample(rows, _MOST_SAMPLED) for rows in groups]
    stands_for = np.concatenate([np.full(len(s), len(g) / len(s)) for s, g in zip(samples, groups, strict=True)])
    triangles = vertices[faces[np.concatenate(samples)]]
    vectors = area_vectors(triangles)
    totals = np.cumsum(lengths(vectors) * stands_for)
    rows = np.searchsorted(totals, (np.arange(_POINTS) + 0.5) / _POINTS * totals[-1])
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], _POINTS)
    normals = vectors[rows] / lengths(vectors[rows]).clip(1e-300)[:, None]
    return np.einsum("nk,nki->ni", shares, triangles[rows]), normals, float(totals[-1])
