"""The public functions for models."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from topple.analysis.settings.declared import Settings
from topple.analysis.verdict.check import resting_poses
from topple.analysis.verdict.frames import Animation, Frame
from topple.analysis.verdict.result import Result
from topple.balance.poses import Pose
from topple.common.declarations import check_keywords
from topple.common.errors import ToppleError
from topple.common.saving import save
from topple.files.in_memory import mesh_from
from topple.fixes.options import FixOptions
from topple.geometry.arrays import Floats, Ints
from topple.geometry.mesh import check_coordinates
from topple.solid.adjacency import recover_faces
from topple.solid.build import solidify
from topple.solid.prisms import centre_of_mass, inertia_tensor
from topple.studies.animation import USUAL_FPS, check_frames, save_frames
from topple.studies.batch import CheckTask, check_all
from topple.studies.cases import with_cases
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.names import name_of, paths_of
from topple.studies.targets import check_summary_targets

if TYPE_CHECKING:
    from trimesh import Scene, Trimesh

__all__ = [
    "Animation",
    "Fixed",
    "Frame",
    "MassProperties",
    "Pose",
    "Result",
    "check",
    "check_many",
    "faces_from_adjacency",
    "fix",
    "frames",
    "mass_properties",
    "poses",
]

P = ParamSpec("P")
R = TypeVar("R")
FilePath: TypeAlias = str | os.PathLike[str]
Arrays: TypeAlias = tuple[ArrayLike, ArrayLike]
ModelLike: TypeAlias = "FilePath | Sequence[FilePath] | Arrays | Mapping[str, Arrays | Trimesh] | Trimesh | Scene"


@dataclass(frozen=True, eq=False, kw_only=True)
class MassProperties:
    """The figures of a solid of density 1. The inertia is about the centre of mass."""

    volume: float
    area: float
    center_of_mass: Floats
    inertia: Floats
    confidence: str
    warnings: list[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Fixed:
    """A model after a fix, in millimetres with z up, and its check.

    After "bend" alone, `vertices` and `faces` are in the order, axes and unit in which they were given.
    """

    reached: bool
    description: str
    added_g: float
    result: Result
    vertices: Floats
    faces: Ints
    warnings: list[str] = field(default_factory=list)
    pauses_mm: list[float] = field(default_factory=list)
    instead: str | None = None
    file_notes: list[str] = field(default_factory=list)


# These classes are never made. Their constructors are the functions' signatures, with every declared setting as a
# keyword, so that editors and type checkers know the keywords without a second list of them.
@dataclass(frozen=True)
class _OneModel(Settings):
    model: ModelLike


@dataclass(frozen=True)
class _OneCheck(_OneModel):
    cases: Mapping[str, Mapping[str, Any]] | None = field(default=None, kw_only=True)
    report: FilePath | None = field(default=None, kw_only=True)
    title: str = field(default="", kw_only=True)
    author: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class _ManyModels(Settings):
    models: Iterable[ModelLike]
    jobs: int | None = None


@dataclass(frozen=True)
class _OneFix(FixOptions, _OneModel):
    method: str
    output: FilePath | None = None


@dataclass(frozen=True)
class _Frames(_OneModel):
    fps: float = field(default=USUAL_FPS, kw_only=True)
    csv: FilePath | None = field(default=None, kw_only=True)
    report: FilePath | None = field(default=None, kw_only=True)


def _with_signature_of(arguments: Callable[P, object]) -> Callable[[Callable[..., R]], Callable[P, R]]:
    def decorate(function: Callable[..., R]) -> Callable[P, R]:
        returned = function.__annotations__["return"]
        vars(function)["__signature__"] = inspect.signature(arguments).replace(return_annotation=returned)
        return function

    return decorate


@_with_signature_of(_OneCheck)
def check(
    model: ModelLike,
    *,
    cases: Mapping[str, Mapping[str, Any]] | None = None,
    report: FilePath | None = None,
    title: str = "",
    author: str = "",
    **options: Any,
) -> Result:
    """Return whether a model stands, with all its figures.

    `model` is the path of a model or a study, a list of files that share coordinates, (vertices, faces), a dict of
    those by part name, or a trimesh Trimesh or Scene. What is in memory has z up, and is in millimetres unless trimesh
    knows otherwise. The options are listed in docs/command-line.md, and override a study's.
    `cases` gives each load case's own options by its name. `report` is a page to write, with that title and author.
    Bad input raises ToppleError.
    """
    if report is not None:
        check_summary_targets([Path(report)], list(map(Path, paths_of(model))))
    study, source, remarks = open_study(model, options)
    evaluation = evaluate_study(study if cases is None else with_cases(study, source, cases), source, remarks)
    if report is not None:
        from topple.report.page import report_page

        outcome = evaluation.outcome(name_of(model) or "Model", with_pictures=True)
        save(Path(report), report_page([outcome], title, author), source.files)
    return evaluation.overall


@_with_signature_of(_ManyModels)
def check_many(models: Iterable[ModelLike], jobs: int | None = None, **options: Any) -> list[Result | ToppleError]:
    """Check models in `jobs` processes, by default one for each core, and return the results in the same order.

    A model that cannot be checked gives its error in place of a result, and does not stop the rest.
    """
    task = CheckTask(Settings.checked(options))
    if isinstance(models, str | os.PathLike | Mapping):
        raise ToppleError("Give a list of models; for one, use check.")
    outcomes = sorted(check_all(list(models), task, jobs), key=lambda pair: pair[0])
    return [outcome.result or ToppleError(outcome.error) for _, outcome in outcomes]


@_with_signature_of(_OneModel)
def poses(model: ModelLike, **options: Any) -> list[Pose]:
    """Return every way that a model can rest, likeliest first. The arguments are those of `check`."""
    return resting_poses(evaluate_study(*open_study(model, options), checking=False).body)


@_with_signature_of(_OneFix)
def fix(model: ModelLike, method: str, output: FilePath | None = None, **options: Any) -> Fixed:
    """Return the fix by `method`, or by several joined by "+", that makes a model stand, and write it to `output`."""
    from topple.studies.fixing import check_fix_request, evaluate_to_fix, or_earlier_options, resulting_arrays, run_fix

    check_keywords(options, Settings, FixOptions)
    wanted = FixOptions(**{name: options.pop(name) for name in FixOptions.declarations() if name in options})
    target = None if output is None else Path(output)
    check_fix_request(method, target, list(map(Path, paths_of(model))))
    before = evaluate_to_fix(open_study(model, options))
    outcome = run_fix(before, method, or_earlier_options(before, method, wanted), target)
    proposal = outcome.proposal
    vertices, faces = resulting_arrays(before, proposal)
    return Fixed(
        reached=proposal.reaches,
        description=outcome.description,
        added_g=proposal.added_grams,
        result=outcome.result,
        vertices=vertices,
        faces=faces,
        warnings=outcome.result.warnings,
        pauses_mm=proposal.editable.check.body.pauses_mm if proposal.reaches else [],
        instead=outcome.instead.method.key if outcome.instead else None,
        file_notes=list(outcome.file_notes),
    )


@_with_signature_of(_Frames)
def frames(
    model: ModelLike,
    *,
    fps: float = USUAL_FPS,
    csv: FilePath | None = None,
    report: FilePath | None = None,
    **options: Any,
) -> list[Animation]:
    """Check every frame of a model's clips, or of the one named by `animation`, and write any table and report."""
    table, page = (None if each is None else Path(each) for each in (csv, report))
    check_summary_targets([table, page], list(map(Path, paths_of(model))))
    animated = check_frames(open_study(model, options), fps)
    save_frames(animated, table, page)
    return animated.animations


def mass_properties(vertices: ArrayLike, faces: ArrayLike) -> MassProperties:
    """Return the volume, centre of mass and inertia of the solid that triangles enclose."""
    mesh = mesh_from((vertices, faces))
    solid = solidify(mesh.vertices, mesh.faces)
    return MassProperties(
        volume=solid.volume,
        area=solid.area,
        center_of_mass=solid.origin + centre_of_mass(solid.moments),
        inertia=inertia_tensor(solid.moments),
        confidence=solid.confidence,
        warnings=[finding.text for finding in solid.findings],
    )


def faces_from_adjacency(points: ArrayLike, adjacency: ArrayLike) -> Ints:
    """Return a polyhedron's outward triangles, from its points (n, 3) and which of them share an edge (n, n)."""
    remedy = "Give points of shape (n, 3) and an adjacency matrix of shape (n, n)."
    try:
        corners, adjacent = np.array(points, float), np.array(adjacency, float) != 0
    except (TypeError, ValueError) as error:
        raise ToppleError(remedy) from error
    if corners.shape[1:] != (3,) or adjacent.shape != (len(corners),) * 2:
        raise ToppleError(remedy)
    check_coordinates(corners)
    return recover_faces(corners, (adjacent | adjacent.T) & ~np.eye(len(corners), dtype=bool))
