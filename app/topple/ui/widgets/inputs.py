"""Inputs that report only what the user does, and that leave the wheel to the panel they scroll in."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QValidator, QWheelEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QMenu, QPushButton, QSizePolicy, QToolButton, QToolTip, QWidget

from topple.common.errors import ToppleError
from topple.common.units import read_quantity
from topple.ui.widgets.layout import IconButton, button, described, plain_tip, row, with_role


class Choice(QComboBox):
    """One of several values, each with its text."""

    def __init__(self, name: str, texts: Mapping[Any, str], chosen: Callable[[Any], object]) -> None:
        super().__init__()
        described(self, name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._values: list[Any] = []  # Kept here, as Qt would narrow large integers.
        self.offer(texts)
        self.activated.connect(lambda index: chosen(self._values[index]))

    def offer(self, texts: Mapping[Any, str]) -> None:
        shown = [self.itemText(index) for index in range(self.count())]
        if (self._values, shown) != (list(texts), list(texts.values())):
            self._values = list(texts)
            self.clear()
            self.addItems(list(texts.values()))

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Number(QDoubleSpinBox):
    """A number in `unit`, which is the suffix's unless it is set. What is typed may have any unit of that kind.

    Qt would drop each key that it does not expect, and so read "27.2 kg" as 27.2. Here every key is kept, and a text
    that cannot be read whole is refused: the box goes back to its value, turns red, and gives the reason.
    """

    def __init__(
        self,
        name: str,
        limits: tuple[float, float],
        changed: Callable[[float], object],
        suffix: str = "",
        decimals: int = 1,
        step: float = 1,
    ) -> None:
        super().__init__()
        self._suffix, self.unit, self.refusal = suffix, suffix.strip(), ""
        described(self, name)
        self.setDecimals(decimals)
        self.setRange(*limits)
        self.setSingleStep(step)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(58)
        self.valueChanged.connect(changed)
        self.valueChanged.connect(lambda _: self._show_refusal(""))
        self.lineEdit().textEdited.connect(lambda _: self._show_refusal(""))
        self._automatic: float | None = None

    def show_automatic(self, value: float | None) -> None:
        """Show the minimum as "Auto", with the automatic `value` if it is known."""
        self._automatic = value
        self.setSpecialValueText("Auto" if value is None else f"Auto ({self.textFromValue(value)})")

    def stepBy(self, steps: int) -> None:
        if self._automatic is not None and self.value() == self.minimum():
            self.setValue(self._automatic + steps * self.singleStep())
        else:
            super().stepBy(steps)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            is_export = event.key() == Qt.Key.Key_E and event.modifiers() == Qt.KeyboardModifier.ControlModifier
            if event.matches(keys.Undo) or event.matches(keys.Redo) or is_export:  # For the model, not the digits.
                event.ignore()
                return True
        return super().event(event)

    def textFromValue(self, value: float) -> str:
        text = super().textFromValue(value)
        point = self.locale().decimalPoint()
        return (text.rstrip("0").removesuffix(point) if point in text else text) + self._suffix

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Intermediate if self._fault_in(text) else QValidator.State.Acceptable, text, position

    def fixup(self, text: str) -> str:
        return text  # Qt's own would take the comma out of "1,5".

    def valueFromText(self, text: str) -> float:
        return self.value() if self._fault_in(text) else self._read(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        fault = self._fault_in(self.text()) if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) else ""
        super().keyPressEvent(event)
        if fault:
            self._show_refusal(fault)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        fault = self._fault_in(self.text())
        super().focusOutEvent(event)
        if fault:
            self._show_refusal(fault)

    def _read(self, text: str) -> float:
        """Return the value that a text stands for, or raise ToppleError."""
        shown = self.textFromValue(self.value())
        if text == shown:
            return self.value()
        if self.specialValueText() and text.strip().lower() in ("", "auto", self.specialValueText().lower()):
            return self.minimum()
        words = text.replace(self.locale().decimalPoint(), ".").split()
        if len(words) > 1 and words[-1] == shown.split()[-1] and not words[-2][-1].isdigit():
            words.pop()  # "3 in" was typed over the digits of "10 mm".
        typed = read_quantity(" ".join(words), self.unit)
        value = round(typed, self.decimals())
        if not self.minimum() <= value <= self.maximum():
            raise ToppleError(f"Write a number from {self.minimum():g} to {self.maximum():g} {self.unit}".strip() + ".")
        if typed and not value:
            raise ToppleError(f"{text.strip()} is too small for this box.")
        return value

    def _fault_in(self, text: str) -> str:
        try:
            self._read(text)
        except ToppleError as error:
            return str(error)
        return ""

    def _show_refusal(self, reason: str) -> None:
        if reason:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), plain_tip(reason))
        elif self.refusal:
            QToolTip.hideText()
        self.refusal = reason
        with_role(self, "refused" if reason else "")

    def show_value(self, value: float) -> None:
        if round(value, self.decimals()) != self.value():  # Else leave what is being typed alone.
            with QSignalBlocker(self):
                self.setValue(value)
            self._show_refusal("")

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Switch(QWidget):
    """A row of buttons, of which one is down."""

    def __init__(self, name: str, texts: Mapping[str, str], chosen: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._chosen = chosen
        self.buttons = {value: button(text, partial(self._press, value)) for value, text in texts.items()}
        for value, each in self.buttons.items():
            each.setCheckable(True)
            each.setAccessibleName(f"{name}: {texts[value]}")
        self.setLayout(row(*self.buttons.values(), spacing=3))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_value(self, value: object) -> None:
        for own, each in self.buttons.items():
            each.setChecked(own == value)

    def offer(self, values: Iterable[str]) -> None:
        offered = set(values)
        for own, each in self.buttons.items():
            each.setVisible(own in offered)

    def _press(self, value: str) -> None:
        self.show_value(value)
        self._chosen(value)


def menu_button(text: str) -> QPushButton:
    """Return a button that opens a menu, which is still empty."""
    made = with_role(QPushButton(text), "menu")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setMenu(QMenu(made))
    return made


def presets_button(name: str, presets: Mapping[str, Callable[[], object]]) -> IconButton:
    """Return a small arrow, to stand beside a number, whose menu offers the usual values."""
    made = IconButton("arrow-down", name, lambda: None)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setIconSize(QSize(18, 12))
    made.setStyleSheet("QToolButton { padding: 7px 0 } QToolButton::menu-indicator { image: none }")
    made.setMenu(QMenu(made))
    for text, choose in presets.items():
        made.menu().addAction(text, choose)
    return made
