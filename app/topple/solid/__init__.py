"""This package turns triangles into a closed solid, and finds its volume, centre of mass and inertia."""
