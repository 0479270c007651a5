"""The options of every command that reads a model."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import fields

from topple.choices import UP_AXES
from topple.settings import Settings


def add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model", argument_default=SUPPRESS).add_argument
    add("--up", type=str.lower, choices=UP_AXES, help="the up axis; write a negative one as --up=-y")
    add("--min-angle", dest="min_angle_deg", type=float, metavar="DEG", help="the tilt it must survive (5)")
    add("--lean-limit", dest="lean_limit_deg", type=float, metavar="DEG", help="how far it may rock (10)")


def settings_from(options: Namespace) -> Settings:
    return Settings(**{f.name: getattr(options, f.name) for f in fields(Settings) if f.name in options})
