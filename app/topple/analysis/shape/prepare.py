"""The one way from a mesh and its settings to the models that are judged.

Each stage is handed only the settings that are declared to act at it or earlier, and those are also the key of its
cache. So a setting that changes the shape cannot be read without being in the key.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.part_names import by_part, chosen_parts
from topple.analysis.shape.extras import EXTRAS, Extra, Found, Seen
from topple.analysis.shape.linkage import Linkage, find_linkage
from topple.analysis.shape.mesh_solid import make_solid
from topple.analysis.shape.model import Model, Models, make_model
from topple.analysis.shape.moving import moved_mesh
from topple.analysis.shape.objects import nearest_object, split_objects
from topple.analysis.shape.posing import clip_of, posed_mesh
from topple.analysis.shape.shells import split_shells
from topple.analysis.shape.sizing import Sizing, declared_sizing, find_sizing
from topple.analysis.shape.traces import NO_TRACES, FixTraces
from topple.common.cache import Cache
from topple.common.declarations import Stage
from topple.geometry.arrays import Bools, Floats
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import affine_matrix

_MOST_KEPT = 3  # Enough that one undo and one redo need no new repair, and few as each may be large.


class _Shape(NamedTuple):
    """All that makes a model. Moves and joints have become one 4 x 4 matrix for each part, in the file's unit."""

    settings: Settings  # Those of the other stages.
    entries: tuple[tuple[str, tuple[float, ...]], ...] = ()  # Of those matrices, in a form that can be a key.
    keeps_height: bool = False
    linkage: Linkage = Linkage()
    joint_values: tuple[tuple[str, float], ...] = ()

    @property
    def motions(self) -> dict[str, Floats]:
        return {name: np.reshape(entries, (4, 4)) for name, entries in self.entries}


@dataclass(frozen=True, eq=False)
class Preparer:
    """Prepares one mesh under any settings. It keeps what is slow to work out, and any thread may ask it."""

    mesh: Mesh
    file: str | None = None
    traces: FixTraces = NO_TRACES
    _meshes: Cache[Settings | _Shape, Mesh] = field(default_factory=lambda: Cache(2 * _MOST_KEPT))
    _found: Cache[tuple[Extra, Mesh], Found | None] = field(default_factory=lambda: Cache(2 * len(EXTRAS)))
    _models: Cache[_Shape, Models] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _jointed: Cache[_Shape, Models] = field(default_factory=lambda: Cache(_MOST_KEPT))

    @classmethod
    def of(cls, model: Model) -> "Preparer":
        """Return the preparer of a model's mesh, which need not make that model again."""
        preparer = cls(model.mesh, model.file, model.traces)
        preparer._models.put(_Shape(Settings()), {None: model})
        return preparer

    def mesh_for(self, settings: Settings, stage: Stage = Stage.MOVES) -> Mesh:
        """Return the mesh after the stages up to one: posed, divided into its parts, and with those moved."""
        return self._moved(self._shape(settings)) if stage >= Stage.MOVES else self._mesh(settings, stage)

    def models_for(self, settings: Settings) -> Models:
        """Return each object of that mesh as a solid, with the parts that the settings leave on."""
        shape = self._shape(settings)
        models = self._models_of(_Shape(shape.settings, shape.entries, shape.keeps_height))
        if not shape.linkage.joints:
            return models
        posed = partial(replace, linkage=shape.linkage, joint_values=dict(shape.joint_values))
        return self._jointed.get(shape, lambda: {name: posed(model) for name, model in models.items()})

    def linkage_for(self, settings: Settings) -> Linkage:
        """Return the joints that the file and the settings give it, in the results' coordinates."""
        if not (self.mesh.joints or settings.hinges or settings.slides):
            return Linkage()
        sizing, _ = self._sizes(settings)
        return find_linkage(self._mesh(settings, Stage.CLEANING), settings, sizing.scale, sizing.units)

    def extras_in(self, settings: Settings, model: Model, seen: Seen) -> Iterator[tuple[Extra, Mesh, Bools]]:
        """Yield each extra that is still in one of its models and mostly switched on, with its mesh and its faces."""
        if self.mesh.has_several_objects or self.mesh.is_gcode:
            return
        for extra in EXTRAS:
            if getattr(settings, extra.setting) or not extra.is_suspected(seen):
                continue
            mesh = self._mesh_before(extra, settings)
            if (found := self._find(extra, mesh, model)) and extra.is_offered(found, seen):
                is_on = mesh.is_of_parts(chosen_parts(self.mesh_for(settings, Stage.CLEANING), settings))
                if is_on[found.is_extra].mean() > 0.5:
                    yield extra, mesh, found.is_extra

    def _mesh(self, settings: Settings, stage: Stage) -> Mesh:
        shape = settings.shaping(stage)
        if (last := shape.last_stage) is None:
            return self.mesh
        return self._meshes.get(shape, partial(self._make_mesh, shape, last))

    def _make_mesh(self, shape: Settings, stage: Stage) -> Mesh:
        if stage is Stage.POSE:
            clip = clip_of(self.mesh, shape)
            return posed_mesh(self.mesh, clip, shape.time_s or 0) if clip else self.mesh
        if stage is Stage.CLEANING:
            last = next(extra for extra in reversed(EXTRAS) if getattr(shape, extra.setting))
            mesh = self._mesh_before(last, shape)
            return last.removed_from(mesh, self._find(last, mesh))
        return split_shells(self._mesh(shape, Stage.POSE))

    def _moved(self, shape: _Shape) -> Mesh:
        mesh = self._mesh(shape.settings, Stage.CLEANING)
        key = _Shape(shape.settings.shaping(Stage.CLEANING), shape.entries)
        return self._meshes.get(key, lambda: moved_mesh(mesh, shape.motions)) if shape.entries else mesh

    def _mesh_before(self, extra: Extra, settings: Settings) -> Mesh:
        """Return the mesh in which an extra is looked for: without the earlier ones that the settings leave out."""
        later = {each.setting: False for each in EXTRAS[EXTRAS.index(extra) :]}
        return self._mesh(settings.changed(later), Stage.CLEANING)

    def _find(self, extra: Extra, mesh: Mesh, model: Model | None = None) -> Found | None:
        """Return an extra of a mesh. A model that is the whole of that mesh saves repairing it again."""
        if mesh.is_gcode or any(part.negative for part in mesh.parts):
            return None
        known = model.solid if model and model.mesh is mesh and len(model.parts) == len(mesh.parts) else None
        return self._found.get((extra, mesh), lambda: extra.find(mesh, lambda: known or make_solid(mesh)))

    def _shape(self, settings: Settings) -> _Shape:
        """Return what the settings say of the shape. A part is moved first, and then its joint takes it along."""
        still, linkage = _unmoved(settings), self.linkage_for(settings)
        values = linkage.values(dict(settings.joints))
        motions = linkage.part_motions(values)
        for name, shift in by_part(self._mesh(still, Stage.CLEANING), settings.moves).items():
            motions[name] = motions.get(name, np.eye(4)) @ affine_matrix(np.eye(3), np.array(shift))
        entries = []
        if motions := {name: each for name, each in motions.items() if (each != np.eye(4)).any()}:
            usual, scales = self._sizes(settings)
            for name, each in motions.items():
                in_file = affine_matrix(each[:3, :3], each[:3, 3] / scales.get(name, usual.scale))
                entries.append((name, tuple(in_file.ravel().tolist())))
        return _Shape(still, tuple(entries), bool(entries and settings.height_mm), linkage, tuple(values.items()))

    def _sizes(self, settings: Settings) -> tuple[Sizing, dict[str, float]]:
        """Return the first object's sizing before any part is moved and, if a height is given, each part's scale."""
        sizing, scales = declared_sizing(self._mesh(settings, Stage.CLEANING), settings), dict[str, float]()
        if settings.height_mm:
            for model in reversed(self._models_of(_Shape(_unmoved(settings))).values()):
                sizing = find_sizing(model, settings)
                scales |= dict.fromkeys(model.parts, sizing.scale)
        return sizing, scales

    def _models_of(self, shape: _Shape) -> Models:
        return self._models.get(shape, partial(self._make_models, shape))

    def _make_models(self, whole: _Shape) -> Models:
        mesh, shape = self._moved(whole), whole.settings
        traces = self.traces.following_parts(self._mesh(shape, Stage.CLEANING), shape, whole.motions)
        models = {
            name: make_model(own, shape, self.file, None, name, traces)
            for name, own in split_objects(mesh, shape).items()
        }
        if len(models) > 1 and traces.inserts:
            holders = {each: nearest_object(models, dict.fromkeys(models, each.centre)) for each in traces.inserts}
            models = {
                name: replace(model, traces=replace(traces, inserts=tuple(k for k in holders if holders[k] == name)))
                for name, model in models.items()
            }
        if whole.keeps_height:  # Or lifting a lid would shrink the box.
            unmoved = self._models_of(_Shape(shape))
            models = {
                name: replace(model, unmoved_size=_before_moves(model, unmoved).solid.size)
                for name, model in models.items()
            }
        return models


def _unmoved(settings: Settings) -> Settings:
    """Return the settings that change the shape, other than by moving parts."""
    return settings.unmoved().shaping(Stage.OBJECTS)


def _before_moves(model: Model, unmoved: Models) -> Model:
    """Return the object that this one was before any part was moved: itself, or the first with its largest part."""
    if (same := unmoved.get(model.object_name)) and same.parts == model.parts:
        return same
    largest = max(model.printed_parts, key=lambda name: len(model.mesh.faces_of(name)))
    return next((each for each in unmoved.values() if largest in each.parts), model)
