"""The one exception that stands for bad input."""


class ToppleError(ValueError):
    """Input that Topple cannot use. The message names the cause and the remedy."""


def error_message(error: Exception) -> str:
    """Any error as a sentence for the user."""
    if isinstance(error, ToppleError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this model; decimate it, or close other programs."
    return f"Topple failed unexpectedly ({type(error).__name__}: {error}); please report this, with the input."
