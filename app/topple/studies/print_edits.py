"""The changes of settings that choose how a model is made, whether or not a slicer project has a say."""

from typing import Any, Literal

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import USUAL_INFILL_PERCENT, USUAL_MATERIAL, USUAL_WALL_MM, Settings
from topple.analysis.settings.project import PROJECT_SETTINGS, setup_of

Build = Literal["solid", "printed", "resin", "hollow"]


def build_of(body: Body) -> Build:
    """Return how a body is made. "printed" is in filament, and "hollow" is a shell of any material."""
    printing = body.settings.printing
    if printing and not printing.infill_percent:
        return "hollow"
    return "resin" if body.settings.is_resin else "printed" if printing else "solid"


def choose_build(body: Body, given: Settings, build: str) -> dict[str, Any]:
    """Return the changes to `given`, the user's own settings, that give a body another `Build`."""
    if build == "resin":
        density = given.density if body.settings.is_resin else None
        return _walls_and_infill(body, given, "solid") | {"material": "resin", "density": density}
    leaves_resin = body.settings.is_resin and build != "hollow"
    material = {"material": USUAL_MATERIAL, "density": None} if leaves_resin else {}
    return _walls_and_infill(body, given, build) | material


def _walls_and_infill(body: Body, given: Settings, build: str) -> dict[str, Any]:
    """Return the changes that make a body solid, printed or hollow.

    No setting can take a project's walls away, so a solid one ignores its project, and keeps only the filament.
    """
    setup, used = setup_of(body.model.mesh, given), body.settings
    if build == "solid":
        filament = {name: getattr(used, name) for name in ("material", "density", "part_materials")}
        return {"wall_mm": None, "infill_percent": None} | ({"ignore_project": True, **filament} if setup else {})
    wall = given.wall_mm or (None if setup else USUAL_WALL_MM)
    usual_infill = None if setup and setup.infill_percent else USUAL_INFILL_PERCENT
    return {"wall_mm": wall, "infill_percent": 0 if build == "hollow" else given.infill_percent or usual_infill}


def back_to_project(given: Settings) -> dict[str, Any]:
    """Return the changes that let a project have its whole say again; none if nothing overrules it."""
    defaults = {name: getattr(Settings(), name) for name in (*PROJECT_SETTINGS, "ignore_project")}
    return defaults if any(getattr(given, name) != value for name, value in defaults.items()) else {}
