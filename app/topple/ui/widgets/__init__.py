"""This package holds the widgets and helpers that both tabs use."""
