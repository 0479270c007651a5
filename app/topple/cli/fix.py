"""`topple fix`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from topple.analysis.settings.declared import Settings
from topple.cli import complain, one_model, refuse
from topple.cli.fix_many import add_options_for_many, fix_many, is_for_many
from topple.cli.options import GroupedParser, add_options, given_options
from topple.cli.terminal import printable, quote_for_shell
from topple.common.choices import EXPORT_FORMATS
from topple.common.errors import ToppleError
from topple.fixes.export import options_for_checking
from topple.fixes.loose import printed_pieces
from topple.fixes.options import FixOptions
from topple.fixes.registry import AUTO, METHODS
from topple.report.assumptions import way_up_remark
from topple.report.fix_sentences import cost_and_gain
from topple.studies.evaluate import Options, open_study
from topple.studies.fixing import check_fix_request, evaluate_to_fix, or_earlier_options, run_fix
from topple.studies.heights import path_for_height, read_heights
from topple.studies.names import name_of, paths_of
from topple.studies.study_file import check_study_target, save_study


def run(arguments: list[str]) -> int:
    parser = GroupedParser("topple fix", "FILE... -o OUT", description="Make a model stand, and write it to print.")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a model or a study; or several, a zip or a folder")
    parser.add_argument("--method", default=AUTO, help=f"{', '.join(METHODS)}, or several joined by + ({AUTO})")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help=", ".join(EXPORT_FORMATS))
    parser.add_argument("--save-study", type=Path, metavar="OUT.topple", help="also save it with its fix as a study")
    parser.add_argument("--heights", metavar="MM,MM", help="write a file for each height, as OUT-32mm")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_options(parser, FixOptions)
    add_options(parser, Settings)
    add_options_for_many(parser)
    parsed = parser.parse_intermixed_args(arguments)
    if is_for_many(parsed):
        return fix_many(parsed)
    model = one_model(parsed.files, "together" in parsed)
    options, wanted = given_options(parsed, Settings), FixOptions(**given_options(parsed, FixOptions))
    check_fix_request(parsed.method, parsed.output, list(map(Path, paths_of(model))))
    if parsed.save_study:
        check_study_target(parsed.save_study, list(map(Path, paths_of(model))))
    if parsed.heights is None:
        return _fix(parsed, model, options, wanted, parsed.output)
    if parsed.save_study or options.keys() & {"height_mm", "scale"}:
        raise ToppleError("With --heights, leave out --height, --scale and --save-study, which are for one size.")
    return max(
        _fix(parsed, model, {**options, "height_mm": height}, wanted, path_for_height(parsed.output, height))
        for height in read_heights(parsed.heights)
    )


def _fix(parsed: Namespace, model: Any, options: Options, wanted: FixOptions, output: Path) -> int:
    """Fix the model at one size, say what came of it, and return the exit code."""
    name = name_of(model)
    try:
        before = evaluate_to_fix(open_study(model, options))
        outcome = run_fix(before, parsed.method, or_earlier_options(before, parsed.method, wanted), output)
        if parsed.save_study and outcome.proposal.reaches:
            save_study(outcome.study or outcome.unfixed, parsed.save_study, before.source.files)
    except ToppleError as error:
        return refuse(name, str(error), parsed.json)
    proposal, warnings = outcome.proposal, outcome.result.warnings
    again = options_for_checking(proposal.editable, output.suffix.lower())
    if parsed.json:
        facts = {
            "file": name,
            "method": parsed.method,
            "reached": proposal.reaches,
            "output": str(output) if proposal.reaches else None,
            "description": outcome.description,
            "fix": proposal.fix and proposal.fix.to_stored(),
            "added_g": proposal.added_grams,
            "pauses_mm": proposal.editable.check.body.pauses_mm if proposal.reaches else [],
            "pieces": printed_pieces(proposal.editable).count,
            "instead": outcome.instead and outcome.instead.method.key,
            "file_notes": outcome.file_notes,
            "warnings": warnings,
            "check_options": again,
            "result": outcome.result.to_dict(),
        }
        print(json.dumps(facts))
    elif proposal.reaches:
        lines = [outcome.description, f"Wrote {output}: {cost_and_gain(proposal)}.", *outcome.file_notes]
        lines += [f"Saved {parsed.save_study}."] if parsed.save_study else []
        lines += [f"To check it again, add: {quote_for_shell(again)}"] if again else []
        print("\n".join(map(printable, lines + [f"! {warning}" for warning in warnings])))
    if not proposal.reaches:
        remedy = f"--method {outcome.instead.method.key}" if outcome.instead else "another method or a lower target"
        size = f" at {options['height_mm']:g} mm" if parsed.heights else ""
        doubt = way_up_remark(before.suggestions)
        complain(f"{name}: {outcome.description} Nothing was written{size}; try {remedy}. {doubt}".strip())
    return int(not proposal.reaches)
