"""How a mesh looks: its colours and textures. No figure depends on them, so they are read only on request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topple.geometry.arrays import Bools, Floats, Ints

Wrap = Literal["repeat", "mirror", "clamp"]
WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Texture:
    """An image, still encoded as its file has it. Whoever decodes it must expect it to be damaged or huge."""

    name: str
    data: bytes
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")  # Along u and along v.
    cutoff: float = 0  # Where its alpha, from 0 to 1, is less, the surface is cut out.


@dataclass(frozen=True, eq=False)
class Appearance:
    """A row for each face of a mesh. A point's colour is its corners' colours, blended, times its texture's.

    The arrays may be broadcast, and so are not to be written to.
    """

    colours: NDArray[np.uint8]  # (m, 3, 3): red, green and blue at each corner, in sRGB.
    is_coloured: Bools  # (m,): False where the file says nothing. Such a face is white here.
    uvs: NDArray[np.float32]  # (m, 3, 2): (0, 0) is an image's top left corner, and (1, 1) its bottom right.
    texture_of_face: Ints  # (m,): an index of `textures`, or -1.
    textures: tuple[Texture, ...] = ()
    remarks: tuple[str, ...] = ()  # Sentences on what could not be read.

    def __len__(self) -> int:
        return len(self.is_coloured)

    @classmethod
    def plain(cls, count: int, *remarks: str) -> "Appearance":
        """Return the appearance of so many faces that have no colours."""
        return cls(
            np.broadcast_to(np.uint8(255), (count, 3, 3)),
            np.broadcast_to(False, count),
            np.broadcast_to(np.float32(0), (count, 3, 2)),
            np.broadcast_to(np.int32(-1), count),
            remarks=remarks,
        )

    @classmethod
    def of(
        cls, count: int, colours: ArrayLike | None, texture: Texture | None = None, uvs: Floats | None = None
    ) -> "Appearance":
        """Return the appearance of faces of one material. `colours` are sRGB from 0 to 1, and broadcast to corners."""
        result = cls.plain(count)
        if texture and uvs is not None:
            finite = np.nan_to_num(uvs.astype(np.float32), posinf=0, neginf=0)
            result = replace(result, uvs=finite, texture_of_face=np.zeros(count, np.int32), textures=(texture,))
        elif colours is None:
            return result
        levels = np.rint(np.nan_to_num(np.asarray(WHITE if colours is None else colours)).clip(0, 1) * 255)
        corners = np.broadcast_to(levels.astype(np.uint8), (count, 3, 3))
        return replace(result, colours=corners, is_coloured=np.broadcast_to(True, count))

    @classmethod
    def joined(cls, pieces: Sequence["Appearance"]) -> "Appearance":
        """Return the faces of all in turn. A texture that several use is kept once."""
        if len(pieces) == 1:
            return pieces[0]
        remarks = tuple(dict.fromkeys(remark for each in pieces for remark in each.remarks))
        if not any(each.is_coloured.any() for each in pieces):
            return cls.plain(sum(map(len, pieces)), *remarks)
        numbers, of_face = dict[Texture, int](), []
        for each in pieces:
            own = [numbers.setdefault(texture, len(numbers)) for texture in each.textures]
            of_face.append(np.array([*own, -1], np.int32)[each.texture_of_face])
        return cls(
            np.concatenate([each.colours for each in pieces]),
            np.concatenate([each.is_coloured for each in pieces]),
            np.concatenate([each.uvs for each in pieces]) if numbers else cls.plain(sum(map(len, pieces))).uvs,
            np.concatenate(of_face),
            tuple(numbers),
            remarks,
        )

    @classmethod
    def by_material(cls, materials: Ints, make: Callable[[int, Ints], "Appearance"]) -> "Appearance":
        """Return the appearance of faces that each have a material's number. `make` gives that of one's rows."""
        if not len(materials):
            return cls.plain(0)
        order = np.argsort(materials, kind="stable")
        numbers, starts = np.unique(materials[order], return_index=True)
        pieces = [make(int(n), rows) for n, rows in zip(numbers, np.split(order, starts[1:]), strict=True)]
        return pieces[0] if len(pieces) == 1 else cls.joined(pieces).select(np.argsort(order))

    def select(self, rows: Ints | Bools | slice) -> "Appearance":
        """Return the appearance of some faces, in that order."""
        is_coloured = self.is_coloured[rows]
        plain = self.plain(len(is_coloured), *self.remarks)
        if not is_coloured.any():
            return plain
        uvs = self.uvs[rows] if self.textures else plain.uvs
        return Appearance(self.colours[rows], is_coloured, uvs, self.texture_of_face[rows], self.textures, self.remarks)

    def flipped(self) -> "Appearance":
        """Return it for the same faces with their corners in the opposite order."""
        return replace(self, colours=self.colours[:, ::-1], uvs=self.uvs[:, ::-1])

    def with_remarks(self, *remarks: str) -> "Appearance":
        """Return it with more remarks, each said once."""
        return replace(self, remarks=tuple(dict.fromkeys((*self.remarks, *remarks))))


@dataclass(frozen=True, eq=False)
class Looks:
    """An appearance that is not worked out until it is asked for. Meshes with the same faces share one."""

    load: Callable[[], Appearance]

    @cached_property
    def appearance(self) -> Appearance:
        return self.load()

    def select(self, rows: Ints | Bools | slice) -> "Looks":
        """Return the looks of some faces, in that order."""
        return Looks(partial(_selected, self, rows))

    @staticmethod
    def joined(pieces: Sequence[tuple["Looks | None", int]]) -> "Looks | None":
        """Return the looks of several meshes in turn, given each one's looks and its number of faces."""
        return Looks(partial(_joined, pieces)) if any(looks for looks, _ in pieces) else None


def _selected(looks: Looks, rows: Ints | Bools | slice) -> Appearance:
    return looks.appearance.select(rows)


def _joined(pieces: Sequence[tuple[Looks | None, int]]) -> Appearance:
    return Appearance.joined([looks.appearance if looks else Appearance.plain(count) for looks, count in pieces])


def from_top(uvs: Floats) -> Floats:
    """Return texture coordinates (..., 2) whose v counts up from an image's bottom with v counting down instead."""
    return np.asarray(uvs * (1, -1) + (0, 1), np.float32)


def to_fractions(colours: Floats) -> Floats:
    """Return colours from 0 to 1, given them so, or as whole numbers of 8 or 16 bits. Floats may overshoot a little."""
    most = np.nanmax(colours, initial=0)
    return np.asarray(colours / (1 if most < 2 else 255 if most < 256 else 65535))


def to_srgb(linear: ArrayLike) -> Floats:
    """Return amounts of light from 0 to 1 as the sRGB values that show them."""
    light = np.asarray(linear, np.float32).clip(0, 1)
    return np.asarray(np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055))


def to_linear(srgb: ArrayLike) -> Floats:
    """Return sRGB values from 0 to 1 as amounts of light."""
    values = np.asarray(srgb, np.float32)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
