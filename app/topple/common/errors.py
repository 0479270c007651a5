"""The exception that stands for bad input, and any error as a sentence."""


class ToppleError(ValueError):
    """Input that Topple cannot use. The message names the cause and the remedy."""


class UnknownOptionError(ToppleError, TypeError):
    """A misspelt keyword. It is a TypeError too, as it would be for any other function."""


def error_message(error: Exception) -> str:
    """Return the sentence that tells the user about an error, expected or not."""
    if isinstance(error, ToppleError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this model; decimate it, or close other programs."
    return f"Topple failed unexpectedly ({type(error).__name__}: {error}); please report this, with the input."
