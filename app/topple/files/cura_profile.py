"""Turns the settings of a Cura project into a `PrintSetup`.

Cura looks a setting up in the object, then in a stack of containers for its extruder, then in one for the printer. A
value may be a formula of other settings. The project has all of these but the definitions that its printer inherits
from, so Cura's own defaults stand in for those.
"""

import ast
import configparser
import json
import math
import operator
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote_plus

from topple.common.errors import ToppleError
from topple.files.markup import parse_xml
from topple.files.slicer_profiles import (
    COUNT_RANGE,
    DENSITY_RANGE,
    LAYER_RANGE,
    THINNEST_WALL_MM,
    WIDTH_RANGE,
    Overrides,
    Profile,
    to_number,
)
from topple.files.text import as_utf8, decode_name
from topple.geometry.print_objects import PrintSetup

_DEFAULTS = {
    "machine_nozzle_size": "0.4",
    "layer_height": "0.2",
    "layer_height_0": "=layer_height",
    "line_width": "=machine_nozzle_size",
    "wall_line_width": "=line_width",
    "wall_line_width_0": "=wall_line_width",
    "wall_line_width_x": "=wall_line_width",
    "wall_thickness": "0.8",
    "wall_line_count": "=max(1, round((wall_thickness - wall_line_width_0) / wall_line_width_x) + 1)",
    "top_bottom_thickness": "0.8",
    "top_thickness": "=top_bottom_thickness",
    "bottom_thickness": "=top_bottom_thickness",
    "top_layers": "=ceil(round(top_thickness / layer_height, 4))",
    "bottom_layers": "=ceil(round(bottom_thickness / layer_height, 4))",
    "infill_sparse_density": "20",
    "min_infill_area": "0",
    "gradual_infill_steps": "0",
    "gradual_infill_step_height": "1.5",
}
_NEVER_GRADUAL = ("cubicsubdiv", "cross", "cross_3d", "lightning")  # Cura offers no steps for these patterns.
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "max": max,
    "min": min,
    "ceil": math.ceil,
    "round": lambda value, digits=0: round(value, int(digits)),
}
_LONGEST_FORMULA = 200


class CuraProfile(Profile):
    """The settings in an archive's Cura folder. Without that folder, only what the objects say themselves."""

    infill_keys = ("infill_sparse_density", "gradual_infill_steps")
    wall_keys = ("wall_thickness", "wall_line_count")

    def __init__(self, paths: Collection[str], read: Callable[[str], bytes]) -> None:
        self._read = read
        self._paths = {unquote_plus(path.removeprefix("cura/")): path for path in paths if path.startswith("cura/")}
        super().__init__("the Cura project" if self._paths else "the file's object settings")
        self._printer: list[Overrides] = []
        self._extruders: dict[str, list[Overrides]] = {}
        for name in self._paths:
            if name.endswith((".global.cfg", ".extruder.cfg")):
                stack = self._sections(name)
                layers = [self._container(each.lower()) for each in stack.get("containers", {}).values()]
                if name.endswith(".global.cfg"):
                    self._printer = layers
                else:
                    self._extruders[stack.get("metadata", {}).get("position", "0")] = layers

    def setup(self, *overrides: Overrides) -> PrintSetup:
        extruder = next((each["extruder_nr"] for each in reversed(overrides) if "extruder_nr" in each), "0")
        layers = [*reversed(overrides), *self._extruders.get(extruder, ()), *self._printer]
        said = {key: value for layer in reversed(layers) for key, value in layer.items()}
        if not self._printer and not said.keys() & {*self.infill_keys, *self.wall_keys}:
            return PrintSetup(source=self.source)
        known: dict[str, float] = {}

        def number(key: str, limits: tuple[float, float]) -> float:
            value = self.checked(key, said.get(key), _value(key, _DEFAULTS | said, known), limits)
            return _value(key, _DEFAULTS, {}) if value is None else value

        density = to_number(said.get("density"))
        is_density = DENSITY_RANGE[0] <= density <= DENSITY_RANGE[1]
        layer, outer = number("layer_height", LAYER_RANGE), number("wall_line_width_0", WIDTH_RANGE)
        setup = replace(
            self.filament(said.get("material", ""), density if is_density else None),
            bottom_mm=round(min(number("bottom_layers", COUNT_RANGE) * layer, 1e6), 3),
            solid_area_mm2=number("min_infill_area", (0, 1e9)),
        )
        if said.get("magic_spiralize", "").lower() == "true":
            return replace(setup, wall_mm=outer, infill_percent=0, top_mm=0)
        self.check_pattern(said.get("infill_pattern", ""))
        wall = outer + (number("wall_line_count", (0, 10_000)) - 1) * number("wall_line_width_x", WIDTH_RANGE)
        percent, top = number("infill_sparse_density", (0, 100)), number("top_layers", COUNT_RANGE) * layer
        steps = int(number("gradual_infill_steps", (0, 20)))
        if steps and 0 < percent < 100 and said.get("infill_pattern") not in _NEVER_GRADUAL:
            step = max(1, round(number("gradual_infill_step_height", (0, 1e4)) / layer)) * layer
            percent, more = _even_infill(percent, steps, step)
            top += more
            self.note("The project's gradual infill is weighed as its sparsest step, under a thicker top.")
        return replace(
            setup, wall_mm=round(max(wall, THINNEST_WALL_MM), 3), infill_percent=percent, top_mm=round(min(top, 1e6), 3)
        )

    def _sections(self, name: str) -> dict[str, dict[str, str]]:
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            parser.read_string(decode_name(as_utf8(self._read(self._paths[name]))))
        except configparser.Error:
            self.note("Some of the project's settings are damaged, and are skipped; check the wall and infill.")
            return {}
        return {section: dict(parser[section]) for section in parser.sections()}

    def _container(self, name: str) -> Overrides:
        """Return the values in a profile, a definition or a material. A material's id begins with its file's name."""
        if f"{name}.inst.cfg" in self._paths:
            return self._sections(f"{name}.inst.cfg").get("values", {})
        stems = (each.removesuffix(".xml.fdm_material") for each in self._paths if each.endswith(".xml.fdm_material"))
        with suppress(ToppleError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            if path := self._paths.get(f"{name}.def.json"):
                values = ((key, _defined(own)) for key, own in json.loads(self._read(path))["overrides"].items())
                return {key: value for key, value in values if value}
            if stem := max(filter(name.startswith, stems), key=len, default=""):
                root = parse_xml(self._read(self._paths[f"{stem}.xml.fdm_material"]))
                kind, density = root.findtext("metadata/name/material", ""), root.findtext("properties/density", "")
                return {"material": kind, "density": density}
        return {}


def _even_infill(percent: float, steps: int, step_mm: float) -> tuple[float, float]:
    """Return the percentage of even infill, and the millimetres of solid top, that weigh what gradual infill does.

    Gradual infill has its stated percentage just under a top, and half as much after each step down, `steps` times.
    What the denser steps add to the sparsest lies close under the top, so it is counted as more top.
    """
    sparsest = percent * 0.5**steps
    added = 2 * (percent - sparsest) - steps * sparsest
    return round(sparsest, 3), step_mm * added / (100 - sparsest)


def _defined(setting: Mapping[str, Any]) -> str:
    """Return what a definition gives for a setting, as a profile would write it."""
    if "value" in setting:
        return f"={setting['value']}" if isinstance(setting["value"], str) else str(setting["value"])
    return str(setting.get("default_value", ""))


def _value(key: str, values: Overrides, known: dict[str, float]) -> float:
    """Return a setting as a number, or NaN if it is none, or a formula that is more than arithmetic or uses itself."""

    def evaluate(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name(name):
                return _value(name, values, known)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](evaluate(left), evaluate(right))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments) if name in _FUNCTIONS:
                return float(_FUNCTIONS[name](*map(evaluate, arguments)))
            case ast.Call(ast.Name("resolveOrValue"), [ast.Constant(str(name))]):
                return _value(name, values, known)
        return math.nan

    if key not in known:
        known[key], text = math.nan, values.get(key, "")
        with suppress(ArithmeticError, ValueError, TypeError, SyntaxError, RecursionError):
            is_formula = text.startswith("=") and len(text) < _LONGEST_FORMULA
            known[key] = evaluate(ast.parse(text[1:].strip(), mode="eval").body) if is_formula else to_number(text)
    return known[key]
