"""Learn: a short path on which a student solves the puzzle, writes the recursion and answers questions."""
