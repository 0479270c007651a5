"""The Fix page: the ways to make a model stand, their options and their previews."""
