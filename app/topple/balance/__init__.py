"""This package finds where a body rests, and how far it can tilt. Points are taken from the centre of mass."""
