"""Shows the call tree, zooms it from call to call, and reports which call is clicked."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QPushButton, QWidget

from topple.hanoi.call_tree import (
    Node,
    absolute_path,
    close_up,
    lay_out,
    relative_path,
    root_showing,
    whole_tree,
)
from topple.hanoi.debugger import Debugger, Path, Stop, call_text, is_base_case
from topple.hanoi.solution import Solution
from topple.hanoi.towers import Call
from topple.ui.hanoi_tab.text_size import set_text_scale, text_scale
from topple.ui.hanoi_tab.tree_drawing import Shape, grid_for, height_for, paint_tree, shapes_for
from topple.ui.widgets.keys import ZOOM_KEYS
from topple.ui.widgets.layout import button, column, described, frame, plain_tip, row

_HELP = "Click a call to go to it. The wheel, or + and -, zooms."
_PICTURE, _PICTURE_SCALE = QSize(1920, 1080), 2  # A saved tree is no larger than a slide.


class CallTree(QWidget):
    """Shows the calls from `root` down. As the run goes on, the root stays as deep in the stack as it was put."""

    pressed = Signal(object, bool)  # The path of a call, and whether with Shift.

    def __init__(self) -> None:
        super().__init__()
        described(self, "Call tree", _HELP)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self._debugger = Debugger(Solution("A", "B"))
        self._stop = self._debugger.start()
        self.root: Path = (0,)
        self._depth = self._wheel = 0
        self._root_call: Call | None = None
        self.close_up = _small_button("Close-up", "Close-up, or the whole tree", self._toggle_close_up)
        self.zoom_out = _small_button("−", "Zoom out", lambda: self.zoom(-1))
        self.zoom_in = _small_button("+", "Zoom in", lambda: self.zoom(1))
        self.zoom_bar = frame(row(self.close_up, None, self.zoom_out, self.zoom_in, spacing=2))
        self.zoom_bar.setMouseTracking(True)  # It lies over the root.
        self.setLayout(column(self.zoom_bar, None))

    def show_stop(self, debugger: Debugger, stop: Stop) -> None:
        """Light the calls that are under way at a stop."""
        is_new = debugger is not self._debugger
        has_moved = is_new or stop.path != self._stop.path
        self._debugger, self._stop = debugger, stop
        if is_new:
            self._depth = 0
        self._show_root(stop.path[: min(self._depth, len(stop.frames))] if has_moved else self.root)

    def enlarged(self) -> "CallTree":
        """Return a copy with no buttons, of a size for a slide, that shows the same call and those below it."""
        copy = CallTree()
        copy._debugger, copy._stop, copy.root = self._debugger, self._stop, self.root
        copy.zoom_bar.hide()
        set_text_scale(copy, _PICTURE_SCALE)
        nodes = lay_out(self._debugger, self._root_call, *grid_for(_PICTURE, _PICTURE_SCALE))
        copy.setFixedSize(_PICTURE.width(), min(_PICTURE.height(), height_for(nodes, _PICTURE_SCALE)))
        return copy

    def reveal(self) -> None:
        """Zoom in, if need be, until the innermost call is in the picture."""
        root = root_showing(self._debugger, self._stop, *self._grid)
        self._zoom_to(max(self.root, root, key=len))

    def zoom(self, levels: int, at: QPointF | None = None) -> None:
        """Zoom in by some levels of the tree, towards the pixel `at` or else the current call; if negative, out."""
        if levels < 0:
            self._zoom_to(self.root[:levels])
        for _ in range(levels):
            inner = [each for each in self.shapes() if each.node.row == 1 and each.node.disk]
            depth, path = len(self.root), self._stop.path
            if at is None and depth < len(self._stop.frames) and path[:depth] == self.root:
                if not is_base_case(self._stop.frames[depth].call):
                    self._zoom_to(path[: depth + 1])
            elif inner:
                x = self.width() / 2 if at is None else at.x()
                self._zoom_to(
                    min((abs(each.box.center().x() - x), absolute_path(each.node, self.root)) for each in inner)[1]
                )

    def shapes(self) -> list[Shape]:
        """Return what is drawn, callers first."""
        return _shapes_of(self._debugger, self._root_call, self.width(), self.height(), text_scale(self))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_root(self.root)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        notches = int(self._wheel / 120)
        self._wheel -= 120 * notches
        self.zoom(notches, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ZOOM_KEYS:
            self.zoom(ZOOM_KEYS[event.key()])
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        node = self._node_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if node else Qt.CursorShape.ArrowCursor)
        if node:
            call, first, last, *_ = self._debugger.entry(absolute_path(node, self.root)).frames[-1]
            self.setToolTip(plain_tip(f"{call_text(call)}: steps {first:,} to {last:,}"))
        else:
            self.setToolTip(plain_tip(_HELP))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self._zoom_to(())
        elif node := self._node_at(event.position()):
            self.pressed.emit(
                absolute_path(node, self.root), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        path = relative_path(self.root, self._stop.path)
        with QPainter(self) as painter:
            paint_tree(painter, self.shapes(), path, len(self._debugger.solution.start), text_scale(self))

    @property
    def _grid(self) -> tuple[int, int]:
        return grid_for(self.size(), text_scale(self))

    def _node_at(self, at: QPointF) -> Node | None:
        """Return the nearest call that is within reach of a pixel, if any."""
        reach = 6 * text_scale(self)
        near = [s for s in self.shapes() if s.node.call and s.box.adjusted(-reach, -reach, reach, reach).contains(at)]
        return min(near, key=lambda each: (each.box.center() - at).manhattanLength()).node if near else None

    def _toggle_close_up(self) -> None:
        if self.root != whole_tree(self._debugger):
            self._zoom_to(())
        else:
            self._zoom_to(close_up(self._debugger, self._stop.step, self._grid[0] // 3, self._grid[1]))
            if self.root == whole_tree(self._debugger):
                self.zoom(1)

    def _zoom_to(self, root: Path) -> None:
        self._depth = len(root)
        self._show_root(root)

    def _show_root(self, root: Path) -> None:
        whole = whole_tree(self._debugger)
        self.root = root or whole
        self._root_call = self._debugger.entry(self.root).frames[-1].call if self.root else None
        is_zoomed = self.root != whole
        self.close_up.setText("Whole tree" if is_zoomed else "Close-up")
        self.zoom_out.setEnabled(is_zoomed)
        has_more = is_zoomed or any(each.node.is_cut or not each.text for each in self.shapes())
        for each in (self.close_up, self.zoom_out, self.zoom_in):
            each.setVisible(has_more)
        self.update()


@lru_cache(16)  # The same few calls recur all along each level of the tree.
def _shapes_of(debugger: Debugger, root: Call | None, width: int, height: int, scale: float) -> list[Shape]:
    size = QSize(width, height)
    return shapes_for(lay_out(debugger, root, *grid_for(size, scale)), size, scale)


def _small_button(text: str, name: str, run: Callable[[], object]) -> QPushButton:
    made = described(button(text, run), name)
    made.setStyleSheet(
        "QPushButton { padding: 1px 7px; min-height: 0; min-width: 0; border-color: transparent; }"
        "QPushButton:enabled { color: palette(link); }"
        "QPushButton:focus { border-color: palette(highlight); }"
    )
    return made
