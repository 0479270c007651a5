"""What a slicer project adds to the user's settings. The user beats the project, which beats the defaults."""

from dataclasses import fields, replace

from topple.analysis.settings.declared import Settings
from topple.geometry.mesh import Mesh
from topple.geometry.print_objects import Modifier, PrintSetup

_OF_SETUP = tuple(each.name for each in fields(PrintSetup) if each.name != "source")
PROJECT_SETTINGS = (*_OF_SETUP, "part_materials")


def setup_of(mesh: Mesh, settings: Settings) -> PrintSetup | None:
    """Return how the project prints the mesh's first object; None if it does not say, or is to be ignored."""
    return None if settings.ignore_project else next((each.setup for each in mesh.objects if each.setup), None)


def modifiers_of(mesh: Mesh, settings: Settings) -> tuple[Modifier, ...]:
    """Return the regions whose infill or wall differs from that of the settings, in the mesh's coordinates."""
    return () if settings.ignore_project else tuple(each for thing in mesh.objects for each in thing.modifiers)


def with_project_settings(mesh: Mesh, settings: Settings) -> Settings:
    """Return the settings, with the project's for whatever they leave open."""
    if (setup := setup_of(mesh, settings)) is None:
        return _with_filaments(mesh, settings, None)
    taken = {name: getattr(setup, name) for name in _OF_SETUP if getattr(settings, name) is None}
    if settings.material or settings.density:
        taken = {name: value for name, value in taken.items() if name not in ("material", "density")}
    return replace(_with_filaments(mesh, settings, setup), **taken)


def _with_filaments(mesh: Mesh, settings: Settings, usual: PrintSetup | None) -> Settings:
    """Return the settings with a material for each part whose filament is not the `usual` one."""
    if settings.ignore_project or settings.material or settings.density or mesh.is_gcode:
        return settings
    of_group = {each.group: _filament(each.setup) for each in mesh.objects if _filament(each.setup) != _filament(usual)}
    given = {part for name in dict(settings.part_materials) for part in mesh.parts_named(name)}
    own = {each.name: each.material or of_group.get(each.group) for each in mesh.parts if each.name not in given}
    added = {name: material for name, material in own.items() if material}
    return replace(settings, part_materials=added | dict(settings.part_materials)) if added else settings


def _filament(setup: PrintSetup | None) -> str | float | None:
    return (setup.density or setup.material) if setup else None


def without_print_settings(settings: Settings) -> Settings:
    """Return the settings with all that a project can say back at its default."""
    return replace(settings, **{name: getattr(Settings(), name) for name in PROJECT_SETTINGS})


def mixed_setups_remark(mesh: Mesh, settings: Settings) -> str:
    """Return a warning if objects that are taken as one body are printed differently; else nothing."""
    setups = {each.setup for each in mesh.objects if each.setup}
    differing = (
        name
        for name in _OF_SETUP
        if name not in ("material", "density") and len({getattr(each, name) for each in setups}) > 1
    )
    if settings.ignore_project or mesh.is_gcode or all(getattr(settings, name) is not None for name in differing):
        return ""
    first = next(each.name for each in mesh.objects if each.setup)
    return f"Its objects have different print settings, but together they are all weighed with those of {first}."
