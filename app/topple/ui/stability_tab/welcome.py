"""The empty tab: a drop zone, and the samples."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from topple.common.assets import RESOURCES
from topple.studies.evaluate import Options
from topple.ui.widgets.layout import button, column, described, frame, label, row

SAMPLES = {
    "dinosaur-big-feet": ("Big feet", "Planted under its weight"),
    "dinosaur-small-feet": ("Small feet", "Set towards the tail"),
    "leaning-tower": ("Tower", "How far can it lean?"),
    "roly-poly": ("Roly-poly", "No flat base at all"),
    "crystal": ("Crystal", "Few faces, to see the method"),
    "actor": ("Actor", "In which pose does it fall?"),
    "dresser": ("Dresser", "Open its drawers and door"),
}


def sample_path(name: str) -> Path:
    return RESOURCES / "samples" / f"{name}.{'glb' if name in ('actor', 'dresser') else 'stl'}"


def sample_options(name: str) -> Options:
    """Return what a sample's file cannot hold, such as its joints and its mass."""
    path = sample_path(name).with_suffix(".json")
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


class Welcome(QWidget):
    def __init__(
        self, ask_for_models: Callable[[], None], ask_for_folder: Callable[[], None], open_sample: Callable[[str], None]
    ) -> None:
        super().__init__()
        formats = "STL, OBJ, PLY, OFF, glTF, 3MF, COLLADA, STEP, FBX, URDF, G-code or a zip"
        self.open_button = button("Open a model…", ask_for_models, "Ctrl+O", "primary")
        invitation = [
            label("Will it stand?", "title"),
            label("Drop a model here, or a folder of them."),
            label(formats, "muted"),
        ]
        zone = column(
            None,
            *map(_centred, invitation),
            row(None, self.open_button, button("Check a folder…", ask_for_folder), None),
            None,
            margin=20,
            spacing=10,
        )
        self.samples = {name: _card(name, partial(open_sample, name)) for name in SAMPLES}
        drop = frame(zone, "drop")
        cards = row(*self.samples.values(), spacing=12)
        self.setLayout(column(drop, label("Or try a sample", "strong"), cards, margin=32, spacing=14, grow=drop))


def _centred(text: QLabel) -> QLabel:
    text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return text


def _card(name: str, run: Callable[[], None]) -> QPushButton:
    title, remark = SAMPLES[name]
    card, picture = described(button("", run, role="card"), title, remark), QLabel()
    picture.setPixmap(QIcon(str(sample_path(name).with_suffix(".png"))).pixmap(104))
    texts = [picture, label(title, "strong"), label(remark, "muted", wrap=True)]
    layout = column(*map(_centred, texts), None, spacing=2)
    layout.setContentsMargins(3, 10, 3, 10)
    card.setLayout(layout)
    card.setMinimumSize(96, 186)
    return card
