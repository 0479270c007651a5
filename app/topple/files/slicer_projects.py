"""Interprets what PrusaSlicer, Bambu Studio, OrcaSlicer and Cura add to a 3MF file."""

import re
from collections.abc import Collection, Sequence
from xml.etree.ElementTree import Element

SOLID, NEGATIVE = ("ModelPart", "normal_part"), ("NegativeVolume", "negative_part")
# A support blocker, two kinds of modifier, and a mesh that is printed as support.
_CURA_HELPERS = ("anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh")
_PRINT_SETTINGS = ("metadata/slic3r_pe.config", "metadata/project_settings.config", "cura/")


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


def is_cura_helper(element: Element) -> bool:
    """Return whether Cura uses an object to steer the slicing, and does not print it as part of the model."""
    settings = {each.get("name", ""): each.text for each in element.findall("metadatagroup/metadata")}
    settings |= {each.get("key", ""): each.text for each in element.findall("settings/setting")}  # Older releases.
    return any(
        name.removeprefix("cura:") in _CURA_HELPERS and (value or "").strip().lower() in ("true", "1")
        for name, value in settings.items()
    )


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
