"""From a file's mesh and the settings to the solids that are judged: pose, parts, shells, supports and objects."""
