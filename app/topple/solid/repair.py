"""From loose triangles to closed shells that face the right way. Each step leaves a clean mesh as it is."""

from dataclasses import dataclass, field

import numpy as np

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, lengths, subsample, sum_by_group, sum_rows_by_group
from topple.geometry.transforms import normalize_rows
from topple.solid.caps import Caps, cap
from topple.solid.cracks import weld_cracks
from topple.solid.duplicates import find_surplus
from topple.solid.edges import Edges, find_edges
from topple.solid.nesting import find_inverted
from topple.solid.prisms import areas_and_volumes, point_moments
from topple.solid.rays import winding_at
from topple.solid.shells import join_patches, unmatched_sides, wind
from topple.solid.solid import Doubt, Finding

_MOST_SHOWN = 100_000  # Triangles in a finding.
NO_THICKNESS = 1e-6  # Of a shell's width.
_FLAT = 0.97  # An open shell whose caps have this share of its own area may be a sheet.
_MIXED = 0.25  # With this share of its area flipped, a shell does not say which side is out.
_SPECK = 1e-9  # Of the volume: a thousandth of the size.
_SEAM = 3e-4  # Of the size: an opening with less area than such a square is a seam.
_SKIN = 0.005  # Of the size: how thick a sheet might be made.
_WIDE_OPEN = 0.4  # A shell whose caps have this share of its own area may be meant as a skin.
_BULGE = 0.03  # Of a hole's width: how far the missing surface might be from a flat cap, on average.


@dataclass(eq=False)
class Repair:
    """The surface as far as it has been mended, and what there is to say about that."""

    vertices: Floats
    faces: Ints
    size: float
    join_at_contacts: bool = True
    findings: list[Finding] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # What `run` leaves, beside the closed `faces`:
    shell: Ints = field(init=False)  # Of each face.
    volumes: Floats = field(init=False)  # Of each shell.
    shown: Ints = field(init=False)  # The faces to draw: with sheets, and without caps.
    own_faces: int = field(init=False)  # So many are the model's, and the rest are caps.
    area: float = field(init=False)

    def run(self) -> None:
        edges = find_edges(self.faces)
        self._unsure = np.zeros(len(self.faces), bool)
        if len(edges.odd_sides):
            checkpoint("Repairing")
            edges = self._drop_surplus(self._weld_cracks(edges))
        self._areas, self._volumes = areas_and_volumes(self.vertices, self.faces)
        edges, patch = self._wind(edges)
        self.shown = self.faces
        self.shell = join_patches(self.vertices, self.faces, edges, patch, self.size, self.join_at_contacts)
        rim = unmatched_sides(self.faces, edges, self.shell)
        del edges, patch
        caps = cap(self.vertices, self.faces, rim, self.shell, self.size) if len(rim) else None
        self._close(caps)

    def note(self, text: str, faces: Ints) -> None:
        self.findings.append(Finding(text, self.vertices[subsample(faces, _MOST_SHOWN)]))

    def _weld_cracks(self, edges: Edges) -> Edges:
        if welded := weld_cracks(self.vertices, self.faces, edges, self.size):
            self.vertices, self.faces, edges, moved = welded
            if len(moved):
                beside = self.faces[np.isin(self.faces, moved).any(axis=1)]
                self.note(f"Welded hairline cracks at {format_count(len(moved), 'point')}.", beside)
        return edges

    def _drop_surplus(self, edges: Edges) -> Edges:
        repeat, wall, two_sided = find_surplus(self.faces, edges)
        if two_sided.any():
            self.note(f"Kept one side of {format_count(two_sided.sum(), 'double-sided face')}.", self.faces[two_sided])
        if (count := repeat.sum() - two_sided.sum()) > 0:
            self.note(f"Removed {format_count(count, 'duplicate face')}.", self.faces[repeat])
        if wall.any():
            self.note(f"Removed {format_count(wall.sum(), 'face')} where parts touch.", self.faces[wall])
        kept = ~(repeat | wall)
        self._unsure = two_sided[kept]
        if kept.all():
            return edges
        self.faces = self.faces[kept]
        return find_edges(self.faces)

    def _wind(self, edges: Edges) -> tuple[Edges, Ints]:
        flips, patch = wind(len(self.faces), edges, self._areas)
        if not flips.any():
            return edges, patch
        if (wrong := flips & ~self._unsure).any():
            self.note(f"Turned {format_count(wrong.sum(), 'face')} that faced the wrong way.", self.faces[wrong])
        self.faces = np.where(flips[:, None], self.faces[:, ::-1], self.faces)
        self._volumes[flips] *= -1
        self._unsure |= flips
        return find_edges(self.faces), patch

    def _close(self, caps: Caps | None) -> None:
        own, own_shell = self.faces, self.shell
        own_areas = sum_by_group(own_shell, self._areas)
        open_areas, flat = 0 * own_areas, np.zeros(len(own_areas), bool)
        doubt = sum_by_group(own_shell, self._unsure * self._areas) > _MIXED * own_areas
        face_areas = self._areas
        if caps:
            self.vertices = np.vstack([self.vertices, caps.apexes])
            self.faces, self.shell = np.vstack([own, caps.faces]), np.append(own_shell, caps.shell[caps.hole])
            open_areas = sum_by_group(caps.shell, lengths(caps.vectors), len(own_areas))
            self._volumes = np.append(self._volumes, areas_and_volumes(self.vertices, caps.faces)[1])
            face_areas = np.append(face_areas, np.zeros(len(caps.faces)))
        volumes = sum_by_group(self.shell, self._volumes)
        if caps:  # Hardly larger than its cap, and no thicker than its rim is warped.
            flat = lengths(sum_rows_by_group(caps.shell, caps.vectors, len(flat))) > _FLAT * own_areas
            flat &= np.abs(volumes) < 3 * sum_by_group(caps.shell, lengths(caps.vectors) * caps.warp, len(flat))
        kept = self._drop_sheets(np.abs(volumes), own_areas + open_areas, flat)
        if not kept.all():
            chosen = kept[self.shell]
            self.faces, face_areas = self.faces[chosen], face_areas[chosen]
            self.shell = (np.cumsum(kept, dtype=np.int32) - 1)[self.shell[chosen]]
        turned, guessed = np.zeros((2, len(kept)), bool)
        turned[kept], guessed[kept] = find_inverted(
            self.vertices, self.faces, self.shell, face_areas, volumes[kept], doubt[kept]
        )
        if turned.any():
            self.faces = np.where(turned[kept][self.shell, None], self.faces[:, ::-1], self.faces)
            if (told := turned & ~doubt).any() and not turned[kept].all():
                self.note(f"Turned {format_count(told.sum(), 'inside-out part')} round.", own[told[own_shell]])
        volumes = np.where(turned, -volumes, volumes)
        self._doubt(own_shell, guessed, volumes, 0, "A part inside another may be a cavity, or buried")
        self.volumes = volumes[kept]
        self.own_faces = int(np.bincount(own_shell)[kept].sum())
        self.area = float((own_areas + open_areas)[kept].sum())
        if caps and kept[caps.shell].any():
            exposed = self._tell_of_holes(caps, kept, np.where(turned, -1, 1))
            wide = sum_by_group(caps.shell, exposed, len(kept)) > _WIDE_OPEN * own_areas
            self._doubt(
                own_shell,
                wide,
                volumes,
                _SKIN,
                "Parts that are wide open may be meant as thin skins",
            )

    def _drop_sheets(self, volumes: Floats, areas: Floats, flat: Bools) -> Bools:
        """Which shells have a volume."""
        kept: Bools = (volumes > NO_THICKNESS * areas**1.5) & ~flat
        specks = volumes < _SPECK * volumes[kept].sum()
        if volumes[specks].sum() < 1e-4 * volumes[kept].sum():  # Else the model is made of them.
            kept &= ~specks
        if not kept.any():
            raise ToppleError("It is a flat sheet with no volume; give it a thickness first.")
        if not kept.all():
            own_shell = self.shell[: len(self.shown)]
            self.note(
                f"Ignored {format_count((~kept).sum(), 'loose sheet or speck', 'loose sheets or specks')} "
                "with no volume, as neither mass nor feet.",
                self.shown[~kept[own_shell]],
            )
            self._doubt(own_shell, ~kept, 0 * volumes, _SKIN, "The sheets would weigh something if they were made")
        return kept

    def _tell_of_holes(self, caps: Caps, kept: Bools, signs: Ints) -> Floats:
        """Gives the area of each hole that is not buried in another part."""
        areas, live = lengths(caps.vectors), kept[caps.shell]
        is_seam = areas < (_SEAM * self.size) ** 2
        for noun, chosen in (("hole", live & ~is_seam), ("seam", live & is_seam)):
            if chosen.any():
                self.note(f"Closed {format_count(chosen.sum(), noun)}.", caps.faces[chosen[caps.hole]])
        largest = np.argsort(-areas * live)[:2000]
        outward = normalize_rows(caps.vectors * signs[caps.shell, None])[largest]
        outside = caps.apexes[largest] + outward * (2 * caps.warp[largest, None] + 1e-4 * self.size)
        live[largest] &= winding_at(self.vertices, self.faces, outside) < 1
        exposed: Floats = areas * live
        bulges = point_moments(caps.apexes, exposed * (np.minimum(caps.warp, areas**0.5) + _BULGE * areas**0.5))
        self.doubts += [Doubt("The holes could be closed in other ways", sign * bulges) for sign in (1, -1)]
        return exposed

    def _doubt(self, own_shell: Ints, chosen: Bools, volumes: Floats, skin: float, reason: str) -> None:
        """Doubt as if the chosen shells had not these volumes, but skins of this share of the size."""
        if chosen.any():
            among = chosen[own_shell]
            centres, areas = self.vertices[self.shown[among]].mean(axis=1), self._areas[among]
            shell_areas = sum_by_group(own_shell[among], areas, len(chosen)).clip(1e-300)
            middles = sum_rows_by_group(own_shell[among], centres * areas[:, None], len(chosen)) / shell_areas[:, None]
            change = point_moments(centres, areas * skin * self.size) - point_moments(middles, volumes * chosen)
            self.doubts.append(Doubt(reason, change))
