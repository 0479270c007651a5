"""The fixed lists that options choose from. No numpy here: the command line needs them to start."""

UP_AXES = ("x", "y", "z", "-x", "-y", "-z")
MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8, "um": 0.001}
UNIT_NAMES = {"mm": "millimetres", "cm": "centimetres", "m": "metres", "in": "inches", "ft": "feet", "um": "microns"}
MODEL_SUFFIXES = (
    ".stl",
    ".obj",
    ".ply",
    ".off",
    ".glb",
    ".gltf",
    ".vrm",
    ".3mf",
    ".dae",
    ".step",
    ".stp",
    ".fbx",
    ".urdf",
    ".gcode",
    ".gco",
    ".bgcode",
)
HEIGHTS_MM = (28, 32, 54, 75, 100, 150, 200)  # Usual for figures: tabletop miniatures first.
LONGEST_PRINT_MM = 400  # Few printers hold more.
STUDY_SUFFIX = ".topple"
ZIP_SUFFIX = ".zip"
LIST_SUFFIXES = (".txt", ".csv", ".log", ".out", ".docx", ".rtf", ".html", ".htm")  # Of Hanoi moves.
EXPORT_FORMATS = {".stl": "STL", ".3mf": "3MF", ".obj": "OBJ", ".glb": "GLB"}
SLICERS = {"prusa": "PrusaSlicer", "bambu": "Bambu Studio", "orca": "OrcaSlicer", "cura": "Cura"}
FILAMENTS = ("PLA", "PETG", "ABS", "ASA", "TPU", "nylon")

# Typical densities, in g/cm³. Filaments vary by about 3% between makers, and woods by far more.
DENSITIES = {
    "PLA": 1.24,
    "PETG": 1.27,
    "ABS": 1.04,
    "ASA": 1.07,
    "TPU": 1.21,
    "nylon": 1.14,
    "resin": 1.18,
    "balsa": 0.16,
    "pine": 0.5,
    "plywood": 0.6,
    "oak": 0.75,
    "plaster": 1.2,
    "sand": 1.6,
    "concrete": 2.4,
    "ceramic": 2.4,
    "glass": 2.5,
    "marble": 2.7,
    "aluminium": 2.7,
    "pewter": 7.3,
    "steel": 7.85,
    "brass": 8.5,
    "bronze": 8.8,
    "copper": 8.96,
    "lead": 11.34,
    "tungsten": 19.3,
}

# The tilt that a model must take, by where it will stand. The window starts with a shelf.
TARGETS_DEG = {"Shelf": 10.0, "Desk": 15.0, "Tabletop game": 20.0}
