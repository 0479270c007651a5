"""The one path from a study to its result, behind the window, the commands and the API."""
