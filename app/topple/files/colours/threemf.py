"""Reads the base materials, colour groups and textures of a 3MF file."""

import io
import zipfile
import zlib
from functools import cache
from xml.etree.ElementTree import Element

import numpy as np

from topple.files.colours.side_files import MAX_SIDE_BYTES, SideFiles, short_name
from topple.files.refusals import MALFORMED
from topple.files.scene import joined_appearance
from topple.files.threemf import Model, Package, normalise_path
from topple.geometry.appearance import Appearance, Texture, Wrap, from_top
from topple.geometry.arrays import Floats, Ints

_WRAPS: dict[str, Wrap] = {"wrap": "repeat", "mirror": "mirror"}


def read_appearance(data: bytes, sides: SideFiles) -> Appearance:
    """Return the appearance of the printed objects."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return joined_appearance(_ColouredPackage(archive, sides).roots())


class _ColouredPackage(Package):
    """A 3MF archive whose shapes have an appearance."""

    reads_properties = True

    def __init__(self, archive: zipfile.ZipFile, sides: SideFiles) -> None:
        super().__init__(archive)
        self._remarks, self._image = sides.remarks, cache(self._read_image)
        self._resources = cache(lambda model: {each.get("id"): each for each in model.root.findall("resources/*")})
        self._values = cache(_values)

    def _appearance(self, element: Element, model: Model) -> Appearance:
        table = model.tables[int(element.findall("mesh/triangles")[0].attrib["table"]) + 1].astype(int)
        groups, indices = table[:, 0], table[:, 1:]
        groups[(groups < 0) | (indices[:, 0] < 0)] = int(element.get("pid", -1))
        indices[indices[:, 0] < 0] = int(element.get("pindex", 0))
        indices = np.where(indices < 0, indices[:, :1], indices)

        def paint(group: int, rows: Ints) -> Appearance:
            try:
                return self._painted(model, str(group), indices[rows])
            except MALFORMED:
                return Appearance.plain(len(rows), "A material is damaged, so its faces have no colour.")

        return Appearance.by_material(groups, paint)

    def _painted(self, model: Model, number: str, indices: Ints, may_have_layers: bool = True) -> Appearance:
        """Return the appearance of triangles, given each corner's index (m, 3) in a group of properties."""
        group = self._resources(model).get(number, Element(""))
        if group.tag in ("basematerials", "colorgroup"):
            return Appearance.of(len(indices), self._values(group)[indices])
        if group.tag == "texture2dgroup":
            texture = self._texture(self._resources(model)[group.get("texid")])
            return Appearance.of(len(indices), None, texture, from_top(self._values(group))[indices])
        if group.tag == "multiproperties" and may_have_layers:  # The top layer stands for all.
            *_, top = layers = group.attrib["pids"].split()
            own = [[*each.attrib["pindices"].split(), *"0" * len(layers)][len(layers) - 1] for each in group]
            return self._painted(model, top, np.array(own, int)[indices], may_have_layers=False)
        return Appearance.plain(len(indices))

    def _texture(self, element: Element) -> Texture | None:
        data = self._image(path := element.attrib["path"])
        along_u, along_v = (_WRAPS.get(element.get(key, "wrap"), "clamp") for key in ("tilestyleu", "tilestylev"))
        return None if data is None else Texture(short_name(path), data, (along_u, along_v))

    def _read_image(self, path: str) -> bytes | None:
        if not (entry := self._entries.get(normalise_path(path))):
            fault = "is missing; export the model again"
        elif entry.file_size > MAX_SIDE_BYTES:
            fault = "is too large to show; save it smaller"
        else:
            try:
                return self._read(normalise_path(path))
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
                fault = "is damaged; export the model again"
        self._remarks.append(f"The texture {short_name(path)} {fault}.")
        return None


def _values(group: Element) -> Floats:
    """Return a group's texture coordinates (n, 2), or its colours (n, 3) from 0 to 1."""
    if group.tag == "texture2dgroup":
        return np.array([(each.attrib["u"], each.attrib["v"]) for each in group], float)
    codes = (each.get("color") or each.attrib["displaycolor"] for each in group)
    return np.asarray(np.array([list(bytes.fromhex(code.strip()[1:7])) for code in codes]) / 255)
