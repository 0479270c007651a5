"""The folded sections of the side panel, one a file."""
