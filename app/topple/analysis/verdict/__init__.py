"""From a body to a result: the check, its tests, its doubts, its suggestions, and the frames of a clip."""
