"""The strip that **Up** opens: the likeliest ways up as pictures, and the chance of each resting pose."""

import math
from collections.abc import Generator
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QFrame, QSizePolicy, QToolButton

from topple.analysis.mass.body import Body
from topple.analysis.verdict.check import resting_poses
from topple.analysis.verdict.ways_up import WayUp, ways_up
from topple.balance.poses import Pose
from topple.geometry.transforms import angle_between, euler_angles, rotation_to_floor, up_frame
from topple.report.painting import paint_model
from topple.report.sentences import format_percent
from topple.ui.stability_tab.controller import StudyController
from topple.ui.viewport.images import decode_texture
from topple.ui.widgets.inputs import menu_button
from topple.ui.widgets.layout import close_button, column, described, row, with_role

_CARDS, _MOST_POSES = 4, 20
_PICTURE_PIXELS, _WIDEST_CARD = 88, 150
_CHANCE = "How often it lands each way, from a random orientation and put down with no momentum."
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class UpStrip(QFrame):
    """It shows while `opener` is checked, and does no work otherwise."""

    def __init__(self, controller: StudyController, opener: QAbstractButton, clay: QAction) -> None:
        super().__init__()
        with_role(self, "bar").hide()
        self.setAccessibleName("Ways up")
        self._controller, self._opener, self._worker = controller, opener, controller.new_worker()
        self._ways: list[tuple[str, WayUp]] = []  # Each with the up axis that its turn starts from.
        self._pictures: dict[bytes, bytes] = {}  # By frame, of the solid that is `_drawn`.
        self._clay = clay
        self._drawn: object = None
        self._ranked: object = None
        self.cards = [self._card(index) for index in range(_CARDS)]
        self.chances = described(menu_button("Chances"), "Resting poses", _CHANCE)
        close = close_button("Close the ways up", self._close)
        cards = row(*self.cards)
        self.setLayout(row(cards, column(row(None, close), None, row(None, self.chances)), margin=8, grow=cards))
        cards.addStretch()
        opener.toggled.connect(self._open)
        controller.changed.connect(self._rank)
        clay.toggled.connect(self._repaint)
        controller.opened.connect(partial(opener.setChecked, False))
        self._worker.cancelled.connect(self._close)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = next((index for index, card in enumerate(self.cards) if card.hasFocus()), None)
        number = event.key() - Qt.Key.Key_1
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif 0 <= number < _CARDS:
            self._choose(number)
        elif focused is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(focused)
        elif focused is not None and event.key() in _STEPS:
            self.cards[(focused + _STEPS[event.key()]) % max(len(self._ways), 1)].setFocus()
        else:
            event.ignore()

    def _card(self, index: int) -> QToolButton:
        card = _Card()
        with_role(card, "card")
        card.setCheckable(True)
        card.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        card.setIconSize(QSize(_PICTURE_PIXELS, _PICTURE_PIXELS))
        card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        card.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        card.clicked.connect(lambda: self._choose(index))
        return card

    def _open(self, is_open: bool) -> None:
        self.setVisible(is_open)
        if is_open:
            self._rank()
            self.cards[0].setFocus()
        else:
            self._worker.drop()
            self._ranked = None

    def _close(self) -> None:
        self._opener.setChecked(False)
        self._opener.setFocus()

    def _repaint(self) -> None:
        self._pictures, self._ranked = {}, None
        self._rank()

    def _rank(self) -> None:
        """Start on the ways up, if the body has changed. Until they come, those of the same solid stay on show."""
        if self.isHidden() or not (state := self._controller.state):
            return
        body = state.figure
        if state.display is not self._drawn:
            self._drawn, self._pictures, self._ways = state.display, {}, []
            self.chances.setEnabled(False)
        self._show_cards()
        if body is not self._ranked:
            self._ranked = body
            pixels = round(_PICTURE_PIXELS * self.devicePixelRatioF())
            steps = self._work(body, pixels, self._pictures, self._clay.isChecked())
            self._worker.request_each(steps, lambda show: show(), self._controller.failed.emit)

    def _work(
        self, body: Body, pixels: int, pictures: dict[bytes, bytes], is_clay: bool
    ) -> Generator[partial[None], None, None]:
        """Rank and draw on the worker, and yield what the window's thread is to do as each piece is ready."""
        from topple.report.render import thumbnail

        ways = ways_up(body, _CARDS)
        yield partial(self._show_ways, body.up, ways)
        if undrawn := [way for way in ways if _key(way) not in pictures]:
            paint = None if is_clay else paint_model(body.model, decode_texture).paint
            for way in undrawn:
                pictures[_key(way)] = thumbnail(body.solid, way.frame, pixels, paint)
                yield partial(self._show_cards)
        yield partial(self._show_chances, body.up, resting_poses(body))

    def _show_ways(self, up: str, ways: list[WayUp]) -> None:
        self._ways = [(up, way) for way in ways]
        self._show_cards()

    def _show_cards(self) -> None:
        for index, card in enumerate(self.cards):
            way = self._ways[index][1] if index < len(self._ways) else None
            picture = QPixmap(card.iconSize())
            picture.fill(Qt.GlobalColor.transparent)
            if way and _key(way) in self._pictures:
                picture.loadFromData(self._pictures[_key(way)])
            card.setIcon(QIcon(picture))
            card.setVisible(bool(way) or not self._ways)
            card.setChecked(bool(way and way.is_current))
            said = _tipping(way) if way else ""
            name = _name(*self._ways[index]) if way else ""
            card.setText(f"{name}\n{said}" if way else "…\n")
            described(card, f"Way up {index + 1}", f"{name}. {said}. Key: {index + 1}" if way else "")

    def _show_chances(self, up: str, poses: list[Pose]) -> None:
        menu = self.chances.menu()
        menu.clear()
        for pose in poses[:_MOST_POSES]:
            down = up_frame(up) @ pose.down
            text = f"{format_percent(pose.probability)}: tips at {pose.tip_angle_deg:.1f}°"
            turn = partial(self._controller.edit, up=up, turn_deg=euler_angles(rotation_to_floor(down)))
            menu.addAction(text + (", upright" if down[2] < -0.98 else ""), turn)
        if rest := poses[_MOST_POSES:]:
            chance = format_percent(sum(pose.probability for pose in rest))
            menu.addAction(f"{chance}: {len(rest):,} more, which topple poses lists").setEnabled(False)
        self.chances.setEnabled(bool(poses))

    def _choose(self, index: int) -> None:
        self._show_cards()  # A click has toggled the card, which only the model's new pose may do.
        if index < len(self._ways):
            up, way = self._ways[index]
            self.cards[index].setFocus()
            self._controller.edit(**{"up": up, **way.changes})


class _Card(QToolButton):
    """A picture over two lines of text. Its width does not follow the text, so that the strip keeps still."""

    def sizeHint(self) -> QSize:
        return QSize(_WIDEST_CARD, _PICTURE_PIXELS + 2 * self.fontMetrics().lineSpacing() + 18)

    def minimumSizeHint(self) -> QSize:
        return QSize(_PICTURE_PIXELS // 2, self.sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:  # Qt would move on to whichever button is near.
            event.ignore()
        else:
            super().keyPressEvent(event)


def _key(way: WayUp) -> bytes:
    return (way.frame.round(2) + 0.0).tobytes()


def _tipping(way: WayUp) -> str:
    """Return when it tips. This never says "Stands", as only the check knows of leaning, close calls and tests."""
    return "Tips over" if way.tip_angle_deg is None else f"Tips at {way.tip_angle_deg:.1f}°"


def _name(up: str, way: WayUp) -> str:
    axis = None if any(way.changes.get("turn_deg", ())) else way.changes.get("up")
    off_deg = math.degrees(angle_between(way.frame[2], up_frame(up)[2]))
    name = f"{axis.upper()} up" if axis else f"Turned {off_deg:.0f}°"
    return f"{name} (now)" if way.is_current else name
