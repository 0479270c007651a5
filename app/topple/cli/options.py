"""The options of every command that reads a model."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields

from topple.analysis.settings import USUAL_INFILL_PERCENT, USUAL_WALL_MM, Material, Settings
from topple.common.choices import DENSITIES, MILLIMETRES, UP_AXES


def add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model", argument_default=SUPPRESS).add_argument
    add("--up", type=str.lower, choices=UP_AXES, help="the up axis; write a negative one as --up=-y")
    add("--units", type=str.lower, choices=MILLIMETRES, help="what the file's numbers mean")
    add("--height", dest="height_mm", type=float, metavar="MM", help="scale it to this height")
    add("--turn", dest="turn_deg", type=_numbers, metavar="X,Y,Z", help="turn it by these degrees first")
    add("--only", action="append", metavar="PART", help="check this part alone; repeatable")
    add("--without", action="append", metavar="PART", help="leave this part out; repeatable")

    add = parser.add_argument_group("what it is made of", argument_default=SUPPRESS).add_argument
    add("--material", metavar="NAME", help=f"one of {', '.join(DENSITIES)} (PLA)")
    add("--density", type=float, metavar="G_PER_CM3", help="in place of a material")
    add(
        "--part-material",
        dest="part_materials",
        action="append",
        type=_part_material,
        metavar="PART=MATERIAL",
        help="a name or a density for one part; repeatable",
    )
    add(
        "--wall",
        dest="wall_mm",
        type=float,
        metavar="MM",
        help=f"printed, with this solid skin ({USUAL_WALL_MM})",
    )
    add(
        "--infill",
        dest="infill_percent",
        type=float,
        metavar="PERCENT",
        help=f"printed, with this infill; 0 is hollow ({USUAL_INFILL_PERCENT:g})",
    )
    add(
        "--solid-beyond",
        type=_numbers,
        metavar="X,Y,Z,D",
        help="full infill where a point dotted with X,Y,Z passes D",
    )
    add(
        "--weight",
        dest="weights",
        action="append",
        type=_weight,
        metavar="GRAMS@X,Y,Z",
        help="a point mass; repeatable",
    )

    add = parser.add_argument_group("what it must stand", argument_default=SUPPRESS).add_argument
    add("--min-angle", dest="min_angle_deg", type=float, metavar="DEG", help="the tilt it must survive (5)")
    add("--lean-limit", dest="lean_limit_deg", type=float, metavar="DEG", help="how far it may rock (10)")
    add("--push-height", dest="push_height_mm", type=float, metavar="MM", help="where a push acts (the top)")
    add("--friction", type=float, metavar="MU", help="to tell whether it slides before it topples (0.5)")


def settings_from(options: Namespace) -> Settings:
    return Settings(**{f.name: getattr(options, f.name) for f in fields(Settings) if f.name in options})


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise ArgumentTypeError(f"give numbers with commas between them, not {text!r}") from None


def _weight(text: str) -> tuple[float, tuple[float, ...]]:
    grams, _, position = text.partition("@")
    try:
        return float(grams), _numbers(position)
    except (ValueError, ArgumentTypeError):
        raise ArgumentTypeError(f"write a weight like 7.5@0,12,3, not {text!r}") from None


def _part_material(text: str) -> tuple[str, Material]:
    part, _, material = text.rpartition("=")
    if not part:
        raise ArgumentTypeError(f"write it like Base=steel or Base=7.85, not {text!r}")
    try:
        return part, float(material)
    except ValueError:
        return part, material
