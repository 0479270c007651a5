"""Paints the pseudocode of the recursion, and the stack of calls that are under way."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.debugger import BASE_TEST, call_text, is_base_case
from topple.hanoi.pseudocode import DIRECT, Listing, line_number, listing_of
from topple.hanoi.solution import Frame
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.hanoi_tab.rows import RowList
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import code_font, font, theme
from topple.ui.widgets.drawing import LEFT, RIGHT, draw_text, fill_rounded_rect
from topple.ui.widgets.layout import described

_LINE_HEIGHT, _MARGIN, _ROW_HEIGHT = 17, 5, 20  # At a scale of 1.


class Pseudocode(QWidget):
    """Paints a listing, and lights its line number `lit`, if any."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "The algorithm", "The line that the innermost call, or the one pointed at, is on.")
        self.listing: Listing = DIRECT
        self.lit: int | None = None

    def show_line(self, listing: Listing, lit: int | None) -> None:
        """Show a listing, with one line lit or none."""
        if (listing, lit) != (self.listing, self.lit):
            self.listing, self.lit = listing, lit
            self.update()

    def height_for(self, listing: Listing) -> int:
        """Return the height in pixels that a listing needs."""
        return round((_LINE_HEIGHT * len(listing) + 2 * _MARGIN) * text_scale(self))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scale = theme(), text_scale(self)
        margin, height = _MARGIN * scale, _LINE_HEIGHT * scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            fill_rounded_rect(painter, QRectF(self.rect()), 8, colours.window)
            for index, (code, phase_name) in enumerate(self.listing):
                box = QRectF(margin, margin + index * height, self.width() - 2 * margin, height)
                if is_lit := index == self.lit:
                    fill_rounded_rect(painter, box, 4, colours.selected)
                box.adjust(margin, 0, -margin, 0)
                painter.setFont(code_font(round(12 * scale)))
                draw_text(painter, box, code, colours.text, LEFT)
                room = box.width() - painter.fontMetrics().horizontalAdvance(code) - margin
                painter.setFont(font(12 * scale, bold=is_lit))
                if painter.fontMetrics().horizontalAdvance(phase_name) <= room:
                    draw_text(painter, box, phase_name, colours.text if is_lit else colours.muted, RIGHT)


class CallStack(RowList):
    """Lists the calls that are under way, outermost first, each with its phase."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Call stack", "Click a call, or press Enter, for its start; with Shift, for its end.")
        self.frames: list[Frame] = []
        self._disks = 1

    @property
    def row_height(self) -> int:
        return round(_ROW_HEIGHT * text_scale(self))

    def show_frames(self, frames: list[Frame], disks: int) -> None:
        """Show a call stack, scrolled to its innermost call."""
        self.frames, self._disks = frames, disks
        self.show_rows(len(frames), len(frames) - 1)

    def describe_row(self, index: int) -> str:
        frame = self.frames[index]
        return f"{call_text(frame.call)}: {self._phase_name(index)}; steps {frame.first} to {frame.last}"

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        colours, frame, y, scale = theme(), self.frames[index], box.center().y(), text_scale(self)
        swatch = colours.line if is_base_case(frame.call) else disk_colour(frame.call.high, self._disks)
        fill_rounded_rect(painter, QRectF(6 * scale, y - 5 * scale, 14 * scale, 10 * scale), 4 * scale, swatch)
        painter.setFont(code_font(round(12 * scale)))
        text = call_text(frame.call)
        draw_text(painter, box.adjusted(27 * scale, 0, 0, 0), text, colours.text, LEFT)
        left = box.right() - 88 * scale
        if left - 35 * scale > 30 * scale + painter.fontMetrics().horizontalAdvance(text):
            for phase in range(frame.phases):
                colour = (
                    colours.accent if phase == frame.phase else colours.faint if phase < frame.phase else colours.line
                )
                width = 30 * scale / frame.phases
                bar = QRectF(left - 35 * scale + phase * width, y - 3 * scale, width - 2 * scale, 6 * scale)
                fill_rounded_rect(painter, bar, 2 * scale, colour)
        painter.setFont(font(12 * scale))
        if index == self.current:  # The code above names its phase.
            draw_text(painter, box.adjusted(0, 0, -3, 0), "end", colours.accent, RIGHT)
        else:
            draw_text(painter, box.adjusted(left, 0, 0, 0), self._phase_name(index), colours.muted, LEFT)

    def _phase_name(self, index: int) -> str:
        frame = self.frames[index]
        if frame.phase == BASE_TEST and not is_base_case(frame.call):
            return "just called"
        listing = listing_of(self.frames, index)
        return listing[line_number(frame, listing)].phase_name
