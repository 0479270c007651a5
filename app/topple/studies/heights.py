"""One model at several heights, each with its fixes worked out for it and in a file of its own."""

import re
from collections.abc import Sequence
from pathlib import Path

from topple.analysis.settings.declared import Settings
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.saving import unused_path
from topple.common.units import read_quantity
from topple.studies.edits import as_it_stands, edit_study
from topple.studies.evaluate import Opened, evaluate_study
from topple.studies.fixing import export_study

_MOST_HEIGHTS = 20


def read_heights(text: str) -> list[float]:
    """Return the millimetres in a list such as "32, 75, 6 in", once each."""
    heights = [read_quantity(each.strip(), "mm") for each in re.split("[,;]", text) if each.strip()]
    if not 0 < len(heights) <= _MOST_HEIGHTS:
        raise ToppleError(f"Give from 1 to {_MOST_HEIGHTS} heights, with commas between them, such as 32,75,150.")
    return list(dict.fromkeys(Settings.checked({"height_mm": each})["height_mm"] for each in heights))


def path_for_height(path: Path, height_mm: float) -> Path:
    """Return the name of the file for one height. The user has not named it, so it is none that exists."""
    return unused_path(path.with_stem(f"{path.stem}-{height_mm:g}mm"))


def export_heights(opened: Opened, heights_mm: Sequence[float], path: Path) -> str:
    """Write the study at each height, and return what was written and what to know. One failure stops no other."""
    written, said = list[str](), dict[str, list[str]]()
    for height in heights_mm:
        checkpoint(f"Exporting at {height:g} mm")
        try:
            changes = as_it_stands(opened.study, opened.source, {"height_mm": height})
            study = edit_study(opened.study, opened.source, changes)
            remarks = export_study(evaluate_study(study, opened.source), own := path_for_height(path, height))
            written.append(own.name)
        except ToppleError as error:
            remarks = [f"Nothing was written. {error}"]
        for remark in dict.fromkeys(remarks):
            said.setdefault(remark, []).append(f"{height:g}")
    sentences = [f"Saved {', '.join(written)} in {path.parent}."] if written else []
    sentences += [f"At {', '.join(at)} mm: {remark}" for remark, at in said.items() if len(at) < len(heights_mm)]
    return " ".join([*sentences, *(remark for remark, at in said.items() if len(at) == len(heights_mm))])
