"""The list of the Fix page: a row for each method, which keeps its place while its answer arrives."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from topple.fixes.registry import AUTO, METHODS
from topple.report.fix_sentences import cost
from topple.ui.theme import font, theme, tint

if TYPE_CHECKING:
    from topple.ui.stability_tab.fix_page.offers import Offer

_ROW_HEIGHT = 38
_WORDS, _PICTURE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class OfferList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Ways to make it stand")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._most_height = len(METHODS) * _ROW_HEIGHT + 4
        self.setItemDelegate(_RowPainter(self))
        self.rows = {method: QListWidgetItem(self) for method in METHODS}
        for item in self.rows.values():
            item.setSizeHint(QSize(1, _ROW_HEIGHT))

    @property
    def method(self) -> str:
        """The method of the current row."""
        return list(METHODS)[max(self.currentRow(), 0)]

    def offer_only(self, methods: list[str]) -> None:
        for method, item in self.rows.items():
            item.setHidden(method not in methods)
        self.limit_height(self._most_height)

    def limit_height(self, most: int) -> None:
        """Be as tall as the rows on offer or, where there is less room, scroll."""
        self._most_height = max(most, 7 * _ROW_HEIGHT // 2)
        rows = sum(not item.isHidden() for item in self.rows.values())
        self.setFixedHeight(min(rows * _ROW_HEIGHT + 4, self._most_height))

    def show_words(self, method: str, words: str) -> None:
        """Show a row that has no offer."""
        self._fill(method, _title(method), words, "", None)

    def show_offer(self, method: str, offer: "Offer") -> None:
        proposal, result = offer.outcome.proposal, offer.outcome.result
        if offer.outcome.study:
            title = " + ".join([_title(method), *(key for key in proposal.method.keys if key != method)])
            picture = _picture(offer) or self.rows[method].data(_PICTURE)
            self._fill(method, title, cost(proposal), f"{result.tip_angle_deg:.1f}°", picture)
        elif proposal.objection:
            self.show_words(method, f"Not offered. {proposal.objection}")
        elif proposal.reaches or (method == "join" and not proposal.fix):
            self.show_words(method, "Not needed")
        else:
            best = f"; at best {result.tip_angle_deg:.1f}°" if proposal.fix and result.tip_angle_deg else ""
            self.show_words(method, f"Cannot reach it{best}")

    def _fill(self, method: str, title: str, words: str, angle: str, picture: QImage | None) -> None:
        item = self.rows[method]
        item.setText(f"{title}: {words}" + (f", stands at {angle}" if angle else ""))
        item.setData(_WORDS, (title, words, angle))
        item.setData(_PICTURE, picture)


def _title(method: str) -> str:
    return "Recommended" if method == AUTO else method.capitalize()


class _RowPainter(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        title, words, angle = index.data(_WORDS) or ("", "", "")
        box, colours = option.rect, theme()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, tint(colours.accent, 0.16))
        if picture := index.data(_PICTURE):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRect(box.left() + 3, box.top() + 1, _ROW_HEIGHT - 2, _ROW_HEIGHT - 2), picture)
        text = box.adjusted(_ROW_HEIGHT + 8, 2, -8, -2)
        flags = Qt.AlignmentFlag
        for said, align, colour, is_bold in (
            (title, flags.AlignTop, colours.text if angle else colours.muted, True),
            (angle, flags.AlignTop | flags.AlignRight, colours.text, True),
            (words, flags.AlignBottom, colours.muted, False),
        ):
            painter.setFont(font(13 if is_bold else 12, bold=is_bold))
            painter.setPen(QColor(colour))
            painter.drawText(
                text, align, painter.fontMetrics().elidedText(said, Qt.TextElideMode.ElideRight, text.width())
            )


def _picture(offer: "Offer") -> QImage | None:
    """Return the thumbnail's layers as one image."""
    whole = None
    for png, colour in offer.thumbnail:
        layer = QImage.fromData(png).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        if whole is None:
            whole = layer
            continue
        with QPainter(layer) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            painter.fillRect(layer.rect(), tint(colour, 0.75))
        with QPainter(whole) as painter:
            painter.setOpacity(0.85)
            painter.drawImage(0, 0, layer)
    return whole
