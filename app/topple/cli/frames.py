"""`topple frames`."""

import json
from pathlib import Path

from topple.analysis.settings.declared import Settings
from topple.cli import complain, one_model, refuse
from topple.cli.options import GroupedParser, add_options, given_options
from topple.cli.terminal import printable
from topple.common.errors import ToppleError
from topple.report.animation import clip_summary
from topple.studies.animation import USUAL_FPS, check_frames, save_frames
from topple.studies.evaluate import open_study
from topple.studies.names import name_of
from topple.studies.targets import check_summary_targets


def run(arguments: list[str]) -> int:
    parser = GroupedParser("topple frames", "FILE", description="Check every frame of a model's clips and joints.")
    parser.add_argument("file", metavar="FILE", help="a model with clips or joints, or a study of one")
    parser.add_argument("--fps", type=float, default=USUAL_FPS, metavar="N", help=f"frames a second ({USUAL_FPS:g})")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="write a page with a curve for each clip")
    parser.add_argument("--csv", type=Path, metavar="OUT.csv", help="write a row for each frame")
    add_options(parser, Settings)
    parsed = parser.parse_intermixed_args(arguments)
    name, options = name_of(one_model([parsed.file], together=False)), given_options(parsed, Settings)
    check_summary_targets([parsed.report, parsed.csv], [Path(name)])
    try:
        animated = check_frames(open_study(name, options), parsed.fps)
    except ToppleError as error:
        return refuse(name, str(error), parsed.json)
    save_frames(animated, parsed.csv, parsed.report)
    if parsed.json:
        facts = {"file": name, "units": animated.body.units, "up": animated.body.up, "warnings": animated.warnings}
        print(json.dumps({**facts, "animations": [each.to_dict() for each in animated.animations]}))
    else:
        lines = [
            f"{each.name}, {each.duration_s:.3g} s. {clip_summary(each)}" for each in animated.animations if each.frames
        ]
        print("\n".join(map(printable, lines + [f"! {warning}" for warning in animated.warnings])))
    for each in animated.animations:
        if each.error:
            complain(f"{name}: {each.error}")
    return 0
