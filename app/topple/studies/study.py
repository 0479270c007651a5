"""A study: a model's path and all that the user has done with it. Its file is described in docs/formats.md."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topple.analysis.body import make_body
from topple.analysis.model import make_model
from topple.analysis.settings import Settings
from topple.common.errors import ToppleError
from topple.common.saving import save
from topple.files.text import as_utf8
from topple.geometry.mesh import Mesh

if TYPE_CHECKING:
    from topple.fixes.search import Fix

VERSION = 1
_LARGEST_BYTES = 10_000_000


@dataclass(frozen=True)
class Step:
    """A fix, and the settings under which it was applied."""

    settings: Settings
    fix: "Fix"


@dataclass(frozen=True)
class Study:
    path: Path
    settings: Settings  # Of the model as the steps have left it.
    steps: tuple[Step, ...] = ()


def replay(mesh: Mesh, steps: tuple[Step, ...]) -> Mesh:
    for step in steps:
        from topple.fixes.editable import make_editable

        editable = make_editable(make_body(make_model(mesh, step.settings), step.settings))
        mesh = step.fix.apply(editable).model.mesh
    return mesh


def save_study(study: Study, path: Path) -> None:
    model = study.path.absolute()
    try:
        relative = Path(os.path.relpath(model, path.absolute().parent)).as_posix()
    except ValueError:  # On another drive.
        relative = str(model)
    content = {
        "format": "topple-study",
        "version": VERSION,
        "model": {"relative_path": relative, "path": str(model), "sha256": _fingerprint(model)},
        "fixes": [
            {
                "settings": asdict(step.settings),
                "method": type(step.fix).__name__.lower(),
                "fix": vars(step.fix),
            }
            for step in study.steps
        ],
        "settings": asdict(study.settings),
    }
    save(path, json.dumps(content, indent=1).encode(), [model])


def load_study(path: Path) -> tuple[Study, str]:
    """The study, and a remark if its model is no longer what it was."""
    damaged = ToppleError("It is not a Topple study, or it is damaged; open the model itself.")
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_BYTES:
            path.stat()
            raise damaged
        content = json.loads(as_utf8(path.read_bytes()))
        if content["format"] != "topple-study":
            raise damaged
        if content["version"] > VERSION:
            raise ToppleError("It was saved by a newer Topple; update Topple to open it.")
        about = content["model"]
        places = [path.parent / about["relative_path"], Path(about["path"])]
        places.append(path.parent / about["relative_path"].rpartition("/")[2])
        found = [Path(os.path.normpath(place)) for place in places if place.is_file()]
        if not found:
            raise ToppleError(f"Its model, {about['path']}, has been moved or deleted; put it beside the study.")
        same = next((place for place in found if _fingerprint(place) == about["sha256"]), None)
        study = Study(same or found[0], Settings(**content["settings"]), tuple(map(_step, content["fixes"])))
    except ToppleError:
        raise
    except OSError as error:
        raise ToppleError(f"It cannot be opened ({error.strerror}); check its name and permissions.") from error
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise damaged from error
    return (
        study,
        "" if same else f"{study.path.name} has changed since this study was saved; check its weights and fixes.",
    )


def _step(stored: dict[str, Any]) -> Step:
    from topple.fixes.proposals import KINDS

    fix = KINDS[stored["method"]](**stored["fix"])
    json.dumps(stored, allow_nan=False)
    fix.in_words()  # Each raises an error if the numbers are not numbers.
    return Step(Settings(**stored["settings"]), fix)


def _fingerprint(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None
