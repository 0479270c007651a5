"""From triangles to a closed solid, and its volume, centre of mass and inertia."""
