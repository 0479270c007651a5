"""One self-contained HTML page, for one model or many. Everything that comes from a file is escaped."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from html import escape
from pathlib import Path

from topple import __version__
from topple.analysis.result import Outcome, Result
from topple.common.assets import RESOURCES
from topple.report.assumptions import suggestion_sentences
from topple.report.sentences import COLUMNS, all_figures, explanation, headline, table_cells, tally, tone


def report_page(outcomes: Sequence[Outcome]) -> bytes:
    """Return the page. Assumptions that hold for every model stand once at the end, and others with their model."""
    checked = [outcome.assumptions for outcome in outcomes if outcome.result] or [()]
    shared = [sentence for sentence in checked[0] if all(sentence in own for own in checked)]
    title = Path(outcomes[0].file).name if len(outcomes) == 1 else f"{len(outcomes):,} models"
    body = [_overview(outcomes)] if len(outcomes) > 1 else []
    body += [_section(index, outcome, shared) for index, outcome in enumerate(outcomes)]
    return html_page(
        f"{title}: stability", f"<h1>Stability report</h1>{''.join(body)}<h2>Assumptions</h2>{html_list(shared)}"
    )


def html_page(title: str, body: str) -> bytes:
    """Return a whole page in the report's style. `body` is HTML, and `title` is text."""
    style = (RESOURCES / "styles" / "report.css").read_text(encoding="utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style></head><body>{body}"
        f"<footer>Made with Topple {__version__} on {datetime.now().astimezone():%Y-%m-%d at %H:%M %Z}. "
        "It screens, and does not certify.</footer></body></html>\n"
    ).encode(errors="backslashreplace")


def _overview(outcomes: Sequence[Outcome]) -> str:
    rows = []
    for index, outcome in enumerate(outcomes):
        figures = "".join(f"<td>{escape(cell)}</td>" for cell in table_cells(outcome.result))
        rows.append(f'<tr><td><a href="#model-{index}">{escape(outcome.file)}</a></td>{figures}</tr>')
    head = "".join(f"<th>{name}</th>" for name in ("File", *COLUMNS))
    summary = tally([outcome.result for outcome in outcomes])
    return f'<p>{summary}</p><table class="overview"><tr>{head}</tr>{"".join(rows)}</table>'


def _section(index: int, outcome: Outcome, shared: Sequence[str]) -> str:
    start, result = f'<section id="model-{index}"><h2>{escape(outcome.file)}</h2>', outcome.result
    if result is None:
        return f'{start}<p class="verdict tips"><b>Not checked</b>{escape(outcome.error)}</p></section>'
    tables = "".join(
        "<table>" + "".join(f"<tr><th>{name}</th><td>{escape(value)}</td></tr>" for name, value in figures) + "</table>"
        for figures in all_figures(result)
    )
    return (
        f"{start}{_objects_table(result)}{html_list(suggestion_sentences(result), 'warnings')}"
        f'<p class="verdict {tone(result)}"><b>{headline(result)}</b>{escape(explanation(result))}</p>'
        f'{html_list(result.warnings, "warnings")}<div class="row">{outcome.pictures}</div>'
        f'<div class="row">{tables}</div>'
        f"{html_list(each for each in outcome.assumptions if each not in shared)}</section>"
    )


def _objects_table(result: Result) -> str:
    """Return a row for each object and the name of the one that the rest is about, or nothing for one body."""
    if not result.objects:
        return ""
    head = "".join(f"<th>{name}</th>" for name in ("Object", *COLUMNS))
    rows = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in (each.object or "", *table_cells(each))) + "</tr>"
        for each in result.objects
    )
    return f'<table class="overview"><tr>{head}</tr>{rows}</table><h3>{escape(result.object or "")}</h3>'


def html_list(sentences: Iterable[str], kind: str = "") -> str:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return items and f'<ul class="{kind}">{items}</ul>'
