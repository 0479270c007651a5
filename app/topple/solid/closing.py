"""The last steps of a repair add the caps, drop the shells with no volume, and turn the rest the right way out."""

from dataclasses import dataclass

import numpy as np

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.geometry.arrays import Bools, Floats, Ints, lengths, sum_by_group, sum_rows_by_group
from topple.geometry.transforms import normalize_rows
from topple.solid.caps import Caps
from topple.solid.doubts import WIDE_OPEN, cavity_doubts, hole_doubts, sheet_doubts, wide_open_doubts
from topple.solid.nesting import find_inverted
from topple.solid.prisms import areas_and_volumes
from topple.solid.rays import winding_at
from topple.solid.repair_log import RepairLog
from topple.solid.shells import ShellMesh

NO_THICKNESS = 1e-6  # Of a shell's width: a shell that is thinner on average has no volume.
_FLAT = 0.97  # An open shell whose caps have this share of its own area may be a sheet.
_MIXED = 0.25  # With this share of its area flipped, a shell does not say which side is out.
_SPECK = 1e-9  # Of the volume: a thousandth of the size.
_ALL_SPECKS = 1e-4  # Of the volume: if the specks add up to more, the model is made of them.
_SEAM = 3e-4  # Of the size: an opening with less area than such a square is a seam.
_PROBE_OFFSET = 1e-4  # Of the size: how far outside a flat cap to look for another part.
_MOST_PROBED_HOLES = 2000  # Each costs a ray. The smaller holes are taken as exposed.


@dataclass(frozen=True, eq=False)
class ClosedMesh:
    """Closed shells that face outward, or inward if they are cavities. They may still overlap."""

    vertices: Floats  # (n, 3)
    faces: Ints  # (m, 3): the model's own faces, and then the caps.
    own_face_count: int
    shell: Ints  # The shell of each face.
    volumes: Floats  # The volume of each shell, which is negative for a cavity.
    area: float  # With the caps, and with whatever is buried.
    display_faces: Ints  # The faces to draw: with the sheets, and without the caps.
    has_contacts: bool  # Whether any edge has more than two faces, so that the shells could be grouped otherwise.
    was_watertight: bool  # Whether each edge had two faces, and no hole needed a cap.


@dataclass(frozen=True, eq=False)
class _Shells:
    """What is known of each shell. Every array has a row for each, whether it is kept or not."""

    closed_areas: Floats  # With the caps.
    volumes: Floats  # Signed, with the caps.
    is_kept: Bools  # It has a volume, so it is neither a sheet nor a speck.
    is_unsure: Bools  # Its faces disagreed too much to say which side is out.
    is_wide_open: Bools  # Much of its surface is caps.


def close_shells(mesh: ShellMesh, caps: Caps | None, is_unsure: Bools, odd_degrees: Ints, log: RepairLog) -> ClosedMesh:
    """Return the shells that have a volume, capped and the right way out, and add every change and guess to `log`.

    `caps` is None if the mesh has no holes. `is_unsure` marks the faces whose outer side was guessed.
    `odd_degrees` are the numbers of faces at the edges that do not have two.
    """
    capped = _add_caps(mesh, caps) if caps else mesh
    shells = _measure_shells(mesh, caps, sum_by_group(capped.shell, capped.prism_volumes), is_unsure)
    capped = _drop_sheets(mesh, capped, shells, log)
    capped, signs = _turn_right_way_out(mesh, capped, shells, log)
    volumes, kept = shells.volumes * signs, shells.is_kept
    if caps and kept[caps.shell].any():
        _log_holes(capped, caps, kept, log)
        exposed = _exposed_hole_areas(capped, caps, kept, signs)
        log.doubts.extend(hole_doubts(caps, exposed))
        log.doubts.extend(wide_open_doubts(mesh, sum_by_group(caps.shell, exposed, len(kept)), capped, kept))
    return ClosedMesh(
        vertices=capped.vertices,
        faces=capped.faces,
        own_face_count=int(len(mesh.shell) if kept.all() else kept[mesh.shell].sum()),
        shell=capped.shell,
        volumes=volumes[kept],
        area=float(shells.closed_areas[kept].sum()),
        display_faces=mesh.faces,
        has_contacts=bool((odd_degrees > 2).any()),
        was_watertight=caps is None and not odd_degrees.size,
    )


def _add_caps(mesh: ShellMesh, caps: Caps) -> ShellMesh:
    """Return the mesh with the caps after its own faces. They get no area, so no probe for nesting starts on one."""
    vertices = np.vstack([mesh.vertices, caps.apexes])
    return ShellMesh(
        vertices=vertices,
        faces=np.vstack([mesh.faces, caps.faces]),
        shell=np.append(mesh.shell, caps.shell[caps.hole]),
        areas=np.append(mesh.areas, np.zeros(len(caps.faces))),
        prism_volumes=np.append(mesh.prism_volumes, areas_and_volumes(vertices, caps.faces)[1]),
        size=mesh.size,
    )


def _measure_shells(mesh: ShellMesh, caps: Caps | None, volumes: Floats, is_unsure: Bools) -> _Shells:
    """Return the figures of each shell, given the signed volumes that the shells have once they are capped."""
    own_areas = sum_by_group(mesh.shell, mesh.areas)
    closed_areas, is_flat = own_areas, np.zeros(len(own_areas), bool)
    if caps:
        closed_areas = own_areas + sum_by_group(caps.shell, caps.areas, len(own_areas))
        is_flat = _is_open_sheet(caps, own_areas, volumes)
    return _Shells(
        closed_areas=closed_areas,
        volumes=volumes,
        is_kept=_has_volume(np.abs(volumes), closed_areas, is_flat),
        is_wide_open=closed_areas > (1 + WIDE_OPEN) * own_areas,
        is_unsure=sum_by_group(mesh.shell, is_unsure * mesh.areas) > _MIXED * own_areas,
    )


def _is_open_sheet(caps: Caps, own_areas: Floats, volumes: Floats) -> Bools:
    """Return which shells are hardly larger than their caps, and no thicker than their rims are warped."""
    net_cap_areas = lengths(sum_rows_by_group(caps.shell, caps.vectors, len(volumes)))
    warp_volumes = sum_by_group(caps.shell, caps.areas * caps.warp, len(volumes))
    return (net_cap_areas > _FLAT * own_areas) & (np.abs(volumes) < 3 * warp_volumes)


def _has_volume(volumes: Floats, areas: Floats, is_flat: Bools) -> Bools:
    """Return which shells are neither sheets nor specks, given their unsigned volumes."""
    kept: Bools = (volumes > NO_THICKNESS * areas**1.5) & ~is_flat
    total = volumes[kept].sum()
    is_speck = volumes < _SPECK * total
    if volumes[is_speck].sum() < _ALL_SPECKS * total:
        kept &= ~is_speck
    return kept


def _drop_sheets(mesh: ShellMesh, capped: ShellMesh, shells: _Shells, log: RepairLog) -> ShellMesh:
    """Return `capped` with only the kept shells, numbered afresh. Raises ToppleError if there are none."""
    dropped = ~shells.is_kept
    if dropped.all():
        raise ToppleError("It is a flat sheet with no volume; give it a thickness first.")
    if not dropped.any():
        return capped
    sheets = format_count(dropped.sum(), "loose sheet or speck", "loose sheets or specks")
    text = f"Ignored {sheets} with no volume, as neither mass nor feet."
    log.add_finding(text, mesh.vertices, mesh.faces[dropped[mesh.shell]])
    log.doubts.extend(sheet_doubts(mesh, dropped))
    return capped.only(shells.is_kept)


def _turn_right_way_out(mesh: ShellMesh, capped: ShellMesh, shells: _Shells, log: RepairLog) -> tuple[ShellMesh, Ints]:
    """Return `capped` with its inside-out shells turned, and for each shell of `mesh` -1 if it was turned, else 1."""
    kept = shells.is_kept
    turned, is_ambiguous = np.zeros((2, len(kept)), bool)
    turned[kept], is_ambiguous[kept] = find_inverted(
        capped, shells.volumes[kept], shells.is_unsure[kept], shells.is_wide_open[kept]
    )
    if turned.any():
        capped = capped.flipped(turned[kept])
        # A model that is inside out as a whole only follows the other convention, which is no fault.
        if (wrong := turned & ~shells.is_unsure).any() and not turned[kept].all():
            text = f"Turned {format_count(wrong.sum(), 'inside-out part')} round."
            log.add_finding(text, mesh.vertices, mesh.faces[wrong[mesh.shell]])
    signs = np.where(turned, -1, 1)
    log.doubts.extend(cavity_doubts(capped, is_ambiguous[kept]))
    return capped, signs


def _log_holes(capped: ShellMesh, caps: Caps, kept: Bools, log: RepairLog) -> None:
    """Record how many holes and seams were closed in the kept shells."""
    is_seam = caps.areas < (_SEAM * capped.size) ** 2
    for noun, is_of_kind in (("hole", ~is_seam), ("seam", is_seam)):
        if (chosen := kept[caps.shell] & is_of_kind).any():
            text = f"Closed {format_count(chosen.sum(), noun)}."
            log.add_finding(text, capped.vertices, caps.faces[chosen[caps.hole]])


def _exposed_hole_areas(capped: ShellMesh, caps: Caps, kept: Bools, signs: Ints) -> Floats:
    """Return the area of each hole, or 0 if it is buried in another part or its shell was dropped."""
    is_exposed = kept[caps.shell]
    largest = np.argsort(-caps.areas * is_exposed)[:_MOST_PROBED_HOLES]
    outward = normalize_rows(caps.vectors * signs[caps.shell, None])[largest]
    probes = caps.apexes[largest] + outward * (2 * caps.warp[largest, None] + _PROBE_OFFSET * capped.size)
    is_exposed[largest] &= winding_at(capped.vertices, capped.faces, probes) < 1
    exposed: Floats = caps.areas * is_exposed
    return exposed
