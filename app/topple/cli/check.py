"""`topple check`."""

import json
import re
from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from topple.analysis.settings.declared import Settings
from topple.analysis.verdict.result import Outcome, Result
from topple.cli import ERROR, refuse
from topple.cli.options import GroupedParser, add_options, given_options
from topple.cli.terminal import expand_patterns, printable, printing, show_progress
from topple.common.errors import ToppleError
from topple.common.saving import save
from topple.report.assumptions import suggestion_as_option, suggestion_sentences
from topple.report.loads import (
    CASE_COLUMNS,
    cases_in_brief,
    cells_of_case,
    mass_range_in_words,
    sentence_of_test,
    tests_in_brief,
)
from topple.report.sentences import (
    COLUMNS,
    TIPPING,
    explanation,
    headline,
    key_figures,
    model_figures,
    table_cells,
    tally,
    tipping_figures,
)
from topple.studies.batch import CheckTask, check_all, find_models
from topple.studies.targets import check_summary_targets

_ROW = "{:<12}{:>10}{:>14}{:>12}  {:<12}{}"


def run(arguments: list[str]) -> int:
    parser = GroupedParser("topple check", "FILE...", description="Say whether models stand.")
    parser.add_argument("files", nargs="+", metavar="FILE", help="models, studies, zips, or folders of models")
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true", help="print one JSON object a line")
    style.add_argument("--urdf", action="store_true", help="print a URDF <inertial> block for each")
    parser.add_argument("--jobs", type=int, metavar="N", help="files at a time (all cores)")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="write a page with pictures")
    parser.add_argument("--title", default="", metavar="TEXT", help="of the report")
    parser.add_argument("--author", default="", metavar="NAME", help="of the report")
    parser.add_argument("--case", metavar="NAME", help="check only this load case of a study")
    parser.add_argument("--csv", type=Path, metavar="OUT.csv", help="write a table")
    parser.add_argument("--parts-csv", type=Path, metavar="OUT.csv", help="write a table of the parts")
    parser.add_argument(
        "--exclude", action="append", default=[], metavar="PATTERN", help="pass over such files or folders"
    )
    add_options(parser, Settings)
    options = parser.parse_intermixed_args(arguments)
    given = given_options(options, Settings)
    found = find_models(expand_patterns(options.files), options.exclude)
    inputs = list(map(Path, found))
    files: Sequence[str | list[str]] = [found] if "together" in options and len(found) > 1 else found
    is_batch = len(files) > 1 or any(Path(each).is_dir() for each in options.files)
    task = CheckTask(given, with_pictures=bool(options.report), is_batch=is_batch, case=options.case)
    _check_options(options, inputs)
    as_table = len(files) > 1 and not (options.json or options.urdf)
    saying = partial(printing, may_stop=bool(options.csv or options.report or options.parts_csv))
    if as_table:
        with saying():
            print(_ROW.format(*COLUMNS, "File"), flush=True)
    outcomes = []
    with closing(_in_order(task, files, options.jobs)) as stream:
        for outcome in stream:
            outcomes.append(outcome)
            with saying():
                _print(outcome, options, as_table, is_alone=len(files) == 1)
    results = [outcome.result for outcome in outcomes]
    if as_table:
        with saying():
            print(tally(results), flush=True)
    if options.csv:
        from topple.report.table import csv_table

        save(options.csv, csv_table(outcomes), inputs)
    if options.parts_csv:
        from topple.report.table import parts_table

        save(options.parts_csv, parts_table(outcomes), inputs)
    if options.report:
        from topple.report.page import report_page

        save(options.report, report_page(outcomes, options.title, options.author), inputs)
    return max(ERROR if result is None else int(not result.passes) for result in results)


def _check_options(options: Namespace, inputs: list[Path]) -> None:
    if options.jobs is not None and options.jobs < 1:
        raise ToppleError(f"The number of jobs must be 1 or more, not {options.jobs}.")
    if (options.title or options.author) and not options.report:
        raise ToppleError("A title and an author are for a report; add --report OUT.html.")
    check_summary_targets([options.report, options.csv, options.parts_csv], inputs)


def _in_order(task: CheckTask, files: Sequence[str | list[str]], jobs: int | None) -> Generator[Outcome, None, None]:
    """Yield the outcomes in the order of the files, each as soon as those before it are known."""
    if len(files) == 1:
        yield task(files[0])
        return
    early: dict[int, Outcome] = {}
    given = 0
    try:
        show_progress(0, len(files))
        with closing(check_all(files, task, jobs)) as stream:
            for index, outcome in stream:
                early[index] = outcome
                show_progress(None, len(files))
                while given in early:
                    yield early.pop(given)
                    given += 1
                show_progress(given + len(early), len(files))
    finally:
        show_progress(None, len(files))


def _print(outcome: Outcome, options: Namespace, as_table: bool, is_alone: bool) -> None:
    if as_table:
        for result in outcome.rows:
            print(printable(_ROW.format(*table_cells(result), _name_in_table(outcome.file, result))), flush=True)
    if outcome.result is None:
        refuse(outcome.file, outcome.error, options.json)
    elif options.json:
        print(json.dumps(outcome.result.to_dict()), flush=True)
    elif options.urdf:
        for result in filter(None, outcome.rows_of_all_cases):
            is_plain = is_alone and not (result.object or result.case)
            print(result.to_urdf() if is_plain else _labelled_urdf(outcome.file, result), flush=True)
    elif not as_table:
        print(_full_text(outcome.result), flush=True)


def _labelled_urdf(file: str, result: Result) -> str:
    """Return the block under a comment that names it. XML allows no two hyphens together there."""
    name = re.sub("-(?=-)", "- ", printable(": ".join(filter(None, (file, result.case, result.object)))))
    return f"<!-- {name} -->\n{result.to_urdf()}"


def _name_in_table(file: str, result: Result | None) -> str:
    tries = " or ".join(map(suggestion_as_option, result.suggestions if result else ()))
    failed = ", ".join(each["test"] for each in (result.tests if result else ()) if not each["passed"])
    if result and result.cases:
        failed = ", ".join(each.case or "" for each in result.cases if not each.passes)
    said = [f"{file}: {result.object}" if result and result.object else file]
    said += filter(None, [mass_range_in_words(result) if result else ""])
    return "  ".join(said + [f"({words} {each})" for words, each in (("fails", failed), ("try", tries)) if each])


def _cases_text(cases: Sequence[Result]) -> str:
    rows = [(printable(name), *rest) for name, *rest in (CASE_COLUMNS, *map(cells_of_case, cases))]
    width = max(len(row[0]) for row in rows) + 2
    table = [f"{name:<{width}}{outcome:<14}{call}" for name, outcome, call in rows]
    return "\n\n".join([*map(_full_text, cases), "\n".join([*table, cases_in_brief(cases)])])


def _full_text(result: Result) -> str:
    if result.cases:
        return _cases_text(result.cases)
    name = ": ".join(filter(None, (result.file, result.case, result.object)))
    lines = [f"? {sentence}" for sentence in suggestion_sentences(result)]
    lines += [f"{name}: {headline(result).upper()}", explanation(result)]
    lines += filter(None, [tests_in_brief(result), mass_range_in_words(result)])
    tipping = [f"  {name:<17} {value}" for name, value in tipping_figures(result)]
    tipping += [f"  {sentence_of_test(each)}" for each in result.tests]
    lines += ["", TIPPING, *tipping] if tipping else []
    lines += ["", "The model", *(f"  {name:<18}{value}" for name, value in key_figures(result) + model_figures(result))]
    lines += [f"  ! {warning}" for warning in result.warnings]
    if len(result.objects) > 1:
        lines += ["", _ROW.format(*COLUMNS, "Object")]
        lines += [_ROW.format(*table_cells(each), each.object) for each in result.objects]
    return "\n".join(map(printable, lines))
