"""A study: a model, its settings, and the fixes that have been applied to it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from topple.analysis.settings.declared import Settings
from topple.common.zips import on_disk

if TYPE_CHECKING:
    from topple.fixes.method import Fix
    from topple.fixes.options import FixOptions


@dataclass(frozen=True)
class Request:
    """What the user has asked of a fix. From it the fix is worked out again for another size, pose or material."""

    method: str
    options: "FixOptions"
    target_deg: float


@dataclass(frozen=True)
class Step:
    """A fix, what was asked for, and the settings under which it was applied."""

    settings: Settings
    fix: "Fix | None"  # None if its request is not needed, or cannot be met, under these settings.
    # Version 1 kept ballast among the user's weights. Where it cannot be told from them, it stays there.
    is_among_weights: bool = False
    # A fix in 1.0 and 1.1 left one part for each material. For such a fix, the names that later settings gave them.
    old_part_names: tuple[str, ...] | None = None
    request: Request | None = None  # None for a fix of 1.0 or 1.1, which is resized with its model.
    problem: str = ""  # Why the request is not met, if it is not.
    cautions: tuple[str, ...] = ()  # Warnings about what the fix has made, such as a join that is too thin.


@dataclass(frozen=True)
class LoadCase:
    """A named pose, with its weights and its tests."""

    name: str
    settings: Settings  # Only those that belong to a case.


@dataclass(frozen=True)
class Study:
    """All that the user has said about a model. Nothing in it has been worked out, so it is cheap to keep."""

    path: Path | None  # Of the model. None if a Python caller gave the triangles themselves.
    settings: Settings = field(default_factory=Settings)  # Of the model as the steps have left it.
    steps: tuple[Step, ...] = ()
    more_paths: tuple[Path, ...] = ()  # The other files of a kit.
    # The fixes that follow the steps, but are still to be worked out. Their points are in the results' coordinates.
    waiting: tuple[Request, ...] = ()
    afterwards: Settings = field(default_factory=Settings)  # What is to be set once they have been, as for a base.
    cases: tuple[LoadCase, ...] = ()
    case: int = 0  # The one that `settings` show, and that edits go to.
    title: str = ""  # Of its report.
    author: str = ""

    @property
    def has_fixes(self) -> bool:
        return bool(self.steps or self.waiting)

    @property
    def figure(self) -> "Study":
        """The study before its first fix that can be worked out again. A size or a pose is this one's."""
        for index, step in enumerate(self.steps):
            if step.request:
                return replace(
                    self, settings=step.settings, steps=self.steps[:index], waiting=(), afterwards=Settings()
                )
        return replace(self, waiting=(), afterwards=Settings())

    @property
    def paths(self) -> tuple[Path, ...]:
        """Every file of the model."""
        return (self.path, *self.more_paths) if self.path else ()

    @property
    def files(self) -> tuple[Path, ...]:
        """The files on the disk that hold those. A path may go through a zip."""
        return tuple(dict.fromkeys(map(on_disk, self.paths)))
