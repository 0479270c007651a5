"""The options of the chosen method. One that is left to Topple reads "Auto"."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from topple.common import declarations
from topple.common.choices import DENSITIES
from topple.fixes.options import FixOptions
from topple.fixes.stock import FOR_RECESS
from topple.ui.widgets.inputs import Choice, Number, presets_button
from topple.ui.widgets.layout import button, column, form, frame, label, row

Change = Callable[..., object]  # Takes options by their keywords.
AskForPoint = Callable[[Callable[[list[float]], object], str], object]  # Takes what uses the point, and a question.
_SHAPES = {
    None: "Auto",
    "round": "Round",
    "oval": "Oval",
    "square": "Square",
    "hex": "Hexagon",
    "outline": "Follow the feet",
}
_FORMS = {None: "Auto", "shot": "Shot", "nuts": "Nuts", "coins": "Coins", "ball": "Steel ball", "bar": "Bar"}
_SIZES_MM = (20, 25, 28, 32, 40, 50, 60, 75, 100)  # The usual bases of miniatures.
_RODS = {None: "Printed with it"} | {float(each): f"Clear rod, {each} mm" for each in (2, 3, 4, 5, 6, 8)}
_FARTHEST_MM = 1e5


class FixControls(QWidget):
    def __init__(self, change: Change, ask_for_point: AskForPoint) -> None:
        super().__init__()
        self._change = change
        self.numbers: dict[str, Number] = {}
        self.choices: dict[str, Choice] = {}
        self.offset = [Number(name, (-_FARTHEST_MM, _FARTHEST_MM), self._move, " mm") for name in ("Right", "Back")]
        self.separate = QCheckBox("Export it as a separate piece")
        self.separate.clicked.connect(lambda is_on: change(separate_base=is_on))
        sizes = {f"{each} mm": partial(change, base_size_mm=each) for each in _SIZES_MM}
        sizes["The next usual size"] = partial(change, base_size_mm=None, standard_base=True)
        size = self._number("base_size_mm")
        recesses = {None: "None"} | {key: item.name for key, item in FOR_RECESS.items()}
        base = form(
            ("Shape", self._choice("base_shape", "Shape", _SHAPES)),
            ("Size", row(size, presets_button("Usual sizes", sizes), spacing=2, grow=size)),
            (
                "Thickness",
                row(self._number("base_thickness_mm"), label("Bevel", "muted"), self._number("base_bevel_mm")),
            ),
            ("Recess for", self._choice("base_recess", "Recess", recesses)),
            ("Figure", row(*self.offset)),
        )
        pick_prop = partial(ask_for_point, lambda at: change(prop_at=at), "Click where the prop should meet the body.")
        self.place = button("Place it…", pick_prop, "Click where it should meet the body.")
        self.automatic = button("Automatic", partial(change, prop_at=None))
        prop = form(
            ("Prop", self._choice("prop_rod_mm", "Prop", _RODS)), ("Where", row(self.place, self.automatic, None))
        )
        self.whole = QCheckBox("Hollow the whole model")
        self.whole.clicked.connect(lambda is_on: change(hollow_all=is_on))
        self._drains: Sequence[Sequence[float]] = ()
        pick_drain = partial(ask_for_point, self._add_drain, "Click where a drain hole should come out.")
        self.place_drain = button("Place one…", pick_drain, "Click where it should come out. The last two are kept.")
        self.hide_drains = button("Automatic", partial(change, drain_at=()), "Underneath, or out of sight.")
        hollow = form(
            ("Least wall", self._number("hollow_wall_mm")),
            ("Drain holes", row(self.place_drain, self.hide_drains, None)),
        )
        heavy = {name: name.capitalize() for name, density in DENSITIES.items() if density >= DENSITIES["sand"]}
        ballast = row(self._choice("ballast_form", "Form", _FORMS), self._choice("ballast", "Ballast", heavy))
        self._groups = {
            "base": frame(column(base, self.separate)),
            "prop": frame(prop),
            "hollow": frame(column(self.whole, hollow)),
            "ballast": frame(form(("Ballast", ballast))),
        }
        self.setLayout(column(*self._groups.values()))

    def show_options(self, method: str, options: FixOptions) -> None:
        for key, group in self._groups.items():
            group.setVisible(key == method)
        for name, box in self.numbers.items():
            box.show_value(box.minimum() if (value := getattr(options, name)) is None else value)
        for name, choice in self.choices.items():
            choice.show_value(getattr(options, name))
        for box, value in zip(self.offset, options.base_offset_mm or (0, 0), strict=True):
            box.show_value(value)
        self.separate.setChecked(options.separate_base)
        self.whole.setChecked(options.hollow_all)
        self._drains = options.drain_at
        self.hide_drains.setEnabled(bool(options.drain_at))
        self.automatic.setEnabled(options.prop_at is not None)
        self.choices["ballast"].setEnabled(options.ballast_form in (None, "shot", "bar"))

    def show_automatic_values(self, **values: float) -> None:
        """Show the values that Topple has chosen, so that a step from "Auto" goes on from there."""
        for name, value in values.items():
            self.numbers[name].show_automatic(value)

    def _number(self, name: str) -> Number:
        kind = FixOptions.declarations()[name].kind
        assert isinstance(kind, declarations.Number)
        automatic = round(kind.low - 0.1, 1)
        box = Number(
            kind.name.removeprefix("The ").capitalize(),
            (automatic, kind.high),
            lambda value: self._change(**{name: None if value < kind.low - 1e-9 else max(value, kind.low)}),
            " mm",
            step=1 if name == "base_size_mm" else 0.5,
        )
        box.show_automatic(None)
        self.numbers[name] = box
        return box

    def _choice(self, name: str, title: str, texts: dict[Any, str]) -> Choice:
        self.choices[name] = Choice(title, texts, lambda value: self._change(**{name: value}))
        return self.choices[name]

    def _add_drain(self, point: list[float]) -> None:
        self._change(drain_at=[*self._drains[-1:], point])

    def _move(self, _: float) -> None:
        self._change(base_offset_mm=[box.value() for box in self.offset])
