"""Checking many models at once, each in a process that can crash without harm to the rest."""

import os
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topple.analysis.settings.declared import Settings
from topple.analysis.verdict.result import Outcome, Result
from topple.common.choices import MODEL_SUFFIXES, ZIP_SUFFIX
from topple.common.errors import ToppleError, error_message
from topple.common.processes import Crashed, core_count, map_in_processes
from topple.common.progress import checkpoint
from topple.common.zips import is_zip
from topple.studies.names import name_of

if TYPE_CHECKING:
    from topple.report.painting import Decoder


@dataclass(frozen=True)
class CheckTask:
    """How to check each model of a batch. Calling it never raises an error, as one model must not stop the rest."""

    options: Mapping[str, Any] = field(default_factory=dict)
    carried_over: Settings = field(default_factory=Settings)
    with_pictures: bool = False
    with_thumbnails: bool = False
    own_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # By file, in place of `options`.
    is_batch: bool = True  # So a pattern for parts need not fit any in one file.
    decode: "Decoder | None" = None  # For the textures in pictures and thumbnails.
    case: str | None = None  # The only load case to check.

    def __call__(self, model: Any) -> Outcome:
        from topple.analysis.shape.sizing import standing_height_mm
        from topple.studies.cases import only_case
        from topple.studies.edits import with_height_as_turned
        from topple.studies.evaluate import evaluate_study, open_study

        try:
            options = self.for_file(name_of(model)).options
            study, source, remarks = open_study(model, options, self.carried_over, self.is_batch)
            if self._keeps_standing_height(name_of(model)):
                study = with_height_as_turned(study, source)
            evaluation = evaluate_study(study if self.case is None else only_case(study, self.case), source, remarks)
            outcome = evaluation.outcome(name_of(model), self.with_pictures, self.decode)
            if len(evaluation.models) == 1:
                body = evaluation.body
                outcome = replace(outcome, standing_height_mm=standing_height_mm(body.model, body.settings))
            if not self.with_thumbnails:
                return outcome
            from topple.report.painting import paint_model
            from topple.report.render import thumbnail

            frame = evaluation.body.frame
            painted = ((each.solid, paint_model(each, self.decode).paint) for each in evaluation.models.values())
            return replace(outcome, thumbnails=tuple(thumbnail(solid, frame, paint=paint) for solid, paint in painted))
        except Exception as error:  # noqa: BLE001
            return Outcome(name_of(model), error=error_message(error))

    def for_file(self, file: str) -> "CheckTask":
        """Return the task of one file alone."""
        return replace(self, options=self.own_options.get(file, self.options), own_options={})

    def for_row(self, file: str, result: Result | None) -> "CheckTask":
        """Return the task that gives one result of a file again: the same object, at the same size."""
        task = self.for_file(file).with_options(object_name=result and result.object)
        return task.with_options(height_mm=result.height_mm) if result and self._keeps_standing_height(file) else task

    def _keeps_standing_height(self, file: str) -> bool:
        """Return whether a file has a height, and a suggestion has turned it."""
        return {"height_mm", "turn_deg"} <= self.own_options.get(file, {}).keys() and "turn_deg" not in self.options

    def with_options(self, **options: Any) -> "CheckTask":
        """Return it with more options, and without those that they replace. None takes an option away."""
        dropped = {other for name in options for other in Settings.declarations()[name].replaces}

        def merged(before: Mapping[str, Any]) -> dict[str, Any]:
            kept = {name: value for name, value in before.items() if name not in dropped}
            return {name: value for name, value in (kept | options).items() if value is not None}

        own = {file: merged(each) for file, each in self.own_options.items()}
        return replace(self, options=merged(self.options), own_options=own)

    @property
    def target_deg(self) -> float:
        """The tilt that each model must take, unless it is a study with a target of its own."""
        return float(self.options.get("min_angle_deg", self.carried_over.min_angle_deg))

    def with_target(self, angle_deg: float) -> "CheckTask":
        """Return it with another `target_deg`."""
        carried_over = replace(self.carried_over, min_angle_deg=angle_deg)
        return replace(self.with_options(min_angle_deg=None), carried_over=carried_over)

    def following(self, file: str, suggestion: Mapping[str, Any]) -> "CheckTask":
        """Return it with one of the suggestions for a file as an option of that file."""
        flags = {each.option.partition(" ")[0]: name for name, each in Settings.declarations().items()}
        own = self.for_file(file).with_options(**{flags[f"--{suggestion['option']}"]: suggestion["value"]})
        return replace(self, own_options={**self.own_options, file: own.options})


def check_all(
    models: Sequence[Any], task: CheckTask, jobs: int | None = None
) -> Generator[tuple[int, Outcome], None, None]:
    """Yield each model's index and outcome as they come, from `jobs` processes or one for each core.

    Closing the generator stops the work at once.
    """
    if jobs is not None and jobs < 1:
        raise ToppleError(f"The number of jobs must be 1 or more, not {jobs}.")
    with closing(map_in_processes(task, models, jobs or core_count())) as answers:
        for index, answer in answers:
            if isinstance(answer, Crashed):
                why = "Checking it crashed, perhaps for lack of memory; try it alone."
                answer = Outcome(name_of(models[index]), error=why)
            yield index, answer


def find_models(names: Iterable[str], excluded: Collection[str] = ()) -> list[str]:
    """Return files as they are given, and the models in zips and under folders, by name. Hidden ones are passed over.

    So is a file if one of the `excluded` patterns fits its name, or a folder or its path under the given one.
    A folder's zips count only if it has no other models, as they are often what those were unpacked from.
    """
    files = []
    for name in names:
        found, zips = list[str](), list[str]()
        for folder, folders, inside in os.walk(name, onerror=lambda error: found.append(error.filename)):  # noqa: B023
            checkpoint()
            folders[:] = sorted(each for each in folders if not each.startswith((".", "__MACOSX")))
            shown = [str(Path(folder, each)) for each in sorted(inside) if each[0] != "."]
            found += [each for each in shown if each.lower().endswith(MODEL_SUFFIXES)]
            zips += [each for each in shown if each.lower().endswith(ZIP_SUFFIX)]
        for file in found or zips or [name]:
            if not _is_excluded(Path(file), Path(name), excluded):
                files += _models_of_zip(file, excluded) if is_zip(Path(file)) else [file]
    if excluded and not files:
        raise ToppleError("Every file is excluded; give other patterns.")
    return files


def _models_of_zip(file: str, excluded: Collection[str]) -> list[str]:
    """Return the models in a zip, or the zip itself if it is one model or kit, or if checking it will say why not."""
    from topple.studies.downloads import look_into

    with suppress(ToppleError):
        download = look_into(Path(file))
        kept = [str(each) for each in download.models if not _is_excluded(each, Path(file), excluded)]
        if not download.is_one_model or len(kept) < len(download.models):
            return kept
    return [file]


def _is_excluded(file: Path, given: Path, patterns: Collection[str]) -> bool:
    inside = Path(file.name) if file == given else file.relative_to(given)
    spellings = [each.lower() for each in (*inside.parts, inside.as_posix(), file.as_posix())]
    return any(
        fnmatchcase(each, pattern.lower().replace("\\", "/").rstrip("/")) for pattern in patterns for each in spellings
    )
