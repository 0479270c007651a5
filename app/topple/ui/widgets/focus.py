"""Puts controls in the order in which Tab should visit them."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def chain_tab_order(*groups: QWidget) -> None:
    """Make Tab go through the groups in turn, and within each in the order in which its controls were laid out."""
    controls = [
        each
        for group in groups
        for each in group.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy() and each.window() is group.window()
    ]
    for first, second in pairwise(controls):
        QWidget.setTabOrder(first, second)
