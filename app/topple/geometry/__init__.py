"""This package holds triangle meshes as they are given, and the array and matrix functions that work on them."""
