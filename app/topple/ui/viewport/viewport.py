"""The 3D view's camera, mouse and keys. The camera works in scene lengths, whatever the model's size."""

import math
from collections.abc import Callable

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
from topple.solid.surface import first_hit, flat_surface
from topple.ui.theme import theme
from topple.ui.viewport.item import StageItem
from topple.ui.viewport.stage import DisplayMesh, Layer, Stage
from topple.ui.viewport.support import opengl_support
from topple.ui.widgets.keys import ARROW_KEYS, ZOOM_KEYS
from topple.ui.widgets.layout import column, described

Project = Callable[[Floats], list[QPointF]]
Overlay = Callable[[QPainter, Project], None]

VIEWS = {"3D": (-32, 19), "Front": (-90, 0), "Side": (0, 0), "Top": (-90, 90)}  # Azimuth and elevation.
_HALF_ANGLE = math.radians(14)  # Of the view, across the shorter side.
_DEGREES_PER_PIXEL = 0.4
_CLICK_PIXELS = 4
_KEY_PIXELS = 25  # An arrow key is a drag of this length.
_CALM_MS = 180  # Without input for so long, the detail is drawn.
_FILL_MS = 80  # About what a software renderer needs to fill a smooth frame.
_ROOM = 1.35  # The view is this much larger than what it frames.


class _Sheet(QWidget):
    """Clear film over the view. Qt's own rasteriser draws lines and text more crisply than it does in OpenGL."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter)


class Viewport(GLViewWidget):  # type: ignore[misc]
    picked = Signal(object, object)  # A clicked point of the model and its normal, in the solid's coordinates.
    turned = Signal(object, bool)  # A rotation vector in the world's axes, and whether it begins a drag.

    def __init__(self) -> None:
        self._sheet = _Sheet(self._paint_overlay)  # pyqtgraph's constructor calls `update`.
        super().__init__()
        self._smooth: QOpenGLFramebufferObject | None = None
        self._is_drawn_ahead = False
        self.setLayout(column(self._sheet))
        described(self, "3D view", "Arrow keys orbit, Shift+arrows pan, plus and minus zoom, Home fits the model.")
        self.setToolTip("")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.item = StageItem()
        self.addItem(self.item)
        self.overlay: Overlay | None = None
        self.drag_turns_model = False
        self._framed: Floats = np.zeros((1, 3))
        self._pressed = self._last = QPointF()
        self._dragging = False
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MS)
        self._calm.timeout.connect(self._draw_ahead)

    def show_stage(self, stage: Stage, overlay: Overlay | None = None) -> None:
        self.item.stage, self.overlay = stage, overlay
        if stage.display.still is stage.display.moving:
            self.update()
        else:  # A quick frame first, and the detail when the window has nothing else to do.
            self._hurry()

    def frame_points(self, points: Floats) -> None:
        """Fit these points, on the floor's axes, into the view, now and whenever a preset is chosen."""
        if self.item.stage:
            self._framed = points / self.item.stage.length
            self.fit()

    def fit(self) -> None:
        low, high = bounds(self._framed)
        centre = (low + high) / 2
        x, y, nearer = self.matrices()[0][:3, :3] @ (self._framed - centre).T
        sideways = np.maximum(np.abs(x) / self.width(), np.abs(y) / self.height()) * min(self.width(), self.height())
        distance = max(float((nearer + _ROOM * sideways / math.tan(_HALF_ANGLE)).max()), 1)
        self.setCameraPosition(pos=Vector(*centre), distance=distance)

    def look_from(self, view: str) -> None:
        azimuth, elevation = VIEWS[view]
        self.setCameraPosition(azimuth=azimuth, elevation=elevation)
        self.fit()

    def matrices(self) -> tuple[Floats, Floats]:
        """The view and the projection."""
        distance = self.opts["distance"]
        near, far, shorter = max(distance - 4, distance / 50), distance + 4, min(self.width(), self.height())
        zoom = shorter / math.tan(_HALF_ANGLE)
        projection = np.diag([zoom / self.width(), zoom / self.height(), (far + near) / (near - far), 0])
        projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
        return np.array(self.viewMatrix().data()).reshape(4, 4).T, projection

    def project(self, points: Floats) -> list[QPointF]:
        """From the floor's axes, in the model's unit, to pixels."""
        x, y, _, w = self._to_clip() @ np.column_stack([points, np.ones(len(points))]).T
        x, y = (1 + x / w.clip(1e-3)) * self.width() / 2, (1 - y / w.clip(1e-3)) * self.height() / 2
        return [QPointF(*pixel) for pixel in zip(x.tolist(), y.tolist(), strict=True)]

    def paintGL(self) -> None:
        self.opts["bgcolor"] = self.palette().window().color().getRgbF()
        if self.item.is_moving and opengl_support() == "software":  # Anti-aliasing would halve the frame rate.
            super().paintGL()
            return
        smooth = self._draw_smoothly()
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self.defaultFramebufferObject())
        GL.glBlitFramebuffer(*[0, 0, smooth.width(), smooth.height()] * 2, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        smooth.release()
        self._is_drawn_ahead = False

    def _draw_smoothly(self) -> QOpenGLFramebufferObject:
        """Into a buffer with anti-aliasing, which is left bound."""
        size = self.size() * self.devicePixelRatioF()
        if self._smooth is None or self._smooth.size() != size:
            wanted = QOpenGLFramebufferObjectFormat()
            wanted.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
            wanted.setSamples(4)
            self._smooth, self._is_drawn_ahead = QOpenGLFramebufferObject(size, wanted), False
        self._smooth.bind()
        if not self._is_drawn_ahead:
            GL.glViewport(0, 0, size.width(), size.height())
            super().paintGL()
        return self._smooth

    def _draw_ahead(self) -> None:
        """The renderer fills the detailed frame in its own threads. Showing it later spares the window that wait."""
        self.item.hurried = self._is_drawn_ahead = False
        if self.isValid() and not self.item.is_moving:
            self.makeCurrent()
            self._draw_smoothly().release()
            GL.glFlush()
            self.doneCurrent()
            self._is_drawn_ahead = True
            QTimer.singleShot(_FILL_MS, self, super().update)

    def update(self) -> None:
        self._is_drawn_ahead = False
        super().update()
        self._sheet.update()

    def warm_up(self) -> None:
        """Have the shaders compiled now, rather than at the moment when the first model arrives."""
        if self.item.stage is None:
            surface = flat_surface(np.eye(3)[None] / 4)
            ghost = Layer(surface, np.eye(4), theme().clay, 0.5)
            self.item.stage = Stage(DisplayMesh(surface, surface, np.eye(3)), np.eye(4), 1, layers=(ghost,))
            for hurried in (True, False):
                self.item.hurried = hurried
                self.grabFramebuffer()
            self.item.stage = None

    def _paint_overlay(self, painter: QPainter) -> None:
        if self.overlay and self.item.stage:
            self.overlay(painter, self.project)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        begins = not self._dragging
        if not event.buttons() or (begins and (event.position() - self._pressed).manhattanLength() < _CLICK_PIXELS):
            return
        change, self._last, self._dragging = event.position() - self._last, event.position(), True
        self._drag(change.x(), change.y(), event.modifiers(), event.buttons() != Qt.MouseButton.LeftButton, begins)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._dragging and event.button() == Qt.MouseButton.LeftButton and (hit := self._hit(event.position())):
            self.picked.emit(*hit)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self._dragging = True  # So that its release is no click.
        stage, hit = self.item.stage, self._hit(event.position())
        if stage and hit:
            self.setCameraPosition(
                pos=Vector(*transform_points(stage.tilt, transform_points(stage.placement, hit[0]) / stage.length))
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
        elif event.key() == Qt.Key.Key_Return and (hit := self._hit(QPointF(self.rect().center()))):
            self.picked.emit(*hit)
        else:
            event.ignore()

    def _drag(self, dx: float, dy: float, keys: Qt.KeyboardModifier, pans: bool, begins: bool) -> None:
        right, up, _ = self.matrices()[0][:3, :3]
        if pans or keys & Qt.KeyboardModifier.ShiftModifier:
            pixel = 2 * self.opts["distance"] * math.tan(_HALF_ANGLE) / min(self.width(), self.height())
            self.opts["center"] = self.opts["center"] + Vector(*(up * dy - right * dx) * pixel)
        elif self.drag_turns_model or keys & Qt.KeyboardModifier.ControlModifier:
            self.turned.emit((right * dy + up * dx) * math.radians(_DEGREES_PER_PIXEL), begins)
        else:
            self.orbit(-dx * _DEGREES_PER_PIXEL, dy * _DEGREES_PER_PIXEL)
        self._hurry()

    def _zoom(self, notches: float) -> None:
        self.opts["distance"] = min(max(self.opts["distance"] * 0.87**notches, 0.08), 30)
        self._hurry()

    def _hurry(self) -> None:
        self.item.hurried = True
        self._calm.start()
        self.update()

    def put_off_detail(self) -> None:
        """What is shown is about to change, and the cores are better spent on that."""
        if self._calm.isActive():
            self._calm.start()

    def show_detail(self) -> None:
        self.item.hurried = False
        self.update()

    def _to_clip(self) -> Floats:
        assert self.item.stage
        view, projection = self.matrices()
        return projection @ view @ self.item.stage.tilt @ np.diag([1 / self.item.stage.length] * 3 + [1])

    def _hit(self, pixel: QPointF) -> tuple[Floats, Floats] | None:
        if (stage := self.item.stage) is None:
            return None
        x, y = 2 * pixel.x() / self.width() - 1, 1 - 2 * pixel.y() / self.height()
        ends = np.linalg.solve(self._to_clip() @ stage.placement, np.array([[x, y, -1, 1], [x, y, 1, 1]]).T)
        near, far = (ends[:3] / ends[3]).T
        return first_hit(stage.display.still, near, far - near)
