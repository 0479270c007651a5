"""Results to keep and share: one HTML page, or a CSV table. Neither needs a display."""
