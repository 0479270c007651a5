"""Where the icons, shaders, styles and samples are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = _PACKAGE.parents[1]

# A wheel carries the resources inside the package; a checkout has them at its top.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _CHECKOUT) / "resources"
