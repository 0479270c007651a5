"""Controls whose names, ranges and units come from the declaration of their setting."""

from collections.abc import Callable

from topple.analysis.settings import Settings
from topple.common import declarations
from topple.ui.stability_tab.controller import Editor
from topple.ui.widgets.inputs import Number


def number_box(kind: declarations.Kind, changed: Callable[[float], object], decimals: int, step: float) -> Number:
    """Return a box that takes the numbers of a declared kind, as far as its decimals can show them."""
    assert isinstance(kind, declarations.Number)
    low = max(kind.low, 10**-decimals) if kind.low > 0 else kind.low
    name = kind.name.removeprefix("The ").removeprefix("A ").capitalize()
    suffix = "°" if kind.unit == "degrees" else f" {kind.unit}".rstrip()
    return Number(name, (low, kind.high), changed, suffix, decimals, step)


def setting_box(editor: Editor, setting: str, decimals: int = 1, step: float = 1) -> Number:
    """Return a box that edits one numeric setting."""
    kind = Settings.declarations()[setting].kind
    return number_box(kind, lambda value: editor.edit(**{setting: value}), decimals, step)
