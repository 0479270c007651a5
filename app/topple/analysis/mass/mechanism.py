"""A body with joints as rigid links, each weighed once, so that another pose needs no repair and no weighing.

A link is all the parts that move as one. Its moment matrix M becomes T M T' under a rigid motion T, and the hull of the
whole is among the links' hull vertices.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_weights import carried_weights
from topple.analysis.settings.kinds import Weight
from topple.analysis.shape.mesh_solid import is_cut
from topple.analysis.shape.model import Model
from topple.analysis.shape.moving import moved_mesh
from topple.analysis.shape.picking import nearest_part
from topple.balance.hull import hull_vertex_indices
from topple.geometry.arrays import Floats, Ints
from topple.geometry.joints import joint_motions
from topple.geometry.transforms import affine_matrix, transform_points
from topple.solid.overlap import quick_excess
from topple.solid.prisms import moments, point_moments
from topple.solid.solid import DisplayTriangles, Solid

_SLIGHT_OVERLAP = 1e-4  # Of the mass. Leaving out so little moves an angle by thousandths of a degree.
_SKETCHED_FACES = 100
Motions = dict[str | None, Floats]  # By the link's joint, which is None for what no joint carries.


@dataclass(frozen=True, eq=False)
class Link:
    """Parts that move as one. Its arrays are in the coordinates of the body's solid, in the body's pose."""

    joint: str | None
    parts: tuple[str, ...]
    solid: Solid | None  # None if it is only sheets.
    shown: DisplayTriangles
    hull: Ints  # Among `vertices`.
    vertices: Floats
    moments: Floats  # (3, 4, 4): as it is made, with its weights; the same were it solid; and at a density of 1.


class _LinkPoints:
    """Some points of each link. They have a fourth coordinate of 1, so that one product moves them."""

    def __init__(self, points: Mapping[str | None, Floats]) -> None:
        self._points = {joint: np.column_stack([each, np.ones(len(each))]) for joint, each in points.items()}

    def moved(self, motions: Mapping[str | None, Floats]) -> Floats:
        """Return them all (n, 3), link after link, each moved by its link's matrix (4, 4)."""
        whole, start = np.empty((sum(map(len, self._points.values())), 3)), 0
        for joint, each in self._points.items():
            np.matmul(each, motions[joint][:3].T, out=whole[start : (start := start + len(each))])
        return whole

    def middle(self, motions: Mapping[str | None, Floats]) -> Floats:
        """Return the middle of the box around them, once they are moved."""
        columns = np.hstack([motions[joint][:3] @ each.T for joint, each in self._points.items()])
        middle: Floats = (columns.min(axis=1) + columns.max(axis=1)) / 2
        return middle


class Mechanism:
    """Gives a body in any pose of its joints. Any thread may ask it."""

    def __init__(self, body: Body) -> None:
        self.body, model = body, body.model
        self._joints = {part: joint.name for joint in model.linkage.joints for part in joint.parts}
        self._back = {name: np.linalg.inv(each[0]) for name, each in self._from_drawn(_one(model.joint_values)).items()}
        carriers = [
            *[None] * len(body.settings.weights),
            *(each.part for each in carried_weights(model, body.settings, body.scale)),
            *(nearest_part(model.mesh, model.printed_parts, each.centre) for each in model.traces.inserts),
        ]
        self._weight_joints = [self._joints.get(part or "") for part in carriers]
        groups: dict[str | None, list[str]] = {joint: [] for joint in (None, *self._weight_joints)}
        for part in model.printed_parts:
            groups.setdefault(self._joints.get(part), []).append(part)
        self.links = [self._link(joint, tuple(parts)) for joint, parts in groups.items()]
        # What the links count twice is taken from the first, which stays put, so the body's own pose is given exactly.
        whole = np.array([body.moments, body.solid_moments, body.solid.moments])
        excess = sum(each.moments for each in self.links) - whole
        self.links[0] = replace(self.links[0], moments=self.links[0].moments - excess)
        is_apart = abs(excess[0, 0, 0]) < _SLIGHT_OVERLAP * body.grams
        self._adds_up = is_apart and not (body.settings.printing or is_cut(model.mesh))
        known = [body.scales.known.get(part) for part in model.printed_parts if part not in body.scales.links]
        self._is_known = all(each and len({*map(self._joints.get, each.parts)}) == 1 for each in set(known))
        self._mesh = moved_mesh(model.mesh, {part: np.eye(4) for part in model.mesh.part_names if part in self._joints})
        self._solid, self._hull = _joined(body.solid, self.links)
        self._outer = _LinkPoints({each.joint: each.vertices[each.hull] for each in self.links})
        self._vertices = _LinkPoints({each.joint: each.vertices for each in self.links})
        is_shown_as_it_is = np.array_equal(self._solid.vertices, self._solid.shown.vertices)
        self._shown = None if is_shown_as_it_is else _LinkPoints({e.joint: e.shown.vertices for e in self.links})
        link_of_row = np.zeros(len(self._mesh.vertices), int)
        for number, link in enumerate(self.links[1:], 1):
            link_of_row[self._mesh.faces[self._mesh.is_of_parts(link.parts)]] = number
        self._in_file = _LinkPoints({e.joint: self._mesh.vertices[link_of_row == n] for n, e in enumerate(self.links)})
        self._file_order = np.argsort(np.argsort(link_of_row, kind="stable"))
        self._own_overlap = moments(self._solid.vertices, self._solid.faces)[0, 0] - body.solid.volume - excess[2, 0, 0]

    def motions(self, values: Mapping[str, Floats]) -> Motions:
        """Return each link's motions (n, 4, 4) from the body's pose, in the solid's coordinates, for values (n,)."""
        to_results = affine_matrix(np.eye(3) * self.body.scale, self.body.solid.origin * self.body.scale)
        back, posed = np.linalg.inv(to_results), self._from_drawn(values)
        still = np.tile(np.eye(4), (len(next(iter(values.values()))), 1, 1))
        return {None: still} | {name: back @ each @ (self._back[name] @ to_results) for name, each in posed.items()}

    def body_at(self, values: Mapping[str, float]) -> Body:
        """Return the body in a pose, given every joint's value. Its `scales` are still those of its first pose."""
        body, motions = self.body, {name: each[0] for name, each in self.motions(_one(values)).items()}
        middle = self._outer.middle(motions)
        centred = {name: affine_matrix(each[:3, :3], each[:3, 3] - middle) for name, each in motions.items()}
        moved = [_moved_moments(centred[each.joint], each.moments) for each in self.links]
        made, as_solid, plain = np.sum(moved, axis=0)
        vertices = self._vertices.moved(centred)
        shown = self._shown.moved(centred) if self._shown else vertices
        doubts = (
            doubt.transformed(centred[link.joint] @ affine_matrix(np.eye(3), link.solid.origin - body.solid.origin))
            for link in self.links
            if link.solid
            for doubt in link.solid.doubts
        )
        solid = replace(
            self._solid,
            origin=body.solid.origin + middle,
            vertices=vertices,
            shown=DisplayTriangles(shown, self._solid.shown.faces),
            moments=plain,
            doubts=tuple(doubts),
        )
        in_file, in_results = (_about(motions, body.solid.origin, scale) for scale in (1, body.scale))
        carried = [in_results[joint] for joint in self._weight_joints]
        weights = tuple(
            Weight(grams, tuple(transform_points(motion, np.array(at)).tolist()))
            for (grams, at), motion in zip(body.weights, carried, strict=True)
        )
        own = carried[len(carried) - len(body.inserts) :]
        inserts = tuple(each.transformed(motion) for each, motion in zip(body.inserts, own, strict=True))
        model = self._model(solid, in_file, values)
        return replace(body, model=model, weights=weights, inserts=inserts, moments=made, solid_moments=as_solid)

    def sketch_of(self, posed: Body) -> Body:
        """Return a body from `body_at` that takes little room. It has its masses and its place, to be marked in a view.

        Its mesh is a few faces of each part, and its solid's triangles are those of the first pose.
        """
        model, rows = posed.model, np.zeros(len(posed.model.mesh.faces), bool)
        for part, own in model.mesh.part_ranges():
            rows[own][:: part.count // _SKETCHED_FACES + 1] = True
        solid = replace(self._solid, origin=posed.solid.origin, moments=posed.solid.moments)
        mesh = replace(model.mesh, looks=None).select(rows).compact()
        few = Model(model.file, mesh, model.parts, solid, linkage=model.linkage, joint_values=model.joint_values)
        return replace(posed, model=few)

    def is_exact(self, posed: Body) -> bool:
        """Return whether a body from `body_at` has the mass that weighing it anew would give.

        It has not if links of unknown mass run into each other, or if it is a print, as that is sliced in its pose.
        """
        if not self._adds_up or self._is_known:
            return self._adds_up
        solid = posed.solid
        overlap = quick_excess(solid.vertices, solid.faces, solid.diagonal)[0, 0]
        return bool(abs(overlap - self._own_overlap) < _SLIGHT_OVERLAP * solid.volume)

    def _from_drawn(self, values: Mapping[str, Floats]) -> dict[str, Floats]:
        return joint_motions(self.body.model.linkage.joints, values)

    def _link(self, joint: str | None, parts: tuple[str, ...]) -> Link:
        body, model = self.body, self.body.model
        own = [each for each, carrier in zip(body.weights, self._weight_joints, strict=True) if carrier == joint]
        places = np.reshape([each.position for each in own], (-1, 3)) / body.scale - body.solid.origin
        added = point_moments(places, np.array([each.grams for each in own]))
        weighed = np.array([*body.scales.both_moments_of(parts) + added, model.moments_of(parts)])
        if solid := model.solid_of(parts) if parts else None:
            shift = solid.origin - body.solid.origin
            shown = DisplayTriangles(solid.shown.vertices + shift, solid.shown.faces)
            hull = hull_vertex_indices(solid.vertices, is_patient=True)
            return Link(joint, parts, solid, shown, hull, solid.vertices + shift, weighed)
        used, corners = np.unique(model.mesh.faces[model.mesh.is_of_parts(parts)], return_inverse=True)
        shown = DisplayTriangles(model.mesh.vertices[used] - body.solid.origin, corners.reshape(-1, 3))
        return Link(joint, parts, None, shown, np.zeros(0, int), np.zeros((0, 3)), weighed)

    def _model(self, solid: Solid, in_file: Motions, values: Mapping[str, float]) -> Model:
        model, mesh = self.body.model, self._mesh
        vertices = self._in_file.moved(in_file).take(self._file_order, axis=0)
        placements = {part: in_file[self._joints.get(part)] @ each for part, each in mesh.placements.items()}
        posed = Model(
            model.file,
            replace(mesh, vertices=vertices, placements=placements),
            model.parts,
            solid,
            unmoved_size=model.solid.size if model.unmoved_size is None else model.unmoved_size,
            linkage=model.linkage,
            joint_values=values,
        )
        return posed.with_hull(self._hull)


def _one(values: Mapping[str, float]) -> dict[str, Floats]:
    return {name: np.array([value]) for name, value in values.items()}


def _about(motions: Motions, origin: Floats, scale: float) -> Motions:
    """Return motions in a solid's coordinates as motions in the file's, multiplied by a scale."""
    outwards = affine_matrix(np.eye(3) * scale, origin * scale)
    inwards = np.linalg.inv(outwards)
    return {name: outwards @ each @ inwards for name, each in motions.items()}


def _moved_moments(motion: Floats, matrices: Floats) -> Floats:
    """Return moment matrices (..., 4, 4), whose first row is the mass and its first moments, after a rigid motion."""
    matrix = np.roll(motion, 1, axis=(0, 1))
    return matrix @ matrices @ matrix.T


def _joined(whole: Solid, links: list[Link]) -> tuple[Solid, Ints]:
    """Return the links as one solid in which they share no vertex, and the vertices that may be on its hull."""
    faces, shells, pieces, hull, shown_faces = (list[Ints]() for _ in range(5))
    count = shell_count = shown_count = 0
    for link in links:
        if solid := link.solid:
            faces.append(solid.faces + count)
            shells.append(solid.shell + shell_count)
            pieces.append(np.zeros_like(solid.piece))
            hull.append(link.hull + count)
            count, shell_count = count + len(link.vertices), shell_count + len(solid.piece)
        shown_faces.append(link.shown.faces + shown_count)
        shown_count += len(link.shown.vertices)
    joined = replace(
        whole,
        vertices=np.vstack([each.vertices for each in links]),
        faces=np.vstack(faces),
        shell=np.concatenate(shells),
        piece=np.concatenate(pieces),
        shown=DisplayTriangles(np.vstack([each.shown.vertices for each in links]), np.vstack(shown_faces)),
        findings=(),
    )
    return joined, np.concatenate(hull)
