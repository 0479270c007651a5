"""Rays measure what the signed integrals count wrongly where a surface winds around a point twice, or backwards.

Where the first few rays show only small, sound shells that run into each other, their exact union takes over.
"""

from dataclasses import dataclass

import numpy as np

from topple.geometry.arrays import Bools, Floats, Ints, connected_components
from topple.geometry.transforms import normalize_rows
from topple.solid.exact_union import Union, unite
from topple.solid.prisms import area_vectors, areas_and_volumes, moments
from topple.solid.rays import Hits, cast

TOUCHING = 1e-6  # Of the model's size: surfaces this close are one, but for the rounding in a file.
JOINED = 1e-4  # Of the size: parts this close are one piece, as no printer leaves so narrow a gap.
_FIRST_HITS, _FINE_HITS, _MOST_HITS = 5000, 60_000, 1_500_000
_QUICK_HITS = 8000
_CONTACT = 0.003  # Of the hits: with more on faces that touch, the area is corrected for them.
_ACCURACY = 1.5e-4  # Of the volume.
_MOST_UNITED_FACES, _MOST_UNITED_SHELLS = 10_000, 64  # With more, rays are quicker, and can be interrupted.
_WHOLE = 0.999  # Of a face's area: with less on the union's surface, the face is partly buried.


@dataclass(frozen=True, eq=False)
class Overlap:
    """The corrections for the places where shells overlap or fold inside out. Moments are (4, 4) matrices."""

    excess: Floats  # The moments to take off.
    inverted: Floats  # The moments of the places with a negative winding number.
    doubled_volume: float  # What the signed integrals count more than once.
    buried_share: float  # Of the area.
    buried_faces: Ints  # Some of the faces that are buried.
    piece: Ints  # For each shell, a number that it shares with those that it was found joined to.


def measure_overlap(vertices: Floats, faces: Ints, shell: Ints, own: int, volumes: Floats, size: float) -> Overlap:
    """Return the overlap of closed shells, aiming at an error of `_ACCURACY` times the largest one's volume.

    A few rays show whether there is any; then as many are cast as the accuracy needs. The first `own` faces are the
    model's, and the rest are caps.
    """
    if len(volumes) == 1 and len(faces) <= _MOST_UNITED_FACES and _is_star_shaped(vertices, faces):
        return Overlap(np.zeros((4, 4)), np.zeros((4, 4)), 0.0, 0.0, np.zeros(0, int), np.zeros(1, np.int32))
    count, volume = _FIRST_HITS, np.abs(volumes).max()
    while True:
        hits = cast(vertices, faces, count)
        wrong = _is_miscounted(hits, size)
        touches = _has_contact(hits, size)
        buries = touches or bool(wrong.any())
        joined = np.flatnonzero((hits.winding > 0) | (hits.gaps < JOINED * size))
        piece = connected_components(int(shell.max()) + 1, shell[hits.faces[joined]], shell[hits.faces[joined + 1]])
        if count == _FIRST_HITS and buries and own == len(faces) and _are_small_and_sound(hits, shell, volumes):
            union = unite(vertices, faces, shell)
            # Rays bridge the gap that rounding leaves between faces that touch, but a union does not.
            if union and not (touches and _has_contact(cast(union.vertices, union.faces, count), size)):
                return _overlap_of_union(vertices, faces, union, piece, size)
        spans, winding = hits.spans_after(wrong), hits.winding[wrong]
        excess = winding - (winding > 0)
        # A grid's error is a small part of what as many random rays would give; a fifth, on boxes and balls.
        error = np.linalg.norm(spans.volumes * excess) / 5 / (_ACCURACY * volume)
        wanted = max(count * error**1.4, _FINE_HITS if buries or piece.any() else 0)
        if count >= min(wanted, _MOST_HITS) or count > _FINE_HITS:
            break
        count = int(min(wanted, _MOST_HITS))
    share, buried = _find_buried(vertices, faces, own, hits, size) if buries else (0.0, np.zeros(0, int))
    doubled = float(spans.volumes @ excess.clip(0))
    return Overlap(spans.moments(excess * 1.0), spans.moments(1.0 * (winding < 0)), doubled, share, buried, piece)


def _is_star_shaped(vertices: Floats, faces: Ints) -> bool:
    """Return whether a closed surface faces away from its middle and goes round it once, so cannot cross itself."""
    a, b, c = (vertices - vertices.mean(axis=0)).T.take(faces.T, axis=1).swapaxes(0, 1)
    triple = (a * (b[[1, 2, 0]] * c[[2, 0, 1]] - b[[2, 0, 1]] * c[[1, 2, 0]])).sum(axis=0)
    if triple.min() <= 0:
        return False
    aa, bb, cc, ab, bc, ca = ((p * q).sum(axis=0) for p, q in ((a, a), (b, b), (c, c), (a, b), (b, c), (c, a)))
    below = np.sqrt(aa * bb * cc) + ab * np.sqrt(cc) + bc * np.sqrt(aa) + ca * np.sqrt(bb)
    return bool(np.arctan2(triple, below).sum() < 3 * np.pi)  # Half the solid angle: 2 pi for each time round.


def _has_contact(hits: Hits, size: float) -> bool:
    """Return whether enough faces lie on one another to matter to the area."""
    return bool((hits.gaps <= TOUCHING * size).sum() > _CONTACT * len(hits.gaps))


def _are_small_and_sound(hits: Hits, shell: Ints, volumes: Floats) -> bool:
    """Return whether the shells are few and small, none is a cavity, and the rays show none that crosses itself.

    A ray enters and leaves a sound shell in turn.
    """
    if len(shell) > _MOST_UNITED_FACES or len(volumes) > _MOST_UNITED_SHELLS or volumes.min() < 0:
        return False
    steps = np.diff(hits.winding, prepend=0)[np.argsort(shell[hits.faces].astype(np.uint8), kind="stable")]
    return bool((steps[::2] == 1).all() and (steps[1::2] == -1).all())


def _overlap_of_union(vertices: Floats, faces: Ints, union: Union, piece: Ints, size: float) -> Overlap:
    """Return the overlap as what the shells have more than their union. `piece` is what the rays found joined."""
    excess = moments(vertices, faces) - moments(union.vertices, union.faces)
    areas = areas_and_volumes(vertices, faces)[0]
    share, buried = 1 - union.exposed_areas.sum() / areas.sum(), np.flatnonzero(union.exposed_areas < _WHOLE * areas)
    if excess[0, 0] <= TOUCHING * size * max(share, TOUCHING) * areas.sum() / 2:  # The shells only touch.
        excess = np.zeros((4, 4))
    piece = connected_components(int(piece.max()) + 1, *piece[union.links])[piece]
    return Overlap(excess, np.zeros((4, 4)), float(excess[0, 0]), float(share), buried, piece)


def _is_miscounted(hits: Hits, size: float) -> Bools:
    """Return the hits after which a ray is inside several shells or an inverted one, for more than a touch."""
    wrong: Bools = ((hits.winding < 0) | (hits.winding > 1)) & (hits.gaps > TOUCHING * size)
    return wrong


def _find_buried(vertices: Floats, faces: Ints, own: int, hits: Hits, size: float) -> tuple[float, Ints]:
    """Return the share of the model's own area that lies inside the solid, and the buried faces that rays hit."""
    is_buried = np.ones(len(hits.faces), bool)
    is_buried[hits.boundary(TOUCHING * size)] = False
    stride = len(is_buried) // _FINE_HITS | 1  # Odd, or it would pick only the hits that enter.
    sample, chosen = hits.faces[::stride], is_buried[::stride]
    # A hit stands for more area the more its face slants.
    areas = 1 / np.abs(normalize_rows(area_vectors(vertices[faces[sample]])) @ hits.frame[2]).clip(0.02)
    areas *= sample < own
    return float(areas[chosen].sum() / (areas.sum() or 1)), np.unique(hits.faces[is_buried])


def quick_excess(vertices: Floats, faces: Ints, size: float) -> Floats:
    """Return the `excess` of `measure_overlap` from one coarse grid of rays, in about a tenth of the time."""
    hits = cast(vertices, faces, _QUICK_HITS)
    wrong = _is_miscounted(hits, size)
    winding = hits.winding[wrong]
    return hits.spans_after(wrong).moments(1.0 * winding - (winding > 0))
