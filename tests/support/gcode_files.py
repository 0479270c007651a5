"""G-code, written without any of Topple's code."""

import math

AREA = math.pi * 1.75**2 / 4
WIDTH, LAYER = 0.5, 0.25
E_PER_MM = WIDTH * LAYER / AREA
# How each slicer begins a layer, and labels a wall, a support and a brim.
DIALECTS = {
    "prusa": (";LAYER_CHANGE", ";TYPE:External perimeter", ";TYPE:Support material", ";TYPE:Skirt/Brim"),
    "bambu": ("; CHANGE_LAYER", "; FEATURE: Outer wall", "; FEATURE: Support", "; FEATURE: Prime tower"),
    "cura": (";LAYER:0", ";TYPE:WALL-OUTER", ";TYPE:SUPPORT", ";TYPE:SKIRT"),
    "plain": ("", "", "", ""),
}


class Printer:
    """Writes moves in absolute or relative coordinates, with a retraction around each travel."""

    def __init__(self, relative=False, relative_e=True):
        self.relative, self.relative_e, self.at, self.e = relative, relative_e or relative, (0, 0, 0), 0.0
        self.lines = ["; filament_diameter = 1.75", "G91" if relative else "G90", "M83" if relative_e else "M82"]

    def move(self, to, feed=0.0, code="G1", more=""):
        self.e += feed
        words = [f"{axis}{new - old * self.relative:.4f}" for axis, new, old in zip("XYZ", to, self.at, strict=True)]
        self.lines.append(f"{code} {' '.join(words)} {more} E{feed if self.relative_e else self.e:.6f}")
        self.at = to

    def travel(self, to):
        self.move(self.at, -2)
        self.move(to)
        self.move(to, 2)

    def square(self, x, y, z, side):
        self.travel((x, y, z))
        for corner in ((x + side, y), (x + side, y + side), (x, y + side), (x, y)):
            self.move((*corner, z), side * E_PER_MM)

    def reset(self):
        self.lines.append("G92 E0")
        self.e = 0.0

    def data(self):
        return "\n".join([*self.lines, ""]).encode()


def tube(dialect="prusa", layers=160, side=20, waste=True, shift=0.0, **modes):
    """A square tube of one wall, whose line begins at (50, 50). Each layer is `shift` farther along x."""
    printer, (layer, wall, support, brim) = Printer(**modes), DIALECTS[dialect]
    if waste:
        printer.travel((0, 0, 0.3))
        printer.move((150, 0, 0.3), 20)  # A purge line.
    for number in range(layers):
        z = LAYER * (number + 1)
        printer.lines.append(layer)
        printer.reset()
        if waste:
            printer.lines.append(support if number else brim)
            printer.square(80, 40, z, 30)
        printer.lines.append(wall)
        printer.square(50 + shift * number, 50, z, side)
    return printer.data()
