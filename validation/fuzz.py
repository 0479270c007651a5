"""Fuzz Topple's own parsers with atheris. Arguments go to libFuzzer, such as -max_total_time=600.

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

with atheris.instrument_imports(include=["topple"]):
    from topple import ToppleError
    from topple.analysis.posing import posed_mesh
    from topple.files import gltf_clips  # noqa: F401
    from topple.files.read import FORMATS, parse_mesh
    from topple.hanoi.notation import read_moves

    for file_format in FORMATS:  # Only what is imported here is instrumented.
        file_format.load_reader()

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
SEEDS = [
    *import_module("model_files").seeds(),
    ("moves", b"1. Move disk 1 from A to C\n(0, 1)\nA->B"),
    (".glb", import_module("animated_files").crane()),
]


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
        atheris.Setup([sys.argv[0], corpus, "-timeout=10", "-max_total_time=120", *sys.argv[1:]], one_input)
        atheris.Fuzz()
