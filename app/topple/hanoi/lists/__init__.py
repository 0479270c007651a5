"""Finds the moves in a text, whatever its language and layout. `hanoi.notation` is the way in."""
