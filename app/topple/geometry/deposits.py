"""The plastic that G-code lays down for one part."""

from dataclasses import dataclass

from topple.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Deposit:
    """The sums over a part's extrusions, in millimetres and about the bed's origin. Its faces are only a picture."""

    moments: Floats  # (4, 4) at a density of 1; see solid/prisms.py.
    gram_moments: Floats  # The same, with each filament at its own density.
    outer_points: Floats  # (n, 3) on the outside of the beads: all that can touch a floor.
