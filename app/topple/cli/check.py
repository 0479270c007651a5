"""`topple check`."""

import json
from argparse import ArgumentParser

from topple.checking import check_model
from topple.cli import ERROR, complain, printable
from topple.cli.options import add_model_options, settings_from
from topple.errors import ToppleError
from topple.model import open_model
from topple.result import Result
from topple.words import HEADLINES, explanation, key_figures, model_figures


def run(arguments: list[str]) -> int:
    parser = ArgumentParser("topple check", description="Say whether models stand.")
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    add_model_options(parser)
    options = parser.parse_intermixed_args(arguments)
    settings = settings_from(options)
    code = 0
    for file in options.files:
        try:
            result = check_model(open_model(file, settings), settings).result
        except ToppleError as error:
            complain(f"{file}: {error}")
            if options.json:
                print(json.dumps({"file": file, "error": str(error)}))
            code = ERROR
        else:
            print(json.dumps(result.to_dict()) if options.json else in_full(result))
            code = max(code, not result.stands)
    return int(code)


def in_full(result: Result) -> str:
    lines = [f"{result.file}: {HEADLINES[result.verdict].upper()}", explanation(result), ""]
    lines += [f"  {name:<16}{value}" for name, value in key_figures(result) + model_figures(result)]
    lines += [f"  ! {warning}" for warning in result.warnings]
    return "\n".join(map(printable, lines))
