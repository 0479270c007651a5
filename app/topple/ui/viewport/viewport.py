"""Handles the 3D view's camera, mouse and keys. The camera works in scene lengths, whatever the model's size."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from OpenGL import GL
from pyqtgraph import Vector
from pyqtgraph.opengl import GLViewWidget
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat
from PySide6.QtWidgets import QWidget

from topple.geometry.arrays import Floats, bounds
from topple.geometry.transforms import transform_points
from topple.solid.surface import RayHit, first_hit, flat_surface
from topple.ui.theme import theme
from topple.ui.viewport.drag import Drag
from topple.ui.viewport.item import StageItem
from topple.ui.viewport.stage import DisplayMesh, Layer, Stage
from topple.ui.viewport.support import opengl_support
from topple.ui.widgets.keys import ARROW_KEYS, ZOOM_KEYS
from topple.ui.widgets.layout import column, described

Project = Callable[[Floats], list[QPointF]]
Overlay = Callable[[QPainter, Project], None]
# Takes the point of the solid at which a drag begins. Returns what follows the drag, or None to orbit as usual.
Grabber = Callable[[Floats], Callable[[Drag], object] | None]

# Azimuth and elevation.
VIEWS = {"3D": (-32, 19), "Front": (-90, 0), "Side": (0, 0), "Top": (-90, 90), "Bottom": (-90, -90)}
_HALF_ANGLE = math.radians(14)  # Of the view, across the shorter side.
_DEGREES_PER_PIXEL = 0.4
_CLICK_PIXELS = 4
_KEY_PIXELS = 25  # An arrow key is a drag of this length.
_IDLE_MS = 180  # Without input for so long, the detail is drawn.
_PRERENDER_MS = 80  # About what a software renderer needs to fill an anti-aliased frame.
_FRAME_MARGIN = 1.35  # The view is this much larger than what it frames.


class _OverlayWidget(QWidget):
    """A transparent widget over the view, because Qt draws lines and text more crisply outside OpenGL."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter)


class Viewport(GLViewWidget):  # type: ignore[misc]
    """Shows a Stage with an orbiting camera. It draws a coarse mesh during input, and the full one when idle."""

    picked = Signal(object, object)  # A clicked point of the model and its normal, in the solid's coordinates.
    missed = Signal()  # A click beside the model.
    turned = Signal(object, bool)  # A rotation vector in the world's axes, and whether it begins a drag.

    def __init__(self) -> None:
        self._overlay_widget = _OverlayWidget(self._paint_overlay)  # pyqtgraph's constructor calls `update`.
        super().__init__()
        self._multisample_buffer: QOpenGLFramebufferObject | None = None
        self._is_prerendered = False
        self.setLayout(column(self._overlay_widget))
        described(self, "3D view", "Arrow keys orbit, Shift+arrows pan, plus and minus zoom, Home fits the model.")
        self.setToolTip("")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.item = StageItem()
        self.addItem(self.item)
        self.overlay: Overlay | None = None
        self.drag_turns_model = False
        self.grabber: Grabber | None = None
        self._grabbed: Callable[[Drag], object] | None = None
        self._framed: Floats = np.zeros((1, 3))
        self._pressed = self._last = QPointF()
        self._dragging = False
        self._idle_timer = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle_timer.timeout.connect(self._prerender)

    def show_stage(self, stage: Stage, overlay: Overlay | None = None) -> None:
        """Show a stage, with an optional function that paints markers over it."""
        self.item.stage, self.overlay = stage, overlay
        if stage.display.still is stage.display.moving:
            self.update()
        else:  # A quick frame first, and the detail when the window has nothing else to do.
            self._draw_coarse()

    def frame_points(self, points: Floats) -> None:
        """Fit these points, on the floor's axes, into the view, now and whenever a preset is chosen."""
        if self.item.stage:
            self._framed = points / self.item.stage.length
            self.fit()

    def fit(self) -> None:
        """Centre the camera on the framed points, at the distance where they all fit in the view."""
        low, high = bounds(self._framed)
        centre = (low + high) / 2
        x, y, nearer = self.matrices()[0][:3, :3] @ (self._framed - centre).T
        sideways = np.maximum(np.abs(x) / self.width(), np.abs(y) / self.height()) * min(self.width(), self.height())
        distance = max(float((nearer + _FRAME_MARGIN * sideways / math.tan(_HALF_ANGLE)).max()), 1)
        self.setCameraPosition(pos=Vector(*centre), distance=distance)

    def look_from(self, view: str) -> None:
        """Turn the camera to one of the VIEWS, and fit the framed points."""
        azimuth, elevation = VIEWS[view]
        self.setCameraPosition(azimuth=azimuth, elevation=elevation)
        self.fit()

    def matrices(self) -> tuple[Floats, Floats]:
        """Return the 4 x 4 view and projection matrices."""
        distance = self.opts["distance"]
        near, far, shorter = max(distance - 4, distance / 50), distance + 4, min(self.width(), self.height())
        zoom = shorter / math.tan(_HALF_ANGLE)
        projection = np.diag([zoom / self.width(), zoom / self.height(), (far + near) / (near - far), 0])
        projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
        return np.array(self.viewMatrix().data()).reshape(4, 4).T, projection

    def project(self, points: Floats, to_clip: Floats | None = None) -> list[QPointF]:
        """Return the pixels of points (n, 3) that are given in the floor's axes and the model's unit."""
        x, y, _, w = (self._to_clip() if to_clip is None else to_clip) @ np.column_stack(
            [points, np.ones(len(points))]
        ).T
        x, y = (1 + x / w.clip(1e-3)) * self.width() / 2, (1 - y / w.clip(1e-3)) * self.height() / 2
        return [QPointF(*pixel) for pixel in zip(x.tolist(), y.tolist(), strict=True)]

    def paintGL(self) -> None:
        self.opts["bgcolor"] = self.palette().window().color().getRgbF()
        if self.item.is_moving and opengl_support() == "software":  # Anti-aliasing would halve the frame rate.
            super().paintGL()
            return
        buffer = self._draw_multisampled()
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self.defaultFramebufferObject())
        GL.glBlitFramebuffer(*[0, 0, buffer.width(), buffer.height()] * 2, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        buffer.release()
        self._is_prerendered = False

    def _draw_multisampled(self) -> QOpenGLFramebufferObject:
        """Draw into the anti-aliased buffer unless it is already prerendered, and return it, still bound."""
        size = self.size() * self.devicePixelRatioF()
        if self._multisample_buffer is None or self._multisample_buffer.size() != size:
            wanted = QOpenGLFramebufferObjectFormat()
            wanted.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
            wanted.setSamples(4)
            self._multisample_buffer, self._is_prerendered = QOpenGLFramebufferObject(size, wanted), False
        self._multisample_buffer.bind()
        if not self._is_prerendered:
            GL.glViewport(0, 0, size.width(), size.height())
            super().paintGL()
        return self._multisample_buffer

    def _prerender(self) -> None:
        """Start the detailed frame in the renderer's threads and show it later, so that the window need not wait."""
        self.item.camera_moving = self._is_prerendered = False
        if self.isValid() and not self.item.is_moving:
            self.makeCurrent()
            self._draw_multisampled().release()
            GL.glFlush()
            self.doneCurrent()
            self._is_prerendered = True
            QTimer.singleShot(_PRERENDER_MS, self, super().update)

    def update(self) -> None:
        """Discard the prerendered frame, and schedule a repaint of the view and its overlay."""
        self._is_prerendered = False
        super().update()
        self._overlay_widget.update()

    def warm_up(self) -> None:
        """Draw a dummy stage, so that the shaders are compiled before the first model arrives."""
        if self.item.stage is None:
            surface = flat_surface(np.eye(3)[None] / 4)
            ghost = Layer(surface, np.eye(4), theme().clay, 0.5)
            self.item.stage = Stage(DisplayMesh(surface, surface, np.eye(3)), np.eye(4), 1, layers=(ghost,))
            for camera_moving in (True, False):
                self.item.camera_moving = camera_moving
                self.grabFramebuffer()
            self.item.stage = None

    def _paint_overlay(self, painter: QPainter) -> None:
        if self.overlay and self.item.stage:
            self.overlay(painter, partial(self.project, to_clip=self._to_clip()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        begins = not self._dragging
        if not event.buttons() or (begins and (event.position() - self._pressed).manhattanLength() < _CLICK_PIXELS):
            return
        change, self._last, self._dragging = event.position() - self._last, event.position(), True
        pans = event.buttons() != Qt.MouseButton.LeftButton
        if begins:
            hit = self._pick(self._pressed) if self.grabber and not pans and not event.modifiers() else None
            self._grabbed = self.grabber(hit.point) if self.grabber and hit else None
        if self._grabbed and self.item.stage:
            whole = event.position() - self._pressed
            distances = np.array([whole.x(), -whole.y()]) * self._pixel_size() * self.item.stage.length
            self._grabbed(Drag(self.matrices()[0][:2, :3], distances))
        else:
            self._drag(change.x(), change.y(), event.modifiers(), pans, begins)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging or event.button() != Qt.MouseButton.LeftButton:
            return
        if hit := self._pick(event.position()):
            self.picked.emit(*hit)
        else:
            self.missed.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self._dragging, self._grabbed = True, None  # So that its release is no click.
        stage, hit = self.item.stage, self._pick(event.position())
        if stage and hit:
            self.setCameraPosition(
                pos=Vector(
                    *transform_points(
                        stage.tilt, transform_points(stage.shift @ stage.placement, hit[0]) / stage.length
                    )
                )
            )
        else:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_KEYS:
            x, y = ARROW_KEYS[event.key()]
            self._drag(x * _KEY_PIXELS, y * _KEY_PIXELS, event.modifiers(), pans=False, begins=not event.isAutoRepeat())
        elif event.key() in ZOOM_KEYS:
            self._zoom(ZOOM_KEYS[event.key()])
        elif event.key() == Qt.Key.Key_Home:
            self.fit()
        elif event.key() == Qt.Key.Key_Return and (hit := self._pick(QPointF(self.rect().center()))):
            self.picked.emit(*hit)
        else:
            event.ignore()

    def _drag(self, dx: float, dy: float, keys: Qt.KeyboardModifier, pans: bool, begins: bool) -> None:
        """Pan, turn the model or orbit for a drag of (dx, dy) pixels, as the buttons and modifier keys say."""
        right, up, _ = self.matrices()[0][:3, :3]
        if pans or keys & Qt.KeyboardModifier.ShiftModifier:
            self.opts["center"] = self.opts["center"] + Vector(*(up * dy - right * dx) * self._pixel_size())
        elif self.drag_turns_model or keys & Qt.KeyboardModifier.ControlModifier:
            self.turned.emit((right * dy + up * dx) * math.radians(_DEGREES_PER_PIXEL), begins)
        else:
            self.orbit(-dx * _DEGREES_PER_PIXEL, dy * _DEGREES_PER_PIXEL)
        self._draw_coarse()

    def _pixel_size(self) -> float:
        """Return the length that a pixel covers at the middle of the view, in scene lengths."""
        return float(2 * self.opts["distance"] * math.tan(_HALF_ANGLE) / min(self.width(), self.height()))

    def _zoom(self, notches: float) -> None:
        self.opts["distance"] = min(max(self.opts["distance"] * 0.87**notches, 0.08), 30)
        self._draw_coarse()

    def _draw_coarse(self) -> None:
        """Redraw with the coarse mesh now, and with the detailed one once input has paused."""
        self.item.camera_moving = True
        self._idle_timer.start()
        self.update()

    def delay_detail(self) -> None:
        """Delay a pending detailed frame, because the stage is about to change and that work needs the cores."""
        if self._idle_timer.isActive():
            self._idle_timer.start()

    def show_detail(self) -> None:
        """Redraw with the detailed mesh without waiting for input to pause."""
        self.item.camera_moving = False
        self.update()

    def _to_clip(self) -> Floats:
        """Return the 4 x 4 matrix from the floor's axes, in the model's unit, to clip space."""
        stage, (view, projection) = self.item.stage, self.matrices()
        assert stage
        return projection @ view @ stage.tilt @ np.diag([1 / stage.length] * 3 + [1]) @ stage.shift

    def _pick(self, pixel: QPointF) -> RayHit | None:
        """Return the model's point and normal under a pixel, in the solid's coordinates, or None if it is not there."""
        if (stage := self.item.stage) is None:
            return None
        x, y = 2 * pixel.x() / self.width() - 1, 1 - 2 * pixel.y() / self.height()
        ends = np.linalg.solve(self._to_clip() @ stage.placement, np.array([[x, y, -1, 1], [x, y, 1, 1]]).T)
        near, far = (ends[:3] / ends[3]).T
        return first_hit(stage.display.still, near, far - near)
