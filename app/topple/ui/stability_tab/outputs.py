"""Everything that the tab writes: studies, exports, reports and tables. The writing is done in the background."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from topple.analysis.check import check_model
from topple.analysis.result import Outcome
from topple.analysis.settings import Settings
from topple.common.assets import RESOURCES
from topple.common.choices import EXPORT_FORMATS, STUDY_SUFFIX
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.saving import save
from topple.studies.batch import check_file, copy_standing, core_count, run_all
from topple.studies.study import save_study
from topple.ui.stability_tab.batch_table import BatchTable
from topple.ui.stability_tab.bench import Bench
from topple.ui.stability_tab.state import State
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.dialogs import ask_to_save, ask_whether_to_save

_PAGE = {".html": "Web page"}


class Outputs:
    def __init__(self, parent: QWidget, bench: Bench, batch: BatchTable, banner: Banner) -> None:
        self._parent, self._bench, self._batch, self._banner = parent, bench, batch, banner
        self._worker = bench.new_worker()
        self.study_file: Path | None = None
        self.is_previewing: Callable[[], bool] = lambda: False

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def save_study(self, ask: bool = False) -> bool:
        if not (state := self._bench.state):
            return False
        path = None if ask else self.study_file
        if not (path := path or self._ask("Save the study", state.study.path, "", {STUDY_SUFFIX: "Topple study"})):
            return False
        try:
            save_study(state.study, path)
        except ToppleError as error:
            self._banner.complain(str(error))
            return False
        self.study_file, self._bench.saved = path, state.study
        self._banner.tell(f"Saved {path}.")
        return True

    def may_discard(self) -> bool:
        """Asks first if there is unsaved work."""
        state = self._bench.state
        if state is None or state.study == self._bench.saved:
            return True
        answer = ask_whether_to_save(self._parent, f"Save your work on {state.study.path.name} as a study?")
        return (
            self.save_study()
            if answer == QMessageBox.StandardButton.Save
            else answer == QMessageBox.StandardButton.Discard
        )

    def export(self) -> None:
        if self.is_previewing():
            self._banner.complain("The fix on show is only a preview; apply it, and then export.")
        elif state := self._bench.state:
            settings = state.study.settings
            kinds = {".3mf": "3MF"} if settings.printed and settings.solid_beyond else EXPORT_FORMATS
            path = self._ask("Export to print", state.study.path, "-fixed" if state.study.steps else "-solid", kinds)
            self._write(path, partial(_export, state))

    def report(self) -> None:
        if state := self._bench.state:
            self._write(self._ask("Save a report", state.study.path, "-report", _PAGE), partial(_report, state))

    def report_all(self) -> None:
        if files := [outcome.file for outcome in self._batch.outcomes]:
            path = self._ask("Save a report", Path(files[0]).with_name("stability"), "", _PAGE)
            self._write(path, partial(_report_all, files, self._batch.settings))

    def table(self) -> None:
        from topple.report.table import csv_table

        if outcomes := self._batch.outcomes:
            inputs = [Path(outcome.file) for outcome in outcomes]
            path = self._ask("Save the table", inputs[0].with_name("stability"), "", {".csv": "CSV table"})
            self._write(path, lambda path: save(path, csv_table(outcomes), inputs))

    def copy_standing(self) -> None:
        if not self._is_refused() and (folder := QFileDialog.getExistingDirectory(self._parent, "Copy them to")):
            self._worker.request(
                partial(copy_standing, self._batch.outcomes, Path(folder)), self._banner.tell, self._banner.complain
            )

    def _is_refused(self) -> bool:
        if self.busy:
            self._banner.complain("Another file is still being written; wait for it, or cancel it.")
        return self.busy

    def _ask(self, title: str, beside: Path, ending: str, kinds: dict[str, str]) -> Path | None:
        folder = Path.home() if beside.is_relative_to(RESOURCES) else beside.parent
        name = (beside.stem + ending).replace(".", "-")  # So that the dialog adds the chosen suffix.
        return None if self._is_refused() else ask_to_save(self._parent, title, folder / name, kinds)

    def _write(self, path: Path | None, write: Callable[[Path], object]) -> None:
        if path:
            self._worker.request(
                partial(write, path),
                lambda remark: self._banner.tell(f"Saved {path}. {remark or ''}"),
                self._banner.complain,
            )


def _export(state: State, path: Path) -> str:
    from topple.fixes.editable import make_editable
    from topple.fixes.export import export, export_remark

    export(editable := make_editable(state.body), path, [state.study.path])
    falls = "As it is, it does not stand. " if state.check and not state.check.result.stands else ""
    return falls + export_remark(editable, path)


def _report(state: State, path: Path) -> None:
    from topple.report.page import report_page
    from topple.report.pictures import pictures_of

    study = state.study
    check = state.check or check_model(state.body.model, study.settings)
    outcome = Outcome(study.path.name, check.result, pictures=pictures_of(check))
    fixes = [f"With this fix: {step.fix.in_words()}" for step in study.steps]
    save(path, report_page([outcome], study.settings, fixes), [study.path])


def _report_all(files: list[str], settings: Settings, path: Path) -> None:
    from topple.report.page import report_page

    drawn: dict[int, Outcome] = {}
    with closing(run_all(partial(check_file, settings=settings, with_pictures=True), files, core_count())) as stream:
        for index, outcome in stream:
            drawn[index] = outcome
            checkpoint(f"Drawing {len(drawn):,} of {len(files):,}")
    save(path, report_page([drawn[index] for index in sorted(drawn)], settings), map(Path, files))
