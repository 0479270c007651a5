"""This package is the 3D view. It draws what it is given, and knows nothing of checks."""
