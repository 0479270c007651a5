"""From a solid to a body: its real size, and what it and each of its parts weigh."""
