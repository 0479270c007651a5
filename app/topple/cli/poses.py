"""`topple poses`."""

import json
from argparse import ArgumentParser
from dataclasses import asdict

from topple.analysis.body import make_body
from topple.analysis.check import resting_poses
from topple.analysis.model import open_model
from topple.cli import printable, refuse
from topple.cli.options import add_model_options, settings_from
from topple.common.errors import ToppleError
from topple.report.sentences import format_percent


def run(arguments: list[str]) -> int:
    parser = ArgumentParser("topple poses", description="List the ways that a model can rest, likeliest first.")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_model_options(parser)
    options = parser.parse_args(arguments)
    settings = settings_from(options)
    try:
        body = make_body(open_model(options.file, settings), settings)
        poses = resting_poses(body)
    except ToppleError as error:
        return refuse(options.file, str(error), options.json)
    warnings = [finding.text for finding in body.solid.findings]
    if options.json:
        facts = {
            "file": options.file,
            "units": body.units,
            "up": body.up,
            "confidence": body.solid.confidence,
        }
        print(json.dumps({**facts, "warnings": warnings, "poses": list(map(asdict, poses))}))
        return 0
    print("Chance  Tip angle  Down, in the file's axes")
    for pose in poses:
        down = " ".join(f"{round(value, 3) + 0:6.3f}" for value in pose.down)
        print(f"{format_percent(pose.probability):>6}  {pose.tip_angle_deg:8.1f}°  {down}")
    for warning in warnings:
        print(f"! {printable(warning)}")
    return 0
