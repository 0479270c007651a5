"""Provides a bar of controls that takes a second line when it is too narrow for one."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy, QWidget

_MARGIN, _GAP = 8, 6


class WrappingBar(QFrame):
    """Holds one group of controls on the left and one on the right. If they do not fit, the right one goes below."""

    def __init__(self, left: QWidget, right: QWidget, stretches_right: bool = False) -> None:
        super().__init__()
        self._groups = left, right
        self._box = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._box.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
        self._box.setSpacing(_GAP)
        self._box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._box.addWidget(left, 0, Qt.AlignmentFlag.AlignLeft)
        self._box.addWidget(
            right, int(stretches_right), Qt.AlignmentFlag(0) if stretches_right else Qt.AlignmentFlag.AlignRight
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            fits = sum(each.sizeHint().width() for each in self._groups) + 2 * _MARGIN + _GAP <= self.width()
            self._box.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)
        return super().event(event)
