"""Runs the moves of G-code, and returns the straight beads of plastic that they lay down."""

from dataclasses import dataclass, fields

import numpy as np

from topple.common.errors import ToppleError
from topple.files.gcode.modes import FULL_FLOW, Modes, Role
from topple.files.gcode.profile import Profile
from topple.files.gcode.words import SET_POSITION, Words, find_words
from topple.files.text import line_blocks
from topple.geometry.arrays import Bools, Floats, Ints

MAX_BEADS = 30_000_000
_FARTHEST_MM = 10_000
_ARC_SAG_MM = 0.005  # The most by which a chord leaves its arc.
_MOST_CHORDS = 128


@dataclass(frozen=True, eq=False)
class Beads:
    """Straight extrusions. Their ends are where the nozzle was, which is at the top of the bead."""

    starts: Floats  # (3, n), in single precision to halve the memory.
    ends: Floats
    volumes: Floats  # (n,) in mm³.
    tools: Ints
    roles: Ints
    labels: Ints
    heights_um: Ints  # As the slicer states them, or 0.
    widths_um: Ints

    def __len__(self) -> int:
        return len(self.volumes)

    def at(self, chosen: Ints | slice) -> "Beads":
        """Return some of the beads."""
        arrays = [getattr(self, each.name) for each in fields(self)]
        return Beads(*(each[..., chosen] if isinstance(chosen, slice) else each.take(chosen, -1) for each in arrays))

    def where(self, chosen: Bools) -> "Beads":
        """Return the beads that a mask selects."""
        return self if chosen.all() else self.at(np.flatnonzero(chosen))


def find_beads(data: bytes, modes: Modes, profile: Profile) -> Beads:
    """Return every bead that is not labelled as waste."""
    position, offset, blocks, count = np.zeros(4), np.zeros(4), [], 0
    for block, line in line_blocks(data):
        words = find_words(block, line)
        blocks.append(_beads_of(words, modes.follow(words), position, offset, profile))
        if (count := count + len(blocks[-1])) > MAX_BEADS:
            raise ToppleError(f"It is past the limit of {MAX_BEADS:,} extrusions; slice fewer objects at a time.")
    return Beads(*(np.concatenate([getattr(block, each.name) for block in blocks], -1) for each in fields(Beads)))


def _beads_of(words: Words, modes: dict[str, Ints], position: Floats, offset: Floats, profile: Profile) -> Beads:
    """Return a block's beads, and update the `position` that the printer counts and its `offset` from the true one."""
    values = words.values * np.where(modes["inches"], 25.4, 1) if modes["inches"].any() else words.values
    is_reset = words.codes == SET_POSITION
    resets = np.flatnonzero(is_reset)
    values[:4, resets[np.isnan(values[:4, resets]).all(axis=0)]] = 0
    path = np.empty((4, len(is_reset) + 1))
    for axis, row in enumerate(path):
        is_relative = (modes["relative"] | modes["relative_e"] if axis == 3 else modes["relative"]) > 0
        row[:] = _track(position[axis], values[axis], is_relative & ~is_reset)
        position[axis] = row[-1]
        if (jumps := row[resets] - row[resets + 1]).any():
            row += np.bincount(resets + 1, jumps, len(row)).cumsum()
        row += offset[axis]
        offset[axis] = row[-1] - position[axis]
    steps, is_arc = np.diff(path), (words.codes == 2) | (words.codes == 3)
    # Filament that is fed while the nozzle stands still only undoes a retraction, or is purged.
    extrudes = (steps[3] > 0) & ((steps[0] != 0) | (steps[1] != 0) | is_arc) & ~is_reset
    at = np.flatnonzero(extrudes & (modes["role"] != Role.DISCARDED) & (modes["purging"] == 0) & (modes["flow"] > 0))
    starts: Floats = path[:3].take(at, 1)
    ends: Floats = path[:3].take(at + 1, 1)
    areas = (np.pi * profile.diameters_mm**2 / 4).take(modes["tool"].take(at))
    volumes = steps[3].take(at) * np.where(modes["volumetric"].take(at), 1, areas) * modes["flow"].take(at) / FULL_FLOW
    if is_arc[at].any():
        move, starts, ends, shares = _split_arcs(starts, ends, words.codes[at], values[4:].take(at, 1))
        at, volumes = at[move], volumes[move] * shares
    if len(at) and not max(np.abs(starts).max(), np.abs(ends).max()) < _FARTHEST_MM:
        raise ToppleError("It extrudes more than 10 m from the bed's origin, so it is damaged; slice the model again.")
    tools, roles = (modes[name].take(at).astype(np.int8) for name in ("tool", "role"))
    if profile.nozzle_offsets_mm is not None and profile.nozzle_offsets_mm.any():
        shifts = profile.nozzle_offsets_mm.take(tools, 1)
        starts, ends = starts + shifts, ends + shifts
    sizes = (modes[name].take(at).astype(np.int16) for name in ("height_um", "width_um"))
    labels = modes["label"].take(at)
    return Beads(starts.astype("f4"), ends.astype("f4"), volumes.astype("f4"), tools, roles, labels, *sizes)


def _track(start: float, values: Floats, is_relative: Bools) -> Floats:
    """Return one axis before the first move and after each. A value of NaN leaves it where it is."""
    is_given = ~np.isnan(values)
    anchors = np.append(0, np.flatnonzero(is_given & ~is_relative) + 1)
    bases, runs = np.append(start, values).take(anchors), np.diff(anchors, append=len(values) + 1)
    if not is_relative.any():
        return np.repeat(bases, runs)
    sums = np.append(0, np.where(is_given & is_relative, values, 0).cumsum())
    track: Floats = np.repeat(bases, runs) + (sums - np.repeat(sums[anchors], runs))
    return track


def _split_arcs(starts: Floats, ends: Floats, codes: Ints, ijr: Floats) -> tuple[Ints, Floats, Floats, Floats]:
    """Cut arcs into chords. Returns each piece's move, its start, its end and its share of the move."""
    arcs = np.flatnonzero((codes >= 2) & np.nan_to_num(ijr).any(axis=0))
    (i, j, r), turn = np.nan_to_num(ijr[:, arcs]), np.where(codes[arcs] == 3, 1, -1)
    first, last = (each[0, arcs] + 1j * each[1, arcs] for each in (starts, ends))
    half = (last - first) / 2
    rise = np.sqrt(np.maximum(r**2 / np.maximum(np.abs(half) ** 2, 1e-18) - 1, 0))  # A negative R is the long way.
    centre = first + np.where(r != 0, half * (1 + 1j * turn * np.sign(r) * rise), i + 1j * j)
    sweep = (turn * np.angle((last - centre) * np.conj(first - centre))) % (2 * np.pi)
    sweep[np.abs(half) < 1e-9] = 2 * np.pi
    counts = np.ones(len(codes), int)
    counts[arcs] = np.ceil(sweep * np.sqrt(np.abs(first - centre) / (8 * _ARC_SAG_MM))).clip(1, _MOST_CHORDS)
    move = np.repeat(np.arange(len(codes)), counts)
    arc = np.repeat(np.arange(len(arcs)), counts[arcs] - 1)
    joints = np.flatnonzero(move[:-1] == move[1:])
    along = (joints + 1 - (counts.cumsum() - counts)[arcs][arc]) / counts[arcs][arc]
    points = centre[arc] + (first - centre)[arc] * np.exp(1j * (turn * sweep)[arc] * along)
    starts, ends = starts.take(move, 1), ends.take(move, 1)
    heights = starts[2, joints] + (ends[2, joints] - starts[2, joints]) * along
    starts[:, joints + 1] = ends[:, joints] = points.real, points.imag, heights
    return move, starts, ends, 1 / counts[move]
