"""Checking every frame of a study's clips and joints, and writing what comes of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from topple.analysis.mass.body import Body
from topple.analysis.shape.posing import AS_A_STATUE, clip_of, find_clip, frame_count, frame_times
from topple.analysis.verdict.frames import Animation, Frame, FrameChecker
from topple.analysis.verdict.joint_poses import Sweep
from topple.common.declarations import Number
from topple.common.errors import ToppleError
from topple.common.progress import one_stage
from topple.common.saving import save
from topple.geometry.mesh import Clip
from topple.report.assumptions import assumptions
from topple.studies.edits import scale_of
from topple.studies.evaluate import Opened, evaluate_study
from topple.studies.source import Source
from topple.studies.study import Study

if TYPE_CHECKING:
    from topple.report.painting import Decoder

USUAL_FPS = 30.0
MOST_FRAMES = 20_000
FPS = Number("The frames a second", 0.001, 10_000)


@dataclass(frozen=True, eq=False)
class Animated:
    """The frames of some clips, and the model that they move."""

    animations: list[Animation]
    body: Body  # In the pose from which its size is taken.
    warnings: list[str]
    source: Source
    checker: FrameChecker
    tracks: list[Clip | Sweep]  # One for each animation.


def frame_checker(study: Study, source: Source) -> FrameChecker:
    """Return the checker for a study's frames. They all have the scale that its height gives the pose that it is in."""
    settings = source.posed_settings(study)
    if settings.height_mm:
        settings = replace(settings, height_mm=None, scale=scale_of(study, source))
    return FrameChecker(source.preparer_of(study), settings)


def sweeps_of(study: Study, source: Source) -> list[Sweep]:
    """Return the sweep of each joint that can be set and has room to move."""
    return [Sweep(each) for each in source.linkage_of(study).drivers if each.low < each.high]


def check_frames(opened: Opened, fps: float = USUAL_FPS) -> Animated:
    """Check every frame of the study's clip, or else of all its clips and joints. A damaged one gets an error."""
    study, source, remarks = opened
    if study.steps:
        raise ToppleError("A fixed model is one pose, with no clips; give the model, or a study without fixes.")
    chosen = clip_of(source.mesh, study.settings)
    clips: list[Clip | Sweep] = [chosen] if chosen else [*source.mesh.clips, *sweeps_of(study, source)]
    clips = clips or [find_clip(source.mesh, None)]
    if (count := sum(frame_count(clip, FPS.check(fps)) for clip in clips)) > MOST_FRAMES:
        raise ToppleError(
            f"That is {count:,} frames, past the limit of {MOST_FRAMES:,}; choose one clip, or fewer frames a second."
        )
    if study.settings.time_s is None:
        study = replace(study, settings=replace(study.settings, animation=None))
    sized, checker = evaluate_study(study, source, remarks, checking=False), frame_checker(study, source)
    animations = [_check_clip(checker, clip, fps) for clip in clips]
    if all(each.error for each in animations):
        raise ToppleError(animations[0].error)
    warnings = [
        *[AS_A_STATUE][: len(source.mesh.clips)],
        *(each.text for each in sized.findings if each.kind != "pose"),
    ]
    return Animated(animations, sized.body, warnings, source, checker, clips)


def _check_clip(checker: FrameChecker, clip: Clip | Sweep, fps: float) -> Animation:
    try:
        with one_stage(f"Checking {clip.name}"):
            return Animation.of(clip, [Frame.of(time, checker.check(clip, time)) for time in frame_times(clip, fps)])
    except ToppleError as error:
        return Animation(name=clip.name, duration_s=clip.duration_s, error=str(error))


def save_frames(animated: Animated, csv: Path | None, report: Path | None, decode: "Decoder | None" = None) -> None:
    """Write the table and the report, where a path is given."""
    from topple.report.animation import frames_page, frames_table

    if csv:
        save(csv, frames_table(animated.animations), animated.source.files)
    if report:
        body, name = animated.body, Path(animated.source.name or "Model").name
        page = frames_page(
            name,
            animated.animations,
            _best_pictures(animated, decode),
            body.settings.min_angle_deg,
            [*animated.warnings, *assumptions(body)],
        )
        save(report, page, animated.source.files)


def _best_pictures(animated: Animated, decode: "Decoder | None") -> Iterable[bytes]:
    """Yield a PNG of each clip's steadiest frame, or nothing for one that has no frames."""
    from topple.report.painting import paint_model
    from topple.report.render import thumbnail

    for each, track in zip(animated.animations, animated.tracks, strict=True):
        if each.best_time_s is None:
            yield b""
        else:
            check = animated.checker.check(track, each.best_time_s)
            yield thumbnail(check.body.solid, check.stability.frame, 150, paint_model(check.body.model, decode).paint)
