"""A model as it was read, and the models that studies make from it."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from topple.analysis.mass.body import make_body
from topple.analysis.mass.sizing import find_sizing
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import Model, chosen_parts, make_model
from topple.analysis.shape.moving import Moves, moved_mesh, moves_in_file
from topple.analysis.shape.objects import split_objects
from topple.analysis.shape.posing import clip_of, posed_mesh
from topple.analysis.shape.shells import split_shells
from topple.analysis.shape.supports import find_supports, remove_supports
from topple.analysis.shape.traces import NO_TRACES, FixTraces
from topple.common.cache import Cache
from topple.common.saving import Stamp
from topple.geometry.arrays import Bools
from topple.geometry.mesh import Mesh
from topple.studies.study import Step, Study

Steps = tuple[Step, ...]
Models = dict[str | None, Model]  # By the object's name, which is None for a file that is one body.
Pose = tuple[str | int | None, float | None]  # A clip and a time.
_MOST_KEPT = 3  # Enough that one undo and one redo need no new repair, and few as each may be large.


class _Fixed(NamedTuple):
    """A mesh after some steps, and by how much the later ones have enlarged each step's fix."""

    mesh: Mesh
    growths: tuple[float, ...]
    traces: FixTraces = NO_TRACES


class _ModelsKey(NamedTuple):
    """All that decides which solids a study has."""

    steps: Steps
    parts: tuple[str, ...]
    together: bool = False
    separate: bool = False
    shells: bool = False
    without_supports: bool = False
    pose: Pose = (None, None)
    moves: Moves = ()


@dataclass(frozen=True, eq=False)
class Source:
    """One reading of a model. It keeps what is slow to work out, and any thread may ask it."""

    mesh: Mesh
    name: str | None = None  # As results give it.
    files: tuple[Path, ...] = ()  # All that was read, and so must never be written over.
    stamps: tuple[Stamp, ...] = ()  # Of the study's paths, just before they were read.
    _fixed: Cache[Steps, _Fixed] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _posed: Cache[Pose, Mesh] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _split: Cache[Mesh, Mesh] = field(default_factory=lambda: Cache(1))
    _moved: Cache[tuple[Mesh, Moves], Mesh] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _supports: Cache[Mesh, Bools | None] = field(default_factory=lambda: Cache(2))
    _unsupported: Cache[Mesh, Mesh] = field(default_factory=lambda: Cache(2))
    _models: Cache[_ModelsKey, Models] = field(default_factory=lambda: Cache(_MOST_KEPT))

    def mesh_of(self, study: Study) -> Mesh:
        """Return the mesh as the study's fixes leave it, with the parts that its settings give it."""
        return self._mesh(study.steps, study.settings)

    def parts_of(self, study: Study) -> Mesh:
        """Return the same, but at rest and with no part moved, which is all that is needed to tell names."""
        return self._mesh(study.steps, replace(study.settings, animation=None, time_s=None, moves=()))

    def shows_supports(self, study: Study) -> bool:
        """Return whether the study's model is one miniature on a raft and supports, most of which are switched on."""
        mesh = self.mesh_of(study)
        if study.steps or study.settings.without_supports or len(mesh.objects) > 1:
            return False
        if (is_support := self._supports_of(mesh)) is None:
            return False
        on = set(chosen_parts(mesh, study.settings))
        is_on = mesh.is_of_parts(on)
        return bool(is_on[is_support].mean() > 0.5)

    def models_of(self, study: Study) -> Models:
        """Return each object of that mesh as a solid, with the parts that the study leaves on."""
        return self._all_models(study.steps, study.settings)

    def model_of(self, study: Study) -> Model:
        """Return the object that the study names, or else the first."""
        return self._model(study.steps, study.settings)

    def fix_growths(self, study: Study) -> tuple[float, ...]:
        """Return, for each fix, how many times as large the model is now as when that fix was applied."""
        return self._growths(study.steps, study.settings)

    def remember_fixed(self, study: Study, model: Model) -> None:
        """Keep the model that the search for the study's last fix has made, so that it is not made again."""
        *earlier, last = study.steps
        self._fixed.put(
            study.steps, _Fixed(model.mesh, (*self._growths(tuple(earlier), last.settings), 1.0), model.traces)
        )
        self._models.put(_ModelsKey(study.steps, model.parts), {None: model})

    def _mesh(self, steps: Steps, settings: Settings) -> Mesh:
        whole = self._after(steps).mesh
        if clip := clip_of(whole, settings):
            whole = self._posed.get(_pose(settings), partial(posed_mesh, whole, clip, settings.time_s or 0))
        mesh = self._split.get(whole, lambda: split_shells(whole)) if settings.shells else whole
        if settings.without_supports:
            mesh = self._unsupported.get(mesh, partial(remove_supports, mesh, self._supports_of(mesh)))
        moves = moves_in_file(mesh, settings)
        return self._moved.get((mesh, moves), partial(moved_mesh, mesh, moves)) if moves else mesh

    def _supports_of(self, mesh: Mesh) -> Bools | None:
        return self._supports.get(mesh, lambda: find_supports(mesh))

    def _model(self, steps: Steps, settings: Settings) -> Model:
        models = self._all_models(steps, settings)
        return models.get(settings.object_name) or next(iter(models.values()))

    def _all_models(self, steps: Steps, settings: Settings) -> Models:
        mesh = self._mesh(steps, settings)

        def make() -> Models:
            objects = split_objects(mesh, settings)
            return {
                name: make_model(own, settings, self.name, None, name, self._after(steps).traces)
                for name, own in objects.items()
            }

        together = settings.together and len(mesh.objects) > 1
        parts = chosen_parts(mesh, settings)
        key = _ModelsKey(
            steps,
            parts,
            together,
            settings.separate,
            settings.shells,
            settings.without_supports,
            _pose(settings),
            moves_in_file(mesh, settings),
        )
        return self._models.get(key, make)

    def _growths(self, steps: Steps, settings: Settings) -> tuple[float, ...]:
        growth = find_sizing(self._model(steps, settings), settings).mm_per_file_unit
        return tuple(growth * earlier for earlier in self._after(steps).growths)

    def _after(self, steps: Steps) -> _Fixed:
        return self._fixed.get(steps, lambda: self._apply(steps[:-1], steps[-1])) if steps else _Fixed(self.mesh, ())

    def _apply(self, earlier: Steps, step: Step) -> _Fixed:
        from topple.fixes.editable import make_editable

        editable = make_editable(make_body(self._model(earlier, step.settings), step.settings))
        fixed = step.fix.apply(editable)
        if step.is_among_weights:
            fixed = replace(fixed, inserts=editable.inserts)
        return _Fixed(fixed.mesh, (*self._growths(earlier, step.settings), 1.0), fixed.traces)


def _pose(settings: Settings) -> Pose:
    return settings.animation, settings.time_s
