"""Making every model of a batch ready to print: upright, at its size, in one piece and standing.

Each is fixed in a child process, which writes to a scratch folder. Only the parent writes to the user's folder, and
only under names that are free, so nothing is replaced and a crash leaves no half of a model there.
"""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from topple.analysis.mass.body import Body
from topple.analysis.verdict.suggestions import Suggestion
from topple.common.choices import LONGEST_PRINT_MM
from topple.common.errors import ToppleError, error_message
from topple.common.number_format import format_length
from topple.common.processes import Crashed, core_count, map_in_processes
from topple.common.saving import check_target, save, save_as_new, unused_path
from topple.common.zips import on_disk
from topple.fixes.combine import method_named
from topple.fixes.export import options_for_checking, settings_for_checking
from topple.fixes.loose import printed_pieces
from topple.fixes.options import FixOptions
from topple.fixes.registry import AUTO, single_method
from topple.report.findings import sort_findings
from topple.report.fix_sheet import Delivery, fix_sheet
from topple.report.painting import paint_model
from topple.report.render import thumbnail
from topple.studies.batch import CheckTask
from topple.studies.edits import edit_study, with_height_as_turned
from topple.studies.evaluate import Evaluation, Opened, evaluate_study, open_study
from topple.studies.fixing import editable_for, or_earlier_options, run_fix

_SHEET_NAME = "review.html"
_NO_FIX = "It needs no fix to stand."
_PIXELS = 240
_LONGEST_NAME = 50  # Of a file's or an object's, so that both together fit any file system.
_SIZES = ("units", "height_mm")


class _Job(NamedTuple):
    file: str
    scratch: Path  # A folder of its own, which does not exist yet.
    stem: str


@dataclass(frozen=True)
class FixTask:
    """How to make each model of a batch ready. Calling it never raises an error, as one must not stop the rest."""

    check: CheckTask = field(default_factory=CheckTask)
    method: str = AUTO
    options: FixOptions = field(default_factory=FixOptions)
    suffix: str | None = None  # None is STL, or 3MF for a model that needs more than its shape.
    takes_suggestions: bool = True

    def __call__(self, job: _Job) -> list[Delivery]:
        """Return a delivery for each object of the file."""
        try:
            options = self.check.for_file(job.file).options
            opened = open_study(job.file, options, self.check.carried_over, True)
            prepared, taken = _follow_suggestions(opened) if self.takes_suggestions else (opened, [])
            wanted = prepared.study.settings.object_name
            names = [wanted] if wanted is not None else list(prepared.source.models_of(prepared.study))
        except Exception as error:  # noqa: BLE001
            return [Delivery(job.file, error=error_message(error))]
        deliveries = []
        for number, name in enumerate(names):
            own = re.sub(r"[^\w -]", "_", name or "")[:_LONGEST_NAME]
            place = job.scratch / str(number) / "-".join(filter(None, (job.stem, own)))
            try:
                one = _of_object(prepared, name)
                if taken or "height_mm" in options:
                    one = one._replace(study=with_height_as_turned(one.study, one.source))
                delivery = self._deliver(job.file, _of_object(opened, name), one, taken, place)
            except Exception as error:  # noqa: BLE001
                delivery = Delivery(job.file, error=error_message(error))
            deliveries.append(replace(delivery, object=name))
        return deliveries

    def _deliver(self, file: str, given: Opened, prepared: Opened, taken: list[Suggestion], place: Path) -> Delivery:
        """Fix one object, and write it as `place` with a suffix."""
        as_given, before = evaluate_study(*given), evaluate_study(*prepared, checking=False)
        editable, method = editable_for(before), self.method
        if not {AUTO, "join"} & set(method_named(method).keys) and single_method("join").is_needed(editable):
            method = f"join+{method}"
        suffix = self.suffix or _suffix_for(method, before.body)
        place.parent.mkdir(parents=True)
        output = place.with_name(place.name + suffix)
        outcome = run_fix(before, method, or_earlier_options(before, method, self.options), output, editable)
        fixed, reaches = outcome.proposal.editable, outcome.proposal.reaches
        said = [f"{each.reason} Done: {each.action[0].lower()}{each.action[1:]}." for each in taken]
        repairs = [each.text for each in sort_findings(fixed.check.findings).repairs]
        warnings = [each for each in outcome.result.warnings if each not in repairs]
        return Delivery(
            file,
            method=method,
            output=output if reaches else None,
            preparation=tuple(said),
            description=_NO_FIX if reaches and not outcome.proposal.fix else outcome.description,
            file_notes=outcome.file_notes,
            warnings=(*_guess_warnings(before.body, taken), *warnings),
            repairs=tuple(repairs),
            pieces=printed_pieces(fixed).count,
            before=as_given.result,
            after=outcome.result,
            pictures=(*self._pictures(as_given.body, 1), *self._pictures(fixed.check.body, 2)),
            check_options=tuple(options_for_checking(fixed, suffix)) if reaches else (),
            check_settings=settings_for_checking(fixed, suffix) if reaches else {},
        )

    def _pictures(self, body: Body, sides: int) -> list[bytes]:
        """Return PNGs of a body from the front and, with two `sides`, from the opposite corner."""
        paint, half_turn = paint_model(body.model, self.check.decode).paint, [[-1], [-1], [1]]
        return [thumbnail(body.solid, frame, _PIXELS, paint) for frame in (body.frame, body.frame * half_turn)[:sides]]


class FolderFix:
    """The fixing of some files into a folder, which is made if need be. Raises ToppleError if it cannot be used."""

    def __init__(self, files: Sequence[str], task: FixTask, folder: Path) -> None:
        method_named(task.method)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._stems = _free_stems(files, folder)
        except OSError as error:
            raise ToppleError(f"Cannot use {folder} as a folder ({error.strerror}); choose another.") from error
        self.files, self.folder, self._task = files, folder, task
        self.sheet = unused_path(folder / _SHEET_NAME)
        check_target(self.sheet)
        self._done: dict[int, list[Delivery]] = {}

    @property
    def deliveries(self) -> list[Delivery]:
        """What has been done so far, in the order of the files."""
        return [each for index in sorted(self._done) for each in self._done[index]]

    def run(self, jobs: int | None = None) -> Generator[list[Delivery], None, None]:
        """Yield each file's deliveries as they come. The sheet is written at the end, also if it is closed early."""
        with TemporaryDirectory(prefix="topple-") as scratch:
            work = [_Job(file, Path(scratch, str(n)), self._stems[n]) for n, file in enumerate(self.files)]
            try:
                with closing(map_in_processes(self._task, work, jobs or core_count())) as answers:
                    for index, answer in answers:
                        if isinstance(answer, Crashed):
                            why = "Fixing it crashed, perhaps for lack of memory; try it alone."
                            answer = [Delivery(self.files[index], error=why)]
                        self._done[index] = [self._moved_in(each) for each in answer]
                        yield self._done[index]
            finally:
                if self._done:
                    save(self.sheet, fix_sheet(self.deliveries))

    def _moved_in(self, delivery: Delivery) -> Delivery:
        """Move a delivery's files from the scratch folder to the user's, and return it with their new names."""
        if not (made := delivery.output):
            return delivery
        try:
            moved = {each: save_as_new(self.folder / each.name, each.read_bytes()) for each in made.parent.iterdir()}
        except ToppleError as error:
            return Delivery(delivery.file, delivery.object, error=str(error))
        notes = delivery.file_notes
        for old, new in moved.items():
            notes = tuple(each.replace(old.name, new.name) for each in notes)
        return replace(delivery, output=moved[made], file_notes=notes)


def without_earlier_results(files: Sequence[str], given: Sequence[str], folder: Path) -> list[str]:
    """Return the files that were found under the given names, less those in an output folder inside one of them."""
    output = folder.resolve()
    if not any(Path(each).resolve() in output.parents for each in given):
        return list(files)
    return [each for each in files if each in given or output not in Path(each).resolve().parents]


def task_for_written(task: CheckTask, deliveries: Sequence[Delivery]) -> CheckTask:
    """Return the task with the options under which each written file is what was judged."""
    written = {str(each.output): each.check_settings for each in deliveries if each.output}
    return replace(task, own_options={**task.own_options, **written})


def _free_stems(files: Sequence[str], folder: Path) -> list[str]:
    """Return a name without a suffix for each file, unlike the others and the folder's, whatever their case."""
    taken, stems = {each.stem.casefold() for each in folder.iterdir()}, []
    for file in map(Path, files):
        stem = file.stem[:_LONGEST_NAME] + ("-fixed" if on_disk(file).parent.resolve() == folder.resolve() else "")
        numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        stems.append(next(each for each in numbered if each.casefold() not in taken))
        taken.add(stems[-1].casefold())
    return stems


def _follow_suggestions(opened: Opened) -> tuple[Opened, list[Suggestion]]:
    """Return the study with its suggestions taken, and those. One at a time, as each can change the others."""
    taken = list[Suggestion]()
    while suggestion := next(_still_open(evaluate_study(*opened, checking=False), taken), None):
        opened = _edited(opened, suggestion.changes)
        taken.append(suggestion)
    return opened, taken


def _still_open(evaluation: Evaluation, taken: Sequence[Suggestion]) -> Iterator[Suggestion]:
    done = {each.setting for each in taken}
    return (each for each in evaluation.suggestions if each.setting not in done)


def _of_object(opened: Opened, name: str | None) -> Opened:
    """Return the study of one of its objects, or as it is if it has none of that name."""
    return _edited(opened, {"object_name": name}) if name and name in opened.source.models_of(opened.study) else opened


def _edited(opened: Opened, changes: dict[str, Any]) -> Opened:
    """Return the study with changes. A height that was chosen is that of whatever is then left standing."""
    study, height = edit_study(opened.study, opened.source, changes), opened.study.settings.height_mm
    return opened._replace(study=edit_study(study, opened.source, {"height_mm": height}) if height else study)


def _suffix_for(method: str, body: Body) -> str:
    """Return ".3mf" if the file must hold a pause, print settings or several materials, and otherwise ".stl"."""
    asked, settings = method_named(method), body.settings
    has_more = settings.printing or settings.fill_plane or settings.part_materials or body.inserts
    return ".3mf" if asked.needs_3mf or "ballast" in asked.keys or has_more else ".stl"


def _guess_warnings(body: Body, taken: Sequence[Suggestion]) -> list[str]:
    """Return warnings about a size or a way up that the user has not chosen."""
    is_guessed = any(each.setting in _SIZES for each in taken)
    longest_mm = body.solid.size.max() * body.sizing.mm_per_file_unit
    said = ["Its size is a guess; choose a height if it is wrong."] if is_guessed else []
    if any(each.is_way_up for each in taken):
        said.append("It was turned to a likelier way up, which is a guess; look at it before you print.")
    if longest_mm > LONGEST_PRINT_MM:
        said.append(f"It is {format_length(longest_mm, 2)} long, more than most printers hold; choose a lower height.")
    return said
