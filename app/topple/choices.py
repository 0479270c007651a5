"""The fixed lists that options choose from. No numpy here: the command line needs them to start."""

UP_AXES = ("x", "y", "z", "-x", "-y", "-z")
MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8, "um": 0.001}
MODEL_SUFFIXES = (".stl", ".obj", ".ply", ".off", ".glb", ".gltf", ".3mf", ".dae", ".step", ".stp", ".fbx")
