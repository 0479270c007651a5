"""Defines what the 3D view is asked to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from topple.geometry.arrays import Floats, Ints
from topple.solid.paint import Paint
from topple.solid.solid import Solid
from topple.solid.surface import Surface, SurfaceMaker, make_surface, sample_surface, spread_over
from topple.ui.viewport.support import OpenGLSupport

# Triangles for a still view and for a moving one. A software renderer draws two million a second, smoothly.
_MAX_TRIANGLES = {"hardware": (3_000_000, 400_000), "software": (50_000, 20_000), "none": (30_000, 30_000)}
_TEXTURED_SHARE = 0.4  # Of a software renderer's moving triangles. Textured ones share no corners, and cost more.
_SHADOW_POINTS = 12_000


@dataclass(frozen=True, eq=False)
class DisplayMesh:
    """A model in two levels of detail, in its solid's coordinates."""

    still: Surface
    moving: Surface
    shadow_points: Floats  # Points all over it, which cast the shadow.
    paint: Paint | None = None  # Of the solid's own triangles, for a thumbnail.


def make_display_mesh(solid: Solid, support: OpenGLSupport, paint: Paint | None = None) -> DisplayMesh:
    """Return a solid's surfaces for display, decimated to what this kind of OpenGL can draw smoothly."""
    vertices, faces = solid.shown
    still_limit, moving_limit = _MAX_TRIANGLES[support]
    if support == "software" and paint and paint.images:
        moving_limit = round(_TEXTURED_SHARE * moving_limit)
    still = make_surface(vertices, faces, still_limit if len(faces) > 1.5 * still_limit else len(faces), paint)
    moving = still if len(still.faces) <= 1.5 * moving_limit else make_surface(vertices, faces, moving_limit, paint)
    return DisplayMesh(still, moving, sample_surface(moving, _SHADOW_POINTS), paint)


class MovingDisplay:
    """Makes the display meshes of a model in one pose after another, and keeps what they have in common."""

    def __init__(self, support: OpenGLSupport) -> None:
        self._support = support
        self._known: tuple[Ints, SurfaceMaker, Ints, Floats] | None = None

    def of(self, solid: Solid, paint: Callable[[], Paint | None]) -> DisplayMesh:
        """Return the display mesh of one pose. `paint` is called only if its triangles are not those of the last."""
        vertices, faces = solid.shown
        if (known := self._known) is None or known[0] is not faces:
            limit = _MAX_TRIANGLES[self._support][1]
            maker = SurfaceMaker(vertices, faces, limit if len(faces) > 1.5 * limit else len(faces), paint())
            known = self._known = (faces, maker, *spread_over(vertices, faces, _SHADOW_POINTS))
        _, maker, corners, shares = known
        surface = maker.surface(vertices)
        return DisplayMesh(surface, surface, (shares[:, None] @ vertices.take(corners, axis=0))[:, 0])


class RigidDisplay:
    """The display mesh of a model whose links are rigid. It is made once, and for a pose the links are only moved."""

    def __init__(self, solid: Solid, counts: Sequence[int], support: OpenGLSupport, paint: Paint | None) -> None:
        """`counts` says how many of the solid's shown vertices each link has, in their order."""
        (vertices, faces), limit = solid.shown, _MAX_TRIANGLES[support][1]
        link, side = np.repeat(np.arange(len(counts)), counts), round(len(counts) ** (1 / 3)) + 1
        # The links are set apart while they are made coarser, or neighbours would be merged.
        apart = vertices + np.column_stack(np.unravel_index(link, [side] * 3)) * 2 * solid.diagonal
        maker = SurfaceMaker(apart, faces, limit if len(faces) > 1.5 * limit else len(faces), paint)
        self._surface = maker.surface(vertices)
        corners, shares = spread_over(vertices, faces, _SHADOW_POINTS)
        self._shadow = (shares[:, None] @ vertices[corners])[:, 0]
        shown = maker.surface(np.outer(link, np.ones(3))).positions[:, 0].round()  # Each position's link.
        self._rows = [
            (np.flatnonzero(shown == n), np.flatnonzero(link[corners[:, 0]] == n)) for n in range(len(counts))
        ]

    def moved(self, motions: Sequence[Floats]) -> DisplayMesh:
        """Return the display mesh with each link moved by its 4 x 4 matrix."""
        first = self._surface
        positions, normals, shadow = map(np.empty_like, (first.positions, first.normals, self._shadow))
        for motion, (rows, dots) in zip(motions, self._rows, strict=True):
            turn, shift = motion[:3, :3].T, motion[:3, 3]
            positions[rows] = first.positions.take(rows, axis=0) @ turn + shift
            normals[rows] = first.normals.take(rows, axis=0) @ turn
            shadow[dots] = self._shadow.take(dots, axis=0) @ turn + shift
        surface = replace(first, positions=positions, normals=normals)
        return DisplayMesh(surface, surface, shadow)


def make_layer_surface(vertices: Floats, faces: Ints, support: OpenGLSupport) -> Surface:
    """Return a surface to draw besides the model, coarse enough for a moving view."""
    return make_surface(vertices, faces, _MAX_TRIANGLES[support][1])


@dataclass(frozen=True, eq=False)
class Layer:
    """A surface to draw besides the model, such as a highlight, with the 4 x 4 matrix that places it."""

    surface: Surface
    placement: Floats
    colour: str
    opacity: float = 1.0
    on_top: bool = False  # Seen through the model.
    is_solid: bool = True  # A section cuts it.


@dataclass(frozen=True, eq=False)
class Stage:
    """Everything in one frame: the model, its placement on the floor, and further layers.

    The floor is z = 0 before `tilt`, which moves it with all that is on it. Matrices are 4 x 4.
    """

    display: DisplayMesh
    placement: Floats
    length: float  # The one scene length, which sets clip planes, grid and shadow.
    layers: tuple[Layer, ...] = ()
    tilt: Floats = field(default_factory=lambda: np.eye(4))
    in_motion: bool = False
    is_clay: bool = False  # The model is drawn without its own colours.
    shift: Floats = field(default_factory=lambda: np.eye(4))  # Slides all that is on the floor, but not the floor.
    section: Floats | None = None  # A point in the floor's axes. The model is cut open there, towards the camera.
