"""What the user can say about a model: the declarations, their kinds of value, and what a slicer project adds."""
