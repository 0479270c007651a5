"""Finds the files that a model names, such as textures. They are sought only in or below its folder, or in its zip."""

import os
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from unicodedata import normalize
from urllib.parse import unquote

from topple.files.archives import origin_of, unpack_other_appearance
from topple.geometry.appearance import Texture, Wrap

MAX_SIDE_BYTES = 128 << 20  # Of one file.
MAX_TOTAL_BYTES = 512 << 20  # Of all that one model names.
_MOST_FOLDERS = 500  # A model may lie at the top of a whole disk.
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg")
_COLOUR_ROLES = ("albedo", "diffuse", "basecolor", "base_color", "albedotransparency", "color")


class SideFiles:
    """The folder of one model, with remarks on what was sought there in vain."""

    def __init__(self, model: Path) -> None:
        self.model, self.folder = model, model.parent
        self._origin = origin_of(model)  # Asked now, as a child process would not know.
        self.remarks: list[str] = []
        self._contents: dict[Path, bytes] = {}

    def find(self, name: str) -> Path | None:
        """Return the file that a name means, in any case of letters. A path that leads nowhere gives its last part."""
        return self._find_below(name) or (self._whole_zip._find_below(name) if self._whole_zip else None)

    @cached_property
    def _whole_zip(self) -> "SideFiles | None":
        """The side files from the top of the zip that the model came out of, if it did."""
        if not self._origin:
            return None
        unpack_other_appearance(self._origin)
        return SideFiles(self._origin.top / self.model.name)

    def _find_below(self, name: str) -> Path | None:
        spellings = [PurePosixPath(each.strip().strip('"').replace("\\", "/")) for each in (name, unquote(name))]
        for path in spellings:
            if not (path.is_absolute() or ".." in path.parts or ":" in str(path)) and self._holds(self.folder / path):
                return self.folder / path
        names = [_folded(path.name) for path in spellings]
        if not names[0].endswith(".mtl"):  # Sites convert images, and leave the model as it was.
            names += [_folded(path.stem) + suffix for path in spellings for suffix in _IMAGE_SUFFIXES]
        wanted = [_folded(part) for part in reversed(spellings[0].parts)]

        def shared_ending(path: Path) -> int:
            return sum(_folded(part) == each for part, each in zip(reversed(path.parts), wanted, strict=False))

        found = (max(filter(self._holds, self._by_name.get(n, ())), key=shared_ending, default=None) for n in names)
        return next(filter(None, found), None)

    def read(self, name: str, kind: str) -> bytes | None:
        """Return the bytes of a named file, or None with a remark. `kind` says what it is, such as "texture"."""
        said = f"The {kind} {short_name(name)}"
        if not (path := self.find(name)):
            in_zip = "is not in the zip, or is damaged or too large; unpack the model, and put it in the same folder"
            loose = "is not in the model's folder or below; put it there"
            self.remarks.append(f"{said} {in_zip if self._whole_zip else loose}.")
            return None
        if path not in self._contents:
            try:
                room = min(MAX_SIDE_BYTES, MAX_TOTAL_BYTES - sum(map(len, self._contents.values())))
                if path.stat().st_size > room:
                    self.remarks.append(f"{said} is too large to show; save it smaller.")
                    return None
                self._contents[path] = path.read_bytes()
            except OSError as error:
                self.remarks.append(f"{said} cannot be opened ({error.strerror}).")
                return None
        return self._contents[path]

    def texture(self, name: str, wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")) -> Texture | None:
        """Return the texture in a named file, or None with a remark."""
        data = self.read(name, "texture")
        return None if data is None else Texture(short_name(name), data, wrap)

    def unnamed_texture(self, material: str, is_only_one: bool) -> Texture | None:
        """Return the image that goes by a material's name, or by the model's if that has one material.

        Some sites hand out a model that names no image, with its textures in files such as Helmet_albedo.jpg.
        """
        owners = [material, *([self.model.stem] if is_only_one else [])]
        names = (f"{owner}_{role}.png" for owner in owners if owner for role in _COLOUR_ROLES)
        return next((self.texture(name) for name in names if self.find(name)), None)

    def _holds(self, path: Path) -> bool:
        """Return whether a path is a file that is inside the folder, also once links are followed."""
        try:
            return path.is_file() and path.resolve().is_relative_to(self.folder.resolve())
        except (OSError, ValueError):
            return False

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """The files in the nearest folders, by their folded names, the nearest first."""
        found, folders = dict[str, list[Path]](), [self.folder]
        for folder in islice(folders, _MOST_FOLDERS):
            _, inner, names = next(os.walk(folder), ("", [], []))
            folders += [folder / n for n in sorted(inner) if n[0] != "." and not (folder / n).is_symlink()]
            for name in sorted(names):
                for spelling in {name, unquote(name)}:
                    found.setdefault(_folded(spelling), []).append(folder / name)
        return found


def short_name(name: str) -> str:
    """Return the last part of a path that was written on any system."""
    return PurePosixPath(unquote(name).strip().strip('"').replace("\\", "/")).name[:100]


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()
