"""SciPy's Qhull is loaded by itself, as importing `scipy.spatial` takes longer than to check most models.

That import brings in sparse matrices, special functions and much else that a hull does not need.
"""

import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

_COMPILED_MODULES = ("scipy.linalg.cython_lapack", "scipy.spatial._qhull")  # The second imports the first.


@cache
def load_qhull() -> ModuleType:
    """Return a module that has `ConvexHull` and `QhullError`, the very classes that `scipy.spatial` offers.

    The short way is taken only if no other thread runs, as one that imports SciPy could meet a half-loaded module.
    """
    is_alone = threading.current_thread() is threading.main_thread() and threading.active_count() == 1
    if is_alone and "scipy.spatial" not in sys.modules:
        with suppress(Exception):  # Another version of SciPy may be laid out differently. Then it is only slower.
            module = _load_without_packages(_COMPILED_MODULES)
            if hasattr(module, "ConvexHull") and hasattr(module, "QhullError"):
                return module
    return import_module("scipy.spatial")


def _load_without_packages(names: tuple[str, ...]) -> ModuleType:
    """Load modules of SciPy's subpackages without running the subpackages, and return the last.

    They are not left in `sys.modules`, so a later import of a subpackage binds them as it always does.
    """
    root, added = Path(import_module("scipy").__path__[0]), []
    try:
        for name in names:
            if name not in sys.modules:
                spec = PathFinder.find_spec(name, [str(root / name.split(".")[1])])
                if spec is None or spec.loader is None:
                    raise ModuleNotFoundError(name)
                sys.modules[name] = module_from_spec(spec)
                added.append(name)
                spec.loader.exec_module(sys.modules[name])
        return sys.modules[names[-1]]
    finally:
        for name in added:
            if name.rpartition(".")[0] not in sys.modules:
                sys.modules.pop(name, None)
