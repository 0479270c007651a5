"""`topple fix` for a folder, several files, or a zip of several."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
from typing import Any

from topple.analysis.settings.declared import Settings
from topple.cli import ERROR, complain
from topple.cli.options import given_options
from topple.cli.terminal import expand_patterns, printable, printing, show_progress
from topple.common.choices import EXPORT_FORMATS
from topple.common.errors import ToppleError
from topple.fixes.options import FixOptions
from topple.report.fix_sheet import Delivery, delivery_tally, result_in_brief
from topple.studies.batch import CheckTask, find_models
from topple.studies.batch_fixing import FixTask, FolderFix, without_earlier_results

_FOR_MANY, _FOR_ONE = ("format", "as_is", "exclude", "jobs"), ("save_study", "heights")


def add_options_for_many(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("many models, with a folder as OUT").add_argument
    add("--format", choices=[each[1:] for each in EXPORT_FORMATS], help="what to write (stl, or 3mf where needed)")
    add("--as-is", action="store_true", default=None, help="take no suggestion: turn, resize and leave out nothing")
    add("--exclude", action="append", metavar="PATTERN", help="pass over such files or folders")
    add("--jobs", type=int, metavar="N", help="files at a time (all cores)")


def is_for_many(parsed: Namespace) -> bool:
    """Return whether the command asks for a folder of fixed models. Refuses options that are for the other kind."""
    names, output = expand_patterns(parsed.files), parsed.output
    is_to_folder = output.is_dir() or output.suffix.lower() not in EXPORT_FORMATS
    has_folder = any(Path(each).is_dir() for each in names)
    if has_folder and not is_to_folder:
        raise ToppleError(f"A folder of models is written to a folder; give one in place of {output}.")
    is_one = "together" in parsed or not is_to_folder
    is_many = not is_one and (has_folder or output.is_dir() or len(find_models(names)) > 1)
    for name in _FOR_ONE if is_many else _FOR_MANY:
        if getattr(parsed, name, None) is not None:
            kind = "one model" if is_many else "many models, with a folder as the output"
            raise ToppleError(f"--{name.replace('_', '-')} is for {kind}; leave it out.")
    return is_many


def fix_many(parsed: Namespace) -> int:
    """Fix each model and say what came of it. Return 2 if one had an error, 1 if one is not ready, and otherwise 0."""
    if parsed.jobs is not None and parsed.jobs < 1:
        raise ToppleError(f"The number of jobs must be 1 or more, not {parsed.jobs}.")
    names, wanted = expand_patterns(parsed.files), FixOptions(**given_options(parsed, FixOptions))
    files = without_earlier_results(find_models(names, parsed.exclude or ()), names, parsed.output)
    if not files:
        raise ToppleError(f"The only models are those in {parsed.output}; give another folder.")
    check, suffix = CheckTask(given_options(parsed, Settings)), parsed.format and f".{parsed.format}"
    work = FolderFix(files, FixTask(check, parsed.method, wanted, suffix, not parsed.as_is), parsed.output)
    try:
        show_progress(0, len(files))
        with closing(work.run(parsed.jobs)) as stream:
            for done, deliveries in enumerate(stream, 1):
                show_progress(None, len(files))
                for delivery in deliveries:
                    with printing(may_stop=True):
                        _print(delivery, parsed.json)
                show_progress(done, len(files))
    finally:
        show_progress(None, len(files))
    if not parsed.json:
        with printing(may_stop=True):
            print(printable(f"{delivery_tally(work.deliveries)} Review them in {work.sheet}."), flush=True)
    return max(ERROR if each.error else int(not each.is_ready) for each in work.deliveries)


def _print(delivery: Delivery, as_json: bool) -> None:
    if not delivery.output:
        complain(f"{delivery.name}: {delivery.error or delivery.description}")
    if as_json:
        print(json.dumps(_facts(delivery)), flush=True)
        return
    line = f"{delivery.status:<11}{delivery.name}"
    if delivery.output and delivery.after:
        line += f" -> {delivery.output}  ({result_in_brief(delivery.after)})"
    print("\n".join(map(printable, [line, *(f"{'':<11}! {each}" for each in delivery.warnings)])), flush=True)


def _facts(delivery: Delivery) -> dict[str, Any]:
    if delivery.after is None:
        return {"file": delivery.file, "object": delivery.object, "error": delivery.error}
    return {
        "file": delivery.file,
        "object": delivery.object,
        "method": delivery.method,
        "reached": delivery.output is not None,
        "output": delivery.output and str(delivery.output),
        "preparation": delivery.preparation,
        "description": delivery.description,
        "pieces": delivery.pieces,
        "file_notes": delivery.file_notes,
        "warnings": delivery.warnings,
        "repairs": delivery.repairs,
        "check_options": delivery.check_options,
        "result": delivery.after.to_dict(),
    }
