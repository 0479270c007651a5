"""Interprets what PrusaSlicer, Bambu Studio, OrcaSlicer and Cura add to a 3MF file."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from xml.etree.ElementTree import Element

from topple.common.errors import ToppleError
from topple.files.cura_profile import CuraProfile
from topple.files.markup import parse_xml
from topple.files.project_objects import HeightRange
from topple.files.slicer_profiles import Profile, Slic3rProfile, parse_bambu_config, parse_prusa_config, to_number
from topple.files.text import as_utf8, decode_name

SOLID, NEGATIVE = ("ModelPart", "normal_part"), ("NegativeVolume", "negative_part")
MODIFIER = ("ParameterModifier", "modifier_part")
_CURA_SUPPORTS = ("anti_overhang_mesh", "support_mesh")  # A support blocker, and a mesh that is printed as support.
_CURA_MODIFIERS = ("cutting_mesh", "infill_mesh")
_PRUSA_CONFIG, _BAMBU_CONFIG = "metadata/slic3r_pe.config", "metadata/project_settings.config"
_PRINT_SETTINGS = (_PRUSA_CONFIG, _BAMBU_CONFIG, "cura/")
_RANGES = ("metadata/prusa_slicer_layer_config_ranges.xml", "metadata/layer_config_ranges.xml")


def is_slicer_project(model: Element, paths: Collection[str]) -> bool:
    """Return whether a slicer saved the file, so that z = 0 is its bed. `paths` are the archive's, in lower case.

    Settings for objects prove nothing: scripts write those too, and slicers lift such a model onto the bed.
    """
    application = model.findtext("metadata[@name='Application']", "")
    return (
        bool(re.search(r"(?i)slic3r|slicer|bambu ?studio|\bcura\b", application))
        or "/cura/" in model.get("xmlns:cura", "")
        or any(path.startswith(_PRINT_SETTINGS) for path in paths)
    )


def read_profile(model: Element, paths: Collection[str], read: Callable[[str], bytes]) -> Profile:
    """Return the print settings of an archive, which may be none. `read` gives the bytes at one of the `paths`."""
    is_bambu = _BAMBU_CONFIG in paths or (_PRUSA_CONFIG not in paths and "metadata/model_settings.config" in paths)
    if not is_bambu and not any(path.startswith("metadata/slic3r_pe") for path in paths):
        return CuraProfile(paths, read)
    path = _BAMBU_CONFIG if is_bambu else _PRUSA_CONFIG
    text = decode_name(as_utf8(read(path))).strip() if path in paths else ""
    if text in ("", "{}"):
        return Slic3rProfile("the file's object settings", {}, is_bambu=is_bambu)
    values = (parse_bambu_config if is_bambu else parse_prusa_config)(text)
    # OrcaSlicer signs its projects as Bambu Studio, but has settings of its own.
    is_orca = "alternate_extra_wall" in values or "orca" in model.findtext("metadata[@name='Application']", "").lower()
    slicer = "PrusaSlicer" if not is_bambu else "OrcaSlicer" if is_orca else "Bambu Studio"
    profile = Slic3rProfile(f"the {slicer} project", values, is_bambu=is_bambu)
    needed = [profile.key(each) for each in ("perimeters", "fill_density")]
    if values.get("printer_technology") != "SLA" and (missing := [key for key in needed if key not in values]):
        profile.note(f"The project's settings are damaged or lack {' and '.join(missing)}; check the wall and infill.")
    return profile


def read_height_ranges(
    paths: Collection[str], read: Callable[[str], bytes], profile: Profile
) -> dict[str, list[HeightRange]]:
    """Return the height ranges of each object, by its place among the objects, which counts from "1"."""
    ranges: dict[str, list[HeightRange]] = {}
    for data in [read(path) for path in _RANGES if path in paths]:
        try:
            root = parse_xml(data)
        except ToppleError:
            profile.note("The project's height ranges are damaged, and are skipped.")
            continue
        for owner in root.findall("object"):
            for each in owner.findall("range"):
                low, high = (to_number(each.get(end)) for end in ("min_z", "max_z"))
                if -math.inf < low <= high < math.inf:
                    options = {option.get("opt_key", ""): option.text or "" for option in each.findall("option")}
                    ranges.setdefault(owner.get("id", ""), []).append(HeightRange(low, high, options))
                else:
                    profile.note("A height range of the project makes no sense, and is skipped.")
    return ranges


def plate_overrides(config: Element) -> dict[tuple[str, str], dict[str, str]]:
    """Return what Bambu Studio's plates set, by the object id and the instance number of each thing on them."""
    return {
        (setting(instance, "object_id"), setting(instance, "instance_id")): {"spiral_mode": vase}
        for plate in config.findall("plate")
        if (vase := setting(plate, "spiral_mode"))
        for instance in plate.findall("model_instance")
    }


def cura_overrides(element: Element) -> dict[str, str]:
    """Return the settings that Cura keeps in an object of the model."""
    settings = {each.get("name", ""): each.text for each in element.findall("metadatagroup/metadata")}
    settings |= {each.get("key", ""): each.text for each in element.findall("settings/setting")}  # Older releases.
    return {name.removeprefix("cura:"): (value or "").strip() for name, value in settings.items()}


def object_kind(element: Element) -> str:
    """Return whether an object of the model is a "part", a "modifier" or a "support", which includes blockers."""
    on = {name for name, value in cura_overrides(element).items() if value.lower() in ("true", "1")}
    if element.get("type") in ("support", "solidsupport") or on.intersection(_CURA_SUPPORTS):
        return "support"
    return "modifier" if on.intersection(_CURA_MODIFIERS) else "part"


def overrides_in(element: Element) -> dict[str, str]:
    """Return all of an element's slicer metadata."""
    return {each.get("key", ""): each.get("value", "") for each in element.findall("metadata")}


def component_settings(components: Sequence[Element], settings: Element) -> list[Element]:
    """Return Bambu Studio's `<part>` for each component, or an empty element where it has none.

    Parts that share a mesh have the same id, so the one in the component's own position comes first, as it does there.
    """
    parts = settings.findall("part")
    first_with_id = {part.get("id"): part for part in reversed(parts)}
    return [
        parts[index]
        if index < len(parts) and parts[index].get("id") == component.get("objectid")
        else first_with_id.get(component.get("objectid"), Element(""))
        for index, component in enumerate(components)
    ]


def setting(element: Element, key: str) -> str:
    """Return the value of an element's slicer metadata under `key`, or "" if it has none."""
    return next((each.get("value", "") for each in element.findall("metadata") if each.get("key") == key), "")
