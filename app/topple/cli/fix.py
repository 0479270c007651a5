"""`topple fix`."""

import json
import shlex
from argparse import ArgumentParser
from pathlib import Path

from topple.analysis.body import make_body
from topple.analysis.model import open_model
from topple.analysis.settings import Settings, material_name
from topple.cli import complain, printable, refuse
from topple.cli.options import add_model_options, settings_from
from topple.common.choices import EXPORT_FORMATS, METHODS
from topple.common.errors import ToppleError
from topple.common.saving import check_target
from topple.files.write import check_format
from topple.fixes.editable import make_editable
from topple.fixes.export import export, export_remark
from topple.fixes.proposals import propose
from topple.report.sentences import odd_size_remark


def run(arguments: list[str]) -> int:
    parser = ArgumentParser("topple fix", description="Make the least change that lets a model stand, and write it.")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--method", required=True, choices=METHODS)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help=", ".join(EXPORT_FORMATS))
    parser.add_argument("--standard-base", action="store_true", help="round up to 25, 32, 40, 50 or 60 mm")
    parser.add_argument("--ballast", default="steel", metavar="MATERIAL", help="what the ballast is (steel)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_model_options(parser)
    options = parser.parse_args(arguments)
    settings, inputs, ballast = settings_from(options), [Path(options.file)], material_name(options.ballast)
    check_target(options.output, inputs)
    if check_format(options.output) != ".3mf" and options.method == "fill":
        raise ToppleError("Only a 3MF file can say where the infill is full; give a name that ends in .3mf.")
    try:
        body = make_body(open_model(options.file, settings), settings)
        proposal = propose(options.method, make_editable(body), options.standard_base, ballast)
        if proposal.reaches:
            export(proposal.editable, options.output, inputs)
    except ToppleError as error:
        return refuse(options.file, str(error), options.json)
    editable = proposal.editable
    said = [*(finding.text for finding in body.solid.findings), *editable.check.result.warnings]
    warnings = list(
        filter(None, dict.fromkeys([*said, export_remark(editable, options.output), odd_size_remark(body)]))
    )
    again = _options_for(editable.model_settings, check_format(options.output))
    if options.json:
        facts = {"file": options.file, "method": options.method, "reached": proposal.reaches}
        facts |= {"output": str(options.output) if proposal.reaches else None, "description": proposal.words}
        facts |= {
            "fix": proposal.fix and vars(proposal.fix),
            "added_g": proposal.added_grams,
            "warnings": warnings,
        }
        print(json.dumps(facts | {"check_options": again, "result": proposal.editable.check.result.to_dict()}))
    elif proposal.reaches:
        lines = [proposal.words, f"Wrote {options.output}: {proposal.gain}."]
        lines += [f"To check it again, add: {shlex.join(again)}"] if again else []
        print("\n".join(map(printable, lines + [f"! {warning}" for warning in warnings])))
    if not proposal.reaches:
        complain(f"{options.file}: {proposal.words} Nothing was written; try another method or a lower angle.")
    return int(not proposal.reaches)


def _options_for(settings: Settings, suffix: str) -> list[str]:
    """What the written file cannot hold, as options of `topple check`."""

    def listed(numbers: tuple[float, ...]) -> str:
        return ",".join(f"{round(value, 9) + 0:.6g}" for value in numbers)

    def in_file(x: float, y: float, z: float) -> tuple[float, ...]:
        return (x / 1000, z / 1000, -y / 1000) if suffix == ".glb" else (x, y, z)

    options = [f"--weight={grams:.6g}@{listed(in_file(*position))}" for grams, position in settings.weights]
    options += [f"--part-material={part}={made}" for part, made in settings.part_materials if suffix != ".stl"]
    if settings.printed:
        options += [f"--wall={settings.printed[0]:g}", f"--infill={100 * settings.printed[1]:g}"]
        options += [f"--solid-beyond={listed(settings.solid_beyond)}"] if settings.solid_beyond else []
    if options and settings.base_density != Settings().base_density:
        options.append(f"--density={settings.base_density:g}")
    return options
