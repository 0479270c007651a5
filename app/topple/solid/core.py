"""The core of a hollow model is all that is farther than one wall from the surface.

It also stands in for the core of a print that is too intricate for layers.py. A slicer measures a wall sideways for
its perimeters, and then again upwards for its solid layers. So under a surface whose normal is at an angle a to the
print's axis, the skin is between 1 and |sin a| + |cos a| walls thick.

The distance is measured at steps along a grid of rays and interpolated between them, which is exact across a
flat wall however thin it is. The surface is stood in for by small discs where other rays meet it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, lengths, ragged_indices
from topple.geometry.transforms import normalize_rows
from topple.solid.neighbours import nearest_neighbours
from topple.solid.overlap import TOUCHING
from topple.solid.prisms import area_vectors
from topple.solid.rays import SKEW, Spans, cast
from topple.solid.solid import Solid

_DISC_HITS, _GRID_HITS = 50_000, 16_000
_STEP_CELLS, _FEWEST_STEPS = 3, 4
_NEAREST = 4
_SLANT_SHARE = 0.5  # Fitted to PrusaSlicer's G-code.


@dataclass(frozen=True, eq=False)
class Core:
    """The region of a print that gets infill, as rods that sample it and as its moment matrix (4, 4)."""

    spans: Spans
    moments: Floats


class SurfaceDiscs(NamedTuple):
    """Small discs that stand in for a surface when distances to it are measured."""

    centres: Floats  # (n, 3)
    normals: Floats  # (n, 3), of length 1.
    spacing: float  # The distance between the rays that placed them.


def surface_discs(solid: Solid, count: int) -> SurfaceDiscs:
    """Return about 3 `count` discs that cover the solid's outside and its cavities, but no buried faces."""
    points, faces, spacing = [], [], 0.0
    for shift in range(3):
        hits = cast(solid.vertices, solid.faces, count, np.roll(SKEW, shift, axis=0))
        chosen = hits.boundary(TOUCHING * solid.diagonal)
        points.append(hits.points[chosen])
        faces.append(hits.faces[chosen])
        spacing = max(spacing, hits.cell)
    normals = normalize_rows(area_vectors(solid.vertices[solid.faces[np.concatenate(faces)]]))
    return SurfaceDiscs(np.concatenate(points), normals, spacing)


def inside_spans(solid: Solid, count: int) -> Spans:
    """Return the parts of a grid of rays that lie inside the solid. The rays hit its surface about `count` times."""
    return cast(solid.vertices, solid.faces, count).inside(TOUCHING * solid.diagonal)


def find_core(whole: Solid, region: Solid, wall: float, axis: int | None) -> Core:
    """Return the part of the core of `whole` that lies in `region`, in the coordinates of `whole`.

    `axis` is the direction of printing; without one, the skin is evenly thick.
    """
    checkpoint("Measuring the walls")
    shift = region.origin - whole.origin
    rods = inside_spans(region, _GRID_HITS)
    rods = Spans(rods.starts + shift, rods.ends + shift, rods.section)
    longest = _STEP_CELLS * rods.section**0.5
    steps = 2 * np.ceil(lengths(rods.ends - rods.starts) / longest / 2).clip(_FEWEST_STEPS / 2).astype(int)
    rod, place = ragged_indices(steps + 1)
    nodes = rods.starts[rod] + (rods.ends - rods.starts)[rod] * (place / steps[rod])[:, None]
    measured = (place % steps[rod] > 0) | (region is not whole)  # Else the ends are on the surface.
    depths = np.full(len(nodes), -wall)
    depths[measured] += _distances_to_surface(whole, nodes[measured], wall + longest, axis)
    first = np.flatnonzero((place < steps[rod]) & (np.maximum(depths, np.roll(depths, -1)) > 0))
    spans = Spans(nodes[first], nodes[first + 1], rods.section).where_positive(depths[first], depths[first + 1])
    # The grid's error on the whole region is known, and the core has its share of it.
    moments, sampled = spans.moments(), rods.moments()
    return Core(spans, moments + (region.moments_about(whole.origin) - sampled) * moments[0, 0] / sampled[0, 0])


def _distances_to_surface(solid: Solid, points: Floats, farthest: float, axis: int | None) -> Floats:
    """Return each point's distance to the surface, measured as a slicer measures a wall, and at most `farthest`."""
    centres, normals, spacing = surface_discs(solid, _DISC_HITS)
    upward = np.zeros(len(normals)) if axis is None else np.abs(normals[:, axis]).clip(max=1)
    slant = 1 + _SLANT_SHARE * (upward + np.sqrt(1 - upward**2) - 1)
    direct, disc = nearest_neighbours(centres, points, _NEAREST, farthest * slant.max() + spacing)
    near = np.flatnonzero(np.isfinite(direct[:, 0]))
    above = np.einsum("nki,nki->nk", points[near, None] - centres[disc[near]], normals[disc[near]])
    aside = np.sqrt((direct[near] ** 2 - above**2).clip(0))
    distances = np.full(len(points), farthest)
    distances[near] = (
        (np.hypot(above, (aside - spacing / 2).clip(0)) / slant[disc[near]]).min(axis=1).clip(max=farthest)
    )
    return distances
