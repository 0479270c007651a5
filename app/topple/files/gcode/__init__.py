"""Reads G-code: text -> words -> beads of plastic -> parts, each with its moments and a picture."""
