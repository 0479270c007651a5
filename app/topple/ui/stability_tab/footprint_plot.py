"""The footprint from above: the support polygon, the centre's projection, and the margin between them."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem, QWidget

from topple.analysis.verdict.check import Check
from topple.geometry.arrays import bounds, subsample
from topple.report.sentences import margin_in_words, tone, unit_to_show
from topple.ui.theme import font, theme, tint
from topple.ui.widgets.layout import column, described, label


class FootprintPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plot = described(
            pg.PlotWidget(enableMenu=False), "Footprint", "The feet and the centre of mass from above."
        )
        self.plot.setFixedHeight(160)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setAntialiasing(True)
        self.plot.setAspectLocked(True)
        self.plot.setEnabled(False)  # The wheel scrolls the panel.
        self.plot.hideButtons()
        self.polygon = QGraphicsPolygonItem()
        self._edge, self._margin = pg.PlotCurveItem(antialias=True), pg.PlotCurveItem(antialias=True)
        self._contacts, self._centre = pg.ScatterPlotItem(antialias=True), pg.ScatterPlotItem(antialias=True)
        for item in (self.polygon, self._contacts, self._edge, self._margin, self._centre):
            self.plot.addItem(item)
        self.caption = label(role="muted", wrap=True)
        self.setLayout(column(self.plot, self.caption, spacing=2))
        self._check: Check | None = None

    def show_check(self, check: Check) -> None:
        self._check, colours = check, theme()
        stability, footprint = check.stability, check.stability.footprint
        self.plot.setBackground(colours.panel)
        factor, unit = unit_to_show(check.result.size, check.result.units)
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setScale(factor)
            axis.setPen(colours.line)
            axis.setTextPen(colours.muted)
            axis.setStyle(tickFont=font(10), maxTickLevel=0)
        self.polygon.setPolygon(QPolygonF([QPointF(*corner) for corner in footprint.polygon.tolist()]))
        self.polygon.setPen(pg.mkPen(colours.accent, width=1.5))
        self.polygon.setBrush(tint(colours.accent, 0.15))
        self._contacts.setData(pos=subsample(footprint.contacts, 150), size=3.5, pen=None, brush=colours.accent)
        edge = footprint.edge_towards(stability.azimuth_deg)
        self._edge.setData(*edge.T, pen=pg.mkPen(getattr(colours, tone(check.result)), width=3.5))
        dashes = pg.mkPen(colours.text, width=1.5, style=Qt.PenStyle.DotLine)
        self._margin.setData(*np.array([[0, 0], footprint.nearest]).T, pen=dashes)
        self._centre.setData(pos=[(0, 0)], size=11, pen=pg.mkPen("#1b2029", width=1.5), brush="#ffd23f")
        reach = max(check.result.size) / 40
        low, high = bounds(np.vstack([footprint.polygon, [[-reach, -reach], [reach, reach]]]))
        self.plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.1)
        self.caption.setText(f"From above, in {unit}, front at the bottom. {margin_in_words(check.result)}")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._check:
            self.show_check(self._check)
