"""Refusing an output before the work is done: one that cannot be written, or that would replace something."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from topple.common.choices import MODEL_SUFFIXES, STUDY_SUFFIX, ZIP_SUFFIX
from topple.common.errors import ToppleError
from topple.common.saving import check_target
from topple.common.zips import on_disk


def check_summary_targets(targets: Iterable[Path | None], inputs: Collection[Path]) -> None:
    """Refuse the names of reports and tables, any of which may be None, if they cannot all be used."""
    given = [target for target in targets if target]
    if len({target.resolve() for target in given}) < len(given):
        raise ToppleError("The report and the table need different names.")
    for target in given:
        check_summary_target(target, inputs)


def check_summary_target(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a name for a report or a table that is like a model's or a study's, or that the inputs need."""
    if (suffix := target.suffix.lower()) in (*MODEL_SUFFIXES, STUDY_SUFFIX, ZIP_SUFFIX):  # As in `--csv *.stl`.
        kind = "study" if suffix == STUDY_SUFFIX else "model"
        raise ToppleError(f"{target} is named like a {kind}; give a name that ends in .html or .csv.")
    check_target(target, files_read_for(inputs))


def files_read_for(inputs: Iterable[Path]) -> Iterator[Path]:
    """Yield every file that checking or drawing the inputs reads: each itself, a study's model, and side files."""
    from topple.files.colours.read import appearance_files
    from topple.files.read import side_files
    from topple.studies.study_file import load_study

    for path in inputs:
        yield on_disk(path)
        if path.suffix.lower() == STUDY_SUFFIX:
            with suppress(ToppleError):
                for model in load_study(path).study.files:
                    yield from (model, *side_files(model), *appearance_files(model))
        yield from (*side_files(path), *appearance_files(path))
