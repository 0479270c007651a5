"""Saving and loading a study. The file is described in docs/formats.md."""

import json
import math
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from topple.analysis.settings.declared import Settings
from topple.common.choices import STUDY_SUFFIX
from topple.common.declarations import Names
from topple.common.errors import ToppleError
from topple.common.saving import check_target, file_sha256, save
from topple.common.windows_files import why_unreadable
from topple.common.zips import name_in_zip, on_disk
from topple.files.text import as_utf8
from topple.studies.cases import stored_cases, with_stored_cases
from topple.studies.study import Request, Step, Study

VERSION = 3
_FORMAT = "topple-study"
_LARGEST_BYTES = 10_000_000
_DAMAGED = "It is not a Topple study, or it is damaged; open the model itself."
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


class LoadedStudy(NamedTuple):
    study: Study
    remarks: tuple[str, ...]  # Says so if the model is no longer the one that the study was saved with.


def check_study_target(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a name under which a study could not be written, or not be opened again."""
    if path.suffix.lower() != STUDY_SUFFIX:
        raise ToppleError(f"{path} would not open as a study; give a name that ends in {STUDY_SUFFIX}.")
    check_target(path, inputs)


def save_study(study: Study, path: Path, inputs: Iterable[Path] = ()) -> None:
    """Write a study, but never over its model or another of `inputs`."""
    files = {file: _stored_model(file.absolute(), path.absolute().parent) for file in study.files}
    first, *more = (
        files[on_disk(model)] | ({"in_zip": name} if (name := name_in_zip(model)) else {}) for model in study.paths
    )
    content = {
        "format": _FORMAT,
        "version": VERSION,
        "model": first,
        **({"more_models": more} if more else {}),
        "fixes": [_stored_step(step) for step in study.steps],
        "settings": study.settings.to_stored(),
        **({"waiting": [*map(_stored_request, study.waiting)]} if study.waiting else {}),
        **({"afterwards": study.afterwards.to_stored()} if study.waiting else {}),
        **stored_cases(study),
        **{key: text for key, text in (("title", study.title), ("author", study.author)) if text},
    }
    save(path, json.dumps(content, indent=1).encode(), [*study.files, *inputs])


def _stored_model(model: Path, folder: Path) -> dict[str, Any]:
    try:
        relative = Path(os.path.relpath(model, folder)).as_posix()
    except ValueError:  # On another drive.
        relative = str(model)
    return {"relative_path": relative, "path": str(model), "sha256": file_sha256(model)}


def load_study(path: Path) -> LoadedStudy:
    """Read a study of this version or an earlier one, and find its model."""
    try:
        if path.stat().st_size > _LARGEST_BYTES or not path.is_file():
            raise ToppleError(_DAMAGED)
        content = json.loads(as_utf8(path.read_bytes()))
        if content["format"] != _FORMAT:
            raise ToppleError(_DAMAGED)
        if content["version"] > VERSION:
            raise ToppleError("It was saved by a newer Topple; update Topple to open it.")
        found = [_find_model(path.parent, each) for each in (content["model"], *content.get("more_models", ()))]
        study = replace(_read_study(found[0][0], content), more_paths=tuple(model for model, _ in found[1:]))
    except ToppleError:
        raise
    except OSError as error:
        raise ToppleError(why_unreadable(path, error)) from error
    except _MALFORMED as error:
        raise ToppleError(_DAMAGED) from error
    changed = "has changed since this study was saved; check its weights and fixes."
    names = dict.fromkeys(on_disk(model).name for model, is_same in found if not is_same)
    return LoadedStudy(study, tuple(f"{name} {changed}" for name in names))


def _read_study(model: Path, content: dict[str, Any]) -> Study:
    try:
        settings = [Settings.from_stored(each["settings"]) for each in (*content["fixes"], content)]
        study = Study(model, settings[-1], tuple(map(_read_step, content["fixes"], settings, settings[1:])))
        waiting = tuple(map(_read_request, content.get("waiting", ())))
        study = replace(study, waiting=waiting, afterwards=Settings.from_stored(content.get("afterwards", {})))
        study = replace(study, title=str(content.get("title", "")), author=str(content.get("author", "")))
        study = with_stored_cases(study, content)
    except ToppleError as error:
        raise ToppleError(f"The study is damaged. {error} Correct it, or open the model itself.") from error
    return _from_version_1(study) if content["version"] < 2 else study


def _stored_step(step: Step) -> dict[str, Any]:
    from topple.fixes.combine import stored_fix

    return {
        "settings": step.settings.to_stored(),
        **(stored_fix(step.fix) if step.fix else {"method": None, "fix": None}),
        "old_part_names": step.old_part_names,
        **({"among_weights": True} if step.is_among_weights else {}),
        **({"request": _stored_request(step.request)} if step.request else {}),
        **({"cautions": step.cautions} if step.cautions else {}),
        **({"problem": step.problem} if step.problem else {}),
    }


def _stored_request(request: Request) -> dict[str, Any]:
    return {"method": request.method, "options": request.options.to_stored(), "target_deg": request.target_deg}


def _read_request(stored: dict[str, Any]) -> Request:
    from topple.fixes.combine import method_named
    from topple.fixes.options import FixOptions

    target = Settings(min_angle_deg=stored["target_deg"]).min_angle_deg
    return Request(method_named(stored["method"]).key, FixOptions.from_stored(stored["options"]), target)


def _read_step(stored: dict[str, Any], settings: Settings, later: Settings) -> Step:
    from topple.fixes.combine import method_named

    request = _read_request(stored["request"]) if "request" in stored else None
    is_left_out = request is not None and stored["fix"] is None
    fix = None if is_left_out else method_named(stored["method"]).fix_type.from_stored(stored["fix"])
    old_names = stored.get("old_part_names", later.named_parts)  # Releases 1.0 and 1.1 wrote no such key.
    old_names = None if old_names is None else Names().check(old_names)
    problem, cautions = str(stored.get("problem", "")), tuple(map(str, stored.get("cautions", ())))
    return Step(settings, fix, bool(stored.get("among_weights")), old_names, request, problem, cautions)


def _from_version_1(study: Study) -> Study:
    """Return a study of version 1 as it was meant: one rigid body, made only as the study says."""
    first = study.steps[0].settings if study.steps else study.settings
    first = replace(first, together=True, ignore_project=True)
    if first.up is None and study.path and _is_from_tinkercad(study.path):
        first = replace(first, up="y")  # Its turns and fixes were made with the axis that was then assumed.
    if not study.steps:
        return replace(study, settings=first)
    return _take_ballast_from_weights(replace(study, steps=(replace(study.steps[0], settings=first), *study.steps[1:])))


def _is_from_tinkercad(model: Path) -> bool:
    from topple.files.obj import TINKERCAD_HEADER

    with model.open("rb") as stream:
        return model.suffix.lower() == ".obj" and TINKERCAD_HEADER in stream.read(600).lower()


def _take_ballast_from_weights(study: Study) -> Study:
    """Version 1 added ballast to the weights, where the user could change it. Take it out again if that is safe.

    It is safe if the ballast is the last fix, and its weights are still as it left them.
    """
    from topple.fixes.ballast import Ballast

    steps = [replace(step, is_among_weights=isinstance(step.fix, Ballast)) for step in study.steps]
    if not isinstance(last := steps[-1].fix, Ballast):
        return replace(study, steps=tuple(steps))
    own = [
        (grams, at)
        for grams, at in study.settings.weights
        if not any(
            tuple(at) == pocket.middle and math.isclose(float(grams), last.grams_in(pocket)) for pocket in last.pockets
        )
    ]
    if len(own) + len(last.pockets) != len(study.settings.weights):
        return replace(study, steps=tuple(steps))
    return Study(study.path, replace(study.settings, weights=own), (*steps[:-1], study.steps[-1]))


def _find_model(folder: Path, stored: dict[str, Any]) -> tuple[Path, bool]:
    """Return the model, looked for by each path and then beside the study, and whether it is unchanged."""
    relative = stored["relative_path"]
    places = [folder / relative, Path(stored["path"]), folder / relative.rpartition("/")[2]]
    found = list(dict.fromkeys(Path(os.path.normpath(place.absolute())) for place in places if place.is_file()))
    if not found:
        raise ToppleError(f"Its model, {stored['path']}, has been moved or deleted; put it beside the study.")
    same = next((place for place in found if stored["sha256"] in (None, file_sha256(place))), None)
    return (same or found[0]) / stored.get("in_zip", ""), same is not None
