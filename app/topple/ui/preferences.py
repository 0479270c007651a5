"""Remembers preferences between runs. A damaged or missing value is read as its default."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QStandardPaths

from topple.common.errors import ToppleError
from topple.common.saving import save

T = TypeVar("T")
_MOST_RECENT = 10


def config_folder() -> Path:
    """Return Topple's folder in the user's configuration directory."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation), "topple")


class Preferences:
    """A store of values by key, kept as preferences.json in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "preferences.json"

    def get(self, key: str, default: T) -> T:
        """Return the stored value, or `default` if there is none of the same type."""
        value: T = self._read().get(key, default)
        return value if type(value) is type(default) else default

    def set(self, key: str, value: object) -> None:
        """Store a value at once. A failure to write is ignored."""
        # Read afresh, so that two windows keep each other's changes. A read-only home is no reason to stop.
        with suppress(OSError, ToppleError):
            self.folder.mkdir(parents=True, exist_ok=True)
            save(self._path, json.dumps({**self._read(), key: value}, indent=1).encode())

    def recent_files(self) -> list[Path]:
        """Return the files that were last opened or saved, the latest first."""
        return [Path(name) for name in self.get("recent", list[object]()) if isinstance(name, str)]

    def add_recent_file(self, path: Path) -> None:
        self.set("recent", [*map(str, dict.fromkeys([path.absolute(), *self.recent_files()]))][:_MOST_RECENT])

    def _read(self) -> dict[str, Any]:
        try:
            stored = json.loads(self._path.read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        return stored if isinstance(stored, dict) else {}
