"""Join: struts that make one printable piece of a figure whose arms, eyebrows or sword are loose.

From the largest piece outwards, the nearest piece is bridged next (Prim's minimum spanning tree). A strut is the convex
hull of a patch on each of its two pieces, so it takes their shape, and never sticks out behind a thin one.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.common.declarations import Rows, declare
from topple.common.errors import ToppleError
from topple.common.number_format import format_count, format_number
from topple.common.progress import checkpoint
from topple.fixes.editable import EditableSolid
from topple.fixes.loose import Pieces, is_in_pieces, printed_pieces
from topple.fixes.method import COORDINATE, Fix, Method, Trial, length
from topple.fixes.options import FixOptions
from topple.fixes.polyhedron import Polyhedron
from topple.fixes.search import attempt
from topple.geometry.arrays import Floats, Ints, bounds, lengths, subsample
from topple.solid.booleans import union
from topple.solid.neighbours import nearest_neighbours

MOST_PIECES = 500
_THINNEST_FILAMENT_MM, _THINNEST_RESIN_MM = 1.6, 1.0
_THICKNESS = 0.3  # Of the cube root of the volume that a strut carries.
_SLENDEREST = 8  # Its length over its diameter.
_SINK = 0.04  # Of the diameter: how far it goes into each piece.
_CONSPICUOUS = 0.1  # Of the height: a longer strut gets a warning.
_SAMPLES, _MOST_CORNERS, _MOST_NEAR_FACES = 20_000, 20_000, 1500
_AROUND = np.array([np.divide(each, math.hypot(*each)) for each in product((-1.0, 0, 1), repeat=3) if any(each)])


class Bridge(NamedTuple):
    """A strut from a point on the surface of one piece to a point on that of another."""

    x: float
    y: float
    z: float
    to_x: float
    to_y: float
    to_z: float
    diameter: float

    @property
    def length(self) -> float:
        return math.dist(self[:3], self[3:6])


@dataclass(frozen=True)
class Join(Fix):
    bridges: tuple[Bridge, ...] = declare(
        "bridges", Rows("Struts", Bridge, (*(COORDINATE,) * 6, length("A strut's diameter")), 1)
    )

    def apply(self, editable: EditableSolid) -> EditableSolid:
        surface = _Surface(printed_pieces(editable))
        struts = union(
            Manifold.hull_points(np.vstack([surface.patch(np.array(end), each[6]) for end in (each[:3], each[3:6])]))
            for each in self.bridges
        )
        return editable.with_joined(Polyhedron.from_manifold(struts), "Struts")

    @property
    def _longest(self) -> float:
        return max(each.length for each in self.bridges)

    @property
    def summary(self) -> str:
        return f"{len(self.bridges) + 1} pieces joined"

    def describe(self, growth: float = 1.0) -> str:
        count, gap = len(self.bridges), format_number(max(self._longest * growth, 0.1), 2)
        return f"Its {count + 1} pieces are joined by {format_count(count, 'strut')} of at most {gap} mm in length."

    def remarks(self, fixed: EditableSolid) -> list[str]:
        if self._longest <= _CONSPICUOUS * fixed.height:
            return []
        gap = format_number(self._longest, 2)
        return [f"A strut of {gap} mm will show; if that piece does not belong to the figure, leave it out."]


class _Surface:
    """The pieces' faces, with their boxes, for finding what is near a point."""

    def __init__(self, pieces: Pieces) -> None:
        corners = pieces.vertices[pieces.faces]
        self.pieces, self.low, self.high = pieces, corners.min(axis=1), corners.max(axis=1)

    def near(self, point: Floats, reach: float) -> Ints:
        """Return the faces whose boxes come within reach of a point."""
        some = np.flatnonzero((self.low[:, 2] <= point[2] + reach) & (self.high[:, 2] >= point[2] - reach))
        return some.compress(((self.low[some] <= point + reach) & (self.high[some] >= point - reach)).all(axis=1))

    def closest(self, faces: Ints, points: Floats) -> tuple[Floats, Ints]:
        """Return the place (n, 3) on these faces that is closest to each point, and the face that it is on."""
        starts, normals, at = (
            self.pieces.vertices[self.pieces.faces[faces]],
            self.pieces.normals(faces),
            points[:, None],
        )
        sides, offsets = np.roll(starts, -1, axis=1) - starts, at[:, None] - starts
        shares = (np.vecdot(offsets, sides) / np.vecdot(sides, sides).clip(1e-300)).clip(0, 1)
        on_sides = starts + shares[..., None] * sides
        is_over = (np.vecdot(offsets, np.cross(normals[:, None], sides)) > 0).all(axis=2)
        feet = at - np.vecdot(offsets[:, :, 0], normals)[..., None] * normals
        places = np.where(is_over[..., None, None], feet[:, :, None], on_sides).reshape(len(points), -1, 3)
        best = np.linalg.norm(places - at, axis=2).argmin(axis=1)
        return places[np.arange(len(points)), best], faces[best // 3]

    def patch(self, end: Floats, diameter: float) -> Floats:
        """Return points just under the surface of the piece that a strut ends on, around that end."""
        checkpoint()
        if not len(touched := self.near(end, _SINK * diameter)):
            raise ToppleError("A strut no longer meets the model; undo the fix.")
        face, near = self.closest(touched, end[None])[1], self.near(end, diameter / 2)
        near = subsample(near[self.pieces.piece[near] == self.pieces.piece[face]], _MOST_NEAR_FACES)
        places, faces = self.closest(np.append(face, near), np.vstack([end, end + _AROUND * diameter / 2]))
        # Towards the middle as well, since at a corner no one face's normal leads inside.
        inward = -self.pieces.normals(faces) + (places.mean(axis=0) - places) / diameter
        sunk: Floats = places + _SINK * diameter * inward
        sunk[:, 2] = sunk[:, 2].clip(self.low[near, 2].min(initial=end[2]))  # It never reaches through the floor.
        return sunk


def find_join(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the struts that make the figure one piece, or None if it is that already or has too many pieces."""
    pieces, is_resin = printed_pieces(editable), editable.settings.is_resin
    if not 1 < pieces.count <= MOST_PIECES:
        return None
    thinnest = _THINNEST_RESIN_MM if is_resin else _THINNEST_FILAMENT_MM
    return attempt(editable.kept(("join", is_resin), lambda: Join(_bridges(pieces, thinnest))), editable)


def _bridges(pieces: Pieces, thinnest: float) -> tuple[Bridge, ...]:
    """Return a strut for each piece but the largest, as thick as all that hangs from it needs."""
    checkpoint("Joining the pieces")
    carried, surface, bridges = pieces.volumes.clip(0), _Surface(pieces), []
    for piece, host, start, end in reversed(list(_spanning_tree(pieces))):
        gap = math.dist(start, end)
        near = surface.near(start, 1.01 * gap + thinnest * _SINK)
        (place,), (face,) = surface.closest(near[pieces.piece[near] == host], start[None])
        end = place + 0.001 * (pieces.vertices[pieces.faces[face]].mean(axis=0) - place)
        size = math.cbrt(carried[piece])
        diameter = max(thinnest, _THICKNESS * size, min(gap / _SLENDEREST, size))
        bridges.append(Bridge._make([*start.tolist(), *end.tolist(), round(diameter, 2)]))
        carried[host] += carried[piece]
    return tuple(reversed(bridges))


def _spanning_tree(pieces: Pieces) -> Iterator[tuple[int, int, Floats, Floats]]:
    """Yield each piece in the order of joining, the piece that it joins, and a point on each where they are nearest."""
    points, faces = pieces.samples(_SAMPLES)
    # Corners too, as the nearest point is often one. Each is moved into a face, so that it is on one piece alone.
    face, corner = np.divmod(subsample(np.arange(pieces.faces.size), _MOST_CORNERS), 3)
    middles = pieces.vertices[pieces.faces[face]].mean(axis=1)
    points = np.vstack([points, 0.99 * pieces.vertices[pieces.faces[face, corner]] + 0.01 * middles])
    owner = pieces.piece[np.append(faces, face)]
    spacing = [
        float(np.median(nearest_neighbours(own, subsample(own, 50), 4)[0][:, 3]))
        for own in (points[: len(faces)][owner[: len(faces)] == each] for each in range(pieces.count))
    ]
    gaps, partner, piece = np.full(len(points), np.inf), np.zeros(len(points), int), 0
    is_loose = np.ones(len(points), bool)
    for _ in range(pieces.count - 1):
        joined = np.flatnonzero(owner == piece)
        is_loose[joined], gaps[joined] = False, np.inf
        low, high = bounds(points[joined])
        asking = np.flatnonzero(is_loose & (lengths(points - points.clip(low, high)) < gaps))
        distances, nearest = nearest_neighbours(points[joined], points[asking], 1)
        is_nearer = distances[:, 0] < gaps[asking]
        gaps[asking[is_nearer]], partner[asking[is_nearer]] = distances[is_nearer, 0], joined[nearest[is_nearer, 0]]
        best = int(gaps.argmin())
        piece, host = int(owner[best]), int(owner[partner[best]])
        # Where much of it is about as near, the middle of that hides a strut best.
        ties = np.flatnonzero((owner == piece) & (owner[partner] == host) & (gaps <= gaps[best] + spacing[host] / 2))
        best = ties[lengths(points[ties] - points[ties].mean(axis=0)).argmin()]
        yield piece, host, points[best], points[partner[best]]


METHOD = Method(
    key="join",
    fix_type=Join,
    find=find_join,
    if_impossible="It has no loose pieces that struts could join, and needs another fix to stand.",
    is_needed=is_in_pieces,
    partners=("base",),
)
