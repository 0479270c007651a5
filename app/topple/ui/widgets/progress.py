"""Shows what slow work is doing."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from topple.ui.widgets.layout import button, label, row, with_role

_WIDTH, _MARGIN, _STEPS = 460, 10, 20


class Progress(QFrame):
    """A progress bar with a Cancel button. It floats, because making room for it would redraw the 3D view."""

    def __init__(self, parent: QWidget, over: QWidget, cancel: Callable[[], object]) -> None:
        super().__init__(parent)
        self._parent, self._over = parent, over
        self._stage, self.cancel = label(), button("Cancel", cancel, "Esc")
        self._stage.setMinimumWidth(180)
        # Stepped by hand: Qt's own busy bar repaints 60 times a second, which starves the work without a GPU.
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.setLayout(row(self._stage, self._bar, self.cancel, margin=9, spacing=12))
        with_role(self, "floating").hide()

    def show_stage(self, stage: str) -> None:
        """Show the name of the current stage and advance the bar. An empty name means that the work has ended."""
        self.setVisible(bool(stage))
        if stage:
            height = self.sizeHint().height()
            over = self._over if self._over.isVisible() else self._parent
            corner = self._parent.mapFromGlobal(over.mapToGlobal(over.rect().bottomLeft()))
            width = min(_WIDTH, over.width() - 2 * _MARGIN)
            self.setGeometry(corner.x() + _MARGIN, corner.y() - height - _MARGIN, width, height)
            self.raise_()
            self._stage.setText(f"{stage}…")
        self._bar.setValue(self._bar.value() % _STEPS + 1 if stage else 0)
