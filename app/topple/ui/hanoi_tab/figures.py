"""Saves pictures: of the whole page, or of the call tree or the map by itself."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from topple.common.errors import ToppleError
from topple.ui.hanoi_tab.explanations import Explanations
from topple.ui.hanoi_tab.transport import Transport
from topple.ui.theme import theme
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.dialogs import FileDialogs
from topple.ui.widgets.layout import column, frame
from topple.ui.widgets.pictures import save_picture

FIGURE_NAMES = {"recursion": "tree", "map": "map"}  # The pages that have a figure, and what it is called.


def save_page(
    page: QWidget, explanations: Explanations, transport: Transport, dialogs: FileDialogs, banner: Banner
) -> None:
    """Ask for a file, save the page in it without its controls, and say in the banner how that went."""
    if path := dialogs.save("Save a picture", "hanoi", {".png": "PNG picture", ".svg": "SVG drawing"}):
        try:
            with explanations.without_controls(), transport.without_controls():
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                save_picture(page, path)
        except ToppleError as error:
            banner.show_error(str(error))
        else:
            banner.show_notice(f"Saved {path}.")


def save_figure(explanations: Explanations, dialogs: FileDialogs, banner: Banner) -> None:
    """Ask for a file, save the figure of the page on show in it, and say in the banner how that went."""
    name, figure = FIGURE_NAMES[explanations.shown], getattr(explanations, explanations.shown).figure()
    if figure is None:
        banner.show_notice("This solution is single moves, so it has no tree to save.")
        return
    sheet = frame(column(figure, margin=16))
    sheet.setStyleSheet(f"background: {theme().panel};")
    try:
        if path := dialogs.save(f"Save the {name}", f"hanoi-{name}", {".png": "PNG picture", ".svg": "SVG drawing"}):
            sheet.adjustSize()
            save_picture(sheet, path)
            banner.show_notice(f"Saved {path}.")
    except ToppleError as error:
        banner.show_error(str(error))
    finally:
        sheet.deleteLater()
