"""Reads the diffuse colours and textures of the MTL files that an OBJ file names."""

import re
from dataclasses import dataclass, field

import numpy as np

from topple.files.colours.side_files import SideFiles
from topple.files.text import as_utf8, decode_name, parse_numbers
from topple.geometry.appearance import to_srgb
from topple.geometry.arrays import Floats

_OPTION = re.compile(r"-(?:([ost])((?:\s+[-+.\d][-+.\de]*(?=\s)){1,3})|(mm)(\s+\S+\s+\S+)|([a-z_]+)(\s+\S+))\s+")


@dataclass
class Material:
    """What is drawn of one material."""

    colour: Floats | None = None  # In sRGB.
    image: str = ""
    options: dict[str, list[str]] = field(default_factory=dict)  # Of the image, such as "s" for its scale.

    def placed(self, uvs: Floats) -> Floats:
        """Return texture coordinates scaled and shifted as the options say."""
        scale, offset = ([*self.options.get(key, ()), usual, usual][:2] for key, usual in (("s", "1"), ("o", "0")))
        return np.asarray(uvs * np.array(scale, float) + np.array(offset, float))


def library_names(obj: bytes, sides: SideFiles) -> list[str]:
    """Return the names of an OBJ file's MTL files. A line may hold several, or one with spaces, or a stale one."""
    names = list[str]()
    for line in dict.fromkeys(map(decode_name, re.findall(rb"mtllib[ \t]+([^\r\n]+)", obj))):
        names += [line] if sides.find(line) else re.split(r"(?i)(?<=\.mtl)\s+", line)
    namesake = f"{sides.model.stem}.mtl"
    return [namesake] if not any(map(sides.find, names)) and sides.find(namesake) else names


def image_names(library: bytes) -> list[str]:
    """Return the names of all the images in an MTL file, whatever they are for."""
    lines = re.findall(r"(?im)^[ \t]*(?:map_\w+|bump|disp|decal|norm|refl)[ \t]+(.+)", as_utf8(library).decode())
    return [_split_options(line)[0] for line in lines]


def read_materials(library: bytes) -> dict[str, Material]:
    """Return the materials of an MTL file by name."""
    text, materials, latest = as_utf8(library).decode(), dict[str, Material](), Material()
    is_linear = "Blender" in text[:100]  # It writes amounts of light, where others write what a screen shows.
    for line in text.splitlines():
        word, rest = (*line.strip().split(maxsplit=1), "", "")[:2]
        if word.lower() == "newmtl":
            latest = materials[rest] = Material()
        elif word.lower() == "map_kd":
            latest.image, latest.options = _split_options(rest)
        elif word.lower() == "kd":
            values = parse_numbers(rest.partition("#")[0].encode())
            if values is not None and len(values):
                colour = np.resize(values, 3).astype(float)
                latest.colour = to_srgb(colour) if is_linear else colour
    return materials


def _split_options(line: str) -> tuple[str, dict[str, list[str]]]:
    """Return the file's name at the end of a texture's line, and the options before it."""
    options = {}
    while found := _OPTION.match(line):
        name, values = filter(None, found.groups())
        options[name], line = values.split(), line[found.end() :]
    return line.strip(), options
