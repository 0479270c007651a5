"""What a slicer project adds to the user's settings. The user beats the project, which beats the defaults."""

from dataclasses import fields, replace

from topple.analysis.settings.declared import Settings
from topple.geometry.mesh import Mesh
from topple.geometry.print_objects import Modifier, PrintSetup

PROJECT_SETTINGS = tuple(each.name for each in fields(PrintSetup) if each.name != "source")


def setup_of(mesh: Mesh, settings: Settings) -> PrintSetup | None:
    """Return how the project prints the mesh's first object; None if it does not say, or is to be ignored."""
    return None if settings.ignore_project else next((each.setup for each in mesh.objects if each.setup), None)


def modifiers_of(mesh: Mesh, settings: Settings) -> tuple[Modifier, ...]:
    """Return the regions whose infill or wall differs from that of the settings, in the mesh's coordinates."""
    return () if settings.ignore_project else tuple(each for thing in mesh.objects for each in thing.modifiers)


def with_project_settings(mesh: Mesh, settings: Settings) -> Settings:
    """Return the settings, with the project's for whatever they leave open."""
    if (setup := setup_of(mesh, settings)) is None:
        return settings
    taken = {name: getattr(setup, name) for name in PROJECT_SETTINGS if getattr(settings, name) is None}
    if settings.material or settings.density:
        return replace(
            settings, **{name: value for name, value in taken.items() if name not in ("material", "density")}
        )
    return replace(settings, **taken, part_materials=dict(setup.part_materials) | dict(settings.part_materials))


def without_print_settings(settings: Settings) -> Settings:
    """Return the settings with all that a project can say back at its default."""
    return replace(settings, **{name: getattr(Settings(), name) for name in PROJECT_SETTINGS})


def mixed_setups_remark(mesh: Mesh, settings: Settings) -> str:
    """Return a warning if objects that are taken as one body are printed differently; else nothing."""
    setups = {each.setup for each in mesh.objects if each.setup}
    differing = (name for name in PROJECT_SETTINGS if len({getattr(each, name) for each in setups}) > 1)
    if settings.ignore_project or mesh.is_gcode or all(getattr(settings, name) is not None for name in differing):
        return ""
    first = next(each.name for each in mesh.objects if each.setup)
    return f"Its objects have different print settings, but together they are all weighed with those of {first}."
