"""The frames of clips in words, as CSV, and as a page with a curve for each clip."""

import base64
import math
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby, pairwise

from topple.analysis.verdict.frames import Animation, Frame
from topple.common.number_format import format_count, format_number
from topple.common.spreadsheet import csv_bytes
from topple.report.page import html_list, html_page
from topple.report.sentences import count_statuses, headline, tone

_KEYS = ("time_s", "verdict", "tip_angle_deg", "leans", "too_close_to_call", "margin", "center_height")
_CENTRE = [f"center_of_mass_{axis}" for axis in "xyz"]
_WIDTH, _HEIGHT, _LEFT, _TOP, _FLOOR = 720, 150, 40, 10, 112  # Of a curve's picture.


def frame_in_words(frame: Frame, track: str = "") -> str:
    """Return a frame's time, or its value if the track is a joint, and how it fares: "0.5 s (stands, 12.3°)"."""
    angle = "" if frame.tip_angle_deg is None else f", {frame.tip_angle_deg:.1f}°"
    tests = {None: "", True: ", passes its tests", False: ", fails a test"}[frame.tests_passed]
    return f"{_moment(frame, track)} ({headline(frame).lower()}{angle}{tests})"


def _moment(frame: Frame, track: str) -> str:
    return format_number(frame.joints[track]) if track in frame.joints else f"{format_number(frame.time_s, 3)} s"


def clip_summary(animation: Animation) -> str:
    """Return sentences that count a clip's verdicts, and give its steadiest and its worst frame."""
    if animation.error:
        return animation.error
    by_time = {frame.time_s: frame for frame in animation.frames}
    best, worst = (
        frame_in_words(by_time[each or 0], animation.name) for each in (animation.best_time_s, animation.worst_time_s)
    )
    counted = f"{format_count(len(animation.frames), 'frame')}: {count_statuses(animation.frames)}"
    return f"{counted}. Steadiest at {best}; worst at {worst}."


def frames_table(animations: Iterable[Animation]) -> bytes:
    """Return a CSV table with a row for each frame, and one for each clip that could not be read."""
    rows: list[dict[str, object]] = []
    for each in animations:
        own = [
            vars(f) | dict(zip(_CENTRE, f.center_of_mass, strict=True)) | {"joint_value": f.joints.get(each.name)}
            for f in each.frames
        ]
        rows += [row | {"animation": each.name} for row in own or [{"error": each.error}]]
    return csv_bytes(["animation", *_KEYS, *_CENTRE, "error", "tests_passed", "joint_value"], rows)


def frames_page(
    name: str,
    animations: Sequence[Animation],
    pictures: Iterable[bytes],
    min_angle_deg: float,
    assumptions: Iterable[str],
) -> bytes:
    """Return the report. `pictures` are PNGs of the steadiest frames. All the curves have one scale."""
    highest = max(frame.tip_angle_deg or 0 for each in animations for frame in each.frames)
    top_deg = 5 * math.ceil(max(highest, min_angle_deg, 1) / 5)
    body = ["<p>Each curve is the tip angle. The dashed line is the minimum.</p>"]
    for each, png in zip(animations, pictures, strict=True):
        picture = f'<img alt="The steadiest frame" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        drawn = f'<div class="clip">{_curve(each, top_deg, min_angle_deg)}{picture}</div>' if each.frames else ""
        body.append(f"<section><h2>{escape(each.name)}</h2><p>{escape(clip_summary(each))}</p>{drawn}</section>")
    return html_page(
        f"{name}: frames", f"The frames of {name}", f"{''.join(body)}<h2>Assumptions</h2>{html_list(assumptions)}"
    )


def _curve(animation: Animation, top_deg: float, min_angle_deg: float) -> str:
    frames, span = animation.frames, _WIDTH - _LEFT - 24
    xs = [_LEFT + span * frame.time_s / (animation.duration_s or 1) for frame in frames]
    edges = [_LEFT, *((a + b) / 2 for a, b in pairwise(xs)), _LEFT + span]

    def y_of(angle: float | None) -> float:
        return _FLOOR - (_FLOOR - _TOP) * (angle or 0) / top_deg

    drawing = []
    for angle, kind in {0: "ring", top_deg: "ring", min_angle_deg: "dashed"}.items():
        drawing.append(f'<path class="{kind}" d="M{_LEFT} {y_of(angle):.1f}h{span}"/>')
        drawing.append(f'<text x="20" y="{y_of(angle) + 4:.1f}">{angle:g}°</text>')
    for kind, run in groupby(range(len(frames)), lambda index: tone(frames[index])):
        own = list(run)
        drawing.append(f'<path class="band {kind}" d="M{edges[own[0]]:.1f} {_FLOOR + 10}H{edges[own[-1] + 1]:.1f}"/>')
    points = " ".join(f"{x:.1f},{y_of(frame.tip_angle_deg):.1f}" for x, frame in zip(xs, frames, strict=True))
    drawing.append(f'<polyline class="curve" points="{points}"/>')
    for share in (0, 0.25, 0.5, 0.75, 1):
        time = f"{format_number(animation.duration_s * share, 3)} s"
        if (name := animation.name) in frames[0].joints:
            time = format_number((1 - share) * frames[0].joints[name] + share * frames[-1].joints[name])
        drawing.append(f'<text x="{_LEFT + span * share}" y="{_HEIGHT - 8}">{time}</text>')
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="The tip angle">{"".join(drawing)}</svg>'
