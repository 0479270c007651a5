"""Fuzz Topple's own parsers with atheris. Arguments go to libFuzzer, such as -max_total_time=600.

With `lists` as the first argument, it fuzzes the reader of move lists, which would otherwise take all the time.
The first byte picks the format. Anything but a mesh or a ToppleError is a finding, as is a slow or large run.
"""

import contextlib
import io
import sys
import tempfile
import zipfile
from importlib import import_module
from pathlib import Path

import atheris

# atheris never frees the result of a comparison, and those of the picture of G-code are large arrays.
with atheris.instrument_imports(include=["topple"], exclude=["topple.files.gcode.picture"]):
    from topple import ToppleError
    from topple.analysis.shape.posing import posed_mesh
    from topple.files import gltf_clips  # noqa: F401
    from topple.files.read import FORMATS, parse_mesh
    from topple.hanoi.notation import read_moves

    for file_format in FORMATS:  # Only what is imported here is instrumented.
        file_format.load_reader()

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
FUZZES_LISTS = sys.argv[1:2] == ["lists"]
MODELS = [*import_module("model_files").seeds(), (".glb", import_module("animated_files").crane())]
LISTS = [("moves", b"1. Move disk 1 from A to C\n(0, 1)\nA->B"), ("moves", b"A=[2, 1] B=[] C=[]\nA=[2] B=[] C=[1]")]
SEEDS = LISTS if FUZZES_LISTS else MODELS


def one_input(data):
    """Parse one fuzzed input. Any exception but ToppleError escapes, and is a finding."""
    suffix, data = SEEDS[data[0] % len(SEEDS)][0] if data else ".stl", data[1:]
    if suffix == ".3mf":  # The XML is mutated; a mutated archive would only fail its checksum.
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr("3D/3dmodel.model", data)
        data = buffer.getvalue()
    with contextlib.suppress(ToppleError):
        if suffix == "moves":
            read_moves(data.decode(errors="replace"))
        else:
            mesh = parse_mesh(data, suffix)
            for clip in mesh.clips:
                posed_mesh(mesh, clip, clip.duration_s / 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for index, (suffix, seed) in enumerate(SEEDS):
            inner = zipfile.ZipFile(io.BytesIO(seed)).read("3D/3dmodel.model") if suffix == ".3mf" else seed
            Path(corpus, str(index)).write_bytes(bytes([index]) + inner)
        atheris.Setup(
            [sys.argv[0], corpus, "-timeout=10", "-max_total_time=120", *sys.argv[1 + FUZZES_LISTS :]], one_input
        )
        atheris.Fuzz()
