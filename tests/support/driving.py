"""Using the window as a person does."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, PLAIN, Key = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.Key
SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def _in_window(widget, point):
    QApplication.processEvents()
    return widget.mapTo(widget.window(), QPointF(point).toPoint())


def click(widget, at=None):
    QApplication.processEvents()
    assert widget.isVisible()
    assert widget.isEnabled()
    QTest.mouseClick(widget, LEFT, PLAIN, widget.rect().center() if at is None else QPointF(at).toPoint())


def hover(widget, at):
    QTest.mouseMove(widget.window().windowHandle(), _in_window(widget, at))


def drag(widget, start, end, keys=PLAIN, button=LEFT):
    start, end = QPointF(start).toPoint(), QPointF(end).toPoint()
    QTest.mousePress(widget, button, keys, start)
    for share in (0.5, 1):
        point = QPointF(start + (end - start) * share)
        move = QMouseEvent(
            QMouseEvent.Type.MouseMove,
            point,
            widget.mapToGlobal(point),
            Qt.MouseButton.NoButton,
            button,
            keys,
        )
        QApplication.sendEvent(widget, move)
    QTest.mouseRelease(widget, button, keys, end)


def press(key, keys=PLAIN):
    QTest.keyClick(QApplication.focusWidget() or QApplication.activeWindow(), key, keys)


def type_into(widget, text):
    widget.setFocus()
    widget.selectAll()
    QTest.keyClicks(widget, text)
    QTest.keyClick(widget, Key.Key_Return)


def choose(choice, text):
    index = next(i for i in range(choice.count()) if choice.itemText(i).startswith(text))
    choice.showPopup()
    choice.view().setCurrentIndex(choice.model().index(index, 0))
    QTest.keyClick(choice.view(), Key.Key_Return)


def roll(widget, notches, at=None):
    at = QPointF(at or widget.rect().center())
    phase, turn = Qt.ScrollPhase.NoScrollPhase, QPoint(0, 120 * notches)
    QApplication.sendEvent(widget, QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False))


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        try:
            event = kind(QPointF(200, 200), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        except TypeError:  # Older Qt takes whole pixels.
            event = kind(QPoint(200, 200), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(window, event)


def settled(qtbot, tab):
    """Wait for the worker, and give the latest result."""
    qtbot.waitUntil(lambda: not tab.controller.busy, timeout=60_000)
    state = tab.controller.state
    return state and state.check and state.check.result


def open_and_check(qtbot, tab, path):
    drop(tab.window(), path)
    settled(qtbot, tab)
    click(tab.panel.check_button)
    return settled(qtbot, tab)


def turn_to(tab, page):
    click(tab.panel.tabs, tab.panel.tabs.tabRect(tab.panel.pages.index(page)).center())


def opened(tab, section):
    """Go to a section's page, and unfold it."""
    turn_to(tab, next(page for page in tab.panel.pages if section in page.sections))
    if not section.is_open:
        click(section.header)
    return section
