"""Draws a stage with OpenGL."""

import ctypes
import math
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.GL import shaders
from pyqtgraph.opengl.GLGraphicsItem import GLGraphicsItem
from PySide6.QtGui import QColor

from topple.common.assets import RESOURCES
from topple.geometry.arrays import Floats
from topple.geometry.transforms import transform_points
from topple.solid.paint import Image
from topple.solid.surface import Surface, flat_surface
from topple.ui.theme import theme
from topple.ui.viewport.shadow import SIZE, cast_shadow
from topple.ui.viewport.stage import Layer, Stage
from topple.ui.viewport.support import opengl_support

SECTION = "#a8734f"
_FLOOR_RADIUS = 1.25  # Scene lengths.
_COARSEST_MIPMAP = 3  # In coarser ones, the patches of an atlas run into each other.
_WRAPS = {"repeat": GL.GL_REPEAT, "mirror": GL.GL_MIRRORED_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE}
_ANGLES = np.linspace(0, 2 * np.pi, 17)
_RIM = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES]) * _FLOOR_RADIUS
_FLOOR = flat_surface(np.stack([0 * _RIM[1:], _RIM[:-1], _RIM[1:]], axis=1))


class StageItem(GLGraphicsItem):  # type: ignore[misc]
    """The pyqtgraph item that draws the floor, the model and its layers, and owns their OpenGL buffers."""

    def __init__(self) -> None:
        super().__init__()
        self.stage: Stage | None = None
        self.camera_moving = False  # The camera is moving.

    @property
    def is_moving(self) -> bool:
        """Whether the camera or the model is moving, in which case the coarse mesh is drawn."""
        return self.camera_moving or bool(self.stage and self.stage.in_motion)

    def initializeGL(self) -> None:
        self._clay_program, self._floor_program = _link_program("clay"), _link_program("floor")
        self._painted_programs = [
            _link_program("painted", *defined) for defined in ((), ("TEXTURED",), ("TEXTURED", "CUT_OUT"))
        ]
        self.textures: dict[Image, int] = {}
        self._shadow_texture = GL.glGenTextures(1)
        self._shadow_stage: Stage | None = None
        self._keeps_shadow = False
        self._buffers: dict[Surface, Any] = {}

    def paint(self) -> None:
        """Draw the stage, and free the buffers and textures that are no longer on it."""
        stage = self.stage
        if stage is None:
            return
        view, self._projection = self.view().matrices()
        to_scene_lengths = np.diag([1 / stage.length] * 3 + [1])
        self._view = view @ stage.tilt @ to_scene_lengths @ stage.shift
        display = stage.display
        surface = display.moving if self.is_moving else display.still
        is_from_below = np.linalg.inv(self._view)[2, 3] < 0  # What is painted on the floor would hide the underside.
        layers = [Layer(surface, stage.placement, theme().clay)]
        layers += [each for each in stage.layers if each.is_solid or not is_from_below]
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        self._draw_floor(stage, view @ stage.tilt, to_scene_lengths)
        GL.glEnable(GL.GL_DEPTH_TEST)
        section = None if stage.section is None else self._section_plane(stage.section, view)
        for layer in sorted(layers, key=lambda layer: (layer.on_top, layer.opacity < 1)):
            if layer is layers[0] and surface.coat and not stage.is_clay:
                self._draw_painted(layer, section)
            else:
                self._draw_layer(layer, None if layer.on_top or not layer.is_solid else section, layer is layers[0])
        GL.glDisable(GL.GL_CLIP_DISTANCE0)
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glUseProgram(0)
        for unused in self._buffers.keys() - {
            _FLOOR,
            display.still,
            display.moving,
            *(x.surface for x in layers),
        }:
            GL.glDeleteBuffers(2, self._buffers.pop(unused))
        coats = (each.coat for each in (display.still, display.moving) if each.coat)
        for image in self.textures.keys() - {image for coat in coats for image, _, _ in coat.runs}:
            GL.glDeleteTextures([self.textures.pop(image)])

    def _draw_floor(self, stage: Stage, model_view: Floats, to_scene_lengths: Floats) -> None:
        """Draw the grid and the contact shadow, which is computed again when the stage has changed."""
        GL.glActiveTexture(GL.GL_TEXTURE0)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._shadow_texture)
        is_hurried = stage.in_motion and opengl_support() == "software"  # Its shadow then follows every other frame.
        self._keeps_shadow = is_hurried and not self._keeps_shadow and self._shadow_stage is not None
        if self._shadow_stage is not stage and not self._keeps_shadow:
            image = cast_shadow(
                transform_points(to_scene_lengths @ stage.shift @ stage.placement, stage.display.shadow_points),
                _FLOOR_RADIUS,
            )
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_R8, SIZE, SIZE, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, image)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
            self._shadow_stage = stage
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_BLEND)
        self._use_program(self._floor_program, model_view)
        GL.glUniform1f(
            GL.glGetUniformLocation(self._floor_program, "cell"), _round_length(stage.length / 14) / stage.length
        )
        GL.glUniform1f(GL.glGetUniformLocation(self._floor_program, "radius"), _FLOOR_RADIUS)
        GL.glUniform4f(GL.glGetUniformLocation(self._floor_program, "line_colour"), *_rgb(theme().faint), 0.55)
        self._draw(_FLOOR)

    def _section_plane(self, point: Floats, view: Floats) -> Floats:
        """Return the upright plane through a point that faces the camera, or from above the level one, in eye space."""
        towards, up = np.array([0, 0, 1.0]), view[:3, 2]
        normal = up if up @ towards > 0.9 else towards - (up @ towards) * up
        return np.append(-normal, normal @ transform_points(self._view, point))

    def _draw_layer(self, layer: Layer, section: Floats | None, is_model: bool) -> None:
        """Draw one surface with clay shading, in the layer's colour and opacity."""
        program = self._clay_program
        self._use_program(program, self._view @ layer.placement)
        GL.glUniform4f(GL.glGetUniformLocation(program, "colour"), *_rgb(layer.colour) ** 2, layer.opacity)
        _set_section(program, section)
        (GL.glDisable if is_model else GL.glEnable)(GL.GL_POLYGON_OFFSET_FILL)
        GL.glPolygonOffset(-1, -4)  # A layer that lies on the model's own surface wins.
        if layer.on_top:
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glDepthFunc(GL.GL_LEQUAL)
        if layer.opacity < 1:  # Depth first, so that only the nearest sheet of a see-through surface shows.
            GL.glColorMask(*[False] * 4)
            self._draw(layer.surface)
            GL.glColorMask(*[True] * 4)
        (GL.glEnable if layer.opacity < 1 else GL.glDisable)(GL.GL_BLEND)
        self._draw(layer.surface)

    def _draw_painted(self, layer: Layer, section: Floats | None) -> None:
        """Draw the model in its own colours, one texture after another."""
        assert layer.surface.coat
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glDisable(GL.GL_BLEND)
        GL.glDepthFunc(GL.GL_LEQUAL)
        self._bind(layer.surface)
        for image, first, count in layer.surface.coat.runs:
            program = self._painted_programs[0 if image is None else 2 if image.cutoff else 1]
            self._use_program(program, self._view @ layer.placement)
            _set_section(program, section)
            if image:
                GL.glUniform1f(GL.glGetUniformLocation(program, "cutoff"), image.cutoff)
                self._bind_texture(image)
            GL.glDrawElements(GL.GL_TRIANGLES, 3 * count, GL.GL_UNSIGNED_INT, ctypes.c_void_p(12 * first))

    def _bind_texture(self, image: Image) -> None:
        """Make an image the current texture, uploading it first if it is new."""
        target, is_new = GL.GL_TEXTURE_2D, image not in self.textures
        if is_new:
            self.textures[image] = GL.glGenTextures(1)
        GL.glBindTexture(target, self.textures[image])
        if is_new:
            height, width, _ = image.pixels.shape
            GL.glTexImage2D(target, 0, GL.GL_RGBA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, image.pixels)
            for axis, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), image.wrap, strict=True):
                GL.glTexParameteri(target, axis, _WRAPS[wrap])
            GL.glTexParameteri(target, GL.GL_TEXTURE_MAX_LEVEL, _COARSEST_MIPMAP)
            GL.glGenerateMipmap(target)
        is_hurried = self.is_moving and opengl_support() == "software"  # Where blending texels is slow.
        for key, smooth, quick in (
            (GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST, GL.GL_NEAREST_MIPMAP_NEAREST),
            (GL.GL_TEXTURE_MAG_FILTER, GL.GL_LINEAR, GL.GL_NEAREST),
        ):
            GL.glTexParameteri(target, key, quick if is_hurried else smooth)

    def _use_program(self, program: int, model_view: Floats) -> None:
        """Make a shader program current, and give it the model-view and projection matrices."""
        GL.glUseProgram(program)
        for name, matrix in (("model_view", model_view), ("projection", self._projection)):
            GL.glUniformMatrix4fv(GL.glGetUniformLocation(program, name), 1, True, matrix.astype(np.float32))

    def _draw(self, surface: Surface) -> None:
        self._bind(surface)
        GL.glDrawElements(GL.GL_TRIANGLES, surface.faces.size, GL.GL_UNSIGNED_INT, None)

    def _bind(self, surface: Surface) -> None:
        """Make a surface's triangles the ones to draw, uploading them first if they are new."""
        coat = surface.coat
        arrays = [surface.positions, surface.normals, *((coat.colours, coat.uv) if coat else ())]
        is_new = surface not in self._buffers
        if is_new:
            self._buffers[surface] = GL.glGenBuffers(2)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[surface][0])
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[surface][1])
        if is_new:
            GL.glBufferData(GL.GL_ARRAY_BUFFER, b"".join(each.tobytes() for each in arrays), GL.GL_STATIC_DRAW)
            GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, surface.faces, GL.GL_STATIC_DRAW)
        for index in (2, 3):
            GL.glDisableVertexAttribArray(index)
        for index, array in enumerate(arrays):
            is_bytes, start = array.itemsize == 1, ctypes.c_void_p(sum(each.nbytes for each in arrays[:index]))
            kind = GL.GL_UNSIGNED_BYTE if is_bytes else GL.GL_FLOAT
            GL.glEnableVertexAttribArray(index)
            GL.glVertexAttribPointer(index, array.shape[1], kind, is_bytes, 0, start)


def _set_section(program: int, section: Floats | None) -> None:
    """Have the current program cut what it draws at a plane in eye space, or not at all."""
    GL.glUniform4f(GL.glGetUniformLocation(program, "cut_colour"), *_rgb(SECTION), section is not None)
    (GL.glDisable if section is None else GL.glEnable)(GL.GL_CLIP_DISTANCE0)
    # Mesa may clip by the last plane even when clipping is off, so it is given one that keeps everything.
    GL.glUniform4f(GL.glGetUniformLocation(program, "section"), *((0, 0, 0, 1) if section is None else section))


def _link_program(name: str, *defined: str) -> int:
    """Compile and link the named pair of shaders with some macros defined, and return the program's id."""
    program: int = GL.glCreateProgram()
    for suffix, kind in (("vert", GL.GL_VERTEX_SHADER), ("frag", GL.GL_FRAGMENT_SHADER)):
        source = (RESOURCES / "shaders" / f"{name}.{suffix}").read_text(encoding="utf-8")
        source = source.replace("\n", "\n" + "".join(f"#define {each}\n" for each in defined), 1)
        GL.glAttachShader(program, shaders.compileShader(source, kind))
    GL.glLinkProgram(program)
    return program


def _rgb(name: str) -> Floats:
    colour = QColor(name)
    return np.array([colour.redF(), colour.greenF(), colour.blueF()])


def _round_length(length: float) -> float:
    """Return the nearest length that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length))
    return min((power * step for step in (1, 2, 5, 10)), key=lambda size: abs(math.log(size / length)))
