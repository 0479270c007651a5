"""One self-contained HTML page, for one model or many. Everything that comes from a file is escaped."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from html import escape
from pathlib import Path

from topple import __version__
from topple.analysis.verdict.result import Outcome, Result
from topple.common.assets import RESOURCES
from topple.report.assumptions import suggestion_sentences
from topple.report.loads import (
    CASE_COLUMNS,
    JOINT_COLUMNS,
    PART_COLUMNS,
    TEST_COLUMNS,
    cases_in_brief,
    cells_of_case,
    cells_of_test,
    mass_range_in_words,
    part_rows,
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
    tone,
)


def report_page(outcomes: Sequence[Outcome], title: str = "", author: str = "") -> bytes:
    """Return the page. Assumptions that hold for every model stand once at the end, and others with their model.

    A study that is reported alone gives the title and the author, unless they are given here.
    """
    checked = [each.assumptions for whole in outcomes for each in whole.cases or [whole] if each.result] or [()]
    shared = [sentence for sentence in checked[0] if all(sentence in own for own in checked)]
    name = Path(outcomes[0].file).name if len(outcomes) == 1 else f"{len(outcomes):,} models"
    if len(outcomes) == 1:
        title, author = title or outcomes[0].title, author or outcomes[0].author
    body = [f"<p>By {escape(author)}</p>"] if author else []
    body += [_overview(outcomes)] if len(outcomes) > 1 else []
    for index, outcome in enumerate(outcomes):
        body += [_cases(index, outcome)] if outcome.cases else []
        body += [_section(f"{index}-{at}", each, shared) for at, each in enumerate(outcome.cases)]
        body += [] if outcome.cases else [_section(str(index), outcome, shared)]
    whole = f"{''.join(body)}<h2>Assumptions</h2>{html_list(shared)}"
    return html_page(title or f"{name}: stability", title or "Stability report", whole)


def html_page(title: str, heading: str, body: str) -> bytes:
    """Return a whole page in the report's style, which says when it was made and by what. Only `body` is HTML."""
    style = (RESOURCES / "styles" / "report.css").read_text(encoding="utf-8")
    made = f"Made on {datetime.now().astimezone():%Y-%m-%d at %H:%M %Z} with Topple {__version__}."
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style></head><body><h1>{escape(heading)}</h1>"
        f'<p class="muted">{escape(made)} It screens, and does not certify.</p>{body}</body></html>\n'
    ).encode(errors="backslashreplace")


def html_list(sentences: Iterable[str], kind: str = "") -> str:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return items and f'<ul class="{kind}">{items}</ul>'


def _overview(outcomes: Sequence[Outcome]) -> str:
    rows = []
    for index, outcome in enumerate(outcomes):
        cells = (*table_cells(outcome.result), tests_in_brief(outcome.result) if outcome.result else "")
        figures = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
        rows.append(f'<tr><td><a href="#model-{index}">{escape(outcome.file)}</a></td>{figures}</tr>')
    head = "".join(f"<th>{name}</th>" for name in ("File", *COLUMNS, ""))
    summary = tally([outcome.result for outcome in outcomes])
    return f'<p>{summary}</p><table class="overview"><thead><tr>{head}</tr></thead>{"".join(rows)}</table>'


def _cases(index: int, outcome: Outcome) -> str:
    results = [each.result for each in outcome.cases if each.result]
    table = _table(cases_in_brief(results), CASE_COLUMNS, [*map(cells_of_case, results)]) + _joints(outcome.cases[0])
    return f'<section id="model-{index}"><h2>{escape(outcome.file)}</h2>{_hashes(outcome.cases[0])}{table}</section>'


def _joints(outcome: Outcome) -> str:
    return _table("Joints, as placed with each at 0", JOINT_COLUMNS, outcome.joint_rows)


def _hashes(outcome: Outcome) -> str:
    return "".join(f'<p class="muted hash">SHA-256 of {escape(name)}: {each}</p>' for name, each in outcome.hashes)


def _section(anchor: str, outcome: Outcome, shared: Sequence[str]) -> str:
    result = outcome.result
    heading = f"Load case: {result.case}" if result and result.case else outcome.file
    start = f'<section class="model" id="model-{anchor}"><h2>{escape(heading)}</h2>'
    if result is None:
        return f'{start}<p class="verdict tips"><b>Not checked</b>{escape(outcome.error)}</p></section>'
    hashes = "" if result.case else _hashes(outcome)
    figures = _figures(key_figures(result)) + _figures(model_figures(result))
    objects = _table(
        "Objects", ("Object", *COLUMNS), [(each.object or "", *table_cells(each)) for each in result.objects]
    )
    parts = part_rows(result)
    blocks = [
        start + hashes,
        objects and f"{objects}<h3>{escape(result.object or '')}</h3>",
        html_list(suggestion_sentences(result), "warnings"),
        f'<p class="verdict {tone(result)}"><b>{headline(result)}</b>{escape(explanation(result))}</p>',
        html_list(result.warnings, "warnings"),
        html_list(each for each in outcome.assumptions if each not in shared),
        f'<div class="row">{outcome.pictures}</div><div class="row">{figures}</div>',
        "" if result.case else _joints(outcome),
        _tipping(outcome, result),
        f'<div class="row">{_inertia(result)}</div>',
        _table("Parts, each taken by itself", PART_COLUMNS, parts if len(parts) > 1 else []),
    ]
    return f"{''.join(blocks)}</section>"


def _tipping(outcome: Outcome, result: Result) -> str:
    """Return the one section on how far a model is from tipping; nothing if it tips and has no tests."""
    tests = _table(f"Tests. {tests_in_brief(result)}", TEST_COLUMNS, [cells_of_test(each) for each in result.tests])
    angles = [(side, f"{lift:.1f}°", f"{tip:.1f}°") for side, lift, tip in outcome.by_direction]
    by_direction = _table("", ("Tilted towards", "A foot lifts at", "It topples at"), angles)
    limit = mass_range_in_words(result)
    blocks = [
        limit and f"<p>{escape(limit)}</p>",
        by_direction and f'<div class="row">{_figures(tipping_figures(result))}{by_direction}</div>',
        tests,
        outcome.workings,
    ]
    return f"<h3>{TIPPING}</h3>{''.join(blocks)}" if any(blocks) else ""


def _figures(figures: Iterable[tuple[str, str]]) -> str:
    rows = "".join(f"<tr><th>{name}</th><td>{escape(value)}</td></tr>" for name, value in figures)
    return f"<table>{rows}</table>"


def _inertia(result: Result) -> str:
    largest = max(result.principal_moments_kg_m2)

    def numbers(row: Iterable[float]) -> list[str]:
        return [f"{each:.4g}" if abs(each) > 1e-9 * largest else "0" for each in row]

    rows = [(axis, *numbers(row)) for axis, row in zip("XYZ", result.inertia_kg_m2, strict=True)]
    rows.append(("Principal", *numbers(result.principal_moments_kg_m2)))
    return _table("Inertia about the centre of mass, in kg m²", ("", *"XYZ"), rows)


def _table(title: str, columns: Iterable[str], rows: Sequence[Iterable[str]]) -> str:
    """Return a table under its title, or nothing if it has no rows."""
    head = "".join(f"<th>{name}</th>" for name in columns)
    body = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    body = body.replace("<td>Failed</td>", '<td class="failed">Failed</td>')
    caption = title and f"<caption>{escape(title)}</caption>"
    return body and f'<table class="overview">{caption}<thead><tr>{head}</tr></thead>{body}</table>'
