"""The one target: the tilt that the verdict, the fixes and the table ask of a model."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from topple.analysis.settings.declared import Settings
from topple.common import declarations
from topple.common.choices import TARGETS_DEG
from topple.ui.widgets.inputs import Number, presets_button
from topple.ui.widgets.layout import label, row

_USES = {angle: use.lower() for use, angle in TARGETS_DEG.items()}


class _Angle(Number):
    """An angle that is shown with its use, if it has one, as in "shelf, 10°". Either can be typed."""

    def textFromValue(self, value: float) -> str:
        return ", ".join(filter(None, (_USES.get(value), super().textFromValue(value))))

    def _read(self, text: str) -> float:
        for angle, use in _USES.items():
            if (rest := text.strip().lower().removeprefix(use)) != text.strip().lower():
                return super()._read(rest.lstrip(", ")) if rest.strip(", ") else angle
        return super()._read(text)


class TargetBox(QWidget):
    """A typed angle beside a menu of the usual ones."""

    def __init__(self, aim: Callable[[float], object]) -> None:
        super().__init__()
        kind = Settings.declarations()["min_angle_deg"].kind
        assert isinstance(kind, declarations.Number)
        self.angle = _Angle("The tilt that it must take", (kind.low, kind.high), aim, "°")
        self.angle.setToolTip("The tilt that it must take without falling, for the verdict, the fixes and the table.")
        widest = max(self.fontMetrics().horizontalAdvance(self.angle.textFromValue(each)) for each in _USES)
        self.angle.setFixedWidth(widest + 36)
        usual = {f"{use}, {angle:g}°": partial(aim, angle) for use, angle in TARGETS_DEG.items()}
        self.uses = presets_button("Where it will stand", usual)
        self.setLayout(row(label("Must take", "muted"), row(self.angle, self.uses, spacing=2)))
