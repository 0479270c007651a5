"""The volume, mass and centre of each part. Where two overlap, both count that volume."""

from typing import Any

from topple.analysis.mass.body import Body
from topple.solid.prisms import centre_of_mass


def part_figures(body: Body) -> list[dict[str, Any]]:
    """Return the figures of each part that is on, as a result lists them. A negative part has none of its own."""
    model, figures = body.model, []
    for name in model.parts:
        volume, grams, centre = 0.0, 0.0, None
        if not model.mesh.part(name).negative:
            moments = (
                body.scales.moments if len(model.printed_parts) == 1 else body.scales.moments_of([name], is_quick=True)
            )
            volume, grams = model.moments_of([name], is_quick=True)[0, 0] * body.scale**3, moments[0, 0]
            centre = body.in_results(centre_of_mass(moments) if grams > 0 else model.part_shapes[name].middle).tolist()
        figures.append({"part": name, "volume": float(volume), "mass_g": float(grams), "center_of_mass": centre})
    return figures
