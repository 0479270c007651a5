"""Reads the sliced plates that Bambu Studio and OrcaSlicer keep in a 3MF file, as Metadata/plate_N.gcode."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from topple.files.gcode.reader import read_named_gcode
from topple.files.markup import parse_xml
from topple.files.refusals import check_bytes, cut_off, unsupported
from topple.geometry.mesh import Mesh, concatenate


def has_mesh(data: bytes) -> bool:
    """Return whether any model in a 3MF file has a triangle."""
    with _opened(data) as archive:
        models = (archive.read(path) for path in archive.namelist() if path.lower().endswith(".model"))
        return any(re.search(rb"[<:]triangle\s", each) for each in models)


def read_sliced_plates(data: bytes) -> Mesh | None:
    """Return what all the sliced plates of a 3MF file print, or None if it has none."""
    with _opened(data) as archive:
        paths = [each for each in archive.namelist() if each.lower().endswith(".gcode") and "/._" not in each]
        names = _object_names(archive)
        plates = {
            path: read_named_gcode(archive.read(path), names) for path in sorted(paths, key=lambda p: (len(p), p))
        }
    if len(plates) > 1:
        for path, mesh in plates.items():
            plate = path.rpartition("/")[2].rpartition(".")[0].replace("_", " ")
            objects = tuple(replace(each, name=f"{each.name} ({plate})") for each in mesh.objects)
            plates[path] = replace(mesh, objects=objects)
    return concatenate(list(plates.values())) if plates else None


def _object_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the name for each label of Bambu Studio's, whose G-code has only numbers."""
    if (path := "Metadata/slice_info.config") not in archive.namelist():
        return {}
    objects = parse_xml(archive.read(path)).iter("object")
    return {f"Object {each.get('identify_id')}": each.get("name", "") for each in objects}


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_bytes(sum(each.file_size for each in archive.infolist()))
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise cut_off("it is not a whole zip archive, as a 3MF file is") from error
    except RuntimeError as error:
        raise unsupported("encryption or an unusual compression") from error
