"""`topple poses`."""

import json
from dataclasses import asdict

from topple.analysis.settings.declared import Settings
from topple.analysis.verdict.check import resting_poses
from topple.cli import one_model, refuse
from topple.cli.options import GroupedParser, add_options, given_options
from topple.cli.terminal import printable
from topple.common.errors import ToppleError
from topple.report.sentences import format_percent
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.names import name_of


def run(arguments: list[str]) -> int:
    parser = GroupedParser(
        "topple poses", "FILE...", description="List the ways that a model can rest, likeliest first."
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="a model or a study; with --together, several files")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_options(parser, Settings)
    parsed = parser.parse_intermixed_args(arguments)
    model = one_model(parsed.files, "together" in parsed)
    name = name_of(model)
    options = given_options(parsed, Settings)
    try:
        evaluation = evaluate_study(*open_study(model, options), checking=False)
        poses = resting_poses(body := evaluation.body)
    except ToppleError as error:
        return refuse(name, str(error), parsed.json)
    warnings = [finding.text for finding in evaluation.findings]
    if len(evaluation.models) > 1:
        warnings.append(f"These are the poses of {body.model.object_name}; choose another object with --object.")
    if parsed.json:
        facts = {"file": name, "units": body.units, "up": body.up, "confidence": body.solid.confidence}
        print(json.dumps({**facts, "warnings": warnings, "poses": list(map(asdict, poses))}))
        return 0
    print("Chance  Tip angle  Down, in the file's axes")
    for pose in poses:
        down = " ".join(f"{round(value, 3) + 0:6.3f}" for value in pose.down)
        print(f"{format_percent(pose.probability):>6}  {pose.tip_angle_deg:8.1f}°  {down}")
    for warning in warnings:
        print(f"! {printable(warning)}")
    return 0
