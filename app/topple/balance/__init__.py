"""Where a body comes to rest, and how far it can tilt. Points here are taken from the centre of mass."""
