"""A model as it was read, and the models that studies make from it."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from topple.analysis.mass.body import Body, make_body
from topple.analysis.mass.sharing import settings_for_each
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.linkage import Linkage
from topple.analysis.shape.model import Model, Models
from topple.analysis.shape.prepare import Preparer
from topple.analysis.shape.sizing import find_sizing
from topple.analysis.verdict.joint_poses import PoseChecker
from topple.analysis.verdict.leaving_out import Offer, offers_to_leave_out
from topple.analysis.verdict.result import Result
from topple.analysis.verdict.worst_pose import find_worst_pose
from topple.common.cache import Cache
from topple.common.declarations import Stage
from topple.common.saving import Stamp
from topple.common.scratch import ScratchFolder
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh
from topple.studies.study import Step, Study

if TYPE_CHECKING:
    from topple.fixes.editable import EditableSolid

Steps = tuple[Step, ...]
_MOST_KEPT = 3  # Enough that one undo and one redo need no fix made again.
_MOST_LEFT = 200  # These hold no mesh.


class Left(NamedTuple):
    """What the last of some steps leaves, beside its mesh."""

    settings: Settings
    placement: Floats  # The 4 x 4 map from the results' coordinates before the step to those after it.


class _Fixed(NamedTuple):
    """A mesh after some steps, and by how much the later ones have enlarged each step's fix."""

    preparer: Preparer
    growths: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Source:
    """One reading of a model. It keeps what is slow to work out, and any thread may ask it."""

    mesh: Mesh
    name: str | None = None  # As results give it.
    files: tuple[Path, ...] = ()  # All that was read, and so must never be written over.
    stamps: tuple[Stamp, ...] = ()  # Of the study's paths, just before they were read.
    unpacked: ScratchFolder | None = None  # Keeps what came out of a zip, as textures are read later.
    _fixed: Cache[Steps, _Fixed] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _left: Cache[Steps, Left] = field(default_factory=lambda: Cache(_MOST_LEFT))
    case_results: Cache[Study, Result] = field(default_factory=lambda: Cache(_MOST_LEFT))
    _worst: Cache[tuple[Steps, Settings], dict[str, float]] = field(default_factory=lambda: Cache(_MOST_LEFT))

    def mesh_of(self, study: Study) -> Mesh:
        """Return the mesh as the study's fixes leave it, with the parts that its settings give it."""
        return self._after(study.steps).preparer.mesh_for(self.posed_settings(study))

    def parts_of(self, study: Study) -> Mesh:
        """Return the same, but at rest and with no part moved, which is all that is needed to tell names."""
        return self.mesh_of(replace(study, settings=study.settings.shaping(Stage.CLEANING, Stage.SHELLS)))

    def preparer_of(self, study: Study) -> Preparer:
        """Return the preparer of the mesh as the study's fixes leave it."""
        return self._after(study.steps).preparer

    def worst_pose(self, study: Study) -> dict[str, float]:
        """Return the joints' values: those that the study sets, and the others where a search finds it fares worst."""
        settings = replace(study.settings, worst=False)
        return self._worst.get(
            (study.steps, settings), lambda: find_worst_pose(PoseChecker(self.preparer_of(study), settings))
        )

    def posed_settings(self, study: Study) -> Settings:
        """Return the study's settings, with the worst pose as the joints' values if they ask for that."""
        settings = study.settings
        return replace(settings, worst=False, joints=self.worst_pose(study)) if settings.worst else settings

    def linkage_of(self, study: Study) -> Linkage:
        """Return the joints that the file and the study give the model."""
        return self._after(study.steps).preparer.linkage_for(study.settings)

    def offers_for(self, study: Study, body: Body) -> tuple[Offer, ...]:
        """Return the offers to leave out what is not the thing itself. After a fix it is too late for that."""
        return () if study.steps else tuple(offers_to_leave_out(self._as_read.preparer, study.settings, body))

    def models_of(self, study: Study) -> Models:
        """Return each object of that mesh as a solid, with the parts that the study leaves on."""
        return self._after(study.steps).preparer.models_for(self.posed_settings(study))

    def model_of(self, study: Study) -> Model:
        """Return the object that the study names, or else the first."""
        models = self.models_of(study)
        return models.get(study.settings.object_name) or next(iter(models.values()))

    def body_of(self, study: Study) -> Body:
        """Return that object weighed, with its share of the study's weights and known masses."""
        model = self.model_of(study)
        shared = settings_for_each(self.mesh_of(study), self.models_of(study), study.settings)
        return make_body(model, shared[model.object_name])

    def fix_growths(self, study: Study) -> tuple[float, ...]:
        """Return, for each fix, how many times as large the model is now as when that fix was applied."""
        growth = find_sizing(self.model_of(study), study.settings).mm_per_file_unit
        return tuple(growth * earlier for earlier in self._after(study.steps).growths)

    def left_by(self, steps: Steps) -> Left:
        """Return the settings and the placement that the last of some steps leaves."""
        return self._left.peek(steps) or self._note_left(steps, self._made_by(steps))

    def remember_fixed(self, study: Study, fixed: "EditableSolid") -> None:
        """Keep the model that the search for the study's last fix has made, so that it is not made again."""
        growths = (*self.fix_growths(_before_last(study.steps)), 1.0)
        self._fixed.put(study.steps, _Fixed(Preparer.of(fixed.model), growths))
        self._note_left(study.steps, fixed)

    @cached_property
    def _as_read(self) -> _Fixed:
        return _Fixed(Preparer(self.mesh, self.name), ())

    def _after(self, steps: Steps) -> _Fixed:
        return self._fixed.get(steps, partial(self._apply_last, steps)) if steps else self._as_read

    def _apply_last(self, steps: Steps) -> _Fixed:
        fixed = self._made_by(steps)
        self._note_left(steps, fixed)
        return _Fixed(Preparer(fixed.mesh, self.name, fixed.traces), (*self.fix_growths(_before_last(steps)), 1.0))

    def _made_by(self, steps: Steps) -> "EditableSolid":
        from topple.fixes.editable import make_editable

        step = steps[-1]
        editable = make_editable(self.body_of(_before_last(steps)), step.old_part_names)
        fixed = step.fix.apply(editable) if step.fix else editable
        return replace(fixed, inserts=editable.inserts) if step.is_among_weights else fixed

    def _note_left(self, steps: Steps, fixed: "EditableSolid") -> Left:
        settings = replace(fixed.model_settings, min_angle_deg=steps[-1].settings.min_angle_deg)
        return self._left.put(steps, Left(settings, fixed.from_results))


def _before_last(steps: Steps) -> Study:
    """Return the study to which the last of some fixes was applied."""
    return Study(None, steps[-1].settings, steps[:-1])
