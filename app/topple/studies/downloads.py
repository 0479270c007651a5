"""What a zip opens as: one model, a kit, or several models."""

from pathlib import Path
from typing import NamedTuple

from topple.common.errors import ToppleError
from topple.common.zips import name_in_zip
from topple.files.archives import models_in_zip, unpack


class Download(NamedTuple):
    """The models in a zip, as paths that go through it."""

    models: tuple[Path, ...]
    is_kit: bool  # They are several, and fit together as one figure.

    @property
    def is_one_model(self) -> bool:
        return self.is_kit or len(self.models) == 1


def look_into(archive: Path, together: bool = False) -> Download:
    """Return what a zip holds. With `together`, several models are a kit whether or not they fit."""
    from topple.analysis.shape.kits import are_few_stl_files, is_kit

    sizes = models_in_zip(archive)
    models = tuple(sizes)
    if together or not are_few_stl_files(models, sum(sizes.values())):
        return Download(models, together and len(models) > 1)
    try:
        unpacked = unpack(models)
    except ToppleError:  # The table then says which of them is at fault.
        return Download(models, False)
    return Download(models, is_kit(unpacked.paths))


def one_model_in(archive: Path, together: bool) -> tuple[Path, ...]:
    """Return the file of a zip's model, or the files of its kit. Raises ToppleError if it holds several models."""
    download = look_into(archive, together)
    if not download.is_one_model:
        raise ToppleError(
            f"The zip holds {len(download.models):,} models; name one, as in "
            f"{archive.name}/{name_in_zip(download.models[0])}, or take them together."
        )
    return download.models
