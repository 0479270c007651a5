"""One self-contained HTML page, for one model or many. Everything that comes from a file is escaped."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from html import escape
from pathlib import Path

from topple import __version__
from topple.analysis.verdict.result import Outcome, Result
from topple.common.assets import RESOURCES
from topple.report.assumptions import suggestion_sentences
from topple.report.loads import PART_COLUMNS, TEST_COLUMNS, cells_of_test, part_rows, tests_in_brief
from topple.report.sentences import COLUMNS, all_figures, explanation, headline, table_cells, tally, tone


def report_page(outcomes: Sequence[Outcome]) -> bytes:
    """Return the page. Assumptions that hold for every model stand once at the end, and others with their model."""
    checked = [outcome.assumptions for outcome in outcomes if outcome.result] or [()]
    shared = [sentence for sentence in checked[0] if all(sentence in own for own in checked)]
    title = Path(outcomes[0].file).name if len(outcomes) == 1 else f"{len(outcomes):,} models"
    body = [_overview(outcomes)] if len(outcomes) > 1 else []
    body += [_section(index, outcome, shared) for index, outcome in enumerate(outcomes)]
    return html_page(
        f"{title}: stability", "Stability report", f"{''.join(body)}<h2>Assumptions</h2>{html_list(shared)}"
    )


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


def _section(index: int, outcome: Outcome, shared: Sequence[str]) -> str:
    start, result = f'<section class="model" id="model-{index}"><h2>{escape(outcome.file)}</h2>', outcome.result
    if result is None:
        return f'{start}<p class="verdict tips"><b>Not checked</b>{escape(outcome.error)}</p></section>'
    hashes = "".join(f'<p class="muted hash">SHA-256 of {escape(name)}: {each}</p>' for name, each in outcome.hashes)
    figures = "".join(
        "<table>" + "".join(f"<tr><th>{name}</th><td>{escape(value)}</td></tr>" for name, value in figures) + "</table>"
        for figures in all_figures(result)
    )
    objects = _table(
        "Objects", ("Object", *COLUMNS), [(each.object or "", *table_cells(each)) for each in result.objects]
    )
    angles = [(side, f"{lift:.1f}°", f"{tip:.1f}°") for side, lift, tip in outcome.by_direction]
    parts = part_rows(result)
    blocks = [
        start + hashes,
        objects and f"{objects}<h3>{escape(result.object or '')}</h3>",
        html_list(suggestion_sentences(result), "warnings"),
        f'<p class="verdict {tone(result)}"><b>{headline(result)}</b>{escape(explanation(result))}</p>',
        _tests(result),
        html_list(result.warnings, "warnings"),
        f'<div class="row">{outcome.pictures}</div><div class="row">{figures}</div><div class="row">',
        _table("Tilt by direction", ("Towards", "A foot lifts at", "It topples at"), angles),
        _inertia(result) + "</div>",
        _table("Parts, each taken by itself", PART_COLUMNS, parts if len(parts) > 1 else []),
        html_list(each for each in outcome.assumptions if each not in shared),
    ]
    return f"{''.join(blocks)}</section>"


def _tests(result: Result) -> str:
    table = _table(f"Tests. {tests_in_brief(result)}", TEST_COLUMNS, [cells_of_test(each) for each in result.tests])
    return table.replace("<td>Failed</td>", '<td class="failed">Failed</td>')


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
    return (
        body
        and f'<table class="overview"><caption>{escape(title)}</caption><thead><tr>{head}</tr></thead>{body}</table>'
    )
