"""Each test has a process of its own, in which SciPy has not been imported yet."""

import subprocess
import sys

START = """
import itertools, sys, threading
from topple.common import scipy_parts

def weigh_a_cube():
    hull = scipy_parts.load_qhull().ConvexHull(list(itertools.product([0, 2], repeat=3)))
    assert round(hull.volume, 9) == 8
"""


def run(script):
    result = subprocess.run([sys.executable, "-c", START + script], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_a_hull_needs_no_subpackage_and_leaves_scipy_whole():
    run("""
weigh_a_cube()
assert not [name for name in sys.modules if name.startswith(("scipy.spatial", "scipy.linalg", "scipy.sparse"))]
import scipy.linalg.cython_lapack, scipy.spatial
assert scipy.spatial.ConvexHull is scipy_parts.load_qhull().ConvexHull
assert scipy.spatial.QhullError is scipy_parts.load_qhull().QhullError
assert scipy.linalg.cython_lapack.__pyx_capi__
assert len(scipy.spatial.Delaunay([[0, 0], [1, 0], [0, 1], [2, 2]]).simplices) == 2
""")


def test_another_layout_of_scipy_is_imported_in_the_ordinary_way():
    run("""
scipy_parts._COMPILED_MODULES = ("scipy.linalg.cython_lapack", "scipy.spatial._moved")
weigh_a_cube()
assert scipy_parts.load_qhull() is sys.modules["scipy.spatial"]
""")


def test_beside_other_threads_scipy_is_imported_in_the_ordinary_way():
    run("""
threading.Thread(target=threading.Event().wait, daemon=True).start()
weigh_a_cube()
assert scipy_parts.load_qhull() is sys.modules["scipy.spatial"]
""")
