"""Holes are closed with caps. A fan from any point over a rim closes it, even where the fan folds over itself."""

from dataclasses import dataclass

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, connected_components, lengths, run_starts, sum_rows_by_group
from topple.geometry.transforms import normalize_rows
from topple.geometry.triangulation import triangulate
from topple.solid.edges import side_vertices
from topple.solid.prisms import area_vectors
from topple.solid.seams import find_seams

_MOST_RECUT = 2000  # Folded fans have the right volume; they are recut only to export and show well.


@dataclass(frozen=True, eq=False)
class Caps:
    """The vertices and faces that close a mesh's holes. All arrays but `faces` and `hole` have a row for each hole."""

    apexes: Floats  # The new vertex in the middle of each hole.
    faces: Ints  # (m, 3)
    hole: Ints  # The hole that each new face closes.
    shell: Ints  # The shell that each hole is in.
    vectors: Floats  # Outward, as long as the hole's net area.
    warp: Floats  # How far the rim typically is from a plane.

    @property
    def areas(self) -> Floats:
        """Return the net area of each hole."""
        return lengths(self.vectors)


def cap_holes(vertices: Floats, faces: Ints, rim: Ints, shell: Ints, size: float) -> Caps:
    """Return the caps that close the open sides `rim`, where `shell` is the shell of each face.

    The caps' faces number their apexes as if these followed `vertices`. The two rims of a seam share an apex, so
    their fans cancel.
    """
    (heads, tails), owner = side_vertices(faces, rim), shell[rim // 3]  # A cap runs back along its rim.
    starts, stops = vertices[tails], vertices[heads]
    following = _successors(
        tails + owner * np.int64(len(vertices)), heads + owner * np.int64(len(vertices)), stops - starts
    )
    loop = connected_components(len(rim), np.arange(len(rim)), following)
    one, other = find_seams(starts, stops, size)
    same_shell = owner[one] == owner[other]
    hole = connected_components(int(loop.max(initial=-1)) + 1, loop[one[same_shell]], loop[other[same_shell]])[loop]
    spans = lengths(stops - starts).clip(1e-300)
    perimeters = np.bincount(hole, spans)
    apexes = sum_rows_by_group(hole, (starts + stops) / 2 * spans[:, None]) / perimeters[:, None]
    fans = area_vectors(np.stack([starts, stops, apexes[hole]], axis=1))
    vectors = sum_rows_by_group(hole, fans)
    normals = normalize_rows(vectors)[hole]
    warp = np.sqrt(np.bincount(hole, spans * np.einsum("ij,ij->i", starts - apexes[hole], normals) ** 2) / perimeters)
    shells = np.zeros(len(apexes), np.int32)
    shells[hole] = owner
    new = np.column_stack([tails, heads, len(vertices) + hole]).astype(np.int32)
    is_simple = np.bincount(hole[np.unique(loop, return_index=True)[1]]) == 1
    folded = np.bincount(hole, np.einsum("ij,ij->i", fans, normals) < 0) > 0
    is_wide = lengths(vectors) > 1e-4 * perimeters**2
    kept = np.ones(len(new), bool)
    first = np.unique(hole, return_index=True)[1]
    for side in first[is_simple & (folded | (np.bincount(hole) == 3)) & is_wide][:_MOST_RECUT].tolist():
        ring = [side]
        while (step := following[ring[-1]]) != side:
            ring.append(step)
        if len(set(tails[ring].tolist())) == len(ring):
            new[ring[2:]], kept[ring[:2]] = triangulate(vertices, tails[ring], np.array([len(ring)])), False
    return Caps(apexes, new[kept], hole[kept], shells, vectors, warp)


def _successors(tails: Ints, heads: Ints, along: Floats) -> Ints:
    """Return for each side the one that continues its loop. At a fork, the sharpest turn follows a crack back."""
    leaving, arriving = np.argsort(tails), np.argsort(heads)
    following = np.empty(len(tails), int)
    following[arriving] = leaving
    starts = np.flatnonzero(run_starts(tails[leaving]))
    counts = np.diff(starts, append=len(tails))
    along = normalize_rows(along)
    for count in np.unique(counts[(counts > 1) & (counts <= 8)]).tolist():
        checkpoint()
        places = starts[counts == count, None] + np.arange(count)
        ins, outs, fork = arriving[places], leaving[places], np.arange(len(places))
        turns = np.einsum("fai,fbi->fab", along[ins], along[outs])
        for _ in range(count):
            a, b = np.divmod(turns.reshape(len(fork), -1).argmin(axis=1), count)
            following[ins[fork, a]] = outs[fork, b]
            turns[fork, a] = turns[fork, :, b] = np.inf
    return following
