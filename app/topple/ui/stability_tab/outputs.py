"""Everything that the tab writes: studies, exports, reports and tables. The writing is done in the background."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QInputDialog, QMessageBox, QWidget

from topple.analysis.verdict.result import Outcome
from topple.common.assets import RESOURCES
from topple.common.choices import STUDY_SUFFIX
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.saving import check_target, save
from topple.common.zips import on_disk
from topple.studies.animation import check_frames, save_frames
from topple.studies.batch import CheckTask, check_all
from topple.studies.document import Document
from topple.studies.evaluate import Evaluation, Opened
from topple.studies.targets import files_read_for
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.batch_table import BatchTable
from topple.ui.stability_tab.controller import StudyController
from topple.ui.viewport.images import decode_texture
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.dialogs import ask_for_texts, ask_to_save, ask_whether_to_save

_ONLY_A_PREVIEW = "The fix on show is only a preview; apply it, and then export."
_FOLDER, _HEIGHTS = "export_folder", "export_heights"  # Keys of the preferences.
_PAGE = {".html": "Web page"}


class Outputs:
    def __init__(
        self, parent: QWidget, controller: StudyController, batch: BatchTable, banner: Banner, preferences: Preferences
    ) -> None:
        self._preferences = preferences
        self._parent, self._controller, self._batch, self._banner = parent, controller, batch, banner
        self._worker = controller.new_worker()
        self.is_previewing: Callable[[], bool] = lambda: False

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def save_study(self, ask: bool = False) -> bool:
        """Save the study as it has been asked for, even if its result is still on its way. True if it is saved."""
        if not (document := self._controller.document):
            return False
        path, kinds = None if ask else document.file, {STUDY_SUFFIX: "Topple study"}
        try:
            document.check_savable()
            if not (path := path or self._ask("Save the study", document.model_path, "", kinds)):
                return False
            self._controller.save(path)
        except ToppleError as error:
            self._banner.show_error(str(error))
            return False
        self._banner.show_notice(f"Saved {path}.")
        return True

    def may_discard(self) -> bool:
        """Return whether the open study may be closed, asking first if there is unsaved work."""
        document, buttons = self._controller.document, QMessageBox.StandardButton
        if document is None or not document.has_unsaved_work:
            return True
        answer = ask_whether_to_save(self._parent, f"Save your work on {document.model_path.name} as a study?")
        return self.save_study() if answer == buttons.Save else answer == buttons.Discard

    def export(self) -> None:
        from topple.studies.fixing import export_study

        if document := self._document_to_export():
            job = document.job(checking=True)
            self._write(self._ask_where_to_export(document), lambda path: " ".join(export_study(job(), path)))

    def export_heights(self) -> None:
        """Ask for several heights, and write a file for each, with the fixes worked out for it."""
        from topple.studies.heights import export_heights, read_heights

        if not (document := self._document_to_export()):
            return
        question, last = "The figure's heights in mm, without its base:", self._preferences.get(_HEIGHTS, "32, 75, 150")
        text, is_given = QInputDialog.getText(self._parent, "Export several heights", question, text=last)
        if not is_given:
            return
        try:
            heights = read_heights(text)
        except ToppleError as error:
            self._banner.show_error(str(error))
            return
        self._preferences.set(_HEIGHTS, text)
        if path := self._ask_where_to_export(document):
            work = partial(export_heights, Opened(document.study, document.evaluation.source), heights, path)
            self._worker.request(work, self._banner.show_notice, self._banner.show_error)

    def _document_to_export(self) -> Document | None:
        """Return the document, with a number that is still being typed, unless a preview is on show."""
        if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox):
            field.interpretText()
        if self.is_previewing():
            self._banner.show_error(_ONLY_A_PREVIEW)
            return None
        return self._controller.document

    def _ask_where_to_export(self, document: Document) -> Path | None:
        from topple.fixes.export import export_formats

        ending, kinds = "-fixed" if document.study.has_fixes else "-solid", export_formats(document.study.settings)
        if path := self._ask("Export to print", document.model_path, ending, kinds, self._preferences.get(_FOLDER, "")):
            self._preferences.set(_FOLDER, str(path.absolute().parent))
        return path

    def withdraw_preview_warning(self) -> None:
        """Take back the refusal to export a preview, once there is none."""
        if self._banner.message.text() == _ONLY_A_PREVIEW and not self.is_previewing():
            self._banner.hide()

    def report(self) -> None:
        if document := self._controller.document:
            job = document.job(checking=True)
            self._write(self._ask("Save a report", document.model_path, "-report", _PAGE), partial(_report, job))

    def name_report(self) -> None:
        """Ask for the report's title and author, which the study keeps."""
        if not (document := self._controller.document):
            return
        texts = {"Title": document.study.title, "Author": document.study.author}
        if answers := ask_for_texts(self._parent, "Title and author of the report", texts):
            self._controller.revise(lambda study: replace(study, title=answers[0], author=answers[1]))

    def parts(self) -> None:
        if document := self._controller.document:
            path = self._ask("Save the parts", document.model_path, "-parts", {".csv": "CSV table"})
            self._write(path, partial(_parts, document.job(checking=True)))

    def frames(self) -> None:
        """Write the frames of the chosen clip, or else of all, as a page or as a table."""
        if document := self._controller.document:
            path = self._ask("Save the frames", document.model_path, "-frames", _PAGE | {".csv": "CSV table"})
            self._write(path, partial(_frames, Opened(document.study, document.evaluation.source)))

    def report_all(self) -> None:
        if files := [outcome.file for outcome in self._batch.outcomes]:
            path = self._ask("Save a report", Path(files[0]).with_name("stability"), "", _PAGE)
            self._write(path, partial(_report_all, files, self._batch.task))

    def table(self) -> None:
        from topple.report.table import csv_table

        if outcomes := self._batch.outcomes:
            inputs = [Path(outcome.file) for outcome in outcomes]
            path = self._ask("Save the table", inputs[0].with_name("stability"), "", {".csv": "CSV table"})
            self._write(path, lambda path: save(path, csv_table(outcomes), files_read_for(inputs)))

    def offer_sheet(self, said: str, sheet: Path) -> None:
        """Say what was made of the table's models, with a button that opens their sheet."""
        self._banner.show_notice(said, "Review them", partial(self._browse, sheet))

    def _browse(self, page: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(page)):
            self._banner.show_error(f"No browser could be started; open {page} in one yourself.")

    def _is_refused(self) -> bool:
        if self.busy:
            self._banner.show_error("Another file is still being written; wait for it, or cancel it.")
        return self.busy

    def _ask(self, title: str, beside: Path, ending: str, kinds: dict[str, str], last: str = "") -> Path | None:
        """Ask for a name, in the `last` folder if that is still there, or else beside the model."""
        folder = Path.home() if beside.is_relative_to(RESOURCES) else on_disk(beside).parent
        folder = Path(last) if last and Path(last).is_dir() else folder
        name = (beside.stem + ending).replace(".", "-")  # So that the dialog adds the chosen suffix.
        return None if self._is_refused() else ask_to_save(self._parent, title, folder / name, kinds)

    def _write(self, path: Path | None, write: Callable[[Path], object]) -> None:
        def work(path: Path) -> object:
            check_target(path)
            return write(path)

        if path:
            self._worker.request(
                partial(work, path),
                lambda remark: self._banner.show_notice(f"Saved {path}. {remark or ''}"),
                self._banner.show_error,
            )


def _parts(job: Callable[[], Evaluation], path: Path) -> None:
    from topple.report.table import parts_table

    files = (evaluation := job()).source.files
    save(path, parts_table([evaluation.outcome(files[0].name, with_pictures=False)]), files_read_for(files))


def _frames(opened: Opened, path: Path) -> None:
    check_target(path, files_read_for(opened.source.files))
    is_table = path.suffix.lower() == ".csv"
    save_frames(check_frames(opened), path if is_table else None, None if is_table else path, decode_texture)


def _report(job: Callable[[], Evaluation], path: Path) -> None:
    from topple.report.page import report_page

    evaluation = job()
    files = evaluation.source.files
    save(
        path,
        report_page([evaluation.outcome(files[0].name, with_pictures=True, decode=decode_texture)]),
        files_read_for(files),
    )


def _report_all(files: list[str], task: CheckTask, path: Path) -> None:
    from topple.report.page import report_page

    drawn: dict[int, Outcome] = {}
    with closing(check_all(files, replace(task, with_pictures=True, decode=decode_texture))) as stream:
        for index, outcome in stream:
            drawn[index] = outcome
            checkpoint(f"Drawing {len(drawn):,} of {len(files):,}")
    save(path, report_page([drawn[index] for index in sorted(drawn)]), files_read_for(map(Path, files)))
