"""What a result takes for granted, and what else the user may have meant, in words."""

from collections.abc import Iterable, Mapping
from typing import Any

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_weights import carried_weights
from topple.analysis.settings.declared import USUAL_MATERIAL
from topple.analysis.shape.posing import pose_name
from topple.analysis.verdict.mass_range import LIMIT_DIGITS
from topple.analysis.verdict.result import Result
from topple.analysis.verdict.suggestions import TURN_UPRIGHT, Suggestion, size_suggestions
from topple.common.choices import UNIT_NAMES
from topple.common.number_format import format_count, format_mass, format_number
from topple.report.loads import HOW_TESTS_ARE_JUDGED
from topple.report.sentences import format_point, size_in_words


def brief_assumptions(body: Body, fixes: int) -> str:
    """Return what is being weighed, in a line."""
    settings = body.settings
    named = settings.material if body.settings_from or not settings.density else None
    material = named or (f"{format_number(settings.density, 3)} g/cm³" if settings.density else USUAL_MATERIAL)
    said = [
        size_in_words(body.size, body.units),
        "known masses"
        if settings.mass_g or settings.part_masses or body.scales.links
        else "several materials"
        if settings.part_materials
        else material,
    ]
    if body.scales.links:
        said.append("as its URDF says")
    elif body.model.traces.is_hollowed:
        said.append("hollowed")
    elif printing := settings.printing:
        said.append(f"{printing.infill_percent:g}% infill" if printing.infill_percent else "hollow")
    else:
        said.append("as sliced" if body.model.mesh.is_gcode else "solid")
    weights = len(body.weights) - len(body.inserts)
    said += [format_count(weights, "weight")] if weights else []
    said += [format_count(len(settings.moves), "part") + " moved"] if settings.moves else []
    said += [format_count(fixes, "fix", "fixes")] if fixes else []
    return " · ".join(said)


def odd_size_remark(body: Body) -> str:
    """Return a remark if the size comes from the file alone and is unlike anything that people make; else nothing."""
    reasons = [each.reason for each in size_suggestions(body)]
    return f"{reasons[0]} If its size is wrong, set its units or its height." if reasons else ""


def way_up_remark(suggestions: Iterable[Suggestion]) -> str:
    """Return a remark for a fix if another way up is suggested; else nothing."""
    for each in suggestions:
        if each.is_way_up:
            option = suggestion_as_option(each.to_dict())
            return f"{each.reason} A fix is made for the way up that it has now, so turn it first ({option})."
    return ""


def _how_it_is_made(body: Body) -> list[str]:
    """Return sentences on the material and the infill. With a known mass, the material's density says nothing."""
    settings = body.settings
    if body.scales.links:
        return ["Each link that has an <inertial> weighs as that says, unless it is given a mass or a material."]
    made_of = f"{settings.base_density:g} g/cm³"
    if not settings.density:
        made_of = f"{settings.material or USUAL_MATERIAL} ({made_of})"
    if settings.mass_g and not (settings.part_materials or settings.part_masses):
        made_of = "one material"
    elif settings.part_masses or settings.part_materials:
        made_of += " where a part has no mass or material of its own"
    if printing := settings.printing:
        said = [f"Printed in {made_of}, with {printing.wall_mm:g} mm walls and {printing.infill_percent:g}% infill."]
        return said + (["The infill is full on one side of a plane."] if settings.solid_beyond else [])
    build = "Hollowed" if body.model.traces.is_hollowed else "Solid"
    return [f"As the G-code prints it, in {made_of}." if body.model.mesh.is_gcode else f"{build}, of {made_of}."]


def assumptions(body: Body) -> list[str]:
    """Return a sentence for each thing that the result takes for granted."""
    settings, said = body.settings, _how_it_is_made(body)
    said += [f"The print settings that were not given come from {body.settings_from}."] if body.settings_from else []
    said += [f"{body.up.upper()} is {'assumed to be ' if 'up' in body.assumed else ''}up."]
    said += [f"The file's numbers are assumed to be {UNIT_NAMES[body.units]}."] if "units" in body.assumed else []
    said += [
        f"Part {part} is of {made if isinstance(made, str) else f'{made:g} g/cm³'}."
        for part, made in dict(settings.part_materials).items()
    ]
    said += [
        f"A weight of {format_mass(float(grams), LIMIT_DIGITS)} at {format_point(at, body.size.max())} {body.units}."
        for grams, at in settings.weights
    ]
    said += [
        f"A weight of {format_mass(grams, LIMIT_DIGITS)} goes with {part}, "
        f"at {format_point(at, body.size.max())} {body.units}."
        for part, (grams, at) in carried_weights(body.model, settings, body.scale)
    ]
    said += (
        [f"Without weights, the whole is known to weigh {format_mass(float(settings.mass_g))}."]
        if settings.mass_g
        else []
    )
    said += [
        f"{part} is known to weigh {format_mass(float(grams))}, evenly spread."
        for part, grams in dict(settings.part_masses).items()
    ]
    said += [
        f"{part} is moved by {', '.join(map(format_number, shift))} {body.units}."
        for part, shift in dict(settings.moves).items()
    ]
    if body.model.joint_values:
        said.append(f"Its joints are set: {body.model.linkage.in_words(body.model.joint_values)}.")
    on = set(body.model.parts)
    off = [name for name in body.model.mesh.part_names if name not in on]
    said += [f"These parts are left out: {', '.join(off)}."] if off else []
    said += [f"It is posed as {pose_name(body.model.mesh, settings)}."] if settings.animation else []
    said += ["Where parts overlap, the denser one counts."] if settings.part_materials else []
    said += [HOW_TESTS_ARE_JUDGED] if settings.tests else []
    said += [f"Scaled to a height of {settings.height_mm:g} mm."] if settings.height_mm else []
    said += [f"Scaled by {settings.scale:g}."] if settings.scale and not settings.height_mm else []
    if any(settings.turn_deg):
        said.append(f"Turned by {', '.join(f'{angle:.1f}°' for angle in settings.turn_deg)} about x, y and z.")
    return [
        *said,
        f"It must survive a tilt of {settings.min_angle_deg:g}°, and may rock by {settings.lean_limit_deg:g}°.",
        "The model is rigid and put down gently on a hard, level floor, where it does not slide.",
        f"Whether a push slides it first is for a friction coefficient of {settings.friction:g}.",
        "This is screening, not certification.",
    ]


def suggestion_as_option(suggestion: Mapping[str, Any]) -> str:
    """Return one of a result's suggestions as it would be typed."""
    option, value = f"--{suggestion['option']}", suggestion["value"]
    if value is True:
        return option
    values = value if isinstance(value, list) else [value]
    text = ",".join(f"{each:g}" if isinstance(each, float) else str(each) for each in values)
    return f"{option}={text}" if text.startswith("-") else f"{option} {text}"  # Else it would be read as an option.


def suggestion_in_brief(suggestion: Mapping[str, Any]) -> str:
    """Return one of a result's suggestions in the few words that a table has room for."""
    option, value = suggestion["option"], suggestion["value"]
    if option == "up":
        return f"Use {value.upper()} up"
    if option == "turn":
        return TURN_UPRIGHT
    if option == "without":
        return f"Leave out {', '.join(value)}"
    if option == "units":
        return f"Use {UNIT_NAMES[value]}"
    return f"Make it {value:g} mm" if option == "height" else option.replace("-", " ").capitalize()


def suggestion_sentences(result: Result) -> list[str]:
    """Return each suggestion's reason, with the option that follows it."""
    return [f"{each['reason']} Try {suggestion_as_option(each)}." for each in result.suggestions]
