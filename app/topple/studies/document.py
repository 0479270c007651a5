"""The study that a user is working on: its history, whether it is saved, and how far its evaluation has got."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.unknown_mass import count_unknown
from topple.analysis.shape.extras import EXTRAS
from topple.common.errors import ToppleError
from topple.studies.cases import edit_cases, in_case
from topple.studies.edits import OF_THE_FIGURE, PLACING, as_it_stands, without_step
from topple.studies.evaluate import Evaluation, evaluate_study, read_source
from topple.studies.history import History
from topple.studies.study import Study
from topple.studies.study_file import save_study

if TYPE_CHECKING:
    from topple.studies.fixing import FixOutcome

_CLIP = {"animation", "time_s"}
# Each of these takes one click to choose again. The target is remembered anyway.
_QUICK_CHOICES = {"up", "units", "min_angle_deg", *_CLIP, *(extra.setting for extra in EXTRAS)}


class Document:
    """An edit counts from the moment that it is asked for: saving and undoing never wait for its result.

    Its owner runs `job` wherever it likes, and then calls `accept` or `reject`. Only that owner's thread may call
    its methods; a job holds nothing that changes.
    """

    def __init__(self, first: Evaluation, file: Path | None = None, is_recovered: bool = False) -> None:
        self.evaluation = first  # The latest that was accepted.
        self.file = file  # Where the study is saved.
        self.is_checking = first.check is not None
        self.is_rereading = False
        self._history = History((first.study,))
        self._saved = None if is_recovered else first.study
        self._quickly_made: set[Study] = set()  # From the saved study, by quick choices alone.
        self._is_unreadable = False  # The model's file has changed into one that cannot be read.
        self._unconfirmed: list[History] = []  # The history before each change that has not been evaluated yet.

    @property
    def study(self) -> Study:
        """The study as the user has asked for it."""
        return self._history.current

    @property
    def settings(self) -> Settings:
        """The settings as controls show and change them: the size and the pose are those of the figure."""
        figure = self.study.figure.settings
        return replace(self.study.settings, **{name: getattr(figure, name) for name in PLACING})

    @property
    def model_path(self) -> Path:
        assert self.study.path
        return self.study.path

    @property
    def name(self) -> str:
        """The name of the study's file or, until it has one, of its model."""
        return (self.file or self.model_path).name

    @property
    def is_saved(self) -> bool:
        return self.study == self._saved

    @property
    def has_unsaved_work(self) -> bool:
        """Whether closing would lose more than a choice of clip, or of what Topple suggested."""
        return not self.is_saved and self.study not in self._quickly_made

    @property
    def is_evaluated(self) -> bool:
        """Whether `evaluation` is all that has been asked for."""
        is_checked = self.evaluation.check is not None
        return self.evaluation.study == self.study and is_checked == self.is_checking and not self.is_rereading

    def start_checking(self) -> None:
        """From now on, give a verdict with every evaluation."""
        self.is_checking = True

    def reread(self) -> None:
        """Have the next job read the model's file again."""
        self.is_rereading = True

    def edit(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        """Change some settings. Raises ToppleError, and changes nothing, if they are impossible."""
        if self.study.waiting and changes.keys() - OF_THE_FIGURE:  # They would be about a model that is not there yet.
            raise ToppleError("Its fixes are being worked out again; change that when they are done.")
        is_quick = not self.has_unsaved_work and self._is_quick_choice(changes)
        changes = as_it_stands(self.study, self.evaluation.source, changes)
        self._change(self._history.with_edit(edit_cases(self.study, self.evaluation.source, changes), gesture))
        if is_quick:
            self._quickly_made.add(self.study)

    def revise(self, change: Callable[[Study], Study]) -> None:
        """Change something that is no setting, such as the list of load cases or the title."""
        self._change(self._history.with_edit(change(self.study)))

    def show_case(self, index: int) -> None:
        """Turn to another load case. That is no edit: it is not undone, and need not be saved."""
        if index < len(self.study.cases) and index != self.study.case:
            turned = in_case(self.study, index)
            self._count_as_current(turned)
            self._change(replace(self._history.with_current(turned), gesture=None))

    def apply_fix(self, outcome: "FixOutcome", found_for: Evaluation) -> None:
        """Apply a fix, unless the study or its model has changed since the fix was found."""
        if outcome.study and found_for.study == self.study and found_for.source is self.evaluation.source:
            if outcome.study.steps[:-1] == self.study.steps:  # Else it replaces a fix, and others may follow it.
                found_for.source.remember_fixed(outcome.study, outcome.proposal.editable)
            self._change(self._history.with_edit(outcome.study))

    def remove_fix(self, index: int) -> None:
        """Take one fix out of the list. Those after it are worked out again."""
        if index < len(self.study.steps) + len(self.study.waiting):
            self._change(self._history.with_edit(without_step(self.study, self.evaluation.source, index)))

    def can_move(self, steps: int) -> bool:
        return self._history.can_move(steps)

    def move(self, steps: int) -> None:
        """Redo so many edits, or undo them if `steps` is negative."""
        if self.can_move(steps):
            self._change(self._history.moved(steps))

    def check_savable(self) -> None:
        """Raise ToppleError if a study that was saved now could not be opened again."""
        if lost := next((file for file in self.study.files if not file.is_file()), None):
            raise ToppleError(f"The study is not saved, as {lost} has been moved or deleted; put it back, then save.")
        if self._is_unreadable:
            name = self.model_path.name
            raise ToppleError(f"The study is not saved, as {name} can no longer be read; mend that file, then save.")

    def save(self, path: Path) -> None:
        """Write the study. Raises ToppleError, and writes nothing, if it could not be opened again."""
        self.check_savable()
        save_study(self.study, path, set(self.evaluation.source.files) - {self.file})
        self.file, self._saved, self._quickly_made = path, self.study, set()

    def job(self, checking: bool = False) -> Callable[[], Evaluation]:
        """Return a function that evaluates the study as it is now. With `checking`, it gives a verdict in any case."""
        study, source, is_rereading = self.study, self.evaluation.source, self.is_rereading
        checking = checking or self.is_checking
        return lambda: evaluate_study(
            study, read_source(study, source.name) if is_rereading else source, checking=checking, overall=True
        )

    def accept(self, evaluation: Evaluation) -> None:
        """Take the answer of the latest job. The fixes and the mass that it has worked out replace their requests."""
        if self.study.waiting or count_unknown(self.study.settings):
            self._count_as_current(evaluation.study)
            self._history = self._history.with_current(evaluation.study)
        self._is_unreadable &= evaluation.source is self.evaluation.source
        self.is_checking |= evaluation.check is not None
        self.evaluation, self.is_rereading, self._unconfirmed = evaluation, False, []

    def reject(self) -> None:
        """The latest job has failed, so take back the last thing that was asked for. Earlier ones still stand."""
        if self.is_rereading:
            self.is_rereading, self._is_unreadable = False, True
        elif self._unconfirmed:
            self._history = self._unconfirmed.pop()
        else:
            self.withdraw()

    def withdraw(self) -> None:
        """Take back all that has not been evaluated yet, as when the user cancels."""
        self._history = self._unconfirmed[0] if self._unconfirmed else self._history
        self.accept(self.evaluation)
        self.is_checking = self.evaluation.check is not None

    def _is_quick_choice(self, changes: Mapping[str, Any]) -> bool:
        """Return whether changes only pick a clip or take a suggestion. Until a study is saved, more count as that."""
        names = changes.keys() - (_CLIP if self.file else _QUICK_CHOICES)
        if not self.file and "up" in changes:  # One of the ways up, which may come with a turn.
            names -= {"turn_deg"}
        return all(any(each.changes == {name: changes[name]} for each in self.evaluation.offers) for name in names)

    def _count_as_current(self, study: Study) -> None:
        """Take another form of the current study to be as saved, or as unsaved, as that is."""
        if self.is_saved:
            self._saved = study
        elif not self.has_unsaved_work:
            self._quickly_made.add(study)

    def _change(self, history: History) -> None:
        if history is not self._history:
            self._unconfirmed.append(self._history)
            self._history = history
