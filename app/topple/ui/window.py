"""The main window: two tabs, and the menus of whichever is in front."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMenu, QTabWidget

from topple.common.assets import RESOURCES
from topple.common.choices import MODEL_SUFFIXES, STUDY_SUFFIX, ZIP_SUFFIX
from topple.common.zips import on_disk
from topple.hanoi.list_files import are_move_lists
from topple.ui.commands import Command, Tab
from topple.ui.hanoi_tab.tab import HanoiTab
from topple.ui.help import show_about, show_shortcuts
from topple.ui.preferences import Preferences
from topple.ui.recovery import Recovery
from topple.ui.theme import THEMES, apply_theme
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.dialogs import ask_to_open
from topple.ui.widgets.layout import column, frame
from topple.ui.widgets.worker import shut_down_workers

if TYPE_CHECKING:
    from topple.ui.stability_tab.tab import StabilityTab


class Window(QMainWindow):
    def __init__(self, preferences: Preferences, remember: bool = True) -> None:
        super().__init__()
        self.preferences, self._remember = preferences, remember
        self._app = cast(QApplication, QApplication.instance())
        self._apply_theme()
        self._app.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setWindowTitle("Topple")
        self.setAcceptDrops(True)
        self.banner, self.tabs, self.hanoi = Banner(), QTabWidget(), HanoiTab(preferences, remember)
        self.recovery = Recovery(preferences.folder / "unsaved", lambda *work: self.stability().restore(*work))
        self._stability: StabilityTab | None = None
        self._stability_page = column()
        # From the outside in, as Qt styles a widget again each time that one around it gets a parent.
        self.setCentralWidget(frame(column(self.banner, self.recovery, self.tabs, spacing=0, grow=self.tabs)))
        self.tabs.addTab(self.hanoi, "Hanoi")
        self.tabs.addTab(frame(self._stability_page), "Stability")
        self.tabs.currentChanged.connect(self._make_menus)
        self._make_menus()
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize() - QSize(16, 48)))  # Room for the frame.
        self.hanoi.take_focus()
        if remember:
            self._resume()

    def _resume(self) -> None:
        """Start in the place and on the tab where the window was left, and offer any work that was not saved."""
        self.restoreGeometry(QByteArray.fromBase64(self.preferences.get("window", "").encode(errors="ignore")))
        if self.preferences.get("tab", "") == "Stability":
            self.stability()
        self.tabs.currentChanged.connect(self._remember_tab)
        self.recovery.offer()

    def _remember_tab(self) -> None:
        self.preferences.set("tab", self.tabs.tabText(self.tabs.currentIndex()))

    def _follow_document(self) -> None:
        """Show the open file in the title, with a mark if it has unsaved work, and keep a copy of that work."""
        if self._stability and (document := self._stability.controller.document):
            self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – Topple")
            self.setWindowModified(document.has_unsaved_work)
            if self._remember:
                self.recovery.follow(document)

    def stability(self) -> "StabilityTab":
        """Bring the Stability tab to the front. It is made on first use, as its libraries load slowly."""
        if self._stability is None:
            from topple.ui.stability_tab.tab import StabilityTab

            self._stability = StabilityTab(self.preferences, self.ask_for_models, self.ask_for_folder, self._remember)
            controller = self._stability.controller
            for signal in (controller.asked, controller.changed, controller.saved):
                signal.connect(self._follow_document)
            self._add_opengl_widget(self._stability)
        self.tabs.setCurrentIndex(1)
        return self._stability

    def _add_opengl_widget(self, tab: "StabilityTab") -> None:
        """Add the tab, and keep the window's place and focus, as Qt closes and reopens a window to give it OpenGL."""
        if self.isVisible() and not (self.isMaximized() or self.isFullScreen()):
            self.move(self.pos())
        self._stability_page.addWidget(tab)
        self.activateWindow()

    def open_paths(self, paths: Sequence[Path], options: Mapping[str, Any] | None = None) -> None:
        if are_move_lists(paths):
            self.tabs.setCurrentIndex(0)
            self.hanoi.open_lists(paths)
        elif paths:
            self.stability().open_paths(paths, options)

    def ask_for_models(self) -> None:
        suffixes = (*MODEL_SUFFIXES, ZIP_SUFFIX, STUDY_SUFFIX)
        self.open_paths(ask_to_open(self, "Open a model", "Models and studies", suffixes, self._last_folder()))

    def ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Check a folder", self._last_folder()):
            self.stability().open_paths([Path(folder)])

    def _last_folder(self) -> str:
        recent = self.preferences.recent_files()
        return next((str(on_disk(path).parent) for path in recent if not path.is_relative_to(RESOURCES)), "")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        tabs: list[Tab] = [self.hanoi, *([self._stability] if self._stability else [])]
        if not all(tab.may_close() for tab in tabs):
            event.ignore()
            return
        for tab in tabs:
            tab.shut_down()
        shut_down_workers(self)
        self.recovery.shut_down()
        if self._remember:
            self._remember_tab()
            self.preferences.set("window", bytes(self.saveGeometry().toBase64().data()).decode())

    def _make_menus(self) -> None:
        tab: Tab = self.stability() if self.tabs.currentIndex() else self.hanoi
        commands = [
            Command("&File", "&Open model…", "Ctrl+O", self.ask_for_models),
            Command("&File", "Check a &folder…", "Ctrl+Shift+O", self.ask_for_folder),
            *tab.commands(),
            Command("&File", "&Quit", "Ctrl+Q", self.close, begins_group=True),
            Command("&View", "&Hanoi", "Ctrl+1", partial(self.tabs.setCurrentIndex, 0), begins_group=True),
            Command("&View", "&Stability", "Ctrl+2", self.stability),
            Command("&View", "&Full screen", "F11", self._toggle_full_screen, begins_group=True),
            Command("&Help", "&Keys and mouse", "F1", lambda: show_shortcuts(self, commands, tab.gestures)),
            Command("&Help", "&About Topple", "", partial(show_about, self)),
        ]
        for old in self.menuBar().findChildren(QMenu):
            old.deleteLater()
        self.menuBar().clear()
        titles = dict.fromkeys(["&File", "&Edit", *(command.menu for command in commands[:-5]), "&View", "&Help"])
        menus = {title: self.menuBar().addMenu(title) for title in titles}
        for command in commands:
            _add_command(menus[command.menu], command)
        recent = QMenu("Open &recent", menus["&File"])
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menus["&File"].insertMenu(menus["&File"].actions()[1], recent)
        themes = menus["&View"].addMenu("Th&eme")
        themes.aboutToShow.connect(partial(self._list_themes, themes))
        tab.take_focus()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.preferences.recent_files():
            menu.addAction(path.name.replace("&", "&&"), partial(self.open_paths, [path]))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _list_themes(self, menu: QMenu) -> None:
        menu.clear()
        for name in THEMES:
            action = menu.addAction(f"&{name.title()}", partial(self.choose_theme, name))
            action.setCheckable(True)
            action.setChecked(name == self.preferences.get("theme", "system"))

    def choose_theme(self, name: str) -> None:
        self.preferences.set("theme", name)
        apply_theme(self._app, name)

    def _apply_theme(self) -> None:
        apply_theme(self._app, self.preferences.get("theme", "system"))


def _add_command(menu: QMenu, command: Command) -> None:
    """The action is greyed only while its menu shows, so that its shortcut is never stale."""
    if command.begins_group:
        menu.addSeparator()  # Qt draws none at the top of a menu.
    action = QAction(command.text, menu)
    action.setShortcuts([QKeySequence(keys) for keys in command.keys.split(" or ") if keys])
    action.triggered.connect(lambda: command.enabled() and command.run())
    menu.aboutToShow.connect(lambda: action.setEnabled(command.enabled()))
    menu.aboutToHide.connect(lambda: action.setEnabled(True))
    menu.addAction(action)
