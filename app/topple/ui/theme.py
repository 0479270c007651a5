"""Defines the light and dark colours, and makes fonts and icons."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from topple.common.assets import RESOURCES

THEMES = ("system", "light", "dark")


@dataclass(frozen=True)
class Theme:
    """The colours by purpose, as #rrggbb. A `_wash` is the pale background that goes with a verdict's colour."""

    window: str
    panel: str
    hover: str
    selected: str
    line: str
    faint: str
    muted: str
    text: str
    accent: str
    on_accent: str
    stands: str
    precarious: str
    tips: str
    stands_wash: str
    precarious_wash: str
    tips_wash: str
    clay: str
    peg: str


# fmt: off
LIGHT = Theme(
    window="#f3f4f6", panel="#ffffff", hover="#e9ecf1", selected="#dbe7fd", line="#d8dce3", faint="#a6adb8",
    muted="#5b6472", text="#1b2029", accent="#2563d9", on_accent="#ffffff",
    stands="#14783c", precarious="#a35a00", tips="#c42b2b",
    stands_wash="#e4f5ea", precarious_wash="#fdf1dc", tips_wash="#fce8e7", clay="#e2d3c0", peg="#b9bfc9",
)
DARK = Theme(
    window="#191c22", panel="#22262e", hover="#2e343f", selected="#2b3f63", line="#39404c", faint="#636c7b",
    muted="#a0a9b8", text="#e8ebf0", accent="#6aa2ff", on_accent="#0d1524",
    stands="#5fd38d", precarious="#f5b64d", tips="#ff8079",
    stands_wash="#1e382c", precarious_wash="#3d3320", tips_wash="#42282b", clay="#cfc2b2", peg="#4d5665",
)
# fmt: on


def theme() -> Theme:
    """Return the theme in force. Widgets hear of a change through their PaletteChange event."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(app: QApplication, name: str) -> None:
    """Set the application's palette and style sheet to one of THEMES."""
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.panel), QColor(chosen.window))
    for value, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.panel, (role.Base, role.ToolTipBase)),
        (chosen.accent, (role.Highlight, role.Link, role.Accent)),
        (chosen.on_accent, (role.HighlightedText,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.hover, (role.AlternateBase,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(value))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    app.setPalette(palette)
    sheet = Template((RESOURCES / "styles" / "topple.qss").read_text(encoding="utf-8"))
    text = sheet.substitute(asdict(chosen), icons=(RESOURCES / "icons").as_posix())
    if text != app.styleSheet():  # Setting it styles every widget again, even if it is the same.
        app.setStyleSheet(text)


def tint(name: str | QColor, opacity: float) -> QColor:
    """Return a colour with the given opacity, from 0 to 1."""
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


@cache
def font(pixels: float, bold: bool = False) -> QFont:
    """Return the application's font at a size in pixels. It is cached, so do not change it."""
    chosen = QGuiApplication.font()
    chosen.setPixelSize(max(1, round(pixels)))
    chosen.setBold(bold)
    return chosen


@cache
def code_font(pixels: int) -> QFont:
    """Return the system's fixed-width font at a size in pixels. It is cached, so do not change it."""
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    chosen.setPixelSize(pixels)
    return chosen


@cache
def icon(name: str, colour: str = "") -> QIcon:
    """Return the named SVG icon from the resources, drawn in `colour`."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = QPixmap(128, 128)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    return QIcon(pixmap)
