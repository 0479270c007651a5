"""The one exception that stands for bad input."""


class ToppleError(ValueError):
    """Input that Topple cannot use. The message names the cause and the remedy."""
