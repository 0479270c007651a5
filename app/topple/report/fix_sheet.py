"""The sheet for reviewing a batch of fixed models: one HTML page. Everything that comes from a file is escaped."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from topple.analysis.verdict.result import Result
from topple.common.number_format import format_count, format_length, format_mass
from topple.report.page import html_list, html_page
from topple.report.sentences import headline


@dataclass(frozen=True)
class Delivery:
    """What came of making one model, or one object of a file, ready to print."""

    file: str
    object: str | None = None
    error: str = ""  # Why it could not be worked on at all.
    method: str = ""
    output: Path | None = None  # None if nothing was written.
    preparation: tuple[str, ...] = ()  # A sentence or two for each suggestion that was taken.
    description: str = ""
    file_notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()  # Routine ones, which are kept apart so that the warnings stand out.
    pieces: int = 0
    before: Result | None = None  # As the file has it.
    after: Result | None = None
    pictures: tuple[bytes, ...] = ()  # PNGs: before, after, and after from the other side.
    check_options: tuple[str, ...] = ()  # With which `topple check` gives `after` for the written file.
    check_settings: Mapping[str, Any] = field(default_factory=dict)  # The same, by their Python keywords.

    @property
    def name(self) -> str:
        return f"{self.file}: {self.object}" if self.object else self.file

    @property
    def is_ready(self) -> bool:
        """Whether it was written, and is one piece."""
        return self.output is not None and self.pieces == 1

    @property
    def remark(self) -> str:
        """Its warnings, or else why it was not written."""
        return " ".join(self.warnings) if self.output else f"Not written. {self.error or self.description}"

    @property
    def status(self) -> str:
        if self.output:
            return "Ready" if self.is_ready else "In pieces"
        return "Error" if self.error else "Not fixed"


def delivery_tally(deliveries: Sequence[Delivery]) -> str:
    """Return a sentence that counts the models that are ready, and the others."""
    ready, written = [each for each in deliveries if each.is_ready], sum(bool(each.output) for each in deliveries)
    said = f"{len(ready):,} of {format_count(len(deliveries), 'model')} ready to print"
    said += f", {warned:,} with warnings" if (warned := sum(bool(each.warnings) for each in ready)) else ""
    others = (written - len(ready), "in pieces"), (len(deliveries) - written, "not written")
    return said + "".join(f"; {number:,} {words}" for number, words in others if number) + "."


def result_in_brief(result: Result) -> str:
    """Return a verdict with its tip angle, the height and the mass."""
    angle = "" if result.tip_angle_deg is None else f", tips at {result.tip_angle_deg:.1f}°"
    verdict = headline(result, brief=True) + angle
    return f"{verdict} · {format_length(result.height_mm, 3)} · {format_mass(result.mass_g)}"


def fix_sheet(deliveries: Sequence[Delivery]) -> bytes:
    """Return the page. The models that are not ready come first."""
    sections = "".join(map(_section, sorted(deliveries, key=lambda each: each.is_ready)))
    return html_page("Models to print", "Models to print", f"<p>{delivery_tally(deliveries)}</p>{sections}")


def _section(delivery: Delivery) -> str:
    tone = "stands" if delivery.is_ready else "precarious" if delivery.output else "tips"
    title = (delivery.output or Path(delivery.file)).name
    summary = result_in_brief(delivery.after) if delivery.output and delivery.after else "Nothing was written."
    done = [delivery.error, *delivery.preparation, delivery.description, *delivery.file_notes]
    before = f"Before: {result_in_brief(delivery.before)}" if delivery.before else ""
    after = "After" if delivery.output else "The nearest it came"
    repairs = html_list(delivery.repairs)
    repairs = repairs and f"<details><summary>Routine repairs</summary>{repairs}</details>"
    figures = "".join(
        f'<figure><img alt="{escape(caption)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        for png, caption in zip(delivery.pictures, (before, after, "From the other side"), strict=False)
    )
    return (
        f'<section class="delivery"><h2>{escape(title)} <small class="muted">{escape(delivery.name)}</small></h2>'
        f'{figures}<div><p class="verdict {tone}"><b>{delivery.status}</b>{escape(summary)}</p>'
        f"{html_list(filter(None, done))}{html_list(delivery.warnings, 'warnings')}{repairs}</div></section>"
    )
