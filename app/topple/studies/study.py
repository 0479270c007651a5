"""A study: a model, its settings, and the fixes that have been applied to it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from topple.analysis.settings.declared import Settings
from topple.common.zips import on_disk

if TYPE_CHECKING:
    from topple.fixes.method import Fix


@dataclass(frozen=True)
class Step:
    """A fix, and the settings under which it was applied."""

    settings: Settings
    fix: "Fix"
    # Version 1 kept ballast among the user's weights. Where it cannot be told from them, it stays there.
    is_among_weights: bool = False
    # A fix in 1.0 and 1.1 left one part for each material. For such a fix, the names that later settings gave them.
    old_part_names: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Study:
    """All that the user has said about a model. Nothing in it has been worked out, so it is cheap to keep."""

    path: Path | None  # Of the model. None if a Python caller gave the triangles themselves.
    settings: Settings = field(default_factory=Settings)  # Of the model as the steps have left it.
    steps: tuple[Step, ...] = ()
    more_paths: tuple[Path, ...] = ()  # The other files of a kit.

    @property
    def paths(self) -> tuple[Path, ...]:
        """Every file of the model."""
        return (self.path, *self.more_paths) if self.path else ()

    @property
    def files(self) -> tuple[Path, ...]:
        """The files on the disk that hold those. A path may go through a zip."""
        return tuple(dict.fromkeys(map(on_disk, self.paths)))
