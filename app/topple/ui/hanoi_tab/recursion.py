"""Explains a step by its call stack, shown below the pseudocode of the algorithm."""

from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.solution import Frame, stack_at
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.rows import RowList
from topple.ui.theme import code_font, font, theme
from topple.ui.widgets.drawing import LEFT, RIGHT, draw_text, fill_rounded_rect
from topple.ui.widgets.layout import column, described, label


class _CodeLine(NamedTuple):
    """A line of pseudocode, and the name of the phase that it carries out."""

    code: str
    phase_name: str


_HEAD = [_CodeLine("hanoi(n, src, dst, via):", ""), _CodeLine("  if n = 0: return", "")]
_DIRECT = [
    _CodeLine("  hanoi(n-1, src, via, dst)", "clear the way"),
    _CodeLine("  move n from src to dst", "move the disk"),
    _CodeLine("  hanoi(n-1, via, dst, src)", "rebuild"),
]
_STOPOVER = [
    _CodeLine("  hanoi(n-1, src, dst, via)", "clear the way"),
    _CodeLine("  move n from src to via", "move halfway"),
    _CodeLine("  hanoi(n-1, dst, src, via)", "clear again"),
    _CodeLine("  move n from via to dst", "move the disk"),
    _CodeLine("  hanoi(n-1, src, dst, via)", "rebuild"),
]
_PARKING = [
    _CodeLine("  hanoi(top k, src, via)", "clear the way"),
    _CodeLine("  hanoi(the rest, src, dst)", "a peg fewer"),
    _CodeLine("  hanoi(top k, via, dst)", "rebuild"),
]
_LINE_HEIGHT = 19
_BETWEEN = "No call is under way. This puzzle is solved by single moves, with calls that move towers in between."


def _code_lines(frame: Frame) -> list[_CodeLine]:
    """Return the pseudocode of a call: with a stopover, with parking on spare pegs, or plain."""
    call = frame.call
    return _STOPOVER if frame.phases == 5 else _PARKING if call.spares[1:] and call.high > call.low + 1 else _DIRECT


class RecursionPanel(Explanation):
    """Shows the pseudocode and the call stack. Pointing at a call highlights its disks; clicking jumps to it."""

    def __init__(self) -> None:
        super().__init__()
        self.code, self.stack = _Pseudocode(), _CallStack()
        described(self.stack, "Call stack", "Click a call, or press Enter, for its start; with Shift, for its end.")
        self._remark = label(role="muted", wrap=True)
        self.setLayout(column(self.code, self.stack, self._remark, grow=self.stack))
        self.stack.hovered.connect(self._hover)
        self.stack.pressed.connect(self._jump)

    def show_moment(self, moment: Moment) -> None:
        """Show the calls that are under way at a step."""
        solution, step = moment.solution, moment.step
        frames = self.stack.frames = stack_at(solution, step)
        self.stack.disks = len(solution.start)
        self.code.setFixedHeight(_LINE_HEIGHT * (5 if solution.rules == "classic" else 7) + 12)
        self.stack.show_rows(len(frames), len(frames) - 1)
        self._hover(self.stack.current)
        idle = "Every call has returned." if step == solution.total_moves else _BETWEEN
        self._remark.setText("Each call waits for the one below it. Click one to jump." if frames else idle)

    def _hover(self, index: int) -> None:
        """Show the code of call `index` and highlight its disks. For -1, show the innermost call and highlight none."""
        frames = self.stack.frames
        parking = [each for each in frames if index < 0 and _code_lines(each) is _PARKING]
        frame = (parking or frames)[index] if frames else None
        self.code.frame = frame
        self.code.update()
        self.highlighted.emit(range(frame.call.low + 1, frame.call.high + 1) if frame and index >= 0 else None)

    def _jump(self, index: int, to_end: bool) -> None:
        frame = self.stack.frames[index]
        self.jumped.emit(frame.last if to_end else frame.first)


class _Pseudocode(QWidget):
    """Paints the algorithm, and marks the line that `frame` is on."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "The algorithm", "The line that the innermost call, or the one pointed at, is on.")
        self.frame: Frame | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            fill_rounded_rect(painter, QRectF(self.rect()), 8, colours.window)
            for index, (code, phase) in enumerate(_HEAD + (_code_lines(self.frame) if self.frame else _DIRECT)):
                box = QRectF(5, 6 + index * _LINE_HEIGHT, self.width() - 10, _LINE_HEIGHT)
                if is_current := self.frame is not None and index == len(_HEAD) + self.frame.phase:
                    fill_rounded_rect(painter, box, 4, colours.selected)
                painter.setFont(code_font(12))
                draw_text(painter, box.adjusted(5, 0, 0, 0), code, colours.text, LEFT)
                painter.setFont(font(12, bold=is_current))
                draw_text(
                    painter, box.adjusted(0, 0, -5, 0), phase, colours.text if is_current else colours.muted, RIGHT
                )


class _CallStack(RowList):
    """Lists the calls that are under way, outermost first, each with its phase."""

    def __init__(self) -> None:
        super().__init__()
        self.frames: list[Frame] = []
        self.disks = 1

    def describe_row(self, index: int) -> str:
        frame = self.frames[index]
        return f"{_call_text(frame)}: {_code_lines(frame)[frame.phase].phase_name}; steps {frame.first} to {frame.last}"

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        colours, frame, y = theme(), self.frames[index], box.center().y()
        fill_rounded_rect(painter, QRectF(6, y - 5, 14, 10), 4, disk_colour(frame.call.high, self.disks))
        painter.setFont(code_font(12))
        draw_text(painter, box.adjusted(27, 0, 0, 0), _call_text(frame), colours.text, LEFT)
        width = 30 / frame.phases
        for phase in range(frame.phases):
            colour = colours.accent if phase == frame.phase else colours.faint if phase < frame.phase else colours.line
            fill_rounded_rect(painter, QRectF(box.right() - 150 + phase * width, y - 3, width - 2, 6), 2, colour)
        painter.setFont(font(12))
        draw_text(
            painter,
            box.adjusted(box.width() - 115, 0, 0, 0),
            _code_lines(frame)[frame.phase].phase_name,
            colours.muted,
            LEFT,
        )
        if index == self.current:
            draw_text(painter, box.adjusted(0, 0, -3, 0), "end", colours.accent, RIGHT)


def _call_text(frame: Frame) -> str:
    """Return a call as it would be written, such as `hanoi(5, C, B, A)`."""
    high, source, target, spares, low = frame.call
    return f"hanoi({f'{low + 1}-{high}' if low else high}, {source}, {target}, {spares})"
