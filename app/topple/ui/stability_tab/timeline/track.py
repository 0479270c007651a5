"""The timeline's slider, whose track shows each frame's verdict under a curve of the tip angle."""

from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPixmap, QPolygonF

from topple.analysis.verdict.frames import Frame
from topple.report.sentences import headline, tone
from topple.ui.theme import font, theme, tint
from topple.ui.widgets.drawing import LEFT, draw_text, fill_rounded_rect, pen
from topple.ui.widgets.layout import described
from topple.ui.widgets.step_slider import INSET, StepSlider

_HEIGHT, _BAND = 60, 8
# So that colour does not carry the verdict alone.
_HATCHES = {"precarious": Qt.BrushStyle.BDiagPattern, "tips": Qt.BrushStyle.DiagCrossPattern}


def outcome(frame: Frame) -> tuple[str, str]:
    """Return the tone and the words for a frame. With tests, it has passed or failed."""
    if frame.tests_passed is None or (frame.tests_passed and frame.stands and frame.too_close_to_call):
        return tone(frame), headline(frame, brief=True)
    return ("stands", "Passed") if frame.tests_passed and frame.stands else ("tips", "Failed")


class FrameTrack(StepSlider):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Frame", "Each frame is judged as a statue put down in that pose. The curve is its tip angle.")
        self.setFixedHeight(_HEIGHT)
        self.frames: list[Frame] = []  # From the first, as far as they have been checked.
        self.min_angle_deg, self.words = 0.0, ""
        self._painted_for: object = None
        self._picture = QPixmap()

    def forget_picture(self) -> None:
        self._painted_for = None
        self.update()

    def paint_track(self, painter: QPainter, y: float) -> None:
        """Paint from a picture that is kept, as a drag changes nothing in it."""
        ratio = self.devicePixelRatioF()
        key = (len(self.frames), self.total, self.words, self.min_angle_deg, self.size(), ratio, theme())
        if key != self._painted_for:
            self._painted_for, self._picture = key, QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(QColor(theme().panel))
            with QPainter(self._picture) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_frames(own, y)
        painter.drawPixmap(0, 0, self._picture)

    def _paint_frames(self, painter: QPainter, y: float) -> None:
        colours, frames, floor = theme(), self.frames, y - _BAND
        fill_rounded_rect(painter, QRectF(INSET, y - _BAND / 2, self._span, _BAND), 2, colours.line)
        painter.setFont(font(11))
        if not frames:
            draw_text(painter, QRectF(INSET, 0, self._span, floor), self.words, colours.muted, LEFT)
            return
        names = []
        for (kind, words), run in groupby(range(len(frames)), lambda index: outcome(frames[index])):
            steps = list(run)
            left, right = (self.x_of(min(max(each, 0), self.total)) for each in (steps[0] - 0.5, steps[-1] + 0.5))
            box = QRectF(left, y - _BAND / 2, right - left, _BAND)
            painter.fillRect(box, QColor(getattr(colours, kind)))
            painter.fillRect(box, QBrush(tint(colours.panel, 0.6), _HATCHES.get(kind, Qt.BrushStyle.NoBrush)))
            if box.width() > (width := painter.fontMetrics().horizontalAdvance(words) + 8) + 60:
                names.append((QRectF(box.center().x() - width / 2, floor - 14, width, 14), words))
        angles = [frame.tip_angle_deg or 0 for frame in frames]
        per_degree = (floor - 6) / max(*angles, self.min_angle_deg, 1)
        curve = [QPointF(self.x_of(step), floor - angle * per_degree) for step, angle in enumerate(angles)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colours.accent, 0.14))
        painter.drawPolygon(QPolygonF([QPointF(INSET, floor), *curve, QPointF(curve[-1].x(), floor)]))
        painter.setPen(pen(colours.accent, 1.6))
        painter.drawPolyline(QPolygonF(curve))
        level, target = floor - self.min_angle_deg * per_degree, f"{self.min_angle_deg:g}°"
        painter.setPen(pen(colours.muted, 1, dashed=True))
        painter.drawLine(QPointF(INSET, level), QPointF(INSET + self._span, level))
        width = painter.fontMetrics().horizontalAdvance(target) + 6
        for box, words in (*names, (QRectF(INSET, min(max(level - 7, 0), floor - 14), width, 14), target)):
            fill_rounded_rect(painter, box, 3, tint(colours.panel, 0.9))
            draw_text(painter, box, words, colours.text)
