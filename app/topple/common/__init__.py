"""What every layer may use: errors, progress, saving, number formats and assets. Nothing here loads numpy."""
