"""Strategies that draw settings from their declarations, by kind. No value that they draw is neutral.

A new setting is drawn from its first day. A new kind needs a line in `_of_kind`, and fails every law until it has one.
"""

import os

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st

from topple.analysis.settings import joint_kinds, kinds
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.tip_tests import TipTests
from topple.common.declarations import Flag, Names, Number, Numbers, OneOf, Text

DECLARED = Settings.declarations()
# A declared range is what is possible. These are what is usual, where that is not from 1 to 10.
USUAL_RANGES = {
    "height_mm": (40, 90),
    "scale": (1.25, 2),
    "time_s": (0.5, 2),
    "wall_mm": (0.5, 2),
    "top_mm": (2.5, 4),
    "bottom_mm": (2.5, 4),
    "infill_percent": (20, 60),
    "solid_area_mm2": (300, 900),
    "min_angle_deg": (9, 16),
    "lean_limit_deg": (2, 8),
    "push_height_mm": (5, 12),
    "friction": (0.01, 0.05),
}
MATERIALS = st.sampled_from(["steel", "resin", "ABS"])


def law(examples):
    """Return Hypothesis's settings for a law. With TOPPLE_LAW_ROUNDS=N it draws N times as many, from a new seed."""
    rounds = int(os.environ.get("TOPPLE_LAW_ROUNDS", 0))
    phases = list(Phase) if rounds else [Phase.generate]  # Shrinking a failure takes minutes.
    return settings(
        max_examples=examples * (rounds or 1), derandomize=not rounds, report_multiple_bugs=False, phases=phases
    )


def over(*specimens):
    return pytest.mark.parametrize("specimen", specimens, ids=lambda each: each.name)


def between(low, high):
    return st.integers(0, 20).map(lambda step: round(low + (high - low) * step / 20, 6))


def _of_kind(kind, name, specimen):
    part = st.sampled_from(specimen.parts[::-1])
    position = st.tuples(between(3, 9), between(2, 6), between(4, 8)).map(lambda at: tuple(x * specimen.mm for x in at))
    match kind:
        case Flag():
            return st.just(True)
        case Number() if kind is kinds.KNOWN_GRAMS:
            return between(*((100, 200) if name == "mass_g" else (5, 45)))
        case Number():
            return between(*USUAL_RANGES.get(name, (max(kind.low, 1), min(kind.high, 10))))
        case Numbers(count=4):  # A plane.
            return between(-26, -18).map(lambda offset: (0, 0, -1, offset * specimen.mm))
        case Numbers() if kind is kinds.POSITION:
            return position
        case Numbers():
            return st.tuples(*[between(1, 4)] * kind.count)
        case OneOf():
            usual = {DECLARED[name].default, "mm", "m" if specimen.clips else "", "y" if specimen.clips else "z"}
            return st.sampled_from([each for each in kind.choices if each not in usual])
        case Text():
            return st.sampled_from(
                {"animation": specimen.clips, "object_name": specimen.objects}[name] or ["None such"]
            )
        case Names():
            return st.lists(part, min_size=1, max_size=1)
        case kinds.MaterialName():
            return MATERIALS
        case kinds.NameOrDensity():
            return MATERIALS | between(2, 9)
        case joint_kinds.OneJoint(is_hinge=True):  # Its limits leave out 0, so that it is ajar with no value given.
            return st.tuples(position, st.sampled_from([(0, 0, 1), (0, 0, -2)]), st.tuples(between(3, 9), st.just(40)))
        case joint_kinds.OneJoint():
            limits = between(3, 9).map(lambda low: (low * specimen.mm, 20 * specimen.mm))
            return st.tuples(st.sampled_from([(0, 1, 0), (3, -4, 0)]), limits)
        case kinds.ByPart():
            return st.dictionaries(part, _of_kind(kind._kind, name, specimen), min_size=1, max_size=2)
        case kinds.OneWeight():
            return st.tuples(between(1, 5), position)
        case kinds.Weights():
            return st.lists(st.tuples(between(1, 5), position), min_size=1, max_size=2)
        case TipTests():
            return st.lists(
                st.sampled_from(["tilt=20", "push=15%", "tilt=3", "push=0.02N@10", "tilt=12:left", "push=9%@8:front"]),
                min_size=1,
                max_size=1,
            )
    raise NotImplementedError(f"The laws cannot draw a {type(kind).__name__}, for {name}; add it to _of_kind.")


def values(name, specimen):
    """Return a strategy for one setting's value."""
    return _of_kind(DECLARED[name].kind, name, specimen)


@st.composite
def mixes(draw, specimen, always=(), never=(), most=4):
    """Draw a few settings as Python keywords, of which none replaces another."""
    strategies = {name: values(name, specimen) for name in DECLARED}
    # A name of something that the specimen lacks would only have the whole mix refused.
    lacking = ([] if specimen.clips else ["animation", "time_s"]) + ([] if specimen.objects else ["object_name"])
    lacking += ["joints", "worst"]  # test_joint_laws.py draws these together with their joints.
    lacking += ["hinges", "slides"] if "moves" in never else []  # A joint is a move too.
    free = [name for name in DECLARED if name not in (*always, *never, *lacking)]
    mix = {}
    for name in (*always, *draw(st.lists(st.sampled_from(free), max_size=most, unique=True))):
        if not any(name in DECLARED[other].replaces or other in DECLARED[name].replaces for other in mix):
            mix[name] = draw(strategies[name])
    return mix


def _text(kind, value):
    match kind:
        case kinds.ByPart():
            return f"{value[0]}={_text(kind._kind, value[1])}"
        case kinds.Weights() | kinds.OneWeight():
            return f"{value[0]}@{_text(kinds.POSITION, value[1])}"
        case joint_kinds.OneJoint():
            return "@".join(",".join(map(str, each)) for each in value)
        case Numbers():
            return ",".join(map(str, value))
    return str(value)


def as_arguments(mix):
    """Return the same settings as the command's options."""
    arguments = []
    for name, value in mix.items():
        kind, flag = DECLARED[name].kind, DECLARED[name].option.split()[0]
        if isinstance(kind, Flag):
            arguments += [flag] * value
        else:
            arguments += [f"{flag}={_text(kind, each)}" for each in (kind.check(value) if kind.repeatable else [value])]
    return arguments
