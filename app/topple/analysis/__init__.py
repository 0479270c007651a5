"""From a mesh and its settings to a result: the parts that are on, their mass, and the check."""
